"""Measures what --instrument costs, and what its cache of device memory saves."""

import shlex
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import geometric_mean, median

from .catalogue import BENCHMARKS
from .process import BenchmarkError, execute, progress
from .program import Program
from .speed import in_turns
from .suite import LOOPLIFT_DEVICE, SERIAL, Benchmark, Precision, Scale
from .toolchain import COMPILER, OPTIMISATION, Toolchain, sources

INSTRUMENTED = replace(LOOPLIFT_DEVICE, key="instrumented", title="instrumented", options=("--instrument",))
PROFILED_PROGRAMS = ("jacobi2d", "heat3d", "wave25", "fdtd2d")
# A difference of 2% needs more pairs of runs, and shorter ones, than the speeds do.
PAIRS_PER_ROUND = 6
EMPTY_STEPS = 5_000_000
ENTRIES, ENTERED_SIDE = 100, 2500


@dataclass(frozen=True)
class Instruments:
    nanoseconds_per_launch: float
    """What a launch gains with everything switched off."""
    profiled: dict[str, float]
    """The time with LOOPLIFT_PROFILE=1 over that without."""
    cached_seconds: float
    uncached_seconds: float

    @property
    def profiled_mean(self) -> float:
        return geometric_mean(self.profiled.values())


def _problem(name: str) -> Benchmark:
    return next(b for b in BENCHMARKS if (b.name, b.precision, b.scale) == (name, Precision.DOUBLE, Scale.SMALL))


def _cost_of_a_launch(toolchain: Toolchain, rounds: int, quick: bool, scratch: Path) -> float:
    """OpenMP's launch would drown the difference, so the directives are ignored and the grid has one point."""
    benchmark = replace(_problem("jacobi2d"), size=3, steps=1000 if quick else EMPTY_STEPS)
    main, solver = sources(benchmark, SERIAL)
    runtime = shlex.split(execute([toolchain.looplift, "flags", "--runtime"]).stdout)

    def build(*options: str) -> Program:
        program = scratch / f"launches{len(options)}"
        translation = program.with_suffix(".c")
        execute([toolchain.looplift, *options, solver, "-o", translation, "--"])
        execute([COMPILER, "-w", *OPTIMISATION, f"-I{benchmark.folder}", main, translation, *runtime, "-lm",
                 "-o", program])
        return Program(program, SERIAL)

    times = in_turns(benchmark, (build(), build("--instrument")), rounds)
    return 1e9 * median(on - off for off, on in times) / (2 * benchmark.steps)


def measure_instruments(toolchain: Toolchain, rounds: int, quick: bool, scratch: Path) -> Instruments:
    def compare(benchmark: Benchmark, variable: str, value: str, count: int) -> list[tuple[float, float]]:
        progress(f"instruments: {benchmark.name} with {variable}={value}")
        program = Program(toolchain.build(benchmark, INSTRUMENTED, scratch), INSTRUMENTED)
        if program.count_launches(benchmark.tiny()) == 0:
            raise BenchmarkError(f"instruments: {benchmark.name} launched no kernel")
        return in_turns(benchmark.tiny() if quick else benchmark,
                        (program, replace(program, environment={variable: value})), count)

    profiled = {
        b.name: median(on / off for off, on in compare(replace(b, steps=b.steps // 4), "LOOPLIFT_PROFILE", "1",
                                                       1 if quick else rounds * PAIRS_PER_ROUND))
        for b in map(_problem, PROFILED_PROGRAMS)}
    entered = replace(_problem("columns"), size=ENTERED_SIDE, steps=ENTRIES)
    times = compare(entered, "LOOPLIFT_CACHE_LIMIT", "0", min(rounds, 3))
    cached, uncached = median(first for first, _ in times), median(second for _, second in times)
    return Instruments(_cost_of_a_launch(toolchain, rounds, quick, scratch), profiled, cached, uncached)
