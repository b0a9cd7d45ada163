import pytest

from kibitz.agents.villager.world_file import WORLDS, read_world
from kibitz.core.errors import BadInput

MILL = WORLDS["mill"].read_text()


def line_of(text):
    return MILL[: MILL.index(text)].count("\n") + 1


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("leads: [bakery]", "leads: [bakry]", "there is no place bakry. Did you mean bakery?"),
        ("made_of: {flour: 1}", "made_of: {flower: 1}", "there is no item flower"),
        ("    at: mill", "    at: moon", "there is no place moon"),
        (
            "    voice: You mumble",
            "    vioce: You mumble",
            "unknown key vioce. Did you mean voice?",
        ),
        ("forgetting: 0.6", "forgetting: often", "forgetting: input should be a valid number"),
        ('"09:00"', '"9am"', "'9am' is not a time like 18:30."),
        ("leaves_gifts(odo, petra)", "Odo loves Petra", "is not a fact like"),
        ("wants: {loaf: 1}", "wants: {cake: 1}", "there is no item cake"),
        ("playbook: gossip", "playbook: gosip", "Did you mean gossip?"),
        ("playbook: gossip", "units: [check, reply]", "check after it"),
        ("playbook: gossip", "units: [mood]", "must include reply"),
        ("  petra:", "  Petra:", "'Petra' is not an id"),
        ("  petra:", "  flour:", "flour is in use already (items)"),
        ("  fond_of(P, Q) :- leaves", "  fond_of(P, R) :- leaves", "bad rules: unsafe"),
        ("  fond_of(P, Q) :- leaves", "  café(P, Q) :- leaves", "'é' is not allowed"),
        ("    role: miller", "\trole: miller", "not valid YAML"),
    ],
)
def test_a_broken_world_names_file_line_and_cause(tmp_path, old, new, cause):
    (path := tmp_path / "w.yaml").write_text(MILL.replace(old, new))
    with pytest.raises(BadInput) as raised:
        read_world(path)
    assert raised.value.message.startswith(f"{path}, line {line_of(old)}: ")
    assert cause in raised.value.message


def test_a_character_and_its_playbook_may_have_files_of_their_own(tmp_path):
    (tmp_path / "w.yaml").write_text(f"{MILL}  tom: tom.yaml\n")
    (tmp_path / "p.yaml").write_text("name: Idle\ngame: village\nstart: a\nstates: {a: {do: Nap.}}")
    tom = "name: Tom\nrole: boy\npersona: Idle.\nplaybook: p.yaml\nat: "
    (tmp_path / "tom.yaml").write_text(f"{tom}mill")
    assert "Nap." in read_world(tmp_path / "w.yaml").characters["tom"].playbook
    (tmp_path / "tom.yaml").write_text(f"{tom}moon")
    with pytest.raises(BadInput, match=r"tom\.yaml, line 5: there is no place moon"):
        read_world(tmp_path / "w.yaml")
