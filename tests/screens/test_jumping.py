"""What makes a jump quick changes nothing that is seen."""

import sqlite3
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st
from textual.content import Content
from textual.style import Style
from textual.visual import RenderOptions

from kibitz.agents.runner import commands, events
from kibitz.screens.painting import Palette
from kibitz.screens.save_reader import SaveReader
from kibitz.screens.text import styled
from tests.driving import new_game, running
from tests.screens.piloting import playing

BASE = Style.parse("#dfe3ea on #14171d")
PIECES = st.tuples(
    st.text("ab c\n─语é", max_size=14), st.sampled_from(["", "bold", "#ff0000 50%", "reverse"])
)


def cells(strip):
    found = [(letter, str(each.style)) for each in strip for letter in each.text]
    while found and found[-1][0] == " ":
        found.pop()
    return found


@given(st.lists(PIECES, max_size=6), st.integers(2, 12), st.integers(0, 20))
def test_text_is_wrapped_and_styled_as_textual_does_it(pieces, width, italic_from):
    content = Content("").join(styled(*piece) for piece in pieces).stylize("italic", italic_from)

    ours = Palette(BASE).paint(content, width)

    theirs = content.render_strips(width, None, BASE, RenderOptions(Style.parse, {}))
    assert list(map(cells, ours)) == list(map(cells, theirs))
    assert {sum(each.cell_length for each in strip) for strip in ours} == {width}


async def test_a_jump_needs_no_new_layout_and_the_transcript_scrolls_back_line_by_line(monkeypatch):
    async with playing("none", (80, 24)) as window:
        await window.step(12)
        await window.press("left")
        await window.see("turn 11 of 12")
        await window.pilot.pause()
        screen, layouts = window.play, []
        monkeypatch.setattr(screen._compositor, "reflow", lambda *sizes: layouts.append(sizes))
        await window.press("left")
        await window.see("turn 10 of 12")
        assert not layouts
        monkeypatch.undo()

        view = screen.query_one("#view")
        for _ in range(30):
            before = [view.render_line(y).text for y in range(view.size.height - 1)]
            view.scroll_relative(y=-1, animate=False, immediate=True)
            await window.pilot.pause()
            await window.pilot.pause()
            assert [view.render_line(y + 1).text for y in range(view.size.height - 1)] == before


@pytest.mark.parametrize("is_older", [False, True])
async def test_a_moment_has_the_options_and_aids_of_its_turn(home, is_older):
    async with running(new_game(home, model="none", aids=())) as run:
        await run.step(2)
        await run.do(commands.Configure({"aids": ("state",)}), events.Configured)
        await run.step()
        await run.do(commands.Configure({"aids": ()}), events.Configured)
        await run.step(50)
    with closing(sqlite3.connect(home / "saves/s.db")) as save, save:
        sql = "UPDATE turns SET details = json_remove(details, '$.settings') WHERE ?"
        save.execute(sql, [is_older])
    past = SaveReader(home / "saves/s.db")
    branch = past.timeline.branches.current()

    shown = [past.moment(branch, number).configured for number in (2, 3, 4, 52)]

    past.save.close()
    assert [(tuple(each.options.aids), each.aids) for each in shown] == [
        ((), ()),
        (("state",), ("state",)),
        ((), ("state",)),
        ((), ("state",)),
    ]
