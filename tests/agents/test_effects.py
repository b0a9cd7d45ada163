import pytest

from tests.planted import play

DESIGN = "level design --domain binary"


@pytest.mark.parametrize(
    ("words", "flag", "why"),
    [
        ("play --agent naive --playbook adventurer", "--playbook", "naive agent follows no"),
        ("play --agent guide --no-variables", "--no-variables", "follows no playbook"),
        ("play --no-variables", "--no-variables", "sets no variable"),
        ("play --agent window --lead model", "--lead", "window agent"),
        ("play --agent naive --aids state,scout", "--aids", "scout aid"),
        ("play --agent naive --aids rewind", "--aids", "rewind aid"),
        ("play --agent guide --recall", "--recall", "reminded of nothing"),
        ("play --agent naive --break tactic:solve", "--break tactic:solve", "no playbook"),
        ("play --recall", "--recall", "--lead model"),
        ("play --lead model --embedder none", "--embedder", "--recall"),
        ("play --scout-steps 500", "--scout-steps", "scout is off"),
        ("play --think", "--think", "fake cannot think"),
        ("play --model none --temperature 0.2", "--temperature", "No model"),
        ("play --model none --context 4096", "--context", "No model"),
        ("play --model none --think", "--think", "No model"),
        ("play --model none --lead model", "--lead", "No model"),
        ("play --model none --break invalid", "--break invalid", "No model"),
        ("play --model none --server http://127.0.0.1:1/v1", "--server", "No model"),
        ("play village --break death", "--break death", "Nobody dies"),
        ("play --paused", "--paused", "headless"),
        ("play --no-breaks", "--no-breaks", "new game"),
        ("play starcraft --arena --recall", "--recall", "--lead model"),
        ("play starcraft --arena --aids state", "--aids", "no aids"),
        ("play starcraft --arena --scout-steps 9", "--scout-steps", "no scout"),
        ("play starcraft --arena --agent naive --playbook rush", "--playbook", "naive"),
        ("play village --no-recall", "--no-recall", "always recall"),
        ("play village --lead auto", "--lead", "village"),
        (f"{DESIGN} --format png", "--format", "--output"),
        ("resume old --playbook adventurer", "--playbook", "naive agent"),
        ("resume old --agent kibitz --temperature 1", "--temperature", "No model"),
        ("bench --agents naive --playbooks adventurer", "--playbooks", "naive agent"),
        ("bench --models none --temperature 1", "--temperature", "no model"),
        ("bench --levels 5", "--levels", "starcraft"),
        ("tune adventurer --level 5", "--levels", "starcraft"),
    ],
)
def test_an_option_that_can_have_no_effect_is_refused(cli, ollama, home, words, flag, why):
    if words.startswith("resume"):
        play(cli, "--agent=naive", "--turns=0", save="old")
    model = ["--model=fake"] * ("--model" not in words and not words.startswith("resume"))
    ran = cli(*words.split(), *model, "--turns=1", "--json")
    assert (ran.status, ran.out) == (2, "")
    assert f"{flag} can have no effect. " in ran.err
    assert why in ran.err
    assert [path.stem for path in home.glob("saves/*.db")] in ([], ["old"])


@pytest.mark.parametrize(
    "words",
    [
        "--model none --lead auto --no-think --no-recall --scout-steps 0",
        "starcraft --arena --model none --aids none --no-variables",
        "--model fake --lead model --recall --embedder none --no-variables",
        "--model fake --agent naive --aids none --temperature 1",
    ],
)
def test_what_has_an_effect_or_asks_for_nothing_is_taken(cli, ollama, words):
    assert cli("play", *words.split(), "--turns=1", "--json").summary["turns"] == 1


def test_settings_that_do_not_apply_are_no_error(cli, home):
    (home / "config.toml").write_text('temperature = 0.2\nlead = "model"\nrecall = true')
    assert play(cli, "starcraft", "--arena", "--turns=1").summary["turns"] == 1
