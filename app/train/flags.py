"""The flags of `train`, and of `bench picks`, which measures what it taught."""

from argparse import ArgumentParser

from kibitz.app.flags import flags_of, number

CONTEXT = 4096


def add_saves(command: ArgumentParser) -> None:
    flag = flags_of(command)
    flag("SAVE", "saves, by name or path", dest="saves", nargs="*")
    flag("--bench NAME", "every run of this bench", action="append", default=[])
    flag(
        "--context N",
        f"that the scout's routes are played again with (default {CONTEXT})",
        type=int,
        default=CONTEXT,
    )


def add_train_flags(train: ArgumentParser) -> None:
    add_saves(train)
    flag = flags_of(train, "what to learn")
    flag("--use LIST", "some of takeovers,corrections,points,routes,skills (default: all)")
    flag("--voice NAME", "instead, this character's lines, from saves or --lines")
    flag("--lines FILE", "its sample lines; one that begins with > is said to it")
    flag("--world FILE", "its world, for --lines (default: eelmouth)")
    flag(
        "--blend NAME=WEIGHT",
        "instead, mix LoRAs that were trained before",
        nargs="+",
        action="extend",
    )
    flag("--export FOLDER", "write the dataset there, and train nothing")

    flag = flags_of(train, "training")
    flag("--name NAME", "of the new Ollama model")
    flag(
        "--base REPO", "on Hugging Face, or a folder (default: HuggingFaceTB/SmolLM2-360M-Instruct)"
    )
    flag("--epochs N", "default 2", type=number(float, 0.01, 1000), default=2.0)
    flag("--rank N", "the LoRA's (default 16)", type=number(int, 1, 512), default=16)
    flag("--learning-rate N", "default 0.0005", type=number(float, 1e-7, 0.1), default=5e-4)
    flag("--seed N", "default 1", type=number(int, 0, 2**31 - 1), default=1)
    flag("--device NAME", "cpu, cuda or mps (default: a GPU if there is one)")
    flag("--fresh", "start again, and replace a model of that name")
