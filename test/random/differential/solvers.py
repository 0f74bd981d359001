"""Programs of whole solvers, built so that even small sizes need many tiles and launches."""
import re
from dataclasses import dataclass
from typing import ClassVar

from . import blocks, chains, combined, hostile, idioms, restructured, stencils, steps, threads
from .model import Lines, braced
from .program import HARNESS, Program, everyday_macros, owners

PRELUDE = """#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
static double *field(long count, int seed) {
  double *p = (double *)malloc(count * sizeof *p);
  for (long i = 0; i < count; i++) p[i] = (i * 7919 + seed * 104729L) % 1009 / 1024.0;
  return p;
}
static void show(const double *p, long count) {
  unsigned long hash = 0;
  for (long i = 0; i < count * 8; i++) hash = hash * 31 + ((const unsigned char *)p)[i];
  printf("%lx\\n", hash);
}"""


@dataclass(frozen=True)
class Solvers(Program):
    """Each prints a hash of all its bytes, so one wrong element shows."""

    PER_PROGRAM: ClassVar[int] = 10

    @property
    def has_main(self) -> bool:
        return True

    def _solver(self, index: int) -> Lines:
        """Defines run<index>()."""
        raise NotImplementedError

    def _prelude(self, code: str) -> Lines:
        return [PRELUDE]

    def source(self) -> str:
        """Takes the first index to run as its argument, and marks where each starts, as harness.c does."""
        calls = [f'if (atoi(argv[1]) <= {index}) {{ printf("@begin {index}\\n"); fflush(stdout);'
                 f' fputs("@begin {index}\\n", stderr); run{index}(); fflush(stdout); }}' for index in self.indices]
        lines = [line for index in self.indices
                 for line in ("", f"/* ---- region {index} ---- */", *self._solver(index))]
        lines += ["", *braced("int main(int argc, char **argv)", calls), ""]
        return "\n".join([*(["#include <utility>", "#include <vector>"] if self.cpp else []),
                          *self._prelude("\n".join(lines)), *lines])


@dataclass(frozen=True)
class TimeLoops(Solvers):
    @property
    def target(self) -> str:
        return "cpu"

    @property
    def flags(self) -> list[str]:
        return [f"-DLOOPLIFT_TILE_BYTES={(2000, 30000, 400000)[self._group % 3]}", "-DLOOPLIFT_ALIGNED_ROW=6"]

    def _solver(self, index: int) -> Lines:
        return steps.time_loop(self.seed, index, self.cpp)

    def launched(self, index: int, translation: str, log: str) -> bool:
        """Only a launch of blocks counts, since one step at a time gives the right answer too.

        Ranks have no such launch, and nor has an inferred region whose sweeps are in functions.
        """
        lines = owners(translation)
        is_inferred = "looplift_gains(" in translation
        if "looplift_split_begin" in translation or (is_inferred and f"stage{index}_" in translation):
            return super().launched(index, translation, log)
        return any(lines[int(number) - 1][0] == index
                   and "looplift_grows" in " ".join(line for _, line in lines[int(number):int(number) + 12])
                   for number in set(re.findall(r"Launching kernel \S+_l(\d+)", log)))


@dataclass(frozen=True)
class Stencils(Solvers):
    @property
    def target(self) -> str:
        return "sm_90"

    @property
    def flags(self) -> list[str]:
        return ["-DLOOPLIFT_LEAST_TILED_BYTES=0"]

    def _solver(self, index: int) -> Lines:
        return stencils.time_loop(self.seed, index, self.cpp)

    def launched(self, index: int, translation: str, log: str) -> bool:
        """Only a pass of several steps counts."""
        lines = owners(translation)
        return any(lines[int(number) - 1][0] == index and "num_teams(looplift_tiles)" in lines[int(number) - 1][1]
                   for number in set(re.findall(r"Launching kernel \S+_l(\d+)", log)))


@dataclass(frozen=True)
class Combined(TimeLoops):
    @property
    def target(self) -> str:
        return ("cpu", "cpu", "sm_90")[self._group % 3]

    def _solver(self, index: int) -> Lines:
        return combined.solver(self.seed, index, self.cpp)

    def launched(self, index: int, translation: str, log: str) -> bool:
        """Only a region that is fused or tiled in time counts, or one in new loops where nothing is tiled in time."""
        is_quiet = "looplift_grows" in translation or "looplift_split_begin" in translation
        signs = "worked out where|" + ("looplift_grows" if is_quiet else "diagnostic push")
        return Solvers.launched(self, index, translation, log) and any(
            owner == index and re.search(signs, line) for owner, line in owners(translation))


@dataclass(frozen=True)
class Chains(TimeLoops):
    def _solver(self, index: int) -> Lines:
        return chains.solver(self.seed, index, self.cpp)

    def source(self) -> str:
        return super().source().replace("int main(", "#ifndef STAGES\nint main(") + "#endif\n"

    def files(self) -> dict[str, str]:
        return {**super().files(), f"stages-{self.file_name}": "#define STAGES\n" + self.source()}


@dataclass(frozen=True)
class Blocks(Solvers):
    """The steps of chains, in one file: periodic edges, faces, flat loops, far reads, probes and sums."""

    def _solver(self, index: int) -> Lines:
        lines = chains.solver(self.seed, index, self.cpp, blocks.STAGES)
        return [line for line in lines if not re.match("#(if|else|endif)", line)]


@dataclass(frozen=True)
class Nests(Solvers):
    @property
    def target(self) -> str:
        return ("cpu", "cpu", "sm_90", "cpu", "sm_90")[self._group % 5]

    @property
    def options(self) -> list[str]:
        return ["--strict-fp"]

    @property
    def flags(self) -> list[str]:
        return [f"-DLOOPLIFT_LAUNCH_POINTS={(150, 700, 100000)[self._group % 3]}", "-DLOOPLIFT_BUSY_THREADS=300",
                "-DLOOPLIFT_TILE_BYTES=30000", "-DLOOPLIFT_ALIGNED_ROW=6"]

    def _solver(self, index: int) -> Lines:
        return restructured.solver(self.seed, index, self.cpp)

    def launched(self, index: int, translation: str, log: str) -> bool:
        """Only a region with loops of looplift's own counts."""
        return super().launched(index, translation, log) and any(
            owner == index and re.search(r"looplift_(strip|launch|epoch|there1|packed)|diagnostic push", line)
            for owner, line in owners(translation))


@dataclass(frozen=True)
class Idioms(Solvers):
    def _prelude(self, code: str) -> Lines:
        return [PRELUDE, idioms.PRELUDE]

    def _solver(self, index: int) -> Lines:
        return idioms.solver(self.seed, index, self.cpp)


@dataclass(frozen=True)
class Threaded(Solvers):
    @property
    def options(self) -> list[str]:
        return ["--from-omp"]

    def _solver(self, index: int) -> Lines:
        return threads.time_loop(self.seed, index)


@dataclass(frozen=True)
class Hostile(Solvers):
    """What a program holds besides its regions changes how they are translated, so programs differ in that too."""

    PER_PROGRAM: ClassVar[int] = 40

    @property
    def target(self) -> str:
        return ("portable", "cpu", "sm_90", "gfx90a")[self._group // 2 % 4]

    @property
    def flags(self) -> list[str]:
        return ["-O2" if self._group % 11 == 0 else "-O0"]

    @property
    def _shares_memory(self) -> bool:
        return self._group % 3 != 2

    def _prelude(self, code: str) -> Lines:
        return [*(["#define SHARES_MEMORY"] if self._shares_memory else []), '#include "hostile.h"',
                *everyday_macros(code, HARNESS.with_name("hostile.h"))]

    def _solver(self, index: int) -> Lines:
        return hostile.solver(self.seed, index, self.cpp, self._shares_memory, self._group % 5 == 1)
