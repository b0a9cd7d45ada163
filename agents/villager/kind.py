"""The village, as the runner and the playbook checker know it."""

from pathlib import Path
from typing import Any

from kibitz.agents.kinds import Kind
from kibitz.agents.memory.mind import EPISODES, FACTS, SKILLS, minds_in
from kibitz.agents.signs import Signs, Symptoms, refusal_of
from kibitz.agents.villager.activities import ACTIVITIES
from kibitz.agents.villager.agent import VillageAgent
from kibitz.agents.villager.units import MOODS
from kibitz.saves.state import State
from kibitz.saves.turn import Turn


def _summarise(turn: Turn, state: State) -> dict[str, Any]:
    return {
        "time": turn.observation["place"],
        "quests": {
            key: each["status"] for key, each in turn.observation["state"]["quests"].items()
        },
        "minds": {
            m.name: {EPISODES: len(m.episodes), FACTS: len(m.facts), SKILLS: len(m.skills)}
            for m in minds_in(state)
        },
    }


def _signs(turn: Turn) -> Signs:
    """Work and rest repeat by nature. Talk should not."""
    verb, people = turn.action.partition(" ")[0], turn.observation["state"]["people"]
    return Signs(
        people[turn.actor]["place"] if verb == "say" and turn.actor in people else None,
        None if verb in ("wait", "sleep", "go") else turn.number,
        refusal_of(turn),
    )


KIND = Kind(
    agents={"kibitz": VillageAgent},
    playbook=Path(__file__).with_name("playbooks") / "visitor.yaml",
    actions=ACTIVITIES,
    facts={
        **dict.fromkeys(("who", "place", "mood"), ""),
        **dict.fromkeys(("hour", "day", "company", "coins"), 0),
        **dict.fromkeys(("has_news", "has_errand"), False),
    },
    aids=(),
    choices={"mood": MOODS},
    summarise=_summarise,
    symptoms=Symptoms(_signs, 60, "nobody did anything but wait and walk"),
    as_reply=lambda texts: None,  # A character is taught by its lines and its skills.
)
