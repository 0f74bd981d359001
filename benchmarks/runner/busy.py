"""Times the example of `tools/dev demo` against its serial form, while other processes keep cores busy."""

import os
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path
from statistics import median

from .options import ROOT
from .process import BenchmarkError, execute, progress
from .suite import Runtime
from .toolchain import COMPILER, Toolchain

EXAMPLE = ROOT / "examples" / "heat3d" / "heat3d.c"


def measure_busy(toolchain: Toolchain, rounds: int, quick: bool, scratch: Path) -> dict[int, float]:
    """The speed over serial, by the number of other processes. As in the demo, it runs on the CPU device."""
    serial, translated = scratch / "demo-serial", scratch / "demo"
    execute([COMPILER, "-O2", EXAMPLE, "-o", serial])
    execute([toolchain.looplift, "cc", "--target=cpu", COMPILER, "-O2", *toolchain.runtime_flags[Runtime.DEVICE],
             EXAMPLE, "-o", translated])

    def ratio() -> float:
        theirs, ours = (execute([program, *(["30", "20"] if quick else [])], {"OMP_TARGET_OFFLOAD": "MANDATORY"})
                        for program in (serial, translated))
        if theirs.stdout != ours.stdout:
            raise BenchmarkError("busy: the example differs from serial")
        return theirs.seconds / ours.seconds

    cores = len(os.sched_getaffinity(0))
    ratios = {}
    for others in sorted({0, 1, cores, 2 * cores}):
        progress(f"busy: beside {others} other processes")
        with ExitStack() as running:
            for _ in range(others):
                spinner = running.enter_context(subprocess.Popen([sys.executable, "-c", "while True: pass"]))
                running.callback(spinner.kill)
            ratios[others] = median(ratio() for _ in range(rounds))
    return ratios
