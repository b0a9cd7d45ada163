"""How often a model picks the scout's command among six, beside rules that need no model."""

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress

from kibitz.agents.adventure.language import prose
from kibitz.agents.models.asker import Connection
from kibitz.agents.models.replies import BadReply
from kibitz.agents.options import Options
from kibitz.agents.runner.offline import standalone_asker
from kibitz.agents.training.examples import Example
from kibitz.agents.training.routes import Step, schema_with_choices

Question = tuple[Step, Example]


def verb_of(command: str) -> str:
    return "go" if command in prose.OPPOSITE else command.partition(" ")[0]


def by_frequent_verb(questions: Sequence[Question]) -> float:
    """The expected hits of taking the verb that these very routes use most, of those on offer."""
    uses, hits = Counter(verb_of(step.command) for step, _ in questions), 0.0
    for step, _ in questions:
        most = max(uses[verb_of(each)] for each in step.choices)
        tied = [each for each in step.choices if uses[verb_of(each)] == most]
        hits += (step.command in tied) / len(tied)
    return hits


async def by_model(
    connection: Connection,
    model: str,
    questions: Sequence[Question],
    progress: Callable[[int], None],
) -> int:
    """At temperature 0, with the route so far as its history."""
    hits = 0
    for done, (step, example) in enumerate(questions):
        progress(done)
        options = step.call.options
        asker = standalone_asker(
            connection, Options(model, context=options["context"], temperature=0)
        )
        with suppress(BadReply):
            schema, most = schema_with_choices(step), options["max_tokens"]
            answer = await asker.ask("decide", example.prompt, schema, most, dict)
            hits += answer.get("action") == step.command
    return hits
