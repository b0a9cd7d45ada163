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
    Pattern("enter {thing}", "enter", 0.2, 0.005),
    Pattern("climb {thing}", "climb", 0.1, 0.004),
    Pattern("read {thing}", "read", 0.1, 0.003),
    Pattern("move {thing}", "move", 0.45, 0.012),
    Pattern("push {thing}", "push", 0.45, 0.012),
    Pattern("pull {thing}", "pull", 0.45, 0.009),
    Pattern("turn {thing}", "turn", 0.4, 0.003),
    Pattern("examine {thing}", "loose", 0.08, 0.06),
    Pattern("search {thing}", "rummage", 0.25, 0.025),
    Pattern("look under {thing}", "under", 0.14, 0.006),
    Pattern("look behind {thing}", "behind", 0.14, 0.002),
    Pattern("look in {thing}", "vessel", 0.04, 0.0),
    Pattern("look through {thing}", "peer", 0.05, 0.0),
    Pattern("turn on {thing}", "device", 0.3, 0.002),
    Pattern("talk to {thing}", "person", 0.15, 0.0),
    Pattern("attack {thing}", "foe", 0.04, 0.001),
    Pattern("break {thing}", "brittle", 0.03, 0.003),
    Pattern("knock on {thing}", "door", 0.03, 0.0),
    Pattern("touch {thing}", "animal", 0.02, 0.003),
    Pattern("sit on {thing}", "seat", 0.03, 0.0),
    Pattern("stand on {thing}", "step", 0.015, 0.0),
    Pattern("play {thing}", "play", 0.2, 0.0),
    Pattern("ring {thing}", "ring", 0.2, 0.0),
    Pattern("drink {thing}", "drink", 0.02, 0.0),
    Pattern("dig {thing}", "soil", 0.03, 0.0),
)
ON_HELD = (
    Pattern("open {thing}", "open", 0.3, 0.015),
    Pattern("read {thing}", "read", 0.25, 0.006),
    Pattern("turn on {thing}", "light", 0.05, 0.005),
    Pattern("turn on {thing}", "device", 0.2, 0.0),
    Pattern("light {thing}", "light", 0.02, 0.001),
    Pattern("wear {thing}", "wear", 0.3, 0.005),
    Pattern("examine {thing}", "", 0.08, 0.08),
    Pattern("search {thing}", "rummage", 0.1, 0.004),
    Pattern("play {thing}", "play", 0.15, 0.0),
    Pattern("blow {thing}", "blow", 0.15, 0.0),
    Pattern("ring {thing}", "ring", 0.15, 0.0),
    Pattern("wave {thing}", "wand", 0.05, 0.001),
    Pattern("wind {thing}", "wind", 0.08, 0.0),
    Pattern("rub {thing}", "light", 0.01, 0.002),
    Pattern("drink {thing}", "drink", 0.012, 0.0),
    Pattern("push {thing}", "push", 0.3, 0.003),
    Pattern("light {thing}", "fire", 0.01, 0.0),
    Pattern("eat {thing}", "eat", 0.003, 0.0),
    Pattern("break {thing}", "brittle", 0.005, 0.001),
)
WITH_HELD = (
    Pattern("unlock {thing} with {held}", "lock", 0.6, 0.006, "key"),
    Pattern("attack {thing} with {held}", "foe", 0.5, 0.002, "weapon"),
    Pattern("tie {held} to {thing}", "anchor", 0.4, 0.008, "cord"),
    Pattern("put {held} in {thing}", "slot", 0.4, 0.004, "token"),
    Pattern("put {held} in {thing}", "device", 0.12, 0.0, "token"),
    Pattern("pour {held} on {thing}", "plant", 0.1, 0.0, "drink"),
    Pattern("cut {thing} with {held}", "cut", 0.3, 0.003, "sharp"),
    Pattern("break {thing} with {held}", "brittle", 0.2, 0.003, "heavy"),
    Pattern("open {thing} with {held}", "lock", 0.04, 0.0, "heavy"),
    Pattern("dig {thing} with {held}", "soil", 0.3, 0.0, "spade"),
    Pattern("light {thing} with {held}", "burn", 0.15, 0.0, "fire"),
    Pattern("give {held} to {thing}", "animal", 0.4, 0.0, "eat"),
    Pattern("put {held} in {thing}", "vessel", 0.015, 0.001),
    Pattern("put {held} in {thing}", "slot", 0.04, 0.0),
    Pattern("give {held} to {thing}", "person", 0.08, 0.0),
    Pattern("give {held} to {thing}", "animal", 0.02, 0.0),
    Pattern("ask {thing} about {held}", "person", 0.025, 0.0),
    Pattern("unlock {thing} with {held}", "lock", 0.006, 0.0),
    Pattern("put {held} on {thing}", "stand", 0.008, 0.0005),
    Pattern("show {held} to {thing}", "person", 0.03, 0.0),
    Pattern("throw {held} at {thing}", "foe", 0.006, 0.0),
)
ALONE = {"look": 0.002, "inventory": 0.001, "wait": 0.006, "listen": 0.001, "jump": 0.001}
CUED = {
    "listen": r"hear|sounds?|noises?|voices?",
    "smell": r"smells?|odou?r|stench|scent",
    "dig": r"sand|soil|dirt|earth|mound",
    "swim": r"lake|pond|pool|river",
    "pray": r"altar|shrine|chapel",
    "jump": r"gap|chasm|ledge",
}
"""What may do something in a room whose description has one of these words."""
CUED_ODDS = 0.03
TOPIC = 0.01
"""The odds of asking a person about something that was seen."""
OWN_VERB = 0.04
"""For a verb that few stories have, once this one has used it in its text."""
EVERYDAY_VERBS = (
    "answer ask attack blow bother burn buy climb close consult curse cut damn dig disrobe drink "
    "drop eat empty enter examine exit fill get give go hello insert inventory jump kiss leave "
    "listen lock look no open peel pick pray pull push put read remove rub say search set shout "
    "show sing sit sleep smell sorry squeeze stand swim swing switch take talk taste tell think "
    "throw tie touch transfer turn unlock wait wake wave wear yes"
)
"""Those that the common libraries give to every story. Any other was added for a reason."""
BARRED_VERBS = "bother curse damn molest sorry yes no"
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
NAMED_ONLY = ("port", "starboard", "fore", "aft", "left", "right")
"""These are tried only where the description has the word."""
PUZZLE_VERBS = (
    "open, close, unlock, push, press, pull, turn, set, move, lift, put, insert, give, show, "
    "throw, tie, untie, cut, break, hit, kill, light, burn, pour, fill, dig, climb, enter, sit, "
    "stand, wear, remove, wave, rub, clean, ring, blow, play, wind, feed, wake, ask, say, buy, "
    "drink, eat, knock, jump, sleep"
)
"""What a model's ideas may begin with, besides the story's unusual verbs."""
IDEA = 0.25
"""The odds of a model's idea, until the story has shown how good they are."""
LISTED = frozenset(each.text for each in (*ON_THINGS, *ON_HELD, *WITH_HELD))
USUAL = frozenset(each.text for each in (*ON_THINGS, *ON_HELD, *WITH_HELD) if each.other > 0.002)
"""Those that are tried on anything. Any other spreads to new things once it has worked."""
