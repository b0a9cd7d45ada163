import pytest

from kibitz.agents.models.host import is_nearby, parse_host, without_password
from kibitz.core.errors import BadInput


@pytest.mark.parametrize(
    ("text", "url"),
    [
        ("", "http://127.0.0.1:11434"),
        ("box", "http://box:11434"),
        ("box:8080", "http://box:8080"),
        (":8080", "http://127.0.0.1:8080"),
        ("[::1]:8080", "http://[::1]:8080"),
        ("::1", "http://[::1]:11434"),
        ("0.0.0.0", "http://127.0.0.1:11434"),
        ("http://0.0.0.0:9", "http://127.0.0.1:9"),
        ("[::]:9", "http://[::1]:9"),
        ("http://box", "http://box:80"),
        ("HTTPS://Example.org/ollama/", "https://example.org:443/ollama"),
        (' "192.168.1.7" \r\n', "http://192.168.1.7:11434"),
        ("https://me:word@example.org", "https://me:word@example.org:443"),
    ],
)
def test_every_form_of_host_becomes_a_url(text: str, url: str) -> None:
    assert parse_host(text) == url
    assert parse_host(url) == url


@pytest.mark.parametrize(
    "text",
    [
        *("box:port", "box:70000", "box:0", "ftp://box", "[::1", "two words", "a\nb", "http://"),
        *("11434", "300.1.1.1", "a..b", "/tmp/socket", "box?x=1", "bo%x"),
    ],
)
def test_what_is_not_an_address_is_bad_input(text: str) -> None:
    with pytest.raises(BadInput, match="OLLAMA_HOST"):
        parse_host(text)


@pytest.mark.parametrize("host", ["localhost", "::1", "10.1.2.3", "100.64.0.9", "box", "a.local"])
def test_this_machine_and_its_network_are_nearby(host: str) -> None:
    assert is_nearby(parse_host(host))


def test_the_internet_is_not_nearby() -> None:
    assert not is_nearby("https://example.org:443")


def test_a_password_is_kept_out_of_messages() -> None:
    assert without_password("https://me:word@example.org:443") == "https://example.org:443"
