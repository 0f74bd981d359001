"""Runs a command, and measures its time and memory."""

import os
import shlex
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

TIME_LIMIT_SECONDS = 600


class BenchmarkError(Exception):
    """Something that makes the figures worthless. The message is for the user."""


@dataclass(frozen=True)
class Finished:
    stdout: str
    stderr: str
    seconds: float
    peak_megabytes: float


def execute(command: Sequence[str | Path], env: Mapping[str, str] | None = None, cwd: Path | None = None,
            time_limit: float = TIME_LIMIT_SECONDS) -> Finished:
    """Runs `command` with `env` added to the environment. Raises unless it succeeds."""
    words = [str(word) for word in command]
    environment = {**os.environ, **(env or {})}
    with (
        tempfile.TemporaryFile("w+", errors="replace") as out,
        tempfile.TemporaryFile("w+", errors="replace") as err,
    ):
        start = time.perf_counter()
        try:
            child = subprocess.Popen(words, stdout=out, stderr=err, env=environment, cwd=cwd)
        except OSError as error:
            raise BenchmarkError(f"cannot run {words[0]}: {error.strerror}") from error
        watchdog = threading.Timer(time_limit, child.kill)
        watchdog.start()
        try:
            # Unlike Popen.wait, wait4 tells the peak memory of this one child.
            _, status, usage = os.wait4(child.pid, 0)
            seconds = time.perf_counter() - start
        finally:
            watchdog.cancel()
        child.returncode = os.waitstatus_to_exitcode(status)
        out.seek(0)
        err.seek(0)
        finished = Finished(out.read(), err.read(), seconds, usage.ru_maxrss * 1024 / 1e6)
    if child.returncode != 0:
        reason = _describe_failure(child.returncode, seconds, time_limit)
        raise BenchmarkError(f"`{shlex.join(words)}` {reason}\n{finished.stderr}".rstrip())
    return finished


def progress(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def _describe_failure(status: int, seconds: float, time_limit: float) -> str:
    if seconds >= time_limit:
        return f"did not finish in {time_limit:g} s"
    return f"died of signal {-status}" if status < 0 else f"exited with status {status}"
