"""What heat3d needs under --mpi: memory, which is measured, and time on many GPUs, which is modelled from counts."""

import argparse
import math
import re
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from .options import add_looplift_option, find_looplift
from .process import BenchmarkError, execute, progress
from .ranks import ENVIRONMENT, launcher
from .toolchain import COMPILER

FOLDER = Path(__file__).resolve().parents[1] / "stencils" / "heat3d"
MEMORY_SIDE, MEMORY_STEPS, MEMORY_RANKS, MEMORY_GOAL = 320, 20, 8, 0.3
COUNTED_SIDE, COUNTED_STEPS = 194, (2, 6)
SIDES = (512, 1024, 2048, 4096)

# The model's assumptions, in bytes and seconds.
BYTES_A_POINT, MEMORY_SPEED, NETWORK_SPEED, LINK_SPEED = 16, 2e12, 25e9, 25e9
LATENCY, LAUNCH, BOOKKEEPING_A_MESSAGE = 5e-6, 10e-6, 0.5e-6


@dataclass(frozen=True)
class Step:
    """The most that any rank does in one step."""

    ranks: int
    messages: int
    bytes_sent: float
    launches: int

    def efficiency(self, side: int, is_gpu_aware: bool) -> float:
        compute = BYTES_A_POINT * (side - 2) ** 3 / self.ranks / MEMORY_SPEED
        halos = self.bytes_sent * ((side - 2) / (COUNTED_SIDE - 2)) ** 2
        network = LATENCY + halos / NETWORK_SPEED
        packing = 4 * halos / MEMORY_SPEED
        copies = 0 if is_gpu_aware else 2 * halos / LINK_SPEED
        return compute / (max(compute, network) + packing + copies + self.launches * LAUNCH
                          + self.messages * BOOKKEEPING_A_MESSAGE)


def _counts(program: Path, ranks: int, side: int, steps: int, **settings: str) -> list[dict[str, int]]:
    """What LOOPLIFT_MPI_COUNTS prints, by rank and name."""
    log = execute([*launcher(ranks), program, str(side), str(steps)],
                  {**ENVIRONMENT, "LOOPLIFT_MPI_COUNTS": "1", "OMP_TARGET_OFFLOAD": "MANDATORY", **settings}).stderr
    lines = sorted((int(rank), rest) for rank, rest in re.findall(r"rank (\d+) of \d+: (.*)", log))
    if len(lines) != ranks:
        raise BenchmarkError(f"{len(lines)} of {ranks} ranks printed their counts:\n{log}")
    return [{name: int(value) for name, value in re.findall(r"([a-z][a-z ]*) (\d+)", rest)} for _, rest in lines]


def _build(looplift: Path, main_file: str, program: Path, *options: str) -> Path:
    execute([looplift, "cc", "--target=cpu", "--mpi", *options, COMPILER, "-O2", FOLDER / main_file,
             FOLDER / "serial.c", "-lm", "-o", program])
    return program


def _memory(looplift: Path, scratch: Path) -> str:
    serial = scratch / "serial"
    execute([COMPILER, "-O2", FOLDER / "main.c", FOLDER / "serial.c", "-lm", "-o", serial])
    whole = execute([serial, str(MEMORY_SIDE), str(MEMORY_STEPS)]).peak_megabytes
    lines = [f"Most memory of a rank, for {MEMORY_SIDE}^3 on {MEMORY_RANKS} ranks (target: {MEMORY_GOAL} of serial's "
             f"{whole:.0f} MB)"]
    for title, options in (("on the CPU device", ()), ("with --no-copies", ("--no-copies",))):
        program = _build(looplift, "main.c", scratch / "split", *options)
        counts = _counts(program, MEMORY_RANKS, MEMORY_SIDE, MEMORY_STEPS, OMP_TARGET_OFFLOAD="DEFAULT")
        most = max(each["most host bytes"] for each in counts) / 1e6
        lines.append(f"  {title:20}{most:5.0f} MB  {most / whole:.3f}")
    return "\n".join(lines)


def _count_step(program: Path, ranks: int) -> Step:
    """Faces as large as those of the model get no deep halos. The first step finds its halos on the hosts."""
    progress(f"counting on {ranks} ranks")
    short, long = (_counts(program, ranks, COUNTED_SIDE, steps, LOOPLIFT_MPI_DEPTH="1") for steps in COUNTED_STEPS)

    def most(name: str) -> float:
        return max(b[name] - a[name] for a, b in zip(short, long)) / (COUNTED_STEPS[1] - COUNTED_STEPS[0])

    # A rank whose halos come late takes the most passes.
    passes = max(math.ceil((each["passes"] - 1) / (each["launches"] - 1)) for each in (*short, *long))
    return Step(ranks, round(most("messages")), most("bytes sent"), passes + round(most("packing kernels")))


def _model(looplift: Path, jobs: list[int], scratch: Path) -> str:
    # Without chains, the CPU device takes the same passes as a GPU.
    program = _build(looplift, "counted.c", scratch / "counted", "--keep-loops", "--gpu-aware-mpi")
    steps = [_count_step(program, ranks) for ranks in jobs]
    rows = [("GPUs", [f"{step.ranks}" for step in steps]), ("messages", [f"{step.messages}" for step in steps]),
            (f"bytes at {COUNTED_SIDE}^3", [f"{step.bytes_sent:.0f}" for step in steps]),
            ("launches", [f"{step.launches}" for step in steps])]
    rows += [(f"{side}^3, {'GPU-aware' if is_aware else 'through hosts'}",
              [f"{step.efficiency(side, is_aware):.3f}" for step in steps])
             for is_aware in (True, False) for side in SIDES]
    return "\n".join(["Counts for a step, and the parallel efficiency that a model makes of them",
                      *(f"  {title:24}" + "".join(f"{cell:>9}" for cell in cells) for title, cells in rows)])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add_looplift_option(parser)
    parser.add_argument("--ranks", type=int, nargs="+", default=[2, 8, 64, 256], metavar="N",
                        help="the jobs to count, all on this machine (default: 2 8 64 256)")
    options = parser.parse_args()
    try:
        looplift = find_looplift(options)
        with tempfile.TemporaryDirectory(prefix="looplift-benchmarks-") as scratch:
            print(_memory(looplift, Path(scratch)), _model(looplift, options.ranks, Path(scratch)), sep="\n\n")
    except (BenchmarkError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    return 0
