"""Times each stencil with its sweeps in another file, where only a chain can tile them."""

import re
import shutil
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import median

from .process import progress
from .program import Program
from .speed import in_turns
from .suite import LOOPLIFT, Benchmark, Scale
from .toolchain import Toolchain

APART = replace(LOOPLIFT, key="apart", title="sweeps in another file")
QUEUED = replace(APART, key="queued", flags=("-DLOOPLIFT_CHAIN_BYTES=0",))
QUEUED_STEPS = 500_000
# In serial.c, a sweep is a nest one level inside the time loop.
_SWEEP = re.compile(r"^(?:    double (?P<sum>\w+) = 0;\n)?    for .*\n(?:\n?      .*\n)+", re.M)


@dataclass(frozen=True)
class Chains:
    ratios: dict[str, dict[Scale, float]]
    """The speed over that of the same stencil in one file."""
    nanoseconds_per_launch: float | None
    """To queue a launch of one point, and to run it."""


def _split(benchmark: Benchmark, folder: Path) -> list[Path]:
    """Writes serial.c as two files. Each sweep becomes a function, which takes what the solver does."""
    start, parameters, body = re.split(r"^void solve\((.*?)\) \{\n", benchmark.annotated_source.read_text(),
                                       flags=re.M | re.S)
    arguments = ", ".join(re.findall(r"(\w+)\)?(?:\[\w+\])*(?:,|$)", parameters))
    heads: list[str] = []
    functions: list[str] = []

    def outline(sweep: re.Match[str]) -> str:
        total, name = sweep["sum"], f"sweep{len(heads)}"
        heads.append(f"{'double' if total else 'void'} {name}(int t, {parameters})")
        functions.append(f"{heads[-1]} {{\n{sweep[0]}{f'return {total};' if total else ''}}}\n")
        return f"    {f'double {total} = ' if total else ''}{name}(t, {arguments});\n"

    steps = _SWEEP.sub(outline, body)
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    (folder / "steps.c").write_text('#include "solver.h"\n' + "".join(f"{head};\n" for head in heads)
                                    + f"void solve({parameters}) {{\n{steps}")
    (folder / "sweeps.c").write_text(start + "".join(functions))
    return [folder / "steps.c", folder / "sweeps.c"]


def measure_chains(benchmarks: list[Benchmark], toolchain: Toolchain, rounds: int, quick: bool,
                   scratch: Path) -> Chains:
    ratios: dict[str, dict[Scale, float]] = {}
    nanoseconds = None
    for name in dict.fromkeys(b.name for b in benchmarks):
        progress(f"chains: {name}")
        sizes = [b for b in benchmarks if b.name == name]
        solver = _split(sizes[0], scratch / "apart")
        pair = (Program(toolchain.build(sizes[0], LOOPLIFT, scratch), LOOPLIFT),
                Program(toolchain.build(sizes[0], APART, scratch, solver=solver), APART))
        ratios[name] = {b.scale: median(one / two for one, two in in_turns(b, pair, rounds)) for b in sizes}
        if name == "advect2d":
            queued = Program(toolchain.build(sizes[0], QUEUED, scratch, solver=solver), QUEUED)
            point = replace(sizes[0], size=3, steps=1000 if quick else QUEUED_STEPS)
            nanoseconds = 1e9 * median(time for _, time in in_turns(point, (pair[0], queued), rounds)) / point.steps
    return Chains(ratios, nanoseconds)
