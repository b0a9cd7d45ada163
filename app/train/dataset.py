"""From the saves and lines that the user named to a dataset."""

from argparse import Namespace
from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from kibitz.agents.kinds import kind_named
from kibitz.agents.options import Options
from kibitz.agents.runner.loading import spec_of
from kibitz.agents.training import voices
from kibitz.agents.training.examples import LINES, ROUTES, SOURCES, Dataset
from kibitz.agents.training.mining import Miner
from kibitz.agents.training.routes import route_examples, steps_of
from kibitz.app import villages
from kibitz.app.bench.folder import find_bench, read_bench
from kibitz.app.launching import Launcher
from kibitz.app.settings import Settings
from kibitz.app.terminal import say
from kibitz.core.errors import BadInput
from kibitz.core.plaintext import suggestion
from kibitz.games.protocol import GameSpec
from kibitz.saves.save import Save, find_save
from kibitz.saves.textfile import read_text

_MOST_LINES_BYTES = 1024 * 1024
_OF_PLAY = tuple(each for each in SOURCES if each != LINES)


def chosen_saves(arguments: Namespace, settings: Settings) -> list[Path]:
    Options(context=arguments.context)
    paths = [find_save(settings.saves, name) for name in arguments.saves]
    for name in arguments.bench:
        bench = read_bench(find_bench(settings.benches, name))
        paths += [bench.save(run) for run in bench.runs if bench.status(run) == "finished"]
    return list(dict.fromkeys(path.resolve() for path in paths))


def opened(paths: Sequence[Path], settings: Settings) -> Iterator[tuple[Save, GameSpec]]:
    """Each with its game as it is found today."""
    for at, path in enumerate(paths, 1):
        say(f"Reading {path.stem} ({at} of {len(paths)})")
        with Save.read(path) as save:
            spec = spec_of(save)
            if kind_named(spec.kind).needs_game:
                spec = replace(spec, source=Launcher(settings).source_today(spec))
            yield save, spec


def _sources(text: str | None) -> Collection[str]:
    names = [name.strip().lower() for name in (text or "").split(",") if name.strip()]
    for name in names:
        if name not in _OF_PLAY:
            raise BadInput("No such source", f"--use has no {name}. {suggestion(name, _OF_PLAY)}")
    return names or _OF_PLAY


async def gather(arguments: Namespace, settings: Settings) -> Dataset:
    paths = chosen_saves(arguments, settings)
    if arguments.voice is None and (arguments.lines or arguments.world):
        raise BadInput("Whose lines?", "Name the character: --voice mara.")
    if not paths and not arguments.lines:
        raise BadInput(
            "Nothing to learn from",
            "Name some saves (`kibitz saves` lists them), a --bench, or a --voice with --lines.",
        )
    if arguments.voice is not None:
        return await _voice(arguments, paths, settings)
    dataset, sources = Dataset(), _sources(arguments.use)
    for save, spec in opened(paths, settings):
        with ExitStack() as stack:
            miner = Miner(save, spec, save.timeline.branches.current(), stack)
            dataset.add([each async for each in miner.examples(sources)])
        if ROUTES in sources:
            dataset.add(route_examples(await steps_of(save, spec, arguments.context)))
    if not dataset.chats:
        raise BadInput(
            "The dataset is empty",
            f"Those saves have no {', '.join(sources)}. Take over and play some turns, reject or "
            "edit a model's with --approve, or let the scout play: --aids state,rewind,scout.",
        )
    return dataset


async def _voice(arguments: Namespace, paths: Sequence[Path], settings: Settings) -> Dataset:
    dataset, name = Dataset(), arguments.voice
    if arguments.lines:
        spec = villages.village_spec(arguments.world or villages.NAME, 1)
        text = read_text(Path(arguments.lines), "file of lines", _MOST_LINES_BYTES)
        lines = voices.read_lines(text, arguments.lines)
        dataset.add(await voices.voice_examples(spec, voices.character_named(spec, name), lines))
    for save, spec in opened(paths, settings):
        if spec.kind != villages.NAME:
            raise BadInput("That is no village", f"{save.name} has no characters' lines.")
        who = voices.character_named(spec, name)
        dataset.add(await voices.voice_examples(spec, who, list(voices.lines_in(save, who))))
    if not dataset.chats:
        raise BadInput(
            "The dataset is empty",
            f"{name} has no lines there. Write some for --lines, or `become {name}` and talk.",
        )
    return dataset
