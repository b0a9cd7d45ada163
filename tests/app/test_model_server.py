"""--server, and the keys, through the command line."""

import sys

import pytest

from tests.driving import kibitz
from tests.fake_ollama import Die, Fail, Say
from tests.fake_openai import MAKES
from tests.loopback import FakeSite, dead_url
from tests.screens.piloting import opened

KEY = "sk-0a1b2c3d4e5f"
PLAY = ("play", "--turns=3", "--seed=1", "--save=s", "--lead=model")


def holders_of_the_key(home):
    return [
        path for path in home.rglob("*") if path.is_file() and KEY.encode() in path.read_bytes()
    ]


@pytest.mark.parametrize("make", MAKES)
def test_the_servers_first_model_plays(cli, served, make):
    served.make = make
    summary = cli(*PLAY, "--json", "--server", served.url).summary
    assert (summary["model"], summary["turns_by"]) == ("tiny-Q4_0.gguf", {"model": 3})


def test_a_server_that_enforces_no_schema_loses_no_turn(cli, served):
    served.enforces_schemas = False
    assert cli(*PLAY, "--json", "--server", served.url).summary["turns_by"] == {"model": 3}


@pytest.mark.parametrize(
    "command",
    [
        "level design --domain binary --turns 2 --headless --model tiny-Q4_0",
        "bench --turns 2 --seeds 1 --model tiny-Q4_0",
        "bench village --runs 1 --embedder none --model tiny-Q4_0",
        "tune adventurer --rounds 1 --seeds 1 --candidates 0 --turns 2 --model tiny-Q4_0",
        "doctor --model tiny-Q4_0",
    ],
)
def test_every_command_that_takes_a_model_takes_a_server(cli, served, monkeypatch, command):
    monkeypatch.setenv("OLLAMA_HOST", dead_url())
    monkeypatch.setenv("KIBITZ_API_KEY", KEY)
    served.key = KEY
    ran = cli(*command.split(), "--server", served.url)
    assert (ran.status, bool(served.requests)) == (0, True), ran.err


def test_the_flag_beats_the_variable_which_beats_the_file(cli, served, ollama, home, monkeypatch):
    (home / "config.toml").write_text(f'server = "{served.url}"')
    assert "tiny" in cli("models").out
    monkeypatch.setenv("KIBITZ_SERVER", dead_url())
    assert "Nothing answers" in cli("models").err
    assert "tiny" in cli("models", "list", "--server", served.url).out
    assert "thinker" in cli("--server", "none", "models").out


def test_an_ollama_that_is_named_as_a_server_is_spoken_to_as_ollama(cli, fake):
    assert cli(*PLAY, "--json", "--model=fake", "--server", f"{fake.url}/v1").status == 0
    assert {each["options"]["num_ctx"] for each in fake.requests} == {8192}


async def test_the_home_screen_lists_the_servers_models(served, monkeypatch):
    monkeypatch.setenv("KIBITZ_SERVER", served.url)
    async with opened() as window:
        await window.see("● tiny-Q4_0.gguf")
        assert "Pull another" not in window.text


def test_bad_input_gets_one_line_and_leaves_no_save(cli, served, home, monkeypatch):
    def complaint(url, *more):
        ran = cli(*PLAY, "--headless", "--server", url, *more)
        assert (ran.status > 0, ran.err.count("\n"), KEY in ran.err) == (True, 1, False), ran.err
        return ran.err

    assert "Nothing answers at" in complaint(dead_url())
    assert "usually ends in /v1" in complaint(f"{served.url}/v2")
    assert "write http://" in complaint(served.url.replace("http", "https"))
    assert "does not serve huge" in complaint(served.url, "--model=huge")
    with FakeSite() as site:
        site.pages["/v1/models"] = b"<html>"
        assert "not a model server" in complaint(site.url)
    served.key = "another"
    assert "put that in KIBITZ_API_KEY" in complaint(served.url)
    monkeypatch.setenv("KIBITZ_API_KEY", KEY)
    assert "does not accept the key in KIBITZ_API_KEY" in complaint(served.url)
    monkeypatch.setenv("KIBITZ_API_KEY", f"{KEY}\n{KEY}")
    assert "line break" in complaint(served.url)
    assert not list(home.glob("saves/*"))


def test_a_server_that_dies_in_mid_reply_leaves_a_save_that_resumes(cli, served):
    served.script.extend([Say(), Die(), Die(), Die()])
    ran = cli(*PLAY, "--headless", "--server", served.url)
    assert (ran.status, "ended before it was complete" in ran.err.splitlines()[-1]) == (1, True)
    go_on = ran.err.partition("Go on with: kibitz ")[2].splitlines()[0].split()
    assert cli(*go_on, "--turns=2", "--json").summary["turns_by"] == {"model": 3}
    assert cli("verify", "s").status == 0


def test_each_key_goes_to_its_own_server_alone(cli, served, ollama, monkeypatch):
    monkeypatch.setenv("KIBITZ_API_KEY", f" {KEY}\r\n")
    monkeypatch.setenv("OLLAMA_API_KEY", "for-ollama")
    for name in ("OPENAI_API_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"):
        monkeypatch.setenv(name, "for-openai")
    ollama.key = "for-ollama"
    assert cli("play", "--turns=1", "--json", "--server", served.url).status == 0
    assert cli("play", "--turns=1", "--json").status == 0
    assert {each["authorization"] for each in served.headers} == {f"Bearer {KEY}"}
    assert (set(ollama.authorizations), "for-o" in str(served.headers)) == (
        {"Bearer for-ollama"},
        False,
    )
    monkeypatch.delenv("KIBITZ_API_KEY")
    cli("models", "--server", served.url)
    assert "authorization" not in served.headers[-1]


def test_a_login_in_the_address_is_sent_and_never_shown(cli, served):
    ran = cli(*PLAY, "--headless", "--server", served.url.replace("//", "//me:word@"))
    assert {each["authorization"] for each in served.headers} == {"Basic bWU6d29yZA=="}
    assert (ran.status, "word@" in ran.err) == (0, False)


@pytest.mark.parametrize("variable", ["KIBITZ_API_KEY", "OLLAMA_API_KEY"])
def test_a_key_that_a_server_repeats_is_written_nowhere(served, ollama, home, variable):
    server, flags = (served, ["--server", served.url]) if "KIB" in variable else (ollama, [])
    server.script.extend([Say(), *[Fail(error=f"{'x' * 280} upstream: {KEY}")] * 3])
    ran = kibitz(*PLAY, "--json", "--debug", *flags, env={variable: KEY})
    assert ("upstream: [key]" in ran.stderr, KEY[:6] in ran.stdout + ran.stderr) == (True, False)
    assert kibitz("export", "s", "-o", home / "s.html").returncode == 0
    assert holders_of_the_key(home) == []


def test_a_program_that_is_played_gets_no_key(cli, home, monkeypatch):
    monkeypatch.setenv("KIBITZ_API_KEY", KEY)
    shows = "import os; print('I see', os.environ.get('KIBITZ_API_KEY')); input()"
    ran = cli("play", "--exec", f'{sys.executable} -c "{shows}"', "--turns=0", "--headless")
    assert "I see None" in ran.out
