"""`kibitz problems` and `kibitz search`."""

import shlex
from argparse import Namespace
from collections.abc import Iterable
from itertools import islice

from kibitz.app.settings import Settings
from kibitz.app.terminal import in_words, need_terminal, print_json, print_table, say
from kibitz.core.errors import BadInput
from kibitz.saves.save import Save, find_save


def run_problems(arguments: Namespace, settings: Settings) -> None:
    from kibitz.agents.problems import Finder

    with Save.read(find_save(settings.saves, arguments.save)) as save:
        branch = save.timeline.branches.named(arguments.branch)
        found = Finder().problems(save, branch)
    if arguments.json:
        for problem in found:
            print_json(vars(problem))
    elif found:
        print_table(("TURNS", "KIND", "PROBLEM"), ((p.turns, p.kind, p.text) for p in found))
        words = ["kibitz", "replay", arguments.save, "--branch", branch.name]
        say(f"Open one with: {shlex.join(words)} --at {found[0].turn}")
    else:
        say(f"No problems in the {branch.head} turns of branch {branch.name}.")


def run_search(arguments: Namespace, settings: Settings) -> None:
    from kibitz.agents.search import Hit, search_save, search_saves

    text = " ".join(arguments.text)
    only = None if arguments.save is None else find_save(settings.saves, arguments.save)
    if arguments.open:
        if arguments.json or arguments.limit or only:
            raise BadInput("--open stands alone", "It takes no --json, --limit or --save.")
        _open(text, settings)
        return
    hits: Iterable[Hit]
    if only:
        with Save.read(only) as save:
            hits = search_save(save, text)
    else:
        hits = search_saves(settings.saves, text, lambda problem: say(in_words(problem)))
    hits = islice(hits, arguments.limit)
    if arguments.json:
        for hit in hits:
            print_json(vars(hit))
    elif found := list(hits):
        rows = ((hit.save, hit.branch, hit.turn, hit.where, hit.text[:80]) for hit in found)
        print_table(("SAVE", "BRANCH", "TURN", "IN", "TEXT"), rows)
        words = ["kibitz", "replay", arguments.save or found[0].save, "--branch", found[0].branch]
        say(f"Open one with: {shlex.join(words)} --at {found[0].turn}, or add --open.")
    else:
        say("Nothing was found.")


def _open(text: str, settings: Settings) -> None:
    need_terminal("Leave --open out to print the turns.")
    from kibitz.app.launching import Launcher
    from kibitz.app.tui import run_app
    from kibitz.screens.dialogs.search import SearchDialog

    launcher = Launcher(settings)
    run_app(launcher, SearchDialog(launcher, text=text))
