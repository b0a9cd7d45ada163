"""Who is where, the quests, and all that is said and done. What the player cannot see is dimmed."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from textual.app import ComposeResult
from textual.content import Content
from textual.widgets import Static

from kibitz.agents.memory.intention import INTENTION
from kibitz.games.protocol import GameInfo
from kibitz.games.village.world import time_in_words
from kibitz.saves.turn import Remark, Turn
from kibitz.screens.panes.game_view import LoggedView, TurnLog
from kibitz.screens.text import BAD, COOL, GOOD, LIT, MUTED, WARN, clickable, joined, lines, styled

_VOICES = (COOL, GOOD, "$text-secondary", WARN, BAD)
_FAINT = "$foreground 42%"
_UNTOLD = ("wait", "work", "stay", "leave")
_QUEST_SIGNS = {"done": ("✓", GOOD), "taken": ("▶", LIT)}
_ROOM_FOR_QUESTS = 30
VillageState = Mapping[str, Any]


class _Names:
    def __init__(self, scenery: Mapping[str, Any]) -> None:
        self.of: Mapping[str, str] = scenery["names"]
        self._styles = {
            who: _VOICES[at % len(_VOICES)] for at, who in enumerate(scenery["roles"], -1)
        }

    def person(self, who: str, life: VillageState) -> Content:
        """A click opens that one's mind."""
        style = f"bold {LIT}" if who == life["played"] else f"bold {self._styles[who]}"
        return clickable(styled(self.short(who), style), f"screen.mind({who!r})")

    def short(self, key: str) -> str:
        return self.of[key].removeprefix("the ")


class _Roster(Static):
    ALLOW_SELECT = False

    def __init__(self, scenery: Mapping[str, Any], names: _Names) -> None:
        super().__init__(id="roster")
        self.auto_links, self._scenery, self._names = False, scenery, names
        self._shown = Content("")

    def show(self, life: VillageState, *, roomy: bool) -> None:
        if not (shown := lines(self._rows(life, roomy))).is_same(self._shown):
            self._shown = shown
            self.update(shown)

    def _rows(self, life: VillageState, roomy: bool) -> Iterator[Content]:
        names, people, places = self._names, life["people"], []
        widest = max(len(names.short(place)) for place in self._scenery["ways"]) * roomy
        for place, ways in self._scenery["ways"].items():
            here = [
                names.person(who, life) + styled(" z" * each["asleep"], MUTED)
                for who, each in people.items()
                if each["place"] == place
            ]
            label = styled(names.short(place).ljust(widest), MUTED)
            to = styled(f"→ {', '.join(ways)}".ljust(34), _FAINT) if roomy else None
            places += [joined([label, to, joined(here, ", ")], " ")] * bool(here or roomy)
        yield from places if roomy else [joined(places, " · ")]
        owned = people[life["played"]]["has"]
        has = [f"{n} {item.replace('_', ' ')}" for item, n in owned.items() if n]
        player = names.person(life["played"], life)
        yield player + styled(f" has {', '.join(has) or 'nothing'}", MUTED)
        for key, standing in life["quests"].items():
            giver, wants, pays = self._scenery["quests"][key]
            if roomy or (standing["status"] != "done" and standing["who"] == life["played"]):
                sign = _QUEST_SIGNS.get(standing["status"], ("?", WARN))
                words = f" {wants} for {names.of[giver]}, who pays {pays}"
                words += f" ({names.of[standing['who']]})" * roomy
                yield styled(*sign) + styled(words, MUTED)


class _Transcript(TurnLog):
    HINT_PREFIX = "you whisper a hint: "

    def __init__(self, names: _Names) -> None:
        super().__init__()
        self.auto_links, self._names, self._hour = False, names, -1

    def hints(self, remarks: Sequence[Remark]) -> list[Content]:
        """With them goes what has become of anybody's intentions."""
        news = (each.text for each in remarks if each.kind == INTENTION)
        return [*super().hints(remarks), *(styled(f"▸ {text}", f"italic {COOL}") for text in news)]

    def blocks(self, turn: Turn, before: Turn | None) -> list[Content]:
        life = turn.observation["state"]
        if before is None:
            self._hour = -1
        if not turn.number:
            advice = "Take over to walk and talk. Then `help` lists the commands."
            return [styled(turn.text), styled(advice, MUTED)]
        told = self.preamble(turn)
        if turn.observation["refused"]:
            return [*told, styled(f"> {turn.action}", LIT), styled(turn.text, f"italic {WARN}")]
        told += [
            self._event(event, life)
            for event in life["events"]
            if event["verb"] not in _UNTOLD or life["played"] in event["witnesses"]
            if event["verb"] not in _UNTOLD[:2] or turn.by == "human"
        ]
        if told and (hour := life["began"] // 60) != self._hour:
            self._hour = hour
            told.insert(0, styled(f"── {time_in_words(life['began'])}", _FAINT))
        return told

    def _event(self, event: Mapping[str, Any], life: VillageState) -> Content:
        names = self._names
        if not event["witnesses"]:
            return styled(event["text"], MUTED)
        if life["played"] not in event["witnesses"]:
            return styled(f"{names.short(event['place'])}: {event['text']}", _FAINT)
        if event["verb"] not in ("say", "whisper"):
            return styled(event["text"], GOOD if event["verb"] == "reward" else "")
        how = " whispers" * (event["verb"] == "whisper")
        to = f" to {names.of[event['other']]}" if "other" in event else ""
        speaker = names.person(event["actor"], life)
        return speaker + styled(f"{how}{to}: ", MUTED) + styled(event["words"])


class VillageView(LoggedView):
    DEFAULT_CSS = """
    VillageView { height: 1fr; }
    VillageView #roster { height: auto; max-height: 45%; border-bottom: solid $foreground 15%; }
    """

    def __init__(self, game: GameInfo) -> None:
        super().__init__()
        names = _Names(game.scenery)
        self._roster, self.transcript = _Roster(game.scenery, names), _Transcript(names)
        self._life: VillageState | None = None

    def compose(self) -> ComposeResult:
        yield from (self._roster, self.transcript)

    def on_resize(self) -> None:
        if self._life:
            width, height = self.size
            self._roster.show(self._life, roomy=height >= _ROOM_FOR_QUESTS and width >= 64)

    def show_state_after(self, turn: Turn) -> None:
        self._life = turn.observation["state"]
        self.on_resize()
