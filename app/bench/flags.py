"""The flags of `bench`, `tune` and `results`. Their values stay text: `group.py` reads them."""

from argparse import ArgumentParser, BooleanOptionalAction
from functools import partial

from kibitz.app.flag_types import add_server, number

TURNS = 200
SEEDS = 3


def add_bench_flags(bench: ArgumentParser) -> None:
    grid = bench.add_argument_group(
        "what to run", "Every combination is a run. Repeat a flag, or list its values."
    )
    listed = partial(grid.add_argument, action="extend", nargs="+")
    listed(
        "--games",
        "--game",
        metavar="GAME",
        help="names, story files or starcraft (default: tidewater)",
    )
    listed(
        "--agents",
        "--agent",
        metavar="NAME",
        help="kibitz (the default), no-variables, recall, naive, window, guide",
    )
    listed("--models", "--model", metavar="NAME", help="to play; none, the control, always runs")
    listed(
        "--aids",
        metavar="LIST",
        help="commas join the aids of one setting: --aids none --aids state,rewind is two",
    )
    listed(
        "--seeds",
        metavar="SEEDS",
        help=f"a count (5 is seeds 1 to 5), a range (4-6) or a list (2,7); default {SEEDS}",
    )
    listed("--seed", metavar="N", help="this very seed, as in play")
    listed("--playbooks", "--playbook", metavar="FILE", help="playbooks; shipped is the default")
    grid.add_argument("--file", metavar="FILE", help="a TOML file of settings; flags overrule it")

    flag = bench.add_argument_group("each run").add_argument
    flag(
        "--turns",
        metavar="N",
        help=f"commands to send (default {TURNS}, with no other budget; a match plays to its end)",
    )
    flag("--seconds", metavar="N", help="a time budget, such as 90 or 10m")
    flag("--scout-steps", metavar="N", help="the scout's budget, in game steps")
    flag("--context", metavar="N", help="the model's context, in tokens")
    flag("--temperature", metavar="T", help="the model's temperature")
    flag("--think", action=BooleanOptionalAction, help="let thinking models think")
    flag(
        "--memory",
        metavar="FILE",
        help="start from a copy of this memory.md; game: of each game's own (default: none)",
    )

    add_match_flags(bench)
    flag = bench.add_argument_group("the bench").add_argument
    flag("--no-variables", action="store_true", help="the no-variables agent in place of kibitz")
    flag("--name", metavar="NAME", help="of its folder (default: one made from the settings)")
    flag("--fresh", action="store_true", help="delete this bench's earlier runs, and start again")
    flag("--dry-run", action="store_true", help="check everything and list the runs; play none")
    add_stage_flags(bench)
    add_output_flags(bench)


def add_match_flags(command: ArgumentParser) -> None:
    flag = command.add_argument_group("StarCraft").add_argument
    flag(
        "--levels",
        "--level",
        action="extend",
        nargs="+",
        metavar="LEVELS",
        help="as 5, 1-7 or 1,4,7 (default 3)",
    )
    flag("--map", metavar="NAME", help="as in play")
    flag("--opponent-race", metavar="RACE", help="as in play")
    flag("--interval", metavar="N", help="game seconds between decisions")
    flag(
        "--arena",
        action="store_true",
        default=None,
        help="the practice arena, even if the game is installed",
    )


def add_stage_flags(command: ArgumentParser) -> None:
    flag = command.add_argument_group("where it runs").add_argument
    flag("--jobs", "-j", metavar="N", help="runs at once (default: one a core; timed runs alone)")
    flag("--ray", metavar="ADDRESS", help="a Ray cluster: auto, HEAD:6379 or ray://HEAD:10001")
    flag(
        "--ollama",
        metavar="HOST[=N]",
        action="extend",
        nargs="+",
        help="Ollama servers, each taking N runs at once (default 1)",
    )
    add_server(flag)


def add_tune_flags(tune: ArgumentParser) -> None:
    tune.add_argument("playbook", metavar="PLAYBOOK", help="a file, or a shipped one's name")
    flag = tune.add_argument_group("the edits").add_argument
    flag("--model", metavar="NAME", help="that proposes them; none: numbers are changed by chance")
    flag("--rounds", metavar="N", type=number(int, 1, 1000), default=5, help="to try (default 5)")
    flag("-o", "--output", metavar="FILE", help="for the result (default: in the bench's folder)")
    flag("--force", action="store_true", help="replace FILE if it exists")
    flag("--context", metavar="N", help="the models' context, in tokens")
    flag = tune.add_argument_group("the trials").add_argument
    listed = partial(flag, action="extend", nargs="+")
    listed("--games", "--game", metavar="GAME", help="default: starcraft or the bundled story")
    flag("--player", metavar="NAME", default="none", help="the model that plays (default: none)")
    flag("--seeds", metavar="SEEDS", default="5", help="to practise on, as in bench (default 5)")
    flag(
        "--fresh-seeds",
        metavar="N",
        type=number(int, 1, 1000),
        default=10,
        help="that an edit must also win on (default 10)",
    )
    listed("--aids", metavar="LIST", help="as in bench")
    flag("--turns", metavar="N", help="as in bench")
    flag("--scout-steps", metavar="N", help="as in bench")
    add_match_flags(tune)
    add_stage_flags(tune)


def add_results_flags(results: ArgumentParser) -> None:
    results.add_argument("bench", metavar="BENCH", nargs="?", help="a bench's name, or its folder")
    results.add_argument("--headless", action="store_true", help="no screen: print a table")
    add_output_flags(results)


def add_output_flags(command: ArgumentParser) -> None:
    flag = command.add_argument_group("results").add_argument
    flag("--csv", metavar="FILE", help="write a line for each run to FILE")
    flag(
        "--json",
        metavar="FILE",
        nargs="?",
        const=True,
        help="print one JSON object a line; with FILE, write one JSON document there instead",
    )
    flag("--force", action="store_true", help="replace FILE if it exists")
