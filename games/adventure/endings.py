"""Telling from a story's words that the player has died or won, or that it is over."""

import re

BANNER = re.compile(r"^ *\*{2,} *([^*\n]*[^*\s]) *\*{2,} *$", re.MULTILINE)
DEATH_BANNER = re.compile(r"\b(?:died|dead|killed|perished|drowned|slain)\b", re.IGNORECASE)
VICTORY_BANNER = re.compile(r"\b(?:won|win|victory|victorious|triumphed)\b(?!')", re.IGNORECASE)
DEFEAT_BANNER = re.compile(r"\b(?:lost|lose|failed|game over)\b", re.IGNORECASE)
RESURRECTION = re.compile(r"\b(?:reincarnate|resurrect|revive) you\?\s*$", re.IGNORECASE)

OFFERS_RESTART = re.compile(r"restart|another game|(?:play|start|try) again", re.IGNORECASE)
CONFIRMS_QUIT = re.compile(
    r"\b(?:sure|really|wish|want)\b[^.?\n]*\b(?:quit|leave the (?:game|story))\b", re.IGNORECASE
)
CONFIRMS_RESTART = re.compile(
    r"\b(?:sure|really|wish)\b[^.?\n]*\b(?:restart|start (?:over|again))\?", re.IGNORECASE
)
TAIL = 400


def announced(text: str) -> str:
    """The outcome that a line such as `*** You have died ***` announces, or ""."""
    for banner in BANNER.findall(text) if "**" in text else ():
        if DEATH_BANNER.search(banner):
            return "death"
        if VICTORY_BANNER.search(banner):
            return "victory"
        if DEFEAT_BANNER.search(banner):
            return "defeat"
    return "death" if RESURRECTION.search(text[-40:]) else ""


def offers_restart(text: str) -> bool:
    """It ends as a story does when it is over. Help texts may too, so this is only a hint."""
    return bool(OFFERS_RESTART.search(text[-TAIL:]))


def asks_to_quit(text: str) -> bool:
    return bool(CONFIRMS_QUIT.search(text[-TAIL:]))


def asks_to_restart(text: str) -> bool:
    return bool(CONFIRMS_RESTART.search(text[-TAIL:]))
