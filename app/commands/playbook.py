from argparse import Namespace
from pathlib import Path

from kibitz.agents.kinds import kind_named
from kibitz.agents.playbook.reading import parse_playbook, read_playbook
from kibitz.app.settings import Settings
from kibitz.saves.plaintext import one_line


def run(arguments: Namespace, settings: Settings) -> int:
    if arguments.verb == "show":
        print(read_playbook(kind_named("adventure").playbook), end="")
        return 0
    playbook = parse_playbook(read_playbook(Path(arguments.file)), arguments.file)
    print(
        f"{one_line(playbook.name)} is sound. States: {', '.join(playbook.states)}. "
        f"Transitions: {len(playbook.transitions)}. Rules: {len(playbook.rules)}. "
        f"Variables: {', '.join(playbook.variables) or 'none'}."
    )
    return 0
