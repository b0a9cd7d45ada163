import pytest
from hypothesis import given
from hypothesis import strategies as st

from kibitz.games.adventure.commands import REFUSALS, clean
from tests.games.adventure.playing import AWKWARD_V3, play


@pytest.mark.parametrize(
    ("typed", "sent"),
    [
        ("take “leaflet”", 'take "leaflet"'),
        ("read keeper’s log", "read keeper's log"),
        ("enter café", "enter cafe"),
        ("\ufeff go\r\n north\t", "go north"),
        ("\\w", "w"),
        ("\x1b[31mlook\x00\x07", "look"),
        ("ｌｏｏｋ 🙂 ＼", "look"),
    ],
)
def test_a_command_is_cleaned(typed, sent):
    assert clean(typed) == sent


@given(st.text(st.characters()))
def test_any_text_becomes_one_line_of_printable_ascii(typed):
    sent = clean(typed)
    assert all(" " <= character <= "~" and character != "\\" for character in sent)


def test_a_leading_backslash_does_not_hang_the_interpreter(awkward):
    assert play(awkward, "\\look").text == "Hall"


@pytest.mark.parametrize(
    ("command", "kind"),
    [
        ("quit", "quit"),
        ("Q", "quit"),
        ("save", "save"),
        ("save my game", "save"),
        ("n. save", "save"),
        ("north then restore", "restore"),
        ("take lantern, undo", "undo"),
        ("script on", "script"),
        ("transcript", "script"),
        ("transcripts", "script"),
        ("recording", "script"),
        ("north. restart", "restart"),
    ],
)
def test_housekeeping_is_refused_and_swallows_nothing(tidewater, command, kind):
    answer = play(tidewater, command)
    assert (answer.refused, answer.text) == (True, REFUSALS[kind])
    assert play(tidewater, "take lantern").state["inventory"]


@pytest.mark.parametrize(
    "command",
    ["save the princess", "undo the knot", "read script", 'say "stop. quit"', "record", "quite"],
)
def test_ordinary_play_is_not_taken_for_housekeeping(awkward, command):
    assert not play(awkward, command).refused


def test_housekeeping_is_known_by_as_many_letters_as_the_story_reads(start):
    game = start(AWKWARD_V3)
    assert play(game, "restor").text == REFUSALS["restore"]
    assert play(game, "restar").restarted


@pytest.mark.parametrize("command", ["x" * 61, "é" * 199, "look " * 1_000_000], ids=len)
def test_a_long_command_is_refused_with_the_storys_own_limit(awkward, command):
    answer = play(awkward, command)
    assert answer.refused
    assert "60 characters" in answer.text or "59 characters" in answer.text


def test_a_command_as_long_as_the_limit_is_played(awkward):
    assert play(awkward, "look " + "x" * 54).text == "Hall"
