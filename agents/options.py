"""How a run is played. Options are part of the agent's state, so they are saved and branch."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from kibitz.core.errors import BadInput

NO_MODEL = "none"
DEFAULT_CONTEXT = 8192
MIN_CONTEXT = 2048
MAX_CONTEXT = 1_048_576
AIDS = ("state", "rewind", "scout")
AUTO, MODEL_LEADS = LEADS = ("auto", "model")
MOST_SCOUT_STEPS = 10**12


@dataclass(frozen=True)
class Options:
    model: str = ""
    """A model's name, `none` for the control, or empty while only a person has played."""
    agent: str = "kibitz"
    context: int = DEFAULT_CONTEXT
    """Lowered to the model's own limit, where that is less."""
    temperature: float = 0.7
    think: bool = False
    aids: tuple[str, ...] = ("state",)
    scout_steps: int = 0
    """All that the scout may spend in a run; 0 sets no limit."""
    variables: bool = True
    """Whether the playbook's variables are stored, and given back in the next prompt."""
    recall: bool = False
    """Whether an agent that plays alone is reminded of its episodes and facts."""
    embedder: str = ""
    """One of the server's models, `minilm` or `none`. If empty, the best at hand."""
    lead: str = AUTO
    """In a text game, whether code plays and asks the model small questions, or the model plays."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "aids", tuple(self.aids))
        if not MIN_CONTEXT <= self.context <= MAX_CONTEXT:
            raise BadInput(
                "Bad context size",
                f"The context must be from {MIN_CONTEXT} to {MAX_CONTEXT} tokens, "
                f"not {self.context}.",
            )
        if not 0 <= self.temperature <= 2:
            raise BadInput(
                "Bad temperature", f"The temperature must be from 0 to 2, not {self.temperature}."
            )
        if not 0 <= self.scout_steps <= MOST_SCOUT_STEPS:
            raise BadInput(
                "Bad budget for the scout",
                f"Its steps must be from 0 (no limit) to {MOST_SCOUT_STEPS:,}, "
                f"not {self.scout_steps}.",
            )
        if self.lead not in LEADS:
            raise BadInput("No such lead", f"The lead is auto or model, not {self.lead!r}.")
        for aid in self.aids:
            if aid not in AIDS:
                raise BadInput(
                    "No such aid",
                    f"The aids are {', '.join(AIDS)} and none, not {aid!r}.",
                )

    @classmethod
    def stored(cls, fields: Mapping[str, Any]) -> "Options":
        """In format 1, a model always leads."""
        had_model = fields.get("model", "") not in ("", NO_MODEL)
        return cls(**{"lead": MODEL_LEADS if had_model else AUTO, **fields})

    @property
    def has_model(self) -> bool:
        return self.model not in ("", NO_MODEL)

    def changes_from(self, old: "Options") -> list[str]:
        """In words, such as `temperature 0.2`."""
        words = {
            "think": f"thinking {'on' if self.think else 'off'}",
            "variables": f"variables {'on' if self.variables else 'off'}",
            "recall": f"recall {'on' if self.recall else 'off'}",
            "aids": f"aids {', '.join(self.aids) or 'none'}",
            "scout_steps": f"{self.scout_steps or 'unlimited'} steps for the scout",
        }
        return [
            words.get(name, f"{name} {value}")
            for name, value in vars(self).items()
            if value != getattr(old, name)
        ]


def parse_aids(text: str) -> tuple[str, ...]:
    """`none`, or a comma-separated list."""
    names = {name.strip().lower() for name in text.split(",")}
    return tuple(sorted(names - {"", "none"}))
