"""Translates and compiles the variants of a benchmark."""

import platform
import shlex
from dataclasses import dataclass
from pathlib import Path

from .process import execute
from .suite import Benchmark, Runtime, Variant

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

    def build(self, benchmark: Benchmark, variant: Variant, scratch: Path) -> Path:
        """Returns the program. The solver is compiled apart, knowing nothing of its arguments."""
        program = scratch / f"{benchmark.name}-{variant.key}"
        solver = benchmark.folder / variant.solver
        kernels = benchmark.folder / "kernels.c"
        sources = [benchmark.folder / "main.c", solver]
        sources += [kernels] if solver == benchmark.annotated_source and kernels.exists() else []
        launcher: list[str | Path] = []
        if variant.translated:
            no_copies = ["--no-copies"] if variant.runtime is Runtime.THREADS else []
            launcher = [self.looplift, "cc", "--target=cpu", "--require-offload", *no_copies]
        flags = [*self.runtime_flags[variant.runtime], *OPTIMISATION, f"-I{benchmark.folder}"]
        libraries = ["-lm", *(["-lstdc++"] if solver.suffix == ".cpp" else [])]
        execute([*launcher, COMPILER, *sources, *flags, *libraries, "-o", program])
        return program
