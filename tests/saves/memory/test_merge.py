import pytest
from hypothesis import given
from hypothesis import strategies as st

from kibitz.saves.memory.merge import merge
from kibitz.saves.memory.text import Memory, diff, stamp_in, stamped


def guide(text):
    return Memory(guide=text.replace("|", "\n"))


@pytest.mark.parametrize(
    ("original", "user", "agent", "expected"),
    [
        ("a", "a|mine", "a|theirs", "a|theirs|mine"),
        ("a|b", "b", "a|b|theirs", "b|theirs"),
        ("a|b", "a", "a|b|theirs", "a|theirs"),
        ("the door is red", "the door is blue", "the door is green", "the door is blue"),
        ("the door is red", "", "the door is green", ""),
        ("the door is red", "the door is blue", "", "the door is blue"),
        ("the door is red", "the door is blue", "the door is green|x", "the door is blue|x"),
        ("a|b|c", "same|a|b|c", "a|b|c|same", "same|a|b|c"),
    ],
)
def test_both_edits_survive_and_the_user_wins_a_conflict(original, user, agent, expected):
    assert merge(guide(original), guide(user), guide(agent)) == guide(expected)


@given(st.data())
def test_no_line_that_the_user_wrote_is_lost_and_none_that_they_deleted_returns(data):
    original = [f"line {number}" for number in range(data.draw(st.integers(0, 6)))]

    def edit(author):
        lines = [line for line in original if data.draw(st.booleans())]
        for number in range(data.draw(st.integers(0, 3))):
            lines.insert(data.draw(st.integers(0, len(lines))), f"{author * 12}{number}")
        return lines

    user, agent = edit("u"), edit("a")
    merged = merge(*(guide("|".join(each)) for each in (original, user, agent))).guide.split("\n")
    kept = {line for line in original if line in user and line in agent}
    assert set(filter(None, merged)) == kept | {*user, *agent} - set(original)


def test_a_file_reads_back_as_it_was_written():
    memory = Memory("Be careful.\n\n### Maps\n  indented", "- one\n- two", "- lamp lit")
    text = stamped(memory, "12.abcdef")
    assert (Memory.parse(text), stamp_in(text)) == (memory, "12.abcdef")


def test_loose_headings_are_found_and_stray_text_is_pinned():
    text = "stray\n# GUIDE:\nfact\n###  this run\nnote\n## Guide\nmore"
    assert Memory.parse(text) == Memory("stray", "fact\nmore", "note")


def test_a_diff_names_the_part():
    assert diff(guide("- a|- b"), guide("- a|- c")) == ["## Guide", "-- b", "+- c"]
