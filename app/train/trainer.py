"""Training a LoRA with peft: the replies by their likelihood, and the pairs by DPO."""

import math
import shutil
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Any

import peft
import torch
import transformers
from safetensors.torch import load_file, save_file

from kibitz.agents.training.examples import Dataset, Said
from kibitz.app.train.job import Job, Recipe
from kibitz.core.errors import BadInput, KibitzError

_DPO_BETA = 0.1
_WARM_UP = 5
_KEEP_EVERY_SECONDS = 20
_RECOMPUTE_ABOVE = 200e6
"""Parameters. A larger model works its activations out again, for want of memory."""


@dataclass(frozen=True)
class Encoded:
    ids: list[int]
    learned: list[int]


def encoded(tokenizer: Any, chat: Sequence[Said]) -> Encoded:
    """A reply is learned with the token that ends it. It is found by its text, in any template."""
    plain = [{"role": each["role"], "content": each["content"]} for each in chat]
    text: str = tokenizer.apply_chat_template(plain, tokenize=False)
    spans, at = [], 0
    for said in chat:
        content = said["content"].strip()
        if (start := text.find(content, at)) < 0:
            raise BadInput("Cannot train that base", "Its chat template rewrites what is said.")
        at = start + len(content)
        spans += [(start, at)] * said.get("weight", 0)
    found = tokenizer(text, add_special_tokens=False, return_offsets_mapping=True, verbose=False)
    learned = [
        place
        for place, (first, last) in enumerate(found["offset_mapping"])
        if any(start < last and first <= end for start, end in spans)
    ]
    return Encoded(found["input_ids"][: learned[-1] + 1], learned)


def device_named(name: str | None) -> str:
    usable = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available()}
    found = [*(each for each, works in usable.items() if works), "cpu"]
    if name and name.partition(":")[0] not in found:
        raise BadInput("No such device", f"PyTorch has {', '.join(found)} here, and no {name}.")
    return name or found[0]


def _precision(device: str) -> Any:
    """16 bits only where the processor has them. Emulated, they are many times slower."""
    if device.startswith("cuda"):
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = device == "cpu" and getattr(torch.cpu, "_is_avx512_bf16_supported", bool)()
    return torch.bfloat16 if native else torch.float32


def load_base(folder: Path, dtype: Any) -> Any:
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        return transformers.AutoModelForCausalLM.from_pretrained(
            folder, dtype=dtype, use_safetensors=True, trust_remote_code=False
        )
    except (OSError, ValueError, KeyError) as error:
        raise BadInput("Cannot load that base", f"{folder}: {error}") from error


class Trainer:
    """A step is one chat or one pair."""

    def __init__(self, job: Job, recipe: Recipe, base: Path, dataset: Dataset, device: str) -> None:
        self._job, self._recipe, self._device = job, recipe, device
        torch.manual_seed(recipe.seed)
        model = load_base(base, _precision(device)).to(device)
        self._order = self._shuffled_examples(base, dataset, model.config.max_position_embeddings)
        self.steps = len(self._order)
        if model.num_parameters() > _RECOMPUTE_ABOVE:
            model.gradient_checkpointing_enable({"use_reentrant": False})
        config = peft.LoraConfig(
            r=recipe.rank, lora_alpha=2 * recipe.rank, target_modules="all-linear"
        )
        self._model = peft.get_peft_model(model, config).train()
        self._weights = {n: p for n, p in self._model.named_parameters() if p.requires_grad}
        self._optimizer = torch.optim.AdamW(self._weights.values(), weight_decay=0)
        self.done = self._load_checkpoint()

    def _shuffled_examples(
        self, base: Path, dataset: Dataset, longest: int
    ) -> list[tuple[Encoded, ...]]:
        tokenizer = transformers.AutoTokenizer.from_pretrained(base, trust_remote_code=False)
        chats: list[tuple[Encoded, ...]] = [(encoded(tokenizer, each),) for each in dataset.chats]
        for pair in dataset.pairs:
            replies = (pair[side][0] | {"weight": 1} for side in ("chosen", "rejected"))
            chats.append(tuple(encoded(tokenizer, [*pair["prompt"], each]) for each in replies))
        fit = [each for each in chats if all(len(side.ids) <= longest for side in each)]
        self.too_long = len(chats) - len(fit)
        if not fit:
            raise BadInput("Nothing fits", f"Every chat is above the base's {longest} tokens.")
        rng, epochs = Random(self._recipe.seed), self._recipe.epochs
        order = [each for _ in range(math.ceil(epochs)) for each in rng.sample(fit, len(fit))]
        return order[: math.ceil(epochs * len(fit))]

    def _likelihoods(self, chat: Encoded) -> Any:
        """Logits are worked out only where they count: they would be most of the memory."""
        ids = torch.tensor(chat.ids, device=self._device)
        places = torch.tensor(chat.learned, device=self._device)
        logits = self._model(ids[None], logits_to_keep=places - 1, use_cache=False).logits[0]
        return -torch.nn.functional.cross_entropy(logits.float(), ids[places], reduction="none")

    def _loss(self, example: tuple[Encoded, ...]) -> Any:
        if len(example) == 1:
            return -self._likelihoods(example[0]).mean()
        with torch.no_grad(), self._model.disable_adapter():
            before = [self._likelihoods(side).sum() for side in example]
        chosen, rejected = (
            self._likelihoods(side).sum() - was for side, was in zip(example, before, strict=True)
        )
        return -torch.nn.functional.logsigmoid(_DPO_BETA * (chosen - rejected))

    def run(self) -> Iterator[tuple[float, int]]:
        """Each step's loss and tokens."""
        kept_at = time.monotonic()
        while self.done < self.steps:
            example, share = self._order[self.done], (self.done + 1) / min(_WARM_UP, self.steps)
            rate = self._recipe.learning_rate * min(share, 1) * (1 - self.done / self.steps)
            self._optimizer.param_groups[0]["lr"] = rate
            try:
                (loss := self._loss(example)).backward()
            except torch.OutOfMemoryError:
                raise KibitzError(
                    "Not enough memory", "Try a smaller --base or --context, or --device cpu."
                ) from None
            if not math.isfinite(loss.item()):
                raise KibitzError("Training diverged", "Try a lower --learning-rate, and --fresh.")
            torch.nn.utils.clip_grad_norm_(self._weights.values(), 1.0)
            self._optimizer.step()
            self._optimizer.zero_grad()
            self.done += 1
            if time.monotonic() - kept_at > _KEEP_EVERY_SECONDS:
                self.save_checkpoint()
                kept_at = time.monotonic()
            yield loss.item(), sum(len(side.ids) for side in example)
        draft = self._job.adapter.with_suffix(".part")
        shutil.rmtree(draft, ignore_errors=True)
        self._model.save_pretrained(str(draft), save_embedding_layers=False)
        draft.replace(self._job.adapter)
        self._job.checkpoint.unlink(missing_ok=True)

    def save_checkpoint(self) -> None:
        """As safetensors: torch's own format is a pickle."""
        tensors = {"done": torch.tensor(self.done)}
        for name, weight in self._weights.items():
            tensors[name] = weight.detach()
            tensors |= {f"{name}/{k}": v for k, v in self._optimizer.state[weight].items()}
        draft = self._job.checkpoint.with_suffix(".part")
        save_file({name: each.cpu() for name, each in tensors.items()}, draft)
        draft.replace(self._job.checkpoint)

    def _load_checkpoint(self) -> int:
        if not self._job.checkpoint.exists():
            return 0
        try:
            tensors = load_file(self._job.checkpoint)
            for name, weight in self._weights.items():
                weight.data.copy_(tensors[name])
                moments = {k: tensors[f"{name}/{k}"] for k in ("exp_avg", "exp_avg_sq")}
                self._optimizer.state[weight] = {
                    "step": tensors[f"{name}/step"].clone(),
                    **{key: each.to(weight, copy=True) for key, each in moments.items()},
                }
            return int(tensors["done"])
        except Exception as error:  # safetensors has no error family.
            raise BadInput(
                "The checkpoint is damaged", f"Add --fresh to start {self._job.name} again."
            ) from error
