"""Where a server is: the forms that OLLAMA_HOST and --server take, and how to get there."""

import ipaddress
import re
from typing import Any
from urllib.parse import urlsplit

from kibitz.core.errors import BadInput

DEFAULT_PORT = 11434
DEFAULT_URL = f"http://127.0.0.1:{DEFAULT_PORT}"

_SCHEME_PORTS = {"http": 80, "https": 443}
# A server told to listen on every address is reached on loopback.
_EVERY_ADDRESS = {"": "127.0.0.1", "0.0.0.0": "127.0.0.1", "::": "::1"}
_LOCAL_SUFFIXES = (".localhost", ".local", ".lan", ".internal", ".home.arpa")
_NAME = re.compile(r"[\w-]{1,63}(\.[\w-]{1,63})*\.?", re.ASCII)


def parse_host(text: str) -> str:
    """The URL that `text` means, by Ollama's own rules, with no slash at its end."""
    try:
        return _url(text.strip().strip("\"'"))
    except ValueError:
        raise BadInput(
            "Bad Ollama host",
            f"{as_quoted(text)} is not an address. OLLAMA_HOST takes a host, host:port, :port, "
            "[::1]:port or an http(s) URL.",
        ) from None


def parse_server(text: str) -> str:
    """The base URL of an OpenAI-compatible server, from that or the address of one of its pages."""
    address = text.strip().strip("\"'")
    try:
        url = _url(address if "://" in address else f"http://{address}")
    except ValueError:
        raise BadInput(
            "Bad server address",
            f"{as_quoted(text)} is not one. Write it like http://127.0.0.1:8080/v1, "
            "and put a key in KIBITZ_API_KEY.",
        ) from None
    url = re.sub(r"(?<!/)/(chat/completions|completions|models)$", "", url)
    return url if urlsplit(url).path else f"{url}/v1"


def as_quoted(address: str) -> str:
    """For a message about a bad address, whose login or query may hold a secret."""
    return repr(re.sub(r"^(\s*\w+://)?.*@", r"\1", address, flags=re.DOTALL).partition("?")[0])


def is_cloud(model: str) -> bool:
    """Whether Ollama would pass a request for this model on to its own servers."""
    return model.strip().lower().endswith((":cloud", "-cloud"))


def is_nearby(url: str) -> bool:
    """Whether the server is on this machine or its local network."""
    name = urlsplit(url).hostname or ""
    address = _address(name)
    if address is not None:
        return not address.is_global
    return "." not in name or name.endswith(_LOCAL_SUFFIXES)


def without_password(url: str) -> str:
    return re.sub(r"(?<=://)[^/]*@", "", url)


def connection_options(url: str) -> dict[str, Any]:
    """Arguments for an httpx client that talks to the server at `url`."""
    import ssl

    return {
        # A system proxy would catch localhost too.
        "trust_env": not is_nearby(url),
        # Loading the certificates takes tens of milliseconds, and plain HTTP has no use for them.
        "verify": ssl.create_default_context() if url.startswith("https:") else False,
        "follow_redirects": False,
    }


def _url(text: str) -> str:
    if not text.isprintable() or " " in text:
        raise ValueError(text)
    if ":" in text and _address(text):
        text = f"[{text}]"
    has_scheme = "://" in text
    parts = urlsplit(text if has_scheme else f"http://{text}")
    if parts.scheme not in _SCHEME_PORTS or parts.query or parts.fragment or parts.port == 0:
        raise ValueError(text)
    if text and not parts.netloc:
        raise ValueError(text)
    name = parts.hostname or ""
    name = _EVERY_ADDRESS.get(name, name)
    if not _address(name) and (not _NAME.fullmatch(name) or name.replace(".", "").isdigit()):
        raise ValueError(text)
    port = parts.port or (_SCHEME_PORTS[parts.scheme] if has_scheme else DEFAULT_PORT)
    login, at, _ = parts.netloc.rpartition("@")
    host = f"[{name}]" if ":" in name else name
    return f"{parts.scheme}://{login}{at}{host}:{port}{parts.path.rstrip('/')}"


def _address(name: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(name)
    except ValueError:
        return None
