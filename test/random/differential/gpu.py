"""Checks the code that a GPU would run, on the simulator."""
import re
from pathlib import Path

import strict_device
from simulator import Simulator

from .checking import Checker
from .program import Program

# A translation leaves a mebibyte for its launches.
CROWDED_BYTES = 2**20 + 20_000


class SimulatorChecker(Checker):
    """Runs each program twice: the second device is so small that many regions have to stay on the host."""

    def __init__(self, looplift: str, folder: Path) -> None:
        super().__init__(looplift, folder)
        simulator = Simulator.find(looplift)
        self._device = simulator.flags
        self._environments = [simulator.environment]
        self._crowded = {**simulator.environment, "GPUSIM_MEMORY": str(CROWDED_BYTES)}

    def _source(self, program: Program) -> str:
        """A GPU's maths library may differ in the last bit, and results are compared by their bits."""
        return re.sub(r"\b(?:std::)?(?:sin|cos|tanh|atan)\(", "squashed(", program.source())

    def _target(self, program: Program) -> str:
        return "portable" if program.target == "portable" else "sm_90"

    def _environments_for(self, program: Program) -> list[dict[str, str]]:
        """A portable translation does not ask for room."""
        return [*self._environments, *([self._crowded] if self._target(program) == "sm_90" else [])]


class RotatingChecker(SimulatorChecker):
    """Builds the tuner's variants in, and runs another one at each launch."""

    def __init__(self, looplift: str, folder: Path) -> None:
        super().__init__(looplift, folder)
        self._options = ["--variants"]
        self._device = [*self._device, *strict_device.runtime_flags(looplift)]

    def _environments_for(self, program: Program) -> list[dict[str, str]]:
        return [{**each, "LOOPLIFT_TUNE": "rotate"} for each in self._environments]
