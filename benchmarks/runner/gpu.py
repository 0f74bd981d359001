"""Finds the CUDA toolkit, and builds the plain CUDA versions."""

import shutil
from pathlib import Path

from .process import execute
from .suite import CUDA, Benchmark, Variant
from .toolchain import COMPILER

ARCHITECTURE = "sm_90"


def find_nvcc() -> str | None:
    """That of a whole toolkit: the tools that are enough for Clang come without headers."""
    for name in ("nvcc", "/usr/local/cuda/bin/nvcc"):
        if (path := shutil.which(name)) and (Path(path).resolve().parents[1] / "include/cuda_runtime.h").exists():
            return path
    return None


def nvcc_command(nvcc: str, benchmark: Benchmark, architecture: str, variant: Variant = CUDA) -> list[str | Path]:
    return [nvcc, "-O3", f"-arch={architecture}", benchmark.precision.flag, benchmark.folder / variant.solver]


def build_cuda(nvcc: str, benchmark: Benchmark, variant: Variant, architecture: str, program: Path,
               scratch: Path) -> None:
    """The CUDA runtime is linked in, so the program needs only the driver."""
    main = scratch / f"{benchmark.label}-main.o"
    execute([COMPILER, "-O3", benchmark.precision.flag, "-c", benchmark.folder / "main.c", "-o", main])
    execute([*nvcc_command(nvcc, benchmark, architecture, variant), main, "--cudart=static", "-o", program])
