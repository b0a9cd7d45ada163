"""The flags of `train`, and of `bench picks`, which measures what it taught."""

from argparse import ArgumentParser

from kibitz.app.flag_types import number

CONTEXT = 4096


def add_saves(command: ArgumentParser) -> None:
    flag = command.add_argument
    flag("saves", metavar="SAVE", nargs="*", help="saves, by name or path")
    flag("--bench", metavar="NAME", action="append", default=[], help="every run of this bench")
    flag(
        "--context",
        metavar="N",
        type=int,
        default=CONTEXT,
        help=f"that the scout's routes are played again with (default {CONTEXT})",
    )


def add_train_flags(train: ArgumentParser) -> None:
    add_saves(train)
    flag = train.add_argument_group("what to learn").add_argument
    flag(
        "--use",
        metavar="LIST",
        help="some of takeovers,corrections,points,routes,skills (default: all)",
    )
    flag("--voice", metavar="NAME", help="instead, this character's lines, from saves or --lines")
    flag("--lines", metavar="FILE", help="its sample lines; one that begins with > is said to it")
    flag("--world", metavar="FILE", help="its world, for --lines (default: eelmouth)")
    flag(
        "--blend",
        metavar="NAME=WEIGHT",
        nargs="+",
        action="extend",
        help="instead, mix LoRAs that were trained before",
    )
    flag("--export", metavar="FOLDER", help="write the dataset there, and train nothing")

    flag = train.add_argument_group("training").add_argument
    flag("--name", metavar="NAME", help="of the new Ollama model")
    flag(
        "--base",
        metavar="REPO",
        help="on Hugging Face, or a folder (default: HuggingFaceTB/SmolLM2-360M-Instruct)",
    )
    flag("--epochs", metavar="N", type=number(float, 0.01, 1000), default=2.0, help="default 2")
    flag(
        "--rank", metavar="N", type=number(int, 1, 512), default=16, help="the LoRA's (default 16)"
    )
    flag(
        "--learning-rate",
        metavar="N",
        type=number(float, 1e-7, 0.1),
        default=5e-4,
        help="default 0.0005",
    )
    flag("--seed", metavar="N", type=number(int, 0, 2**31 - 1), default=1, help="default 1")
    flag("--device", metavar="NAME", help="cpu, cuda or mps (default: a GPU if there is one)")
    flag("--fresh", action="store_true", help="start again, and replace a model of that name")
