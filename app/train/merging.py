"""Adding LoRAs to their base, and handing the result to Ollama, which takes no adapter."""

import hashlib
import shutil
from collections.abc import Mapping
from pathlib import Path

import peft
import torch

from kibitz.app.setup.errors import writing_to
from kibitz.app.setup.importing import Reach, chat_format_of, create_model, drop_uploads
from kibitz.app.setup.steps import Steps
from kibitz.app.train.trainer import load_base

_ABOUT = ("*.json", "*.jinja", "*.model")


def merged(base: Path, adapters: Mapping[Path, float], folder: Path) -> None:
    """Each adapter's change to the weights counts by its weight."""
    model = load_base(base, torch.float32)
    for adapter, weight in adapters.items():
        model = peft.PeftModel.from_pretrained(model, str(adapter), torch_device="cpu")
        for layer in model.modules():
            if isinstance(layer, peft.tuners.lora.LoraLayer):
                layer.set_scale("default", weight)
        model = model.merge_and_unload()
    with writing_to(folder):
        model.to(torch.bfloat16).save_pretrained(folder)
        # The base's own files: transformers rewrites the config in a form that Ollama misreads.
        for file in (file for pattern in _ABOUT for file in base.glob(pattern)):
            if not file.name.endswith(".index.json"):
                shutil.copyfile(file, folder / file.name)


def into_ollama(
    name: str, base: Path, adapters: Mapping[Path, float], work: Path, reach: Reach
) -> Steps:
    url, store = reach()
    folder, uploads = work / "merged", []
    shutil.rmtree(folder, ignore_errors=True)
    try:
        yield "Merging", 0, None
        merged(base, adapters, folder)
        for file in folder.glob("*.safetensors"):
            with file.open("rb") as opened:
                uploads.append(hashlib.file_digest(opened, "sha256").hexdigest())
        yield from create_model(name, folder, chat_format_of(name, folder), url)
    finally:
        shutil.rmtree(folder, ignore_errors=True)
        if store:
            drop_uploads(store, uploads)
