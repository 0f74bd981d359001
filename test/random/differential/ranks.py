"""Checks translations with --mpi, on several grids of ranks."""
from dataclasses import dataclass
from pathlib import Path

import strict_device
from simulator import Simulator

from .checking import Checker
from .gpu import SimulatorChecker
from .program import Program
from .queueing import chain_flags

NEVER = 10**9


@dataclass(frozen=True)
class Job:
    ranks: int
    grid: str = ""
    depth: str = ""
    page: str = ""
    """With 4096, arrays of 64 KiB are paged."""
    queued_past: int = NEVER

    def settings(self) -> dict[str, str]:
        # The logs of several ranks would be mixed, so only the run on one has any.
        return {**({"LIBOMPTARGET_INFO": "0"} if self.ranks > 1 else {}), "RANKS": str(self.ranks),
                "LOOPLIFT_MPI_GRID": self.grid, "LOOPLIFT_MPI_DEPTH": self.depth, "LOOPLIFT_MPI_PAGE": self.page}

    def environment(self) -> dict[str, str]:
        threads = ("KMP_TEAMS_THREAD_LIMIT", "OMP_NUM_TEAMS", "OMP_TEAMS_THREAD_LIMIT", "OMP_NUM_THREADS")
        return {**strict_device.ENVIRONMENT, **dict.fromkeys(threads if self.ranks > 1 else (), "1"), **self.settings(),
                "CHAIN": str(self.queued_past), "TILE": "10000", "STRIP": "64"}


# Inner dimensions have from 8 points on, and stencils reach up to 4, so some blocks are thinner than a halo.
JOBS = [Job(1), Job(2, depth="4", page="4096", queued_past=0), Job(3), Job(4, "2x2", page="4096"),
        Job(5, "1x5", depth="2"), Job(6, "2x1x3", depth="5", queued_past=0), Job(8, "2x2x2", depth="3")]


class RanksChecker(Checker):
    _jobs = JOBS

    def __init__(self, looplift: str, folder: Path) -> None:
        super().__init__(looplift, folder)
        self._options = ["--mpi"]
        self._device += [*chain_flags(folder), *strict_device.runtime_flags(looplift, "--mpi")]
        self._needs_reasons = False
        self._environments = [job.environment() for job in self._jobs]

    def _launcher(self, environment: dict[str, str]) -> list[str]:
        return strict_device.mpirun(int(environment["RANKS"])) if "RANKS" in environment else []

    def _note(self, environment: dict[str, str]) -> str:
        return f" ({self._jobs[self._environments.index(environment)]})"


class SimulatedRanksChecker(RanksChecker, SimulatorChecker):
    """Each rank has a simulated GPU."""

    _jobs = [Job(1), Job(2, page="4096"), Job(3, "1x3"), Job(8, "2x2x2")]

    def __init__(self, looplift: str, folder: Path) -> None:
        super().__init__(looplift, folder)
        simulator = Simulator.find(looplift)
        self._device = [*simulator.flags, *strict_device.runtime_flags(looplift, "--mpi")]
        self._environments = [{**simulator.environment, **job.settings()} for job in self._jobs]

    def _environments_for(self, program: Program) -> list[dict[str, str]]:
        return self._environments
