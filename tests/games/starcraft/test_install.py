from pathlib import Path

import pytest

from kibitz.games.errors import BadGame
from kibitz.games.starcraft.bot.launch import command_line
from kibitz.games.starcraft.install import Install, find_install, install_at
from kibitz.games.starcraft.maps import choose_map
from kibitz.games.starcraft.rules import address_of

MAPS = ["Ladder/AbyssalReefLE.SC2Map", "Melee/Simple64.SC2Map", "Melee/Simple96.SC2Map"]


def make(folder, program, builds=(75689, 100000)):
    for build in builds:
        path = folder / f"Versions/Base{build}" / program
        path.parent.mkdir(parents=True)
        path.touch()
    return path


@pytest.mark.parametrize(
    ("system", "folder", "program", "record", "says"),
    [
        ("Linux", "home/StarCraftII", "SC2_x64", "", ""),
        ("Darwin", "Applications/StarCraft II", "SC2.app/Contents/MacOS/SC2", "", ""),
        (
            "Darwin",
            "disk/SC2",
            "SC2.app/Contents/MacOS/SC2",
            "home/Library/Application Support/Blizzard",
            "{}/disk/SC2/",
        ),
        ("Windows", "games/SC2", "SC2_x64.exe", "home/OneDrive/Documents", "{}/games/SC2\\"),
        ("WSL", "mnt/c/Program Files (x86)/StarCraft II", "SC2_x64.exe", "", ""),
        ("WSL", "mnt/d/Games/SC2", "SC2_x64.exe", "mnt/c/Users/me/Documents", "D:\\Games\\SC2\\"),
    ],
)
def test_the_newest_build_is_found_on_each_system(tmp_path, system, folder, program, record, says):
    assert find_install(system, tmp_path / "home", tmp_path) is None
    newest = make(tmp_path / folder, program)
    if record:
        file = tmp_path / record / "StarCraft II/ExecuteInfo.txt"
        file.parent.mkdir(parents=True)
        file.write_text(f"executable = {says.format(tmp_path)}Versions\\Base1\\SC2.exe\r\n")
    assert find_install(system, tmp_path / "home", tmp_path).program == newest


def test_a_folder_with_no_game_or_too_old_a_one_says_so(tmp_path):
    with pytest.raises(BadGame, match=r"has no Versions.*--arena"):
        install_at(tmp_path)
    make(tmp_path, "SC2_x64", [50000])
    with pytest.raises(BadGame, match="too old"):
        install_at(tmp_path)


def test_from_wsl_the_game_is_started_by_windows_which_tells_its_id():
    folder = Path("/mnt/d/Jo's Games/StarCraft II")
    install = Install(folder, folder / "Versions/Base9/SC2_x64.exe", 9)
    shell, *_, script = command_line(install, "0.0.0.0", 8167, "/tmp/x", "WSL")
    assert shell == "powershell.exe" and "$p.Id" in script
    assert (
        "'D:\\Jo''s Games\\StarCraft II\\Versions\\Base9\\SC2_x64.exe' '-listen 0.0.0.0 -port 8167"
        in script
    )
    assert command_line(install, "h", 1, "t", "Linux")[0] == "wine"
    assert command_line(install, "h", 1, "t", "Windows")[0] == str(install.program)


@pytest.mark.parametrize(
    ("wanted", "at"),
    [
        ("", 1),
        ("Abyssal Reef LE", 0),
        ("abyssal-reef", 0),
        ("AbyssalReefAIE", 0),
        ("96", 2),
        ("simple64.sc2map", 1),
    ],
)
def test_a_maps_name_is_matched_loosely(wanted, at):
    assert choose_map(wanted, MAPS, "Maps") == MAPS[at]


@pytest.mark.parametrize(
    ("wanted", "maps", "why"),
    [
        ("simple", MAPS, "could be Simple64, Simple96"),
        ("Abysal Reef", MAPS, "Did you mean AbyssalReefLE"),
        ("", [], "map-packs.*into FOLDER.*licence"),
    ],
)
def test_a_map_that_is_not_there_says_what_is_and_where_to_get_more(wanted, maps, why):
    with pytest.raises(BadGame, match=why):
        choose_map(wanted, maps, "FOLDER")


def test_an_address_may_be_short():
    whole = "ws://127.0.0.1:8167/sc2api"
    assert {
        address_of(each)
        for each in ("8167", ":8167", "127.0.0.1:8167", "http://127.0.0.1:8167/", whole)
    } == {whole}
    for bad in ("", "ws://localhost", "ftp://localhost:1", "localhost:99999", "ws://[:1"):
        with pytest.raises(BadGame):
            address_of(bad)
