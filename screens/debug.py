"""The debugger's half of the play screen: stops inside a turn, breakpoints, rewinds, what-ifs."""

from dataclasses import replace

from kibitz.agents.runner import commands, events
from kibitz.core.errors import BadInput
from kibitz.saves.turn import Message
from kibitz.screens.diagnosing import DiagnosingScreen
from kibitz.screens.dialogs.dialog import Dialog, flash, notify_error, notifying_errors
from kibitz.screens.dialogs.form import FormDialog, checkbox, text_field, whole_number
from kibitz.screens.runner_thread import RunnerThread
from kibitz.screens.services import Launch, Send, Services
from kibitz.screens.text import COOL, WARN, styled, who

_ABOUT_A_TURN = commands.Bookmark | commands.Rewind | commands.WhatIf | commands.Weigh


class DebugScreen(DiagnosingScreen):
    def __init__(self, services: Services, launch: Launch) -> None:
        self.runner = RunnerThread(launch)
        super().__init__(services, self.runner.send)
        self.waiting: events.AtPrompt | events.AtAction | None = None
        self._draft: tuple[Message, ...] = ()
        """The waiting prompt as last edited, in case the runner refuses it."""

    def follow_debugger(self, event: events.Event) -> None:
        match event:
            case events.AtPrompt(number, sections, tokens):
                self.waiting, self._draft = event, sections
                words = styled(f"the prompt is built, about {tokens:,} tokens, and not sent")
                self.waiting_bar.update(styled(f"Turn {number}: ", f"bold {WARN}") + words)
            case events.AtAction(number, action, by):
                self.waiting = event
                words = (
                    who(by, event.chosen_by) + styled(" chose ") + styled(action, f"bold {COOL}")
                )
                self.waiting_bar.update(styled(f"Turn {number} waits: ", f"bold {WARN}") + words)
            case events.Released():
                self.waiting = None
            case events.Relabelled():
                self._relabel()
            case events.Tried() | events.Weighed() | events.SideEnded():
                for screen in self.app.screen_stack:
                    if isinstance(screen, Dialog):
                        screen.receive(event)
        self.status.waiting = self.waiting_bar.display = self.waiting is not None

    def _relabel(self) -> None:
        with notifying_errors(self):
            timeline = self.past.timeline
            self.branch = replace(self.branch, name=timeline.branches.get(self.branch.id).name)
            self.live = replace(self.live, name=timeline.branches.get(self.live.id).name)
            self.timeline_bar.show(timeline.marks, self.branch, afresh=True)
            if self.timeline_bar.cursor is not None:
                self.show_moment()

    def keys_now(self) -> str:
        if self.timeline_bar.cursor is not None:
            return (
                "back forward present inspect trial rewind what_if problems map play_level search "
                "bookmark next_score help"
            )
        if isinstance(self.waiting, events.AtPrompt):
            return "approve edit memory step pause help"
        if self.waiting is not None:
            return "approve edit reject approval pause help"
        return (
            "pause step take_over terms play_level show_run hint undo memory problems map mind "
            "back inspect options aids plan breakpoints step_inside rewind what_if branches "
            "playbook help"
        )

    def idle_keys(self) -> set[str]:
        idle = super().idle_keys()
        if self.waiting is None:
            idle |= {"approve", "edit"}
        return idle if isinstance(self.waiting, events.AtAction) else idle | {"reject"}

    def send_live(self, command: commands.Command) -> None:
        """Send what changes the present, and show the present."""
        self.go_to(None)
        self.runner.send(command)

    async def switch_to(self, name: str) -> None:
        self.send_live(commands.Switch(name))

    def sender(self) -> Send:
        """For a dialog about a turn. The runner counts turns on the branch that it plays, and the
        agent may have left the one that the dialog was opened on."""
        branch = self.branch

        def send(command: commands.Command) -> None:
            if isinstance(command, _ABOUT_A_TURN) and not self.is_live(branch, command.number):
                if not isinstance(command, commands.Rewind):
                    self._refuse(command, branch.name)
                    return
                self.runner.send(commands.Switch(branch.name))
            if isinstance(command, commands.Rewind | commands.Adopt):
                self.go_to(None)
            self.runner.send(command)

        return send

    def _refuse(self, command: commands.Command, branch: str) -> None:
        advice = f"The agent has left {branch}. Switch to it first."
        problem = BadInput("That turn is on another branch", advice)
        if isinstance(command, commands.Bookmark):
            notify_error(self, problem)
        else:
            self.follow_debugger(events.SideEnded(problem))

    def action_step_inside(self) -> None:
        self.send_live(commands.StepInside())

    def action_approval(self) -> None:
        on = self.status.approval = not self.status.approval
        self.send_live(commands.SetApproval(on))
        flash(self, "Each action waits for you." if on else "Approval is off.")

    def action_approve(self) -> None:
        if self.waiting is not None and self.timeline_bar.cursor is not None:
            self.go_to(None)  # Nobody approves what they are not looking at.
        elif self.waiting is not None:
            self.send_live(commands.Approve())

    def action_edit(self) -> None:
        from kibitz.screens.dialogs.editor import PromptDialog

        def send(sections: tuple[Message, ...] | None) -> None:
            if sections is not None:
                self._draft = sections
                self.send_live(commands.SendPrompt(tuple(s for s in sections if s.content.strip())))

        def play(given: dict[str, str]) -> None:
            if isinstance(self.waiting, events.AtAction) and given["Action"] == self.waiting.action:
                self.send_live(commands.Approve())
            else:
                self.send_live(commands.Reject(given["Reason"], given["Action"]))

        if isinstance(self.waiting, events.AtPrompt):
            self.app.push_screen(PromptDialog(self.waiting.number, self._draft), send)
        elif self.waiting is not None:
            fields = [text_field("Action", self.waiting.action), text_field("Reason")]
            explanation = "Yours is played in its place. The agent hears of it, and your reason."
            self.app.push_screen(FormDialog("Edit the action", explanation, fields, play))
        else:
            self.notify("Nothing waits. Step inside a turn first.")

    def action_reject(self) -> None:
        def reject(given: dict[str, str]) -> None:
            self.send_live(commands.Reject(given["Reason"]))

        if isinstance(self.waiting, events.AtAction):
            action, fields = self.waiting.action, [text_field("Reason")]
            explanation = f'"{action}" is not played. The agent hears why, and chooses again.'
            self.app.push_screen(FormDialog("Reject the action", explanation, fields, reject))
        else:
            self.notify("No action waits. Step inside a turn, or switch approval on.")

    def action_breakpoints(self) -> None:
        from kibitz.screens.dialogs.breakpoints import BreakpointsDialog

        with notifying_errors(self):
            playbook, on = self._playbook_text(), self.status.breakpoints
            self.app.push_screen(BreakpointsDialog(playbook, self.kind, on, self.runner.send))

    def _playbook_text(self) -> str:
        timeline = self.past.timeline
        return self.past.playbook_text(timeline.state(timeline.branches.get(self.live.id)))

    def action_playbook(self) -> None:
        from kibitz.screens.dialogs.editor import playbook_editor

        with notifying_errors(self):
            self.app.push_screen(
                playbook_editor(self._playbook_text(), self.kind),
                lambda text: None if text is None else self.send_live(commands.EditPlaybook(text)),
            )

    def action_bookmark(self) -> None:
        number, send = self.at, self.sender()

        def mark(given: dict[str, str]) -> None:
            send(commands.Bookmark(number, None if given.get("Remove") else given["Note"]))

        with notifying_errors(self):
            timeline = self.past.timeline
            note = timeline.marks.bookmark(timeline.turn(self.branch, number))
            fields = [text_field("Note", note or "", limit=200)]
            if note is not None:
                fields.append(checkbox("Remove", "the bookmark"))
            self.app.push_screen(FormDialog(f"Bookmark turn {number}", "", fields, mark))

    def action_rewind(self) -> None:
        from kibitz.agents.runner.loading import check_restorable

        with notifying_errors(self):
            game = self.past.save.about("game")
            check_restorable(game["title"], game["restores"])
            self._ask_how_to_rewind()

    def _ask_how_to_rewind(self) -> None:
        branch, send = self.branch, self.sender()

        def rewind(given: dict[str, str]) -> None:
            timeline, name = self.past.timeline, given["Name"]
            asked = whole_number(given["After turn"])
            number = timeline.turn(timeline.branches.get(branch.id), asked).number
            if name:
                timeline.branches.check_name(name)
            send(commands.Rewind(number, name, bool(given["Keep"]), bool(given["And"])))

        explanation = (
            f"Play goes on from there, on a new branch; {self.branch.name} stays as it is. "
            "Your edits of memory.md always come along."
        )
        fields = [
            text_field("Name", placeholder="optional"),
            text_field("After turn", str(self.at)),
            checkbox("Keep", "what the agent has learned since"),
            checkbox("And", "the model and playbook of now"),
        ]
        self.app.push_screen(FormDialog("Rewind", explanation, fields, rewind))

    def action_what_if(self) -> None:
        from kibitz.screens.dialogs.what_if import WhatIfDialog

        with notifying_errors(self):
            if self.at == 0:
                raise BadInput("Nothing to ask", "Turn 0 is the game's opening: nobody chose it.")
            turn = self.past.timeline.turn(self.branch, self.at)
            dialog = WhatIfDialog(self.services, self.past, self.kind, turn, self.sender())
            self.app.push_screen(dialog)
