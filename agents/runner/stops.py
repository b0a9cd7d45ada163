"""The two places inside a turn at which the runner can wait for a person."""

import asyncio
from collections.abc import Callable, Sequence

from kibitz.agents.models.budget import Budget
from kibitz.agents.protocol import Decision
from kibitz.agents.runner import events
from kibitz.core.errors import BadInput
from kibitz.saves.turn import Message

_LEAST_REPLY = 256


class Stops:
    def __init__(self, emit: Callable[[events.Event], None]) -> None:
        self.inside = False
        """Stop at both places in this turn."""
        self.approval = False
        """Stop at the action in every turn."""
        self.proposal: Decision | None = None
        self._emit = emit
        self._prompt: tuple[asyncio.Future[Sequence[Message] | None], Budget] | None = None

    @property
    def at_prompt(self) -> bool:
        return self._prompt is not None

    async def review(
        self, number: int, sections: Sequence[Message], budget: Budget
    ) -> Sequence[Message]:
        if not self.inside:
            return sections
        answer: asyncio.Future[Sequence[Message] | None] = asyncio.Future()
        self._prompt = answer, budget
        self._emit(events.AtPrompt(number, tuple(sections), budget.tokens(sections)))
        try:
            return await answer or sections
        finally:
            self.leave()

    def send_prompt(self, edited: Sequence[Message] | None) -> None:
        if self._prompt is None:
            raise BadInput("No prompt is waiting", "Step inside a turn first.")
        answer, budget = self._prompt
        if edited is not None:
            if not any(section.content.strip() for section in edited):
                raise BadInput("The prompt is empty", "It was not sent.")
            if (spare := budget.spare(edited, _LEAST_REPLY)) < 0:
                raise BadInput(
                    "The prompt is too long", f"Cut about {-spare} tokens. It was not sent."
                )
        answer.set_result(edited)
        self.leave()

    def propose(self, number: int, decision: Decision) -> bool:
        """Whether the decision has to wait for a person."""
        if self.inside or self.approval:
            self.proposal = decision
            self._emit(
                events.AtAction(
                    number, decision.action, decision.by, decision.reasoning, decision.chosen_by
                )
            )
        return self.proposal is not None

    def take_proposal(self) -> Decision:
        decision = self.proposal
        if decision is None:
            raise BadInput("No action is waiting", "Step inside a turn, or switch approval on.")
        self.leave()
        return decision

    def leave(self) -> None:
        if self._prompt or self.proposal:
            self._prompt = self.proposal = None
            self._emit(events.Released())
