"""Asking a turn again with changes, and seeing the spread of actions beside the original."""

from dataclasses import replace
from typing import Any

from textual import work
from textual.binding import Binding
from textual.containers import Horizontal
from textual.content import Content
from textual.widgets import Button, Input, Label, OptionList, Static

from kibitz.agents.runner import commands, events
from kibitz.core.errors import BadInput
from kibitz.games.protocol import Restores
from kibitz.saves.branches import LONGEST_NAME
from kibitz.saves.turn import Turn
from kibitz.screens.curve import bar
from kibitz.screens.dialogs.dialog import Dialog, ErrorLine
from kibitz.screens.dialogs.download import attempt
from kibitz.screens.dialogs.editor import memory_editor, playbook_editor
from kibitz.screens.dialogs.form import FormDialog, text_field, whole_number
from kibitz.screens.dialogs.options import ModelDialog
from kibitz.screens.save_reader import SaveReader
from kibitz.screens.services import Send, Services
from kibitz.screens.text import COOL, LIT, MUTED, joined, lines, played_by, plural, styled, who


class WhatIfDialog(Dialog[None]):
    large = True
    keys = "tab moves · enter asks, or on an action branches from it · esc closes"
    AUTO_FOCUS = "#ask"
    BINDINGS = [
        Binding("m", "change('memory')"),
        Binding("p", "change('playbook')"),
        Binding("o", "change('model')"),
    ]

    def __init__(
        self, services: Services, past: SaveReader, kind: str, turn: Turn, send: Send
    ) -> None:
        self._services, self._kind, self._turn, self._send = services, kind, turn, send
        self._branches = past.timeline.branches
        self._can_branch = past.save.about("game")["restores"] != Restores.NEVER
        state = past.timeline.restore_points.state_before(turn)
        self._options = past.options(state)
        self._original = {
            "model": self._options.model,
            "memory": past.save.versions.get(turn.memory_seen).memory.markdown(),
            "playbook": past.playbook_text(state),
        }
        self._given = dict(self._original)
        self._groups: dict[str, list[events.Tried]] = {}
        """The answers, by their action."""
        self._wanted, self._asking = 0, False
        self._list, self._error = OptionList(classes="fill"), ErrorLine()
        self._progress, self._why = Static(classes="gap"), Static(id="why")
        self._tries = Input("5", id="tries", max_length=3, compact=True)
        self._temperature = Input(f"{self._options.temperature:g}", id="temperature", compact=True)
        was = [styled("It was"), styled(turn.action, f"bold {LIT}"), played_by(turn)]
        ask, times = (
            Button("Ask", "primary", id="ask", compact=True),
            Label("times, at temperature"),
        )
        changes = (Button(self._label(what), id=what, compact=True) for what in self._given)
        question = (
            Static(joined(was, "  ")),
            Static(styled(turn.reasoning, MUTED), classes="lines"),
            Horizontal(ask, self._tries, times, self._temperature, classes="row settings"),
            Horizontal(*changes, classes="row settings"),
        )
        title = f"What if turn {turn.number} were asked again?"
        super().__init__(title, *question, self._progress, self._error, self._list, self._why)

    def _label(self, what: str) -> Content:
        if what == "model":
            return styled(f"o {self._given[what] or 'choose a model'}").truncate(30, ellipsis=True)
        return styled(f"{what[0]} {what}{', edited' * (self._given[what] != self._original[what])}")

    def on_button_pressed(self, event: Button.Pressed) -> None:
        if event.button.id == "ask":
            self.on_input_submitted()
        else:
            self.action_change(event.button.id or "")

    @work
    async def action_change(self, what: str) -> None:
        old, wait = self._given[what], self.app.push_screen_wait
        if what == "model":
            name = await wait(ModelDialog(self._services, old))
            new = name and await attempt(self.app, lambda a: self._services.ready_model(name, a))
        else:
            editor = memory_editor(old) if what == "memory" else playbook_editor(old, self._kind)
            new = await wait(editor)
        if new is not None:
            self._given[what] = new
            button = self.query_one(f"#{what}", Button)
            button.label = self._label(what)
            button.refresh(layout=True)
            self.query_one("#ask").focus()

    def _question(self) -> commands.WhatIf:
        try:
            temperature = float(self._temperature.value)
        except ValueError:
            raise BadInput("Not a number", "The temperature is a number from 0 to 2.") from None
        changes: dict[str, Any] = {"model": self._given["model"], "temperature": temperature}
        replace(self._options, **changes)
        edited = {k: v for k, v in self._given.items() if v != self._original[k]}
        tries = whole_number(self._tries.value)
        return commands.WhatIf(
            self._turn.number, tries, changes, edited.get("playbook"), edited.get("memory")
        )

    def on_input_submitted(self) -> None:
        if self._asking:
            return
        with self._error.catching():
            question = self._question()
            self._groups, self._wanted, self._asking = {}, question.tries, True
            self._send(question)
            self._show()

    def receive(self, event: events.Event) -> None:
        if isinstance(event, events.Tried) and self._asking:
            if not self._groups:
                self._list.focus()
            self._groups.setdefault(event.action, []).append(event)
        elif isinstance(event, events.SideEnded):
            self._asking = False
            self._error.say(event.problem)
        self._show()

    def _show(self) -> None:
        """In the order of their coming, so that nothing moves under the cursor."""
        done, at = sum(map(len, self._groups.values())), self._list.highlighted
        so_far = f"Asking, {done} of {self._wanted} so far…"
        words = so_far if self._asking else f"{plural(done, 'answer')}."
        self._progress.update(styled(f"{words} The game has not moved.", MUTED))
        self._list.set_options(
            styled(f"{len(group):>2}× ")
            + styled(bar(len(group) / self._wanted, 12), COOL)
            + styled(f" {action}", "bold")
            + styled("  as it was" * (action == self._turn.action), LIT)
            for action, group in self._groups.items()
        )
        self._list.highlighted = at or 0 if self._groups else None
        self.on_option_list_option_highlighted()

    def on_option_list_option_highlighted(self) -> None:
        at = self._list.highlighted
        group = [] if at is None else list(self._groups.values())[at]
        reasons = (
            joined(
                [
                    who(one.by, one.chosen_by),
                    styled(one.new_tactic, LIT),
                    styled(one.reasoning, MUTED),
                ],
                " ",
            )
            for one in group[:3]
        )
        self._why.update(lines(reasons))

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        one, adopted = list(self._groups.values())[event.option_index][0], []
        if not self._can_branch:
            self.notify("This game cannot go back, so no branch can start here.")
            return

        def adopt(given: dict[str, str]) -> None:
            name = given["Name"] and self._branches.check_name(given["Name"])
            self._send(commands.Adopt(one.at, name))
            adopted.append(one)

        def close(_: None) -> None:
            if adopted:
                self.dismiss(None)

        explanation = (
            f'A new branch plays "{one.action}" as turn {self._turn.number}, with your changes.'
        )
        fields = [text_field("Name", placeholder="optional", limit=LONGEST_NAME)]
        self.app.push_screen(FormDialog("Branch from it", explanation, fields, adopt), close)

    def action_cancel(self) -> None:
        if self._asking:
            self._send(commands.Pause())
        self.dismiss(None)
