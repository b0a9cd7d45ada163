from argparse import Namespace

from kibitz.app.launching import Launcher
from kibitz.app.playing import need_terminal
from kibitz.app.settings import Settings
from kibitz.saves.save import Save, find_save


def run(arguments: Namespace, settings: Settings) -> None:
    path = find_save(settings.saves, arguments.save)
    with Save.read(path) as save:
        save.timeline.turn(save.timeline.branches.named(arguments.branch), arguments.at or 0)
    need_terminal()
    from kibitz.app.tui import run_app
    from kibitz.screens.replay import ReplayRequest

    run_app(
        Launcher(settings), ReplayRequest(path, arguments.branch, arguments.at, arguments.speed)
    )
