"""Times the variants of one benchmark against each other, checking every run."""

import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from .process import BenchmarkError, progress
from .program import Outcome, Program
from .suite import COLLAPSE, LOOPLIFT, LOOPLIFT_DEVICE, OPENMP, POLLY, SERIAL, TARGETS, TUNED, Benchmark, Scale, Variant
from .toolchain import Toolchain

# These differ by little, so they run in every round, and as neighbours, to meet the same noise.
CLOSE_VARIANTS = (OPENMP, LOOPLIFT, TUNED)
# The others take several times as long together, so they join only one round in this many.
FULL_ROUND_INTERVAL = 5
# So does a variant that has run this many times slower than plain OpenMP in two rounds, and never better.
FAR_BEHIND = 4

Samples = dict[Variant, dict[int, float]]
"""Seconds per step, by the rounds that a variant ran in."""


@dataclass(frozen=True)
class Speed:
    benchmark: Benchmark
    samples: Samples
    on_host: bool
    """The translation launches no kernel."""

    def seconds_per_step(self, variant: Variant) -> float:
        return median(self.samples[variant].values())

    def bytes_per_second(self, variant: Variant) -> float:
        return self.benchmark.bytes_per_step / self.seconds_per_step(variant)

    def round_ratios(self, variant: Variant = LOOPLIFT, base: Variant = OPENMP) -> list[float]:
        """The speed of `variant` over that of `base`. Pairing by round cancels slow drift."""
        ours, theirs = self.samples[variant], self.samples[base]
        return [theirs[index] / ours[index] for index in ours if index in theirs]

    def ratio(self, variant: Variant = LOOPLIFT, base: Variant = OPENMP) -> float:
        return median(self.round_ratios(variant, base))

    @property
    def meets_target(self) -> bool:
        return self.ratio() >= TARGETS.speed_ratio


def measure_speeds(benchmarks: list[Benchmark], toolchain: Toolchain, rounds: int, tune_seconds: int,
                   scratch: Path) -> list[Speed]:
    """The benchmarks differ only in their sizes. They are not tuned if `tune_seconds` is 0."""
    first = benchmarks[0]
    progress(f"{first.name}-{first.precision}: building")

    def build(variant: Variant) -> Program:
        return Program(toolchain.build(first, variant, scratch), variant)

    shared = [SERIAL, POLLY, OPENMP, LOOPLIFT]
    variants = [LOOPLIFT_DEVICE, *([COLLAPSE] if first.has(COLLAPSE) else []), *shared]
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        built = dict(zip(variants, pool.map(build, variants)))
    if COLLAPSE in built and built[COLLAPSE].count_launches(first.tiny()) == 0:
        raise BenchmarkError(f"{first.name}: {COLLAPSE.title} launched no kernel")
    on_host = built[LOOPLIFT_DEVICE].count_launches(first.tiny()) == 0

    speeds = []
    for benchmark in benchmarks:
        programs = [built[variant] for variant in shared]
        if tune_seconds:
            progress(f"{benchmark.label}: tuning")
            programs.append(Program(toolchain.build_tuned(benchmark, tune_seconds, scratch), TUNED))
        if COLLAPSE in built and benchmark.scale is Scale.LARGE:
            programs += [built[LOOPLIFT_DEVICE], built[COLLAPSE]]
        speeds.append(Speed(benchmark, _take_turns(benchmark, programs, rounds), on_host))
    return speeds


def _take_turns(benchmark: Benchmark, programs: list[Program], rounds: int) -> Samples:
    """The serial program comes first."""
    samples: Samples = {program.variant: {} for program in programs}
    expected: dict[int, Outcome] = {}

    def reference(steps: int) -> Outcome:
        steps = steps if benchmark.time_stepped else SERIAL.steps(benchmark)
        if steps not in expected:
            expected[steps] = programs[0].run(benchmark.size, steps)
        return expected[steps]

    def is_due(variant: Variant, index: int) -> bool:
        behind = [seconds >= FAR_BEHIND * samples[OPENMP][at] for at, seconds in samples[variant].items()]
        is_far_behind = len(behind) >= 2 and all(behind)
        return index % FULL_ROUND_INTERVAL == 0 or (variant in CLOSE_VARIANTS and not is_far_behind)

    for index in range(rounds):
        progress(f"{benchmark.label}: round {index + 1} of {rounds}")
        due = [program for program in programs if is_due(program.variant, index)]
        # Alternate the direction, so that no variant always inherits the same machine state.
        for program in due if index % 2 == 0 else due[::-1]:
            steps = program.variant.steps(benchmark)
            outcome = program.run(benchmark.size, steps)
            if program.variant is SERIAL:
                expected.setdefault(steps, outcome)
            verify(benchmark, program.variant, outcome, reference(steps))
            samples[program.variant][index] = outcome.seconds / steps
    return samples


def verify(benchmark: Benchmark, variant: Variant, outcome: Outcome, serial: Outcome) -> None:
    for array, expected in serial.checksums.items():
        actual = outcome.checksums.get(array)
        if actual is None or not actual.matches(expected, benchmark.tolerance):
            raise BenchmarkError(
                f"{benchmark.label}: {variant.title} differs from serial in '{array}'\n"
                f"  expected {expected}\n  found    {actual}"
            )


def in_turns(benchmark: Benchmark, pair: tuple[Program, Program], count: int) -> list[tuple[float, float]]:
    """Times both programs, which have to agree, `count` times."""
    times = []
    for index in range(count):
        order = -1 if index % 2 else 1
        first, second = [program.run(benchmark.size, benchmark.steps) for program in pair[::order]][::order]
        verify(benchmark, pair[1].variant, second, first)
        times.append((first.seconds, second.seconds))
    return times
