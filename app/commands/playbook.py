from argparse import Namespace

from kibitz.agents.kinds import find_playbook, shipped_playbooks
from kibitz.agents.playbook import tree
from kibitz.agents.playbook.reading import parse_playbook, read_playbook
from kibitz.app.settings import Settings
from kibitz.core.errors import BadInput
from kibitz.core.plaintext import one_line, suggestion


def run(arguments: Namespace, settings: Settings) -> None:
    if arguments.verb == "show":
        shipped, name = shipped_playbooks(), arguments.name.lower()
        if name not in shipped:
            raise BadInput(
                "No such playbook", f"None is shipped as {name!r}. {suggestion(name, shipped)}"
            )
        print(read_playbook(shipped[name]), end="")
        return
    playbook = parse_playbook(read_playbook(find_playbook(arguments.file)), arguments.file)
    nodes = len(list(tree.nodes(playbook, *playbook.states)))
    tree_size = f" Tree nodes: {nodes}." if nodes else ""
    print(
        f"{one_line(playbook.name)} is sound. States: {', '.join(playbook.states)}. "
        f"Transitions: {len(playbook.transitions)}. Rules: {len(playbook.rules)}. "
        f"Variables: {', '.join(playbook.variables) or 'none'}.{tree_size}"
    )
