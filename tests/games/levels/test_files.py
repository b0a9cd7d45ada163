from io import BytesIO
from pathlib import Path

import pytest
from PIL import Image

from kibitz.games.errors import BadGame
from kibitz.games.levels.domains.catalog import DOMAINS, domain_named
from kibitz.games.levels.files.formats import read_levels, write_levels
from kibitz.games.levels.files.level import Level
from kibitz.games.levels.grid import Grid

DUNGEON = ["P.#.", "..#K", "D..E"]
ROOM = ["####--", "#-.###", "#*@$-#", "######"]


def read(text, domain):
    return read_levels(text, DOMAINS[domain], "f.txt")


def rows(text, domain):
    return [level.grid.rows for level in read(text, domain)]


@pytest.mark.parametrize(
    "title",
    [
        "My level",
        "Level 1",
        "; one",
        "# A cave",
        "### Cave ###",
        "Cave",
        "#1",
        "Deep 2",
        "12",
        "Title: x",
    ],
)
@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_a_title_above_a_grid_changes_nothing(title, gap):
    text = f"\ufeff{title}{gap}" + "  \t\n".join(DUNGEON) + "\n"
    assert rows(f"{text}\n{text}", "zelda") == [DUNGEON, DUNGEON]


def test_an_indented_grid_and_a_remark_below_it_are_read():
    assert rows("".join(f"  {row}\n" for row in DUNGEON) + "made on a Monday", "zelda") == [DUNGEON]


@pytest.mark.parametrize(
    ("text", "domain", "fault"),
    [
        ("Title\nP.#.\n..xK\nD..E", "zelda", "line 3, column 3: unknown tile 'x'"),
        ("P.Z.\n..#K\nD..E", "zelda", "line 1, column 3: unknown tile 'Z'"),
        ("P.#.\n..#K\nD..7", "zelda", "line 3, column 4: unknown tile '7'"),
        ("##..\nxxxx\n..##", "binary", "line 2, column 1: unknown tile 'x'"),
        ("##..\n#. .\n..##", "binary", "line 2, column 3: unknown tile ' '"),
        ("#.\n.#\n\nXO\nOX\n\n..\n..", "binary", "line 4, column 1: unknown tile 'X'"),
        ("....\n...\n....", "binary", "line 2: this row has 3 tiles, and the others 4"),
        ("." * 65, "binary", "line 1: the level is 65x1. The limit is 64x64"),
        ("....\n....\n.xx", "binary", "line 3, column 2: unknown tile 'x'"),
        ("P.KD\n....\n....", "binary", "line 1, column 1: unknown tile 'P'"),
        ("#####\n#@$.#\n# hut #\n#####", "sokoban", "line 3, column 3: unknown tile 'h'"),
        (
            "#####\n#@$.#\n####1",
            "sokoban",
            "line 3: a bracket is not closed, or a count has no tile",
        ),
        ("just words", "mario", "line 1, column 1: unknown tile 'j'"),
        ("; nothing\n", "mario", "holds no level"),
        ("#####\n#@x.#\n#####", "sokoban", "line 2, column 3: unknown tile 'x'"),
        ("##Z##\n#@$.#\n#####", "sokoban", "line 1, column 3: unknown tile 'Z'"),
        ("#####\n#@$.X\n#####", "sokoban", "line 2, column 5: unknown tile 'X'"),
        ("5#|#@$.#|2(#", "sokoban", "line 1: a bracket is not closed"),
        ("999999(999999(99#))|#@#", "sokoban", "line 1: the counts make the level too large"),
    ],
)
def test_a_fault_is_named_with_its_place(text, domain, fault):
    with pytest.raises(BadGame) as raised:
        read(text, domain)
    assert fault in raised.value.message
    assert raised.value.message.startswith("f.txt")


@pytest.mark.parametrize(
    "text",
    [
        "####\n# .###\n#*@$ #\n######",
        "; 7\n\n   ####\n   # .###  \n   #*@$ #\n   ######\n",
        "####__\n#_.###\n#*@$-#\n######\nAuthor: nobody\nSolution: lrRud",
        "4#|#-.3#|#*@$-#|6#",
        "4#\n#-.3#\n#Bpb-#\n3(2#)",
        ":: notes\nLevel #1\n####\n# .###\n#*@$ #\n######\nComment:\n####\n#@ #\nComment-End:\n",
        "##########\n\n# First steps\n####\n# .###\n#*@$ #\n######\n\n------",
    ],
)
def test_sokobans_spellings(text):
    assert rows(text, "sokoban") == [ROOM]


def test_a_sok_title_belongs_to_the_level_above_it():
    board = "\n".join(ROOM)
    levels = read(f"{board}\nTitle: One\n\n{board}\nTitle: Two\n\nTitle: Three\n{board}", "sokoban")
    assert [(each.title, each.line) for each in levels] == [("One", 1), ("Two", 7), ("Three", 14)]


@pytest.mark.parametrize("form", ["plain", "xsb", "sok", "rle", "boxoban"])
def test_a_written_sokoban_file_reads_back(form):
    levels = [Level(Grid.of(ROOM), "First"), Level(Grid.of(ROOM[::-1]))]
    back = read(write_levels(levels, DOMAINS["sokoban"], form).decode(), "sokoban")
    assert [each.grid for each in back] == [each.grid for each in levels]
    assert back[0].title == ("0" if form == "boxoban" else "First")


def test_an_open_level_gets_a_wall_in_xsb_and_none_as_a_plain_grid():
    level, sokoban = Level(Grid.of(["---", "@$.", "---"])), DOMAINS["sokoban"]
    assert write_levels([level], sokoban, "xsb") == b"#####\n#   #\n#@$.#\n#   #\n#####\n"
    assert rows(write_levels([level], sokoban, "plain").decode(), "sokoban") == [level.grid.rows]


@pytest.mark.parametrize("domain", DOMAINS.values(), ids=DOMAINS)
def test_every_tile_reads_back_and_has_a_picture_of_its_own(domain):
    grid = Grid.of(["".join(domain.tiles.values())] * 2)
    assert rows(write_levels([Level(grid)], domain, "plain").decode(), domain.name) == [grid.rows]
    image = Image.open(BytesIO(write_levels([Level(grid)], domain, "png")))
    assert (image.format, image.size) == ("PNG", (24 * grid.width, 48))
    tiles = {image.crop((24 * x, 0, 24 * x + 24, 24)).tobytes() for x in range(grid.width)}
    assert len(tiles) == grid.width


def test_an_open_level_of_the_largest_size_reads_back():
    level = Level(Grid("@$." + "-" * 4093, 64))
    assert rows(write_levels([level], DOMAINS["sokoban"], "xsb").decode(), "sokoban") == [
        level.grid.rows
    ]


CASES = Path(__file__).with_name("cases")
ONE, TWO = "#####\n#@$.#\n#####", "######\n#@$ .#\n######"


@pytest.mark.parametrize(
    "text",
    [
        (CASES / "titles-below.xsb").read_text(),
        (CASES / "pair.slc").read_text(),
        (CASES / "pair.slc").read_text().replace("utf-8", "ISO-8859-1").join(["\ufeff\n", "\n"]),
        (CASES / "pair.slc").read_text().replace("<SokobanLevels>", '<SokobanLevels xmlns="x">'),
        f"{ONE}\n; One push\n{TWO}\n; Two pushes",
        f"{ONE}\n\nOne push\n\n{TWO}\n\nTwo pushes\n",
        f"A pair\n\n{ONE}\nOne push\nAuthor: me\n\n{TWO}\nTwo pushes\n\n; The end",
        f"; One push\n{ONE}\n; Two pushes\n{TWO}",
        f"; One push\n{ONE}\n\n; Two pushes\n{TWO}\n\n; The end",
        f"; One push\n\n{ONE}\n; easy\n\n; Two pushes\n\n{TWO}\n; harder",
        f"{ONE}\nTitle: One push\nSo easy\n\n{TWO}\nTitle: Two pushes\nNo harder",
    ],
)
def test_each_sokoban_level_has_its_own_title(text):
    levels = [(level.title, level.grid.width) for level in read(text, "sokoban")]
    assert levels == [("One push", 5), ("Two pushes", 6)]


def test_a_collection_in_xml_is_written_and_read_again():
    level = Level(Grid.of(ROOM), 'Tom & "<Jérôme>"')
    (again,) = read(write_levels([level], DOMAINS["sokoban"], "slc").decode(), "sokoban")
    assert (again.title, again.grid, again.line) == (level.title, level.grid, 4)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("</Level>", "", "line 7.*the XML is broken"),
        ("#@$ .#", "#@$ x#", "line 6.*unknown tile 'x'"),
        ("Level", "Page", "has no <Level>"),
    ],
)
def test_a_broken_collection_says_where(old, new, cause):
    with pytest.raises(BadGame, match=cause):
        read((CASES / "pair.slc").read_text().replace(old, new), "sokoban")


def test_mario_starts_past_a_castle_but_not_past_a_wall():
    mario, (level,) = DOMAINS["mario"], read((CASES / "castle-at-start.txt").read_text(), "mario")
    assert divmod(mario.start_of(level.grid), 24) == (12, 5)
    assert mario.evaluate(level.grid).valid
    assert not domain_named("mario", edition=1).evaluate(level.grid).valid
    assert not mario.evaluate(Grid.of([*["-X" + "-" * 22] * 13, "X" * 24])).valid
