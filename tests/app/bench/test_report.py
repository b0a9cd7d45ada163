import csv

import pytest

from kibitz.app.bench.report import summary_object, table_text, write_own_files
from kibitz.screens.results.runs import Result
from tests.benches import bench_of, run_of, scored


def test_a_row_has_mean_spread_and_the_control_on_the_same_seeds():
    bench = bench_of(
        {run_of(seed=seed): best for seed, best in ((1, 10), (2, 20), (3, 90))}
        | {run_of(model="big", seed=1): scored(30, 10), run_of(model="big", seed=2): scored(50, 5)}
        | {run_of(model="big", seed=3): Result(error="No.")}
    )
    row = summary_object(bench)["table"][1]
    expected = {"runs": 2, "mean": 40, "sd": 14.1421, "min": 30, "max": 50, "share": 0.4}
    assert row.items() >= (expected | {"control": 15, "model_share": 0.75}).items()
    assert " ".join(table_text(bench, 200)[-1].split()) == (
        "cave big none 2 of 3 40.0 14.1 30..50 100 40.0% 15.0 75%"
    )
    narrow = table_text(bench, 70)
    assert "cave, out of 100" in narrow
    assert max(map(len, narrow)) <= 70


def test_the_models_points_stand_beside_the_others_where_there_is_room():
    bench = bench_of(
        {run_of(model="big", seed=1): scored(30, model=10, search=20)}
        | {run_of(model="big", seed=2): scored(50, model=-2, search=42, game=10)}
        | {run_of("moor", "big", most=10): scored(5, model=5)}
    )
    summary = summary_object(bench)
    points = {"model_points": 4, "search_points": 31, "game_points": 5, "rule_points": 0}
    assert summary["table"][0].items() >= points.items()
    overall = summary["overall"][0]
    assert (overall["model_points"], overall["model_points_share"]) == (None, 0.27)
    _, _, cave, _, both = (" ".join(line.split()) for line in table_text(bench, 200))
    assert cave.endswith("0% 4.0 search 31.0, game 5.0")
    assert both.endswith("0% 27.0% search 15.5%, game 2.5%")
    assert table_text(bench, 100)[1].endswith("MODEL PTS")
    assert "   earned by model 4.0, search 31.0, game 5.0" in table_text(bench, 70)


def test_points_are_blank_for_a_result_that_does_not_say_who_earned_them(tmp_path):
    bench = bench_of({run_of(seed=1): scored(30), run_of(seed=2): scored(5, rule=5)}, tmp_path)
    write_own_files(bench)
    for name, points in (("results.csv", ["", "5.0"]), ("table.csv", [""])):
        rows = csv.DictReader((tmp_path / name).read_text().splitlines())
        assert [row["rule_points"] for row in rows] == points
    assert table_text(bench, 200)[-1].endswith(" 0%")


def test_the_models_share_counts_only_the_commands_that_it_chose(cli, ollama):
    flags = ("--model=fake", "--seeds=1", "--turns=12", "--json", "--lead=model")
    run = next(each for each in cli("bench", *flags).objects if each.get("model") == "fake")
    summary = run["run_summary"]
    assert run["model_share"] == round(summary["chosen_by"]["model"] / 12, 4)
    assert run["model_points"] == summary["best_points_by"]["model"]
    assert summary["chosen_by"]["model"] < summary["turns_by"]["model"]


def test_the_mean_over_games_weighs_them_alike_and_spans_their_own_budgets():
    bench = bench_of(
        {run_of("cave", seed=seed, seconds=600): 10 for seed in (1, 2, 3)}
        | {run_of("moor", most=10, seconds=120): 5, run_of("void", most=None, seconds=120): 7}
        | {run_of("cave", turns=5): 2, run_of("moor", most=10, turns=5): 0}
        | {run_of("cave", turns=9): 4, run_of("moor", most=10, turns=9): 1}
    )
    assert [
        (row["budget_turns"], row["games"], row["share"], row["mean"])
        for row in summary_object(bench)["overall"]
    ] == [(None, 2, 0.3, None), (5, 2, 0.01, None), (9, 2, 0.07, None)]


def test_a_control_that_lacks_a_game_is_not_set_beside_a_mean_over_games():
    results = {run_of(game, model): 10 for game in ("cave", "moor") for model in ("none", "big")}
    assert summary_object(bench_of(results))["overall"][1]["control_share"] == 0.1
    results[run_of("moor")] = None
    assert summary_object(bench_of(results))["overall"][1]["control_share"] is None


def test_csv_keeps_text_from_being_a_formula_and_numbers_as_numbers(tmp_path):
    write_own_files(bench_of({run_of("=cmd|x", "\t@big\x1b[2J"): -5}, tmp_path))
    for name, score in (("results.csv", "best_score"), ("table.csv", "min")):
        (row,) = csv.DictReader((tmp_path / name).read_text().splitlines())
        assert (row["game"], row["model"], row[score]) == ("'=cmd|x", "'@big", "-5")


@pytest.mark.parametrize("flag", ["--csv", "--json"])
def test_a_file_is_replaced_only_if_it_is_the_benchs_own_or_by_force(cli, tmp_path, flag):
    path = tmp_path / "out"
    bench = ("bench", "--name=b", "--models=none", "--seeds=1", "--turns=2", flag, path)
    assert cli(*bench).status == cli(*bench).status == 0
    path.write_text("mine")
    for words in (bench, ("results", "b", flag, path)):
        assert "Add --force to replace it" in cli(*words).err
    assert path.read_text() == "mine"
    assert cli(*bench, "--force").status == 0
    assert "tidewater" in path.read_text()
