"""Usage: interrupt.py SIGNAL DATABASE COMMAND...

Sends the signal to a tuner once its database has three times in it. Then checks that the tuner has
died of it, and that the program which it was measuring has ended too.
"""
import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path


def wait_until(what: str, holds: Callable[[], bool]) -> None:
    deadline = time.monotonic() + 120
    while not holds():
        if time.monotonic() > deadline:
            sys.exit(f"gave up waiting until {what}")
        time.sleep(0.01)


def is_running(process: int) -> bool:
    try:
        return Path(f"/proc/{process}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False


def main() -> None:
    number, database = signal.Signals[sys.argv[1]], Path(sys.argv[2])
    # A shell that runs tests in the background has them ignore Ctrl-C.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    tuner = subprocess.Popen(sys.argv[3:], stdin=subprocess.DEVNULL)
    wait_until("there are results", lambda: database.exists() and database.read_text().count(" times=") >= 3)
    children = Path(f"/proc/{tuner.pid}/task/{tuner.pid}/children")
    programs = list(map(int, children.read_text().split())) if children.exists() else []
    os.kill(tuner.pid, number)
    if tuner.wait() != -number:
        sys.exit(f"the tuner ended with {tuner.returncode}")
    wait_until("the program has ended", lambda: not any(map(is_running, programs)))


if __name__ == "__main__":
    main()
