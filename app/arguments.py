"""The commands and their flags. docs/commands.md is generated from this."""

from argparse import REMAINDER, SUPPRESS, Action, ArgumentParser, BooleanOptionalAction
from functools import partial
from typing import Any

from kibitz.app.bench.flags import add_bench_flags, add_results_flags, add_tune_flags
from kibitz.app.flags import Flag, add_server, flags_of, number
from kibitz.app.train.flags import add_saves, add_train_flags

_DOMAINS = "binary, door, zelda, sokoban, loderunner or mario"


def parser() -> ArgumentParser:
    top = ArgumentParser(
        prog="kibitz",
        description="Watch a local model play a game. Pause it, edit its memory, take over. "
        "With no command, Kibitz opens its home screen.",
    )
    top.set_defaults(run="home", yes=False)
    flag = flags_of(top)
    flag("--version", "show the version and exit", action=_Version, nargs=0)
    add_server(flag)
    _debug(flag)
    commands = top.add_subparsers(title="commands", metavar="COMMAND")
    for add in (_play, _saves, _debugging, _level, _bench, _downloads, _files, _serve_and_doctor):
        add(commands)
    for name, command in commands.choices.items():
        command.set_defaults(run=name)
    return top


class _Version(Action):
    def __call__(self, parser: ArgumentParser, *_: Any, **__: Any) -> None:
        from importlib.metadata import version

        print(f"kibitz {version('kibitz')}")
        parser.exit()


def _command(commands: Any, name: str, summary: str) -> tuple[ArgumentParser, Flag]:
    command = commands.add_parser(name, help=summary, description=summary)
    _debug(flag := flags_of(command))
    return command, flag


def _on_save(commands: Any, name: str, summary: str) -> tuple[ArgumentParser, Flag]:
    command, flag = _command(commands, name, summary)
    flag("SAVE", "a save's name, or the path of its file")
    return command, flag


def _verbs(commands: Any, name: str, summary: str, *, required: bool = True) -> Any:
    command, _ = _command(commands, name, summary)
    return command.add_subparsers(dest="verb", metavar="VERB", required=required)


def _debug(flag: Flag) -> None:
    flag("--debug", "show tracebacks", default=SUPPRESS)


def _yes(flag: Flag) -> None:
    flag("--yes", "agree to downloads", default=SUPPRESS)


def _json(flag: Flag) -> None:
    flag("--json", "print one JSON object a line")


def _branch(flag: Flag) -> None:
    flag("--branch NAME", "a branch other than the current one")


def _embedder(flag: Flag) -> None:
    flag(
        "--embedder NAME", "one of the server's models, minilm or none (default: the best at hand)"
    )


def _sc2_url(flag: Flag) -> None:
    flag("--sc2-url URL", "attach to a running client, as ws://127.0.0.1:8167/sc2api")


def _brief(flag: Flag) -> None:
    flag("--brief TEXT", "a strategy, as: hold two bases, go air, attack at 150 supply")


def _play(commands: Any) -> None:
    play, flag = _command(commands, "play", "start a game")
    flag(
        "GAME", "a story file, a name, starcraft or village (default: the bundled story)", nargs="?"
    )
    flag("--world FILE", "for the village: a file, eelmouth (the default) or mill")
    _starting(play)

    flag = flags_of(play, "StarCraft")
    _brief(flag)
    flag("--level N", "1 to 10 (default 3)", type=int)
    flag("--map NAME", "all or part of its name (default: Simple64, or the first)")
    flag("--opponent-race RACE", "protoss (the default), terran, zerg or random", type=str.lower)
    flag("--arena", "the practice arena, even if the game is installed", default=None)
    _sc2_url(flag)
    flag("--realtime", "the match waits for no model and no pause", default=None)
    flag("--interval N", "game seconds between decisions (default 10)", type=int)

    flag = _another_program(play)
    flag("--score PATTERN", "a regular expression whose group is the score")
    flag("--score-command TEXT", "typed after each turn, to have the score said")
    flag("--prompt PATTERN", "how the text ends when the game waits for a line")
    flag(
        "--quiet N",
        "seconds of silence that end an answer (default 0.5)",
        type=number(float, 0.05, 60),
    )
    flag("--language CODE", "of the game, as Tesseract names it (default: eng)")
    flag(
        "--repeatable",
        "the same lines always get the same answers, so it can rewind by replay",
        default=None,
    )

    resume, flag = _on_save(commands, "resume", "go on from a save's last turn")
    _branch(flag)
    flag("--story FILE", "where the story file is, if it has moved")
    _sc2_url(flag)
    _brief(flag)
    _playing(resume)
    _another_program(resume)


def _another_program(command: ArgumentParser) -> Flag:
    flag = flags_of(command, "another program")
    flag("--exec COMMAND", "a line-based game to run in a pseudo-terminal")
    flag("--window TITLE", "a game in an X11 window, by all or part of its title")
    return flag


def _starting(command: ArgumentParser) -> None:
    flag = flags_of(command)
    flag("--save NAME", "a name for the new save")
    flag(
        "--seed N",
        "the game's seed and the agent's (default: a random one)",
        type=number(int, -(2**31), 2**31 - 1),
    )
    _playing(command)


def _who_plays(command: ArgumentParser, title: str) -> Flag:
    flag = flags_of(command, title)
    on_or_off = partial(flag, action=BooleanOptionalAction)
    flag("--model NAME", "the model; none: the same agent with no model")
    add_server(flag)
    flag(
        "--agent NAME", "kibitz (the default), or one of the game's baselines: naive, window, guide"
    )
    flag(
        "--lead WHO",
        "in a text game or a match; auto (the default): code plays, and asks the model small "
        "questions; model: the model is asked at every turn",
        type=str.lower,
    )
    flag("--playbook FILE", "a file, or one that is shipped for the game, such as rush")
    on_or_off("--variables", "give the playbook's variables back in the next prompt (default on)")
    on_or_off(
        "--recall",
        "remind the agent of its episodes and facts (default off; villagers always recall)",
    )
    _embedder(flag)
    flag("--aids LIST", "none, or some of state,rewind,scout (default: state)")
    flag(
        "--scout-steps N",
        "the scout's budget for the run, in game steps (default 0: no limit)",
        type=number(int, 0, 10**12),
    )
    flag("--context N", "in tokens (default 8192, or the model's limit)", type=int)
    flag("--temperature T", "from 0 to 2 (default 0.7)", type=float)
    on_or_off("--think", "let a thinking model think (default off)")
    return flag


def _playing(command: ArgumentParser) -> None:
    _who_plays(command, "who plays")
    flag = flags_of(command, "how long, and how it shows")
    flag(
        "--commands FILE",
        "your own commands, one a line, played first; with no --turns or --seconds "
        "a headless run ends after them and needs no model",
    )
    flag("--turns N", "how many more turns, yours too", type=number(int, 0, 10**9))
    flag("--seconds N", "a time budget", type=number(float, 0, 10**9))
    flag(
        "--break WHEN",
        "stop at: death, score, tactic, tactic:NAME, loop, invalid, memory, text:PATTERN, "
        "turn:N or a condition; may be repeated, and is kept in the save",
        dest="breakpoints",
        action="append",
        default=[],
    )
    flag("--no-breaks", "drop the save's breakpoints")
    flag("--approve", "on the screen, ask before each action")
    flag("--paused", "open the screen paused")
    flag("--headless", "no screen: print the turns")
    flag("--json", "headless, as one JSON object a line")
    _yes(flags_of(command))


def _saves(commands: Any) -> None:
    _, flag = _command(commands, "saves", "list the saves")
    _json(flag)

    _, flag = _on_save(commands, "show", "print the turns of a branch")
    _branch(flag)
    _json(flag)

    _, flag = _on_save(
        commands, "replay", "watch a save again; it needs no model and no story file"
    )
    _branch(flag)
    flag("--speed N", "turns a second (default 1)", type=number(float, 0.01, 10**6))
    flag("--at N", "open paused at this turn", type=int)

    _, flag = _on_save(commands, "fork", "start a branch after a turn, and make it the current one")
    flag("--at N", "the last turn to keep", type=int, required=True)
    flag("--name NAME", "a name for the new branch", default="")
    flag("--keep-learned", "keep what was learned since")
    flag("--keep-options", "keep today's model and playbook")
    _branch(flag)
    _json(flag)

    _, flag = _on_save(commands, "branches", "print the tree of branches")
    flag("--rename NAME", "the old name and the new", nargs=2)
    _json(flag)

    _, flag = _on_save(commands, "compare", "say where two branches part, and what differed there")
    flag("BRANCH", dest="left")
    flag("OTHER", "default: the current one", dest="right", nargs="?")
    _json(flag)

    _, flag = _on_save(
        commands, "verify", "replay the actions and check that the game answers the same"
    )
    _branch(flag)
    flag("--story FILE", "replay on this file, even if it differs")
    _sc2_url(flag)
    _json(flag)

    _, flag = _on_save(
        commands, "export", "write a branch as Markdown, JSON lines or one HTML page"
    )
    flag("--format", "default: by FILE's ending, else md", choices=("md", "html", "jsonl"))
    flag("-o --output FILE", "default: standard output")
    flag("--force", "replace FILE if it exists")
    _branch(flag)


def _debugging(commands: Any) -> None:
    _, flag = _on_save(commands, "problems", "list where a run went wrong: loops, stalls, deaths")
    _branch(flag)
    _json(flag)

    trial, flag = _on_save(
        commands, "trial", "play on from a turn with a change and without, and judge the change"
    )
    flag("--at N", "play goes on after this turn (default: the last)", type=int)
    flag("--runs K", "on each side, from 3 (default 10)", type=int, default=10)
    flag("--turns T", "of each run (default 80, or a whole match)", type=number(int, 1, 10**9))
    flag(
        "--measure",
        "a run's best score (the default), or its final one, which counts losses and deaths",
        choices=("best", "final"),
    )
    flag("--seed N", "of the first pair of runs (default 1)", type=number(int, 0, 10**6), default=1)
    _branch(flag)
    flag("--story FILE", "where the story file is, if it has moved")
    _jobs(flag)
    _json(flag)
    _yes(flag)
    flag = _who_plays(trial, "the change")
    _memory(flag)
    flag("--hint TEXT", "whispered before the first turn")
    flag("--commands FILE", "your own commands, played first")

    _cases(_verbs(commands, "case", "keep moments with what should happen there, and check them"))

    _, flag = _command(commands, "search", "find text in the turns and memories of every save")
    flag("TEXT", "in any case", nargs="+")
    flag("--save SAVE", "only in this one")
    flag("--limit N", "the most turns to list (default: all)", type=number(int, 1, 10**9))
    flag("--open", "list them on the screen, where enter opens one")
    _json(flag)


def _jobs(flag: Flag) -> None:
    flag("--jobs -j N", "runs at once (default: one a core)", type=number(int, 1, 4096))


def _memory(flag: Flag) -> None:
    flag("--memory FILE", "the parts of memory.md that it has; with no heading, Pinned")


def _cases(verbs: Any) -> None:
    _, flag = _on_save(verbs, "add", "keep a moment of a save as a case")
    flag("--at N", "play goes on after this turn (default: the last)", type=int)
    flag("--name NAME", "of the case", required=True)
    flag("--expect PATTERN", "a command or an answer must match it, in any case", default="")
    flag("--never PATTERN", "no command and no answer may match it", default="")
    flag("--turns T", "to look at (default 10)", type=number(int, 1, 10**6), default=10)
    flag(
        "--seed N",
        "as a trial's (default 0: the save's own luck)",
        type=number(int, 0, 10**6),
        default=0,
    )
    flag("--force", "replace a case of that name")
    _branch(flag)
    _json(flag)

    run, flag = _command(verbs, "run", "play the cases with today's model, memory and playbook")
    flag("NAME", "default: all", dest="names", nargs="*")
    flag("--runs K", "of each; most must pass (default 1)", type=number(int, 1, 1000), default=1)
    _jobs(flag)
    _json(flag)
    _yes(flag)
    _memory(_who_plays(run, "in place of today's"))

    _, flag = _command(verbs, "list", "list the cases")
    _json(flag)
    _, flag = _command(verbs, "remove", "delete a case")
    flag("NAME")


def _level(commands: Any) -> None:
    verbs = _verbs(commands, "level", "design, check, play and export game levels")
    design, flag = _command(verbs, "design", "have a level designed")
    _domain(flag, required=False)
    _design_terms(flags_of(design, "what is asked for"))
    _level_output(flag, "only the save")
    _starting(design)

    _, flag = _command(verbs, "check", "measure each level in a file")
    flag("FILE")
    _domain(flag, required=True)
    flag(
        "--seconds N",
        "a solver's time for each level (default 5)",
        type=number(float, 0, 10**6),
        default=5,
    )
    _json(flag)

    _, play = _command(verbs, "play", "play a level yourself")
    _, export = _command(verbs, "export", "write levels in another format, or as a picture")
    for flag in (play, export):
        flag("FILE|SAVE", "a level file, or a design's save", dest="source")
        _domain(flag, required=False)
    _level_output(export, "standard output")


def _domain(flag: Flag, *, required: bool) -> None:
    flag("--domain D", _DOMAINS, required=required)
    flag("--index N", "which level of the file, from 1", type=int)


def _level_output(flag: Flag, default: str) -> None:
    flag("-o --output FILE", f"where the level goes (default: {default})")
    flag(
        "--format",
        "default: by FILE's ending, else xsb for Sokoban and plain for the rest",
        choices=("plain", "vglc", "xsb", "sok", "slc", "rle", "boxoban", "png"),
    )
    flag("--force", "replace FILE if it exists")


def _design_terms(flag: Flag) -> None:
    flag(
        "--target K=V",
        "a metric and its value or bound, as path=64 or 'walls<=30'; may be repeated",
        dest="targets",
        action="extend",
        nargs="+",
    )
    flag("--brief TEXT", "what the level should be like, in words; it can give the domain and size")
    flag("--size WxH", "up to 64x64, or 400x16 for mario (default: the domain's)")
    flag("--from FILE", "start from this level", dest="start")
    flag("--tolerance N", "per cent by which a target may be missed (default 10)")
    flag("--accept", "which edits are kept (default greedy)", choices=("greedy", "annealing"))
    flag("--changes N", "the most tiles to change, as 50 or 30%% (default: all)")
    flag("--steps N", "the most edits (default 40, or --turns if more)", type=int)
    flag(
        "--search",
        "let the designer use the local search (default on)",
        action=BooleanOptionalAction,
    )


def _bench(commands: Any) -> None:
    bench, flag = _command(
        commands, "bench", "measure games, agents, models and aids over several seeds"
    )
    add_bench_flags(bench)
    _yes(flag)
    _other_benches(bench.add_subparsers(dest="verb", metavar="OTHER", title="other benches"))

    train, flag = _command(commands, "train", "teach a model from saves, and import it into Ollama")
    add_train_flags(train)
    _json(flag)
    _yes(flag)

    tune, flag = _command(
        commands, "tune", "improve a playbook: edits are put on trial, and kept if judged better"
    )
    add_tune_flags(tune)
    _json(flag)
    _yes(flag)

    results, _ = _command(commands, "results", "see what benches measured, and open their runs")
    add_results_flags(results)


def _other_benches(verbs: Any) -> None:
    recall, flag = _command(verbs, "recall", "measure memory's recall on a LoCoMo file")
    flag("FILE")

    village, flag = _command(verbs, "village", "play the village's scenarios, and give their rates")
    flag("--model NAME", "beside none, which always runs")
    flag("--runs N", "default 5", type=number(int, 1, 1000), default=5)

    for command in (recall, village):
        for add in (_embedder, add_server, _json, _yes):
            add(flags_of(command))

    picks, flag = _command(verbs, "picks", "how often models pick the scout's command among six")
    add_saves(picks)
    flag("--models --model NAME", "to test", action="append")
    add_server(flag)
    flag("--most N", "questions from each route", type=number(int, 1, 10**6))
    _json(flag)
    _yes(flag)
    for name, command in verbs.choices.items():
        command.set_defaults(run=name)


def _downloads(commands: Any) -> None:
    verbs = _verbs(commands, "games", "list the games, or download one", required=False)
    _command(verbs, "list", "list the games")
    _, flag = _command(verbs, "get", "download the MIT-licensed release of a Zork")
    flag("NAME", "zork1, zork2 or zork3")
    _yes(flag)
    _, flag = _command(verbs, "maps", "list StarCraft II's maps")
    _sc2_url(flag)

    verbs = _verbs(commands, "models", "list the models, or download one", required=False)
    add_server(flags_of(commands.choices["models"]))
    _, flag = _command(verbs, "list", "list the installed models")
    _yes(flag)
    add_server(flag)
    _, flag = _command(verbs, "pull", "download a model from Ollama's library")
    flag("NAME", "default: qwen3.5:4b", nargs="?")
    _yes(flag)
    _, flag = _command(verbs, "import", "import a small model from Hugging Face")
    flag("REPO", "default: HuggingFaceTB/SmolLM2-360M-Instruct", nargs="?")
    _yes(flag)


def _files(commands: Any) -> None:
    verbs = _verbs(commands, "playbook", "check a playbook, or print a shipped one")
    _, flag = _command(verbs, "check", "validate a playbook")
    flag("FILE")
    _, flag = _command(verbs, "show", "print a shipped playbook, to start your own from")
    about = "adventurer (the default), balanced, designer, villager or another shipped one"
    flag("NAME", about, nargs="?", default="adventurer")

    verbs = _verbs(commands, "world", "check a village's world, or print a shipped one")
    _, flag = _command(verbs, "check", "validate a world")
    flag("FILE")
    _, flag = _command(verbs, "show", "print a shipped world, to start your own from")
    flag("NAME", "mill (the default) or eelmouth", nargs="?", default="mill")


def _serve_and_doctor(commands: Any) -> None:
    _, flag = _command(commands, "serve", "show the app in a browser, on this machine only")
    flag("--port N", "default 8000", type=number(int, 0, 65535), default=8000)
    flag("COMMAND", "such as play zork1 (default: the home screen)", nargs=REMAINDER)

    _, flag = _command(commands, "doctor", "check the set-up, and say how to fix it")
    flag("--model NAME", "also measure this model")
    add_server(flag)
    flag("--starcraft", "play one game minute of StarCraft II instead")
    _sc2_url(flag)
    flag("--map NAME", "for that minute")
    flag("--arena", "play it in the practice arena", default=None)
    _json(flag)
