"""Checks what the tuner adds to a translation: each variant, and saving and restoring a kernel's data."""
import re
from pathlib import Path

import strict_device
from strict_device import Failure, call

from .checking import FLAGS, Checker, Verdict
from .program import Program

NOTHING_TO_TUNE = re.compile("there is no kernel to tune|no kernel that can be tuned was launched")


class TuningChecker(Checker):
    """Runs a different variant at each launch, tunes online, and then tunes against the serial loops."""

    def __init__(self, looplift: str, folder: Path) -> None:
        super().__init__(looplift, folder)
        self._options = ["--variants"]
        self._device += strict_device.runtime_flags(looplift)
        self._environments = [{**strict_device.ENVIRONMENT, "LOOPLIFT_TUNE": mode, "LOOPLIFT_TUNE_BUDGET": "0.3"}
                              for mode in ("rotate", "online")]

    def check(self, program: Program, folder: Path) -> list[Verdict]:
        verdicts = super().check(program, folder)
        # No GPU is needed for the shapes that suit any.
        target = "cpu" if program.target == "cpu" else "portable"
        tuned = call([self._looplift, "tune", folder / program.file_name, *self._objects(program),
                      *program.options, f"--target={target}",
                      f"--tuning={folder / 'tuning.db'}", f"--args={program.indices[0]}", "--strategy=random",
                      "--evaluations=12", "--cache=warm", "--rtol=0", "--atol=0", "--jobs=1", "--", "-O1", *FLAGS],
                     {"XDG_CACHE_HOME": str(folder / "cache"), "OMP_WAIT_POLICY": "passive"})
        if tuned.status != 0 and NOTHING_TO_TUNE.search(tuned.stderr):
            return verdicts
        if complaint := re.search("warning: kernel .*|not tuned: .*", tuned.stderr + tuned.stdout):
            raise Failure(f"tune: {complaint[0]}")
        if tuned.status != 0:
            raise Failure(f"tune: {tuned.complaint()}")
        return verdicts
