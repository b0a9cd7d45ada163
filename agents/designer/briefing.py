"""The designer's prompts. The level is the history, so each is fixed text and one question."""

from collections.abc import Iterator, Sequence

from kibitz.agents.designer.logbook import Logbook
from kibitz.agents.designer.sight import areas, level_text
from kibitz.agents.designer.tooling import MOST_OWN_CALLS
from kibitz.agents.memory import guide, recall
from kibitz.agents.models.asker import RETRY_ROOM
from kibitz.agents.models.budget import Budget
from kibitz.agents.playbook.wording import playbook_prompt
from kibitz.agents.prompts import render
from kibitz.agents.protocol import Seat
from kibitz.games.levels.game import Workshop
from kibitz.games.levels.wording import standing
from kibitz.saves.turn import Message, Remark

REPLY_TOKENS = 400
RESERVED = REPLY_TOKENS + RETRY_ROOM
_RECENT = 4
_LEAST_MEMORY = 130

Reasons = tuple[tuple[str, str], ...]


class Briefing:
    def __init__(self, seat: Seat, game: Workshop, logbook: Logbook) -> None:
        self._seat, self._game, self._logbook = seat, game, logbook
        commission, grid, tactics = game.sheet.commission, game.sheet.draft.grid, seat.tactics
        rules = render(
            "designer/rules",
            domain=commission.rules,
            width=grid.width,
            height=grid.height,
            search=commission.search,
            most=MOST_OWN_CALLS,
        )
        playbook = playbook_prompt(tactics.playbook, remembers=tactics.remembers)
        self._fixed = [Message("system", rules, "rules"), Message("system", playbook, "playbook")]

    def _limits(self) -> Iterator[tuple[str, str]]:
        sheet, grid = self._game.sheet, self._game.sheet.draft.grid
        if sheet.locked:
            yield f"Locked tiles, in: {areas(grid, sheet.locked)}.", "you locked them"
        if sheet.draft.spared:
            yield f"Made for the brief, in: {areas(grid, sheet.draft.spared)}.", "its own edits"
        if (most := sheet.commission.changes) is not None:
            yield f"Tiles changed so far: {sheet.changes}, of {most} at most.", "the change budget"

    def prompt(
        self, budget: Budget, lines: Sequence[tuple[str, str]], reply: int
    ) -> tuple[list[Message], Reasons]:
        sheet, draft = self._game.sheet, self._game.sheet.draft
        lines, room = [*self._limits(), *lines], budget.spare(self._fixed, reply)
        news = self._logbook.lines[-_RECENT:]
        while len(news) > 1 and budget.text_tokens(" ".join(news)) > room // 6:
            del news[0]

        def question(level: str) -> Message:
            text = render(
                "designer/turn",
                news=[budget.clip(line, max(room // 6, 60)) for line in news],
                level=level,
                standing=standing(sheet.commission, draft),
                met=bool(sheet.commission.targets) and sheet.commission.is_met(draft.verdict),
                troubles=draft.troubles[: 2 if room < 1000 else None],
                lines=[line for line, _ in lines],
                brief=sheet.commission.brief,
            )
            return Message("user", text, "turn")

        memory = self._seat.notebook.memory
        needed = _LEAST_MEMORY + budget.text_tokens(memory.pinned + memory.run)
        left = room - budget.tokens([question("")]) - needed
        left -= min(budget.text_tokens(memory.guide), max(left // 4, 0))
        troubled = [cell for trouble in draft.troubles for cell in trouble.cells]
        focus = [*troubled[:1], *sheet.edited[len(sheet.edited) // 2 :], 0][0]
        last = question(level_text(draft.grid, focus, budget, left))
        start, recalled = recall.beside(self._seat, self._fixed, last, budget, reply)
        recalled.report(self._seat)
        told = [(line, "a recent turn") for line in news]
        return [*start, last], (*recalled.reasons, *told, *lines)

    async def look_back(self) -> Remark:
        budget, sheet = await self._seat.model.budget(), self._game.sheet
        story, domain = "\n".join(self._logbook.lines), sheet.commission.rules
        text = render(
            "designer/lessons",
            story=budget.clip(story, budget.context // 8),
            standing=standing(sheet.commission, sheet.result),
            most=guide.MOST_ADDED,
            full=guide.is_full(self._seat, budget),
        )
        request = Message("user", text, "revise")
        start, recalled = recall.beside(
            self._seat, self._fixed, request, budget, guide.REPLY_TOKENS
        )
        seen = guide.content_words(" ".join([story, *domain.tiles, *domain.targets]))
        return await guide.ask_for_revision(
            self._seat, [*start, request], recalled, seen, "after the design"
        )
