"""The commands that text adventures commonly take, and how often each leads anywhere.

The odds are guesses about the genre at large. `Story.weights` corrects them for the story in hand.
"""

from typing import NamedTuple


class Pattern(NamedTuple):
    text: str
    suits: str
    """The use that a thing must have for the better odds. `loose`: it seems to lie about."""
    fit: float
    other: float
    tool: str = ""
    """The use that the held thing must have."""


ON_THINGS = (
    Pattern("take {thing}", "loose", 0.7, 0.03),
    Pattern("open {thing}", "open", 0.6, 0.015),
    Pattern("enter {thing}", "enter", 0.2, 0.01),
    Pattern("climb {thing}", "climb", 0.1, 0.008),
    Pattern("read {thing}", "read", 0.08, 0.004),
    Pattern("move {thing}", "move", 0.45, 0.015),
    Pattern("push {thing}", "push", 0.45, 0.012),
    Pattern("pull {thing}", "pull", 0.45, 0.01),
    Pattern("turn {thing}", "turn", 0.4, 0.005),
    Pattern("examine {thing}", "loose", 0.07, 0.045),
    Pattern("search {thing}", "rummage", 0.25, 0.02),
    Pattern("look under {thing}", "under", 0.12, 0.004),
    Pattern("talk to {thing}", "person", 0.1, 0.0),
    Pattern("attack {thing}", "foe", 0.04, 0.002),
    Pattern("break {thing}", "lock", 0.012, 0.003),
)
ON_HELD = (
    Pattern("open {thing}", "open", 0.3, 0.015),
    Pattern("read {thing}", "read", 0.25, 0.008),
    Pattern("turn on {thing}", "light", 0.05, 0.008),
    Pattern("light {thing}", "light", 0.02, 0.001),
    Pattern("wear {thing}", "wear", 0.3, 0.008),
    Pattern("examine {thing}", "", 0.05, 0.05),
)
WITH_HELD = (
    Pattern("unlock {thing} with {held}", "lock", 0.6, 0.01, "key"),
    Pattern("attack {thing} with {held}", "foe", 0.5, 0.004, "weapon"),
    Pattern("tie {held} to {thing}", "anchor", 0.4, 0.01, "cord"),
    Pattern("put {held} in {thing}", "vessel", 0.015, 0.0),
    Pattern("give {held} to {thing}", "person", 0.08, 0.0),
    Pattern("ask {thing} about {held}", "person", 0.04, 0.0),
    Pattern("unlock {thing} with {held}", "lock", 0.006, 0.0),
    Pattern("put {held} on {thing}", "under", 0.003, 0.0),
    Pattern("show {held} to {thing}", "person", 0.03, 0.0),
)
ALONE = {"look": 0.002, "inventory": 0.001, "wait": 0.004, "listen": 0.002, "jump": 0.001}
BARE_VERB = 0.004
VERB_ON_THING = 0.0015
"""For the rest of the story's own verbs, when nothing better is left."""
LEARNED = 0.09
"""The odds of a pattern that is in none of these lists, and has worked on something else."""

NAMED_EXIT = 0.75
IMPLIED_EXIT = 0.35
WAY_BACK = 0.03
"""It is likely to work, but not to show anything new."""
OTHER_EXITS = {"north": 0.1, "south": 0.1, "east": 0.1, "west": 0.1, "up": 0.04, "down": 0.04}
OTHER_EXITS |= {"northeast": 0.035, "northwest": 0.035, "southeast": 0.035, "southwest": 0.035}
OTHER_EXITS |= {"in": 0.015, "out": 0.015}
USUAL = frozenset(each.text for each in (*ON_THINGS, *ON_HELD, *WITH_HELD))
