"""StarCraft matches, as the runner and the playbook checker know them."""

from pathlib import Path
from typing import Any

from kibitz.agents.kinds import Kind
from kibitz.agents.signs import Symptoms
from kibitz.agents.starcraft.agent import StarCraftAgent
from kibitz.agents.starcraft.briefs import briefing
from kibitz.agents.starcraft.facts import PRIORITY, facts_of
from kibitz.agents.starcraft.judging import Judgements
from kibitz.agents.starcraft.naive import NaiveAgent, OrderCounts
from kibitz.agents.starcraft.standing import signs_of, worth_of
from kibitz.games.starcraft.orders import VERBS, parse_order, split_orders
from kibitz.games.starcraft.report import Report, clock
from kibitz.games.starcraft.rules import RACES
from kibitz.games.starcraft.summary import STANCES
from kibitz.saves.state import State
from kibitz.saves.turn import Turn


def _check_action(text: str) -> str:
    verb = parse_order(text).verb
    return "" if verb in ("wait", "prioritize") else verb  # No tactic forbids these.


def _summarise(turn: Turn, state: State) -> dict[str, Any]:
    known, orders = turn.observation["state"], OrderCounts.of(state)
    judged = Judgements.of(state)
    return {
        "result": known["result"] or None,
        "worth": worth_of(known),
        "arena": known["arena"],
        "level": known["level"],
        "time": clock(known["loop"]),
        "game_loops": known["loop"],
        "orders": {
            "executed": sum(orders.by.values()),
            "refused": orders.refused,
            "invalid": orders.invalid,
            "rejected_by_game": known["rejected"],
        },
        "orders_by": dict(orders.by),
        "transitions_by": dict(judged.transitions),
        "judgements": {"asked": judged.asked, "against_the_rules": judged.disagreed},
        "briefs": list(briefing.summarised(state)),
        "units_made": known["made"],
        "spells_cast": known.get("cast", {}),
        "advanced_share": known["advanced_share"],
        "variables": state.get(("options", "variables"), True),
    }


KIND = Kind(
    as_reply=lambda texts: {"orders": [each for text in texts for each in split_orders(text)]},
    agents={"kibitz": StarCraftAgent, "naive": NaiveAgent},
    playbook=Path(__file__).with_name("playbooks") / "balanced.yaml",
    actions=VERBS,
    facts=facts_of(Report()),
    aids=(),
    has_lead=True,
    amend=briefing.amend,
    check_action=_check_action,
    choices={"stance": STANCES, "enemy_race": RACES},
    acted_on={PRIORITY: "prioritize"},
    summarise=_summarise,
    symptoms=Symptoms(signs_of, 24, "the supply in use did not grow, and nothing was destroyed"),
)
