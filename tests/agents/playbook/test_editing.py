import pytest
import yaml

from kibitz.agents.kinds import shipped_playbooks
from kibitz.agents.playbook import editing, tree
from kibitz.agents.playbook.reading import parse_playbook

SHIPPED = {name: path.read_text() for name, path in shipped_playbooks().items()}


def at(value, keys):
    for key in keys:
        value = value[key]
    return value


def parts(text):
    book = parse_playbook(text, "it")
    nodes = (each.keys for each in tree.nodes(book, *book.states))
    return [*nodes, *(("transitions", n) for n in range(len(book.transitions)))]


@pytest.mark.parametrize("name", ["adventurer", "balanced", "rush", "designer"])
def test_any_guard_can_be_changed_or_taken_out_and_nothing_else_is(name):
    text, edited = SHIPPED[name], 0
    for keys in parts(text):
        expected = yaml.safe_load(text)
        if "guard" in (part := at(expected, keys)):
            part["guard"] = new = 'a: "b" > 1, c'
            assert yaml.safe_load(editing.with_value(text, (*keys, "guard"), new)) == expected
            del part["guard"]
            assert yaml.safe_load(editing.without(text, (*keys, "guard"))) == expected
            edited += 1
    assert edited > 3


@pytest.mark.parametrize("name", ["adventurer", "rush"])
def test_any_item_can_be_taken_out(name):
    text = SHIPPED[name]
    for keys in (each for each in parts(text) if isinstance(each[-1], int)):
        expected = yaml.safe_load(text)
        del at(expected, keys[:-1])[keys[-1]]
        assert yaml.safe_load(new := editing.without(text, keys)) == expected
        assert new.startswith("# ")


def test_a_list_is_not_left_empty_and_a_missing_key_changes_nothing():
    text = "a: 1\ntree:\n  each:\n    - action: x\nb: [c, d]\n"
    assert editing.without(text, ("tree", "each", 0)) == "a: 1\nb: [c, d]\n"
    assert editing.without(text, ("b", 1)).endswith("b: [c]\n")
    assert editing.without(text, ("z",)) == editing.with_value(text, ("z",), "1") == text
