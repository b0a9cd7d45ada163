from argparse import Namespace

from kibitz.app.settings import Settings
from kibitz.app.terminal import print_json
from kibitz.core.plaintext import plain
from kibitz.saves.listing import list_branches
from kibitz.saves.save import Save, find_save


def run(arguments: Namespace, settings: Settings) -> None:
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
