"""Runs a built benchmark, and reads what it and the offload runtime print."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from .process import BenchmarkError, Finished, execute
from .suite import Benchmark, Runtime, Variant

WARM_UP_FUNCTION = "start_offload_runtime"
LOG_LAUNCHES = {"LIBOMPTARGET_INFO": "16"}
LOG_COPIES = {"LIBOMPTARGET_INFO": "32"}


@dataclass(frozen=True)
class Checksum:
    signed_sum: float
    norm: float

    def matches(self, expected: "Checksum", tolerance: float) -> bool:
        """A NaN matches nothing."""
        allowed = tolerance * expected.norm
        return (
            abs(self.signed_sum - expected.signed_sum) <= allowed
            and abs(self.norm - expected.norm) <= allowed
        )


@dataclass(frozen=True)
class Outcome:
    seconds: float
    checksums: dict[str, Checksum]


@dataclass(frozen=True)
class Moved:
    to_device: int
    from_device: int

    @property
    def total(self) -> int:
        return self.to_device + self.from_device


@dataclass(frozen=True)
class Program:
    path: Path
    variant: Variant
    environment: dict[str, str] = field(default_factory=dict)
    launcher: tuple[str, ...] = ()

    def run(self, size: int, steps: int) -> Outcome:
        return self._outcome(self._execute(size, steps, {}).stdout)

    def run_counting(self, size: int, steps: int) -> tuple[Outcome, Moved]:
        """Also adds up the copies in the offload runtime's log."""
        finished = self._execute(size, steps, LOG_COPIES)
        return self._outcome(finished.stdout), Moved(*(
            sum(map(int, re.findall(rf"Copying data from {way},.*?Size=(\d+)", finished.stderr)))
            for way in ("host to device", "device to host")))

    def _outcome(self, output: str) -> Outcome:
        seconds = re.search(r"^seconds (\S+)$", output, re.M)
        checksums = {
            name: Checksum(float(signed_sum), float(norm))
            for name, signed_sum, norm in re.findall(r"^checksum (\S+) (\S+) (\S+)$", output, re.M)
        }
        if not seconds or not checksums:
            raise BenchmarkError(f"{self.path.name} printed no time or no checksum:\n{output}")
        return Outcome(float(seconds[1]), checksums)

    def count_launches(self, benchmark: Benchmark) -> int:
        """Counts the solver's kernel launches in the offload runtime's log."""
        log = self._execute(benchmark.size, benchmark.steps, LOG_LAUNCHES).stderr
        kernels = re.findall(r"Launching kernel (\S+)", log)
        return sum(WARM_UP_FUNCTION not in kernel for kernel in kernels)

    def _execute(self, size: int, steps: int, env: dict[str, str]) -> Finished:
        # Without MANDATORY, a device that fails to start falls back on the host in silence.
        offload = "MANDATORY" if self.variant.runtime is Runtime.DEVICE else "DEFAULT"
        return execute([*self.launcher, self.path, str(size), str(steps)],
                       {"OMP_TARGET_OFFLOAD": offload, **self.environment, **env})
