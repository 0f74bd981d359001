"""Checks builds with no copies, in which even the smallest problem is run in chains."""
from pathlib import Path

from strict_device import clang_for, must

from .checking import FLAGS, HARNESS, Checker, Verdict, failure_of, run_regions
from .program import Program

# Threads, the bytes past which launches are queued, those of a tile and of a strip, and the order of the parts.
SETTINGS = [(2, 0, 30000, 64, False), (1, 0, 3000, 16, True), (3, 0, 10**6, 4096, True), (1, 0, 100000, 256, False),
            (2, 50000, 10000, 32, True)]


def chain_flags(folder: Path) -> list[str]:
    """Those of a program that takes the sizes of its chains from CHAIN, TILE and STRIP."""
    must("build parts.c", ["clang-19", "-O2", "-c", HARNESS / "parts.c", "-o", folder / "parts.o"])
    return [str(folder / "parts.o"), "-Wl,--wrap=__kmpc_dispatch_init_8,--wrap=__kmpc_dispatch_next_8",
            "-include", str(HARNESS / "parts.h")]


class ChainChecker(Checker):
    """Builds through 'looplift cc', which follows calls into a second file."""

    def __init__(self, looplift: str, folder: Path) -> None:
        super().__init__(looplift, folder)
        self._device = chain_flags(folder)
        self._environments = [{"OMP_NUM_THREADS": str(threads), "OMP_WAIT_POLICY": "passive", "CHAIN": str(chain),
                               "TILE": str(tile), "STRIP": str(strip), **({"REVERSE_PARTS": "1"} if reverses else {})}
                              for threads, chain, tile, strip, reverses in SETTINGS]

    def check(self, program: Program, folder: Path) -> list[Verdict]:
        for name, text in program.files().items():
            (folder / name).write_text(text)
        source, *others = (folder / name for name in program.files())
        serial, = self._build_and_run(program, source, [*map(str, others), "-O0"], [{}])
        executable = folder / "program"
        must("translate and build",
             [self._looplift, "cc", "--target=cpu", "--no-copies", *program.options, clang_for(source), "-w", "-O1",
              *FLAGS, *self._device, source, *others, *self._objects(program), "-lm", "-o", executable])
        runs = [run_regions([executable], program, each) for each in self._environments]
        return [Verdict(index, "parts of a chain" in runs[0][index].log,
                        next(filter(None, (failure_of(serial[index], each[index], True) for each in runs)), None))
                for index in program.indices]
