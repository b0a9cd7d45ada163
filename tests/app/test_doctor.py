import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest

from kibitz.app.doctor.checks import Finding, examine
from kibitz.app.models import Models
from kibitz.app.settings import Settings
from kibitz.app.setup.ollama import Ollama
from kibitz.app.setup.sources import Sources
from tests.fake_ollama import QWEN, QWEN_ON_MLX, Die, FakeModel, FakeOllama, Say
from tests.loopback import dead_url


def findings(
    home: Path, host: str | None, model: str | None = None, stories: Path | None = None
) -> dict[str, Finding]:
    settings = Settings(home, stories=stories)
    models = Models(settings)
    models._ollama = Ollama(home, host, sources=Sources(local=None, path=""))
    return {finding.topic: finding for finding in examine(settings, models, model)}


def test_a_sound_set_up_passes_without_running_a_model(tmp_path: Path, fake: FakeOllama) -> None:
    found = findings(tmp_path, fake.url)
    assert list(found) == ["Python", "Home", "Jericho", "Stories", "Extras", "Ollama", "Models"]
    assert [f for f in found.values() if f.status != "ok" and f.topic != "Home"] == []
    assert found["Models"].detail == "fake, thinker"
    assert not fake.requests


def test_a_model_is_measured_at_the_context_of_play(tmp_path: Path, fake: FakeOllama) -> None:
    fake.models["fake"] = FakeModel(context=4096)
    found = findings(tmp_path, fake.url, "fake")
    assert [found[topic].status for topic in ("Model", "Speed", "Cache", "Schema")] == ["ok"] * 4
    assert "reads 1000 and writes 50.0 tokens a second" in found["Speed"].detail
    assert {request["options"]["num_ctx"] for request in fake.requests} == {4096}


def test_a_cache_that_is_not_reused_is_found_out(tmp_path: Path, fake: FakeOllama) -> None:
    fake.caches = False
    assert findings(tmp_path, fake.url, "fake")["Cache"].status == "warn"


def test_a_model_that_ignores_schemas_fails(tmp_path: Path, fake: FakeOllama) -> None:
    fake.answer = lambda body: {"action": "go north"}
    assert findings(tmp_path, fake.url, "fake")["Schema"].status == "fail"


def test_a_model_that_sometimes_slips_is_a_warning(tmp_path: Path, fake: FakeOllama) -> None:
    fake.script.extend([Say(), Say(), Say(), "{   ", "{   "])
    schema = findings(tmp_path, fake.url, "fake")["Schema"]
    assert (schema.status, schema.detail[:21]) == ("warn", "4 of 5 replies fitted")


@pytest.mark.parametrize(("model", "way"), [(QWEN, "sent raw"), (QWEN_ON_MLX, "put in words")])
def test_the_way_round_an_ignored_schema_is_named(tmp_path, fake, model, way):
    fake.models["qwen"] = model
    schema = findings(tmp_path, fake.url, "qwen")["Schema"]
    assert (schema.status, way in schema.detail) == ("ok", True)


def test_a_missing_model_says_how_to_get_it(tmp_path: Path, fake: FakeOllama) -> None:
    assert "kibitz models pull absent" in findings(tmp_path, fake.url, "absent")["Model"].fix


def test_a_server_dying_under_trial_is_a_finding(tmp_path: Path, fake: FakeOllama) -> None:
    fake.script.append(Die())
    assert findings(tmp_path, fake.url, "fake")["Model"].status == "fail"


def test_an_old_and_empty_server_gets_warnings(tmp_path: Path, fake: FakeOllama) -> None:
    fake.version, fake.models = "0.5.7", {}
    found = findings(tmp_path, fake.url)
    assert "Update Ollama" in found["Ollama"].fix
    assert "kibitz models pull" in found["Models"].fix


def test_a_missing_ollama_is_reported_and_not_installed(tmp_path: Path) -> None:
    assert "private copy" in findings(tmp_path, None, "fake")["Ollama"].fix
    assert not (tmp_path / "ollama").exists()


def test_bad_folders_and_a_dead_host_are_all_reported(tmp_path: Path) -> None:
    (tmp_path / "file").touch()
    found = findings(tmp_path / "file", dead_url(), stories=tmp_path / "absent")
    assert [found[t].status for t in ("Home", "Stories", "Ollama")] == ["fail", "warn", "fail"]


@pytest.mark.parametrize(("free", "status"), [(10**6, "fail"), (10**9, "warn"), (10**11, "ok")])
def test_free_space_is_judged(
    tmp_path: Path, monkeypatch: pytest.MonkeyPatch, free: int, status: str
) -> None:
    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=free))
    assert findings(tmp_path, None)["Home"].status == status


def test_a_scout_without_its_c_code_is_a_warning(tmp_path, fake, monkeypatch):
    monkeypatch.setattr("kibitz.games.adventure.scout.native.is_built", lambda: False)
    found = findings(tmp_path, fake.url)["Jericho"]
    assert (found.status, "not built" in found.detail, "headers" in found.fix) == (
        "warn",
        True,
        True,
    )
