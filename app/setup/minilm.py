"""all-MiniLM-L6-v2 in ONNX form, which finds episodes by their meaning."""

from pathlib import Path
from urllib.parse import urlsplit

from kibitz.app.setup.download import RemoteFile, download
from kibitz.app.setup.steps import Steps, reporting
from kibitz.screens.offer import Offer

REPO = "Xenova/all-MiniLM-L6-v2"
_FILES = {
    "onnx/model_quantized.onnx": (
        22972370,
        "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
    ),
    "tokenizer.json": (711661, "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0"),
}


def is_in(folder: Path) -> bool:
    return all((folder / Path(name).name).is_file() for name in _FILES)


def offer_minilm(folder: Path, hub: str) -> Offer:
    """Making the offer needs no network."""
    files = [
        RemoteFile(Path(name).name, f"{hub}/{REPO}/resolve/main/{name}", *about)
        for name, about in _FILES.items()
    ]
    total = sum(file.size for file in files)

    def fetch() -> Steps:
        for at, file in enumerate(files):
            yield from download(file, folder, sum(each.size for each in files[:at]), total)

    what = "all-MiniLM-L6-v2, which finds memories by their meaning"
    return Offer(what, f"{urlsplit(hub).hostname}/{REPO}", total, reporting(fetch))
