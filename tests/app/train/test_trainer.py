"""Real training with peft, on a model of a few thousand weights."""

import json

import pytest

torch = pytest.importorskip("torch", reason="kibitz[train] is not installed")
pytest.importorskip("peft", reason="kibitz[train] is not installed")

import tokenizers  # noqa: E402
import transformers  # noqa: E402
from safetensors.torch import load, load_file  # noqa: E402

from kibitz.agents.training.examples import Dataset, Example  # noqa: E402
from kibitz.app.train import trainer  # noqa: E402
from kibitz.app.train.job import Job, Recipe  # noqa: E402
from kibitz.app.train.trainer import encoded  # noqa: E402
from kibitz.saves.turn import Message  # noqa: E402

pytestmark = pytest.mark.extras
CHATML = "{% for m in messages %}<|im_start|>{{ m.role }}\n{{ m.content }}<|im_end|>\n{% endfor %}"
WEIGHT = "model.layers.0.mlp.up_proj.weight"


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    folder, bytes_ = tmp_path_factory.mktemp("base"), tokenizers.ByteLevelBPETokenizer()
    bytes_.train_from_iterator(["a"], special_tokens=["<|im_start|>", "<|im_end|>"])
    tokenizer = transformers.PreTrainedTokenizerFast(tokenizer_object=bytes_._tokenizer)
    tokenizer.chat_template = CHATML
    tokenizer.save_pretrained(folder)
    sizes = {"hidden_size": 16, "intermediate_size": 32, "num_hidden_layers": 1}
    config = transformers.LlamaConfig(
        vocab_size=len(tokenizer), num_attention_heads=1, max_position_embeddings=8192, **sizes
    )
    torch.manual_seed(1)
    transformers.LlamaForCausalLM(config).to(torch.bfloat16).save_pretrained(folder)
    return folder


@pytest.fixture
def train(cli, ollama, base, tmp_path):
    def run(name, *more, line="Arr."):
        (tmp_path / "l").write_text(f"{line}\n" * 2)
        voice = "--voice=odo", "--world=mill", "--lines", tmp_path / "l", "--base", base
        return cli("train", *voice, "--name", name, "--learning-rate=0.02", "--json", *more)

    return run


def imported(ollama):
    files = ollama.created[-2]["files"]
    return load(ollama.blobs[files["model.safetensors"]])[WEIGHT].float()


def test_only_replies_are_learned_each_with_its_end(base):
    tokenizer = transformers.AutoTokenizer.from_pretrained(base)
    turns = [("user", "né", 0), ("assistant", "old", 0), ("user", "né", 0), ("assistant", "né", 1)]
    chat = encoded(tokenizer, [{"role": r, "content": c, "weight": w} for r, c, w in turns])
    assert tokenizer.decode([chat.ids[at] for at in chat.learned]) == "né<|im_end|>"


def test_it_learns_merges_and_imports_under_the_new_name(train, ollama, base):
    *steps, _ = train("pirate", "--epochs=6").objects
    assert [each["step"] for each in steps] == [*range(1, 13)]
    assert steps[-1]["loss"] < steps[0]["loss"] - 0.05
    assert "pirate" in ollama.models and "<|im_start|>" in ollama.created[-1]["template"]
    assert not torch.equal(imported(ollama), load_file(base / "model.safetensors")[WEIGHT].float())
    assert "other settings (epochs)" in train("pirate").err
    assert "Ollama has a fake" in train("fake").err
    assert "PyTorch has" in train("other", "--device=tpu").err


def test_an_interrupted_training_ends_with_the_same_weights(train, ollama, monkeypatch):
    train("straight")
    straight, real = imported(ollama), trainer.Trainer._loss

    def interrupted(self, example):
        if self.done == 2:
            raise KeyboardInterrupt
        return real(self, example)

    with monkeypatch.context() as patch:
        patch.setattr(trainer.Trainer, "_loss", interrupted)
        assert "goes on from step 2" in train("resumed").err
    assert [each.get("step") for each in train("resumed").objects] == [3, 4, None]
    assert torch.equal(imported(ollama), straight)


def test_a_blend_is_the_weighted_sum_of_its_parts(cli, train, ollama, base):
    plain, changes = load_file(base / "model.safetensors")[WEIGHT].float(), []
    for name, line in (("a", "Arr."), ("b", "Indeed, sir.")):
        train(name, line=line)
        changes.append(imported(ollama) - plain)
    assert cli("train", "--blend", "a=0.75", "b=0.25", "--name=both").status == 0
    wanted = 0.75 * changes[0] + 0.25 * changes[1]
    assert (imported(ollama) - plain - wanted).norm() < 0.05 * wanted.norm()
    assert "No training named c" in cli("train", "--blend=c=1", "--name=d").err


def test_a_pair_makes_the_chosen_reply_likelier_than_the_rejected(base, tmp_path):
    dataset, recipe = Dataset(), Recipe(str(base), 20, 4, 0.02, 1)
    dataset.add([Example("corrections", (Message("user", "Go?"),), "north", "south")])
    dataset.chats.clear()
    (job := Job(tmp_path, "a")).begin(recipe, fresh=True)
    losses = [loss for loss, _ in trainer.Trainer(job, recipe, base, dataset, "cpu").run()]
    assert losses[0] == pytest.approx(0.693, abs=0.01)
    assert losses[-1] < 0.65
    assert json.loads((job.adapter / "adapter_config.json").read_text())["r"] == 4
