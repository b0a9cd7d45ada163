"""Settings from the environment, then config.toml. Flags are laid over them by each command."""

import json
import os
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from kibitz.agents.models.host import parse_server, without_password
from kibitz.agents.options import Options, parse_aids
from kibitz.app.toml_file import TomlFile
from kibitz.core.errors import BadInput, StorageError
from kibitz.core.plaintext import suggestion
from kibitz.saves.textfile import write_text

NO_SERVER = "none"
"""As a server's address: use Ollama, whatever is set further down."""
_TEXT_KEYS = (
    *("model", "agent", "lead", "embedder", "aids"),
    *("host", "server", "stories", "sc2path", "theme"),
)
_KEYS: dict[str, tuple[tuple[type, ...], str]] = {
    **dict.fromkeys(_TEXT_KEYS, ((str,), "text in quotes")),
    **dict.fromkeys(("think", "recall"), ((bool,), "true or false")),
    "context": ((int,), "a whole number"),
    "temperature": ((int, float), "a number"),
    "patience": ((int, float), "a number of seconds"),
    "keys": ((dict,), "a table, under [keys]"),
}


@dataclass(frozen=True)
class Settings:
    home: Path
    options: Options = field(default_factory=Options)
    host: str | None = None
    stories: Path | None = None
    patience: float | None = None
    theme: str = ""
    keys: Mapping[str, str] = field(default_factory=dict)
    sc2path: Path | None = None
    server: str | None = None
    """The address of an OpenAI-compatible server, to use in place of Ollama."""

    @property
    def saves(self) -> Path:
        return self.home / "saves"

    @property
    def memories(self) -> Path:
        return self.home / "memory"

    @property
    def benches(self) -> Path:
        return self.home / "benches"

    @property
    def trials(self) -> Path:
        return self.home / "trials"

    @property
    def cases(self) -> Path:
        return self.home / "cases"

    @property
    def downloads(self) -> Path:
        return self.home / "stories"

    @property
    def server_flag(self) -> list[str]:
        """For a command that is suggested to the user. A save never holds a server's address."""
        return ["--server", without_password(parse_server(self.server))] if self.server else []

    def recalled(self, key: str) -> str:
        """The model or the theme that was last picked in the app."""
        return str(self._recent().get(key, ""))

    def remember(self, key: str, value: str) -> None:
        with suppress(StorageError):  # A convenience: not worth an error.
            write_text(self.home / "recent.json", json.dumps(self._recent() | {key: value}))

    def _recent(self) -> dict[str, Any]:
        try:
            return dict(json.loads((self.home / "recent.json").read_bytes()))
        except (OSError, ValueError, TypeError):
            return {}


def load_settings(environment: Mapping[str, str] = os.environ, server: str = "") -> Settings:
    """`server` is the flag's."""
    home = _home(environment)
    path = home / "config.toml"
    config = _read_config(path) if path.exists() else {}

    def folder(variable: str, key: str) -> Path | None:
        if named := environment.get(variable):
            return Path(named).expanduser().absolute()
        return home / Path(config[key]).expanduser() if config.get(key) else None

    server = (server or environment.get("KIBITZ_SERVER") or config.get("server", "")).strip()
    return Settings(
        home=home,
        options=_options(config),
        host=environment.get("OLLAMA_HOST") or config.get("host"),
        stories=folder("KIBITZ_STORIES", "stories"),
        sc2path=folder("SC2PATH", "sc2path"),
        patience=_patience(environment.get("KIBITZ_PATIENCE") or config.get("patience")),
        theme=config.get("theme", ""),
        keys=config.get("keys", {}),
        server=None if server.lower() in ("", NO_SERVER) else server,
    )


def _home(environment: Mapping[str, str]) -> Path:
    if named := environment.get("KIBITZ_HOME"):
        home = Path(named).expanduser().absolute()
    else:
        from platformdirs import user_data_path

        home = user_data_path("kibitz", appauthor=False)
    if home.exists() and not home.is_dir():
        raise BadInput("Bad KIBITZ_HOME", f"{home} is a file, and must be a folder.")
    return home


def _options(config: Mapping[str, Any]) -> Options:
    given = {name: config[name] for name in vars(Options()) if name in config}
    if "aids" in given:
        given["aids"] = parse_aids(given["aids"])
    return Options(**given)


def _patience(value: str | float | None) -> float | None:
    if value is None:
        return None
    with suppress(ValueError):
        if 0 < float(value) < 1e6:
            return float(value)
    raise BadInput("Bad patience", f"Patience is a number of seconds above 0, not {value!r}.")


def _read_config(path: Path) -> dict[str, Any]:
    title = "The settings are broken"
    config = TomlFile(path, "settings", title)
    for key, value in config.values.items():
        if cause := _fault(key, value):
            raise BadInput(title, f"{config.place(key)}: {cause}")
    return config.values


def _fault(key: str, value: Any) -> str:
    if key not in _KEYS:
        return f"unknown setting {key}. {suggestion(key, _KEYS)}"
    types, words = _KEYS[key]
    if type(value) not in types:
        return f"{key} must be {words}."
    if key == "keys" and not all(isinstance(each, str) and each for each in value.values()):
        return 'each line under [keys] must be like pause = "p".'
    try:
        _options({key: value})
        if key == "patience":
            _patience(value)
        if key == "server":
            parse_server(value or NO_SERVER)
    except BadInput as problem:
        return problem.message
    return ""
