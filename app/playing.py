"""What `play` and `resume` share: their flags, and running with a screen or without."""

import os
import sys
from argparse import Namespace
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from kibitz.agents.kinds import find_playbook
from kibitz.agents.options import Options, parse_aids
from kibitz.agents.runner.plan import Plan
from kibitz.app import programs
from kibitz.app.flags import flags_given
from kibitz.app.launching import Launcher, PlayFlags
from kibitz.app.terminal import agreeing
from kibitz.core.errors import BadInput
from kibitz.core.plaintext import one_line, straighten
from kibitz.saves.textfile import read_text
from kibitz.screens.offer import Agree
from kibitz.screens.services import Launch

MAX_COMMANDS_BYTES = 1024 * 1024


def read_commands(path: Path) -> list[str]:
    """Blank lines are passed over, and so is a `>` ahead of a command. `>` alone is Enter."""
    text = straighten(read_text(path, "command file", MAX_COMMANDS_BYTES))
    lines = (one_line(line) for line in text.split("\n"))
    return [line.removeprefix(">").strip() for line in lines if line]


def is_headless(arguments: Namespace) -> bool:
    return bool(arguments.headless or arguments.json)


def play_flags(arguments: Namespace) -> PlayFlags:
    changes = flags_given(arguments, vars(Options()).keys() - {"model", "aids"})
    if arguments.aids is not None:
        changes["aids"] = parse_aids(arguments.aids)
    Options(**changes)
    commands = [] if arguments.commands is None else read_commands(Path(arguments.commands))
    plan = Plan(
        commands,
        arguments.turns,
        arguments.seconds,
        breakpoints=arguments.breakpoints,
        clear_breakpoints=arguments.no_breaks,
    )
    if is_headless(arguments) and arguments.approve:
        raise BadInput("Nobody to approve", "--approve needs the screen.")
    if not is_headless(arguments):
        plan = replace(plan, paused=arguments.paused, approve=arguments.approve)
    elif arguments.commands is not None and plan.turns is None and plan.seconds is None:
        plan = replace(plan, turns=len(commands), only_commands=True)
    return PlayFlags(
        changes,
        plan,
        None if arguments.playbook is None else find_playbook(arguments.playbook),
        outside=flags_given(arguments, programs.FLAGS),
        may_ask=not is_headless(arguments) or arguments.yes,
        needs_model=not is_headless(arguments) or plan.turns is None or plan.turns > len(commands),
    )


def has_terminal() -> bool:
    is_served = "web_driver" in os.environ.get("TEXTUAL_DRIVER", "")
    return is_served or bool(sys.stdin and sys.stdin.isatty() and sys.stdout.isatty())


def need_terminal(advice: str = "To play without one, use `kibitz play --headless`.") -> None:
    if not has_terminal():
        raise BadInput("The screen needs a terminal", advice)


def play(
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
    if is_headless(arguments):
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
    wanted = replace(wanted, seed=arguments.seed, name=arguments.save)
    pick = not (arguments.model or settings.options.model or settings.recalled("model"))
    play(arguments, launcher, partial(launcher.new_game, game, wanted=wanted), pick, then)
