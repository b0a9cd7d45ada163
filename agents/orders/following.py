"""Keeping the orders in step with the notes, and saying what they call for at each turn."""

from kibitz.agents.memory.guide import content_words
from kibitz.agents.models.replies import BadReply
from kibitz.agents.options import NO_MODEL
from kibitz.agents.orders import news, prohibitions
from kibitz.agents.orders.commands import parse, words_in
from kibitz.agents.orders.notes import persons_notes, plain_tip
from kibitz.agents.orders.order import Attempt, Move, Note, Order, Orders, Status
from kibitz.agents.orders.reading import ask_for_tip, not_understood, orders_from
from kibitz.agents.orders.steps import Next, Steps
from kibitz.agents.orders.surroundings import Surroundings
from kibitz.agents.protocol import ORDER, RULE, Decision, Runtime
from kibitz.core.plaintext import one_line
from kibitz.games.protocol import Action, Observation
from kibitz.saves.credit import Chooser
from kibitz.saves.memory.text import Memory
from kibitz.saves.turn import Remark

HINT_LIFE = 50
SEARCHES = 20
"""Turns after a new note in which exploring comes first, if it names what has not been seen."""
_CLOSE_BY = 7
MOST_NOTES = 100
LONGEST_NOTE = 500
_FEW = 3
"""More new notes than these are a file, and no remark on the present place."""


class Follower:
    def __init__(self, runtime: Runtime, around: Surroundings) -> None:
        self._runtime, self._around = runtime, around
        self._orders = Orders.of(runtime.state)
        self._written: tuple[Memory | None, list[str]] = None, []
        """A cache."""

    def _lines(self) -> list[str]:
        notebook = self._runtime.notebook
        if self._written[0] != notebook.memory:
            found = persons_notes(notebook.memory, notebook.agents_lines)
            self._written = notebook.memory, found[:MOST_NOTES]
        return self._written[1]

    def _is_unread(self, note: Note) -> bool:
        """Another model gets its own try at what the last one could not read."""
        options = self._runtime.options
        is_unclear = all(order.status is Status.NOT_UNDERSTOOD for order in note.orders)
        may_do_better = options.has_model and note.reader not in (RULE, options.model)
        return not note.reader or (is_unclear and may_do_better)

    @property
    def is_behind(self) -> bool:
        notes = self._orders.notes
        known = [note.text for note in notes if not note.heard_at]
        return known != self._lines() or any(map(self._is_unread, notes))

    async def catch_up(self) -> None:
        """Drop the orders whose line has gone, and read each new note."""
        orders, remark = self._orders, self._runtime.remark
        old = {note.text: note for note in orders.notes if not note.heard_at}
        hints = [note for note in orders.notes if note.heard_at]
        written = [old.pop(text) if text in old else Note(text) for text in self._lines()]
        orders.notes = [*written, *hints]
        self._reconsider()
        for text in old:
            remark(news.dropped(text))
        unread = list(filter(self._is_unread, orders.notes))
        for note in unread:
            note.orders, note.reader = await self._read(note.text)
            note.spot = self.here if len(unread) <= _FEW else ""
            if any(order.is_live and not order.never for order in note.orders):
                orders.searches = SEARCHES
            self._reconsider()
            remark(news.read(note))

    async def _read(self, text: str) -> tuple[list[Order], str]:
        options, around = self._runtime.options, self._around
        if len(text) > LONGEST_NOTE:
            return [not_understood(f"it has more than {LONGEST_NOTE} characters")], RULE
        if tip := plain_tip(text, around):
            orders = orders_from(text, tip, around)
            is_clear = all(order.is_live for order in orders)
            if is_clear or not options.has_model:
                return orders, RULE if is_clear else NO_MODEL
        if not options.has_model:
            return [not_understood("with no model, write it as commands")], NO_MODEL
        try:
            orders = orders_from(text, await ask_for_tip(self._runtime.model, text), around)
        except BadReply as problem:
            orders = [not_understood(str(problem))]
        if tip and not any(order.is_live for order in orders):
            orders = orders_from(text, tip, around)
        return orders, options.model

    def hear(self, number: int, remark: Remark) -> None:
        orders = self._orders
        if remark.kind == "hint":
            orders.notes.append(Note(remark.text, number))
        elif (move := orders.next) and remark.action == move.command:
            if move.purpose == "search":
                orders.searches = 0
            else:
                self._moving(move).fail("you stopped it")
            self._plan()

    def forbidding(self, command: str, spot: str = "") -> Order | None:
        """The order that forbids a command, here or at another spot."""
        around = self._around
        for note in self._orders.notes:
            for ban in (order for order in note.orders if order.never and order.is_live):
                if prohibitions.forbids(ban, command, spot or around.here, around):
                    return ban
        return None

    def forbids(self, command: str, spot: str = "") -> bool:
        return self.forbidding(command, spot) is not None

    def has_bans(self) -> bool:
        return any(
            each.never and each.is_live for note in self._orders.notes for each in note.orders
        )

    def withhold(self, number: int, command: str) -> Order | None:
        """The agent would give this command next. If it is forbidden, that order has fired."""
        if order := self.forbidding(command):
            order.status, order.turn, order.why = Status.FIRED, number, f'held back "{command}"'
        return order

    @property
    def here(self) -> str:
        return self._around.here

    @property
    def next_step(self) -> str:
        move = self._orders.next
        return move.command if move and move.purpose != "search" else ""

    def _is_same(self, ordered: str, given: str) -> bool:
        one, other = parse(ordered), parse(given)
        is_like = one.first and prohibitions.covers(one, other, self._around.is_same)
        return one == other or bool(is_like and one.verb != "touch")

    def calls_for(self, command: str) -> bool:
        """Whether it is the orders' next command, or any step of one that is still to do."""
        live = (order for _, order in self._orders.all() if order.is_live and not order.never)
        steps = [step for order in live for step in order.steps if parse(step).first]
        return any(self._is_same(each, command) for each in (self.next_step, *steps) if each)

    def unfollowed(self, text: str) -> list[str]:
        """The notes that have led to nothing: the newest hints, and lines about this text."""
        seen = content_words(text)
        return [
            note.text
            for note in self._orders.notes
            if all(order.status in (Status.NOT_UNDERSTOOD, Status.FAILED) for order in note.orders)
            if len(note.text) <= LONGEST_NOTE and (note.heard_at or seen & content_words(note.text))
        ][-2:]

    def decision(self) -> Decision | None:
        """Exploring is a rule's work, even when an order is the reason for it."""
        if (move := self._orders.next) is None:
            return None
        chooser = Chooser.RULE if move.purpose == "search" else Chooser.ORDER
        return Decision((Action(move.command),), ORDER, move.why, chooser=chooser)

    def learn(self, number: int, command: str, spot: str, result: Observation) -> None:
        """Take in a turn, whoever chose it. The command was given at `spot`."""
        orders, move = self._orders, self._orders.next
        if not orders.notes:
            return
        points, orders.score = result.score - orders.score, result.score
        if move and self._is_same(move.command, command):
            if move.purpose == "search":
                orders.searches -= 1
            else:
                steps = self._moving(move)
                steps.learn(number, Next(move.purpose, move.command), spot, result, points)
                if steps.order.is_over:
                    self._runtime.remark(news.ended(orders.notes[move.note], steps.order))
        if result.restarted:
            self.take_back(0)
        orders.notes = [
            note for note in orders.notes if not 0 < note.heard_at <= number - HINT_LIFE
        ]
        self._reconsider()

    def take_back(self, number: int) -> None:
        """The game is as it was after that turn, so what the memory asks for is to do again."""
        for note, order in self._orders.all():
            is_undone = order.turn > number and order.status in (Status.FIRED, Status.WORKED)
            if is_undone and not order.never and not note.heard_at:
                order.status, order.why, order.is_over = Status.WAITING, "", False
                order.attempt, order.spots = Attempt(), []
        self._reconsider()

    def _reconsider(self) -> None:
        self._orders.score = self._runtime.game.observe().score * bool(self._orders.notes)
        prohibitions.mark_contradictions(self._orders)
        self._around.forget_ways()
        self._plan()

    def _steps(self, note: Note, order: Order) -> Steps:
        return Steps(note, order, self._around, self.forbids)

    def _moving(self, move: Move) -> Steps:
        note = self._orders.notes[move.note]
        return self._steps(note, note.orders[move.order])

    def _plan(self) -> None:
        """The newest hint comes first, and then the memory from the top."""
        orders, around, moves = self._orders, self._around, []
        searching: list[Move] = []
        for at, note in sorted(enumerate(orders.notes), key=lambda each: -each[1].heard_at):
            for index, order in enumerate(note.orders):
                if order.never or not order.is_live or not (found := self._next(note, order)):
                    continue
                why = f'Following "{one_line(note.text, 80)}".'
                is_lost = found.text.startswith("has not found") and orders.searches > 0
                if (is_lost or found.purpose == "walk") and (way := self._close_by(note, order)):
                    moves.append(Move(way, f"{why} It may be next door.", at, index, "search"))
                elif found.purpose != "wait":
                    moves.append(Move(found.text, why, at, index, found.purpose))
                elif is_lost and not searching and (way := around.way_on(words_in(note.text))):
                    searching.append(Move(way, f"{why} It {found.text}.", at, index, "search"))
        allowed = (move for move in (*moves, *searching) if not self.forbids(move.command))
        orders.next = None if around.is_busy else next(allowed, None)

    def _close_by(self, note: Note, order: Order) -> str:
        """The untried exits where a note was written come before a far walk on a guess."""
        is_fresh = note.spot and self._orders.searches > SEARCHES - _CLOSE_BY
        if not is_fresh or not self._steps(note, order).is_guessing:
            return ""
        around, spot = self._around, order.attempt.ended or note.spot
        named = [order.where, *(name for each in map(parse, order.steps) for name in each[1::2])]
        is_warm = self.here != spot and any(self.here in around.sightings(name) for name in named)
        return "" if is_warm else around.way_on(words_in(note.text), spot)

    def _next(self, note: Note, order: Order) -> Next | None:
        places = len(order.spots)
        found = self._steps(note, order).next()
        has_failed = order.status is Status.FAILED and len(order.spots) > places
        if order.turn and (found is None or has_failed):
            self._runtime.remark(news.ended(note, order))
        elif found and order.status in (Status.WAITING, Status.FIRED):
            if found.purpose == "wait":
                order.status, order.why = Status.WAITING, found.text
            elif order.status is Status.WAITING:
                order.why = ""
        return found
