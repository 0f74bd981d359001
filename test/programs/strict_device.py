"""Builds and runs programs on LLVM's CPU offload device, made as strict as a GPU.

tools/strict/StrictDevice.c ends a program whose kernel touches unmapped memory. Launches, copies and mappings
are read from the offload runtime's own log.
"""
import json
import os
import re
import shlex
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

Command = Sequence[str | Path]

# Only there to end a hang; nothing is expected to come near it.
HANG_SECONDS = 300

ENVIRONMENT = {
    "OMP_TARGET_OFFLOAD": "MANDATORY",
    "LIBOMPTARGET_INFO": "56",
    "LIBOMPTARGET_MEMORY_MANAGER_THRESHOLD": "0",
    "MALLOC_PERTURB_": "165",
    # Two teams of three threads, however few cores there are, so that races show.
    "KMP_TEAMS_THREAD_LIMIT": "6",
    "OMP_NUM_TEAMS": "2",
    "OMP_TEAMS_THREAD_LIMIT": "3",
    "OMP_NUM_THREADS": "3",
    "OMP_WAIT_POLICY": "passive",
}

MPI_ENVIRONMENT = {"OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1"}

_ACCESS_CALLBACKS = ["instrumentation-with-call-threshold=0", "kernel-mem-intrinsic-prefix",
                     "stack=0", "globals=0"]


class Failure(Exception):
    """A check did not hold. The message is one line for the report."""


@dataclass(frozen=True)
class Outcome:
    """What a command printed, and its exit status: None if it hung, negative for a signal."""

    status: int | None
    stdout: str
    stderr: str

    def complaint(self) -> str:
        """Says how the command failed, with the most telling line that it printed."""
        if self.status is None:
            return f"no end after {HANG_SECONDS} s"
        ending = f"signal {-self.status}" if self.status < 0 else f"exit {self.status}"
        lines = [line for line in self.stderr.splitlines() if " info: " not in line]
        errors = [line for line in lines if re.search("error|ERROR|undefined|Assertion", line)]
        return ": ".join([ending, *(errors[:1] or lines[-1:])])


def call(command: Command, environment: Mapping[str, str] | None = None) -> Outcome:
    """Runs a command with additions to the environment."""
    def text(output: bytes | None) -> str:
        return (output or b"").decode(errors="replace")

    with tempfile.NamedTemporaryFile() as ranks:
        try:
            done = subprocess.run(
                command, stdin=subprocess.DEVNULL, capture_output=True, timeout=HANG_SECONDS,
                env={**os.environ, **MPI_ENVIRONMENT, "LOOPLIFT_VERIFY": "1", "ERRORS_OF_RANKS": ranks.name,
                     **(environment or {})})
        except subprocess.TimeoutExpired as hang:
            return Outcome(None, text(hang.stdout), text(ranks.read()) + text(hang.stderr))
        except OSError as error:
            return Outcome(127, "", f"error: {error}")
        return Outcome(done.returncode, text(done.stdout), text(ranks.read()) + text(done.stderr))


def must(stage: str, command: Command, environment: Mapping[str, str] | None = None) -> Outcome:
    """Like call, but raises a Failure that names the stage unless the command succeeds."""
    outcome = call(command, environment)
    if outcome.status != 0:
        raise Failure(f"{stage}: {outcome.complaint()}")
    return outcome


def clang_for(source: Path) -> str:
    return "clang-19" if source.suffix == ".c" else "clang++-19"


def gcc_for(source: Path) -> str:
    return "gcc" if source.suffix == ".c" else "g++"


def cpu_device() -> list[str]:
    """The flags that put a program on the device as LLVM has it."""
    triple = must("find the CPU device", ["clang-19", "-dumpmachine"]).stdout.strip()
    libdir = must("find LLVM", ["llvm-config-19", "--libdir"]).stdout.strip()
    return ["-fopenmp", f"-fopenmp-targets={triple}", f"-Wl,-rpath,{libdir}"]


def build(folder: Path) -> list[str]:
    """Builds the device into the folder, and returns the flags that put a program on it."""
    source = Path(__file__).resolve().parents[2] / "tools" / "strict" / "StrictDevice.c"
    must("build the strict device",
         ["clang-19", "-O2", "-shared", "-fPIC", source, "-o", folder / "libstrictdevice.so"])
    return [*cpu_device(), "-Xarch_device", "-fsanitize=kernel-address",
            *(word for option in _ACCESS_CALLBACKS for word in ("-mllvm", f"-asan-{option}")),
            f"-L{folder}", "-lstrictdevice", f"-Wl,-rpath,{folder}"]


@dataclass(frozen=True)
class Activity:
    """What the offload runtime did. Copies are in bytes."""

    launches: int
    to_device: int
    from_device: int
    left_mapped: int


def activity(log: str) -> Activity:
    """Reads the standard error of a program that ran under ENVIRONMENT, or a part of it."""
    def moved(way: str) -> int:
        return sum(map(int, re.findall(rf"Copying data from {way},.*?Size=(\d+)", log)))

    helpers = "bare_threads|fits_bare|copy_boxes|device_is_cpu"
    return Activity(
        launches=len(re.findall(rf"Launching kernel (?!\S+_looplift_(?:{helpers}))", log)),
        to_device=moved("host to device"),
        from_device=moved("device to host"),
        left_mapped=log.count("Creating new map entry") - log.count("Removing map entry"))


def runtime_flags(looplift: str, *options: str) -> list[str]:
    return shlex.split(must("find the runtime", [looplift, "flags", "--runtime", *options]).stdout)


def mpi_flags(part: str) -> list[str]:
    """The part is "compile" or "link"."""
    return shlex.split(must("find MPI", ["mpicc", f"--showme:{part}"]).stdout)


def mpirun(ranks: int) -> list[str]:
    """Messages stay in shared memory. The logs go to a file of call(), since mpirun would cut their lines apart."""
    return ["mpirun", "--oversubscribe", "--bind-to", "none", "--mca", "btl", "self,vader",
            "--mca", "mpi_yield_when_idle", "1", "-n", str(ranks),
            "sh", "-c", 'exec "$0" "$@" 2>>"$ERRORS_OF_RANKS"']


def instruments(folder: Path) -> dict[str, str]:
    """The variables that make an instrumented program write a trace into the folder."""
    return {"LOOPLIFT_TRACE": str(folder / "trace.json")}


def check_trace(folder: Path, log: str) -> None:
    """Every block has to be freed, and every launch in the offload runtime's log has to be in some kernel."""
    path = folder / "trace.json"
    kinds = [event.get("cat") for event in json.loads(path.read_text())["traceEvents"]] if path.exists() else []
    if kinds.count("allocate") != kinds.count("free"):
        raise Failure(f"{kinds.count('allocate')} blocks allocated, and {kinds.count('free')} freed")
    if bool(activity(log).launches) != ("kernel" in kinds):
        raise Failure("the trace and the log disagree on whether a kernel ran")


def warnings(diagnostics: str) -> list[tuple[int, str]]:
    """Lists looplift's located warnings as (line, text), without Clang's own about the code."""
    found = re.findall(r"^.*?:(\d+):\d+: warning: (.*)$", diagnostics, re.M)
    return [(int(line), text) for line, text in found if not re.search(r"\[-W[^]]*\]$", text)]
