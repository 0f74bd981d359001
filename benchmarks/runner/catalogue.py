"""The programs, and the sizes that each runs at."""

from dataclasses import replace

from .suite import Benchmark, Precision, Scale

Extents = tuple[int, int, int]
"""The points along an axis in float and in double, and the steps."""


def _timed(name: str, description: str, *, axes: int, held: int, moved: int, large: Extents, small: Extents,
           time_stepped: bool = True) -> list[Benchmark]:
    return [
        Benchmark(name, description, axes, held, size, steps, precision, scale, moved, time_stepped)
        for scale, (*sizes, steps) in ((Scale.LARGE, large), (Scale.SMALL, small))
        for precision, size in zip((Precision.FLOAT, Precision.DOUBLE), sizes)
    ]


# Both precisions take about the same memory: a small problem about 4 MiB, and a large one several
# times a cache of 32 MiB. The steps aim at 0.3 to 0.6 s of plain OpenMP on two cores.
BENCHMARKS = (
    *_timed("jacobi2d", "2-D 5-point, two sweeps", axes=2, held=2, moved=4,
            large=(5900, 4200, 16), small=(700, 500, 3000)),
    *_timed("heat3d", "3-D 7-point", axes=3, held=2, moved=2,
            large=(330, 260, 32), small=(82, 66, 3000)),
    *_timed("wave25", "3-D 25-point wave", axes=3, held=3, moved=4,
            large=(300, 232, 16), small=(72, 56, 2000)),
    *_timed("fdtd2d", "2-D FDTD", axes=2, held=3, moved=6,
            large=(4800, 3400, 28), small=(580, 410, 4000)),
    *_timed("poisson2d", "2-D 5-point with a reduction", axes=2, held=3, moved=3,
            large=(4800, 3400, 32), small=(580, 410, 4000)),
    *_timed("flux2d", "2-D flux chain", axes=2, held=4, moved=2,
            large=(5000, 3600, 40), small=(500, 360, 6000)),
    *_timed("seidel2d", "2-D Gauss-Seidel", axes=2, held=1, moved=2,
            large=(6400, 5000, 20), small=(1000, 700, 1400)),
    *_timed("box27", "3-D 27-point", axes=3, held=2, moved=2,
            large=(330, 260, 20), small=(82, 66, 1400)),
    *_timed("lbm2d", "D2Q9 lattice Boltzmann", axes=2, held=18, moved=18,
            large=(1930, 1370, 24), small=(242, 170, 3000)),
    *_timed("advect2d", "2-D 5-point, levels by t % 2", axes=2, held=2, moved=2,
            large=(5900, 4200, 32), small=(700, 500, 6000)),
    *_timed("columns", "2-D nest in the wrong order", axes=2, held=2, moved=2, time_stepped=False,
            large=(5900, 4200, 32), small=(700, 500, 6000)),
    *_timed("matmul", "matrix product", axes=2, held=3, moved=3, time_stepped=False,
            large=(2600, 2100, 1), small=(540, 420, 128)),
)

PROGRAMS = tuple(dict.fromkeys(benchmark.name for benchmark in BENCHMARKS))

COPIES = tuple(_timed("copy", "threaded copy", axes=1, held=2, moved=2,
                      large=(35_000_000, 17_500_000, 32), small=(500_000, 250_000, 6000)))

# Programs whose loops are in another file than their region. Only their bytes are counted.
ACROSS_FILES = (
    Benchmark("cg", "conjugate gradients", 2, 4, size=1000, steps=50, double_tolerance=1e-7),
    Benchmark("survey", "source, receivers, snapshots", 2, 3, size=1000, steps=100),
)

# One stencil in C++, beyond the cache and within it, where the cost of an access would show.
_SPELLINGS = Benchmark("spellings", Scale.LARGE.description, 3, 2, size=260, steps=50)
SPELLING_PROBLEMS = (
    _SPELLINGS,
    replace(_SPELLINGS, description=Scale.SMALL.description, scale=Scale.SMALL, size=64, steps=4000),
)

# The programs whose GPU kernels are compared with plain CUDA, and the results that each stores for a point.
RESULTS_PER_POINT = {"jacobi2d": 1, "heat3d": 1, "wave25": 1, "lbm2d": 9}
