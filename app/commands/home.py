from argparse import Namespace

from kibitz.app.launching import Launcher
from kibitz.app.playing import need_terminal
from kibitz.app.settings import Settings


def run(arguments: Namespace, settings: Settings) -> None:
    need_terminal()
    from kibitz.app.tui import run_app

    run_app(Launcher(settings), None)
