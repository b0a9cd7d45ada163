"""The flags of `bench`, `tune` and `results`. Their values stay text: `group.py` reads them."""

from argparse import ArgumentParser, BooleanOptionalAction
from functools import partial

from kibitz.app.flags import add_server, flags_of, number

TURNS = 200
SEEDS = 3


def add_bench_flags(bench: ArgumentParser) -> None:
    about = "Every combination is a run. Repeat a flag, or list its values."
    flag = flags_of(bench, "what to run", about)
    listed = partial(flag, action="extend", nargs="+")
    listed("--games --game GAME", "names, story files, starcraft or levels (default: tidewater)")
    listed(
        "--agents --agent NAME",
        "kibitz (the default), model-led, no-variables, recall, naive, window, guide",
    )
    listed("--models --model NAME", "to play; none, the control, always runs")
    listed(
        "--aids LIST", "commas join the aids of one setting: --aids none --aids state,rewind is two"
    )
    listed(
        "--seeds SEEDS",
        f"a count (5 is seeds 1 to 5), a range (4-6) or a list (2,7); default {SEEDS}",
    )
    listed("--seed N", "this very seed, as in play")
    listed("--playbooks --playbook FILE", "playbooks; shipped is the default")
    flag("--file FILE", "a TOML file of settings; flags overrule it")

    flag = flags_of(bench, "each run")
    flag(
        "--turns N",
        f"commands to send (default {TURNS}, with no other budget; a match plays to its end), "
        "or a design's steps (default 40)",
    )
    flag("--seconds N", "a time budget, such as 90 or 10m")
    flag("--scout-steps N", "the scout's budget, in game steps")
    flag("--context N", "the model's context, in tokens")
    flag("--temperature T", "the model's temperature")
    flag("--think", "let thinking models think", action=BooleanOptionalAction)
    flag(
        "--memory FILE",
        "start from a copy of this memory.md; game: of each game's own (default: none)",
    )

    add_match_flags(bench)
    flag = flags_of(bench, "level designs", "Any of these makes levels the default game.")
    listed = partial(flag, action="extend", nargs="+")
    listed("--briefs --brief TEXT", "each is a design of its own")
    flag("--domain D", "as in level design")
    flag("--size WxH", "as in level design")
    listed("--targets --target K=V", "as in level design")
    listed("--expect K=V", "targets that score every run, and that no run sees")
    flag = flags_of(bench, "the bench")
    flag("--lead", "model: the model-led agent in place of kibitz", choices=("auto", "model"))
    flag("--no-variables", "the no-variables agent in place of kibitz")
    flag("--name NAME", "of its folder (default: one made from the settings)")
    flag("--fresh", "delete this bench's earlier runs, and start again")
    flag("--dry-run", "check everything and list the runs; play none")
    add_executor_flags(bench)
    add_output_flags(bench)


def add_match_flags(command: ArgumentParser) -> None:
    flag = flags_of(command, "StarCraft")
    flag("--levels --level LEVELS", "as 5, 1-7 or 1,4,7 (default 3)", action="extend", nargs="+")
    flag("--map NAME", "as in play")
    flag("--opponent-race RACE", "as in play")
    flag("--interval N", "game seconds between decisions")
    flag("--arena", "the practice arena, even if the game is installed", default=None)


def add_executor_flags(command: ArgumentParser) -> None:
    flag = flags_of(command, "where it runs")
    flag("--jobs -j N", "runs at once (default: one a core; timed runs alone)")
    flag("--ray ADDRESS", "a Ray cluster: auto, HEAD:6379 or ray://HEAD:10001")
    flag(
        "--ollama HOST[=N]",
        "Ollama servers, each taking N runs at once (default 1)",
        action="extend",
        nargs="+",
    )
    add_server(flag)


def add_tune_flags(tune: ArgumentParser) -> None:
    flags_of(tune)("PLAYBOOK", "a file, or a shipped one's name")
    flag = flags_of(tune, "the edits")
    flag("--model NAME", "that proposes one a round; none: only rules do")
    flag(
        "--candidates N",
        "that rules propose in a round (default 8)",
        type=number(int, 0, 100),
        default=8,
    )
    flag("--rounds N", "to try (default 5)", type=number(int, 1, 1000), default=5)
    flag("-o --output FILE", "for the result (default: in the bench's folder)")
    flag("--force", "replace FILE if it exists")
    flag("--context N", "the models' context, in tokens")
    flag = flags_of(tune, "the trials")
    listed = partial(flag, action="extend", nargs="+")
    listed("--games --game GAME", "default: starcraft or the bundled story")
    flag("--player NAME", "the model that plays (default: none)", default="none")
    flag("--seeds SEEDS", "to practise on, as in bench (default 5)", default="5")
    flag(
        "--fresh-seeds N",
        "on which a trial must judge an edit better, from 3 (default 10)",
        type=number(int, 3, 1000),
        default=10,
    )
    listed("--aids LIST", "as in bench")
    flag("--turns N", "as in bench")
    flag("--scout-steps N", "as in bench")
    add_match_flags(tune)
    add_executor_flags(tune)


def add_results_flags(results: ArgumentParser) -> None:
    flag = flags_of(results)
    flag("BENCH", "a bench's name, or its folder", nargs="?")
    flag("--headless", "no screen: print a table")
    add_output_flags(results)


def add_output_flags(command: ArgumentParser) -> None:
    flag = flags_of(command, "results")
    flag("--csv FILE", "write a line for each run to FILE")
    flag(
        "--json FILE",
        "print one JSON object a line; with FILE, write one JSON document there instead",
        nargs="?",
        const=True,
    )
    flag("--force", "replace FILE if it exists")
