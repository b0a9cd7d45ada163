"""The models of the server that --server names. Kibitz starts nothing there, and downloads none."""

import asyncio
from collections.abc import Awaitable, Callable, Container
from typing import TypeVar

from kibitz.agents.models.errors import NoSuchModel
from kibitz.agents.models.host import parse_server, without_password
from kibitz.agents.models.ollama_chat import OllamaChat
from kibitz.agents.models.openai_chat import OpenAIChat
from kibitz.core.api_keys import SERVER_KEY

T = TypeVar("T")


class ModelServer:
    def __init__(self, address: str, patience: float | None, named: Container[str]) -> None:
        self._named = named
        self.url, self._patience = parse_server(address), patience
        self.where = without_password(self.url)
        self._is_ollama: bool | None = None

    def _openai(self) -> OpenAIChat:
        return OpenAIChat(self.url, patience=self._patience)

    async def connect(self) -> OpenAIChat | OllamaChat:
        if self._is_ollama is None:
            self._is_ollama = await self._ask(OpenAIChat.is_ollama)
        if not self._is_ollama:
            return self._openai()
        url = self.url.removesuffix("/v1")
        return OllamaChat(url, patience=self._patience, key=SERVER_KEY, named=self._named)

    async def _ask(self, question: Callable[[OpenAIChat], Awaitable[T]]) -> T:
        server = self._openai()
        try:
            return await question(server)
        finally:
            await server.close()

    def names(self) -> list[str]:
        return asyncio.run(self._ask(OpenAIChat.models))

    def default(self, liked: str) -> str:
        """The `liked` model if it is there, or else the first."""
        if not (names := self.names()):
            raise NoSuchModel("No model is served", f"{self.where} lists none. Load one there.")
        return liked if liked in names else names[0]
