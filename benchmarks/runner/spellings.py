"""Times one stencil written with raw pointers, with vectors and with a grid class."""

from dataclasses import dataclass, replace
from pathlib import Path
from statistics import median

from .process import BenchmarkError, progress
from .program import Program
from .speed import verify
from .suite import SPELLINGS, TARGETS, Benchmark, Runtime, Variant
from .toolchain import Toolchain


@dataclass(frozen=True)
class Spellings:
    benchmark: Benchmark
    samples: dict[Variant, list[float]]
    """Seconds per step, one for each round."""

    def seconds_per_step(self, variant: Variant) -> float:
        return median(self.samples[variant])

    def ratio(self, variant: Variant) -> float:
        """The speed relative to raw pointers, round by round."""
        pairs = zip(self.samples[SPELLINGS[0]], self.samples[variant])
        return median(raw / own for raw, own in pairs)

    def meets_target(self, variant: Variant) -> bool:
        return self.ratio(variant) >= TARGETS.speed_ratio


def measure_spellings(benchmarks: list[Benchmark], toolchain: Toolchain, rounds: int,
                      scratch: Path) -> list[Spellings]:
    """The benchmarks differ only in their sizes."""
    progress("spellings: building")

    def build(variant: Variant) -> Program:
        return Program(toolchain.build(benchmarks[0], variant, scratch), variant)

    for variant in SPELLINGS:
        on_device = replace(variant, key=f"{variant.key}_device", runtime=Runtime.DEVICE)
        if build(on_device).count_launches(benchmarks[0].tiny()) == 0:
            raise BenchmarkError(f"spellings: {variant.title} launched no kernel")
    serial = build(Variant("serial", "serial", SPELLINGS[0].solver, Runtime.NONE))
    programs = {variant: build(variant) for variant in SPELLINGS}
    results = []
    for benchmark in benchmarks:
        expected = serial.run(benchmark.size, benchmark.steps)
        samples: dict[Variant, list[float]] = {variant: [] for variant in SPELLINGS}
        for index in range(rounds):
            progress(f"spellings, {benchmark.description}: round {index + 1} of {rounds}")
            for variant in SPELLINGS if index % 2 == 0 else SPELLINGS[::-1]:
                outcome = programs[variant].run(benchmark.size, benchmark.steps)
                verify(benchmark, variant, outcome, expected)
                samples[variant].append(outcome.seconds / benchmark.steps)
        results.append(Spellings(benchmark, samples))
    return results
