"""The weights that a LoRA is trained on. Ollama's own are quantized, and cannot be used."""

from pathlib import Path
from urllib.parse import urlsplit

from kibitz.app.setup.download import download, size_of
from kibitz.app.setup.importing import chat_format_of, model_files
from kibitz.app.setup.sources import Sources
from kibitz.app.setup.steps import Steps, reporting, with_lock
from kibitz.core.errors import BadInput
from kibitz.screens.offer import Agree, Offer

_WHOLE = ".whole"


def base_name(given: str) -> str:
    """A folder by its whole path, so that a resumed training finds it from anywhere."""
    path = Path(given).expanduser()
    return str(path.resolve()) if path.is_dir() else given


def ready_base(base: str, bases: Path, agree: Agree) -> Path:
    folder = Path(base)
    if not folder.is_absolute():
        folder = bases / base.replace("/", "--")
        if not (folder / _WHOLE).exists():
            agree(_offer(base, folder))
    if not any(folder.glob("*.safetensors")):
        raise BadInput("No weights there", f"{folder} has no .safetensors file.")
    chat_format_of(base, folder)
    return folder


def _offer(repo: str, folder: Path) -> Offer:
    hub = Sources().hub
    files = model_files(repo, hub)
    total = size_of(files)

    def fetch() -> Steps:
        missing = [file for file in files if not (folder / file.name).exists()]
        yield from download(missing, folder, done=total - size_of(missing))
        (folder / _WHOLE).touch()

    job = reporting(lambda: with_lock(folder.parent / "download.lock", fetch()))
    return Offer(f"{repo}, to train on", urlsplit(hub).netloc, total, job)
