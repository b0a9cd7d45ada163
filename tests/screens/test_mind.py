from kibitz.agents.memory.mind import mind_in
from kibitz.saves.state import State
from kibitz.screens.mind.entries import NOW, entries
from tests.screens.piloting import playing


async def test_a_route_that_scored_is_listed_among_a_storys_skills():
    async with playing("none", (160, 50)) as window:
        await window.take_turns("take lantern")
        await window.press("B", "right", "right")
        await window.see("↻  take lantern at Causeway (+3)")


def test_a_characters_working_memory_has_its_tactic():
    state = State({"minds": {"odo": {"tactic": {"now": "wary"}}}})
    assert [each.words for each in entries(mind_in(state, "odo"), NOW, "")] == ["tactic: wary"]
