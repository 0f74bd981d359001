"""Checks translations with --mpi, on several numbers of ranks."""
from pathlib import Path

import strict_device

from .checking import Checker

RANKS = (1, 2, 3, 5)


class RanksChecker(Checker):
    def __init__(self, looplift: str, folder: Path) -> None:
        super().__init__(looplift, folder)
        self._options = ["--mpi"]
        self._device += strict_device.runtime_flags(looplift, "--mpi")
        self._needs_reasons = False
        # The logs of several ranks would be mixed, so only the run on one has any.
        self._environments = [{**strict_device.ENVIRONMENT, "RANKS": str(ranks),
                               **({"LIBOMPTARGET_INFO": "0"} if ranks > 1 else {})} for ranks in RANKS]

    def _launcher(self, environment: dict[str, str]) -> list[str]:
        return strict_device.mpirun(int(environment["RANKS"])) if "RANKS" in environment else []
