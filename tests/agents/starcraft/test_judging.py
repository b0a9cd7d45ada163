from dataclasses import replace

import pytest

from kibitz.games.protocol import GameSpec
from tests.driving import asked, new_game, prompt_of, running

PLAYBOOK = """
name: Test
game: starcraft
start: calm
states:
  calm: {do: Wait.}
  bold: {do: Look., tree: {action: scout}}
transitions:
  - {from: calm, to: bold, when: the moon is up., guard: GUARD}
tree: {name: pylons, condition: the sky is clear., action: workers 30}
"""


@pytest.fixture
def match(home, tmp_path):
    def make(guard, name="s", **options):
        (book := tmp_path / f"{name}.yaml").write_text(PLAYBOOK.replace("GUARD", guard))
        request = new_game(home, name, book, **{"lead": "auto"} | options)
        return replace(request, spec=GameSpec("starcraft", "arena", 1, options={"level": 1}))

    return make


def says(tactic, clear=False):
    return {"reasoning": "So it seems.", "holds": {"pylons": clear}, "tactic": tactic, "orders": []}


@pytest.mark.parametrize("lead", ["auto", "model"])
async def test_the_prompts_are_the_same_whatever_the_guards_say(match, fake, lead):
    fake.answer, heard = lambda body: says("calm"), []
    for name, guard in (("yes", "minutes >= 0"), ("no", "minutes < 0")):
        async with running(match(guard, name, lead=lead), fake) as run:
            await run.step(5)
        heard.append([(prompt_of(each), asked(each)) for each in fake.requests])
        fake.requests.clear()
    assert heard[0] == heard[1]
    assert len(heard[0]) == {"auto": 2, "model": 5}[lead]
    assert "the moon is up" in heard[0][0][0]


@pytest.mark.parametrize("lead", ["auto", "model"])
@pytest.mark.parametrize(
    ("guard", "tactic", "remark"),
    [
        ("gas >= 0", "calm", "The model stays in calm. The rules would go to bold: gas >= 0."),
        ("minutes < 0", "bold", "The model goes to bold. The rules would stay."),
        ("minutes >= 0", "bold", None),
    ],
)  # fmt: skip
async def test_the_model_decides_and_a_difference_is_told(match, fake, lead, guard, tactic, remark):
    fake.script.append(says(tactic))
    async with running(match(guard, lead=lead), fake) as run:
        turn = await run.step()
    assert (turn.tactic, turn.by) == (tactic, "model")
    assert [each.text for each in turn.remarks] == [remark] * bool(remark)
    assert run.summary["judgements"] == {"asked": 1, "against_the_rules": int(bool(remark))}
    assert run.summary["transitions_by"] == ({"model": 1} if tactic == "bold" else {})
    assert turn.chosen_by == "model" or tactic == "calm"


async def test_between_questions_the_tactic_and_its_answers_stand(match, fake):
    fake.script.extend([says("calm", clear=True), "junk"])
    async with running(match("minutes >= 0"), fake) as run:
        await run.step(4)
    assert [(turn.by, turn.tactic) for turn in run.turns] == [
        ("model", "calm"),
        ("rule", "calm"),
        ("rule", "calm"),
        ("fallback", "bold"),
    ]
    assert [turn.path["/"] for turn in run.turns[:3]] == ["yes"] * 3
    assert "Your tactic: calm, for 3 decisions now." in prompt_of(fake.requests[1])
