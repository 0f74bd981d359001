"""What a benchmark is, the ways each is built, and the targets they are held to."""

import enum
from dataclasses import dataclass, replace
from pathlib import Path

STENCILS = Path(__file__).resolve().parent.parent / "stencils"
FLOAT_TOLERANCE = 1e-4
# Serial code can be dozens of times slower than a blocked nest, so it makes one call in this many.
SERIAL_CALL_INTERVAL = 16


@dataclass(frozen=True)
class Targets:
    speed_ratio: float = 0.95
    """Least speed of looplift without copies, relative to plain OpenMP."""
    time_stepped_ratio: float = 2.5
    """The same for the geometric mean of the time-stepped stencils beyond the cache."""
    apart_ratio: float = 0.9
    """Least speed of a stencil whose sweeps are in another file, relative to one file."""
    queue_nanoseconds: float = 1000.0
    polly_ratio: float = 1.0
    """The geometric mean of the whole suite, relative to Polly, must be above this."""
    bytes_ratio: float = 1.05
    """Most that a translation may move, relative to hand-placed mappings."""
    compile_factor: float = 2.0
    compile_slack_seconds: float = 0.1
    """Translation may take `compile_factor` times as long as compiling, plus this."""
    cxx_compile_factor: float = 1.5
    """The same for C++, with nothing added."""
    peak_megabytes: float = 400.0
    launch_nanoseconds: float = 100.0
    """Most that instrumentation may add to a launch while it is switched off."""
    profiling_ratio: float = 1.02
    inspection_ratio: float = 1.05
    """Most that 100 steps may take when an inspection finds their sections, relative to extent clauses."""
    scaling_ratio: float = 12.0
    """Most that translating the larger generated region may take, relative to the smaller."""
    survey_ratio: float = 2.0
    """Most that surveying a project may take, relative to compiling it with as many jobs."""
    inferred_ratio: float = 0.95
    """Least speed under --auto, relative to serial: the same, within the noise."""
    mpi_ratio: float = 0.9
    mpi_large_ratio: float = 1.5
    """Least speed of --mpi relative to plain MPI, in the cache and beyond it."""


TARGETS = Targets()


class Precision(enum.StrEnum):
    """The C type behind `real`."""

    FLOAT = "float"
    DOUBLE = "double"

    @property
    def bytes(self) -> int:
        return 4 if self is Precision.FLOAT else 8

    @property
    def flag(self) -> str:
        return f"-DREAL={self}"


class Scale(enum.StrEnum):
    LARGE = "large"
    SMALL = "small"

    @property
    def description(self) -> str:
        return "beyond the cache" if self is Scale.LARGE else "in the cache"


@dataclass(frozen=True)
class Benchmark:
    """A folder of STENCILS at one precision and size.

    The folder has main.c and a solver in the file of each Variant. serial.c may have its loops in
    kernels.c.
    """

    name: str
    description: str
    axes: int
    values_held: int
    """For each point, summed over all grids."""
    size: int
    steps: int
    precision: Precision = Precision.DOUBLE
    scale: Scale = Scale.LARGE
    values_moved: int = 0
    """The fewest reads and writes of memory for each point and step, if every sweep starts from memory."""
    time_stepped: bool = True
    """Otherwise main.c makes the same call once for each step, and the result does not depend on their number."""
    double_tolerance: float = 1e-10

    @property
    def label(self) -> str:
        return f"{self.name}-{self.precision}-{self.scale}"

    @property
    def folder(self) -> Path:
        return STENCILS / self.name

    @property
    def annotated_source(self) -> Path:
        return self.folder / "serial.c"

    @property
    def tolerance(self) -> float:
        """How far a checksum may be from the serial one, relative to the array's norm."""
        return FLOAT_TOLERANCE if self.precision is Precision.FLOAT else self.double_tolerance

    @property
    def mebibytes(self) -> float:
        return float(self.values_held * self.precision.bytes * self.size**self.axes) / 2**20

    @property
    def bytes_per_step(self) -> int:
        return int(self.values_moved * self.precision.bytes * self.size**self.axes)

    def has(self, variant: "Variant") -> bool:
        return (self.folder / variant.solver).exists()

    def tiny(self) -> "Benchmark":
        """Odd numbers leave vector remainders, and end with swapped pointers."""
        return replace(self, size=37, steps=5)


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
    flags: tuple[str, ...] = ()
    max_steps: int | None = None
    """For a variant that is slow, and whose steps all cost the same."""
    options: tuple[str, ...] = ()
    """For looplift."""

    def steps(self, benchmark: Benchmark) -> int:
        if self.runtime is Runtime.NONE and not benchmark.time_stepped:
            return max(1, benchmark.steps // SERIAL_CALL_INTERVAL)
        return min(benchmark.steps, self.max_steps or benchmark.steps)


SERIAL = Variant("serial", "serial", "serial.c", Runtime.NONE)
OPENMP = Variant("openmp", "plain OpenMP", "openmp.c", Runtime.THREADS)
LOOPLIFT = Variant("looplift", "looplift", "serial.c", Runtime.THREADS, translated=True)
TUNED = Variant("tuned", "looplift tuned", "serial.c", Runtime.THREADS, translated=True)
# Polly calls GCC's OpenMP interface, which the libomp of the other variants also provides.
POLLY = Variant("polly", "Polly", "serial.c", Runtime.THREADS, flags=("-mllvm", "-polly", "-mllvm", "-polly-parallel"))
LOOPLIFT_DEVICE = Variant(
    "looplift_device", "looplift+copies", "serial.c", Runtime.DEVICE, translated=True
)
COLLAPSE = Variant("collapse", "always-collapse", "collapse.c", Runtime.DEVICE, max_steps=2)
MAPPED = Variant("mapped", "hand-mapped", "mapped.c", Runtime.DEVICE)
CUDA = Variant("cuda", "plain CUDA", "cuda.cu", Runtime.DEVICE)
TILED_CUDA = Variant("tiled", "time-tiled CUDA", "tiled.cu", Runtime.DEVICE)

SPELLINGS = tuple(
    Variant(key, title, f"{key}.cpp", Runtime.THREADS, translated=True)
    for key, title in (("pointers", "pointers"), ("vectors", "vectors"), ("grid", "grid class"))
)
