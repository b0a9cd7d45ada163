"""Asking the model on an agent's behalf: within the budget, checked, streamed and recorded."""

import asyncio
import time
import zlib
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any, Protocol, TypeVar

from kibitz.agents.models.budget import Budget, rough_prompt_tokens
from kibitz.agents.models.chat import (
    Channel,
    ChatServer,
    Embedder,
    ModelCard,
    Reply,
    Request,
    Written,
)
from kibitz.agents.models.errors import ModelError, ModelUnavailable, NoSuchModel, PromptTooLong
from kibitz.agents.models.quirks import Quirks, sketch
from kibitz.agents.models.replies import BadReply, json_object
from kibitz.agents.options import MIN_CONTEXT, Options
from kibitz.agents.prompts import render
from kibitz.core.plaintext import one_line, plain
from kibitz.saves.state import Model, State
from kibitz.saves.totals import Totals
from kibitz.saves.turn import QUESTIONS, Call, Message

T = TypeVar("T")
Reader = Callable[[dict[str, Any]], T]

FindEmbedder = Callable[[str, bool], Awaitable[Embedder | None]]
"""By `Options.embedder`, and whether a server is in use anyway."""

RETRY_ROOM = 220
"""Tokens that a prompt must leave free, so that its retry fits too."""
FORM = "form"
"""The section that says what a reply must look like, for a server that enforces no schema."""
_FORM_ROOM = 160
_THINKING_ROOM = 2048
_PLAUSIBLE_RATIOS = (0.55, 4.0)


class Watcher(Protocol):
    async def review(self, sections: Sequence[Message], budget: Budget) -> Sequence[Message]:
        """A decision's prompt is built. What this returns is sent."""

    def began(self, purpose: str, context: int) -> None: ...

    def wrote(self, channel: Channel, text: str) -> None: ...

    def ended(self, call: Call) -> None: ...


class Connection:
    """The connection to a server, made when it is first needed and again after it breaks."""

    def __init__(
        self, connect: Callable[[], Awaitable[ChatServer]], find: FindEmbedder | None = None
    ) -> None:
        self._connect, self._find = connect, find
        self._embedders: dict[tuple[str, bool], Embedder | None] = {}
        self._server: ChatServer | None = None
        self._quirks: dict[str, Quirks] = {}

    def quirks(self, card: ModelCard) -> Quirks:
        return self._quirks.setdefault(card.name, Quirks.of(card))

    async def server(self) -> ChatServer:
        if self._server is None:
            self._server = await self._connect()
        return self._server

    async def embedder(self, name: str, has_server: bool) -> Embedder | None:
        if self._find and (name, has_server) not in self._embedders:
            self._embedders[name, has_server] = await self._find(name, has_server)
        return self._embedders.get((name, has_server))

    async def close(self) -> None:
        server, self._server = self._server, None
        if server is not None:
            await server.close()


def collate(sections: Sequence[Message]) -> tuple[Message, ...]:
    """The messages as sent: neighbours with one role are joined, as some chat templates need."""
    messages: list[Message] = []
    for section in sections:
        if messages and messages[-1].role == section.role:
            messages[-1] = Message(section.role, f"{messages[-1].content}\n\n{section.content}")
        else:
            messages.append(section)
    return tuple(messages)


def _form(schema: Mapping[str, Any], budget: Budget, room: int) -> list[Message]:
    optional = [
        f'"{n}"' for n in schema.get("properties", ()) if n not in schema.get("required", ())
    ]
    for brief in (False, True):
        text = render("models/form", sketch=sketch(schema, brief=brief), optional=optional)
        if budget.text_tokens(text) <= room:
            return [Message("user", text, FORM)]
    return []


class _Calibration(Model):
    token_ratio: dict[str, float] = {}
    """`Budget.ratio` for each model."""


class Asker:
    def __init__(
        self, connection: Connection, options: Options, state: State, seed: int, watcher: Watcher
    ) -> None:
        self._connection = connection
        self._options = options
        self._state = state
        self._seed = seed
        self._watcher = watcher
        self._ratios = state.model(_Calibration).token_ratio

    def using(self, model: str) -> "Asker":
        options = replace(self._options, model=model)
        return Asker(self._connection, options, self._state, self._seed, self._watcher)

    def cooled(self, share: float) -> "Asker":
        """At this share of the temperature, for a question that wants the likeliest answer."""
        options = replace(self._options, temperature=self._options.temperature * share)
        return Asker(self._connection, options, self._state, self._seed, self._watcher)

    async def embedder(self) -> Embedder | None:
        return await self._connection.embedder(self._options.embedder, self._options.has_model)

    async def _card(self) -> ModelCard:
        if not self._options.model:
            raise NoSuchModel("No model is chosen", "Choose one, or `none` to play without.")
        try:
            return await (await self._connection.server()).card(self._options.model)
        except ModelUnavailable:
            await self._connection.close()
            raise

    async def quirks(self) -> Quirks:
        return self._connection.quirks(await self._card())

    async def budget(self) -> Budget:
        card = await self._card()
        quirks = self._connection.quirks(card)
        context = min(self._options.context, card.context_limit or self._options.context)
        if context < MIN_CONTEXT:
            raise NoSuchModel(
                "That model's context is too small",
                f"{card.name} holds {context} tokens, and Kibitz needs {MIN_CONTEXT}. "
                "Load it with more, or choose another.",
            )
        thinks = card.always_thinks or quirks.thinks_anyway or (card.thinks and self._options.think)
        thinking = min(_THINKING_ROOM, (context - MIN_CONTEXT) // 3 + 128) if thinks else 0
        form = min(_FORM_ROOM, context - MIN_CONTEXT) if quirks.described else 0
        return Budget(context, thinking, self._ratios.get(self._options.model, 1.0), form)

    async def ask(
        self,
        purpose: str,
        sections: Sequence[Message],
        schema: Mapping[str, Any],
        max_tokens: int,
        read: Reader[T],
    ) -> T:
        """One request. `read` turns the reply's JSON into a value, or raises `BadReply`."""
        budget, quirks = await self.budget(), await self.quirks()
        sent = list(sections)
        if quirks.described:
            sent += _form(schema, budget, budget.spare(sent, max_tokens) + budget.form)
        messages = collate(sent)
        # A model that used up its reply on thinking is asked again without.
        think = self._options.think and purpose != "retry"
        # This prompt may have been built before the model was seen to need room for thoughts.
        thinking = budget.thinking + min(0, budget.spare(sent, max_tokens) + budget.form)
        options: dict[str, Any] = {
            "context": budget.context,
            "max_tokens": max_tokens + max(0, thinking),
            "temperature": self._options.temperature,
            "think": think,
            "seed": self._request_seed(len(messages), messages[-1]),
        } | ({"raw": True} if quirks.raw and not think else {})
        call = Call(purpose, self._options.model, tuple(sent), schema, options)
        request = Request(call.model, messages, schema, **options)
        try:
            reply, call = await self._send(call, request)
            if purpose not in QUESTIONS:  # Their prompts are short, and always fit.
                self._calibrate(reply, sent)
            return self._read(request, reply, call, read, quirks)
        except (BadReply, ModelError) as problem:
            if request.raw and not isinstance(problem, BadReply | ModelUnavailable | PromptTooLong):
                quirks.give_up_raw()
            if not request.raw or quirks.raw:
                raise
        return await self.ask(purpose, sections, schema, max_tokens, read)

    def _request_seed(self, length: int, last: Message) -> int:
        # When a note was read depends on when it was typed, and play must not.
        calls = Totals.of(self._state).model_calls - Totals.of(self._state).notes_read
        return zlib.crc32(f"{self._seed}:{calls}:{length}:{last.content}".encode()) >> 1

    async def _send(self, call: Call, request: Request) -> tuple[Reply, Call]:
        written = Written(self._watcher.wrote)

        def as_it_went() -> Call:
            seconds = clock() - started
            return replace(call, reply=written.content, thinking=written.thinking, seconds=seconds)

        server, clock = await self._connection.server(), time.perf_counter
        self._watcher.began(call.purpose, request.context)
        started = clock()
        try:
            reply = await server.chat(request, written.add)
        except asyncio.CancelledError:
            self._watcher.ended(replace(as_it_went(), fate="interrupted"))
            raise
        except ModelError as error:
            self._watcher.ended(replace(as_it_went(), fate="failed", problem=plain(str(error))))
            if isinstance(error, PromptTooLong):
                self._ratios[call.model] = round(self._ratios.get(call.model, 1.0) * 1.5, 2)
            elif isinstance(error, ModelUnavailable):
                await self._connection.close()
            raise
        return reply, replace(
            as_it_went(),
            prompt_tokens=reply.prompt_tokens,
            reply_tokens=reply.reply_tokens,
            prompt_seconds=reply.prompt_seconds,
            reply_seconds=reply.reply_seconds,
        )

    def _calibrate(self, reply: Reply, sections: Sequence[Message]) -> None:
        # Some servers count only what they had not cached, which says nothing of the whole.
        ratio = reply.prompt_tokens / rough_prompt_tokens(sections)
        if _PLAUSIBLE_RATIOS[0] <= ratio <= _PLAUSIBLE_RATIOS[1]:
            self._ratios[self._options.model] = round(ratio + 0.005, 2)

    def _read(
        self, request: Request, reply: Reply, call: Call, read: Reader[T], quirks: Quirks
    ) -> T:
        try:
            value = read(json_object(reply))
        except BadReply as problem:
            self._watcher.ended(replace(call, fate="invalid", problem=plain(str(problem))))
            problem.reply = reply.content
            quirks.learn(request, reply, usable=False)
            raise
        quirks.learn(request, reply, usable=True)
        self._watcher.ended(call)
        return value

    async def ask_briefly(
        self,
        purpose: str,
        sections: Sequence[Message],
        schema: Mapping[str, Any],
        max_tokens: int,
        read: Reader[T],
    ) -> T | None:
        """A small question, whose prompt a person may stop at. A bad reply is not worth a retry."""
        sections = await self._watcher.review(sections, await self.budget())
        try:
            return await self.ask(purpose, sections, schema, max_tokens, read)
        except BadReply:
            return None

    async def ask_with_retry(
        self,
        sections: Sequence[Message],
        schema: Callable[[], Mapping[str, Any]],
        max_tokens: int,
        read: Reader[T],
    ) -> T:
        """A bad reply is shown to the model, with what was wrong, and it gets one more try."""
        budget = await self.budget()
        sections = await self._watcher.review(sections, budget)
        try:
            return await self.ask("decide", sections, schema(), max_tokens, read)
        except BadReply as problem:
            said = budget.clip(one_line(problem.reply) or "(nothing)", RETRY_ROOM // 2)
            complaint = render("models/retry", problem=one_line(str(problem), 200))
        again = [
            *sections,
            Message("assistant", said, "retry"),
            Message("user", complaint, "retry"),
        ]
        return await self.ask("retry", again, schema(), max_tokens, read)
