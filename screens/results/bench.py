"""One bench: its table, a plot of the marked row or run, and a way into each run."""

from functools import partial

from textual import on, work
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal
from textual.screen import Screen
from textual.widgets import Footer, OptionList, Static

from kibitz.core.errors import KibitzError
from kibitz.core.plaintext import one_line
from kibitz.screens.background import in_background
from kibitz.screens.dialogs.dialog import run_screen
from kibitz.screens.dialogs.download import attempt
from kibitz.screens.dialogs.help import HelpDialog
from kibitz.screens.keys import keys_of
from kibitz.screens.results import traces
from kibitz.screens.results.column_list import ColumnList
from kibitz.screens.results.plot import Plot
from kibitz.screens.results.runs import Bench, Run
from kibitz.screens.results.scores import Row, rows_of
from kibitz.screens.results.table import NOTHING, in_a_sentence, table
from kibitz.screens.services import Services
from kibitz.screens.text import BAD, MUTED, WARN, styled

POLL_SECONDS = 3.0
_FIGURES = (
    *("SEEDS", "BEST", "SD", "RANGE", "MAX", "SHARE"),
    *("CONTROL", "BY MODEL", "MODEL PTS", "WINS", "ADVANCED"),
)
_STYLES = {"finished": "", "failed": BAD, "unfinished": MUTED}
_NOTES = (
    "BEST is the mean, over the seeds, of each run's best score; SD and RANGE are its spread, and "
    "SHARE is its part of the maximum. CONTROL is the same seeds with no model. BY MODEL is the "
    "share of turns whose command the model chose. MODEL PTS is the part of BEST that those "
    "commands earned, and OTHER PTS says who earned the rest.",
    "Turns count every command sent, those on branches that the agent left too.",
    "Enter on a run opens it at its best turn, to read and inspect. To rewind, take over or ask "
    "what if, debug it: that plays a copy, among your saves, and the bench's result stays.",
)


class BenchScreen(Screen[None]):
    CSS_PATH = "results.tcss"
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (120, "-wide")]
    BINDINGS = [
        Binding(
            "tab", "app.focus_next", "next list", tooltip="From the table to the runs, or back"
        ),
        Binding("enter", "open", "open", priority=True, tooltip="Open the marked row or run"),
        Binding("d", "debug", "debug", id="debug_run", tooltip="Debug a copy of the marked run"),
        Binding("s", "score", "score", id="plot_score", tooltip="Plot the score, or the best yet"),
        Binding("question_mark", "help", "help", id="help", tooltip="Help"),
        Binding("q", "dismiss", "back", id="leave", tooltip="Back"),
        Binding("escape", "dismiss", show=False),
    ]

    def __init__(self, services: Services, bench: Bench) -> None:
        super().__init__()
        self._services, self._bench = services, bench
        self._rows = rows_of(bench)
        self._best, self._on_runs, self._busy = True, False, False
        self._runs_of: Row | None = None
        spare = ("OTHER PTS", "RANGE", "MAX", "SEEDS", "BY MODEL", "SD")
        self.table = ColumnList("table", numbers=_FIGURES, spare=spare)
        self.runs = ColumnList("runs", numbers=("SEED", "BEST", "TURNS"), spare=("ENDED", "TURNS"))
        self.plot = Plot()

    def compose(self) -> ComposeResult:
        yield self.table
        yield Horizontal(self.plot, self.runs, id="below")
        yield Static(id="about")
        yield Footer()

    def on_mount(self) -> None:
        self.runs.border_title = "Runs"
        self._show_table()
        self.set_interval(POLL_SECONDS, self._poll)

    @property
    def row(self) -> Row:
        return self._rows[self.table.at]

    @property
    def run(self) -> Run:
        return self.row.runs[min(self.runs.at, len(self.row.runs) - 1)]

    def _poll(self) -> None:
        """The bench may be running in another terminal."""
        if self.is_active and self._bench.count("finished") < len(self._bench.runs):
            self._reload()

    @work(group="news", exclusive=True)
    async def _reload(self) -> None:
        try:
            bench = await in_background(partial(self._services.bench, self._bench.folder))
        except KibitzError:
            return  # Deleted meanwhile. What is shown was true.
        if bench != self._bench:
            self._bench, self._rows = bench, rows_of(bench)
            self._show_table()

    def _show_table(self) -> None:
        caption, columns = table(self._rows)
        self.table.border_title = styled(one_line(f"{self._bench.name} · {caption}".rstrip(" ·")))
        self.table.border_subtitle = styled(self._bench.standing)
        self.table.styles.height = len(self._rows) + 3  # The frame and the headings.
        self.table.show(columns, ["" if row.story else "bold" for row in self._rows], self.table.at)

    @on(OptionList.OptionHighlighted, "#table OptionList")
    def _show_runs(self) -> None:
        row, bench = self.row, self._bench
        results = [bench.result(run) for run in row.runs]
        statuses = [bench.status(run) for run in row.runs]
        pairs = zip(results, statuses, strict=True)
        columns = {
            "GAME": [run.story.name for run in row.runs],
            "SEED": [str(run.seed) for run in row.runs],
            "BEST": [
                str(r.best_score) if r.curve else "failed" if r.error else NOTHING for r in results
            ],
            "TURNS": [f"{r.turns:,}" if r.curve else NOTHING for r in results],
            "ENDED": [str(r.summary.get("ended", status)) for r, status in pairs],
        }
        same = self._runs_of is not None and self._runs_of.runs == row.runs
        self._runs_of = row
        if row.story:
            del columns["GAME"]
        self.runs.show(columns, [_STYLES[each] for each in statuses], self.runs.at if same else 0)
        self._show_plot()

    def on_descendant_focus(self) -> None:
        self._on_runs = self.focused is self.runs.rows
        self._show_plot()

    @on(OptionList.OptionHighlighted, "#runs OptionList")
    def _show_plot(self) -> None:
        row, run, bench = self.row, self.run, self._bench
        story = run.story if self._on_runs else row.story
        what = "best score" if self._best else "score"
        title = f"{story.title}: {what}" if story else f"Share of the maximum: {what}"
        title = f"{run.story.title}: value destroyed" if row.is_of_matches else title
        if self._on_runs:
            shown = traces.of_run(run, row, best=self._best)
            error = bench.result(run).error
            about = styled(one_line(error), BAD) if error else styled(one_line(_about(run, bench)))
        else:
            shown = traces.of_row(row, self._rows, best=self._best)
            about = styled(bench.warning, WARN) if bench.warning else styled(in_a_sentence(row))
        self.plot.show(f"{title} by turn", shown, "" if story or row.is_of_matches else "%")
        self.query_one("#about", Static).update(about)

    def action_score(self) -> None:
        self._best = not self._best
        self._show_plot()

    @on(OptionList.OptionSelected, "#runs OptionList")
    def _clicked(self) -> None:
        self._enter(copy=False)

    def action_open(self) -> None:
        if self.focused is self.runs.rows:
            self._enter(copy=False)
        else:
            self.runs.rows.focus()

    def action_debug(self) -> None:
        self._enter(copy=True)

    @work
    async def _enter(self, *, copy: bool) -> None:
        from kibitz.screens.play import PlayScreen
        from kibitz.screens.replay import ReplayRequest, ReplayScreen

        save, result = self._bench.save(self.run), self._bench.result(self.run)
        branch = result.best_branch or None
        if self._busy:
            return
        if not save.exists():
            self.notify("This run has no save.")
            return
        self._busy = True
        try:
            if not copy:
                showing = ReplayRequest(save, branch, result.best_turn)
                await run_screen(self.app, ReplayScreen(self._services, showing))
            elif made := await attempt(self.app, lambda _: self._services.copy_run(save, branch)):
                name, launch = made
                self.notify(f"This is a copy, saved as {name}.", markup=False)
                await run_screen(self.app, PlayScreen(self._services, launch))
        finally:
            self._busy = False

    def action_help(self) -> None:
        self.app.push_screen(HelpDialog({"": keys_of(self)}, _NOTES))


def _about(run: Run, bench: Bench) -> str:
    result = bench.results.get(run.name)
    if result is None:
        return f"{run.words}: not finished."
    where = f"turn {result.best_turn:,} of branch {result.best_branch}"
    return f"{run.words}: best {result.best_score}, at {where}."
