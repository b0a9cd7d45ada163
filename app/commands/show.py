from argparse import Namespace

from kibitz.app.settings import Settings
from kibitz.app.terminal import print_json
from kibitz.saves.report import turn_object, turn_text
from kibitz.saves.save import Save, find_save


def run(arguments: Namespace, settings: Settings) -> None:
    with Save.read(find_save(settings.saves, arguments.save)) as save:
        for turn in save.timeline.turns(save.timeline.branches.named(arguments.branch)):
            if not arguments.json:
                print(turn_text(turn))
            elif turn.number:
                print_json(turn_object(turn))
