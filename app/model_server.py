"""The models of the server that --server names. Kibitz starts nothing there, and downloads none."""

import asyncio
from collections.abc import AsyncIterator, Container
from contextlib import asynccontextmanager
from typing import TypeVar

from kibitz.agents.models.errors import NoSuchModel
from kibitz.agents.models.host import parse_server, without_password
from kibitz.agents.models.ollama_chat import OllamaChat
from kibitz.agents.models.openai_chat import OpenAIChat
from kibitz.core.api_keys import SERVER_KEY

Server = TypeVar("Server", bound=OpenAIChat | OllamaChat)


@asynccontextmanager
async def _closing(server: Server) -> AsyncIterator[Server]:
    try:
        yield server
    finally:
        await server.close()


class ModelServer:
    def __init__(self, address: str, patience: float | None, named: Container[str]) -> None:
        self._named = named
        self.url, self._patience = parse_server(address), patience
        self.where = without_password(self.url)
        self._is_ollama: bool | None = None

    async def connect(self) -> OpenAIChat | OllamaChat:
        if self._is_ollama is None:
            async with _closing(OpenAIChat(self.url, patience=self._patience)) as server:
                self._is_ollama = await server.is_ollama()
        if self._is_ollama:
            return OllamaChat(
                self.url.removesuffix("/v1"),
                patience=self._patience,
                key=SERVER_KEY,
                named=self._named,
            )
        return OpenAIChat(self.url, patience=self._patience)

    def names(self) -> list[str]:
        async def ask() -> list[str]:
            async with _closing(OpenAIChat(self.url, patience=self._patience)) as server:
                return await server.models()

        return asyncio.run(ask())

    def ready(self, name: str, liked: str = "") -> str:
        """With no name, the `liked` model if it is there, or else the first."""
        if not name:
            if not (names := self.names()):
                raise NoSuchModel("No model is served", f"{self.where} lists none. Load one there.")
            name = liked if liked in names else names[0]

        async def check() -> None:
            async with _closing(await self.connect()) as server:
                await server.card(name)

        asyncio.run(check())
        return name
