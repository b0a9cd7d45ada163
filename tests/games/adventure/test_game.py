import subprocess
import sys

import pytest

from kibitz.games.adventure import bundled, libfrotz
from kibitz.games.errors import BadGame, GameError
from kibitz.games.protocol import Action, Legal
from tests.games.adventure.playing import (
    AWKWARD,
    TIDEWATER,
    WALKTHROUGH,
    blorb,
    patched,
    play,
    written,
)


def test_the_bundled_story_describes_itself(tidewater):
    info = tidewater.info
    assert (info.key, info.title, info.max_score) == ("tidewater", "The Tidewater Light", 100)
    assert info.release.startswith("Release ")


def test_a_blorb_plays_as_the_story_inside_it(start, tidewater, tmp_path):
    wrapped = blorb((b"PNG ", b"odd"), (b"ZCOD", TIDEWATER.read_bytes()))
    game = start(written(tmp_path / "no extension, ünïcode", wrapped))
    assert game.info == tidewater.info
    assert play(game, *WALKTHROUGH) == play(tidewater, *WALKTHROUGH)


def test_only_restart_is_legal_once_the_story_has_ended(tidewater):
    assert tidewater.legal() == Legal(open_ended=True)
    assert play(tidewater, *WALKTHROUGH).done
    assert tidewater.legal() == Legal((Action("restart"),))
    answer = play(tidewater, "look")
    assert (answer.refused, answer.done, answer.outcome) == (True, True, "")
    assert "restart" in answer.text


@pytest.mark.parametrize("played", [WALKTHROUGH[:5], WALKTHROUGH], ids=["midway", "ended"])
def test_restart_starts_again_at_once(tidewater, played):
    opening = tidewater.observe()
    play(tidewater, *played)
    answer = play(tidewater, "Restart.")
    assert (answer.restarted, answer.done) == (True, False)
    assert (answer.text, answer.score, answer.state) == (opening.text, 0, opening.state)
    following = play(tidewater, WALKTHROUGH[0])
    assert following.score > 0
    assert not following.restarted


def test_an_empty_command_reaches_the_story(awkward):
    answer = play(awkward, "")
    assert (answer.refused, answer.text) == (False, "Pardon?")


def test_every_integer_is_a_seed_of_its_own(start):
    def rolls(seed):
        return play(start(AWKWARD, seed), "roll", "roll", "roll").text

    seeds = (0, 1, -1, 2**32 + 1, -(10**30))
    first = [rolls(seed) for seed in seeds]
    assert len(set(first)) == len(seeds)
    assert [rolls(seed) for seed in seeds] == first


def test_a_snapshot_of_another_story_or_seed_is_refused(start, tidewater):
    with pytest.raises(BadGame, match="another story"):
        start(AWKWARD).restore(tidewater.snapshot())
    with pytest.raises(BadGame, match="another seed"):
        start(seed=2).restore(tidewater.snapshot())


def test_one_turn_changes_few_of_a_snapshots_bytes(tidewater):
    play(tidewater, "look")
    before = tidewater.snapshot()
    play(tidewater, "north")
    differing = sum(a != b for a, b in zip(before, tidewater.snapshot(), strict=False))
    assert 0 < differing < 1000


def test_a_changed_or_moved_file_is_named_as_the_cause(start, tmp_path):
    path = written(tmp_path / "mine.z5", AWKWARD.read_bytes())
    fingerprint = start(path).info.fingerprint
    written(path, patched(AWKWARD.read_bytes(), 2, b"\0\x08"))
    with pytest.raises(BadGame, match=r"changed.*Release 8"):
        start(path, fingerprint=fingerprint)
    path.unlink()
    with pytest.raises(BadGame, match=r"no file at .*mine\.z5"):
        start(path, fingerprint=fingerprint)


def test_an_old_save_keeps_its_release_of_the_bundled_story(start, tmp_path, monkeypatch):
    monkeypatch.setattr(bundled, "FOLDER", tmp_path)
    written(tmp_path / "tidewater-r9.z5", patched(TIDEWATER.read_bytes(), 2, b"\0\x09"))
    old = start().info
    written(tmp_path / "tidewater-r10.z5", patched(TIDEWATER.read_bytes(), 2, b"\0\x0a"))
    assert start().info.release.startswith("Release 10 ")
    assert start(fingerprint=old.fingerprint).info == old


def test_a_closed_game_cannot_be_played(start):
    game = start(AWKWARD)
    game.close()
    with pytest.raises(GameError, match="closed"):
        play(game, "look")


def test_on_windows_it_says_to_use_wsl(start, monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    with pytest.raises(GameError, match="WSL"):
        start()


def test_without_jericho_it_says_how_to_install_it(start, monkeypatch):
    monkeypatch.setattr(libfrotz, "find_spec", lambda name: None)
    with pytest.raises(GameError, match="pip install jericho"):
        start()


def test_playing_imports_neither_jericho_nor_numpy_nor_spacy():
    script = (
        "import sys; from kibitz.games.adventure.game import Adventure, Action, GameSpec\n"
        "import kibitz.games.adventure.process\n"
        "Adventure(GameSpec('adventure', 'tidewater', 1)).act([Action('look')])\n"
        "print(sorted({'jericho', 'numpy', 'spacy'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "[]\n"
