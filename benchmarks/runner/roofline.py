"""Measures the bandwidth of a threaded copy."""

from pathlib import Path
from statistics import median

from .process import progress
from .program import Program
from .suite import OPENMP, Benchmark
from .toolchain import Toolchain


def measure_roofline(copy: Benchmark, toolchain: Toolchain, rounds: int, scratch: Path) -> float:
    """Returns the bytes read and written in a second."""
    progress(f"{copy.label}: timing")
    program = Program(toolchain.build(copy, OPENMP, scratch), OPENMP)
    seconds = median(program.run(copy.size, copy.steps).seconds for _ in range(rounds))
    return copy.bytes_per_step * copy.steps / seconds
