"""Any other game, as the runner and the playbook checker know it."""

from pathlib import Path

from kibitz.agents.general.agent import GeneralAgent
from kibitz.agents.kinds import Kind


def _check_action(text: str) -> str:
    verb, _, command = text.partition(" ")
    if verb != "type" or not command.strip():
        raise ValueError("an action here is `type` and a command, as in: type look")
    return verb


KIND = Kind(
    agents={"kibitz": GeneralAgent},
    playbook=Path(__file__).with_name("player.yaml"),
    actions=("type",),
    check_action=_check_action,
    facts={"place": "", "text": "", "gained": 0, "stale_turns": 0, "untried": 0, "asked": False},
    lasting=(
        "tried",
        "answers",
        "words",
        "unknown",
        "refused_nouns",
        "texts",
        "ways",
        "ideas",
        "minds",
    ),
    aids=(),
    takes_orders=True,
    needs_game=False,
)
