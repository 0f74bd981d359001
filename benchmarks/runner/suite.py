"""The benchmarks, the ways each is built, and the targets they are held to."""

import enum
from dataclasses import dataclass, replace
from pathlib import Path

STENCILS = Path(__file__).resolve().parent.parent / "stencils"


@dataclass(frozen=True)
class Targets:
    speed_ratio: float = 0.95
    """Least speed of looplift without copies, relative to plain OpenMP."""
    bytes_ratio: float = 1.05
    """Most that a translation may move, relative to hand-placed mappings."""
    compile_factor: float = 2.0
    compile_slack_seconds: float = 0.1
    """Translation may take `compile_factor` times as long as compiling, plus this."""
    cxx_compile_factor: float = 1.5
    """The same for C++, with nothing added."""
    peak_megabytes: float = 400.0
    scaling_ratio: float = 12.0
    """Most that translating the larger generated region may take, relative to the smaller."""


TARGETS = Targets()


@dataclass(frozen=True)
class Benchmark:
    """A folder of STENCILS, with main.c and a solver in the file of each Variant.

    serial.c may have its loops in kernels.c.
    """

    name: str
    description: str
    axes: int
    bytes_per_point: int
    """Summed over all grids."""
    size: int
    steps: int
    tolerance: float = 1e-10
    """How far a checksum may be from the serial one, relative to the array's norm."""

    @property
    def folder(self) -> Path:
        return STENCILS / self.name

    @property
    def annotated_source(self) -> Path:
        return self.folder / "serial.c"

    @property
    def mebibytes(self) -> float:
        return float(self.bytes_per_point * self.size**self.axes) / 2**20

    def tiny(self) -> "Benchmark":
        """Odd numbers leave vector remainders, and end with swapped pointers."""
        return replace(self, size=37, steps=5)


BENCHMARKS = (
    Benchmark("jacobi2d", "2-D 5-point, two sweeps", 2, 16, size=4200, steps=30),
    Benchmark("heat3d", "3-D 7-point", 3, 16, size=260, steps=50),
    Benchmark("wave25", "3-D 25-point wave, float", 3, 12, size=300, steps=20, tolerance=1e-5),
    Benchmark("fdtd2d", "2-D FDTD", 2, 24, size=3400, steps=40),
    Benchmark("poisson2d", "2-D 5-point with a reduction", 2, 24, size=3400, steps=50),
)

# Programs whose loops are in another file than their region. Only their bytes are counted.
ACROSS_FILES = (
    Benchmark("cg", "conjugate gradients", 2, 32, size=1000, steps=50, tolerance=1e-7),
    Benchmark("survey", "source, receivers, snapshots", 2, 24, size=1000, steps=100),
)


class Runtime(enum.Enum):
    NONE = enum.auto()
    THREADS = enum.auto()
    """OpenMP without a device: target regions run on the host's own memory."""
    DEVICE = enum.auto()
    """LLVM's CPU offload device, which has separate memory."""


@dataclass(frozen=True)
class Variant:
    key: str
    title: str
    solver: str
    runtime: Runtime
    translated: bool = False
    max_steps: int | None = None
    """For a variant that is slow, and whose steps all cost the same."""

    def steps(self, benchmark: Benchmark) -> int:
        return min(benchmark.steps, self.max_steps or benchmark.steps)


SERIAL = Variant("serial", "serial", "serial.c", Runtime.NONE)
OPENMP = Variant("openmp", "plain OpenMP", "openmp.c", Runtime.THREADS)
LOOPLIFT = Variant("looplift", "looplift", "serial.c", Runtime.THREADS, translated=True)
LOOPLIFT_DEVICE = Variant(
    "looplift_device", "looplift+copies", "serial.c", Runtime.DEVICE, translated=True
)
COLLAPSE = Variant("collapse", "always-collapse", "collapse.c", Runtime.DEVICE, max_steps=2)
MAPPED = Variant("mapped", "hand-mapped", "mapped.c", Runtime.DEVICE)

# The order of running. OPENMP and LOOPLIFT are neighbours, so that both meet the same noise.
VARIANTS = (SERIAL, OPENMP, LOOPLIFT, LOOPLIFT_DEVICE, COLLAPSE)

# One stencil in C++, beyond the cache and within it, where the cost of an access would show.
SPELLING_PROBLEMS = (
    Benchmark("spellings", "beyond the cache", 3, 16, size=260, steps=50),
    Benchmark("spellings", "in the cache", 3, 16, size=64, steps=4000),
)
SPELLINGS = tuple(
    Variant(key, title, f"{key}.cpp", Runtime.THREADS, translated=True)
    for key, title in (("pointers", "pointers"), ("vectors", "vectors"), ("grid", "grid class"))
)
