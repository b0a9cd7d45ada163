"""What is said to a model and what comes back, apart from how it travels."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, Protocol

from kibitz.saves.turn import Message

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Channel = Literal["content", "thinking"]
OnText = Callable[[Channel, str], None]


class Written:
    """What a model has written so far. Each piece is passed on as it comes."""

    def __init__(self, on_text: OnText) -> None:
        self._on_text = on_text
        self._pieces: dict[Channel, list[str]] = {"content": [], "thinking": []}

    def add(self, channel: Channel, text: str) -> None:
        if text:
            self._pieces[channel].append(text)
            self._on_text(channel, text)

    @property
    def content(self) -> str:
        return "".join(self._pieces["content"])

    @property
    def thinking(self) -> str:
        return "".join(self._pieces["thinking"])


@dataclass(frozen=True)
class ModelCard:
    """What the server says of a model."""

    name: str
    context_limit: int | None
    thinks: bool
    always_thinks: bool = False
    """Its thinking can be lowered but not switched off, so a reply always needs room for it."""
    has_raw: bool = False
    """Whether `Request.raw` might help it."""
    keeps_schemas: bool | None = None
    """None if only its replies can tell."""


@dataclass(frozen=True)
class Request:
    model: str
    messages: tuple[Message, ...]
    schema: Mapping[str, Any] | None
    context: int
    max_tokens: int
    """The most that may be written, thoughts included."""
    temperature: float
    think: bool = False
    seed: int | None = None
    raw: bool = False
    """Have the chat template filled in, and send the result as plain text."""


@dataclass(frozen=True)
class Reply:
    content: str
    thinking: str = ""
    cut_short: bool = False
    """The reply ran into `Request.max_tokens`."""
    prompt_tokens: int = 0
    """The whole prompt, cached or not."""
    reply_tokens: int = 0
    prompt_seconds: float = 0.0
    reply_seconds: float = 0.0

    def overran(self, context: int) -> bool:
        """Whether the server must have dropped some of the prompt to write this."""
        return self.prompt_tokens >= context or self.prompt_tokens + self.reply_tokens > context + 1


class ChatServer(Protocol):
    """Failures are `kibitz.agents.models.errors.ModelError`s. Cancelling a call stops the model."""

    async def card(self, model: str) -> ModelCard: ...

    async def chat(self, request: Request, on_text: OnText) -> Reply: ...

    async def next_tokens(self, request: Request, start: str) -> list[tuple[str, float]]:
        """How a reply that begins with `start` might go on: tokens, each with its logprob."""

    async def close(self) -> None: ...


class EmbeddingServer(Protocol):
    async def embed(self, model: str, texts: Sequence[str]) -> Any:
        """A list of numbers for each text, if the server behaves."""

    async def close(self) -> None: ...


class Embedder(Protocol):
    """Failures are `ModelError`s."""

    name: str

    async def embed(self, texts: Sequence[str]) -> "list[NDArray[np.float32]]": ...
