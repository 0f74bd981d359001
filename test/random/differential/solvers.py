"""Programs of whole solvers, built so that even small sizes need many tiles and launches."""
import re
from dataclasses import dataclass
from itertools import groupby

from . import restructured, steps, threads
from .model import Lines, braced
from .program import Program, owners

SOLVERS_PER_PROGRAM = 10

PRELUDE = """#include <stdio.h>
#include <stdlib.h>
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

    @property
    def _group(self) -> int:
        return self.indices[0] // SOLVERS_PER_PROGRAM

    @property
    def has_main(self) -> bool:
        return True

    def _solver(self, index: int) -> Lines:
        """Defines run<index>()."""
        raise NotImplementedError

    def source(self) -> str:
        """Takes the first index to run as its argument, and marks where each starts, as harness.c does."""
        calls = [f'if (atoi(argv[1]) <= {index}) {{ printf("@begin {index}\\n"); fflush(stdout);'
                 f' fputs("@begin {index}\\n", stderr); run{index}(); fflush(stdout); }}' for index in self.indices]
        lines = [*(["#include <utility>", "#include <vector>"] if self.cpp else []), PRELUDE]
        for index in self.indices:
            lines += ["", f"/* ---- region {index} ---- */", *self._solver(index)]
        return "\n".join([*lines, "", *braced("int main(int argc, char **argv)", calls), ""])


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
        """Only a launch of blocks counts, since one step at a time gives the right answer too. Ranks do not block."""
        lines = owners(translation)
        if "looplift_split_begin" in translation:
            return super().launched(index, translation, log)
        return any(lines[int(number) - 1][0] == index
                   and "looplift_grows" in " ".join(line for _, line in lines[int(number):int(number) + 12])
                   for number in set(re.findall(r"Launching kernel \S+_l(\d+)", log)))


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
            owner == index and re.search(r"looplift_(strip|launch|epoch|there1|panels)|diagnostic push", line)
            for owner, line in owners(translation))


@dataclass(frozen=True)
class Threaded(Solvers):
    @property
    def options(self) -> list[str]:
        return ["--from-omp"]

    def _solver(self, index: int) -> Lines:
        return threads.time_loop(self.seed, index)


def solvers(kind: type[Solvers], seed: int, indices: range) -> list[Program]:
    return [kind(seed, tuple(group)) for _, group in groupby(indices, lambda index: index // SOLVERS_PER_PROGRAM)]
