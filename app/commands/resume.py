from argparse import Namespace
from contextlib import closing
from dataclasses import replace

from kibitz.app.launching import Launcher
from kibitz.app.playing import play, play_flags
from kibitz.app.settings import Settings
from kibitz.screens.offer import Agree
from kibitz.screens.services import Launch


def run(arguments: Namespace, settings: Settings) -> None:
    with closing(Launcher(settings)) as launcher:
        source = launcher.other_source(arguments.story, arguments.sc2_url)
        wanted = replace(play_flags(arguments), branch=arguments.branch, source=source)

        def prepare(model: str, agree: Agree) -> Launch:
            return launcher.old_game(arguments.save, model, agree, wanted, switch=bool(model))

        play(arguments, launcher, prepare, pick=False)
