"""The `rewind` aid: promising turns to return to, and the tries that were made from them."""

import math
from collections.abc import Iterator, Mapping
from typing import Any

from kibitz.agents.adventure import reading
from kibitz.agents.adventure.answers import Verdict
from kibitz.agents.adventure.observing.lesson import Lesson
from kibitz.agents.adventure.scene import Scene
from kibitz.agents.protocol import Back, Course

TRIES = 3
TRY_TURNS = 12
_ARCHIVE = "archive"
_MOST_KEPT = 120
_DEEPEST = 64
_NOTED = 5
_REST = 3
"""Turns after a return before another is offered."""
_POORER = 0.25


class Archive:
    """For each room, the turn at which the player stood there best off."""

    def __init__(self, scene: Scene, course: Course) -> None:
        self._scene = scene
        self._state = scene.state
        self._course = course

    def _get(self, key: str, default: Any = None) -> Any:
        return self._state.get((_ARCHIVE, key), default)

    def _standing(self) -> list[int]:
        scene = self._scene
        deeds = sum(bits.bit_count() for bits in scene.get("done", {}).values())
        return [scene.score, bool(scene.lights), len(scene.carried), deeds]

    def learn(self, number: int, lesson: Lesson) -> None:
        scene, kept = self._scene, self._get("turns", {})
        age = number - scene.get("began", 0)
        self._follow_try(lesson)
        if scene.get("died") and scene.get("overdue"):
            self._state.set((_ARCHIVE, "lifespan"), age)
        if scene.dark or any(map(scene.get, ("died", "fight", "asked", "lost", "revived"))):
            return
        standing, old = self._standing(), kept.get(scene.room)
        closed = old and not self._course.stake.allows(*old["at"])
        if closed or (standing > old["standing"] if old else len(kept) < _MOST_KEPT):
            entry = {"standing": standing, "at": [self._course.branch_id, number]}
            self._state.set((_ARCHIVE, "turns", scene.room), entry | {"age": age})

    def may_return(self) -> bool:
        return bool(self._scene.lore.clock >= self._get("returned_at", -_REST) + _REST)

    def promising(self) -> Iterator[tuple[str, float]]:
        """Each kept room, with how its turn compares with the present one."""
        now = self._standing()
        for key, entry in self._get("turns", {}).items():
            if not self._course.stake.allows(*entry["at"]):
                continue
            share = 1.0 if entry["standing"][:3] >= now[:3] else _POORER
            if entry["age"] > self._get("lifespan", math.inf) - 2 * TRY_TURNS:
                share *= _POORER**2
            yield key, share / (1 + entry.get("returns", 0) / 2)

    def back_to(self, key: str) -> Back:
        branch, number = self._get("turns")[key]["at"]
        return Back(branch, number, {"room": key})

    def undoing(self, head: int) -> tuple[Back, str] | None:
        """After a death or a loss: where to go back to, further each time that it recurs."""
        scene, last = self._scene, self._get("mishap")
        if not scene.get("died") and not scene.get("lost_out"):
            return None
        depth = 1
        if scene.get("died") and last and scene.lore.clock - last["clock"] <= last["depth"] + 3:
            depth = 2 * last["depth"]
        if scene.get("died") and scene.get("overdue"):
            depth = max(2 * depth, TRY_TURNS)
        if depth > min(head - self._course.stake.number, _DEEPEST):
            return None
        fate = "killed" if scene.get("died") else "lost"
        why = "That was fatal." if fate == "killed" else "That lost something for nothing."
        then = {"depth": depth, "shun": scene.get("last", ""), "fate": fate}
        return Back(self._course.branch_id, head - depth, then), why

    def next_try(self) -> tuple[Back, str] | None:
        """A try that has gained nothing gives way to another from the same turn."""
        trial = self._get("trial")
        if not trial or "room" not in trial or len(trial["tries"]) >= TRIES:
            return None
        last, is_open = trial["tries"][-1], self._course.stake.allows(*trial["at"])
        if last["turns"] < TRY_TURNS or _has_led_on(last) or not is_open:
            return None
        why = f"That try found nothing. Try {len(trial['tries']) + 1} of {TRIES} follows."
        return Back(trial["at"][0], trial["at"][1], {"room": trial["room"]}), why

    def returned(self, back: Back) -> None:
        scene, then, at = self._scene, back.then, [back.branch, back.number]
        self._state.set((_ARCHIVE, "returned_at"), scene.lore.clock)
        if "depth" in then:
            mishap = {"clock": scene.lore.clock, "depth": then["depth"]}
            self._state.set((_ARCHIVE, "mishap"), mishap)
            scene.set("shun", then["shun"] if then["depth"] == 1 else None)
        trial = self._get("trial")
        if "room" in then:
            self._state.add((_ARCHIVE, "turns", then["room"], "returns"))
        elif trial and (trial["at"] != at or "room" in trial):
            return
        if not trial or trial["at"] != at:
            self._conclude()
            trial = {"at": at, "place": scene.atlas.label(scene.room), "tries": []}
            trial |= {"room": then["room"]} if "room" in then else {}
            if then.get("shun"):
                trial["tries"].append(_new_try() | {"turns": 1, then["fate"]: then["shun"]})
        self._state.set((_ARCHIVE, "trial"), trial | {"tries": [*trial["tries"], _new_try()]})

    def _follow_try(self, lesson: Lesson) -> None:
        trial = self._get("trial")
        if not trial:
            return
        if lesson.began:
            self._conclude()
            return
        one = dict(trial["tries"][-1])
        one["turns"] += 1
        one["points"] += lesson.points
        one["finds"] += lesson.new
        one["moves"] += lesson.moved
        if lesson.verdict is Verdict.KILLED:
            one["killed"] = lesson.command
        elif lesson.verdict is Verdict.WORKED and reading.kind_of(lesson.command) != "look":
            one["did"] = [*one["did"], lesson.command][:TRY_TURNS]
            if lesson.new or lesson.points > 0:
                one["useful"] = len(one["did"])
        self._state.set((_ARCHIVE, "trial", "tries"), [*trial["tries"][:-1], one])
        last = _has_led_on(one) or len(trial["tries"]) >= TRIES or "room" not in trial
        if one["turns"] >= (TRY_TURNS if last else 2 * TRY_TURNS):
            self._conclude()

    def _conclude(self) -> None:
        trial = self._get("trial")
        self._state.delete((_ARCHIVE, "trial"))
        if trial and len(trial["tries"]) > 1:
            self._state.set((_ARCHIVE, "to_compare"), trial)

    def take_comparison(self) -> Mapping[str, Any] | None:
        """Several tries from one turn, once they are over, until `compared` is called."""
        trial: Mapping[str, Any] | None = self._get("to_compare")
        return trial

    def compared(self) -> None:
        self._state.delete((_ARCHIVE, "to_compare"))


def _new_try() -> dict[str, Any]:
    return {"turns": 0, "points": 0, "finds": 0, "moves": 0, "did": [], "useful": 0, "killed": ""}


def _has_led_on(one: Mapping[str, Any]) -> bool:
    """To a find, or so far away that another try would only walk there again."""
    return bool(one["finds"] or one["points"] > 0 or one["moves"] > TRY_TURNS / 3)


def advice(trial: Mapping[str, Any]) -> str:
    """What the tries show, in a line for the guide; nothing if none did better than another."""
    tries = trial["tries"]
    best = max(tries, key=lambda one: (not one["killed"], one["points"], one["finds"]))
    parts = []
    if best["useful"] and not best["killed"]:
        gain = f"scored {best['points']}" if best["points"] > 0 else "found something new"
        did = best["did"][: best["useful"]]
        parts.append(f"{', '.join(did[:_NOTED])}{', ...' * (len(did) > _NOTED)} {gain}")
    for fate, words in (("killed", "ended in death"), ("lost", "lost points or a thing")):
        if causes := list(dict.fromkeys(one[fate] for one in tries if one.get(fate))):
            parts.append(f"{' and '.join(causes)} {words}")
    return f"From {trial['place']}: {'; '.join(parts)}." if parts else ""
