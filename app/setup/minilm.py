"""all-MiniLM-L6-v2 in ONNX form, which finds episodes by their meaning."""

from pathlib import Path
from urllib.parse import urlsplit

from kibitz.app.setup.download import RemoteFile, download, size_of
from kibitz.app.setup.steps import reporting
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
    what = "all-MiniLM-L6-v2, which finds memories by their meaning"
    source = f"{urlsplit(hub).hostname}/{REPO}"
    return Offer(what, source, size_of(files), reporting(lambda: download(files, folder)))
