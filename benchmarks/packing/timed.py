"""Packs a benchmark: as written, as translated, and in the versions in CUDA that it has."""

from runner.gpu import build_cuda
from runner.process import progress
from runner.suite import CUDA, LOOPLIFT, SERIAL, TILED_CUDA, TUNED, Benchmark
from runner.toolchain import sources

from .builder import Builder

# A step's time is the difference between a long run and a short one, which leaves out start-up and
# transfers. The long run has this many times the steps, and more where steps are as cheap as on a GPU.
LONG_FACTOR = 2
RESIDENT_GPU_LONG_FACTOR = 50
# Enough for two passes of the deepest time tiles, and an odd step.
STEPS_OF_CHECK = 19


def pack_benchmark(builder: Builder, benchmark: Benchmark) -> str:
    """Returns its line of benchmarks.txt, whose fields the script in the archive names."""
    name = f"{benchmark.name}-{benchmark.precision}"
    progress(f"{name}: building")
    folder = builder.root / "benchmarks" / name
    folder.mkdir()
    flags = [benchmark.precision.flag]
    builder.serial(sources(benchmark, SERIAL), flags, folder / SERIAL.key)
    builder.translated(sources(benchmark, LOOPLIFT), flags, folder / LOOPLIFT.key, [])
    if builder.variants:
        builder.translated(sources(benchmark, TUNED), flags, folder / TUNED.key, ["--variants"])
    for variant in (CUDA, TILED_CUDA):
        if builder.nvcc and benchmark.has(variant):
            build_cuda(builder.nvcc, benchmark, variant, builder.target, folder / variant.key, builder.scratch)
    factor = RESIDENT_GPU_LONG_FACTOR if builder.nvcc and benchmark.time_stepped else LONG_FACTOR
    tiny = benchmark.tiny()
    fields = (name, benchmark.tolerance, tiny.size, STEPS_OF_CHECK, benchmark.size, benchmark.steps,
              SERIAL.steps(benchmark), factor, benchmark.bytes_per_step,
              "once" if benchmark.time_stepped else "each-step")
    return " ".join(map(str, fields))
