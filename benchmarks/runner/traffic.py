"""Counts the bytes that a translation moves, beside those of hand-placed mappings."""

from dataclasses import dataclass
from pathlib import Path

from .process import BenchmarkError, progress
from .program import Moved, Program
from .speed import verify
from .suite import LOOPLIFT_DEVICE, MAPPED, SERIAL, TARGETS, Benchmark
from .toolchain import Toolchain


@dataclass(frozen=True)
class Traffic:
    benchmark: Benchmark
    mapped: Moved
    looplift: Moved

    @property
    def ratio(self) -> float:
        return self.looplift.total / self.mapped.total

    @property
    def meets_target(self) -> bool:
        return self.ratio <= TARGETS.bytes_ratio


def measure_traffic(benchmark: Benchmark, toolchain: Toolchain, scratch: Path) -> Traffic:
    progress(f"{benchmark.name}: counting bytes")
    serial = Program(toolchain.build(benchmark, SERIAL, scratch), SERIAL)
    expected = serial.run(benchmark.size, benchmark.steps)
    counts = []
    for variant in (MAPPED, LOOPLIFT_DEVICE):
        program = Program(toolchain.build(benchmark, variant, scratch), variant)
        if program.count_launches(benchmark.tiny()) == 0:
            raise BenchmarkError(f"{benchmark.name}: {variant.title} launched no kernel")
        outcome, moved = program.run_counting(benchmark.size, benchmark.steps)
        verify(benchmark, variant, outcome, expected)
        counts.append(moved)
    return Traffic(benchmark, *counts)
