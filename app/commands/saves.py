"""The commands that list, print, fork and check saves."""

import io
import sys
from argparse import Namespace
from dataclasses import replace
from pathlib import Path

from kibitz.app.settings import Settings
from kibitz.app.terminal import print_json, print_table, say
from kibitz.core.errors import BadInput
from kibitz.core.plaintext import plain
from kibitz.saves.compare import compare
from kibitz.saves.listing import list_branches, list_saves
from kibitz.saves.report import turn_object, turn_text
from kibitz.saves.save import Save, find_save


def run_saves(arguments: Namespace, settings: Settings) -> None:
    saves = list_saves(settings.saves)
    if arguments.json:
        for save in saves:
            print_json(vars(save))
        return
    rows = [
        (save.save, save.game, save.turns, save.score_in_words, save.model, save.played[:16])
        for save in saves
        if not save.error
    ]
    if rows:
        print_table(("SAVE", "GAME", "TURNS", "SCORE", "MODEL", "PLAYED"), rows)
    for save in saves:
        if save.error:
            say(save.error)
    if not saves:
        say(f"No saves yet in {settings.saves}. Start one with `kibitz play`.")


def run_show(arguments: Namespace, settings: Settings) -> None:
    with Save.read(find_save(settings.saves, arguments.save)) as save:
        for turn in save.timeline.turns(save.timeline.branches.named(arguments.branch)):
            if not arguments.json:
                print(turn_text(turn))
            elif turn.number:
                print_json(turn_object(turn))


def run_branches(arguments: Namespace, settings: Settings) -> None:
    path = find_save(settings.saves, arguments.save)
    with (Save.write if arguments.rename else Save.read)(path) as save:
        if arguments.rename:
            old, new = arguments.rename
            save.timeline.branches.rename(save.timeline.branches.named(old), new)
        listed = list_branches(save)
    width = max(len(each.lead + each.branch) for each in listed)
    for each in listed:
        if arguments.json:
            print_json({key: value for key, value in vars(each).items() if key != "lead"})
        else:
            name = (each.lead + each.branch).ljust(width)
            print(plain(f"{'*' if each.current else ' '} {name}  {each.words}"))


def run_compare(arguments: Namespace, settings: Settings) -> None:
    with Save.read(find_save(settings.saves, arguments.save)) as save:
        named = save.timeline.branches.named
        found = compare(save, named(arguments.left), named(arguments.right))
    if arguments.json:
        sides = [
            {"branch": side.branch.name, "turns": side.branch.head}
            | {"score": side.score, "best_score": side.best_score, "aids": side.aids}
            for side in (found.left, found.right)
        ]
        parting = {"last_shared": found.last_shared, "first_other_action": found.first_other_action}
        print_json({"branches": sides, **parting, "differences": found.differences()})
        return
    lines = [f"- {found.left.words}", f"+ {found.right.words}", "", found.parting()]
    for topic, changes in found.differences().items():
        lines += ["", f"{topic}:", *(f"  {line}" for line in changes)]
    print(plain("\n".join(lines)))


def run_export(arguments: Namespace, settings: Settings) -> None:
    from kibitz.saves.export.formats import FORMATS, export, export_to

    path = Path(arguments.output) if arguments.output not in (None, "-") else None
    ending = path.suffix[1:].lower() if path else ""
    form = arguments.format or (ending if ending in FORMATS else "md")
    with Save.read(find_save(settings.saves, arguments.save)) as save:
        branch = save.timeline.branches.named(arguments.branch)
        if path:
            export_to(path, save, branch, form, "" if arguments.force else "Pass --force")
            return
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8", newline="\n")
        sys.stdout.write(export(save, branch, form))


def run_fork(arguments: Namespace, settings: Settings) -> None:
    from kibitz.agents.runner.rewinding import Keep, rewind
    from kibitz.saves.memory.working_copy import SaveMemory

    with Save.write(find_save(settings.saves, arguments.save)) as save:
        branches = save.timeline.branches
        current = branches.current()
        memory = SaveMemory(save.store, save.memory_path, current.memory, None)
        keep = Keep(arguments.keep_learned, arguments.keep_options)
        with save.store.transaction():
            # An edit that is still only in the file belongs to the branch being left, too.
            problems = memory.take_outside_edits()
            memory.commit(current.head)
            save.timeline.hold(current, save.timeline.pending(current), memory.version.id)
            source = branches.named(arguments.branch)
            branch = rewind(save, memory, source, arguments.at, arguments.name, keep)
        memory.publish(save.name)
    for problem in problems:
        say(str(problem))
    if arguments.json:
        print_json({"save": save.name, "branch": branch.name, "fork": branch.fork})
    say(
        f"Branch {branch.name} starts after turn {branch.fork}, and {source.name} is kept. "
        f"Go on with: kibitz resume {arguments.save}"
    )


def run_verify(arguments: Namespace, settings: Settings) -> int:
    from kibitz.agents.runner.loading import first_difference, spec_of
    from kibitz.app.launching import Launcher
    from kibitz.games.outside.settings import WINDOW

    with Save.read(find_save(settings.saves, arguments.save)) as save:
        save.store.check()
        spec, branch = spec_of(save), save.timeline.branches.named(arguments.branch)
        if spec.kind == WINDOW:
            raise BadInput("Cannot verify that", "A window cannot be taken back to its start.")
        launcher = Launcher(settings)
        named = launcher.other_source(arguments.story, arguments.sc2_url)
        source = launcher.source_today(spec, named)
        spec = replace(spec, source=source, fingerprint="" if named else spec.fingerprint)
        found = first_difference(spec, save, branch)
    result = {"branch": branch.name, "turns": branch.head, "same": found is None}
    words = f"The game answers all {branch.head} turns of branch {branch.name} the same."
    if found:
        turn, answer = found
        result |= {"turn": turn.number, "action": turn.action}
        result |= {"stored": turn.text, "replayed": answer.text}
        words = (
            f"The game first answers differently at turn {turn.number} "
            f"({turn.action or 'the opening'}).\n\n"
            f"Stored, with score {turn.score}:\n{turn.text}\n\n"
            f"Now, with score {answer.score}:\n{answer.text}"
        )
    if arguments.json:
        print_json(result)
    else:
        print(plain(words))
    return int(found is not None)
