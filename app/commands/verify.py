from argparse import Namespace
from dataclasses import replace

from kibitz.agents.runner.loading import first_difference, spec_of
from kibitz.app.launching import Launcher
from kibitz.app.settings import Settings
from kibitz.app.terminal import print_json
from kibitz.core.errors import BadInput
from kibitz.core.plaintext import plain
from kibitz.games.outside.settings import WINDOW
from kibitz.saves.save import Save, find_save


def run(arguments: Namespace, settings: Settings) -> int:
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
