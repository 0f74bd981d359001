"""Compares looplift's GPU kernels with plain CUDA by their compiled code, which needs no GPU."""

import re
from dataclasses import dataclass
from pathlib import Path

from .catalogue import RESULTS_PER_POINT
from .gpu import ARCHITECTURE, nvcc_command
from .process import BenchmarkError, execute, progress
from .program import WARM_UP_FUNCTION
from .ptx import instructions_per_store
from .suite import CUDA, LOOPLIFT, Benchmark, Precision, Variant
from .toolchain import COMPILER, sources

MACHINE_INSTRUCTION_BYTES = 16


@dataclass(frozen=True)
class Kernel:
    benchmark: str
    precision: Precision
    variant: str
    name: str
    registers: int
    spilled_bytes: int
    instructions_per_point: float | None
    """In PTX. None for a kernel that stores no result."""
    machine_instructions: int


@dataclass(frozen=True)
class _Compiled:
    ptxas_log: str
    ptx: Path
    machine_code: Path


def measure_registers(benchmark: Benchmark, looplift: Path, nvcc: str, scratch: Path) -> list[Kernel]:
    progress(f"{benchmark.name}-{benchmark.precision}: compiling for {ARCHITECTURE}")
    folder = scratch / f"{benchmark.label}-registers"
    folder.mkdir()
    return [*_kernels(benchmark, CUDA, _compile_cuda(benchmark, nvcc, folder)),
            *_kernels(benchmark, LOOPLIFT, _compile_translation(benchmark, looplift, folder))]


def _compile_cuda(benchmark: Benchmark, nvcc: str, folder: Path) -> _Compiled:
    cubin = folder / "kernels.cubin"
    command = [*nvcc_command(nvcc, benchmark, ARCHITECTURE), "-cubin", "-Xptxas=-v", "--keep", "-o", cubin]
    finished = execute(command, cwd=folder)
    return _Compiled(finished.stdout + finished.stderr, _only(folder, "*.ptx"), cubin)


def _compile_translation(benchmark: Benchmark, looplift: Path, folder: Path) -> _Compiled:
    """Clang makes the device's code only when it links, so this builds the whole program."""
    finished = execute([looplift, "cc", f"--target={ARCHITECTURE}", COMPILER, "-O3", benchmark.precision.flag,
                        "-DLOOPLIFT_NO_BARE_KERNELS",
                        *sources(benchmark, LOOPLIFT), "-lm", "-Xcuda-ptxas", "-v", "-Wl,--save-temps",
                        "-o", "program"], cwd=folder)
    return _Compiled(finished.stdout + finished.stderr, _only(folder, f"*{ARCHITECTURE}.s"),
                     _only(folder, f"*{ARCHITECTURE}.img"))


def _only(folder: Path, pattern: str) -> Path:
    files = list(folder.glob(pattern))
    if len(files) != 1:
        raise BenchmarkError(f"the compiler kept {len(files)} files named {pattern}, instead of one")
    return files[0]


def _kernels(benchmark: Benchmark, variant: Variant, compiled: _Compiled) -> list[Kernel]:
    sections = execute(["llvm-size-19", "-A", compiled.machine_code]).stdout
    code_bytes = dict(re.findall(r"^\.text\.(\S+)\s+(\d+)", sections, re.M))
    ptx = compiled.ptx.read_text()
    entries = re.findall(r"Compiling entry function '([^']+)'.*?(\d+) bytes spill stores, (\d+) bytes spill loads"
                         r".*?Used (\d+) registers", compiled.ptxas_log, re.S)
    kernels = []
    for symbol, stores, loads, registers in entries:
        if WARM_UP_FUNCTION in symbol:
            continue
        per_store = instructions_per_store(ptx, symbol)
        kernels.append(Kernel(
            benchmark.name, benchmark.precision, variant.title, _short_name(symbol), int(registers),
            int(stores) + int(loads), per_store and per_store * RESULTS_PER_POINT[benchmark.name],
            int(code_bytes[symbol]) // MACHINE_INSTRUCTION_BYTES))
    if not kernels:
        raise BenchmarkError(f"{benchmark.name}: {variant.title} has no kernel for {ARCHITECTURE}")
    return sorted(kernels, key=lambda kernel: (len(kernel.name), kernel.name))


def _short_name(symbol: str) -> str:
    if mangled := re.match(r"_Z(\d+)(.*)", symbol):
        return mangled[2][:int(mangled[1])]
    return re.sub(r"^__omp_offloading_[0-9a-f]+_[0-9a-f]+_", "", symbol)
