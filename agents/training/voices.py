"""A character's voice: sample lines, each put into the prompt that it would answer with."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import cycle
from typing import Any

from kibitz.agents.kinds import kind_named
from kibitz.agents.models.replies import as_json
from kibitz.agents.playbook.reading import parse_playbook, read_playbook
from kibitz.agents.protocol import HUMAN, MODEL, Decision
from kibitz.agents.training.examples import LINES, Example
from kibitz.agents.training.scripted_model import ScriptedModel, filled
from kibitz.core.errors import BadInput
from kibitz.core.plaintext import one_line, straighten, suggestion
from kibitz.games.protocol import Action, GameSpec
from kibitz.games.village.game import Village
from kibitz.games.village.parsing import LONGEST_LINE
from kibitz.saves.memory.text import Memory
from kibitz.saves.save import Save
from kibitz.saves.state import State

Line = tuple[str, str]
"""What was said to the character, which may be nothing, and its answer."""
_OPENERS = ("Good day.", "How are things?", "What do you say?", "Tell me something.", "Well?")
_STAND_IN = "Quite so."


def read_lines(text: str, origin: str) -> list[Line]:
    """One a line. One that begins with `>` is what the next one answers."""
    lines, heard = [], ""
    for number, raw in enumerate(straighten(text).split("\n"), 1):
        line = one_line(raw)
        words = line.lstrip(">").removeprefix("- ").strip('" ')
        if len(words) > LONGEST_LINE - 2:
            raise BadInput(
                "A line is too long",
                f"{origin}, line {number}: the limit is {LONGEST_LINE - 2} characters.",
            )
        if line.startswith(">"):
            heard = words
        elif any(map(str.isalnum, words)):
            lines.append((heard, words))
            heard = ""
    return lines


def lines_in(save: Save, who: str) -> Iterator[Line]:
    """Those that a person or a model gave the character."""
    heard = ""
    for turn in save.timeline.turns(save.timeline.branches.current(), 1):
        for event in () if turn.observation["refused"] else turn.observation["state"]["events"]:
            if event["verb"] not in ("say", "whisper"):
                continue
            if event["actor"] == who and turn.by in (HUMAN, MODEL):
                yield heard, event["words"]
            if who in (event["actor"], event.get("other")):
                heard = "" if event["actor"] == who else event["words"]


def character_named(spec: GameSpec, name: str) -> str:
    people = Village(spec).world.characters
    for key, each in people.items():
        if name.lower() in (key, each.name.lower()):
            return key
    raise BadInput("No such character", f"The world has no {name}. {suggestion(name, people)}")


async def voice_examples(spec: GameSpec, who: str, lines: Sequence[Line]) -> list[Example]:
    """Each in a fresh world. The lines are the user's word, so they skip the character's checks."""
    text, examples = read_playbook(kind_named(spec.kind).playbook), []

    def script(purpose: str, wanted: Mapping[str, Any]) -> Mapping[str, Any] | None:
        reply = {"reasoning": "I answer in my own way.", "say": _STAND_IN}
        return reply if purpose == "decide" else None

    for (heard, line), opener in zip(lines, cycle(_OPENERS)):
        game, scripted = Village(spec), ScriptedModel(Memory(), script)
        loaded = scripted.load_agent(spec, game, State(), parse_playbook(text, "the playbook"))
        loaded.agent.learn(0, None, game.observe())
        other = next(key for key in game.world.characters if key != who)
        talk = f"become {other}", f"find {who}", f"say to {who}: {heard or opener}"
        for number, command in enumerate(talk, 1):
            decision = Decision((Action(command),), HUMAN)
            loaded.agent.learn(number, decision, game.act(decision.actions))
        await loaded.decide(len(talk) + 1)
        for call in scripted.taught:
            reply = filled(call.schema or {}, {**(script("decide", {}) or {}), "say": line})
            examples.append(Example.of(LINES, call, as_json(reply)))
    return examples
