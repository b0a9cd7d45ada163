"""Playing a route through the game itself."""

from tests.games.adventure.playing import play


def assert_replays(game, route):
    seen = play(game, "restart")
    for command in route.commands:
        seen = play(game, command)
        assert not seen.refused, command
    assert (seen.score, seen.place) == (route.score, route.place)
    assert (seen.outcome == "victory") == route.won
