"""Translates and compiles the variants of a benchmark."""

import platform
import shlex
from dataclasses import dataclass
from pathlib import Path

from .process import TIME_LIMIT_SECONDS, execute
from .suite import TUNED, Benchmark, Runtime, Variant

COMPILER = "clang-19"
OPTIMISATION = ("-O3", "-mcpu=native" if platform.machine() == "aarch64" else "-march=native")


@dataclass(frozen=True)
class Toolchain:
    looplift: Path
    runtime_flags: dict[Runtime, list[str]]

    @staticmethod
    def ask(looplift: Path) -> "Toolchain":
        """Takes every variant's OpenMP flags from looplift, so that none has an advantage."""

        def flags(*options: str) -> list[str]:
            return shlex.split(execute([looplift, "flags", "--target=cpu", *options]).stdout)

        return Toolchain(
            looplift,
            {Runtime.NONE: [], Runtime.THREADS: flags("--no-copies"), Runtime.DEVICE: flags()},
        )

    def build(self, benchmark: Benchmark, variant: Variant, scratch: Path, tuning: Path | None = None,
              solver: list[Path] | None = None) -> Path:
        """Returns the program. The solver is compiled apart, knowing nothing of its arguments.

        `solver` takes the place of the variant's own files.
        """
        program = (tuning.with_suffix("") if tuning
                   else scratch / f"{benchmark.name}-{benchmark.precision}-{variant.key}")
        launcher: list[str | Path] = []
        if variant.translated:
            launcher = [self.looplift, "cc", *_options(variant, tuning)]
        libraries = ["-lm", *(["-lstdc++"] if variant.solver.endswith(".cpp") else [])]
        main, *own = sources(benchmark, variant)
        execute([*launcher, COMPILER, main, *(solver or own), *self._flags(benchmark, variant), *libraries,
                 "-o", program])
        return program

    def build_tuned(self, benchmark: Benchmark, budget_seconds: int, scratch: Path) -> Path:
        """Tunes for the benchmark's own size, and returns the program built with the result."""
        tuning = scratch / f"{benchmark.label}-{TUNED.key}.db"
        execute([self.looplift, "tune", *sources(benchmark, TUNED), *_options(TUNED, tuning),
                 f"--args={benchmark.size} {benchmark.steps}", f"--budget={budget_seconds}",
                 "--", *self._flags(benchmark, TUNED)], time_limit=budget_seconds + TIME_LIMIT_SECONDS)
        return self.build(benchmark, TUNED, scratch, tuning)

    def _flags(self, benchmark: Benchmark, variant: Variant) -> list[str]:
        return [*self.runtime_flags[variant.runtime], *OPTIMISATION, *variant.flags, benchmark.precision.flag,
                f"-I{benchmark.folder}"]


def sources(benchmark: Benchmark, variant: Variant) -> list[Path]:
    solver = benchmark.folder / variant.solver
    kernels = benchmark.folder / "kernels.c"
    others = [kernels] if solver == benchmark.annotated_source and kernels.exists() else []
    return [benchmark.folder / "main.c", solver, *others]


def _options(variant: Variant, tuning: Path | None) -> list[str]:
    no_copies = ["--no-copies"] if variant.runtime is Runtime.THREADS else []
    return ["--target=cpu", *variant.options, *no_copies, *([f"--tuning={tuning}"] if tuning else [])]
