"""The Textual application: themes, keys, the palette, and which screen opens first."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any, ClassVar, TypeAlias

from textual import work
from textual.app import App, SystemCommand
from textual.binding import Binding, BindingType
from textual.filter import ANSIToTruecolor, LineFilter
from textual.screen import Screen
from textual.theme import BUILTIN_THEMES, Theme
from textual.widgets import Static

from kibitz.app.launching import Launcher
from kibitz.app.terminal import say
from kibitz.core.errors import BadInput, KibitzError
from kibitz.core.plaintext import suggestion
from kibitz.saves.report import summary_text
from kibitz.screens.keys import KEY_IDS, keys_of
from kibitz.screens.offer import Agree
from kibitz.screens.services import Launch

if TYPE_CHECKING:
    from kibitz.screens.play import PlayScreen

DARK = Theme(
    "kibitz-dark",
    primary="#5aa9e6",
    accent="#f2b25c",
    success="#6cc08b",
    warning="#e5a04a",
    error="#ee6f6f",
    foreground="#dfe3ea",
    background="#14171d",
    surface="#1d222b",
    panel="#252c38",
    variables={"block-cursor-background": "#2b4a68", "block-cursor-foreground": "#f4f6fa"},
)
LIGHT = Theme(
    "kibitz-light",
    primary="#2b78b8",
    accent="#c06f10",
    success="#2b8a52",
    warning="#b8700f",
    error="#c93a3a",
    foreground="#23272e",
    background="#faf8f3",
    surface="#f0ece3",
    panel="#e4dfd3",
    dark=False,
    variables={"block-cursor-background": "#c5dcf0", "block-cursor-foreground": "#14171d"},
)


@dataclass(frozen=True)
class DirectGame:
    """A game named on the command line: the app opens on it, and ends when it is left."""

    prepare: Callable[[str, Agree], Launch]
    model: str
    pick: bool


Opening: TypeAlias = DirectGame | Screen[Any] | None
"""With a screen, the app is that one screen. With None, it opens on the home screen."""


class KibitzApp(App[None]):
    TITLE = "Kibitz"
    CSS = """
    * { scrollbar-background: transparent; scrollbar-color: $foreground 20%; }
    ToastRack { margin-bottom: 3; }
    #waiting { height: 100%; content-align: center middle; color: $text-muted; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+t", "switch_theme", show=False, id="theme", tooltip="Light or dark theme"),
        Binding("ctrl+p", "command_palette", "palette", show=False, tooltip="Command palette"),
        Binding("ctrl+q", "quit", show=False, priority=True, id="quit", tooltip="Quit Kibitz"),
    ]

    def __init__(self, launcher: Launcher, direct: Opening = None, yes: bool = False) -> None:
        super().__init__()
        self.failure: BaseException | None = None
        self.playing: PlayScreen | None = None
        self.rebound = launcher.settings.keys
        self._launcher, self._direct, self._yes = launcher, direct, yes
        launcher.notify = partial(self.notify, timeout=15, markup=False)
        self.animation_level = "none"
        self.register_theme(DARK)
        self.register_theme(LIGHT)
        themes = [DARK.name, LIGHT.name, *BUILTIN_THEMES]
        settings = launcher.settings
        wanted = {"dark": DARK.name, "light": LIGHT.name}.get(settings.theme, settings.theme)
        _check_setting("theme", [wanted] if wanted else [], themes, settings.home)
        _check_setting("key name", self.rebound, KEY_IDS, settings.home)
        recalled = settings.recalled("theme")
        self.theme = wanted or (recalled if recalled in themes else DARK.name)

    def on_mount(self) -> None:
        self.set_keymap(dict(self.rebound))
        self.theme_changed_signal.subscribe(self, self._remember_theme)
        if self._direct is None:
            from kibitz.screens.home import HomeScreen

            self.push_screen(HomeScreen(self._launcher))
        elif isinstance(self._direct, Screen):
            self.push_screen(self._direct, self._finish)
        else:
            self.screen.mount(Static("Kibitz is getting ready…", id="waiting"))
            self.call_after_refresh(self._play_directly, self._direct)

    def _remember_theme(self, theme: Theme) -> None:
        if theme.name != (self._launcher.settings.recalled("theme") or DARK.name):
            self._launcher.remember("theme", theme.name)

    @work
    async def _play_directly(self, direct: DirectGame) -> None:
        from kibitz.screens.dialogs.download import with_downloads
        from kibitz.screens.dialogs.options import ModelDialog
        from kibitz.screens.play import PlayScreen

        model: str | None = direct.model
        if direct.pick and not self._yes:
            model = await self.push_screen_wait(ModelDialog(self._launcher))
            self._launcher.remember("model", model or "")
        try:
            if model is not None:
                launch = await with_downloads(
                    self, partial(direct.prepare, model), agreed=self._yes
                )
                self.playing = PlayScreen(self._launcher, launch)
                self.failure = await self.push_screen_wait(self.playing)
        except KibitzError as problem:
            self.failure = problem
        self.exit()

    def _finish(self, failure: KibitzError | None) -> None:
        self.failure = failure
        self.exit()

    def get_line_filters(self) -> Sequence[LineFilter]:
        """Kibitz draws in its theme's colours, so no line needs a search for the terminal's."""
        return [each for each in super().get_line_filters() if type(each) is not ANSIToTruecolor]

    def action_switch_theme(self) -> None:
        self.theme = LIGHT.name if self.current_theme.dark else DARK.name

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        idle: set[str] = getattr(screen, "idle_keys", set)()
        for key in keys_of(screen):
            if key.id and key.id not in idle and key.action not in ("quit", "app.quit"):
                owner = self if key.id == "theme" else screen
                run = partial(self.run_action, key.action, owner)
                yield SystemCommand(key.tooltip, f"Key: {self.get_key_display(key)}", run)
        for command in super().get_system_commands(screen):
            if command.title in ("Theme", "Quit", "Screenshot"):
                yield command

    def _handle_exception(self, error: Exception) -> None:
        # Textual would print a traceback. The command line decides that, by --debug.
        self.failure = getattr(error, "error", error)
        self._return_code = 1
        if self._exception is None:
            self._exception = error
            self._exception_event.set()
        self._close_messages_no_wait()


def _check_setting(what: str, given: Iterable[str], known: list[str], home: object) -> None:
    for name in given:
        if name not in known:
            raise BadInput(
                "The settings are broken",
                f"config.toml in {home}: there is no {what} {name}. {suggestion(name, known)}",
            )


def run_app(
    launcher: Launcher,
    direct: Opening,
    *,
    yes: bool = False,
    then: Callable[[Mapping[str, Any]], None] = lambda summary: None,
) -> None:
    """It closes `launcher`."""
    app = KibitzApp(launcher, direct, yes)
    with closing(launcher):
        app.run()
    if app.failure is not None:
        raise app.failure
    if app.playing and app.playing.runner.summary:
        say(summary_text(app.playing.runner.summary, launcher.server_flag()))
        then(app.playing.runner.summary)
