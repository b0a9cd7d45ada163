import pytest

from kibitz.agents.kinds import kind_named, shipped_playbooks
from kibitz.agents.models.chat import Reply
from kibitz.agents.models.replies import BadReply, json_object
from kibitz.agents.playbook.checking import fact_samples
from kibitz.agents.playbook.reading import parse_playbook
from kibitz.agents.playbook.tactics import Tactics
from kibitz.agents.runner import commands
from kibitz.core.errors import BadInput
from kibitz.saves.state import State
from tests.driving import asked, menu_of, new_game, reply, running

HEAD = """name: T
game: starcraft
start: a
states:
  a: {do: Go.}
variables:
  Unit: {about: it, choices: [zealot, stalker], start: zealot}
tree:
"""


def walked(tree, judgement=None, impossible=()):
    playbook = parse_playbook(HEAD + tree, "p")
    samples, done = fact_samples(playbook, kind_named("starcraft")), []
    tactics = Tactics(playbook, samples, State())

    def attempt(action, save):
        done.extend([] if action in impossible else [action])
        return "yes" if action not in impossible else "saving" if save else "unable"

    return done, tactics.walk("a", samples | tactics.facts(1, 0), attempt, judgement)


@pytest.mark.parametrize(
    ("kind", "done"), [("selector", ["scout"]), ("sequence", []), ("each", ["scout", "defend"])]
)
def test_a_selector_stops_at_a_success_a_sequence_at_a_failure_and_each_never(kind, done):
    tree = f"  {kind}: [{{action: expand}}, {{action: scout}}, {{action: defend}}]"
    assert walked(tree, impossible=["expand"])[0] == done


def test_saving_up_counts_as_a_success():
    done, walk = walked(
        "  selector: [{action: expand, save: true}, {action: scout}]", None, ["expand"]
    )
    assert (done, walk.path) == ([], {"/": "yes", "/0": "saving"})


@pytest.mark.parametrize(
    ("hard", "judgement", "done"),
    [
        ("false", None, []),
        ("false", {"rich": True}, ["expand"]),
        ("false", {"rich": "yes"}, []),
        ("true", {"rich": True}, []),
    ],
)
def test_the_model_overrules_a_guard_unless_it_is_hard(hard, judgement, done):
    condition = f"{{name: rich, condition: you are rich., guard: minerals > 9, hard: {hard}}}"
    assert walked(f"  sequence: [{condition}, {{action: expand}}]", judgement)[0] == done


def test_a_variable_that_is_set_holds_for_the_rest_of_the_walk():
    tree = """  sequence:
    - set: {Unit: stalker}
    - {guard: Unit == "stalker", action: "train {Unit} 2"}"""
    done, walk = walked(tree)
    assert (done, walk.variables) == (["train stalker 2"], {"Unit": "stalker"})


@pytest.mark.parametrize(
    ("node", "why"),
    [
        ("action: train stalkr", "Did you mean stalker?"),
        ("action: atack", "Did you mean attack?"),
        ("action: train {Unitt}", "there is no variable Unitt. Did you mean Unit?"),
        ("action: build {Unit}", "Did you mean train zealot?"),
        ("set: {Units: zealot}", "there is no variable Units. Did you mean Unit?"),
        ("set: {Unit: stalkers}", "there is no choice stalkers. Did you mean stalker?"),
        ("guard: army_suply > 1", "Did you mean army_supply?"),
        ('guard: stance == "atack"', "Did you mean attack?"),
        ("acton: scout", "unknown key acton. Did you mean action?"),
        ("{action: scout, each: [{action: wait}]}", "not each and action"),
        ("selector: []", "this selector is empty"),
        ("selector: {action: scout}", "needs a list of nodes"),
        ("name: lonely", "a node needs a condition"),
        ("{condition: it rains., hard: true}", "only a condition with a guard can be hard"),
    ],
)
def test_a_fault_in_the_tree_is_told_with_its_line(node, why):
    with pytest.raises(BadInput, match="The playbook is broken") as caught:
        parse_playbook(f"{HEAD}  each:\n    - action: scout\n    - {node}\n", "p")
    assert caught.value.message.startswith("p, line 11: ") and why in caught.value.message


def test_an_action_that_its_state_forbids_and_an_unreachable_state_are_both_told():
    states = "  a: {do: Go., may: [train], tree: {action: attack}}\n  b: {do: Stop.}"
    with pytest.raises(BadInput, match="The playbook is broken") as caught:
        parse_playbook(HEAD.replace("  a: {do: Go.}", states), "p")
    assert [line[:40] for line in caught.value.message.splitlines()] == [
        "p, line 5: a may not attack, so this act",
        "p, line 6: no transition leads from a to",
    ]


def test_the_shipped_playbooks_are_sound(cli):
    assert set(shipped_playbooks()) >= {"adventurer", "balanced", "designer", "economy", "rush"}
    for name in shipped_playbooks():
        assert "is sound" in cli("playbook", "check", name).out
    assert cli("playbook", "show", "rush").out == shipped_playbooks()["rush"].read_text()
    assert "Did you mean rush?" in cli("playbook", "show", "rusk").err


def test_tags_stand_for_a_reply_and_add_to_one():
    said = json_object(
        Reply("They are weak. [Tactic]:<aggressive>\n[Goal]: their base\n[Action]:<attack>")
    )
    assert said == {
        "reasoning": "They are weak.",
        "tactic": "aggressive",
        "variables": {"Goal": "their base"},
        "action": "attack",
        "orders": ["attack"],
    }
    said = json_object(
        Reply(
            '{"reasoning": "[Tactic]:<a> [X]:<1> [Y]:<1>", "tactic": "b", "variables": {"Y": "2"}}'
        )
    )
    assert (said["tactic"], said["variables"]) == ("b", {"X": "1", "Y": "2"})
    with pytest.raises(BadReply):
        json_object(Reply("I would [maybe] go <north>."))


ADVENTURE = """
name: Tree
start: a
states: {a: {do: Go.}}
variables: {Goal: {about: it}}
tree:
  selector:
    - {name: lost, condition: you are lost., guard: turn == 1, action: type inventory}
    - sequence: [{action: move}, {set: {Goal: roam}}]
"""


async def test_in_an_adventure_the_tree_plays_the_control_and_holds_a_model_to_its_word(
    home, fake, tmp_path
):
    (tmp_path / "p.yaml").write_text(ADVENTURE)
    async with running(new_game(home, playbook=tmp_path / "p.yaml", model="none"), fake) as run:
        first, second = await run.step(), await run.step()
        assert (first.action, second.path["/0"], second.variables) == (
            "inventory",
            "no",
            {"Goal": "roam"},
        )
        await run.rewind(0)
        run.send(commands.Configure({"model": "fake"}))
        fake.script += [reply("north", holds={"lost": True}), reply("north", holds={"lost": False})]
        turn = await run.step()
    assert menu_of(fake.requests[0])[0] == "inventory" and "holds" in asked(fake.requests[0])
    assert 'the tree leads to "inventory"' in fake.requests[1]["messages"][-1]["content"]
    assert (turn.action, turn.by, turn.path["/1/0"]) == ("north", "model", "yes")


def test_a_priority_unit_that_does_not_exist_is_told_and_a_shared_branchs_fault_only_once():
    text = shipped_playbooks()["balanced"].read_text()
    with pytest.raises(BadInput, match="The playbook is broken") as caught:
        parse_playbook(
            text.replace("[Zealot,", "[Zelot,").replace("train stalker", "train stalkr"), "p"
        )
    first, second = caught.value.message.splitlines()
    assert "Did you mean zealot?" in first and "Did you mean stalker?" in second


def test_the_tree_leaves_alone_a_variable_that_the_model_has_stated():
    playbook = parse_playbook(HEAD + "  set: {Unit: stalker}", "p")
    tactics = Tactics(playbook, fact_samples(playbook, kind_named("starcraft")), State())
    stated = tactics.read_variables({"unit": "Zealot"})
    assert stated == {"Unit": "zealot"}
    assert tactics.walk("a", tactics.facts(1, 0), None, None, stated).variables == {}
