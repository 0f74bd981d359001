"""Compiles programs for another machine."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from runner.process import execute
from runner.toolchain import COMPILER

CXX_COMPILER = "clang++-19"
CPU_TARGET = "cpu"


@dataclass(frozen=True)
class Builder:
    looplift: Path
    target: str
    variants: bool
    """Whether the benchmarks hold the variants that they are tuned among as they run."""
    nvcc: str | None
    """None for the CPU device."""
    root: Path
    """The folder that becomes the archive."""
    scratch: Path

    def serial(self, sources: Sequence[Path], flags: Sequence[str], program: Path) -> None:
        execute(_command(sources, flags, program))

    def translated(self, sources: Sequence[Path], flags: Sequence[str], program: Path, options: Sequence[str]) -> None:
        execute([self.looplift, "cc", f"--target={self.target}", *options, *_command(sources, flags, program)])


def _command(sources: Sequence[Path], flags: Sequence[str], program: Path) -> list[str | Path]:
    """Without -march=native, since the other machine's processor is unknown."""
    compiler = CXX_COMPILER if any(source.suffix == ".cpp" for source in sources) else COMPILER
    return [compiler, "-O3", *flags, *sources, "-lm", "-o", program]
