"""Finding, starting or installing Ollama, and getting models into it.

Every call blocks, and may come from any thread that is not running an event loop.
"""

import shutil
import threading
from pathlib import Path

from kibitz.agents.models.errors import ModelUnavailable
from kibitz.agents.models.host import parse_host, without_password
from kibitz.app.setup import importing, pull
from kibitz.app.setup.errors import NoOllama
from kibitz.app.setup.installer import offer_rattler
from kibitz.app.setup.private_copy import PrivateCopy
from kibitz.app.setup.server import Server, answers, version_at
from kibitz.app.setup.sources import FALLBACK_REPO, Sources
from kibitz.app.setup.store import InstalledModel, installed_models
from kibitz.screens.offer import Offer


class Ollama:
    """`host` is the one that the user named, if any. Nothing is touched before the first call."""

    def __init__(self, home: Path, host: str | None, *, sources: Sources | None = None) -> None:
        self.origin = "not connected"
        """A few words on which Ollama `connect` found."""
        self._host = (host or "").strip()
        self._folder = home.absolute() / "ollama"
        self._sources = sources or Sources()
        self._private = PrivateCopy(self._folder, self._sources.channel)
        self._server: Server | None = None
        self._lock = threading.Lock()

    def connect(self) -> str:
        """The URL of a server that answers now.

        One that Kibitz started is restarted on the same URL. The URL changes only when a server
        that was found running has gone, and Kibitz starts one in its place.
        """
        with self._lock:
            if self._host:
                return self._named()
            if self._server is None:
                local = self._sources.local
                if local and answers(local):
                    self.origin = "already running"
                    return local
                self._server = self._own_server()
            self._server.ensure_running()
            return self._server.url

    def version(self) -> str:
        return version_at(self.connect())

    def models(self) -> list[InstalledModel]:
        return installed_models(self.connect())

    def offer_installer(self) -> Offer | None:
        """What must be fetched before `offer_install`, if anything."""
        return offer_rattler(self._folder / "installer")

    def offer_install(self) -> Offer:
        return self._private.offer()

    def offer_pull(self, name: str) -> Offer:
        return pull.offer_pull(name, self._sources.library, self.connect)

    def offer_import(self, repo: str = FALLBACK_REPO) -> Offer:
        return importing.offer_import(repo, self._sources.hub, self._folder, self.reach)

    def close(self) -> None:
        """Stops the server if Kibitz started it."""
        with self._lock:
            if self._server:
                self._server.stop()

    def _named(self) -> str:
        url = parse_host(self._host)
        try:
            version_at(url)
        except ModelUnavailable as error:
            raise ModelUnavailable(
                error.title,
                f"{without_password(url)} is the host that you named, and it does not answer. "
                "Start Ollama there, or unset OLLAMA_HOST to let Kibitz start its own.",
            ) from error
        self.origin = "the host that you named"
        return url

    def _own_server(self) -> Server:
        logs = self._folder / "logs"
        if found := shutil.which("ollama", path=self._sources.path):
            self.origin = "started from PATH"
            return Server(Path(found), logs, {})
        if program := self._private.program():
            self.origin = "Kibitz's private copy"
            return Server(program, logs, self._private.settings())
        raise NoOllama(
            "Ollama is not installed",
            "Kibitz can install a private copy: start `kibitz` and agree, or add --yes. "
            "Or install it from https://ollama.com/download, or set OLLAMA_HOST.",
        )

    def reach(self) -> tuple[str, Path | None]:
        """Its URL, and the folder of its models if Kibitz started it."""
        url = self.connect()
        return url, self._server.store if self._server else None
