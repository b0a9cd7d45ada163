"""The Plan pane: the agent's goal and its steps, the puzzles that it sees, and its skills."""

from textual.binding import Binding
from textual.content import Content

from kibitz.agents.adventure.world.chart import Chart, chart_of
from kibitz.saves.state import State
from kibitz.screens.feed import Feed
from kibitz.screens.text import GOOD, LIT, MUTED, styled


class PlanPane(Feed):
    BINDINGS = [Binding("escape", "screen.leave_pane", "leave", id="leave_pane", show=False)]

    def __init__(self) -> None:
        super().__init__(id="plan", classes="pane")
        self._said: list[Content] = []

    def show_state(self, state: State) -> None:
        if (said := _in_words(chart_of(state))) != self._said:
            self._said = said
            self.replace(said, top=self.scroll_y)


def _in_words(chart: Chart) -> list[Content]:
    said = [styled("Goal ", MUTED) + styled(chart.goal, "bold")] if chart.goal else []
    for at, step in enumerate(chart.steps):
        if at in chart.steps_played:
            said.append(styled("✓ ", GOOD) + styled(step, MUTED))
        elif at < chart.steps_done:
            said.append(styled(f"× {step} (passed over)", MUTED))
        elif at == chart.steps_done:
            said.append(styled(f"▶ {step}", LIT))
        else:
            said.append(styled("· ", MUTED) + styled(step))
    for heading, items in (("Open puzzles", chart.puzzles), ("Skills", chart.skills)):
        if items:
            said += [Content("")] * bool(said)
            said.append(styled(heading, "bold"))
            said += [styled("• ", MUTED) + styled(item) for item in items]
    nothing = "No plan yet. A model sets goals and lists puzzles; routes that score become skills."
    return said or [styled(nothing, MUTED)]
