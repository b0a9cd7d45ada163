"""Where a person types while they have the controls, with history and completion."""

from collections.abc import Iterable, Sequence

from textual.binding import Binding
from textual.suggester import Suggester
from textual.widgets import Input

MAX_LENGTH = 1000
_HISTORY_KEPT = 200


class CommandLine(Input):
    BINDINGS = [
        Binding("escape", "screen.hand_back", "hand back", id="hand_back"),
        Binding("tab", "complete", "complete", id="complete"),
        Binding("up", "recall(-1)", "history", id="history_back", key_display="↑↓"),
        Binding("down", "recall(1)", show=False, id="history_forward"),
        Binding("pageup", "scroll_view(-1)", show=False),
        Binding("pagedown", "scroll_view(1)", show=False),
    ]

    def __init__(self) -> None:
        self._completer = _Completer()
        super().__init__(
            placeholder="Your move",
            suggester=self._completer,
            max_length=MAX_LENGTH,
            compact=True,
            select_on_focus=False,
            id="command",
        )
        self._history = self._completer.history
        self._at = 0
        self._draft = ""
        self._cycle: list[str] = []

    def offer(self, actions: Sequence[str], words: Sequence[str]) -> None:
        self._completer.actions, self._completer.words = actions, words

    def remember(self, commands: Iterable[str]) -> None:
        for command in filter(None, commands):
            if self._history[-1:] != [command]:
                self._history.append(command)
        del self._history[:-_HISTORY_KEPT]
        self._at = len(self._history)

    def _put(self, text: str) -> None:
        self.value = text
        self.cursor_position = len(text)

    async def action_submit(self) -> None:
        """Emptied here, or keys that are already on their way would join the old line."""
        await super().action_submit()
        self.remember([self.value.strip()])
        self.clear()

    def action_recall(self, step: int) -> None:
        if self._at == len(self._history):
            self._draft = self.value
        self._at = min(max(self._at + step, 0), len(self._history))
        self._put([*self._history, self._draft][self._at])

    def action_complete(self) -> None:
        """Pressed again, it goes on to the next completion."""
        if self._cycle[:1] == [self.value]:
            self._cycle.append(self._cycle.pop(0))
        else:
            self._cycle = self._completer.completions(self.value)
        if self._cycle:
            self._put(self._cycle[0])

    def action_scroll_view(self, pages: int) -> None:
        view = self.screen.query_one("#view")
        view.scroll_relative(y=pages * (view.size.height - 1), animate=False)


class _Completer(Suggester):
    def __init__(self) -> None:
        super().__init__(use_cache=False)
        self.actions: Sequence[str] = ()
        self.words: Sequence[str] = ()
        self.history: list[str] = []

    def completions(self, typed: str) -> list[str]:
        typed = typed.lower()
        start, space, last = typed.rpartition(" ")
        whole = [*self.actions, *reversed(self.history)]
        found = [command for command in whole if command.startswith(typed)]
        if ";" in typed and (begun := typed.rpartition(";")[2].lstrip()):
            found += [typed + each[len(begun) :] for each in self.actions if each.startswith(begun)]
        found += [f"{start}{space}{word}" for word in self.words if last and word.startswith(last)]
        return [command for command in dict.fromkeys(found) if command != typed][:40]

    async def get_suggestion(self, value: str) -> str | None:
        return next(iter(self.completions(value)), None)
