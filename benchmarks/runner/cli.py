"""The command line of benchmarks/run."""

import argparse
import sys
import tempfile
from collections.abc import Iterable
from itertools import groupby
from pathlib import Path

from .busy import measure_busy
from .catalogue import ACROSS_FILES, BENCHMARKS, COPIES, PROGRAMS, RESULTS_PER_POINT, SPELLING_PROBLEMS
from .chains import measure_chains
from .chart import draw_chart
from .cost import measure_cost, measure_scaling
from .gpu import find_nvcc
from .inferred import measure_inferred
from .inspection import measure_inspection
from .instruments import measure_instruments
from .machine import describe_machine
from .options import add_shared_options, at_least, find_looplift, output_file, some_of
from .process import BenchmarkError
from .ranks import has_mpi, measure_ranks
from .records import as_json
from .registers import measure_registers
from .report import as_text
from .results import Results
from .roofline import measure_roofline
from .speed import FULL_ROUND_INTERVAL, measure_speeds
from .spellings import measure_spellings
from .suite import MAPPED, SPELLINGS, Benchmark, Precision, Scale
from .survey import measure_survey
from .toolchain import Toolchain
from .traffic import measure_traffic

DEFAULT_ROUNDS = 5
SPEED = "speed"
REGISTERS = "registers"
BYTES = "bytes"
CXX = "spellings"
SCALING = "nests"
INSTRUMENTS = "instruments"
INSPECTION = "inspection"
SURVEY = "survey"
AUTO = "auto"
RANKS = "ranks"
CHAINS = "chains"
BUSY = "busy"
PARTS = [SPEED, CHAINS, BUSY, REGISTERS, BYTES, CXX, INSTRUMENTS, INSPECTION, SCALING, SURVEY, AUTO, RANKS]


def main() -> int:
    options = _parse_options()
    try:
        with tempfile.TemporaryDirectory(prefix="looplift-benchmarks-") as scratch:
            results = _measure(options, Path(scratch))
        print(as_json(results) if options.json else as_text(results))
        if options.chart:
            options.chart.write_text(draw_chart(results))
    except (BenchmarkError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0


def _measure(options: argparse.Namespace, scratch: Path) -> Results:
    def sized(benchmarks: Iterable[Benchmark]) -> list[Benchmark]:
        return [b.tiny() if options.quick else b for b in benchmarks]

    looplift = find_looplift(options)
    toolchain = Toolchain.ask(looplift)
    names = options.only
    rounds = options.repeat or (1 if options.quick else DEFAULT_ROUNDS)
    chosen = [b for b in BENCHMARKS if b.precision in options.precision]
    timed = sized(b for name in PROGRAMS if name in names for precision in Precision for b in chosen
                  if (b.name, b.precision) == (name, precision) and b.scale in options.size)
    copies = sized(b for b in COPIES if timed and b.precision is Precision.DOUBLE and b.scale in options.size)
    compiled = [b for b in chosen if REGISTERS in names and b.name in RESULTS_PER_POINT and b.scale is Scale.LARGE]
    counted = sized(b for b in (*BENCHMARKS, *ACROSS_FILES)
                    if BYTES in names and b.has(MAPPED) and (b.precision, b.scale) == (Precision.DOUBLE, Scale.LARGE))
    chained = sized(b for b in BENCHMARKS if CHAINS in names and b.time_stepped and b.scale in options.size
                    and b.precision is Precision.DOUBLE)
    spelt = sized(b for b in SPELLING_PROBLEMS if CXX in names and b.scale in options.size)
    sources = {b.name: b.annotated_source for b in timed}
    sources |= {v.solver: b.folder / v.solver for b in spelt for v in SPELLINGS}
    nvcc = find_nvcc()
    skipped = {REGISTERS: "it needs the CUDA toolkit, and nvcc was not found"} if compiled and not nvcc else {}
    if RANKS in names and not has_mpi():
        skipped[RANKS] = "it needs Open MPI, and mpicc or mpirun was not found"
    return Results(
        machine=describe_machine(toolchain),
        rounds=rounds,
        quick=options.quick,
        rooflines={b.scale: measure_roofline(b, toolchain, rounds, scratch) for b in copies},
        speeds=[speed for _, sizes in groupby(timed, lambda b: (b.name, b.precision))
                for speed in measure_speeds(list(sizes), toolchain, rounds, options.tune, scratch)],
        chains=measure_chains(chained, toolchain, rounds, options.quick, scratch) if chained else None,
        busy=measure_busy(toolchain, rounds, options.quick, scratch) if BUSY in names else {},
        kernels=[kernel for b in compiled for kernel in measure_registers(b, looplift, nvcc, scratch)] if nvcc else [],
        traffic=[measure_traffic(b, toolchain, scratch) for b in counted],
        spellings=measure_spellings(spelt, toolchain, rounds, scratch) if spelt else [],
        instruments=measure_instruments(toolchain, rounds, options.quick, scratch) if INSTRUMENTS in names else None,
        inspection=measure_inspection(toolchain, rounds, options.quick, scratch) if INSPECTION in names else None,
        costs=[measure_cost(*source, looplift, rounds, scratch) for source in sources.items()],
        scaling=measure_scaling(looplift, rounds, scratch) if SCALING in names else None,
        survey=measure_survey(looplift, rounds, options.quick, scratch) if SURVEY in names else None,
        inferred=measure_inferred(toolchain, rounds, options.quick, scratch) if AUTO in names else [],
        ranks=measure_ranks(toolchain, rounds, options.quick, scratch) if RANKS in names and has_mpi() else [],
        skipped=skipped,
    )


def _parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=f"Time looplift's output against serial code, plain OpenMP and Polly ({SPEED}, or a program's"
        f" name), time stencils whose sweeps are in another file ({CHAINS}) and the demo beside other work ({BUSY}),"
        f" compare its GPU kernels with plain CUDA ({REGISTERS}), count the bytes that it moves ({BYTES}),"
        f" time one stencil in three C++ forms ({CXX}), measure what --instrument costs ({INSTRUMENTS})"
        f" and what finding sections at run time does ({INSPECTION}),"
        f" translate generated regions ({SCALING}), survey a generated project ({SURVEY}), time --auto against"
        f" serial code ({AUTO}), and --mpi against plain MPI ({RANKS}).",
        epilog="Exits with 1 if a build fails or a checksum differs. A missed target and a program that stays on"
        " the host are marked, and do not change the exit status.",
    )
    add_shared_options(parser, [*PROGRAMS, *PARTS])
    parser.add_argument("--size", type=some_of(Scale), default=list(Scale), metavar="large,small",
                        help="only the problems beyond the cache, or those in it (default: both)")
    parser.add_argument(
        "--repeat", type=at_least(1), metavar="N",
        help=f"rounds to measure (default: {DEFAULT_ROUNDS}, or 1 with --quick); serial, Polly, the variants on the"
        f" offload device and any that is far behind run in one round out of {FULL_ROUND_INTERVAL}")
    parser.add_argument("--tune", type=at_least(0), default=0, metavar="SECONDS",
                        help="the tuner's budget for each program, precision and size (default: 0, no tuned column)")
    parser.add_argument("--chart", type=output_file, metavar="FILE.svg", help="draw the speeds")
    parser.add_argument("--quick", action="store_true", help="tiny grids, to check that all works")
    parser.add_argument("--json", action="store_true", help="print JSON instead of tables")
    options = parser.parse_args()
    options.only = options.only or PARTS
    if SPEED in options.only:
        options.only = [*options.only, *PROGRAMS]
    if options.chart and not set(options.only) & set(PROGRAMS):
        parser.error("--chart needs a program to time")
    return options
