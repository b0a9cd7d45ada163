import errno
import hashlib
import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import pytest

from kibitz.app.setup.errors import DownloadFailed
from kibitz.app.setup.stories import ZORKS, offer_story
from kibitz.core.errors import BadInput, StorageError
from tests.loopback import FakeSite, dead_url

STORY = b"\x03story" * 100
PAGE = "/historicalsource/zork1/97b7b3d68c075dd9af7da499c3e9690ada3471fd/COMPILED/zork1.z3"


@pytest.fixture
def site(monkeypatch: pytest.MonkeyPatch) -> Iterator[FakeSite]:
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    pinned = replace(ZORKS["zork1"], size=len(STORY), sha256=hashlib.sha256(STORY).hexdigest())
    monkeypatch.setitem(ZORKS, "zork1", pinned)
    with FakeSite() as site:
        site.pages[PAGE] = STORY
        yield site


def get(folder: Path, url: str) -> None:
    offer_story("zork1", folder, site=url).accept(lambda *step: None)


def test_nothing_is_fetched_until_the_offer_is_accepted(tmp_path: Path, site: FakeSite) -> None:
    offer, steps = offer_story("zork1", tmp_path / "new", site=site.url), []
    assert (offer.size, site.asked) == (len(STORY), [])
    offer.accept(lambda *step: steps.append(step))
    assert [(f.name, f.read_bytes()) for f in (tmp_path / "new").iterdir()] == [("zork1.z3", STORY)]
    assert steps[-1] == ("Downloading zork1.z3", len(STORY), len(STORY))


@pytest.mark.parametrize("page", [STORY[:-1], STORY + b"!", STORY[::-1], b"", 404, 500])
def test_a_wrong_download_leaves_the_old_file(
    tmp_path: Path, site: FakeSite, page: bytes | int
) -> None:
    (tmp_path / "zork1.z3").write_bytes(b"old")
    site.pages[PAGE] = page
    with pytest.raises(DownloadFailed):
        get(tmp_path, site.url)
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"old"]


def test_being_offline_is_a_clear_error(tmp_path: Path, site: FakeSite) -> None:
    site.stop()
    with pytest.raises(DownloadFailed, match="out of reach"):
        get(tmp_path, site.url)


def test_the_system_proxy_is_used(
    tmp_path: Path, site: FakeSite, monkeypatch: pytest.MonkeyPatch
) -> None:
    behind = dead_url()
    site.pages[behind + PAGE] = STORY
    monkeypatch.setenv("http_proxy", site.url)
    monkeypatch.setenv("no_proxy", "")
    get(tmp_path, behind)
    assert site.asked == [behind + PAGE]


def test_a_full_disk_is_a_clear_error(
    tmp_path: Path, site: FakeSite, monkeypatch: pytest.MonkeyPatch
) -> None:
    def full(descriptor: int) -> None:
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(StorageError, match="disk is full"):
        get(tmp_path, site.url)
    assert not list(tmp_path.iterdir())


def test_cancelling_leaves_nothing_and_comes_out_unchanged(tmp_path: Path, site: FakeSite) -> None:
    def cancel(doing: str, done: int, total: int | None) -> None:
        if done:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        offer_story("zork1", tmp_path, site=site.url).accept(cancel)
    assert not list(tmp_path.iterdir())


def test_an_unknown_story_names_the_known_ones(tmp_path: Path) -> None:
    with pytest.raises(BadInput, match="zork1, zork2, zork3"):
        offer_story("zork4", tmp_path)
