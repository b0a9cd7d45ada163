"""How Kibitz's own reading of a story compares with Jericho's, along Jericho's walkthrough.

`python -m tests.games.adventure.agreement FOLDER` prints the totals for a folder of stories.
"""

import multiprocessing
import os
import sys
import warnings
from collections import Counter
from pathlib import Path

import jericho

from kibitz.games.adventure.commands import clean
from kibitz.games.adventure.interpreter import Interpreter
from kibitz.games.adventure.snapshots import Moment
from kibitz.games.adventure.story import read_story
from kibitz.games.adventure.vocabulary import Vocabulary


def bare_jericho(path: Path) -> tuple[jericho.FrotzEnv, list[str], int]:
    """The environment, its walkthrough (empty if it has none), and the seed for that."""
    with warnings.catch_warnings(action="ignore"):
        env = jericho.FrotzEnv(str(path))
        return env, env.get_walkthrough(), env.bindings.get("seed", 0)


def compare_all(paths: list[Path]) -> dict[str, Counter[str]]:
    # A process holds one machine, so each story gets a fresh one.
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["jericho", "pytest", "kibitz.games.adventure.interpreter"])
    with context.Pool(1, _silence_frotz, maxtasksperchild=1) as pool:
        counts = pool.map(compare, paths, chunksize=1)
    return {path.stem: count for path, count in zip(paths, counts, strict=True) if count}


def _silence_frotz() -> None:
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)


def compare(path: Path) -> Counter[str]:
    """The number of turns, and of those on which each reading agrees."""
    env, walkthrough, seed = bare_jericho(path)
    story = read_story(path)
    vocabulary = Vocabulary(story)
    interpreter = Interpreter(story, seed, trust_jericho=False)
    moment, counts = interpreter.opening, Counter[str]()
    for command in walkthrough:
        if moment.observation.done:
            break
        moves_before, our_moves_before = env.get_moves(), moment.observation.moves
        env.step(command)
        moment = interpreter.play(moment, clean(command))
        assert isinstance(moment, Moment), command
        ours = moment.observation
        # Jericho's location is whatever holds the player, which may be a boat in the room.
        holder = env.frotz_lib.get_parent(env.player_obj_num) & 0xFFFF
        counts.update(
            turns=1,
            score=int(ours.score == env.get_score()),
            moves=int(ours.moves - our_moves_before == env.get_moves() - moves_before),
            room=int(ours.state["room"] in (holder, env.frotz_lib.get_parent(holder) & 0xFFFF)),
            words=int(not vocabulary.unknown_words(command)),
        )
    return counts


if __name__ == "__main__":
    stories = compare_all(sorted(Path(sys.argv[1]).glob("*.z?")))
    total = sum(stories.values(), Counter[str]())
    print(f"{len(stories)} walkthroughs, {total['turns']} turns")
    for reading in ("score", "moves", "room", "words"):
        wrong = {name: n["turns"] - n[reading] for name, n in stories.items()}
        worst = {name: count for name, count in Counter(wrong).most_common(8) if count}
        print(f"{reading}: {total[reading] / total['turns']:.2%} agree; most misses: {worst}")
