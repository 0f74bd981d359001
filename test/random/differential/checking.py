"""Translates, builds and runs a program, and gives each of its regions a verdict."""
import platform
import re
import tempfile
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path

import strict_device
from strict_device import Failure, call, clang_for, gcc_for, must

from .program import Program, owners

HARNESS = Path(__file__).resolve().parent.parent
FLAGS = ["-ffp-contract=off", f"-I{HARNESS}"]
_SANITIZERS = ["-fsanitize=address,undefined,float-cast-overflow", "-fno-sanitize-recover=all"]


@dataclass(frozen=True)
class Verdict:
    index: int
    launched: bool = False
    failure: str | None = None


@dataclass(frozen=True)
class Run:
    """What one region printed, its part of the runtime's log, and why it did not finish."""

    output: str
    log: str
    failure: str | None


def _sections(stream: str) -> dict[int, str]:
    """Splits a stream at the harness's markers."""
    _, *parts = re.split(r"^@begin (\d+)\n", stream, flags=re.M)
    return dict(zip(map(int, parts[::2]), parts[1::2]))


def run_regions(command: list[str | Path], program: Program, environment: dict[str, str]) -> dict[int, Run]:
    """Runs every region. After a crash, it starts again at the next one."""
    runs: dict[int, Run] = {}
    while remaining := [index for index in program.indices if index not in runs]:
        outcome = call([*command, str(remaining[0])], environment)
        outputs, logs = _sections(outcome.stdout), _sections(outcome.stderr)
        if not outputs:
            raise Failure(f"start the program: {outcome.complaint()}")
        for index, output in outputs.items():
            failed = index == max(outputs) and outcome.status != 0
            runs[index] = Run(output, logs.get(index, ""), outcome.complaint() if failed else None)
    return runs


def _in_last_call(output: str) -> str:
    return "".join(f" in call {number}" for number in re.findall(r"@call (\d+)", output)[-1:])


def _difference(want: str, got: str) -> str | None:
    wanted_lines = want.splitlines()
    for number, (wanted, found) in enumerate(zip_longest(wanted_lines, got.splitlines())):
        if wanted != found:
            where = _in_last_call("\n".join(wanted_lines[:number]))
            return f"WRONG RESULT{where}: '{found}', expected '{wanted}'"
    return None


def failure_of(serial: Run, device: Run, explained: bool) -> str | None:
    activity = strict_device.activity(device.log)
    failure: str | None
    if serial.failure:
        failure = f"the serial program failed{_in_last_call(serial.output)}: {serial.failure}"
    elif device.failure:
        failure = f"failed on the device{_in_last_call(device.output)}: {device.failure}"
    else:
        failure = _difference(serial.output, device.output)
    if not failure and activity.left_mapped > 0:
        failure = f"{activity.left_mapped} mappings left behind"
    if not failure and not activity.launches and not explained:
        failure = "no kernel and no warning"
    return failure


class Checker:
    """Compares programs with their translations on the strict device."""

    def __init__(self, looplift: str, folder: Path) -> None:
        self._looplift = looplift
        self._options: list[str] = []
        self._needs_reasons = True
        self._device = strict_device.build(folder)
        self._environments = [strict_device.ENVIRONMENT]
        self._harness = folder / "harness.o"
        must("build the harness",
             ["clang-19", "-O2", *FLAGS, "-c", HARNESS / "harness.c", "-o", self._harness])

    def _source(self, program: Program) -> str:
        return program.source()

    def _target(self, program: Program) -> str:
        return program.target

    def _environments_for(self, program: Program) -> list[dict[str, str]]:
        return self._environments

    def _launcher(self, environment: dict[str, str]) -> list[str]:
        return []

    def _note(self, environment: dict[str, str]) -> str:
        """Tells the run in that environment from the others."""
        return ""

    def _objects(self, program: Program) -> list[Path]:
        return [] if program.has_main else [self._harness]

    def check(self, program: Program, folder: Path) -> list[Verdict]:
        """Leaves the source and its translation in the folder.

        Raises a Failure if the program as a whole does not translate, build or start.
        """
        source = folder / program.file_name
        translated = source.with_stem(f"{source.stem}-translated")
        source.write_text(self._source(program))
        diagnostics = must("translate", [self._looplift, f"--target={self._target(program)}", *self._options,
                                         *program.options, source, "-o", translated, "--", *FLAGS]).stderr
        if not translated.exists():
            raise Failure("translate: no output file")
        serial, = self._build_and_run(program, source, ["-O0"], [{}])
        devices = self._build_and_run(program, translated, ["-O1", *program.flags, *self._device],
                                      self._environments_for(program))

        # A kernel that never launched is no fault in itself: a guard may have found a dependence.
        lines = owners(source.read_text())
        explained = {lines[line - 1][0] for line, _ in strict_device.warnings(diagnostics)
                     if line <= len(lines)}
        explained |= {owner for owner, line in owners(translated.read_text())
                      if re.search(r"omp target(?! (enter|exit|update|data)\b)", line)}
        if not self._needs_reasons:
            explained = set(program.indices)
        return [Verdict(index, program.launched(index, translated.read_text(), devices[0][index].log),
                        next((failure + self._note(environment)
                              for device, environment in zip(devices, self._environments_for(program))
                              if (failure := failure_of(serial[index], device[index], index in explained))), None))
                for index in program.indices]

    def _build_and_run(self, program: Program, source: Path, flags: list[str],
                       environments: list[dict[str, str]]) -> list[dict[int, Run]]:
        with tempfile.TemporaryDirectory() as work:
            executable = Path(work) / "program"
            must(f"build {source.name}", [clang_for(source), "-w", *FLAGS, source, *self._objects(program),
                                          *flags, "-lm", "-o", executable])
            return [run_regions([*self._launcher(each), executable], program, each) for each in environments]


class AddressChecker(Checker):
    """Host and device are both under AddressSanitizer, so a copy of one byte too many ends the program."""

    def __init__(self, looplift: str, folder: Path) -> None:
        super().__init__(looplift, folder)
        # The device's image is linked like the program, and cannot take the static runtime.
        name = f"libclang_rt.asan-{platform.machine()}.so"
        runtime = Path(must("find AddressSanitizer", ["clang-19", f"--print-file-name={name}"]).stdout.strip())
        self._device = [str(runtime), f"-Wl,-rpath,{runtime.parent}", *strict_device.cpu_device(),
                        "-fsanitize=address", "-fno-sanitize-link-runtime"]
        # The offload runtime keeps memory to the end.
        self._environments = [{**strict_device.ENVIRONMENT, "ASAN_OPTIONS": "detect_leaks=0"}]


class Sanitizer:
    """Checks the generator itself: its serial programs must be free of undefined behaviour."""

    def __init__(self, folder: Path) -> None:
        self._harness = folder / "harness.o"
        must("build the harness", ["gcc", "-O1", *FLAGS, *_SANITIZERS, "-c",
                                   HARNESS / "harness.c", "-o", self._harness])

    def check(self, program: Program, folder: Path) -> list[Verdict]:
        source = folder / program.file_name
        source.write_text(program.source())
        with tempfile.TemporaryDirectory() as work:
            executable = Path(work) / "program"
            must("build", [gcc_for(source), "-w", *FLAGS, *_SANITIZERS, source,
                           *([] if program.has_main else [self._harness]), "-lm", "-o", executable])
            runs = run_regions([executable], program, {"ASAN_OPTIONS": "detect_leaks=0"})
        return [Verdict(index, failure=run.failure) for index, run in runs.items()]
