"""Times each program without its pragma, under --auto, against serial code at every size."""

import re
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import median

from .catalogue import BENCHMARKS
from .process import progress
from .program import Program
from .speed import verify
from .suite import LOOPLIFT, LOOPLIFT_DEVICE, SERIAL, TARGETS, Benchmark, Precision, Scale
from .toolchain import Toolchain

SMALLEST_SIDE = 16
# Sides double until a problem has this many points. The other parts measure larger ones.
MOST_POINTS = 2**22
MOST_PRODUCT_SIDE = 512
SECONDS_OF_A_RUN = 0.04
# Most small problems run the same code both ways, and it takes many pairs to see a difference of 5%.
PAIRS_PER_ROUND = 5
# The harness starts OpenMP's threads, which a serial program would not. By default they then spin for 200 ms, and
# slow down code that fell back to one thread.
IDLE_THREADS_SLEEP = {"KMP_BLOCKTIME": "1"}


@dataclass(frozen=True)
class Inferred:
    name: str
    side: int
    steps: int
    ratios: dict[str, float]
    """Speed over serial, by variant."""

    @property
    def meets_target(self) -> bool:
        return min(self.ratios.values()) >= TARGETS.inferred_ratio


def _sides(b: Benchmark) -> list[int]:
    sides = [SMALLEST_SIDE]
    while (2 * sides[-1])**b.axes <= MOST_POINTS and (b.name != "matmul" or sides[-1] < MOST_PRODUCT_SIDE):
        sides.append(2 * sides[-1])
    return sides


def _measure(b: Benchmark, programs: list[Program], rounds: int) -> Inferred:
    serial, *others = programs
    while (seconds := serial.run(b.size, b.steps).seconds) < SECONDS_OF_A_RUN / 2 and rounds > 1:
        b = replace(b, steps=int(b.steps * min(SECONDS_OF_A_RUN / seconds, 100)))
    ratios: dict[str, list[float]] = {program.variant.title: [] for program in others}
    is_short = rounds > 1 and seconds < 4 * SECONDS_OF_A_RUN
    for index in range(rounds * (PAIRS_PER_ROUND if is_short else 1)):
        first, second = others[::-1 if index % 2 else 1]
        before, expected, after = [program.run(b.size, b.steps) for program in (first, serial, second)]
        for program, found in ((first, before), (second, after)):
            verify(b, program.variant, found, expected)
            ratios[program.variant.title].append(expected.seconds / found.seconds)
    return Inferred(b.name, b.size, b.steps, {title: median(each) for title, each in ratios.items()})


def measure_inferred(toolchain: Toolchain, rounds: int, quick: bool, scratch: Path) -> list[Inferred]:
    found: list[Inferred] = []
    for b in [b for b in BENCHMARKS if (b.precision, b.scale) == (Precision.DOUBLE, Scale.SMALL)
              and not (b.folder / "kernels.c").exists()][:2 if quick else None]:
        progress(f"auto: {b.name}")
        bare = scratch / f"{b.name}-bare.c"
        bare.write_text(re.sub(r"^#pragma looplift.*", "", b.annotated_source.read_text(), flags=re.M))
        variants = [SERIAL, *(replace(each, key=f"auto-{each.key}", solver=str(bare), options=("--auto",))
                              for each in (LOOPLIFT, LOOPLIFT_DEVICE))]
        programs = [Program(toolchain.build(b, variant, scratch), variant, IDLE_THREADS_SLEEP) for variant in variants]
        found += [_measure(replace(b, size=side, steps=2), programs, rounds)
                  for side in _sides(b)[:2 if quick else None]]
    return found
