from dataclasses import replace

import pytest

from kibitz.agents.kinds import kind_named, shipped_playbooks
from kibitz.agents.playbook import editing
from kibitz.agents.playbook.reading import parse_playbook
from kibitz.agents.training.repairs import Evidence, repairs
from kibitz.app.bench import folder
from kibitz.saves.save import Save
from tests.benches import scored
from tests.driving import prompt_of
from tests.planted import PACER, play
from tests.screens.piloting import opened

STUCK = """\
# It never attacks.
name: Homebody
game: starcraft
start: home
states:
  home:
    do: Stay at 1 base.
    tree:
      each:
        - action: workers 1
"""
ADVENTURER = shipped_playbooks()["adventurer"].read_text()
KNOB = next(label for label in editing.knobs_of(ADVENTURER) if "[12]" in label)


def edit(**fields):
    return {"reasoning": "It gave up too soon.", "edit": fields}


def test_numbers_are_found_in_guards_and_actions_alone():
    assert list(editing.knobs_of(STUCK)) == ["10: workers [1]"]
    changed = editing.turned(STUCK, editing.knobs_of(STUCK)["10: workers [1]"], 29.6)
    assert changed == STUCK.replace("workers 1", "workers 30")


def test_a_planted_flaw_is_repaired_and_nothing_else_is_changed(cli, tmp_path):
    (book := tmp_path / "pacer.yaml").write_text(PACER)
    sizes = "--rounds=1", "--seeds=2", "--fresh-seeds=6", "--candidates=2", "--turns=40"
    ran = cli("tune", book, "--model=none", *sizes, "-o", tmp_path / "out.yaml", "--json")
    (only, _) = ran.objects
    assert (only["verdict"], only["by"], only["fresh"]["verdict"]) == ("kept", "rule", "better")
    assert "acted during a problem" in only["reasoning"]
    assert (tmp_path / "out.yaml").read_text() == PACER[: PACER.rindex("    - {")]
    assert book.read_text() == PACER


@pytest.mark.parametrize(
    ("old", "new", "repaired"),
    [
        ("army_supply >= 16\n    only_if: army_supply >= 6", "army_supply >= 160", "supply >= 40"),
        (
            "may: [train, build, chrono, scout, d",
            "may: [train, chrono, scout, d",
            "workers, build]",
        ),
        ("workers 18", "workers 6", "workers 18"),
    ],
)
def test_a_lost_match_points_to_its_flaw(cli, home, tmp_path, old, new, repaired):
    text = shipped_playbooks()["rush"].read_text().replace(old, new)
    (book := tmp_path / "flawed.yaml").write_text(text)
    play(cli, "starcraft", "--arena", "--playbook", book, "--turns=25")
    with Save.read(home / "saves/s.db") as save:
        (seen := Evidence()).add(list(save.timeline.turns(save.timeline.branches.current(), 1)), [])
    found = repairs(text, parse_playbook(text, "it"), kind_named("starcraft"), seen)
    assert any(repaired in each.text for each in found[:8])


@pytest.fixture
def scores(monkeypatch):
    """Stands in for play: a run scores by its playbook's text and its seed."""
    played = []

    def rigged(score):
        def play(executor, bench, tell):
            for run in bench.runs:
                if run.name not in bench.results:
                    text = (bench.folder / "inputs" / run.playbook).read_text()
                    played.append(run.seed)
                    folder.record(
                        bench, run, replace(scored(score(text, run.seed)), code=bench.code)
                    )

        monkeypatch.setattr("kibitz.app.bench.executor.Executor.play", play)
        monkeypatch.setattr(
            "kibitz.app.tune.rounds.Tuning._study", lambda *_: (Evidence(), ["Lost."])
        )
        return played

    return rigged


def test_an_edit_is_kept_only_if_it_is_judged_better_on_fresh_seeds(cli, ollama, scores, tmp_path):
    def score(text, seed):
        overfit = 9 if seed < 10 else 5 + 3 * (seed % 2)  # On fresh seeds it is ahead, by luck.
        return overfit if ">= 30" in text else 8 if ">= 40" in text else 2 if ">= 50" in text else 5

    played, out = scores(score), tmp_path / "out.yaml"
    ollama.script.extend([*(edit(number=KNOB, to=to) for to in (30, 50, 40)), "junk", "junk"])
    words = "tune", "adventurer", "--model=fake", "--rounds=4", "--seeds=2", "--fresh-seeds=3"
    *rounds, _ = (ran := cli(*words, "-o", out, "--json")).objects
    assert [each["verdict"] for each in rounds] == ["rejected", "rejected", "kept", "invalid"]
    lucky = rounds[0]["fresh"]
    assert (lucky["after"] > lucky["before"], lucky["verdict"]) == (True, "unclear")
    assert rounds[1]["fresh"] is None
    assert not {*rounds[0]["fresh"]["seeds"]} & {1, 2, *rounds[2]["fresh"]["seeds"]}
    assert out.read_text() == ADVENTURER.replace(">= 12", ">= 40")
    assert '+    guard: stuck != "" or stale_turns >= 40' in ran.summary["diff"].split("\n")
    assert "stale_turns >= 30" in prompt_of(ollama.requests[1])
    assert "Add --force" in cli(*words, "-o", out).err
    before = len(played), len(ollama.requests)
    assert "On fresh seeds: better. Before 0.050, after 0.080" in cli(*words, "--rounds=3").out
    assert (len(played), len(ollama.requests)) == before


@pytest.mark.parametrize(
    ("bad", "why"),
    [
        ({"replace": 6, "with": "start: nowhere"}, "nowhere"),
        ({"replace": 10, "with": "do: Go on."}, "changes nothing in play"),
        ({"after": 999, "add": "a"}, "there is no line 999"),
        ({"number": KNOB, "to": -1}, "from 0 to"),
        ({"number": "1", "to": 1}, "three forms"),
    ],
)
def test_a_bad_edit_goes_back_to_the_model(cli, ollama, scores, bad, why):
    scores(lambda text, seed: 1)
    ollama.script.extend([edit(**bad), edit(number=KNOB, to=3)])
    ran = cli("tune", "adventurer", "--model=fake", "--rounds=1", "--json")
    assert (ran.objects[0]["verdict"], ran.summary["path"]) == ("rejected", "")
    assert why in ollama.requests[1]["messages"][-1]["content"]


def test_the_model_reads_a_real_lost_run(cli, ollama):
    ollama.script.append(edit(number=KNOB, to=3))
    ran = cli(
        "tune",
        "adventurer",
        "--model=fake",
        "--rounds=1",
        "--seeds=1",
        "--turns=5",
        "--json",
        "--candidates=0",
    )
    assert "A lost run: tidewater, score" in (prompt := prompt_of(ollama.requests[0]))
    assert "explore to collect" in prompt
    assert ran.objects[0]["practice"]["runs"] == 1
    assert "adventurer-1.yaml" in cli("results", ran.summary["bench"], "--headless").out


def test_nothing_is_proposed_when_nothing_is_lost(cli, scores):
    scores(lambda text, seed: 100)
    assert "No practice run is lost" in cli("tune", "adventurer", "--model=none").err
    assert "does not play the kind levels" in cli("tune", "designer", "--model=none").err


async def test_the_home_screen_gives_the_command_where_it_cannot_step_aside(ollama):
    async with opened((120, 30)) as window:
        await window.see("● fake")
        await window.press("U")
        await window.see("Tune a playbook")
        await window.press("enter")
        await window.see("kibitz tune --model=fake")
