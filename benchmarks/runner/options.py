"""The options that the scripts in benchmarks/ share."""

import argparse
from collections.abc import Callable, Iterable
from pathlib import Path

from .process import BenchmarkError
from .suite import Precision

ROOT = Path(__file__).resolve().parents[2]


def add_looplift_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--looplift", type=Path, default=ROOT / "build" / "bin" / "looplift", metavar="PATH",
                        help="the translator (default: build/bin/looplift)")


def add_shared_options(parser: argparse.ArgumentParser, names: list[str]) -> None:
    add_looplift_option(parser)
    parser.add_argument("--only", type=some_of(names), action="extend", metavar="NAME,...",
                        help=f"only these programs and parts: {', '.join(names)}")
    parser.add_argument("--precision", type=some_of(Precision), default=list(Precision), metavar="float,double",
                        help="only these precisions (default: both)")


def find_looplift(options: argparse.Namespace) -> Path:
    looplift: Path = options.looplift.absolute()
    if not looplift.is_file():
        raise BenchmarkError(f"no looplift at {looplift}: build it, or name it with --looplift")
    return looplift


def some_of(choices: Iterable[str]) -> Callable[[str], list[str]]:
    allowed = list(choices)

    def parse(text: str) -> list[str]:
        words = text.split(",")
        for word in words:
            if word not in allowed:
                raise argparse.ArgumentTypeError(f"'{word}' is not one of {', '.join(allowed)}")
        return words

    return parse


def at_least(least: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not text.isdecimal() or int(text) < least:
            raise argparse.ArgumentTypeError(f"'{text}' is not an integer of at least {least}")
        return int(text)

    return parse


def output_file(text: str) -> Path:
    """Refuses now what would otherwise fail after minutes of work."""
    path = Path(text)
    if path.is_dir() or not path.parent.is_dir():
        raise argparse.ArgumentTypeError(f"'{text}' does not name a file in an existing folder")
    return path
