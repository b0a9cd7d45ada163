"""The home screen: pick a game and a model, or resume a save."""

import shlex
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from textual import on, work
from textual.app import ComposeResult, SuspendNotSupported
from textual.binding import Binding
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.screen import Screen
from textual.widgets import Footer, OptionList, Static
from textual.widgets.option_list import Option

from kibitz.core.errors import BadInput
from kibitz.screens.background import in_background
from kibitz.screens.dialogs import home_forms
from kibitz.screens.dialogs.dialog import AskDialog, notifying_errors, run_screen
from kibitz.screens.dialogs.download import attempt
from kibitz.screens.dialogs.help import HelpDialog
from kibitz.screens.keys import keys_of
from kibitz.screens.model_list import ModelList
from kibitz.screens.offer import Agree
from kibitz.screens.services import OUTSIDE, WORKSHOP, GameChoice, Launch, Services
from kibitz.screens.text import BAD, LIT, MUTED, lines, styled

if TYPE_CHECKING:
    from kibitz.saves.listing import Listed

_Flags = dict[str, Any]
_LOGO = (
    ("╻┏ ╻┏┓ ╻╺┳╸╺━┓", ""),
    ("┣┻┓┃┣┻┓┃ ┃ ┏━┛", "Watch a local model play."),
    ("╹ ╹╹┗━┛╹ ╹ ┗━╸", "Pause it, edit its memory, take over."),
)
_NOTES = (
    "Enter on a game starts it with the marked model. Enter on a model marks it, and downloads "
    "it if it shows ↓. Enter on a save goes on from its last turn.",
    "Your own story files are listed when KIBITZ_STORIES names their folder.",
)


class HomeScreen(Screen[None]):
    CSS_PATH = "home.tcss"
    VERTICAL_BREAKPOINTS = [(0, "-short"), (32, "-tall")]
    BINDINGS = [
        Binding("tab", "app.focus_next", "next", tooltip="Next list"),
        Binding("o", "open_file", "open", id="open_file", tooltip="Open a story file"),
        Binding("r", "replay", "replay", id="replay", tooltip="Replay the marked save"),
        Binding("b", "benches", "benches", id="benches", tooltip="Results of kibitz bench"),
        Binding("slash", "search", "search", id="search", tooltip="Search all saves"),
        Binding("C", "cases", show=False, id="cases", tooltip="Cases: run the kept moments"),
        Binding("question_mark", "help", "help", id="help", tooltip="Help"),
        Binding("q", "app.quit", "quit", id="leave", tooltip="Quit"),
        Binding("T", "train", "train", id="train", tooltip="Train a model on the marked save"),
        Binding("U", "tune", "tune", id="tune", tooltip="Tune a playbook with the marked model"),
    ]

    def __init__(self, services: Services) -> None:
        super().__init__()
        self._services = services
        self._games: list[GameChoice] = []
        self._saves: list[Listed] = []
        self._busy = False
        self.models, self._advice = ModelList(services), Static(id="advice")
        self._game_list, self._save_list = OptionList(id="games"), OptionList(id="saves")

    def compose(self) -> ComposeResult:
        banner = lines(
            styled(art, f"bold {LIT}") + styled(f"   {words}", MUTED) for art, words in _LOGO
        )
        with Vertical(id="home"):
            yield Static(banner, id="banner")
            yield Horizontal(self._game_list, self.models, id="choices")
            yield from (self._save_list, self._advice)
        yield Footer()

    def on_mount(self) -> None:
        for listing in self.query(OptionList):
            listing.border_title = (listing.id or "").capitalize()
        self.call_after_refresh(self._reload)

    def on_model_list_loaded(self, loaded: ModelList.Loaded) -> None:
        if not self._busy:
            self._advice.update(styled(loaded.status))

    @work(group="lists", exclusive=True)
    async def _reload(self) -> None:
        self._games = await in_background(self._services.games)
        at = self._game_list.highlighted or 0
        self._game_list.set_options(map(_game_line, self._games))
        self._game_list.highlighted = at
        self._saves = await in_background(self._services.saves)
        width = min(24, max((len(save.save) for save in self._saves), default=0))
        none = Option(styled("None yet. Press enter on a game to start one.", MUTED), disabled=True)
        self._save_list.set_options([Option(_save_line(s, width)) for s in self._saves] or [none])
        self._save_list.highlighted = 0 if self._saves else None

    @on(OptionList.OptionSelected, "#games")
    def _start_game(self, event: OptionList.OptionSelected) -> None:
        game = self._games[event.option_index]
        services = self._services
        if game.name == WORKSHOP:
            with notifying_errors(self):
                from kibitz.screens.levels.forms import choose_design

                choose_design(self.app, self._starter(services.check_design, services.new_design))
        elif game.name == OUTSIDE:
            start = self._starter(services.check_outside, services.new_outside)
            self.app.push_screen(home_forms.outside_dialog(start))
        elif game.maps is not None:
            start = self._starter(services.check_match, services.new_match)
            self.app.push_screen(home_forms.match_dialog(game, start))
        else:
            self._new_game(game.name)

    def _starter(
        self, check: Callable[[_Flags], None], new: Callable[[_Flags, str, Agree], Launch]
    ) -> Callable[[_Flags], None]:
        """For a form: `check` refuses while the form is still open."""

        def start(asked: _Flags) -> None:
            check(asked)
            self.call_later(self._play, partial(new, asked, self.models.chosen))

        return start

    def _marked_save(self, purpose: str) -> "Listed | None":
        at = self._save_list.highlighted
        if at is None:
            self.notify(f"There is no save to {purpose} yet.")
            return None
        return self._saves[at]

    def action_train(self) -> None:
        if save := self._marked_save("learn from"):
            self.app.push_screen(home_forms.training_dialog(save.save, self._run_aside))

    def action_tune(self) -> None:
        self.app.push_screen(home_forms.tuning_dialog(self.models.chosen, self._run_aside))

    def _run_aside(self, words: list[str]) -> None:
        try:
            with self.app.suspend():
                self._services.run_in_terminal(words)
        except SuspendNotSupported:
            raise BadInput("That needs a terminal", f"Run: kibitz {shlex.join(words)}") from None
        self.models.reload()

    def _new_game(self, game: str | None) -> None:
        if game:
            self._play(partial(self._services.new_game, game, self.models.chosen))

    @on(OptionList.OptionSelected, "#saves")
    def _resume(self, event: OptionList.OptionSelected) -> None:
        path = self._saves[event.option_index].path
        self._play(partial(self._services.old_game, path, self.models.chosen))

    @on(OptionList.OptionSelected, "#models")
    @work
    async def _pick_model(self) -> None:
        name = await self.models.highlighted_name()
        if name and (ready := await self.models.make_ready(name)):
            self.models.choose(ready)
            self.models.reload()
            self._game_list.focus()

    @work
    async def _play(self, prepare: Callable[[Agree], Launch]) -> None:
        if self._busy:
            return
        self._busy = True
        self._advice.update("Getting ready…")
        try:
            if launch := await attempt(self.app, prepare):
                from kibitz.screens.play import PlayScreen

                await run_screen(self.app, PlayScreen(self._services, launch))
        finally:
            self._busy = False
        self.models.chosen = self.models.chosen if self.models.chosen_is_installed else ""
        self.models.reload()
        self._reload()

    @work
    async def action_replay(self) -> None:
        from kibitz.screens.replay import ReplayRequest, ReplayScreen

        if save := self._marked_save("replay"):
            await run_screen(self.app, ReplayScreen(self._services, ReplayRequest(Path(save.path))))

    @work
    async def action_benches(self) -> None:
        from kibitz.screens.results.benches import BenchesScreen

        await self.app.push_screen_wait(BenchesScreen(self._services))
        self._reload()  # Debugging a run makes a save.

    def action_search(self) -> None:
        from kibitz.screens.dialogs.search import SearchDialog

        self.app.push_screen(SearchDialog(self._services))

    def action_cases(self) -> None:
        from kibitz.screens.dialogs.cases import CasesDialog

        self.app.push_screen(CasesDialog(self._services))

    def action_open_file(self) -> None:
        explanation = "The path of a Z-machine story: version 3, 4, 5 or 8, or a Blorb."
        self.app.push_screen(AskDialog("Open a story file", explanation), self._new_game)

    def action_help(self) -> None:
        self.app.push_screen(HelpDialog({"": keys_of(self)}, _NOTES))


def _game_line(game: GameChoice) -> Content:
    return styled(game.title) + styled(f"  {'↓ ' * game.downloadable}{game.detail}", MUTED)


def _save_line(save: "Listed", width: int) -> Content:
    name = styled(f"{save.save:<{width}}  ")
    if save.error:
        return name + styled(save.error, BAD)
    when = save.played[5:16].replace("T", " ")
    progress = styled(f"turn {save.turns:<5} {save.score_in_words}  ")
    return name + progress + styled(f"{when}  {save.model}", MUTED)
