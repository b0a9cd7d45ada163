"""What has been tried in which scene and what came of it, and so what is worth trying now."""

import re
import zlib
from collections.abc import Mapping
from typing import Any

from kibitz.agents.general.phrases import Language, prompted, suggested
from kibitz.games.protocol import Legal, Observation
from kibitz.saves.state import State

SCENE, TRIED, ANSWERS, WORDS, UNKNOWN = "scene", "tried", "answers", "words", "unknown"
_DESCRIBES = 60
"""Characters. A shorter answer leaves the scene as it was."""
_REBUFF_AFTER = 3
"""So many commands with one and the same answer make that the game's way of saying no."""
_MOST_LISTED = 500


def _key(text: str) -> str:
    return f"{zlib.crc32(' '.join(text.lower().split()).encode()):08x}"


class Experience:
    def __init__(self, state: State, language: Language | None) -> None:
        self._state, self._language = state, language

    @property
    def scene(self) -> Mapping[str, Any]:
        found: Mapping[str, Any] = self._state.get((SCENE,), {})
        return found

    def learn(self, command: str, seen: Observation, legal: Legal) -> int:
        """Returns the points gained. `legal` is kept, so that deciding needs no game."""
        state, old, command = self._state, self.scene, command.lower()
        gained = seen.score - old.get("score", 0) if command and not seen.restarted else 0
        words = [re.escape(word) for word in command.split()]
        shape = _key(re.sub(rf"\b({'|'.join(words)})\b", "", seen.text.lower()))
        askers = state.get((ANSWERS, shape), [])
        if command not in askers and len(askers) < _REBUFF_AFTER:
            state.append((ANSWERS, shape), command)
        is_new = not askers and not seen.refused
        is_rebuff = seen.refused or (len(askers) >= _REBUFF_AFTER and len(seen.text) < 80)
        if command and "key" in old:
            times, _ = state.get((TRIED, old["key"], command), (0, 0))
            worth = -10 if seen.outcome in ("death", "defeat") or (seen.done and gained <= 0) else 0
            state.set((TRIED, old["key"], command), [times + 1, gained + worth])
            wins, losses = state.get((WORDS, command.split()[0]), (0, 0))
            state.set((WORDS, command.split()[0]), [wins + (gained > 0), losses + is_rebuff])
        for word in command.split() if len(seen.text) < 80 else ():
            if re.search(rf"""["'“«]{re.escape(word)}[.,]?["'”»]""", seen.text.lower()):
                state.set((UNKNOWN, word), True)  # As in: I don't know the word "end".
        listed = [each.text for each in legal.actions[:_MOST_LISTED]]
        moved = not seen.refused and (
            not old or seen.restarted or listed or (len(seen.text) >= _DESCRIBES and not is_rebuff)
        )
        described = seen.text[-2000:] if moved else old.get("described", "")
        scene = {
            "key": _key(seen.place or described),
            "described": described,
            "last": old.get("last", "") if seen.refused else seen.text[-2000:],
            "listed": listed,
            "open": legal.open_ended,
            "score": seen.score,
            "gained": gained,
            "stale": 0 if is_new or gained > 0 else old.get("stale", 0) + 1,
        }
        state.become((SCENE,), scene)
        return gained

    def options(self) -> dict[str, float]:
        """Each with what it seems worth, the best first."""
        scene, state, language = self.scene, self._state, self._language
        found = dict.fromkeys(scene["listed"], 1.0)
        tried = state.get((TRIED, scene["key"]), {})
        if scene["open"]:
            barred = language.leaving.split() if language else ()
            guesses = [
                *suggested(f"{scene['described']}\n{scene['last']}", language),
                *((each, 0.3) for each in tried),
                *prompted(scene["last"], language),
            ]
            for command, odds in sorted(guesses, key=lambda each: each[1]):
                found |= {} if command in barred or command in scene["listed"] else {command: odds}
        for command in found:
            times, points = tried.get(command.lower(), (0, 0))
            wins, losses = state.get((WORDS, command.lower().partition(" ")[0]), (0, 0))
            faith = min((1 + wins) / (1 + losses / 8), 2)
            pays = 2 if points > 0 else 0.01 if points < 0 else 1 / (1 + times) ** 2
            is_known = not any(state.get((UNKNOWN, word)) for word in command.lower().split())
            found[command] *= faith * pays * (1 if is_known or points > 0 else 0.05)
        return dict(sorted(found.items(), key=lambda each: -each[1])) or {"help": 0}

    def facts(self) -> dict[str, Any]:
        scene = self.scene
        tried = self._state.get((TRIED, scene["key"]), {})
        return {
            "gained": scene["gained"],
            "stale_turns": scene["stale"],
            "untried": sum(each.lower() not in tried for each in self.options()),
            "asked": scene["last"].endswith("?"),
        }
