from argparse import Namespace
from contextlib import closing
from dataclasses import replace

from kibitz.app.launching import Launcher
from kibitz.app.playing import is_headless, play, wishes_of
from kibitz.app.settings import Settings
from kibitz.games.adventure.library import DOWNLOADABLE


def run(arguments: Namespace, settings: Settings) -> int:
    wishes = replace(wishes_of(arguments), seed=arguments.seed, name=arguments.save)
    game = arguments.game or ""
    with closing(Launcher(settings)) as launcher:
        # A wrong name is told at once, with no screen flashing by. A missing Zork is offered
        # where somebody can say yes.
        can_agree = not is_headless(arguments) or arguments.yes
        if game and not (game in DOWNLOADABLE and can_agree):
            launcher.story(game)
        return play(
            arguments,
            launcher,
            lambda model, agree: launcher.new_game(game, model, agree, wishes),
            pick=not (arguments.model or settings.options.model or settings.recalled("model")),
        )
