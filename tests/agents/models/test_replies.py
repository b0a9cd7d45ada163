import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kibitz.agents.models import replies
from kibitz.agents.models.chat import Reply
from kibitz.agents.models.replies import BadReply, json_object, reasoning_so_far

MEANT = {"reasoning": "It is dark.", "action": "light lamp"}
CLEAN = json.dumps(MEANT)


@pytest.mark.parametrize(
    "reply",
    [
        Reply("{" + CLEAN),
        Reply("{\n" + CLEAN + "\n}"),
        Reply('{"' + CLEAN),
        Reply(f"Sure:\n```json\n{CLEAN}\n```\nOr {{'action': 'wait'}}"),
        Reply("{'reasoning': 'It is dark.', action: 'light lamp',}"),
        Reply(CLEAN[:-1]),
        Reply(CLEAN[:-1] + " " * 40, cut_short=True),
        Reply(CLEAN + " And then I w", cut_short=True),
        Reply('<think>Perhaps {"action": "wait"}</think>' + CLEAN),
        Reply("", thinking=CLEAN),
        Reply("\n", thinking='Perhaps {"action": "wait"}? No.\n' + CLEAN),
        Reply("", thinking="{" + CLEAN[:-1]),
        Reply("<think>" + CLEAN),
    ],
)
def test_the_answer_that_was_meant_is_found(reply):
    assert json_object(reply) == MEANT


@pytest.mark.parametrize(
    ("reply", "problem"),
    [
        (Reply(CLEAN[:-7], cut_short=True), replies.RAN_ON),
        (Reply("", thinking=f"Perhaps {CLEAN}, but wa", cut_short=True), replies.THOUGHT_ON),
        (Reply(f"<think>Perhaps {CLEAN}, but wa", cut_short=True), replies.THOUGHT_ON),
        (Reply("", thinking="Hm."), replies.ONLY_THOUGHT),
        (Reply("I would rather not.", thinking=CLEAN), replies.NOT_JSON),
        (Reply("{   "), replies.NOT_JSON),
        (Reply(" "), replies.EMPTY),
    ],
)
def test_no_answer_is_made_up(reply, problem):
    with pytest.raises(BadReply, match=problem):
        json_object(reply)


def test_reasoning_shows_as_it_arrives():
    text = "{" + json.dumps({"reasoning": 'A "dark" {room} 😀.', "action": "look"})
    shown = [reasoning_so_far(text[:length]) for length in range(len(text) + 1)]
    assert {"", "A", 'A "dark', 'A "dark" {room} 😀.'} <= set(shown)
    assert not any("action" in each or "\\" in each for each in shown)


@given(st.text('{}[]":,\\ \nau0d8<>/*', max_size=60), st.booleans())
def test_no_text_crashes_the_reading(text, cut_short):
    reasoning_so_far('{"reasoning": ' + text).encode()
    with suppress(BadReply):
        assert isinstance(json_object(Reply(text, text, cut_short)), dict)
