"""Searches of the bundled game, checked by playing what they find."""

import threading
from contextlib import closing

import pytest

from kibitz.agents.adventure.strategy.repertoire import REPERTOIRE
from kibitz.games.adventure.bundled import BUNDLED
from kibitz.games.adventure.game import Adventure
from kibitz.games.adventure.scout import archive, knowledge, ladder, planner, pool
from kibitz.games.adventure.scout.scout import Scout
from kibitz.games.adventure.story import read_story
from kibitz.games.errors import GameError
from kibitz.games.protocol import GameSpec
from tests.games.adventure.playing import TIDEWATER, WALKTHROUGH, play
from tests.games.adventure.scout.replaying import assert_replays

STEPS = 1500


@pytest.fixture(scope="module")
def scout():
    with closing(Adventure(GameSpec("adventure", str(BUNDLED), 1))) as game:
        yield game.scout(REPERTOIRE)


def test_it_scores_from_nothing_and_its_routes_replay(scout, tidewater):
    heard = []
    findings = scout.search([], 6 * STEPS, progress=heard.append)

    assert findings.best.score > 0
    assert 5 * STEPS < findings.steps <= 6 * STEPS
    assert 0 < heard[-1].steps <= findings.steps
    assert heard[-1].rooms > 1
    assert findings.onward
    for route in (findings.best, *findings.onward):
        assert_replays(tidewater, route)


def test_onward_routes_begin_with_the_line(scout, tidewater):
    line = tuple(WALKTHROUGH[:2])
    score = play(tidewater, *line).score

    findings = scout.search(line, STEPS, onward=True)

    assert findings.onward
    for route in findings.onward:
        assert route.commands[: len(line)] == line
        assert len(route.commands) > len(line)
        assert route.score >= score
        assert_replays(tidewater, route)


def test_a_chain_of_ideas_is_followed_to_the_victory(scout, tidewater):
    line, ideas = WALKTHROUGH[:-3], ["save", "\\w", *WALKTHROUGH[-3:]]

    best = scout.search(line, 600, ideas=ideas).best

    assert (best.score, best.won) == (tidewater.info.max_score, True)
    assert_replays(tidewater, best)


def test_a_line_costs_steps_only_once(scout):
    stopped = threading.Event()
    stopped.set()
    line = ["wait", "look", *WALKTHROUGH[:10]]

    first = scout.search(line, STEPS, stop=stopped)
    again = scout.search(["north", "restart", *line], STEPS, stop=stopped)

    assert first.steps >= len(line)
    assert again.steps == 0


def test_stop_ends_an_endless_search(scout, tidewater):
    stop = threading.Event()

    findings = scout.search([], 10**9, stop=stop, progress=lambda _: stop.set())

    assert 0 < findings.steps < 20_000
    assert_replays(tidewater, findings.best)


@pytest.mark.parametrize("steps", [0, 1, 70, 200])
def test_a_small_budget_is_kept(scout, steps):
    assert scout.search(["look"] * 300, steps).steps <= steps


def test_any_number_of_workers_find_the_same(monkeypatch):
    # So that workers also catch up from summaries, and low scores are dropped.
    monkeypatch.setattr(pool, "UPDATES_PER_SUMMARY", 2)
    monkeypatch.setattr(ladder, "MOST_STATES", 12)
    monkeypatch.setattr(planner, "PATIENCE", 1)
    results = []
    for workers in (1, 3):
        monkeypatch.setenv("PYTHONHASHSEED", str(workers))
        monkeypatch.setenv("KIBITZ_CORES", str(workers))
        with closing(Scout(read_story(TIDEWATER), 1, REPERTOIRE)) as scout:
            findings = [scout.search([], 40_000), scout.search(WALKTHROUGH[:2], 1600)]
            results.append((findings, scout.pool.known))
            assert scout.archive.side.number
            assert 0 < sum(map(len, scout.archive.ladder.by_score.values())) <= 12

    assert results[0] == results[1]


def test_a_long_search_keeps_more_cores_busy_and_its_tables_bounded(monkeypatch):
    monkeypatch.setenv("KIBITZ_CORES", "10")
    monkeypatch.setattr(planner, "JOB_STEPS", 20)
    monkeypatch.setattr(archive, "MOST_STATES", 30)
    monkeypatch.setattr(ladder, "MOST_STATES", 10)
    monkeypatch.setattr(planner, "MOST_ENTRIES", 100)
    with closing(Scout(read_story(TIDEWATER), 1, REPERTOIRE)) as scout:
        scout.search([], 30_000)

        assert len(scout.pool.workers) == 10
        kept = scout.archive
        always = kept.rooms + len(kept.points) + len(kept.progress) + len(kept.endings)
        assert len(kept.states) <= 2 * 30 + 2 * 10 + always
        assert all(fact in scout.pool.known.records for fact in (*kept.progress, *kept.points))
        scout.search(["north"], 0)
        assert not any(fact[0] == knowledge.Kind.ONWARD for fact in scout.pool.known.records)


def test_knowledge_forgets_the_older_half_of_a_full_table(monkeypatch):
    monkeypatch.setattr(knowledge, "MOST_ENTRIES", 4)
    known = knowledge.Knowledge()
    for reply in range(5):
        known.merge(knowledge.Knowledge(replies={reply: 1}))
    assert list(known.replies) == [2, 3, 4]


def test_with_no_engine_it_says_how_to_build_one(monkeypatch):
    monkeypatch.setattr(pool, "is_built", lambda: False)
    scout = Scout(read_story(TIDEWATER), 1, REPERTOIRE)
    with closing(scout), pytest.raises(GameError, match="python3-dev"):
        scout.search([], 100)
