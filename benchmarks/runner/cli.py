"""The command line of benchmarks/run."""

import argparse
import sys
import tempfile
from pathlib import Path

from .cost import measure_cost, measure_scaling
from .machine import describe_machine
from .process import BenchmarkError
from .report import Results, as_json, as_text
from .speed import FULL_ROUND_INTERVAL, measure_speed
from .spellings import measure_spellings
from .suite import ACROSS_FILES, BENCHMARKS, SPELLING_PROBLEMS, SPELLINGS
from .toolchain import Toolchain
from .traffic import measure_traffic

DEFAULT_LOOPLIFT = Path(__file__).resolve().parents[2] / "build" / "bin" / "looplift"
DEFAULT_ROUNDS = 9
SCALING = "nests"
CXX = "spellings"
BYTES = "bytes"
NAMES = [*(benchmark.name for benchmark in BENCHMARKS), BYTES, CXX, SCALING]


def main() -> int:
    options = _parse_options()
    try:
        with tempfile.TemporaryDirectory(prefix="looplift-benchmarks-") as scratch:
            results = _measure(options, Path(scratch))
    except BenchmarkError as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    print(as_json(results) if options.json else as_text(results))
    return 0


def _measure(options: argparse.Namespace, scratch: Path) -> Results:
    looplift = options.looplift.absolute()
    if not looplift.is_file():
        raise BenchmarkError(f"no looplift at {looplift}: build it, or name it with --looplift")
    names = options.only or NAMES
    rounds = options.repeat or (1 if options.quick else DEFAULT_ROUNDS)
    benchmarks = [b.tiny() if options.quick else b for b in BENCHMARKS if b.name in names]
    toolchain = Toolchain.ask(looplift)
    sources = {b.name: b.annotated_source for b in benchmarks}
    problems = [b.tiny() if options.quick else b for b in SPELLING_PROBLEMS]
    if CXX in names:
        sources |= {v.solver: problems[0].folder / v.solver for v in SPELLINGS}
    return Results(
        machine=describe_machine(toolchain),
        rounds=rounds,
        quick=options.quick,
        speeds=[measure_speed(b, toolchain, rounds, scratch) for b in benchmarks],
        traffic=[measure_traffic(b.tiny() if options.quick else b, toolchain, scratch)
                 for b in (*BENCHMARKS, *ACROSS_FILES) if BYTES in names],
        spellings=measure_spellings(problems, toolchain, rounds, scratch) if CXX in names else [],
        costs=[measure_cost(*source, looplift, rounds, scratch) for source in sources.items()],
        scaling=measure_scaling(looplift, rounds, scratch) if SCALING in names else None,
    )


def _parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description="Time looplift's output against serial code, plain OpenMP and always-collapse"
        " offload, count the bytes that it moves, and measure what translation costs.",
        epilog="Exits with 1 if a build fails, a checksum differs or no kernel is launched."
        " A missed target is marked, and does not change the exit status.",
    )
    parser.add_argument(
        "--looplift",
        type=Path,
        default=DEFAULT_LOOPLIFT,
        metavar="PATH",
        help="the translator (default: build/bin/looplift)",
    )
    parser.add_argument(
        "--only",
        type=_names,
        action="extend",
        metavar="NAME,...",
        help=f"run only these: {', '.join(NAMES)} (the generated regions)",
    )
    parser.add_argument(
        "--repeat",
        type=_positive,
        metavar="N",
        help=f"rounds to measure (default: {DEFAULT_ROUNDS}, or 1 with --quick); serial and the"
        f" variants on the offload device run in one round out of {FULL_ROUND_INTERVAL}",
    )
    parser.add_argument("--quick", action="store_true", help="tiny grids, to check that all works")
    parser.add_argument("--json", action="store_true", help="print JSON instead of tables")
    return parser.parse_args()


def _names(text: str) -> list[str]:
    names = text.split(",")
    for name in names:
        if name not in NAMES:
            raise argparse.ArgumentTypeError(f"'{name}' is not one of {', '.join(NAMES)}")
    return names


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) == 0:
        raise argparse.ArgumentTypeError(f"'{text}' is not a positive integer")
    return int(text)
