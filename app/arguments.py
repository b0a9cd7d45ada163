"""The commands and their flags. docs/commands.md is generated from this."""

import argparse
from argparse import ArgumentParser
from collections.abc import Callable, Sequence
from typing import Any

from kibitz.app.bench.flags import add_bench_flags, add_results_flags, add_tune_flags
from kibitz.app.flag_types import add_server, number
from kibitz.app.level_flags import add_domain, add_output, add_terms
from kibitz.app.train.flags import add_saves, add_train_flags


class _Version(argparse.Action):
    def __call__(
        self,
        parser: ArgumentParser,
        namespace: argparse.Namespace,
        values: str | Sequence[Any] | None,
        option_string: str | None = None,
    ) -> None:
        from importlib.metadata import version

        print(f"kibitz {version('kibitz')}")
        parser.exit()


def _debug(command: ArgumentParser) -> None:
    command.add_argument(
        "--debug", action="store_true", default=argparse.SUPPRESS, help="show tracebacks"
    )


def _yes(command: ArgumentParser) -> None:
    command.add_argument(
        "--yes", action="store_true", default=argparse.SUPPRESS, help="agree to downloads"
    )


def _json(command: ArgumentParser) -> None:
    command.add_argument("--json", action="store_true", help="print one JSON object a line")


def _save(command: ArgumentParser) -> None:
    command.add_argument("save", metavar="SAVE", help="a save's name, or the path of its file")


def _branch(command: ArgumentParser) -> None:
    command.add_argument("--branch", metavar="NAME", help="a branch other than the current one")


def _embedder(flag: Callable[..., object]) -> None:
    flag(
        "--embedder",
        metavar="NAME",
        help="one of the server's models, minilm or none (default: the best at hand)",
    )


def _playing(command: ArgumentParser) -> None:
    flag = command.add_argument_group("who plays").add_argument
    flag("--model", metavar="NAME", help="the model; none: the same agent with no model")
    add_server(flag)
    flag(
        "--agent",
        metavar="NAME",
        help="kibitz (the default), or one of the game's baselines: naive, window, guide",
    )
    flag(
        "--playbook",
        metavar="FILE",
        help="a file, or one that is shipped for the game, such as rush",
    )
    flag(
        "--variables",
        action=argparse.BooleanOptionalAction,
        help="give the playbook's variables back in the next prompt (default on)",
    )
    flag(
        "--recall",
        action=argparse.BooleanOptionalAction,
        help="remind the agent of its episodes and facts (default off; villagers always recall)",
    )
    _embedder(flag)
    flag("--aids", metavar="LIST", help="none, or some of state,rewind,scout (default: state)")
    flag(
        "--scout-steps",
        metavar="N",
        type=number(int, 0, 10**12),
        help="the scout's budget for the run, in game steps (default 0: no limit)",
    )
    flag("--context", metavar="N", type=int, help="in tokens (default 8192, or the model's limit)")
    flag("--temperature", metavar="T", type=float, help="from 0 to 2 (default 0.7)")
    flag(
        "--think",
        action=argparse.BooleanOptionalAction,
        help="let a thinking model think (default off)",
    )
    flag = command.add_argument_group("how long, and how it shows").add_argument
    flag(
        "--commands",
        metavar="FILE",
        help="your own commands, one a line, played first; with no --turns or --seconds "
        "a headless run ends after them and needs no model",
    )
    flag("--turns", metavar="N", type=number(int, 0, 10**9), help="how many more turns, yours too")
    flag("--seconds", metavar="N", type=number(float, 0, 10**9), help="a time budget")
    flag(
        "--break",
        dest="breakpoints",
        metavar="WHEN",
        action="append",
        default=[],
        help="stop at: death, score, tactic, tactic:NAME, loop, invalid, memory, text:PATTERN, "
        "turn:N or a condition; may be repeated, and is kept in the save",
    )
    flag("--no-breaks", action="store_true", help="drop the save's breakpoints")
    flag("--approve", action="store_true", help="on the screen, ask before each action")
    flag("--paused", action="store_true", help="open the screen paused")
    flag("--headless", action="store_true", help="no screen: print the turns")
    flag("--json", action="store_true", help="headless, as one JSON object a line")
    _yes(command)


def _starting(command: ArgumentParser) -> None:
    command.add_argument("--save", metavar="NAME", help="a name for the new save")
    command.add_argument(
        "--seed",
        metavar="N",
        type=number(int, -(2**31), 2**31 - 1),
        help="the game's seed and the agent's (default: a random one)",
    )
    _playing(command)


def _levels(verb: Callable[[str, str], ArgumentParser]) -> None:
    design = verb("design", "have a level designed")
    add_domain(design, required=True)
    add_terms(design)
    add_output(design, "only the save")
    _starting(design)

    check = verb("check", "measure each level in a file")
    check.add_argument("file", metavar="FILE")
    add_domain(check, required=True)
    check.add_argument(
        "--seconds",
        metavar="N",
        type=number(float, 0, 10**6),
        default=5,
        help="a solver's time for each level (default 5)",
    )
    _json(check)

    play = verb("play", "play a level yourself")
    export = verb("export", "write levels in another format, or as a picture")
    for each in (play, export):
        each.add_argument("source", metavar="FILE|SAVE", help="a level file, or a design's save")
        add_domain(each, required=False)
    add_output(export, "standard output")


def _sc2_url(flag: Callable[..., object]) -> None:
    flag(
        "--sc2-url", metavar="URL", help="attach to a running client, as ws://127.0.0.1:8167/sc2api"
    )


def _match(command: ArgumentParser) -> None:
    flag = command.add_argument_group("StarCraft").add_argument
    flag("--level", metavar="N", type=int, help="1 to 10, or to 7 in the arena (default 3)")
    flag("--map", metavar="NAME", help="all or part of its name (default: Simple64, or the first)")
    flag(
        "--opponent-race",
        metavar="RACE",
        type=str.lower,
        help="protoss (the default), terran, zerg or random",
    )
    flag(
        "--arena",
        action="store_true",
        default=None,
        help="the practice arena, even if the game is installed",
    )
    _sc2_url(flag)
    flag(
        "--realtime",
        action="store_true",
        default=None,
        help="the match waits for no model and no pause",
    )
    flag("--interval", metavar="N", type=int, help="game seconds between decisions (default 10)")


def _outside(command: ArgumentParser, *, is_new: bool) -> None:
    flag = command.add_argument_group("another program").add_argument
    flag("--exec", metavar="COMMAND", help="a line-based game to run in a pseudo-terminal")
    flag("--window", metavar="TITLE", help="a game in an X11 window, by all or part of its title")
    if not is_new:
        return
    flag("--score", metavar="PATTERN", help="a regular expression whose group is the score")
    flag("--score-command", metavar="TEXT", help="typed after each turn, to have the score said")
    flag("--prompt", metavar="PATTERN", help="how the text ends when the game waits for a line")
    flag(
        "--quiet",
        metavar="N",
        type=number(float, 0.05, 60),
        help="seconds of silence that end an answer (default 0.5)",
    )
    flag("--language", metavar="CODE", help="of the game, as Tesseract names it (default: eng)")
    flag(
        "--repeatable",
        action="store_true",
        default=None,
        help="the same lines always get the same answers, so it can rewind by replay",
    )


def _debugging(on_save: Callable[[str, str], ArgumentParser]) -> None:
    replay = on_save("replay", "watch a save again; it needs no model and no story file")
    _branch(replay)
    replay.add_argument(
        "--speed", metavar="N", type=number(float, 0.01, 10**6), help="turns a second (default 1)"
    )
    replay.add_argument("--at", metavar="N", type=int, help="open paused at this turn")

    fork = on_save("fork", "start a branch after a turn, and make it the current one")
    fork.add_argument("--at", metavar="N", type=int, required=True, help="the last turn to keep")
    fork.add_argument("--name", metavar="NAME", default="", help="a name for the new branch")
    fork.add_argument("--keep-learned", action="store_true", help="keep what was learned since")
    fork.add_argument("--keep-options", action="store_true", help="keep today's model and playbook")
    _branch(fork)
    _json(fork)

    branches = on_save("branches", "print the tree of branches")
    branches.add_argument("--rename", nargs=2, metavar="NAME", help="the old name and the new")
    _json(branches)

    compare = on_save("compare", "say where two branches part, and what differed there")
    compare.add_argument("left", metavar="BRANCH")
    compare.add_argument("right", metavar="OTHER", nargs="?", help="default: the current one")
    _json(compare)

    verify = on_save("verify", "replay the actions and check that the game answers the same")
    _branch(verify)
    verify.add_argument("--story", metavar="FILE", help="replay on this file, even if it differs")
    _sc2_url(verify.add_argument)
    _json(verify)

    export = on_save("export", "write a branch as Markdown, JSON lines or one HTML page")
    export.add_argument(
        "--format", choices=("md", "html", "jsonl"), help="default: by FILE's ending, else md"
    )
    export.add_argument("-o", "--output", metavar="FILE", help="default: standard output")
    export.add_argument("--force", action="store_true", help="replace FILE if it exists")
    _branch(export)


def parser() -> ArgumentParser:
    top = ArgumentParser(
        prog="kibitz",
        description="Watch a local model play a game. Pause it, edit its memory, take over. "
        "With no command, Kibitz opens its home screen.",
    )
    top.set_defaults(module="home", yes=False)
    top.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    add_server(top.add_argument)
    _debug(top)
    commands = top.add_subparsers(title="commands", metavar="COMMAND")

    def command(name: str, summary: str, under: Any = commands) -> ArgumentParser:
        made: ArgumentParser = under.add_parser(name, help=summary, description=summary)
        if under is commands:
            made.set_defaults(module=name)
        _debug(made)
        return made

    def group(name: str, summary: str, *, required: bool = False) -> Any:
        return command(name, summary).add_subparsers(dest="verb", metavar="VERB", required=required)

    play = command("play", "start a game")
    play.add_argument(
        "game",
        metavar="GAME",
        nargs="?",
        help="a story file, a name, starcraft or village (default: the bundled story)",
    )
    play.add_argument(
        "--world", metavar="FILE", help="for the village: a file, eelmouth (the default) or mill"
    )
    _starting(play)
    _match(play)
    _outside(play, is_new=True)

    def on_save(name: str, summary: str) -> ArgumentParser:
        made = command(name, summary)
        _save(made)
        return made

    resume = on_save("resume", "go on from a save's last turn")
    _branch(resume)
    resume.add_argument("--story", metavar="FILE", help="where the story file is, if it has moved")
    _sc2_url(resume.add_argument)
    _playing(resume)
    _outside(resume, is_new=False)

    _json(command("saves", "list the saves"))
    show = on_save("show", "print the turns of a branch")
    _branch(show)
    _json(show)
    _debugging(on_save)

    level = group("level", "design, check, play and export game levels", required=True)
    _levels(lambda name, summary: command(name, summary, level))

    bench = command("bench", "measure games, agents, models and aids over several seeds")
    add_bench_flags(bench)
    _yes(bench)
    others = bench.add_subparsers(dest="verb", metavar="OTHER", title="other benches")
    recall = command("recall", "measure memory's recall on a LoCoMo file", others)
    recall.add_argument("file", metavar="FILE")
    village = command("village", "play the village's scenarios, and give their rates", others)
    village.add_argument("--model", metavar="NAME", help="beside none, which always runs")
    village.add_argument(
        "--runs", metavar="N", type=number(int, 1, 1000), default=5, help="default 5"
    )
    for each in (recall, village):
        each.set_defaults(module="bench_memory")
        _embedder(each.add_argument)
        add_server(each.add_argument)
        _json(each)
        _yes(each)
    picks = command("picks", "how often models pick the scout's command among six", others)
    picks.set_defaults(module="bench_picks")
    add_saves(picks)
    picks.add_argument("--models", "--model", metavar="NAME", action="append", help="to test")
    add_server(picks.add_argument)
    picks.add_argument(
        "--most", metavar="N", type=number(int, 1, 10**6), help="questions from each route"
    )
    train = command("train", "teach a model from saves, and import it into Ollama")
    add_train_flags(train)
    tune = command("tune", "improve a playbook: a model proposes edits, and the bench tries them")
    add_tune_flags(tune)
    for each in (picks, train, tune):
        _json(each)
        _yes(each)
    add_results_flags(command("results", "see what benches measured, and open their runs"))

    games = group("games", "list the games, or download one")
    command("list", "list the games", games)
    get = command("get", "download the MIT-licensed release of a Zork", games)
    get.add_argument("name", metavar="NAME", help="zork1, zork2 or zork3")
    _yes(get)
    _sc2_url(command("maps", "list StarCraft II's maps", games).add_argument)

    listing = command("models", "list the models, or download one")
    models = listing.add_subparsers(dest="verb", metavar="VERB")
    installed = command("list", "list the installed models", models)
    _yes(installed)
    for each in (listing, installed):
        add_server(each.add_argument)
    pull = command("pull", "download a model from Ollama's library", models)
    pull.add_argument("name", metavar="NAME", nargs="?", help="default: qwen3.5:4b")
    _yes(pull)
    import_ = command("import", "import a small model from Hugging Face", models)
    import_.add_argument(
        "repo", metavar="REPO", nargs="?", help="default: HuggingFaceTB/SmolLM2-360M-Instruct"
    )
    _yes(import_)

    playbook = group("playbook", "check a playbook, or print a shipped one", required=True)
    command("check", "validate a playbook", playbook).add_argument("file", metavar="FILE")
    command("show", "print a shipped playbook, to start your own from", playbook).add_argument(
        "name",
        metavar="NAME",
        nargs="?",
        default="adventurer",
        help="adventurer (the default), balanced, designer, villager or another shipped one",
    )

    world = group("world", "check a village's world, or print a shipped one", required=True)
    command("check", "validate a world", world).add_argument("file", metavar="FILE")
    command("show", "print a shipped world, to start your own from", world).add_argument(
        "name", metavar="NAME", nargs="?", default="mill", help="mill (the default) or eelmouth"
    )

    serve = command("serve", "show the app in a browser, on this machine only")
    serve.add_argument(
        "--port", metavar="N", type=number(int, 0, 65535), default=8000, help="default 8000"
    )
    serve.add_argument(
        "command",
        metavar="COMMAND",
        nargs=argparse.REMAINDER,
        help="such as play zork1 (default: the home screen)",
    )

    doctor = command("doctor", "check the set-up, and say how to fix it")
    doctor.add_argument("--model", metavar="NAME", help="also measure this model")
    add_server(doctor.add_argument)
    doctor.add_argument(
        "--starcraft", action="store_true", help="play one game minute of StarCraft II instead"
    )
    _sc2_url(doctor.add_argument)
    doctor.add_argument("--map", metavar="NAME", help="for that minute")
    doctor.add_argument(
        "--arena", action="store_true", default=None, help="play it in the practice arena"
    )
    _json(doctor)
    return top
