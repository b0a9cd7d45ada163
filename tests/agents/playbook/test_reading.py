import pytest

from kibitz.agents.kinds import kind_named
from kibitz.agents.playbook.reading import parse_playbook, read_playbook
from kibitz.core.errors import BadInput
from tests.forms import every_form

GOOD = """\
name: "Test: one"
start: roam
states:
  roam:
    do: Don't stop.
  no:
    do: Grab "shiny" things.
    may: [take]
transitions:
  - from: roam
    to: no
    when: something glints
    guard: place == "Cave"
"""


def test_the_shipped_playbook_has_its_five_tactics():
    playbook = parse_playbook(read_playbook(kind_named("adventure").playbook), "shipped")
    assert list(playbook.states) == ["explore", "collect", "solve", "escape", "recover"]


@every_form
def test_every_form_reads_as_the_clean_playbook(tmp_path, form):
    (tmp_path / "p").write_bytes(form(GOOD))
    assert parse_playbook(read_playbook(tmp_path / "p"), "p") == parse_playbook(GOOD, "p")


def test_curly_quotes_inside_straight_ones_are_no_error():
    text = GOOD.replace('"Test: one"', '"The “bold” one"')
    assert parse_playbook(text, "p").name == 'The "bold" one'


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("start: roam", "start: raom", "line 2: there is no state raom. Did you mean roam"),
        ("to: no", "to: nowhere", "line 11: there is no state nowhere"),
        ("[take]", "[tkae]", "line 8: there is no action tkae. Did you mean take"),
        ("    when:", "    wen:", "line 12: unknown key wen. Did you mean when"),
        ("    when: something glints\n", "", "line 10: when is missing"),
        ("place ==", "plaec ==", "line 13: bad guard: nothing is called plaec"),
        ('guard: place == "Cave"', "hard: true", "line 13: only a transition with a guard"),
        ("  - from: roam", "  - from: no", "line 6: no transition leads from roam to no"),
        ("  no:\n", "  roam:\n", "line 6: roam is given twice"),
        ("    do: Don't", "\tdo: Don't", "line 5: not valid YAML"),
        ("Don't stop.", "[a, b]", "line 5: do must be text"),
        ("start:", "game: chess\nstart:", "line 2: it is for chess"),
        (GOOD, "", "line 1: a playbook is YAML"),
        (GOOD, "a: &a [*a]", "nested too deeply"),
    ],
)
def test_a_broken_playbook_names_file_line_and_cause(old, new, message):
    with pytest.raises(BadInput, match=r"mine\.yaml") as caught:
        parse_playbook(GOOD.replace(old, new), "mine.yaml")
    assert message in caught.value.message
