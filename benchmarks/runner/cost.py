"""Measures the time and memory that translation takes."""

import re
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from .nests import generate_region
from .process import BenchmarkError, Finished, execute, progress
from .suite import TARGETS
from .toolchain import COMPILER

NEST_COUNTS = (50, 500)


@dataclass(frozen=True)
class Usage:
    seconds: float
    peak_megabytes: float

    @staticmethod
    def of(runs: list[Finished]) -> "Usage":
        return Usage(median(run.seconds for run in runs), max(run.peak_megabytes for run in runs))

    @property
    def meets_memory_target(self) -> bool:
        return self.peak_megabytes < TARGETS.peak_megabytes


@dataclass(frozen=True)
class Cost:
    name: str
    looplift: Usage
    compiler: Usage
    is_cxx: bool

    @property
    def allowed_seconds(self) -> float:
        if self.is_cxx:
            return TARGETS.cxx_compile_factor * self.compiler.seconds
        return TARGETS.compile_factor * self.compiler.seconds + TARGETS.compile_slack_seconds

    @property
    def meets_time_target(self) -> bool:
        return self.looplift.seconds <= self.allowed_seconds


@dataclass(frozen=True)
class Region:
    nests: int
    kernels: int
    looplift: Usage


@dataclass(frozen=True)
class Scaling:
    small: Region
    large: Region

    @property
    def ratio(self) -> float:
        return self.large.looplift.seconds / self.small.looplift.seconds

    @property
    def meets_target(self) -> bool:
        return self.ratio <= TARGETS.scaling_ratio


def measure_cost(name: str, source: Path, looplift: Path, rounds: int, scratch: Path) -> Cost:
    translations, compilations = [], []
    for _ in range(rounds):
        translations.append(execute([looplift, source, "-o", scratch / "cost.c"]))
        compilations.append(execute([COMPILER, "-O2", "-c", source, "-o", scratch / "cost.o"]))
    return Cost(name, Usage.of(translations), Usage.of(compilations), source.suffix == ".cpp")


def measure_scaling(looplift: Path, rounds: int, scratch: Path) -> Scaling:
    progress("nests: translating")
    sources = {nests: scratch / f"nests{nests}.c" for nests in NEST_COUNTS}
    outputs = {nests: scratch / f"nests{nests}-translated.c" for nests in NEST_COUNTS}
    for nests, source in sources.items():
        source.write_text(generate_region(nests))

    runs: dict[int, list[Finished]] = {nests: [] for nests in NEST_COUNTS}
    for _ in range(rounds):
        for nests, source in sources.items():
            runs[nests].append(execute([looplift, source, "-o", outputs[nests]]))

    small, large = (Region(n, _count_kernels(outputs[n]), Usage.of(runs[n])) for n in NEST_COUNTS)
    return Scaling(small, large)


def _count_kernels(translation: Path) -> int:
    """Giving up is quick, so a time means little without this count."""
    kernels = len(re.findall(r"\bomp\s+target\s+teams\b", translation.read_text()))
    if kernels == 0:
        raise BenchmarkError(f"{translation.name} holds no kernel")
    return kernels
