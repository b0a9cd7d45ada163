from argparse import Namespace
from contextlib import closing

from kibitz.app.launching import Launcher
from kibitz.app.playing import need_terminal
from kibitz.app.settings import Settings


def run(arguments: Namespace, settings: Settings) -> int:
    need_terminal()
    from kibitz.app.tui import run_app

    with closing(Launcher(settings)) as launcher:
        return run_app(launcher, None)
