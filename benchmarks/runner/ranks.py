"""Times the 3-D stencil under --mpi against plain MPI, on two ranks of one thread each."""

import shlex
import shutil
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import median

from .catalogue import BENCHMARKS
from .process import execute, progress
from .program import Program
from .speed import verify
from .suite import LOOPLIFT, SERIAL, TARGETS, Benchmark, Precision, Runtime, Scale, Variant
from .toolchain import Toolchain

RANKS = 2
ENVIRONMENT = {"OMP_NUM_THREADS": "1", "OMP_THREAD_LIMIT": "1", "OMPI_ALLOW_RUN_AS_ROOT": "1",
               "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1"}
SPLIT = replace(LOOPLIFT, key="split", title="looplift --mpi", options=("--mpi",))


@dataclass(frozen=True)
class OnRanks:
    benchmark: Benchmark
    plain_seconds_per_step: float
    seconds_per_step: float
    ratio: float

    @property
    def meets_target(self) -> bool:
        return self.ratio >= (TARGETS.mpi_large_ratio if self.benchmark.scale is Scale.LARGE else TARGETS.mpi_ratio)


def launcher(ranks: int) -> tuple[str, ...]:
    return ("mpirun", "--oversubscribe", "--mca", "btl", "self,vader", "-n", str(ranks))


def has_mpi() -> bool:
    return all(map(shutil.which, ("mpicc", "mpirun")))


def _plain() -> Variant:
    flags = [word for part in ("compile", "link")
             for word in shlex.split(execute(["mpicc", f"--showme:{part}"]).stdout)]
    return Variant("mpi", "plain MPI", "mpi.c", Runtime.THREADS, flags=tuple(flags))


def measure_ranks(toolchain: Toolchain, rounds: int, quick: bool, scratch: Path) -> list[OnRanks]:
    problems = [b.tiny() if quick else b for b in BENCHMARKS if (b.name, b.precision) == ("heat3d", Precision.DOUBLE)]
    serial = Program(toolchain.build(problems[0], SERIAL, scratch), SERIAL)
    pair = [Program(toolchain.build(problems[0], variant, scratch), variant, ENVIRONMENT, launcher(RANKS))
            for variant in (_plain(), SPLIT)]
    found = []
    for b in problems:
        progress(f"ranks: {b.label}")
        expected = serial.run(b.size, b.steps)
        times = []
        for index in range(rounds):
            order = -1 if index % 2 else 1
            outcomes = [program.run(b.size, b.steps) for program in pair[::order]][::order]
            for program, outcome in zip(pair, outcomes):
                verify(b, program.variant, outcome, expected)
            times.append([outcome.seconds / b.steps for outcome in outcomes])
        found.append(OnRanks(b, median(plain for plain, _ in times), median(own for _, own in times),
                             median(plain / own for plain, own in times)))
    return found
