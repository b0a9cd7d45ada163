"""Turning what the user asked for, by flags or on the home screen, into a runner."""

import os
import random
import sys
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from kibitz.agents.kinds import find_playbook
from kibitz.agents.options import Options
from kibitz.agents.runner.events import Event
from kibitz.agents.runner.plan import NewGame, OldGame, Plan
from kibitz.app import matches, programs, villages
from kibitz.app.models import Models
from kibitz.app.settings import NO_SERVER, Settings
from kibitz.app.terminal import say
from kibitz.app.trust import trust, trusted_source
from kibitz.core import extras
from kibitz.core.errors import BadInput
from kibitz.games import plugins
from kibitz.games.errors import BadGame, GameError
from kibitz.games.outside import settings
from kibitz.games.protocol import GameSpec
from kibitz.games.starcraft.rules import ARENA, KIND, address_of, is_address
from kibitz.screens.offer import Agree
from kibitz.screens.services import OUTSIDE, WORKSHOP, GameChoice, Launch, ModelChoices

if TYPE_CHECKING:
    from kibitz.agents.runner.runner import Runner
    from kibitz.app.trial.batch import Batch
    from kibitz.app.trial.cases import Cases
    from kibitz.saves.listing import Listed
    from kibitz.screens.results.runs import Bench
    from kibitz.screens.results.trial import Trial, TrialPlan


@dataclass(frozen=True)
class PlayFlags:
    """The flags of `play` and `resume`."""

    changes: Mapping[str, Any] = field(default_factory=dict)
    """Fields of `Options`, but for the model."""
    plan: Plan = field(default_factory=Plan)
    playbook: Path | None = None
    seed: int | None = None
    name: str | None = None
    needs_model: bool = True
    branch: str | None = None
    source: str = ""
    match: Mapping[str, Any] = field(default_factory=dict)
    """Some of `matches.FLAGS`."""
    design: Mapping[str, Any] = field(default_factory=dict)
    """Some of `designs.FLAGS`."""
    outside: Mapping[str, Any] = field(default_factory=dict)
    """Some of `programs.FLAGS`."""
    world: str = ""
    may_ask: bool = True
    """Whether a download that the game can do without may be offered."""


class Launcher:
    """This is the screens' `Services`, and serves headless runs too."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.models = Models(settings)
        self.notify: Callable[[str], None] = say
        """Tells the user what a run will do without. It may be called on any thread."""

    def close(self) -> None:
        self.models.close()

    def server_flag(self) -> list[str]:
        return self.settings.server_flag

    def games(self) -> list[GameChoice]:
        from kibitz.app.setup.stories import ZORKS
        from kibitz.games.adventure.library import list_stories

        found = {}
        for story in list_stories(self.settings.stories, self.settings.downloads):
            release = "bundled" if story.origin == "bundled" else story.release
            found[story.name] = GameChoice(story.name, story.title, release)
        for name, zork in ZORKS.items():
            found.setdefault(name, GameChoice(name, zork.title, "MIT release", downloadable=True))
        bundled, *others = found.values()
        workshop = GameChoice(WORKSHOP, "Level workshop", "design a level")
        village = GameChoice(villages.NAME, "Eelmouth", "a village")
        added = (
            GameChoice(name, name, "from a package") for name in plugins.installed(plugins.GAMES)
        )
        outside = GameChoice(OUTSIDE, "Another program", "in a terminal or a window")
        return [bundled, self._starcraft(), workshop, village, *added, outside, *others]

    def _starcraft(self) -> GameChoice:
        try:
            install = matches.installed(self.settings.sc2path)
        except GameError:
            return GameChoice(KIND, "StarCraft II", "practice arena; SC2PATH is wrong", maps=())
        if install is None:
            return GameChoice(KIND, "StarCraft II", "practice arena", maps=())
        build, maps = f"build {install.build}", tuple(install.maps())
        return GameChoice(KIND, "StarCraft II", build, maps=maps, installed=True)

    def saves(self) -> "list[Listed]":
        from kibitz.saves.listing import list_saves

        return list_saves(self.settings.saves)

    def saves_folder(self) -> Path:
        return self.settings.saves

    def model_choices(self) -> ModelChoices:
        return self.models.model_choices()

    def ready_model(self, name: str, agree: Agree) -> str:
        return self.models.ready(name or self.settings.options.model, agree)

    def benches(self) -> "list[Bench]":
        from kibitz.app.bench.folder import list_benches

        return list_benches(self.settings.benches)

    def bench(self, folder: Path) -> "Bench":
        from kibitz.app.bench.folder import read_bench

        return read_bench(folder)

    def copy_run(self, save: Path, branch: str | None) -> tuple[str, Launch]:
        from kibitz.agents.runner.loading import spec_of
        from kibitz.app.bench.saved_run import copy_save
        from kibitz.saves.save import Save

        with Save.read(save) as opened:  # What is missing is found before a copy is made.
            opened.timeline.branches.named(branch)
            source = self.source_today(spec_of(opened))
        copy = copy_save(save, self.settings.saves)
        request = OldGame(copy, self.settings.memories, branch=branch, source=source)
        return copy.stem, self._launch(request, PlayFlags(plan=Plan(paused=True)))

    def start_trial(self, plan: "TrialPlan", agree: Agree) -> "tuple[Trial, Batch]":
        from kibitz.app.trial.planning import start_trial

        return start_trial(self, plan, agree)

    def cases(self) -> "Cases":
        from kibitz.app.trial.cases import Cases

        return Cases(self)

    def exports(self) -> Path:
        return self.settings.home / "exports"

    def run_in_terminal(self, words: list[str]) -> None:
        import signal
        import subprocess

        before = signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C is for the command.
        try:
            command = [sys.executable, "-P", "-m", "kibitz.app", *words]
            server = {"KIBITZ_SERVER": self.settings.server or NO_SERVER}
            subprocess.run(command, check=False, env=os.environ | server)
            with suppress(EOFError):
                input("Press Enter to go back to Kibitz. ")
        finally:
            signal.signal(signal.SIGINT, before)

    def remember(self, key: str, value: str) -> None:
        self.settings.remember(key, value)

    def story(self, game: str, agree: Agree | None = None) -> str:
        """The source of a story that can be played here. With `agree`, a Zork is offered."""
        from kibitz.games.adventure import library
        from kibitz.games.adventure.libfrotz import find_libfrotz

        stories, downloads = self.settings.stories, self.settings.downloads
        try:
            source = library.find_story(game or library.BUNDLED, stories, downloads)
        except BadGame:
            if agree is None or game not in library.DOWNLOADABLE:
                raise
            from kibitz.app.setup.stories import offer_story

            agree(offer_story(game, downloads))
            source = library.find_story(game, stories, downloads)
        library.open_source(source)
        find_libfrotz()
        return source

    def other_source(self, story: str | None, address: str | None) -> str:
        """For --story and --sc2-url."""
        return self.story(story) if story else "" if address is None else address_of(address)

    def source_today(self, spec: GameSpec, named: str = "") -> str:
        """Where a save's game is now. Every spec from a save comes through here: it may be a
        stranger's, and only the user chooses what is started or contacted."""
        if named and spec.kind != (KIND if is_address(named) else "adventure"):
            raise BadInput(
                "That is another kind of game",
                "--story is for an adventure, and --sc2-url for a match.",
            )
        if spec.kind == KIND:
            matches.check_stored_map(self.settings.home, spec)
        if named:
            return named
        if spec.kind == settings.WINDOW:
            extras.need("window", "Playing a window")
        if spec.kind in settings.KINDS or (spec.kind == KIND and is_address(spec.source)):
            return trusted_source(self.settings.home, spec)
        if spec.kind == KIND and spec.source != ARENA:
            return matches.install_for(spec, self.settings.sc2path)
        if spec.kind != "adventure":
            return spec.source
        from kibitz.games.adventure.library import find_again

        folders = self.settings.stories, self.settings.downloads
        return find_again(spec.source, spec.fingerprint, *folders)

    def new_game(
        self, game: str, model: str, agree: Agree, wanted: PlayFlags | None = None
    ) -> Launch:
        from kibitz.agents.runner.opening import check_new

        wanted = wanted or PlayFlags()
        seed = random.randrange(1, 10**6) if wanted.seed is None else wanted.seed
        if wanted.outside:
            spec = programs.outside_spec(wanted.outside, seed)
            trust(self.settings.home, spec)
        elif matches.is_match(game):
            spec = matches.match_spec(game, wanted.match, self.settings.sc2path, seed)
        elif game == WORKSHOP and wanted.design:
            from kibitz.app.designs import design_spec

            spec = design_spec(wanted.design, seed)
        elif villages.is_village(game):
            spec = villages.village_spec(wanted.world or game, seed)
        elif plugins.has_game(game):
            spec = GameSpec(plugins.KIND, game.lower(), seed)
        else:
            spec = GameSpec("adventure", self.story(game, agree), seed)
        # What config.toml says of agents and aids is said of adventures.
        usual = self.settings.options
        if spec.kind != "adventure":
            usual = replace(usual, agent=Options().agent, aids=())
        request = NewGame(
            spec,
            self.settings.saves,
            self.settings.memories,
            replace(usual, **wanted.changes),
            wanted.name,
            wanted.playbook,
        )
        self.models.name(request.options.embedder)
        # Before any download, and before a server is started.
        playbook = check_new(request, wanted.plan)
        options = replace(request.options, model=model or request.options.model)
        _check_effects(spec.kind, options, playbook, wanted)
        options = replace(options, model=self._model(options.model, agree, wanted))
        asked = agree if wanted.may_ask else None
        self.ready_options(options, wanted.changes, spec.kind, asked, wanted.needs_model)
        return self._launch(replace(request, options=options), wanted)

    def ready_options(
        self,
        options: Options,
        given: Collection[str],
        kind: str,
        agree: Agree | None,
        has_server: bool = True,
    ) -> None:
        """Once the model is ready: get the embedder, and refuse thinking if the model cannot."""
        has_server = has_server and options.has_model
        if has_server and options.think and "think" in given:
            self.models.check_thinks(options.model)
        if kind == villages.NAME or options.recall:
            why = self.models.ready_embedder(options.embedder, agree, has_server=has_server)
            if why:
                self.notify(why)

    def new_match(self, asked: Mapping[str, Any], model: str, agree: Agree) -> Launch:
        from kibitz.agents.starcraft.briefs.checking import checked_brief

        playbook, plan = find_playbook(asked["playbook"]), Plan(brief=checked_brief(asked["brief"]))
        return self.new_game(
            KIND, model, agree, PlayFlags(plan=plan, playbook=playbook, match=asked)
        )

    def check_match(self, asked: Mapping[str, Any]) -> None:
        matches.match_spec(KIND, asked, self.settings.sc2path, 0)
        path = find_playbook(asked["playbook"])
        from kibitz.agents.playbook.reading import parse_playbook, read_playbook
        from kibitz.agents.starcraft.briefs.checking import checked_brief

        parse_playbook(read_playbook(path), str(path), KIND)
        checked_brief(asked["brief"])

    def check_outside(self, asked: Mapping[str, Any]) -> None:
        programs.outside_spec(asked, 0)

    def new_outside(self, asked: Mapping[str, Any], model: str, agree: Agree) -> Launch:
        return self.new_game("", model, agree, PlayFlags(outside=asked))

    def new_design(self, asked: Mapping[str, Any], model: str, agree: Agree) -> Launch:
        return self.new_game(WORKSHOP, model, agree, PlayFlags(design=asked))

    def check_design(self, asked: Mapping[str, Any]) -> None:
        from kibitz.app.designs import design_spec

        design_spec(asked, 0)

    def old_game(
        self,
        save: str,
        model: str,
        agree: Agree,
        wanted: PlayFlags | None = None,
        *,
        switch: bool = False,
    ) -> Launch:
        """The save goes on with its own model, unless it has none or `switch` is set."""
        from kibitz.agents.playbook.reading import read_playbook
        from kibitz.agents.runner.continuing import setup_after
        from kibitz.agents.runner.loading import spec_of
        from kibitz.saves.save import Save, find_save

        wanted = wanted or PlayFlags()
        path = find_save(self.settings.saves, save)
        with Save.read(path) as opened:
            branch, spec = opened.timeline.branches.named(wanted.branch), spec_of(opened)
            setup = setup_after(opened, branch, branch.head)
            stored = setup.options.model
            if wanted.outside:
                spec = programs.named_again(self.settings.home, spec, wanted.outside)
            source = self.source_today(spec, wanted.source)
        self.models.name(wanted.changes.get("embedder", ""))
        options = replace(setup.options, **wanted.changes, model=model if switch else stored)
        playbook = read_playbook(wanted.playbook) if wanted.playbook else setup.playbook
        _check_effects(spec.kind, options, playbook, wanted)
        if switch or not stored:
            model = self._model(model, agree, wanted)
        else:
            model = self.models.ready_stored(stored, agree) if wanted.needs_model else stored
        if wanted.changes.keys() & {"think", "recall", "embedder"}:
            options, asked = replace(options, model=model), agree if wanted.may_ask else None
            self.ready_options(options, wanted.changes, spec.kind, asked, wanted.needs_model)
        changes = {**wanted.changes, "model": model}
        memories = self.settings.memories
        return self._launch(
            OldGame(path, memories, changes, wanted.playbook, wanted.branch, source, spec.options),
            wanted,
        )

    def _model(self, name: str, agree: Agree, wanted: PlayFlags) -> str:
        return self.ready_model(name, agree) if wanted.needs_model else name

    def _launch(self, request: NewGame | OldGame, wanted: PlayFlags) -> Launch:
        def launch(emit: Callable[[Event], None]) -> "Runner":
            from kibitz.agents.runner.runner import Runner

            return Runner(request, wanted.plan, self.models.connect, emit, self.models.embedder)

        return launch


def _check_effects(kind: str, options: Options, playbook: str, wanted: PlayFlags) -> None:
    from kibitz.agents.effects import check_breakpoints, check_effects
    from kibitz.agents.playbook.reading import parse_playbook
    from kibitz.agents.runner.loading import check_agent

    check_agent(kind, options.agent)
    if wanted.plan.brief and kind != KIND:
        raise BadInput("That flag is for StarCraft", "Try: kibitz play starcraft --brief …")
    others = {"playbook": wanted.playbook, "brief": wanted.plan.brief}
    given = [*sorted(wanted.changes), *(name for name, value in others.items() if value)]
    book = parse_playbook(playbook, str(wanted.playbook), kind) if "variables" in given else None
    check_effects(kind, options, given, book)
    check_breakpoints(kind, options, wanted.plan.breakpoints)
