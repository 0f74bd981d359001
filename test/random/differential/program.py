"""Many regions in one source file, so that starting the compiler does not dominate."""
import re
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path
from typing import ClassVar

import strict_device

from .region import generate, table_name

HARNESS = Path(__file__).resolve().parents[1] / "harness.h"
EVERYDAY_NAMES = ("all array block bytes count data each end first from height how items key known length lock map "
                  "next part range release seen size steps target teams thread to unused value width written").split()
TARGETS = ("portable", "cpu", "sm_90")
_MARKER = re.compile(r"/\* ---- region (\d+) ---- \*/")


@dataclass(frozen=True)
class Program:
    """Regions of one group. The group fixes language and target, so a region alone keeps both."""

    PER_PROGRAM: ClassVar[int] = 50

    seed: int
    indices: tuple[int, ...]

    @property
    def _group(self) -> int:
        return self.indices[0] // self.PER_PROGRAM

    @property
    def cpp(self) -> bool:
        return self._group % 2 == 1

    @property
    def target(self) -> str:
        return TARGETS[self._group % len(TARGETS)]

    @property
    def options(self) -> list[str]:
        """For translating it."""
        return []

    @property
    def flags(self) -> list[str]:
        """For building its translation."""
        return []

    @property
    def has_main(self) -> bool:
        """If not, harness.c runs it."""
        return False

    def launched(self, index: int, translation: str, log: str) -> bool:
        """Whether a region ran the kernels that the program is meant to test."""
        return strict_device.activity(log).launches > 0

    @property
    def file_name(self) -> str:
        first, last = self.indices[0], self.indices[-1]
        regions = f"region{first}" if first == last else f"regions{first}-{last}"
        return f"seed{self.seed}-{regions}.{'cpp' if self.cpp else 'c'}"

    def files(self) -> dict[str, str]:
        """The text of each source, by its name. The one with the regions comes first."""
        return {self.file_name: self.source()}

    def only(self, indices: tuple[int, ...]) -> "Program":
        return replace(self, indices=indices)

    def source(self) -> str:
        headers = ["math.h", "stdio.h", "stdlib.h", "string.h",
                   *(["algorithm", "numeric", "utility"] if self.cpp else [])]
        lines = [f"/* Generated with --seed {self.seed}, for --target={self.target}. */",
                 '#include "harness.h"', *(f"#include <{header}>" for header in headers)]
        if self.cpp:
            lines.append('#include "containers.h"')
        regions = [line for index in self.indices
                   for line in ("", f"/* ---- region {index} ---- */", *generate(self.seed, index, self.cpp))]
        lines += everyday_macros("\n".join(regions), HARNESS) + regions
        tables = "".join(f"&{table_name(index)}, " for index in self.indices)
        lines += ["", f"const struct region *const regions[] = {{{tables}NULL}};"]
        return "\n".join(lines) + "\n"


def everyday_macros(code: str, header: Path) -> list[str]:
    """Macros that are named like the members and the keywords in a translation, where the code leaves a name free."""
    taken = set(re.findall(r"\w+", code + header.read_text()))
    return [f"#define {name} 7" for name in EVERYDAY_NAMES if name not in taken]


def programs(kind: type[Program], seed: int, indices: range) -> list[Program]:
    return [kind(seed, tuple(group)) for _, group in groupby(indices, lambda index: index // kind.PER_PROGRAM)]


def owners(source: str) -> list[tuple[int | None, str]]:
    """Pairs each line of a program, or of its translation, with the region that it belongs to."""
    owner, lines = None, []
    for line in source.split("\n"):
        if marker := _MARKER.match(line):
            owner = int(marker[1])
        lines.append((owner, line))
    return lines
