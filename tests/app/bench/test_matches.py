import json
from dataclasses import replace

from kibitz.app.bench import folder
from kibitz.app.bench.report import table_text
from kibitz.screens.results.scores import rows_of
from kibitz.screens.results.table import table


def test_a_bench_of_matches_gives_wins_by_level_and_says_that_it_is_the_arena(cli, home):
    flags = "bench", "--games", "starcraft", "--arena", "--seed", 1, "--name", "b", "--turns", 2
    ran = cli(*flags, "--levels", "1-2", "--no-variables", "--json")
    runs = ran.objects[:-1]
    assert sorted((run["game"], run["level"], run["arena"]) for run in runs) == [
        ("arena-1", 1, True),
        ("arena-2", 2, True),
    ]
    assert {(run["agent"], run["run_summary"]["variables"]) for run in runs} == {
        ("no-variables", False)
    }

    bench = folder.read_bench(home / "benches/b")
    assert json.loads((bench.folder / "results.json").read_text())["table"][0]["win_rate"] is None
    assert "1 cut short" in table_text(bench, 200)[2]
    for run, (result, share) in zip(bench.runs, [("victory", 0.4), ("tie", 0.1)], strict=True):
        done = bench.results[run.name]
        summary = done.summary | {"result": result, "advanced_share": share}
        bench.results[run.name] = replace(done, summary=summary)
    title, headings, line, _ = table_text(bench, 200)
    assert "Practice arena" in title and "not StarCraft II's AI" in title
    assert headings.split()[:6] == ["AGENT", "MODEL", "L1", "L2", "MATCHES", "ADVANCED"]
    assert "no-variables (playbook, no memory) none 100% 1/1 0% 0/1 2 25.0%" in " ".join(
        line.split()
    )
    assert table(rows_of(bench))[1]["WINS"] == ["100% 1/1", "0% 0/1", "50% 1/2"]


def test_bad_levels_and_playbooks_are_refused_before_any_run(cli):
    for flags, why in (
        (("--levels", "1-11"), "1 to 10"),
        (("--levels", "5-2"), "runs backwards"),
        (("--playbooks", "adventurer"), "it is for adventure"),
        (("--agents", "window"), "no agent 'window'"),
    ):
        ran = cli("bench", "--games", "arena", *flags)
        assert ran.status == 2 and why in ran.err
