import hashlib
import json
from collections.abc import Iterator
from pathlib import Path

import pytest

from kibitz.app.setup.errors import DownloadFailed
from kibitz.app.setup.importing import offer_import
from kibitz.app.setup.ollama import Ollama
from kibitz.app.setup.sources import FALLBACK_REPO, Sources, imported_name
from kibitz.core.errors import BadInput, KibitzError, StorageError
from tests.fake_ollama import FakeOllama
from tests.loopback import FakeSite

NAME = "smollm2-360m-instruct"
WEIGHTS = b"weights" * 1000
FILES = {
    "config.json": b"{}",
    "tokenizer_config.json": b'{"chat_template": "<|im_start|>{{ role }}"}',
    "model.safetensors": WEIGHTS,
}
FOLDER = f"/{FALLBACK_REPO}/resolve/main"


def publish(hub: FakeSite, files: dict[str, bytes]) -> None:
    tree = []
    for name, data in files.items():
        oid = hashlib.sha1(b"blob %d\0%s" % (len(data), data)).hexdigest()
        lfs = {"lfs": {"oid": hashlib.sha256(data).hexdigest()}} if len(data) > 100 else {}
        tree.append({"path": name, "size": len(data), "oid": oid} | lfs)
        hub.pages[f"{FOLDER}/{name}"] = f"{hub.url}/cdn/{name}"
        hub.pages[f"/cdn/{name}"] = data
    hub.pages[f"/api/models/{FALLBACK_REPO}/tree/main"] = json.dumps(tree).encode()


@pytest.fixture
def hub(monkeypatch: pytest.MonkeyPatch) -> Iterator[FakeSite]:
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with FakeSite() as site:
        publish(site, FILES | {"README.md": b"Hello", "training_args.bin": b"x"})
        yield site


@pytest.fixture
def ollama(tmp_path: Path, fake: FakeOllama, hub: FakeSite) -> Ollama:
    return Ollama(tmp_path, fake.url, sources=Sources(hub=hub.url))


def test_the_offer_sizes_what_is_needed_and_warns(hub: FakeSite, ollama: Ollama) -> None:
    offer = ollama.offer_import()
    assert offer.size == sum(map(len, FILES.values()))
    assert "weak player" in offer.warning
    assert len(hub.asked) == 1


def test_the_model_is_imported_with_its_chat_format_and_the_weights_are_removed(
    tmp_path: Path, fake: FakeOllama, ollama: Ollama
) -> None:
    ollama.offer_import().accept(lambda *step: None)
    draft, final = fake.created
    assert {name: fake.blobs[digest] for name, digest in draft["files"].items()} == FILES
    assert (final["from"], final["quantize"]) == (draft["model"], "q8_0")
    assert final["template"].endswith("<|im_start|>assistant\n")
    assert "<|im_end|>" in final["parameters"]["stop"]
    assert [model.name for model in ollama.models()] == ["fake", "thinker", NAME]
    assert imported_name(FALLBACK_REPO) == NAME
    assert not (tmp_path / "ollama" / "weights").exists()


def test_another_chat_format_is_left_to_ollama(
    fake: FakeOllama, hub: FakeSite, ollama: Ollama
) -> None:
    publish(hub, FILES | {"tokenizer_config.json": b"{}", "chat_template.jinja": b"[INST]"})
    ollama.offer_import().accept(lambda *step: None)
    assert "template" not in fake.created[-1]


@pytest.mark.parametrize("in_use", [False, True])
def test_uploaded_weights_leave_the_store_unless_a_model_uses_them(
    tmp_path: Path, fake: FakeOllama, hub: FakeSite, in_use: bool
) -> None:
    checksum, store = hashlib.sha256(WEIGHTS).hexdigest(), tmp_path / "store"
    blob, manifest = store / "blobs" / f"sha256-{checksum}", store / "manifests" / "other"
    for file in (blob, manifest):
        file.parent.mkdir(parents=True)
        file.write_text(checksum if in_use else "")
    offer_import(FALLBACK_REPO, hub.url, tmp_path, lambda: (fake.url, store)).accept(
        lambda *_: None
    )
    assert blob.exists() == in_use


@pytest.mark.parametrize("name", ["model.safetensors", "config.json"])
def test_a_damaged_file_never_reaches_ollama(
    fake: FakeOllama, hub: FakeSite, ollama: Ollama, name: str
) -> None:
    hub.pages[f"/cdn/{name}"] = FILES[name][::-1]
    with pytest.raises(DownloadFailed, match="checksum"):
        ollama.offer_import().accept(lambda *step: None)
    assert not fake.blobs


def test_a_model_that_cannot_chat_is_refused_before_its_weights(
    hub: FakeSite, ollama: Ollama
) -> None:
    publish(hub, FILES | {"tokenizer_config.json": b"{}"})
    with pytest.raises(BadInput, match="no chat template"):
        ollama.offer_import().accept(lambda *step: None)
    assert f"{FOLDER}/model.safetensors" not in hub.asked


@pytest.mark.parametrize("repo", ["nobody/nothing", "no-owner", "../up", "a/b/c"])
def test_an_unknown_repository_is_bad_input(ollama: Ollama, repo: str) -> None:
    with pytest.raises(BadInput):
        ollama.offer_import(repo)


def test_a_repository_of_gguf_files_points_to_pull(hub: FakeSite, ollama: Ollama) -> None:
    publish(hub, {"model.gguf": WEIGHTS})
    with pytest.raises(BadInput, match="models pull"):
        ollama.offer_import()


@pytest.mark.parametrize(
    ("last", "kind", "words"),
    [
        ({"error": "unknown architecture"}, KibitzError, "unknown architecture"),
        ({"error": "no space left on device"}, StorageError, "disk is full"),
        ({"status": "converting"}, KibitzError, "broke off"),
    ],
)
def test_a_failed_conversion_says_why(
    fake: FakeOllama, ollama: Ollama, last: dict, kind: type[Exception], words: str
) -> None:
    fake.create_lines[-1] = last
    with pytest.raises(kind, match=words):
        ollama.offer_import().accept(lambda *step: None)


def test_cancelling_leaves_no_weights_and_no_draft(
    tmp_path: Path, fake: FakeOllama, ollama: Ollama
) -> None:
    def cancel(doing: str, *_: object) -> None:
        if doing == "Converting":
            raise InterruptedError

    with pytest.raises(InterruptedError):
        ollama.offer_import().accept(cancel)
    assert list(fake.models) == ["fake", "thinker"]
    assert not (tmp_path / "ollama" / "weights").exists()
