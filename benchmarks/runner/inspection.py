"""Measures what it costs to find out at run time how much of each array exists."""

from dataclasses import replace
from pathlib import Path
from statistics import median

from .process import BenchmarkError, progress
from .program import Program
from .speed import in_turns
from .suite import LOOPLIFT_DEVICE, Benchmark
from .toolchain import Toolchain

MASKED = Benchmark("masked", "diffusion under a mask", axes=2, values_held=2, size=2000, steps=100)
INSPECTED = replace(LOOPLIFT_DEVICE, key="inspected", title="inspected", options=("--keep-loops",))
STATED = replace(INSPECTED, key="stated", title="with extents", flags=("-DSTATES_EXTENTS",))
PAIRS_PER_ROUND = 4


def measure_inspection(toolchain: Toolchain, rounds: int, quick: bool, scratch: Path) -> float:
    """The time of a region whose sections come from an inspection, over that with extent clauses."""
    progress("inspection: masked")
    stated, inspected = (Program(toolchain.build(MASKED, each, scratch), each) for each in (STATED, INSPECTED))
    if not all(program.count_launches(MASKED.tiny()) for program in (stated, inspected)):
        raise BenchmarkError("inspection: masked launched no kernel")
    times = in_turns(MASKED.tiny() if quick else MASKED, (stated, inspected), 1 if quick else rounds * PAIRS_PER_ROUND)
    return median(second / first for first, second in times)
