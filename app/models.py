"""From "no model at all" to one that answers, asking before each download."""

from dataclasses import replace
from functools import cached_property
from threading import Lock
from typing import TYPE_CHECKING

from kibitz.agents.models.errors import NoSuchModel
from kibitz.agents.options import NO_MODEL
from kibitz.app.settings import Settings
from kibitz.app.setup.errors import DownloadFailed, LibraryUnreachable, NoOllama
from kibitz.app.setup.sources import FALLBACK_REPO, RECOMMENDED, Sources, imported_name
from kibitz.app.terminal import in_words
from kibitz.core import extras
from kibitz.core.errors import KibitzError, NoEffect
from kibitz.screens.offer import Agree, Declined, size_in_words
from kibitz.screens.services import ModelChoice, ModelChoices

if TYPE_CHECKING:
    from kibitz.agents.models.chat import Embedder, ModelCard
    from kibitz.agents.models.ollama_chat import OllamaChat
    from kibitz.agents.models.openai_chat import OpenAIChat
    from kibitz.app.model_server import ModelServer
    from kibitz.app.setup.ollama import Ollama

MINILM = "minilm"
_CONTROL = ModelChoice(NO_MODEL, "no model: the control")


class Models:
    """Nothing is imported or started until a model is wanted."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._lock = Lock()
        self._minilm = settings.home / "embeddings" / MINILM
        self._named = {settings.options.model, settings.options.embedder}

    def name(self, model: str) -> None:
        """Say that it is the user who wants this model, and not a save."""
        self._named.add(model)

    @cached_property
    def _ollama(self) -> "Ollama":
        from kibitz.app.setup.ollama import Ollama

        return Ollama(self._settings.home, self._settings.host)

    @property
    def ollama(self) -> "Ollama":
        with self._lock:
            return self._ollama

    @cached_property
    def served(self) -> "ModelServer | None":
        """None if the models are Ollama's."""
        if not self._settings.server:
            return None
        from kibitz.app.model_server import ModelServer

        return ModelServer(self._settings.server, self._settings.patience, self._named)

    def close(self) -> None:
        if "_ollama" in vars(self):
            self.ollama.close()

    async def connect(self) -> "OllamaChat | OpenAIChat":
        import asyncio

        from kibitz.agents.models.ollama_chat import OllamaChat

        if self.served:
            return await self.served.connect()
        url = await asyncio.to_thread(self.ollama.connect)
        return OllamaChat(url, patience=self._settings.patience, named=self._named)

    def _on_the_server(self) -> str:
        """The embedding model of a server that is running or can be started, if it has one."""
        from kibitz.app.setup.store import installed_models

        if self.served:  # It does not say which of its models embed.
            return ""
        try:
            return next((m.name for m in installed_models(self.ollama.connect(), "embedding")), "")
        except KibitzError:
            return ""

    def ready_embedder(self, name: str, agree: Agree | None, *, has_server: bool = False) -> str:
        """Offers MiniLM if it is wanted. Returns why there will be no embedder, if so."""
        from kibitz.app.setup.minilm import is_in, offer_minilm

        if (
            name not in ("", MINILM)
            or (is_in(self._minilm) and extras.is_installed(MINILM))
            or (not name and has_server and self._on_the_server())
        ):
            return ""
        try:
            extras.need(MINILM, "MiniLM")
            if agree is None:
                raise Declined("MiniLM is not installed", "Add --yes to get it (24 MB).")
            agree(offer_minilm(self._minilm, Sources().hub))
        except (Declined, DownloadFailed, extras.MissingExtra) as problem:
            if name:
                raise
            return f"{problem.title}, so episodes are found by word alone. {problem.message}"
        return ""

    async def embedder(self, name: str, has_server: bool) -> "Embedder | None":
        import asyncio

        from kibitz.agents.models.embedders import Cached, MiniLM, ServerEmbedder
        from kibitz.app.setup.minilm import is_in

        name = name or (has_server and await asyncio.to_thread(self._on_the_server)) or MINILM
        if name == NO_MODEL or (name == MINILM and not is_in(self._minilm)):
            return None
        found: Embedder = (
            MiniLM(self._minilm) if name == MINILM else ServerEmbedder(self.connect, name)
        )
        return Cached(found, self._minilm.with_name("vectors.db"))

    def start(self, agree: Agree) -> "Ollama":
        try:
            self.ollama.connect()
        except NoOllama:
            if installer := self.ollama.offer_installer():
                agree(installer)
            agree(self.ollama.offer_install())
            self.ollama.connect()
        return self.ollama

    def ready_stored(self, name: str, agree: Agree) -> str:
        """A save's model is never fetched: its name may hold any registry's address."""
        if name == NO_MODEL or name in self._named:
            return self.ready(name, agree)
        if self.served:
            return self._checked(name)
        self.start(agree)
        if not self._known_to_server(name):
            raise NoSuchModel(
                "The save's model is not installed",
                f"It was played with {name!r}. Resume it with --model and that name to get it, "
                "or with another.",
            )
        return name

    def ready(self, name: str, agree: Agree) -> str:
        self.name(name)
        if name == NO_MODEL:
            return name
        if self.served:
            return self._checked(name or self.served.default(self._settings.recalled("model")))
        ollama = self.start(agree)
        name = name.removesuffix(":latest")
        if name and self._known_to_server(name):
            return name
        installed = [model.name for model in ollama.models()]
        name = name or self._default(installed) or RECOMMENDED
        if name in installed:
            return name
        if name == imported_name(FALLBACK_REPO):
            return self.import_(FALLBACK_REPO, agree)
        return self.pull(name, agree, installed)

    def _card(self, name: str) -> "ModelCard":
        import asyncio

        async def ask() -> "ModelCard":
            server = await self.connect()
            try:
                return await server.card(name)
            finally:
                await server.close()

        return asyncio.run(ask())

    def _checked(self, name: str) -> str:
        """Raises `NoSuchModel` if the server does not have it."""
        self._card(name)
        return name

    def check_thinks(self, name: str) -> None:
        if not self._card(name).thinks:
            raise NoEffect("--think", f"The model {name} cannot think.")

    def _known_to_server(self, name: str) -> bool:
        """Ollama takes a name in any case, and has models that the list leaves out."""
        try:
            self._checked(name)
        except NoSuchModel:
            return False
        return True

    def pull(self, name: str, agree: Agree, installed: list[str]) -> str:
        try:
            offer = self.ollama.offer_pull(name)
        except LibraryUnreachable as problem:
            # A weak stand-in is for those who have nothing, not for one who asked for a model.
            if name == RECOMMENDED and not installed:
                return self.import_(
                    FALLBACK_REPO, agree, f"{problem.title}, so {name} cannot be had. "
                )
            others = f" Installed: {', '.join(installed)}." if installed else ""
            if imported_name(FALLBACK_REPO) not in installed:
                others += " `kibitz models import` gets a small, weak one from Hugging Face."
            raise NoSuchModel(
                "No such model",
                f"{name} is not installed, and Ollama's library is out of reach.{others}",
            ) from problem
        agree(offer)
        return name

    def import_(self, repo: str, agree: Agree, because: str = "") -> str:
        offer = self.ollama.offer_import(repo)
        agree(replace(offer, warning=because + offer.warning))
        return imported_name(repo)

    def _default(self, installed: list[str]) -> str:
        liked = (self._settings.recalled("model"), RECOMMENDED, *installed)
        return self._settings.options.model or next((n for n in liked if n in installed), "")

    def model_choices(self) -> ModelChoices:
        if not self._settings.server:
            return self._ollama_choices()
        try:
            assert self.served
            names, status = self.served.names(), f"The server at {self.served.where}"
        except KibitzError as problem:
            names, status = [], in_words(problem)
        liked = (self._settings.options.model, self._settings.recalled("model"), *names)
        chosen = next((name for name in liked if name in names), "")
        return ModelChoices(
            (*(ModelChoice(n, "") for n in names), _CONTROL), chosen, status, pulls=False
        )

    def _ollama_choices(self) -> ModelChoices:
        try:
            found = self.ollama.models()
            status = f"Ollama {self.ollama.version()}, {self.ollama.origin}"
        except NoOllama:
            found, status = [], "No Ollama yet: Kibitz will offer to install a private copy."
        except KibitzError as problem:
            found, status = [], in_words(problem)
        choices = {
            each.name: ModelChoice(each.name, size_in_words(each.size) + " · thinks" * each.thinks)
            for each in found
        }
        chosen = self._default(list(choices)) or RECOMMENDED
        on_offer = {RECOMMENDED: "recommended", imported_name(FALLBACK_REPO): "tiny, a weak player"}
        for name, detail in ({chosen: "from your settings"} | on_offer).items():
            if name != NO_MODEL:
                choices.setdefault(name, ModelChoice(name, detail, installed=False))
        return ModelChoices((*choices.values(), _CONTROL), chosen, status)
