"""Times the variants of one benchmark against each other, checking every run."""

from dataclasses import dataclass
from pathlib import Path
from statistics import median

from .process import BenchmarkError, progress
from .program import Outcome, Program
from .suite import LOOPLIFT, OPENMP, SERIAL, TARGETS, VARIANTS, Benchmark, Runtime, Variant
from .toolchain import Toolchain

# The two variants behind the ratio run in every round. The others take four times as long
# together, and differ by more than the noise, so they join only one round in this many.
FULL_ROUND_INTERVAL = 3


@dataclass(frozen=True)
class Speed:
    benchmark: Benchmark
    samples: dict[Variant, list[float]]
    """Seconds per step, one for each round that the variant ran in."""

    def seconds_per_step(self, variant: Variant) -> float:
        return median(self.samples[variant])

    @property
    def round_ratios(self) -> list[float]:
        """looplift's speed relative to plain OpenMP. Pairing by round cancels slow drift."""
        return [plain / ours for plain, ours in zip(self.samples[OPENMP], self.samples[LOOPLIFT])]

    @property
    def ratio(self) -> float:
        return median(self.round_ratios)

    @property
    def meets_target(self) -> bool:
        return self.ratio >= TARGETS.speed_ratio


def measure_speed(benchmark: Benchmark, toolchain: Toolchain, rounds: int, scratch: Path) -> Speed:
    progress(f"{benchmark.name}: building")
    programs = {v: Program(toolchain.build(benchmark, v, scratch), v) for v in VARIANTS}
    for variant, program in programs.items():
        if variant.runtime is Runtime.DEVICE and program.count_launches(benchmark.tiny()) == 0:
            raise BenchmarkError(f"{benchmark.name}: {variant.title} launched no kernel")

    step_counts = {variant.steps(benchmark) for variant in VARIANTS}
    expected = {steps: programs[SERIAL].run(benchmark.size, steps) for steps in step_counts}

    samples: dict[Variant, list[float]] = {variant: [] for variant in VARIANTS}
    for index in range(rounds):
        progress(f"{benchmark.name}: round {index + 1} of {rounds}")
        variants = VARIANTS if index % FULL_ROUND_INTERVAL == 0 else (OPENMP, LOOPLIFT)
        # Alternate the direction, so that no variant always inherits the same machine state.
        for variant in variants if index % 2 == 0 else variants[::-1]:
            steps = variant.steps(benchmark)
            outcome = programs[variant].run(benchmark.size, steps)
            verify(benchmark, variant, outcome, expected[steps])
            samples[variant].append(outcome.seconds / steps)
    return Speed(benchmark, samples)


def verify(benchmark: Benchmark, variant: Variant, outcome: Outcome, serial: Outcome) -> None:
    for array, expected in serial.checksums.items():
        actual = outcome.checksums.get(array)
        if actual is None or not actual.matches(expected, benchmark.tolerance):
            raise BenchmarkError(
                f"{benchmark.name}: {variant.title} differs from serial in '{array}'\n"
                f"  expected {expected}\n  found    {actual}"
            )
