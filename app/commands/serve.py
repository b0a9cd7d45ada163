from argparse import Namespace

from kibitz.app.arguments import parser
from kibitz.app.settings import Settings
from kibitz.core import extras
from kibitz.core.errors import BadInput

_ON_A_SCREEN = ("home", "play", "resume", "replay", "results", "level")


def run_serve(arguments: Namespace, settings: Settings) -> None:
    words = arguments.command[arguments.command[:1] == ["--"] :]
    inner = parser().parse_args(words)
    if inner.run not in _ON_A_SCREEN or {"--json", "--headless"} & {*words}:
        raise BadInput(
            "That command has no screen", "Try: kibitz serve, or kibitz serve play zork1"
        )
    extras.need("serve", "Serving the app")
    from kibitz.app.web import serve

    serve(words, arguments.port)
