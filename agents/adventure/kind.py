"""Text adventures, as the runner and the playbook checker know them."""

from pathlib import Path

from kibitz.agents.adventure.agent import KibitzAgent
from kibitz.agents.adventure.baselines import GuideAgent, NaiveAgent, WindowAgent
from kibitz.agents.adventure.language import answers
from kibitz.agents.adventure.language.prose import ACTIONS
from kibitz.agents.adventure.strategy.tree_actions import check_action
from kibitz.agents.kinds import Kind
from kibitz.agents.signs import Signs, Symptoms, text_signs
from kibitz.saves.turn import Turn


def _signs(turn: Turn) -> Signs:
    return text_signs(turn, is_refusal=answers.complaint(turn.text) is not None)


KIND = Kind(
    agents={"kibitz": KibitzAgent, "naive": NaiveAgent, "window": WindowAgent, "guide": GuideAgent},
    playbook=Path(__file__).with_name("adventurer.yaml"),
    actions=ACTIONS,
    check_action=check_action,
    lasting=("rooms", "hands", "lore", "skills", "fetches", "free_commands", "consulted", "minds"),
    takes_orders=True,
    has_lead=True,
    symptoms=Symptoms(_signs, lack="no point was won and no new place was found"),
    momentary=("scene", "tactic"),
    facts={
        "place": "",
        "new_exits": 0,
        "new_things": 0,
        "new_ideas": 0,
        "stale_turns": 0,
        "same_answers": 0,
        "carrying": 0,
        "dark": False,
        "died": False,
        "stuck": "",
        "rooms": 0,
    },
)
