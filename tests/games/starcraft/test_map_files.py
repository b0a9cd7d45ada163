"""A corrupt or missing map is named, with its cause, before the game is started."""

import io
import zipfile

import pytest

from kibitz.app.matches import match_spec
from kibitz.games.errors import BadGame
from kibitz.games.starcraft.map_files import check_map_file
from tests.games.starcraft import stand_in
from tests.reference_data import reference

PLAY = ("play", "starcraft", "--model", "none", "--json", "--turns", 1, "--save", "s")
PREAMBLE = b"MPQ\x1b" + (16).to_bytes(4, "little") + (512).to_bytes(4, "little") + bytes(500)


@pytest.fixture
def maps(tmp_path, monkeypatch):
    monkeypatch.setenv("SC2PATH", str(stand_in.install(tmp_path / "game", [])))
    return tmp_path / "game/Maps"


def pack(*names):
    """Marked as having a password, so that none of its files can be read."""
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name in names:
            archive.writestr(name, stand_in.MAP)
            archive.getinfo(name).flag_bits |= 1
    return file.getvalue()


def refusal(cli, maps, *arguments):
    ran = cli(*arguments)
    assert (ran.status, ran.out, (maps.parent / "launches").exists()) == (2, "", False), ran.err
    (line,) = ran.err.strip().splitlines()
    return line


@pytest.mark.parametrize(
    ("content", "why"),
    [
        (b"", "is empty"),
        (stand_in.MAP[:50], "is cut short: it has 50 of 64 bytes"),
        (stand_in.MAP[:3], "is cut short in its header"),
        (PREAMBLE[:100], "is cut short in its header"),
        (PREAMBLE + stand_in.MAP[:40], "is cut short: it has 552 of 576 bytes"),
        (b"<html>Not Found</html>", "is not a StarCraft II map"),
        (pack("Simple64.SC2Map"), "is a zip file"),
    ],
    ids=["empty", "body", "header", "preamble", "after a preamble", "html", "zip"],
)
def test_a_damaged_map_is_refused(cli, maps, content, why):
    (maps / "Simple64.SC2Map").write_bytes(content)
    assert f"Simple64.SC2Map {why}" in refusal(cli, maps, *PLAY)


@pytest.mark.parametrize(
    "content",
    [stand_in.MAP, PREAMBLE + stand_in.MAP, stand_in.MAP[:8] + b"\xff" * 4 + stand_in.MAP[12:]],
    ids=["plain", "preamble", "wrong length"],
)
def test_a_whole_archive_passes(tmp_path, content):
    (tmp_path / "map").write_bytes(content)
    check_map_file(tmp_path / "map")


def test_an_archive_that_the_game_wrote_passes_only_when_it_is_whole(tmp_path):
    replay = min(reference("starcraft/replays").iterdir())
    with pytest.raises(BadGame, match="is a replay"):
        check_map_file(replay)
    content = replay.read_bytes()
    archive = content[content.index(b"MPQ\x1a") :]
    (tmp_path / "whole").write_bytes(archive)
    (tmp_path / "cut").write_bytes(archive[:-100])
    check_map_file(tmp_path / "whole")
    with pytest.raises(BadGame, match="cut short"):
        check_map_file(tmp_path / "cut")


def test_a_dangling_link_is_named(cli, maps):
    (maps / "Simple64.SC2Map").symlink_to("unplugged")
    assert "is a link to unplugged, which is not there" in refusal(cli, maps, *PLAY)
    (maps / "Simple64.SC2Map").unlink()
    maps.rmdir()
    maps.symlink_to("unplugged")
    assert "Maps is a link to unplugged, which is not there" in refusal(cli, maps, *PLAY)


@pytest.mark.parametrize("command", [PLAY, (*PLAY, "--map", "simple 64"), ("games", "maps")])
def test_a_pack_that_is_still_zipped_is_left_for_the_user_to_open(cli, maps, command):
    (maps / "Melee.zip").write_bytes(pack("Melee/Flat32.SC2Map", "Melee/Simple64.SC2Map"))
    line = refusal(cli, maps, *command)
    assert f"Simple64 is inside {maps / 'Melee.zip'}" in line and "licence" in line
    assert [each.name for each in maps.iterdir()] == ["Melee.zip"]


def test_a_pack_is_blamed_only_if_it_may_hold_the_map(cli, maps):
    (maps / "Simple64.SC2Map").write_bytes(stand_in.MAP)
    (maps / "Melee.zip").write_bytes(pack("Flat32.SC2Map"))
    assert "Melee.zip" not in refusal(cli, maps, *PLAY, "--map", "Acropolis")
    (maps / "Melee.zip").write_bytes(pack("Flat32.SC2Map")[:-30])
    assert "Melee.zip is a damaged zip file" in refusal(cli, maps, *PLAY, "--map", "Acropolis")


def test_a_pack_is_no_map(cli, maps):
    line = refusal(cli, maps, *PLAY, "--map", "Downloads/Melee.ZIP")
    assert "Melee.ZIP is a map pack" in line and "licence" in line
    with pytest.raises(BadGame, match="is a map pack"):
        match_spec("starcraft", {"sc2_url": "8167", "map": "Melee.zip"}, None, 1)


def test_a_map_outside_the_games_folder_is_to_be_copied_there(cli, maps, tmp_path):
    (tmp_path / "Mine.SC2Map").write_bytes(stand_in.MAP)
    line = refusal(cli, maps, *PLAY, "--map", tmp_path / "Mine.SC2Map")
    assert f"Copy it into {maps}" in line


def test_a_save_whose_map_has_been_damaged_or_removed_says_so_and_still_opens(cli, maps):
    (path := maps / "Simple64.SC2Map").write_bytes(stand_in.MAP)
    assert cli(*PLAY).status == 0
    (maps.parent / "launches").unlink()
    path.write_bytes(b"")
    assert "Simple64.SC2Map is empty" in refusal(cli, maps, "resume", "s", "--json")
    path.rename(maps / "Flat32.SC2Map")
    assert "no map 'Simple64.SC2Map'" in refusal(cli, maps, "resume", "s", "--json")
    assert "0:10" in cli("show", "s").out
