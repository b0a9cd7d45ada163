"""Opening the real app under Textual's pilot."""

from contextlib import asynccontextmanager, closing

from kibitz.agents.runner.events import Mode
from kibitz.agents.runner.plan import Plan
from kibitz.app.launching import Launcher, PlayFlags
from kibitz.app.settings import load_settings
from kibitz.app.tui import DirectGame, KibitzApp
from kibitz.screens.replay import ReplayRequest, ReplayScreen
from tests.driving import until


class Window:
    def __init__(self, app, pilot):
        self.app, self.pilot = app, pilot
        self.press, self.click = pilot.press, pilot.click

    @property
    def text(self):
        """All that is on the screen now."""
        return "\n".join(strip.text for strip in self.app.screen._compositor.render_strips())

    async def see(self, text):
        try:
            await until(lambda: text in self.text, 15)
        except TimeoutError:
            raise AssertionError(f"{text!r} is not on the screen:\n{self.text}") from None
        await self.pilot.pause()

    async def type(self, text):
        await self.press(*text, "enter")

    @property
    def play(self):
        return self.app.playing

    async def reach(self, turn, mode):
        await until(lambda: (self.play.status.turn, self.play.status.mode) == (turn, mode))

    async def step(self, count=1):
        for _ in range(count):
            turn = self.play.status.turn + 1
            await self.press("n")
            await self.reach(turn, Mode.PAUSED)

    async def take_turns(self, *texts):
        await self.press("t")
        for text in texts:
            turn = self.play.status.turn + 1
            self.play.panes.command.value = text
            await self.press("enter")
            await self.reach(turn, Mode.HUMAN)
        await self.press("escape")


@asynccontextmanager
async def opened(size=(80, 24), direct=None, launcher=None, toasts=True):
    with closing(launcher or Launcher(load_settings())) as launcher:
        app = KibitzApp(launcher, direct and direct(launcher))
        async with app.run_test(size=size, notifications=toasts) as pilot:
            yield Window(app, pilot)


def replaying(*request, **more):
    return lambda launcher: ReplayScreen(launcher, ReplayRequest(*request, **more))


@asynccontextmanager
async def playing(model="fake", size=(160, 31), save=None, game="", toasts=True, **wanted):
    """A paused game: a new one, or the save with that name."""
    changes = wanted.get("changes", {})
    if not save and game not in ("levels", "village") and model != "none":
        wanted["changes"] = changes if "agent" in changes else {"lead": "model"} | changes
    wanted = PlayFlags(**{"plan": Plan(paused=True), "seed": 1, "name": "s"} | wanted)

    def direct(launcher):
        start = launcher.old_game if save else launcher.new_game
        return DirectGame(
            lambda name, agree: start(save or game, name, agree, wanted), model, False
        )

    async with opened(size, direct, toasts=toasts) as window:
        await window.see("paused")
        yield window
