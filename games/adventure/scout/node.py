"""A node of one job's search: a state, and the move that led to it."""

from msgspec import Struct, structs

from kibitz.games.adventure.scout.knowledge import Fact, Move

NO_MOVE = Move("", 0, 0)


class Node(Struct, gc=False, eq=False):
    position: bytes
    room: int
    held: tuple[int, ...]
    prompt: int
    """The address at which the story waits for input."""
    score: int
    length: int
    previous: "Node | None" = None
    move: Move = NO_MOVE
    """The one that led here from `previous`."""
    facts: tuple[Fact, ...] = ()
    """What the move brought about."""
    dark: bool = False
    over: bool = False
    """The player has died, or the story has ended."""
    won: bool = False
    novel: bool = False
    """Something is true here that has been true on no other line."""

    def set_facts(self, facts: tuple[Fact, ...]) -> None:
        self.facts = facts
        self.move = structs.replace(self.move, fact=facts[0] if facts else ())


def moves_between(start: Node | None, end: Node) -> tuple[Move, ...]:
    """With no `start`, from where the job began."""
    moves = []
    while end is not start and end.previous:
        moves.append(end.move)
        end = end.previous
    return tuple(reversed(moves))
