from argparse import Namespace

from kibitz.app.settings import Settings
from kibitz.app.terminal import print_json
from kibitz.core.plaintext import plain
from kibitz.saves.compare import compare
from kibitz.saves.save import Save, find_save


def run(arguments: Namespace, settings: Settings) -> None:
    with Save.read(find_save(settings.saves, arguments.save)) as save:
        named = save.timeline.branches.named
        found = compare(save, named(arguments.left), named(arguments.right))
    if arguments.json:
        sides = [
            {"branch": side.branch.name, "turns": side.branch.head}
            | {"score": side.score, "best_score": side.best_score, "aids": side.aids}
            for side in (found.left, found.right)
        ]
        print_json(
            {
                "branches": sides,
                "last_shared": found.last_shared,
                "first_other_action": found.first_other_action,
                "differences": found.differences(),
            }
        )
        return
    lines = [f"- {found.left.words}", f"+ {found.right.words}", "", found.parting()]
    for topic, changes in found.differences().items():
        lines += ["", f"{topic}:", *(f"  {line}" for line in changes)]
    print(plain("\n".join(lines)))
