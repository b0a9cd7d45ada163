"""A copy of Ollama from conda-forge, installed under Kibitz's home with no admin rights."""

import asyncio
import os
import shutil
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, cast

from kibitz.app.setup.errors import DownloadFailed, disk_full, says_disk_full, writing_to
from kibitz.app.setup.steps import Steps, reporting, with_lock
from kibitz.core.errors import KibitzError
from kibitz.screens.offer import Offer

if TYPE_CHECKING:
    from rattler import InstallerReporter, RepoDataRecord

_PROGRAMS = ("bin/ollama", "Library/bin/ollama.exe", "bin/ollama.exe", "Scripts/ollama.exe")
BY_HAND = "You can also install Ollama yourself, from https://ollama.com/download."
_SOLVE_SECONDS = 300


def builds_for(virtual_packages: Iterable[str]) -> list[str]:
    """What to ask conda for, best first. Apple's GPUs are served by the `cpu` build."""
    gpu = ["ollama * cuda*"] if "__cuda" in virtual_packages else []
    return [*gpu, "ollama * cpu*", "ollama"]


class PrivateCopy:
    def __init__(self, folder: Path, channel: str) -> None:
        self._folder = folder
        self._channel = channel
        self._prefix = folder / "program"
        self._packages = folder / "packages"
        # Written last. A conda prefix cannot be built elsewhere and then renamed into place.
        self._complete = self._prefix / "complete"

    def program(self) -> Path | None:
        return self._unpacked_program() if self._complete.exists() else None

    def settings(self) -> dict[str, str]:
        """The environment that keeps its files in its own folder."""
        return {
            "OLLAMA_MODELS": os.environ.get("OLLAMA_MODELS") or str(self._folder / "models"),
            # Cloud models ignore schemas, and listing them calls ollama.com at every start.
            "OLLAMA_NO_CLOUD": "1",
            "HOME": str(self._folder),
            "USERPROFILE": str(self._folder),
        }

    def offer(self) -> Offer:
        with writing_to(self._folder):
            self._folder.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=self._folder, ignore_cleanup_errors=True) as index:
                records = asyncio.run(self._solve(index))
        version = next(r.version for r in records if r.name.normalized == "ollama")
        return Offer(
            f"Ollama {version}, a private copy in {self._folder}",
            self._channel,
            _size(records),
            reporting(lambda: with_lock(self._folder / "install.lock", self._install(records))),
        )

    async def _solve(self, index: str) -> list["RepoDataRecord"]:
        from rattler import Gateway, VirtualPackage, solve
        from rattler.exceptions import SolverError

        try:
            machine = VirtualPackage.detect()
            gateway = Gateway(cache_dir=Path(index))
            for build in builds_for([p.into_generic().name.normalized for p in machine]):
                try:
                    async with asyncio.timeout(_SOLVE_SECONDS):
                        return await solve(
                            [self._channel], [build], gateway=gateway, virtual_packages=machine
                        )
                except SolverError:
                    continue
        # Rattler's errors have no common class.
        except Exception as error:
            raise self._failure(error) from error
        raise KibitzError(
            "No Ollama for this machine", f"{self._channel} has no build that runs here. {BY_HAND}"
        )

    def _install(self, records: list["RepoDataRecord"]) -> Steps:
        if self.program():
            return
        try:
            for folder in (self._prefix, self._packages):
                shutil.rmtree(folder, ignore_errors=True)
            yield from self._unpack(records)
            if self._unpacked_program() is None:
                raise KibitzError("Ollama was not installed", f"Its package is empty. {BY_HAND}")
            with writing_to(self._folder):
                self._complete.touch()
        finally:
            shutil.rmtree(self._packages, ignore_errors=True)
            if not self.program():
                shutil.rmtree(self._prefix, ignore_errors=True)

    def _unpack(self, records: list["RepoDataRecord"]) -> Steps:
        from rattler import install

        counter, total = _ByteCounter(), _size(records)
        reporter = cast("InstallerReporter", counter)
        with asyncio.Runner() as runner:
            work = install(records, self._prefix, cache_dir=self._packages, reporter=reporter)
            job = runner.get_loop().create_task(work)
            while not job.done():
                yield "Installing Ollama", min(counter.downloaded(), total), total
                runner.run(asyncio.wait([job], timeout=0.1))
        if error := job.exception():
            raise self._failure(error) from error
        yield "Installing Ollama", total, total

    def _unpacked_program(self) -> Path | None:
        return next((self._prefix / p for p in _PROGRAMS if (self._prefix / p).is_file()), None)

    def _failure(self, error: BaseException) -> KibitzError:
        cause = " ".join(str(error).split())[:300] or type(error).__name__
        if says_disk_full(str(error)):
            return disk_full(self._folder)
        return DownloadFailed(
            "Cannot get Ollama", f"Fetching it from {self._channel} failed ({cause}). {BY_HAND}"
        )


class _ByteCounter:
    """Counts bytes for rattler, which calls it from threads of its own and only where defined."""

    def __init__(self) -> None:
        self._bytes: dict[int, int] = {}

    def downloaded(self) -> int:
        return sum(self._bytes.copy().values())

    def on_populate_cache_start(self, operation: int, package_name: str) -> int:
        return operation

    def on_download_start(self, cache_entry: int) -> int:
        return cache_entry

    def on_download_progress(self, download_idx: int, progress: int, total: int | None) -> None:
        self._bytes[download_idx] = progress


def _size(records: list["RepoDataRecord"]) -> int:
    return sum(record.size or 0 for record in records)
