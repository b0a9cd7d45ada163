from argparse import Namespace
from contextlib import closing

from kibitz.app.launching import Launcher
from kibitz.app.playing import play, wishes_of
from kibitz.app.settings import Settings


def run(arguments: Namespace, settings: Settings) -> int:
    wishes = wishes_of(arguments)
    with closing(Launcher(settings)) as launcher:
        return play(
            arguments,
            launcher,
            lambda model, agree: launcher.old_game(
                arguments.save, model, agree, wishes, switch=bool(model)
            ),
            pick=False,
        )
