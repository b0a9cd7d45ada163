"""The play screen: it turns keys into the runner's commands, and passes its events to the panes."""

from dataclasses import replace

from textual import work
from textual.widgets import Input

from kibitz.agents.kinds import kind_named
from kibitz.agents.runner import commands, events
from kibitz.agents.runner.events import Mode
from kibitz.core.errors import KibitzError
from kibitz.saves.report import resume_command
from kibitz.screens.background import in_background
from kibitz.screens.debug import DebugScreen
from kibitz.screens.dialogs.briefs import BriefsDialog
from kibitz.screens.dialogs.dialog import (
    AskDialog,
    ChooseDialog,
    ProblemDialog,
    flash,
    notify_error,
)
from kibitz.screens.dialogs.options import OptionsDialog, aids_dialog
from kibitz.screens.dialogs.versions import VersionsDialog
from kibitz.screens.keys import PLAY_KEYS
from kibitz.screens.panes.tabs import MEMORY
from kibitz.screens.services import Launch, Services
from kibitz.screens.text import MUTED, styled
from kibitz.screens.views import Amended, EditableView, Typed

SPEEDS = {"slowest": 8.0, "slow": 3.0, "normal": 1.0, "fast": 0.25, "fastest": 0.0}
"""The least seconds a turn."""


class PlayScreen(DebugScreen):
    BINDINGS = [*PLAY_KEYS]

    def __init__(self, services: Services, launch: Launch) -> None:
        super().__init__(services, launch)
        self._mode_before_takeover = Mode.PLAYING
        self._leaving = False
        self._set_speed("normal")

    def on_mount(self) -> None:
        self.scout_bar.stop_key = self.app.get_key_display(self._bound["stop_scout"])
        self.call_after_refresh(self.runner.start)
        self.set_interval(1 / 25, self._catch_up)

    def on_unmount(self) -> None:
        self.panes.memory.action_save()
        self.runner.stop()

    async def _catch_up(self) -> None:
        error, heard = self.runner.error, False
        for event in self.runner.drain():
            heard = True
            await self._follow(event)
        if heard:
            self.update_labels()
        if error is not None and not self._leaving and self.is_active:
            if not isinstance(error, KibitzError):
                raise error
            self._leaving = True
            self.dismiss(error)

    async def _follow(self, event: events.Event) -> None:
        match event:
            case events.Opened():
                await self.open(event)
            case events.ModeChanged(mode):
                self._show_mode(mode)
            case events.Failed(problem):
                self.panes.memory.write_failed()
                if not isinstance(self.app.screen, ProblemDialog):
                    self._offer_retry(problem)
            case events.Refused(problem):
                notify_error(self, problem)
            case events.Finished(why):
                self.notify(f"Paused: {why}.", markup=False)
            case events.Played(turn):
                self.live = replace(self.live, head=turn.number)
                if self.branch.id == self.live.id:
                    self.branch = self.live
                    self.timeline_bar.show(self.past.timeline.marks, self.branch)
                self.panes.follow(event)
            case events.FallingBack(words):
                self.warning_bar.update(styled(words))
                self.warning_bar.display = bool(words)
            case events.Scouting(search):
                self.scout_bar.show(search)
            case events.Configured(options):
                self.scout_bar.configure(options)
                self.panes.follow(event)
            case events.Wrote():
                self.panes.follow(event)
            case _:
                self.panes.follow(event)
                self.follow_debugger(event)

    def _show_mode(self, mode: Mode) -> None:
        was, self.status.mode = self.status.mode, mode
        self.set_class(mode is Mode.HUMAN, "-human")
        if self.panes.opened and isinstance(self.panes.view, EditableView):
            self.panes.view.set_editing(mode is Mode.HUMAN)
        if mode is Mode.HUMAN:
            if was is not Mode.HUMAN or self.focused is not self.panes.command:
                self.set_focus(self.input_widget)
        elif was is Mode.HUMAN:
            self.set_focus(self.query_one("#view"))
        self.update_labels()

    @work
    async def _offer_retry(self, problem: KibitzError) -> None:
        retry = self.status.mode is not Mode.HUMAN
        if await self.app.push_screen_wait(ProblemDialog(problem, retry=retry)):
            self.panes.memory.action_save()
            self.runner.send(commands.Resume())

    def _switch(self, mode: Mode, command: commands.Command) -> None:
        """Shown at once, so that keys typed straight after go to the right place."""
        if mode is not Mode.PAUSED:
            self.go_to(None)
        self.runner.send(command)
        self._show_mode(mode)

    def action_pause(self) -> None:
        if self.status.mode is Mode.PLAYING:
            self._switch(Mode.PAUSED, commands.Pause())
        else:
            self._switch(Mode.PLAYING, commands.Resume())

    def hold(self) -> None:
        if self.status.mode is Mode.PLAYING:
            self._switch(Mode.PAUSED, commands.Pause())

    def action_step(self) -> None:
        self.send_live(commands.Step())

    def action_take_over(self) -> None:
        if self.status.mode is not Mode.HUMAN:
            self._mode_before_takeover = self.status.mode or Mode.PAUSED
        if self.maximized is not self.panes.game:
            self.minimize()
        self._switch(Mode.HUMAN, commands.TakeOver())

    def action_hand_back(self) -> None:
        playing = self._mode_before_takeover is Mode.PLAYING
        self._switch(self._mode_before_takeover, commands.Resume() if playing else commands.Pause())

    def on_input_submitted(self, event: Input.Submitted) -> None:
        self.send_live(commands.Play(event.value))

    def on_typed(self, typed: Typed) -> None:
        self.send_live(commands.Play(typed.text, typed.in_passing))

    def on_amended(self, amended: Amended) -> None:
        if self.timeline_bar.cursor is None:
            self.runner.send(commands.Amend(amended.change))
        else:
            self.notify("The past cannot be changed. Rewind to it, or go back to the present.")

    def action_terms(self) -> None:
        self.go_to(None)
        if view := self.level_view():
            view.ask_for_terms()

    def _set_speed(self, name: str) -> None:
        self.status.speed = name
        self.runner.send(commands.Pace(SPEEDS[name]))

    def action_speed(self, step: int) -> None:
        names = list(SPEEDS)
        self._set_speed(names[min(max(names.index(self.status.speed) + step, 0), len(names) - 1)])
        flash(self, f"Speed: {self.status.speed}", seconds=1)
        self.panes.status_bar.refresh()

    def action_hint(self) -> None:
        explanation = "The agent hears it before its next move. For good, pin it in the memory."
        if kind_named(self.kind).amend and self.panes.tactic.playbook:
            explanation = "It edits the playbook, as in: go air, no zealots, attack at 150 supply."
        self.app.push_screen(
            AskDialog("Whisper a hint", explanation),
            lambda text: self.send_live(commands.Hint(text)) if text else None,
        )

    def action_undo(self) -> None:
        self.go_to(None)
        if not self.panes.tactic.edits:
            self.notify("No brief has edited the playbook.")
            return
        self.app.push_screen(
            BriefsDialog(self.panes.tactic.edits[::-1]),
            lambda edit: self.send_live(commands.Undo(edit.text)) if edit else None,
        )

    def action_force_tactic(self, at: int | None = None) -> None:
        if at is not None and self.timeline_bar.cursor is not None:
            return  # A click on a tactic of the past.
        self.go_to(None)
        playbook = self.panes.tactic.playbook
        if playbook is None:
            self.notify("This agent follows no playbook.")
            return
        names = list(playbook.states)

        def force(chosen: int | None) -> None:
            if chosen is not None:
                self.send_live(commands.Force(names[chosen]))

        if at is not None:
            force(at)
            return
        choices = [
            styled(n, "bold") + styled(f"  {each.do}", MUTED) for n, each in playbook.states.items()
        ]
        now = self.panes.tactic.tactic
        first = names.index(now) if now in names else 0
        self.app.push_screen(ChooseDialog("Force a tactic", choices, first), force)

    def action_options(self) -> None:
        self.app.push_screen(
            OptionsDialog(
                self.services, self.status.options, has_lead=kind_named(self.kind).has_lead
            ),
            lambda changes: self.send_live(commands.Configure(changes)) if changes else None,
        )

    def action_aids(self) -> None:
        if self.status.has_aids:
            self.app.push_screen(aids_dialog(self.status.options, self.send_live))
        else:
            self.notify("This game has no aids: the agent sees what a player would.")

    def action_stop_scout(self) -> None:
        if self.scout_bar.searching:
            self.runner.send(commands.StopScout())
        else:
            self.notify("The scout is not searching.", timeout=2)

    def action_memory(self) -> None:
        self.minimize()
        self.panes.tabs.bring_forward(MEMORY)
        self.go_to(None)
        self.panes.memory.begin_editing()

    @work
    async def action_versions(self) -> None:
        chosen = await self.app.push_screen_wait(VersionsDialog(self.past.save.versions))
        if chosen is not None:
            self.send_live(commands.EditMemory(chosen.markdown(), None))

    def help_notes(self) -> list[str]:
        notes = super().help_notes()
        if opened := self.panes.opened:
            notes.append(
                "The memory has three parts. Pinned is yours. Guide is what the agent has learned. "
                "This run is emptied on death. You can also edit it in any editor:\n"
                f"{opened.memory_file}"
            )
            command = resume_command(opened.save.stem, self.services.server_flag())
            notes.append(f"Go on later with: {command}")
        return notes

    async def action_leave(self) -> None:
        if not self._leaving:
            self._leaving = True
            self.panes.memory.action_save()
            await in_background(self.runner.stop)
            self.dismiss(None)
