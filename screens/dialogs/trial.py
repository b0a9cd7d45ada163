"""Putting a change on trial, and what to do with the verdict."""

import re
from dataclasses import replace

from textual import work
from textual.binding import Binding
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.widgets import Button, Checkbox, Input, Label, OptionList, Static

from kibitz.agents.effects import no_effect
from kibitz.agents.kinds import kind_named
from kibitz.agents.runner import commands
from kibitz.agents.runner.loading import check_agent
from kibitz.core.errors import BadInput
from kibitz.screens.dialogs.cases import keep_case
from kibitz.screens.dialogs.dialog import AskDialog, flash
from kibitz.screens.dialogs.editor import memory_editor, playbook_editor
from kibitz.screens.dialogs.form import FormDialog, checkbox, text_field, whole_number
from kibitz.screens.dialogs.options import OptionsDialog, aids_dialog
from kibitz.screens.dialogs.running import RunningDialog
from kibitz.screens.offer import Agree
from kibitz.screens.results.cases import Case
from kibitz.screens.results.runs import Run
from kibitz.screens.results.trial import AFTER, Trial, usual_turns
from kibitz.screens.results.verdict import BEST, BETTER, FINAL, WORSE
from kibitz.screens.services import Runs, Send, Services
from kibitz.screens.text import BAD, GOOD, LIT, MUTED, WARN, lines, styled
from kibitz.screens.trial_draft import Draft

_CHANGES = {"m": "memory", "h": "hint", "p": "playbook", "o": "model", "g": "agent", "A": "aids"}


class TrialDialog(RunningDialog):
    keys = "enter runs or opens · a applies · K keeps a case · esc stops"
    AUTO_FOCUS = "#run"
    BINDINGS = [
        *(Binding(key, f"change('{what}')") for key, what in _CHANGES.items()),
        Binding("a", "apply"),
        Binding("K", "keep_case"),
    ]

    def __init__(self, services: Services, draft: Draft, send: Send | None) -> None:
        self._draft, self._send, self._is_applied = draft, send, False
        self._count, self._length, self._turn = (
            Input(str(value), "all", compact=True, max_length=7, restrict=r"\d*")
            for value in (draft.runs, draft.turns or "", draft.turn)
        )
        self._final = Checkbox("final", draft.measure == FINAL, compact=True)
        self._final.tooltip = "Judge by the final score, and not the best"
        self._final.display = bool(usual_turns(draft.kind))
        self._change, self._verdict = Static(classes="gap"), Static(classes="gap")
        self._list = OptionList(classes="fill")
        settings = Horizontal(
            *(Button("Run", "primary", id="run", compact=True), self._count, Label("runs of")),
            *(self._length, Label("turns, after turn"), self._turn, self._final),
            classes="row settings",
        )
        buttons = (
            Button(f"{key} {what}", id=what, compact=True)
            for key, what in _CHANGES.items()
            if what != "aids" or kind_named(draft.kind).aids
        )
        above = settings, Horizontal(*buttons, classes="row settings"), self._change
        below = Vertical(self._verdict, self._list, classes="fill")
        super().__init__(services, "Trial: does a change help?", *above, below=below)

    def on_mount(self) -> None:
        self._show_change()
        self.show_results()

    def _read_settings(self) -> None:
        draft, turn = self._draft, whole_number(self._turn.value)
        timeline = draft.past.timeline
        draft.turn = timeline.turn(timeline.branches.get(draft.branch), turn).number
        draft.runs, draft.measure = (
            whole_number(self._count.value),
            FINAL if self._final.value else BEST,
        )
        draft.turns = int(self._length.value or 0) or usual_turns(draft.kind)

    def _show_change(self) -> None:
        with self.error.catching():
            self._read_settings()
            change = self._draft.plan.change
            none = styled("Nothing has changed since that turn. Make a change to try.", MUTED)
            self._change.update(styled("With ", MUTED) + styled(change, LIT) if change else none)

    def on_input_blurred(self) -> None:
        if not self.is_busy:
            self._show_change()

    def on_button_pressed(self, event: Button.Pressed) -> None:
        if event.button.id == "run":
            self.on_input_submitted()
        else:
            self.action_change(event.button.id or "")

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return not (self.is_busy and action in ("change", "apply", "keep_case"))

    def action_change(self, what: str) -> None:
        with self.error.catching():
            self._read_settings()
            options = self._draft.plan.after.options
            if why := no_effect(self._draft.kind, options, what):
                raise BadInput("", f"That can have no effect: {why}.")
            if not self.is_busy:
                self._ask_for(what)

    def _ask_for(self, what: str) -> None:
        draft, push = self._draft, self.app.push_screen
        after = draft.plan.after

        def take(value: object) -> None:
            match value:
                case str(text) if what == "memory":
                    draft.set_memory(text)
                case str(text):
                    setattr(draft, what, commands.short(text) if what == "hint" else text)
                case dict(changes) | commands.Configure(changes):
                    draft.options |= changes
            self._is_applied &= value is None
            self._show_change()
            self.query_one("#run").focus()

        def take_agent(given: dict[str, str]) -> None:
            check_agent(draft.kind, given["Agent"])
            switches = {name.lower(): bool(given[name]) for name in ("Variables", "Recall")}
            take({"agent": given["Agent"], "embedder": given["Embedder"], **switches})

        if what == "memory":
            push(memory_editor(after.memory.markdown()), take)
        elif what == "playbook":
            push(playbook_editor(after.playbook, draft.kind), take)
        elif what == "hint":
            push(AskDialog("A hint", "The agent hears it before the first turn of each run."), take)
        elif what == "model":
            has_lead = kind_named(draft.kind).has_lead
            push(OptionsDialog(self.services, after.options, has_lead=has_lead), take)
        elif what == "aids":
            push(aids_dialog(after.options, take))
        else:
            fields = [
                text_field("Agent", after.options.agent),
                checkbox("Variables", "are given back in the next prompt", after.options.variables),
                checkbox("Recall", "episodes and facts", after.options.recall),
                text_field("Embedder", after.options.embedder, "the best at hand"),
            ]
            agents = f"This game has: {', '.join(kind_named(draft.kind).agents)}."
            push(FormDialog("Agent", agents, fields, take_agent))

    @work
    async def on_input_submitted(self) -> None:
        if self.is_busy:
            return
        plan = None
        with self.error.catching():
            self._read_settings()
            plan = self._draft.plan
        if plan is None:
            return

        def start(agree: Agree) -> Runs:
            self._draft.trial, runs = self.services.start_trial(plan, agree)
            return runs

        self._show_change()
        if await self.play(start):
            self.show_results()
            self._list.focus()

    def show_results(self) -> None:
        if (trial := self._draft.trial) is None:
            return
        verdict, at = trial.comparison.verdict, self._list.highlighted
        if self.is_busy:  # A verdict that is watched until it pleases is not a fair one.
            self._verdict.update(styled(f"{trial.bench.standing} played.", MUTED))
        else:
            colour = {BETTER: GOOD, WORSE: BAD}.get(verdict, WARN)
            first, *others = trial.lines
            heading = styled(f"Verdict: {verdict}. ", f"bold {colour}") + styled(first)
            self._verdict.update(lines([heading, *(styled(each, MUTED) for each in others)]))
        self._list.set_options(_line(trial, run) for run in trial.bench.runs)
        self._list.highlighted = at or 0

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        trial = self._draft.trial
        assert trial is not None
        run = trial.bench.runs[event.option_index]
        if trial.bench.status(run) == "finished":
            self.replay(trial.bench.save(run), trial.plan.turn)
        else:
            flash(self, trial.bench.result(run).error or "That run has not finished.", 5)

    def action_apply(self) -> None:
        with self.error.catching():
            self._read_settings()
            if self._send is None:
                raise BadInput("", "A replay changes nothing. Resume the save to apply a change.")
            if self._is_applied or not self._draft.plan.change:
                raise BadInput("", "There is no change left to apply.")
            for command in list(self._draft.to_apply()):
                self._send(command)
            self._is_applied = True
            flash(self, f"Applied. Play goes on after turn {self._draft.turn}.", 4)

    def action_keep_case(self) -> None:
        draft = self._draft
        with self.error.catching():
            self._read_settings()
            case = Case("", str(draft.past.save.path), draft.branch, draft.turn)
            if (trial := draft.trial) and (telling := trial.telling_command):
                expect = re.sub(r"[^\w\s,;:'\"-]", r"\\\g<0>", telling[0])
                turns = trial.plan.turns or trial.bench.result(trial.side(AFTER)[0]).turns
                case = replace(case, expect=f"^{expect}$", turns=turns or 1, seed=telling[1])
            is_loose = draft.has_own_change and not self._is_applied
            warning = "The change is not applied (a), so the case will be played without it."
            keep_case(self.app, self.services, case, warning * is_loose)


def _line(trial: Trial, run: Run) -> Content:
    assert run.start
    value, result = trial.value(run), trial.bench.result(run)
    line = styled(f"seed {run.seed:<3}", MUTED) + styled(f"{run.start.name:<7}")
    if value is None:
        return line + styled(result.error or "…", BAD if result.error else MUTED)
    problems = ", ".join(each["kind"].replace("_", " ") for each in result.summary["problems"])
    return line + styled(f"{value:>6g}  ", "bold") + styled(problems, BAD)
