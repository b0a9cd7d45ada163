"""Who is where, the quests, and all that is said and done. What the player cannot see is dimmed."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content
from textual.style import Style
from textual.widget import Widget

from kibitz.games.protocol import GameInfo
from kibitz.games.village.world import time_in_words
from kibitz.saves.turn import Remark, Turn
from kibitz.screens.feed import Feed
from kibitz.screens.ink import BAD, COOL, GOOD, LIT, MUTED, WARN, ink, joined, lines

_VOICES = (COOL, GOOD, "$text-secondary", WARN, BAD)
_FAINT = "$foreground 42%"
_UNTOLD = ("wait", "work", "stay", "leave")
_ROOM_FOR_QUESTS = 30
Life = Mapping[str, Any]


class _Names:
    def __init__(self, scenery: Mapping[str, Any]) -> None:
        self.of: Mapping[str, str] = scenery["names"]
        self._styles = {
            who: _VOICES[at % len(_VOICES)] for at, who in enumerate(scenery["roles"], -1)
        }

    def person(self, who: str, life: Life) -> Content:
        """A click opens that one's mind."""
        style = f"bold {LIT}" if who == life["played"] else f"bold {self._styles[who]}"
        return ink(self.of[who].removeprefix("the "), style).stylize(
            Style.from_meta({"@click": f"screen.mind({who!r})"})
        )


class _Roster(Widget):
    ALLOW_SELECT = False

    def __init__(self, scenery: Mapping[str, Any], names: _Names) -> None:
        super().__init__(id="roster")
        self.auto_links, self._scenery, self._names = False, scenery, names
        self._shown = Content("")

    def show(self, life: Life, *, roomy: bool) -> None:
        shown = lines(self._rows(life, roomy))
        if shown.plain != self._shown.plain or shown.spans != self._shown.spans:
            self._shown = shown
            self.refresh(layout=True)

    def _rows(self, life: Life, roomy: bool) -> Iterator[Content]:
        names, people, places = self._names, life["people"], []
        widest = (
            max(len(names.of[place].removeprefix("the ")) for place in self._scenery["ways"])
            * roomy
        )
        for place, ways in self._scenery["ways"].items():
            here = [
                names.person(who, life) + ink(" z" * each["asleep"], MUTED)
                for who, each in people.items()
                if each["place"] == place
            ]
            label = ink(names.of[place].removeprefix("the ").ljust(widest), MUTED)
            to = ink(f"→ {', '.join(ways)}".ljust(34), _FAINT) if roomy else None
            places += [joined([label, to, joined(here, ", ")], " ")] * bool(here or roomy)
        yield from places if roomy else [joined(places, " · ")]
        has = [
            f"{n} {item.replace('_', ' ')}"
            for item, n in people[life["played"]]["has"].items()
            if n
        ]
        yield names.person(life["played"], life) + ink(f" has {', '.join(has) or 'nothing'}", MUTED)
        for key, standing in life["quests"].items():
            giver, wants, pays = self._scenery["quests"][key]
            if roomy or (standing["status"] != "done" and standing["who"] == life["played"]):
                sign = {"done": ("✓", GOOD), "taken": ("▶", LIT)}.get(
                    standing["status"], ("?", WARN)
                )
                words = f" {wants} for {names.of[giver]}, who pays {pays}"
                yield ink(*sign) + ink(words + f" ({names.of[standing['who']]})" * roomy, MUTED)

    def render(self) -> Content:
        return self._shown


class VillageView(Vertical):
    DEFAULT_CSS = """
    VillageView { height: 1fr; }
    VillageView #roster { height: auto; max-height: 45%; border-bottom: solid $foreground 15%; }
    """

    def __init__(self, game: GameInfo) -> None:
        super().__init__()
        self._names = _Names(game.scenery)
        self._roster, self.transcript = _Roster(game.scenery, self._names), Feed(id="view")
        self.transcript.auto_links = False
        self._life: Life | None = None
        self._hour = -1

    def compose(self) -> ComposeResult:
        yield from (self._roster, self.transcript)

    def on_resize(self) -> None:
        if self._life:
            self._roster.show(
                self._life, roomy=self.size.height >= _ROOM_FOR_QUESTS and self.size.width >= 64
            )

    def show_turns(self, turns: Sequence[Turn]) -> None:
        self._hour = -1
        self.transcript.replace([block for turn in turns for block in self._told(turn)])
        self.on_resize()

    def add_turn(self, turn: Turn) -> None:
        self.transcript.set_live(None)
        for block in self._told(turn):
            self.transcript.add(block)
        self.on_resize()

    def add_remark(self, remark: Remark) -> None:
        if remark.kind == "hint":
            self.transcript.set_live(_hint(remark))

    def _told(self, turn: Turn) -> list[Content]:
        life = self._life = turn.observation["state"]
        told = [_hint(each) for each in turn.remarks if each.kind == "hint"]
        told += [
            ink("↶ a branch starts here", WARN) for each in turn.remarks if each.kind == "rewind"
        ]
        if not turn.number:
            return [
                ink(turn.text),
                ink("Take over to walk and talk. Then `help` lists the commands.", MUTED),
            ]
        if turn.observation["refused"]:
            return [*told, ink(f"> {turn.action}", LIT), ink(turn.text, f"italic {WARN}")]
        events = [
            e
            for e in life["events"]
            if e["verb"] not in _UNTOLD or life["played"] in e["witnesses"]
        ]
        told += [
            self._event(e, life)
            for e in events
            if e["verb"] not in _UNTOLD[:2] or turn.by == "human"
        ]
        if told and (hour := life["began"] // 60) != self._hour:
            self._hour = hour
            told.insert(0, ink(f"── {time_in_words(life['began'])}", _FAINT))
        return told

    def _event(self, event: Mapping[str, Any], life: Life) -> Content:
        names = self._names
        if not event["witnesses"]:
            return ink(event["text"], MUTED)
        if life["played"] not in event["witnesses"]:
            return ink(f"{names.of[event['place']].removeprefix('the ')}: {event['text']}", _FAINT)
        if event["verb"] not in ("say", "whisper"):
            return ink(event["text"], GOOD if event["verb"] == "reward" else "")
        how = " whispers" * (event["verb"] == "whisper") + (
            f" to {names.of[event['other']]}" if "other" in event else ""
        )
        return names.person(event["actor"], life) + ink(f"{how}: ", MUTED) + ink(event["words"])


def _hint(remark: Remark) -> Content:
    return ink(f"you whisper a hint: {remark.text}", f"italic {LIT}")
