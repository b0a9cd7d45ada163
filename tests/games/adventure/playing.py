"""The stories that ship with the tests, and short ways to play and wrap them."""

from pathlib import Path

from kibitz.games.adventure.bundled import releases
from kibitz.games.protocol import Action, Game, Observation

TIDEWATER = releases()[0]
WALKTHROUGH = Path(__file__).with_name("tidewater_walkthrough.txt").read_text().splitlines()
AWKWARD = Path(__file__).with_name("stories") / "awkward.z5"
AWKWARD_V3 = AWKWARD.with_suffix(".z3")


def play(game: Game, *commands: str) -> Observation:
    """The answer to the last command, refused or not."""
    return [game.act([Action(command)]) for command in commands][-1]


def blorb(*chunks: tuple[bytes, bytes]) -> bytes:
    body = b"IFRS"
    for kind, data in ((b"RIdx", bytes(4)), *chunks):
        body += kind + len(data).to_bytes(4) + data + bytes(len(data) % 2)
    return b"FORM" + len(body).to_bytes(4) + body


def patched(code: bytes, address: int, data: bytes) -> bytes:
    return code[:address] + data + code[address + len(data) :]


def written(path: Path, data: bytes) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)
    return path
