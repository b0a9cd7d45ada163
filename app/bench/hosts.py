"""The model servers of a bench. Each takes so many runs at once, and a run keeps to one."""

import time
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from threading import Thread

from kibitz.agents.models.errors import ModelError, ModelUnavailable, NoSuchModel
from kibitz.agents.models.host import as_quoted, parse_host, without_password
from kibitz.app.bench.group import whole
from kibitz.app.setup.server import answers, version_at
from kibitz.app.setup.store import installed_models
from kibitz.app.terminal import say
from kibitz.core.errors import BadInput

RETRY_SECONDS = 30.0


@dataclass(eq=False)
class Host:
    connect: Callable[[], str]
    """Gives its URL."""
    name: str = ""
    """Empty for Kibitz's usual server, which is started again if it dies."""
    limit: int = 1
    setting: str = "host"
    """The one that tells a run of its URL: `server` if it is OpenAI-compatible."""
    sizes: dict[str, int] = field(default_factory=dict)
    """Of its models, by their names in small letters."""
    busy: int = 0
    last: str = ""
    """The model that it has loaded."""
    is_up: bool = True
    tried: float = 0.0

    def serves(self, model: str) -> bool:
        return self.is_up and (not self.name or model.lower() in self.sizes)

    def refresh(self) -> None:
        version_at(url := self.connect())
        self.sizes = {each.name.lower(): each.size for each in installed_models(url)}
        self.is_up = True


def named_hosts(given: Sequence[str]) -> list[Host]:
    """From `HOST` or `HOST=LIMIT`."""
    found: dict[str, Host] = {}
    for text in (each.strip() for item in given for each in item.split(",")):
        address, has_limit, most = text.partition("=")
        try:
            url = parse_host(address or "?")
            limit = whole(most, 1, 256) if has_limit else 1
        except BadInput:
            raise BadInput(
                "Bad Ollama host",
                f"{as_quoted(text)}: write host, host:port or host:port=2, for two runs.",
            ) from None
        if url in found:
            raise BadInput("Bad Ollama host", f"{without_password(url)} is named twice.")
        found[url] = Host(url.__str__, without_password(url), limit)
    return list(found.values())


class Hosts:
    def __init__(self, hosts: Sequence[Host]) -> None:
        self._hosts = hosts
        self._sizes: dict[str, int] = {}

    def check(self, models: Collection[str]) -> None:
        """Of named hosts. One that is down is left out until it answers."""
        for host in self._hosts if models else ():
            try:
                host.refresh()
            except ModelError:
                self._drop(host)
        if models and not any(host.is_up for host in self._hosts):
            raise self.none_left()
        for model in models:
            sizes = {h.name: h.sizes[model.lower()] for h in self._hosts if h.serves(model)}
            if not sizes:
                raise NoSuchModel("No such model", f"No host has {model}. Pull it on them first.")
            if len({*sizes.values()}) > 1:
                each = ", ".join(f"{size:,} bytes on {name}" for name, size in sizes.items())
                raise BadInput("The hosts have different models", f"{model} is {each}.")
            self._sizes[model] = max(sizes.values())
            for host in self._hosts:
                if host.is_up and host.name not in sizes:
                    say(f"{host.name} has no {model}, and gets none of its runs.")

    def none_left(self) -> ModelUnavailable:
        names = ", ".join(host.name for host in self._hosts if not host.is_up)
        return ModelUnavailable(
            "No Ollama host is left",
            f"No answer from {names}. Start it there with OLLAMA_HOST=0.0.0.0 ollama serve.",
        )

    def serving(self, model: str) -> list[Host]:
        size = self._sizes.get(model)
        return [h for h in self._hosts if h.serves(model) and h.sizes.get(model.lower()) == size]

    def free(self, model: str) -> Host | None:
        """A busy host takes only the model that it has loaded."""
        able = [h for h in self.serving(model) if not h.busy or h.last == model]
        able = [each for each in able if each.busy < each.limit]
        return min(able, key=lambda h: (h.busy / h.limit, h.last != model), default=None)

    def has_died(self, host: Host) -> bool:
        """Asked when one of its runs has failed."""
        if host.name and host.is_up and not answers(host.connect()):
            self._drop(host)
        return not host.is_up

    def _drop(self, host: Host) -> None:
        host.is_up, host.tried = False, time.monotonic()
        say(f"{host.name} does not answer. It is left out until it does.")

    def retry(self) -> None:
        def refresh(host: Host) -> None:
            with suppress(ModelError):
                host.refresh()

        for host in self._hosts:
            if not host.is_up and time.monotonic() - host.tried > RETRY_SECONDS:
                host.tried = time.monotonic()
                Thread(target=refresh, args=(host,), daemon=True).start()
