from argparse import Namespace

from kibitz.app.settings import Settings
from kibitz.app.terminal import print_json, print_table, say
from kibitz.saves.listing import list_saves


def run(arguments: Namespace, settings: Settings) -> None:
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
