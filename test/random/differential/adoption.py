"""Checks the regions that --auto finds, once the pragmas that mark them are gone."""
import re
from pathlib import Path

from .checking import Checker
from .program import Program


class AutoChecker(Checker):
    def __init__(self, looplift: str, folder: Path) -> None:
        super().__init__(looplift, folder)
        self._options = ["--auto"]
        self._device += ["-DLOOPLIFT_LAUNCH_COST=0", "-DLOOPLIFT_BYTE_COST=0"]
        # A loop that runs once is left alone without a word.
        self._needs_reasons = False

    def _source(self, program: Program) -> str:
        """A pragma with clauses stays, as the program may rely on them."""
        return re.sub(r"^\s*#pragma (looplift offload|scop|endscop)$", "", program.source(), flags=re.M)
