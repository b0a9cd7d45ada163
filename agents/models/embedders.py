"""Turning text into vectors: by a server's model, or by all-MiniLM-L6-v2 through ONNX."""

import asyncio
import hashlib
import sqlite3
from collections.abc import Awaitable, Callable, Sequence
from contextlib import closing, suppress
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kibitz.agents.models.chat import Embedder, EmbeddingServer
from kibitz.agents.models.errors import ModelError
from kibitz.core import extras

Vectors = list[NDArray[np.float32]]


class MiniLM:
    name = "all-MiniLM-L6-v2"
    FILES = "model_quantized.onnx", "tokenizer.json"

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    @cached_property
    def _parts(self) -> tuple[Any, Any]:
        if not extras.is_installed("minilm"):
            raise ModelError("MiniLM needs kibitz[minilm]", extras.how_to_install("minilm"))
        import onnxruntime
        from tokenizers import Tokenizer

        model, tokenizer = (str(self._folder / name) for name in self.FILES)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # The model needs the cores.
        options.log_severity_level = 4
        try:
            session = onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])
            # From version 1 it must be compiled, and transformers holds it below that.
            read: Any = Tokenizer.from_file(tokenizer)
            return session, read.compile() if hasattr(read, "compile") else read
        except Exception as error:  # Neither library has an error family.
            raise ModelError(
                "The embedder is damaged", f"Delete {self._folder}, and Kibitz offers it again."
            ) from error

    def _one(self, text: str) -> NDArray[np.float32]:
        """Never in a batch: the quantized model would give a text another vector in each."""
        session, tokenizer = self._parts
        ids = np.trim_zeros(np.array(tokenizer.encode(text[:2000]).ids, np.int64), "b")[None]
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": 0 * ids}
        vector: NDArray[np.float32] = session.run(None, inputs)[0][0].mean(axis=0)
        return vector

    async def embed(self, texts: Sequence[str]) -> Vectors:
        return await asyncio.to_thread(lambda: [self._one(text) for text in texts])


class ServerEmbedder:
    def __init__(self, connect: Callable[[], Awaitable[EmbeddingServer]], name: str) -> None:
        self._connect, self.name = connect, name

    async def embed(self, texts: Sequence[str]) -> Vectors:
        server = await self._connect()
        try:
            vectors = np.array(await server.embed(self.name, texts), np.float32)
            if vectors.ndim != 2 or len(vectors) != len(texts) or not np.isfinite(vectors).all():
                raise ValueError
        except (ValueError, TypeError, LookupError):
            raise ModelError(
                "Bad embeddings", f"{self.name} gave no vector for each text."
            ) from None
        finally:
            await server.close()
        return list(vectors)


class Cached:
    """Keeps vectors in a file, by embedder and text. The file may be deleted at any time."""

    def __init__(self, embedder: Embedder, path: Path) -> None:
        self._embedder, self._path, self.name = embedder, path, embedder.name

    def _open(self) -> closing[sqlite3.Connection]:
        self._path.parent.mkdir(parents=True, exist_ok=True)
        return closing(sqlite3.connect(self._path, timeout=1))

    async def embed(self, texts: Sequence[str]) -> Vectors:
        keys = [hashlib.sha256(f"{self.name}\n{text}".encode()).digest()[:16] for text in texts]
        known: dict[bytes, bytes] = {}
        with suppress(sqlite3.Error, OSError), self._open() as db:
            for key in keys:
                known.update(db.execute("SELECT key, vector FROM vectors WHERE key = ?", [key]))
        missing = {key: text for key, text in zip(keys, texts, strict=True) if key not in known}
        if missing:
            vectors = await self._embedder.embed(list(missing.values()))
            fresh = {
                k: v.astype(np.float16).tobytes() for k, v in zip(missing, vectors, strict=True)
            }
            known |= fresh
            with suppress(sqlite3.Error, OSError), self._open() as db:
                db.execute("PRAGMA synchronous = OFF")
                db.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB)")
                db.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?)", fresh.items())
                db.commit()
        return [np.frombuffer(known[key], np.float16).astype(np.float32) for key in keys]
