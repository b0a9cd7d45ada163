import json

import pytest

from tests.driving import prompt_of
from tests.fake_ollama import FakeModel
from tests.reference_data import reference

TALK = {
    "session_1_date_time": "1:56 pm on 8 May, 2023",
    "session_1": [
        {"speaker": "Ann" if n % 2 else "Bob", "dia_id": f"D1:{n}", "text": text}
        for n, text in enumerate(
            ["I own a parrot.", *[f"Filler number {n}." for n in range(30)]], 1
        )
    ],
}


def test_a_day_with_no_model_spreads_news_keeps_secrets_and_replays(cli):
    ran = cli(
        "play", "village", "--json", "--model", "none", "--seed", 1, "--turns", 170, "--save", "v"
    )
    turns = ran.objects[:-1]
    assert "found by word alone" in ran.err
    assert ({turn["refused"] for turn in turns}, len({turn["actor"] for turn in turns})) == (
        {False},
        6,
    )
    assert ran.summary["score"] >= 2
    assert len({turn["actor"] for turn in turns if "green lights" in turn["action"]}) > 1
    assert not [turn for turn in turns if "waters" in turn["observation"]]
    assert cli("verify", "v", "--json").objects[0]["same"]


def test_commands_alone_get_their_answers_and_need_no_model(cli, tmp_path):
    (tmp_path / "c.txt").write_text("go bakery\nPetra, any news?\n")
    turns = cli(
        "play", "village", "--world", "mill", "--json", "--commands", tmp_path / "c.txt"
    ).objects
    actions = [(turn["actor"], turn["action"]) for turn in turns[:-1]]
    answer = actions[actions.index(("visitor", "Petra, any news?")) + 1]
    assert (answer[0], turns[-1]["summary"]["human_turns"]) == ("petra", 2)


def test_the_scenarios_pass_on_the_memory_alone(cli):
    rows = cli("bench", "village", "--runs", 1, "--json").objects
    assert [(row["scenario"], row["in_mind"], row["passed"]) for row in rows] == [
        (name, 1, 1) for name in ("fact", "secret", "rumour", "trivia", "skill")
    ]


def test_bench_recall_uses_an_ollama_embedder(cli, ollama, tmp_path):
    ollama.models["vectors"] = FakeModel(("embedding",))
    qa = [
        {"question": "Who has a parrot?", "evidence": ["D1:1", "D9:9"], "category": 1},
        {"question": "Who has a parrot?", "evidence": ["D1:1; D1:20"], "category": 2},
        {"question": "Tricky?", "evidence": ["D1:2"], "category": 5},
    ]
    (tmp_path / "l.json").write_text(json.dumps([{"conversation": TALK, "qa": qa}]))
    (result,) = cli(
        "bench", "recall", tmp_path / "l.json", "--json", "--embedder", "vectors"
    ).objects
    assert (result["recall_at_10"], result["questions"], result["embedder"]) == (0.75, 2, "vectors")
    assert "/api/embed" in ollama.paths


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("{", "is not JSON"),
        ("[{}]", "conversation 1 has no 'conversation'"),
        ("[7]", "wrong type"),
        ("[]", "no question"),
    ],
)
def test_bench_recall_names_what_is_wrong_with_its_file(cli, tmp_path, text, cause):
    (tmp_path / "l.json").write_text(text)
    ran = cli("bench", "recall", tmp_path / "l.json")
    assert (ran.status, cause in ran.err) == (2, True)


def test_recall_on_locomo_by_word_alone(cli):
    ran = cli(
        "bench", "recall", reference("memory/locomo_first5.json"), "--json", "--embedder", "none"
    )
    assert ran.objects[0]["recall_at_10"] > 0.78


def test_an_adventurer_is_reminded_only_with_recall(cli, ollama, tmp_path):
    (tmp_path / "c.txt").write_text("take lantern\n" + "wait\n" * 8 + "examine lantern\n")
    for flag in ("--no-recall", "--recall"):
        commands = ("--commands", tmp_path / "c.txt")
        cli("play", "--json", "--model=fake", "--lead=model", "--turns=11", *commands, flag)
        reminded = "You remember: Turn 1: At" in prompt_of(ollama.requests[-1])
        assert reminded == (flag == "--recall")
