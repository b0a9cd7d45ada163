"""The commands that open a game: on the screen, or headless."""

from argparse import Namespace
from collections.abc import Callable, Mapping
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from kibitz.agents.kinds import find_playbook
from kibitz.agents.options import NO_MODEL, Options, parse_aids
from kibitz.agents.runner.plan import Plan
from kibitz.app import matches, programs, villages
from kibitz.app.flags import flags_given
from kibitz.app.launching import Launcher, PlayFlags
from kibitz.app.settings import NO_SERVER, Settings
from kibitz.app.terminal import agreeing, need_terminal
from kibitz.core.errors import BadInput, NoEffect
from kibitz.core.plaintext import one_line, straighten
from kibitz.games.plugins import has_game
from kibitz.saves.textfile import read_text
from kibitz.screens.offer import Agree
from kibitz.screens.services import Launch

_MOST_COMMANDS_BYTES = 1024 * 1024


def run_home(arguments: Namespace, settings: Settings) -> None:
    need_terminal()
    from kibitz.app.tui import run_app

    run_app(Launcher(settings), None)


def run_play(arguments: Namespace, settings: Settings) -> None:
    from kibitz.games.adventure.library import DOWNLOADABLE

    match = flags_given(arguments, matches.FLAGS)
    wanted = _briefed(replace(play_flags(arguments), match=match), arguments.brief)
    game = arguments.game or ("starcraft" if match.keys() & {"arena", "sc2_url"} else "")
    if arguments.world is not None:
        game, wanted = game or villages.NAME, replace(wanted, world=arguments.world)
        if game.lower() != villages.NAME:
            raise BadInput("That flag is for the village", "Try: kibitz play village --world …")
    if match and not matches.is_match(game):
        flag = next(iter(match)).replace("_", "-")
        raise BadInput("That flag is for StarCraft", f"Try: kibitz play starcraft --{flag} …")
    with closing(Launcher(settings)) as launcher:
        # A wrong name is told at once, with no screen flashing by. A missing Zork is offered
        # where somebody can say yes.
        can_agree = not _is_headless(arguments) or arguments.yes
        if wanted.outside:
            programs.outside_spec(wanted.outside, 0)
            if game:
                raise BadInput("Two games", f"Give {game}, or --exec or --window, and not both.")
        elif matches.is_match(game):
            matches.match_spec(game, match, settings.sc2path, 0)
        elif villages.is_village(game):
            villages.village_spec(wanted.world or game, 0)
        elif game and not has_game(game) and not (game in DOWNLOADABLE and can_agree):
            launcher.story(game)
        play_new(arguments, launcher, game, wanted)


def run_resume(arguments: Namespace, settings: Settings) -> None:
    with closing(Launcher(settings)) as launcher:
        source = launcher.other_source(arguments.story, arguments.sc2_url)
        wanted = replace(play_flags(arguments), branch=arguments.branch, source=source)
        wanted = _briefed(wanted, arguments.brief)

        def prepare(model: str, agree: Agree) -> Launch:
            return launcher.old_game(arguments.save, model, agree, wanted, switch=bool(model))

        _play(arguments, launcher, prepare, pick=False)


def _briefed(wanted: PlayFlags, brief: str | None) -> PlayFlags:
    if brief is None:
        return wanted
    from kibitz.agents.starcraft.briefs.checking import checked_brief

    if not (text := checked_brief(brief)):
        raise BadInput("The brief is empty", "Say what to make, and when to attack.")
    return replace(wanted, plan=replace(wanted.plan, brief=text))


def run_replay(arguments: Namespace, settings: Settings) -> None:
    from kibitz.saves.save import Save, find_save

    path = find_save(settings.saves, arguments.save)
    with Save.read(path) as save:
        save.timeline.turn(save.timeline.branches.named(arguments.branch), arguments.at or 0)
    need_terminal()
    from kibitz.app.tui import run_app
    from kibitz.screens.replay import ReplayRequest, ReplayScreen

    launcher = Launcher(settings)
    request = ReplayRequest(path, arguments.branch, arguments.at, arguments.speed)
    run_app(launcher, ReplayScreen(launcher, request))


def read_commands(path: Path) -> list[str]:
    """Blank lines are passed over, and so is a `>` ahead of a command. `>` alone is Enter."""
    text = straighten(read_text(path, "command file", _MOST_COMMANDS_BYTES))
    lines = (one_line(line) for line in text.split("\n"))
    return [line.removeprefix(">").strip() for line in lines if line]


def _is_headless(arguments: Namespace) -> bool:
    return bool(arguments.headless or arguments.json)


def options_given(arguments: Namespace) -> dict[str, Any]:
    """Fields of `Options`, but for the model."""
    changes = flags_given(arguments, vars(Options()).keys() - {"model", "aids"})
    if arguments.aids is not None:
        changes["aids"] = parse_aids(arguments.aids)
    Options(**changes)
    return changes


def play_flags(arguments: Namespace) -> PlayFlags:
    changes = options_given(arguments)
    commands = [] if arguments.commands is None else read_commands(Path(arguments.commands))
    plan = Plan(
        commands,
        arguments.turns,
        arguments.seconds,
        breakpoints=arguments.breakpoints,
        clear_breakpoints=arguments.no_breaks,
        batched=_is_headless(arguments),
    )
    if _is_headless(arguments) and arguments.approve:
        raise BadInput("Nobody to approve", "--approve needs the screen.")
    is_unserved = _is_headless(arguments) and arguments.model == NO_MODEL and not arguments.embedder
    if is_unserved and getattr(arguments, "server", NO_SERVER) != NO_SERVER:
        raise NoEffect("--server", "no model plays")
    if _is_headless(arguments) and arguments.paused:
        raise NoEffect("--paused", "A headless run has no screen to pause.")
    if not _is_headless(arguments):
        plan = replace(plan, paused=arguments.paused, approve=arguments.approve)
    elif arguments.commands is not None and plan.turns is None and plan.seconds is None:
        plan = replace(plan, turns=len(commands), only_commands=True)
    return PlayFlags(
        changes,
        plan,
        None if arguments.playbook is None else find_playbook(arguments.playbook),
        outside=flags_given(arguments, programs.FLAGS),
        may_ask=not _is_headless(arguments) or arguments.yes,
        needs_model=not _is_headless(arguments) or plan.turns is None or plan.turns > len(commands),
    )


def _play(
    arguments: Namespace,
    launcher: Launcher,
    prepare: Callable[[str, Agree], Launch],
    pick: bool,
    then: Callable[[Mapping[str, Any]], None] = lambda summary: None,
) -> None:
    """`prepare` takes a model's name. With `pick`, the screen asks the user for one.

    `then` gets the summary, even of a run that ends in an error.
    """
    yes = arguments.yes
    if _is_headless(arguments):
        from kibitz.app.headless import Headless

        launch = prepare(arguments.model or "", agreeing(yes))
        Headless(launch, json=arguments.json, flags=launcher.server_flag()).run(then)
        return
    need_terminal()
    from kibitz.app.tui import DirectGame, run_app

    direct = DirectGame(prepare, arguments.model or "", pick)
    run_app(launcher, direct, yes=yes, then=then)


def play_new(
    arguments: Namespace,
    launcher: Launcher,
    game: str,
    wanted: PlayFlags,
    then: Callable[[Mapping[str, Any]], None] = lambda summary: None,
) -> None:
    settings = launcher.settings
    if arguments.no_breaks:
        raise NoEffect("--no-breaks", "A new game has no breakpoints to drop.")
    wanted = replace(wanted, seed=arguments.seed, name=arguments.save)
    pick = not (arguments.model or settings.options.model or settings.recalled("model"))
    _play(arguments, launcher, partial(launcher.new_game, game, wanted=wanted), pick, then)
