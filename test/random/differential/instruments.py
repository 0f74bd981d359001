"""Checks instrumented translations, whose transfers go through the runtime, and that 'check' raises no alarm."""
from pathlib import Path

import strict_device
from strict_device import must

from .checking import FLAGS, Checker, Verdict
from .program import Program


class InstrumentChecker(Checker):
    def __init__(self, looplift: str, folder: Path) -> None:
        super().__init__(looplift, folder)
        self._options = ["--instrument"]
        self._device += strict_device.runtime_flags(looplift)
        self._environments = [{**strict_device.ENVIRONMENT, "LOOPLIFT_FILL": "1"}]

    def check(self, program: Program, folder: Path) -> list[Verdict]:
        verdicts = super().check(program, folder)
        # No GPU is needed for the shapes that suit any.
        target = "cpu" if program.target == "cpu" else "portable"
        must("check", [self._looplift, "check", folder / program.file_name, *self._objects(program), *program.options,
                       f"--target={target}", f"--args={program.indices[0]}", "--", "-O1", *FLAGS, *program.flags],
             {"OMP_WAIT_POLICY": "passive"})
        return verdicts
