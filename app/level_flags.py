"""The flags of `kibitz level`."""

import argparse
from argparse import ArgumentParser

_DOMAINS = "binary, door, zelda, sokoban, loderunner or mario"


def add_domain(command: ArgumentParser, *, required: bool) -> None:
    command.add_argument("--domain", metavar="D", required=required, help=_DOMAINS)
    command.add_argument("--index", metavar="N", type=int, help="which level of the file, from 1")


def add_output(command: ArgumentParser, default: str) -> None:
    flag = command.add_argument
    flag("-o", "--output", metavar="FILE", help=f"where the level goes (default: {default})")
    flag(
        "--format",
        choices=("plain", "vglc", "xsb", "sok", "slc", "rle", "boxoban", "png"),
        help="default: by FILE's ending, else xsb for Sokoban and plain for the rest",
    )
    flag("--force", action="store_true", help="replace FILE if it exists")


def add_terms(command: ArgumentParser) -> None:
    flag = command.add_argument_group("what is asked for").add_argument
    flag(
        "--target",
        dest="targets",
        metavar="K=V",
        action="extend",
        nargs="+",
        help="a metric and its value, as path=64; may be repeated",
    )
    flag("--brief", metavar="TEXT", help="what the level should be like, in free words")
    flag("--size", metavar="WxH", help="up to 64x64, or 400x16 for mario (default: the domain's)")
    flag("--from", dest="start", metavar="FILE", help="start from this level")
    flag("--tolerance", metavar="N", help="per cent by which a target may be missed (default 10)")
    flag("--accept", choices=("greedy", "annealing"), help="which edits are kept (default greedy)")
    flag("--changes", metavar="N", help="the most tiles to change, as 50 or 30%% (default: all)")
    flag("--steps", metavar="N", type=int, help="the most edits (default 40, or --turns if more)")
    flag(
        "--search",
        action=argparse.BooleanOptionalAction,
        help="let the designer use the local search (default on)",
    )
