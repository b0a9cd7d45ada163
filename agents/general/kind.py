"""Any other game, as the runner and the playbook checker know it."""

from pathlib import Path

from kibitz.agents.general.agent import GeneralAgent
from kibitz.agents.general.phrases import NO_SUCH_WORD, refuses
from kibitz.agents.kinds import Kind
from kibitz.agents.signs import Signs, Symptoms, text_signs
from kibitz.saves.turn import Turn


def _signs(turn: Turn) -> Signs:
    is_unknown = refuses(turn.text) and NO_SUCH_WORD.search(turn.text.lower())
    return text_signs(turn, is_refusal=bool(is_unknown))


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
    has_lead=True,
    needs_game=False,
    symptoms=Symptoms(_signs),
)
