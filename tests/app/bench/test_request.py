import pytest

from kibitz.agents.kinds import kind_named
from kibitz.agents.options import Options
from kibitz.app.arguments import parser
from kibitz.app.bench.request import read_request
from tests.driving import ROOT
from tests.forms import every_form

OTHER_STORY = ROOT / "tests/games/adventure/stories/awkward.z3"
FILE = """\
name = "mine"
seeds = 2
aids = ["none", "state,rewind"]

[[group]]
game = "zork1"
seconds = "10m"

[[group]]
games = ["detective", "pentari"]
seeds = [7]
scout-steps = 1e6
"""


def asked(*flags):
    return read_request(parser().parse_args(["bench", *map(str, flags)]), Options())


@pytest.mark.parametrize(
    ("flags", "field", "value"),
    [
        ("--seeds 3", "seeds", (1, 2, 3)),
        ("--seed 3", "seeds", (3,)),
        ("--seeds 4-6,9", "seeds", (4, 5, 6, 9)),
        ("--seeds 3 5 --seed 0", "seeds", (3, 5, 0)),
        ("--games a,b --game c d", "games", ("a", "b", "c", "d")),
        ("--aids none --aids rewind,state", "aids", ((), ("state", "rewind"))),
        ("--model None,big:latest", "models", ("none", "big")),
        ("--seconds 1.5m", "seconds", 90),
    ],
)
def test_flags_are_read_as_people_type_them(flags, field, value):
    assert getattr(asked(*flags.split()).groups[0], field) == value


@every_form
def test_a_file_gives_groups_over_shared_settings_and_flags_overrule_both(tmp_path, form):
    (tmp_path / "b.toml").write_bytes(form(FILE))
    found = asked("--file", tmp_path / "b.toml", "--aids", "scout")
    assert found.name == "mine"
    assert [(g.games, g.seeds, g.seconds, g.scout_steps, g.aids) for g in found.groups] == [
        (("zork1",), (1, 2), 600, 0, (("scout",),)),
        (("detective", "pentari"), (7,), 0, 10**6, (("scout",),)),
    ]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("seeds = [7]", 'seeds = "7-1"', "line 11: the range 7-1 runs backwards"),
        ("seconds =", "secnds =", "line 7: unknown setting secnds. Did you mean seconds?"),
        ('"zork1"', "zork1", "line 6: not valid TOML"),
        ("seeds = 2", "turns = 1.000", "line 2: '1.0': write a whole number"),
        ("seeds = 2", 'think = "no"', "line 2: expected true or false"),
    ],
)
def test_a_mistake_in_a_file_is_named_with_its_line(cli, tmp_path, old, new, cause):
    (tmp_path / "b.toml").write_text(FILE.replace(old, new))
    ran = cli("bench", "--file", tmp_path / "b.toml")
    assert (ran.status, cause in ran.err) == (2, True), ran.err


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--games tidewater,tidewatr", "Did you mean tidewater"),
        ("--agents naiv", "Did you mean naive?"),
        ("--aids none,state", "Give none and state apart"),
        ("--aids magic", "not 'magic'"),
        ("--turns 1,000", "no point or comma"),
        ("--seconds nan", "--seconds: 'nan' is not a time"),
        ("--temperature 3", "from 0 to 2"),
        ("--jobs 0", "--jobs"),
        ("--seeds 9999 --aids none state", "Too many runs"),
        ("--playbook gone.yaml", "There is no file gone.yaml"),
        ("--memory gone.md", "There is no file gone.md"),
        ("--scout-steps 5", "need its aid"),
        ("--name ../up", "cannot be a bench's name"),
        ("--csv .", "not a plain file"),
        ("--csv a --json a", "the same file"),
        ("--memory notes.md --csv notes.md", "would replace"),
    ],
)
def test_bad_input_is_found_before_anything_runs(cli, home, tmp_path, monkeypatch, flags, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "notes.md").write_text("Go north.")
    ran = cli("bench", *flags.split())
    assert (ran.status, cause in ran.err) == (2, True), ran.err
    assert not (home / "benches").exists()


def test_each_agent_and_set_of_aids_gets_one_control_and_a_budget_that_ends(cli):
    flags = "--models a,b --agents kibitz,naive --aids none scout --scout-steps 9 --seeds 1"
    runs = cli("bench", *flags.split(), "--temperature", 0, "--dry-run", "--json").objects
    assert len(runs) == 12
    assert [
        (run["agent"], run["aids"], run["budget_turns"], run["budget_scout_steps"])
        for run in runs
        if run["model"] == "none"
    ] == [
        ("kibitz", [], 200, None),
        ("kibitz", ["scout"], None, 9),
        ("naive", [], 200, None),
        ("naive", ["scout"], 200, 9),
    ]


def test_a_files_paths_start_from_its_folder_and_stories_of_one_name_stay_apart(cli, tmp_path):
    (tmp_path / "tidewater.z3").write_bytes(OTHER_STORY.read_bytes())
    (tmp_path / "b.toml").write_text('games = "tidewater, tidewater.z3, TIDEWATER"\nseeds = 1')
    runs = cli("bench", "--file", tmp_path / "b.toml", "--dry-run", "--json").objects
    assert [run["game"] for run in runs] == ["tidewater", "tidewater-r7"]


def test_an_edited_playbook_makes_other_runs(cli, tmp_path):
    def paths():
        flags = "--seeds", 1, "--dry-run", "--json", "--name", "b", "--playbooks", "shipped", mine
        return [run["path"] for run in cli("bench", *flags).objects]

    mine = tmp_path / "mine.yaml"
    mine.write_text(kind_named("adventure").playbook.read_text())
    before = paths()
    mine.write_text(mine.read_text() + "# edited\n")
    assert [old == new for old, new in zip(before, paths(), strict=True)] == [True, False]
