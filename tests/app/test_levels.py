import pytest

from kibitz.games.levels.domains.catalog import DOMAINS

NONE = ("--json", "--model", "none", "--seed", 1)


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "two.txt").write_bytes(b"\xef\xbb\xbfCaves\r\n..# \r\n#..\r\n\r\n.#.\r\n.#.\r\n")


def test_check_prints_a_line_for_each_level(cli):
    first, second = cli("level", "check", "two.txt", "--domain", "binary", "--json").objects
    assert (first["title"], first["valid"], first["path"], first["solution"]) == (
        "Caves",
        True,
        3,
        "rdr",
    )
    assert (second["regions"], second["troubles"][0]["cells"]) == (2, [[2, 0], [2, 1]])
    assert (
        "Level 2, 3x2: not valid; regions 2"
        in cli("level", "check", "two.txt", "--domain", "binary").out
    )


def test_check_says_null_when_the_solver_gives_up(cli, tmp_path):
    (tmp_path / "s.xsb").write_text("######\n#@$ .#\n######")
    flags = "level", "check", "s.xsb", "--domain", "sokoban", "--json"
    found = [cli(*flags, "--seconds", seconds).objects[0] for seconds in (5, 0)]
    assert [(each["solvable"], each["min_pushes"]) for each in found] == [(True, 2), (None, None)]


@pytest.mark.parametrize("domain", DOMAINS)
def test_a_design_is_met_checks_the_same_and_replays(cli, domain):
    ran = cli("level", "design", "--domain", domain, *NONE, "-o", "out.txt", "--save", "s")
    summary = ran.summary
    assert (ran.status, summary["met"], ran.objects[-2]["done"]) == (0, True, True)
    (checked,) = cli("level", "check", "out.txt", "--domain", domain, "--json").objects
    assert {name: checked[name] for name in summary["metrics"]} == summary["metrics"]
    assert (checked["width"], checked["height"]) == DOMAINS[domain].size
    assert cli("verify", "s", "--json").objects[0]["same"]
    assert cli("level", "export", "s", "--format", "plain").out.split() == summary["rows"]


def test_a_target_out_of_reach_ends_with_the_best_found(cli):
    flags = "--domain", "binary", "--size", "4x4", "--target", "path=11", "--tolerance", 0
    ran = cli("level", "design", *flags, *NONE, "--steps", 2)
    assert (ran.status, ran.summary["met"], ran.summary["turns"]) == (0, False, 2)
    assert (ran.summary["valid"], ran.summary["metrics"]["path"]) == (True, 10)
    assert cli("resume", ran.summary["save"], "--json", "--turns", 1).summary["turns"] == 3


@pytest.mark.parametrize("domain", ["binary", "zelda"])
def test_a_design_from_nothing_fits_a_change_budget(cli, domain):
    summary = cli("level", "design", "--domain", domain, "--changes", "35%", *NONE).summary
    assert summary["met"]
    assert "".join(summary["rows"]).count("#") >= 0.65 * 256


def test_with_no_search_the_control_tries_new_shapes(cli):
    flags = "--domain", "binary", "--target", "path=160", "--no-search", "--steps", 6
    assert "pass" not in [
        each.get("action") for each in cli("level", "design", *flags, *NONE).objects
    ]


def test_a_design_starts_from_a_file_after_a_persons_commands(cli, tmp_path):
    (tmp_path / "c.txt").write_text("lock 0 0 0 1\nplace 9 9 wall\n")
    flags = "--from", "two.txt", "--index", 2, "--target", "path=3", "--commands", "c.txt"
    ran = cli("level", "design", "--domain", "binary", *flags, *NONE, "--turns", 9)
    assert [each["refused"] for each in ran.objects[:2]] == [False, True]
    assert (ran.summary["met"], [row[0] for row in ran.summary["rows"]]) == (True, [".", "."])


@pytest.mark.parametrize(
    ("flags", "fault"),
    [
        ("--domain maze", "The domains are binary, door"),
        ("--domain binary --size 8x8 --target path=500", "No 8x8 binary level has path=500"),
        ("--domain binary --target pth=5", "Did you mean path?"),
        ("--domain binary --target path=long", "'path=long' is not like path=64"),
        ("--domain binary --target path=-3", "must be from 1"),
        ("--domain binary --size 65x8", "up to 64x64, not 65x8"),
        ("--domain mario --size 400x17", "64x64, or 400x16"),
        ("--domain zelda --size big", "is not like 16x16"),
        ("--domain binary --from none.txt", "There is no file none.txt"),
        ("--domain binary --from two.txt --index 3", "are 1 to 2, not 3"),
        ("--domain binary --from two.txt --size 9x9", "two.txt is 3x2"),
        ("--domain mario --from two.txt", "line 2, column 1: unknown tile '.'"),
        ("--domain binary --changes lots", "is not like 50, 30% or none"),
        ("--domain binary --tolerance 200", "from 0 to 100"),
        ("--domain binary --steps 0", "The steps are from 1"),
        ("--domain binary -o two.txt", "Add --force"),
        ("--domain binary -o new.xsb", "can be plain, png, not xsb"),
        ("--domain binary --playbook rush", "it is for starcraft"),
    ],
)
def test_bad_input_is_named_and_nothing_is_saved(cli, home, flags, fault):
    ran = cli("level", "design", *flags.split(), *NONE)
    assert (ran.status, ran.out, list(home.glob("saves/*"))) == (2, "", [])
    assert fault in ran.err


def test_export_draws_one_level(cli, tmp_path):
    flags = "level", "export", "two.txt", "--domain", "binary", "-o", "p.png"
    assert "there are 2" in cli(*flags).err
    assert cli(*flags, "--index", 2).status == 0
    assert (tmp_path / "p.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.real_ollama
@pytest.mark.timeout(600)
def test_a_real_model_keeps_to_the_schema_of_the_tools(cli, real_ollama, monkeypatch):
    monkeypatch.setenv("OLLAMA_HOST", real_ollama.url)
    flags = "--domain", "mario", "--size", "8x6", "--model", real_ollama.model, "--seed", 1
    ran = cli("level", "design", *flags, "--lead", "model", "--turns", 1, "--json")
    assert (ran.status, ran.objects[0]["by"]) == (0, "model")
    assert "Plan: " in ran.objects[0]["reasoning"]


def test_a_tolerance_needs_a_target_or_a_brief(cli):
    flags = "--domain", "binary", "--from", "two.txt", "--tolerance", 5, *NONE
    assert "There is no target to miss" in cli("level", "design", *flags).err
    assert cli("level", "design", *flags, "--brief", "a path of about 3").status == 0


def test_a_brief_alone_gives_the_domain_the_size_and_the_targets(cli):
    brief = "a 12x9 dungeon with 4 enemies, symmetric, and a moat"
    summary = cli("level", "design", "--brief", brief, *NONE).summary
    rows = summary["rows"]
    assert (summary["domain"], len(rows[0]), len(rows)) == ("zelda", 12, 9)
    assert ("".join(rows).count("E"), summary["metrics"]["symmetry_x"]) == (4, 100)
    assert [*summary["not_scored"]] == ["a moat"]


def test_a_bench_scores_designs_by_targets_that_they_never_see(cli):
    flags = "bench", "--brief", "4 enemies and a key", "--turns", 8, "--seeds", 1, "--json"
    assert "No 16x16 zelda level has width==9" in cli(*flags, "--expect", "width==9").err
    run, last = cli(*flags, "--expect", "enemies==4", "loops>=40").objects
    assert (run["best_score"], run["max_score"], run["search_points"]) == (1, 2, 1)
    assert (run["run_summary"]["expected_missed"], run["run_summary"]["met"]) == (["loops"], True)
    assert last["summary"]["table"][0]["met_in_full"] == 0
    assert cli(*flags).summary["table"][0]["met_in_full"] == 1
    assert '"a moat" is not scored' in cli("bench", "--brief", "a moat").err
