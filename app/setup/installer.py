"""py-rattler, which installs the private copy of Ollama.

It takes 86 MB and is used once, if at all. So it is offered then, and kept under Kibitz's home.
"""

import subprocess
import sys
import tempfile
import time
from importlib import invalidate_caches
from importlib.util import find_spec
from pathlib import Path

from kibitz.app.setup.errors import DownloadFailed, disk_full, says_disk_full, writing_to
from kibitz.app.setup.private_copy import BY_HAND
from kibitz.app.setup.steps import Steps, reporting, with_lock
from kibitz.screens.offer import Offer

RATTLER = "py-rattler==0.30.0"
_WHEEL_BYTES = 27_000_000


def offer_rattler(folder: Path) -> Offer | None:
    """None if it can be imported already, from Kibitz's environment or from `folder`."""
    if str(folder) not in sys.path:
        sys.path.append(str(folder))
    if find_spec("rattler"):
        return None
    return Offer(
        "py-rattler, which installs a private copy of Ollama",
        "PyPI",
        _WHEEL_BYTES,
        reporting(lambda: with_lock(folder.with_suffix(".lock"), _install(folder))),
        f"Ollama is not installed. {BY_HAND}",
    )


def _install(folder: Path) -> Steps:
    if not folder.exists():  # Another Kibitz may have been first.
        with writing_to(folder), tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            yield from _run_pip(draft := Path(scratch, "packages"), Path(scratch, "log"))
            draft.rename(folder)
    invalidate_caches()


def _run_pip(target: Path, log: Path) -> Steps:
    command = [sys.executable, "-P", "-m", "pip", "install", "--disable-pip-version-check"]
    command += ["--no-input", "--only-binary=:all:", f"--target={target}", RATTLER]
    with log.open("wb") as file:
        pip = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=file, stderr=file)
    with pip:
        try:
            while pip.poll() is None:
                yield "Installing py-rattler", 0, None
                time.sleep(0.1)
        finally:
            pip.kill()
    if pip.returncode:
        output = log.read_text("utf-8", "replace").strip()
        if says_disk_full(output):
            raise disk_full(target.parent)
        cause = output.rpartition("\n")[2][:300]
        raise DownloadFailed("Cannot get py-rattler", f"pip failed ({cause}). {BY_HAND}")
