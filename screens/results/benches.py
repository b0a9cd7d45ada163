"""The list of benches."""

from textual import on, work
from textual.app import ComposeResult
from textual.binding import Binding
from textual.screen import Screen
from textual.widgets import Footer, OptionList, Static

from kibitz.agents.options import NO_MODEL
from kibitz.core.errors import BadInput
from kibitz.screens.background import in_background
from kibitz.screens.dialogs.dialog import ProblemDialog
from kibitz.screens.results.bench import BenchScreen
from kibitz.screens.results.column_list import ColumnList
from kibitz.screens.results.runs import Bench
from kibitz.screens.services import Services
from kibitz.screens.text import BAD, styled

_NONE_YET = "No benches yet. Start one in a terminal: kibitz bench --games tidewater --seeds 5"


class BenchesScreen(Screen[None]):
    CSS_PATH = "results.tcss"
    BINDINGS = [
        Binding("enter", "open", "open", priority=True, tooltip="Open the marked bench"),
        Binding("q", "dismiss", "back", id="leave", tooltip="Back"),
        Binding("escape", "dismiss", show=False),
    ]

    def __init__(self, services: Services) -> None:
        super().__init__()
        self._services = services
        self._benches: list[Bench] = []
        self._listing = ColumnList("benches", numbers=(), spare=("AIDS", "MODELS"))

    def compose(self) -> ComposeResult:
        yield from (self._listing, Static(id="about"), Footer())

    def on_mount(self) -> None:
        self._listing.border_title = "Benches"

    @work(exclusive=True)
    async def on_screen_resume(self) -> None:
        benches = self._benches = await in_background(self._services.benches)
        rows = [_cells(bench) for bench in benches]
        columns = {key: [row[key] for row in rows] for key in (rows[0] if rows else ())}
        self._listing.show(columns, [BAD if b.error else "" for b in benches], self._listing.at)
        self.query_one("#about", Static).update(styled("" if benches else _NONE_YET))

    @on(OptionList.OptionSelected)
    def action_open(self) -> None:
        if not self._benches:
            return
        bench = self._benches[self._listing.at]
        if bench.error:
            self.app.push_screen(ProblemDialog(BadInput("Cannot read the bench", bench.error)))
        else:
            self.app.push_screen(BenchScreen(self._services, bench))


def _cells(bench: Bench) -> dict[str, str]:
    players = dict.fromkeys(run.player for run in bench.runs)
    models = dict.fromkeys(each.model for each in players if each.model != NO_MODEL)
    return {
        "BENCH": bench.name,
        "PLAYED": bench.played[5:16].replace("T", " "),
        "FINISHED": "unreadable" if bench.error else bench.standing,
        "GAMES": " ".join(dict.fromkeys(run.story.name for run in bench.runs)),
        "MODELS": " ".join(models) or NO_MODEL,
        "AIDS": " ".join(dict.fromkeys(each.aids_in_words for each in players)),
    }
