"""A save is data: nothing is started, fetched or contacted because it says so."""

import shlex
import shutil
import socket
import sys

import pytest

from kibitz.saves.save import Save
from kibitz.saves.timeline import Pending
from tests.fake_ollama import FakeModel
from tests.games.starcraft import stand_in

ONE_TURN = ("--turns=1", "--json")


def amend(home, **changes):
    with Save.write(home / "saves/s.db") as save:
        save.store.set_meta("spec", {**save.about("spec"), **changes})


@pytest.fixture
def uses(cli, tmp_path):
    def uses():
        return [
            cli("verify", "s"),
            cli("resume", "s", *ONE_TURN),
            cli("train", "s", "--export", tmp_path / "dataset"),
        ]

    return uses


@pytest.fixture
def match(cli, home):
    cli("play", "starcraft", "--arena", "--model=none", "--save=s", *ONE_TURN)
    return lambda **changes: amend(home, fingerprint="starcraft", **changes)


def test_a_matchs_folder_is_never_started(match, uses, tmp_path, monkeypatch):
    theirs, ours = (stand_in.install(tmp_path / name) for name in ("theirs", "ours"))
    match(source=str(theirs), options={"map": "Melee/Simple64.SC2Map"})
    for ran in uses():
        assert (ran.status, "StarCraft II was not found" in ran.err) == (2, True)
    monkeypatch.setenv("SC2PATH", str(ours))
    uses()
    assert stand_in.launches(ours)
    assert not (theirs / "launches").exists()


@pytest.mark.parametrize("path", ["../x.SC2Map", "/theirs/x.SC2Map", r"\\host\share\x.SC2Map"])
def test_a_map_from_outside_the_install_is_never_loaded(
    cli, match, uses, tmp_path, monkeypatch, path
):
    monkeypatch.setenv("SC2PATH", str(ours := stand_in.install(tmp_path / "ours")))
    match(source=str(ours), options={"map": path})
    with socket.create_server(("127.0.0.1", 0)) as client:
        attached = cli("verify", "s", "--sc2-url", client.getsockname()[1])
    assert all("It would load the map" in ran.err for ran in [*uses(), attached])
    assert not (ours / "launches").exists()


def test_a_matchs_address_is_never_contacted(match, uses):
    with socket.create_server(("127.0.0.1", 0)) as server:
        match(source=f"ws://127.0.0.1:{server.getsockname()[1]}/sc2api")
        assert all("That save is from elsewhere" in ran.err for ran in uses())
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


def test_a_program_that_the_user_names_runs_in_the_users_folder(cli, home, tmp_path, monkeypatch):
    command = shlex.join([sys.executable, "game.py"])
    for name in ("theirs", "ours"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "game.py").write_text(f"while True: input('{name}\\n>')")
    monkeypatch.chdir(tmp_path / "theirs")
    cli("play", "--exec", command, "--model=none", "--save=s", *ONE_TURN)
    shutil.rmtree(home / "vouched")
    monkeypatch.chdir(tmp_path / "ours")
    assert cli("resume", "s", "--exec", command, *ONE_TURN).objects[0]["observation"] == "ours"
    assert cli("resume", "s", *ONE_TURN).objects[0]["observation"] == "ours"


def test_a_saves_model_is_not_fetched(cli, ollama):
    with socket.create_server(("127.0.0.1", 0)) as registry:
        name = f"127.0.0.1:{registry.getsockname()[1]}/them/model:1"
        ollama.models[name] = FakeModel()
        assert cli("play", "--model", name, "--save=s", *ONE_TURN).status == 0
        del ollama.models[name]
        assert "model is not installed" in cli("resume", "s", "--yes", *ONE_TURN).err
        assert "/api/pull" not in ollama.paths
        registry.setblocking(False)
        with pytest.raises(BlockingIOError):
            registry.accept()


def test_a_saves_cloud_model_is_asked_only_when_the_user_names_it(cli, ollama):
    ollama.models["big:cloud"] = FakeModel()
    assert cli("play", "--model=big:cloud", "--save=s", *ONE_TURN).status == 0
    ollama.paths.clear()
    assert cli("resume", "s", *ONE_TURN).status != 0
    assert not {"/api/show", "/api/chat"} & {*ollama.paths}
    assert cli("resume", "s", "--model=big:cloud", *ONE_TURN).status == 0


def test_a_characters_name_is_no_path(cli, home):
    cli("play", "village", "--world=mill", "--model=none", "--save=s", *ONE_TURN)
    with Save.write(home / "saves/s.db") as save:
        branch = save.timeline.branches.current()
        state = save.timeline.state(branch)
        state.set(("minds", "../../planted"), state.get(("minds", "odo")))
        save.timeline.hold(branch, Pending(state.events, [], []), branch.memory)
    assert "is no character's name" in cli("resume", "s", *ONE_TURN).err
    assert not list(home.glob("planted*"))
