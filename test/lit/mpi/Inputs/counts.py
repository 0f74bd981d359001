"""Runs a program on some ranks, and reads what LOOPLIFT_MPI_COUNTS prints."""
import os
import re
import subprocess


def run(ranks: int, *command: object, **settings: object) -> tuple[str, list[dict[str, int]]]:
    """Returns its output, and for each rank a figure by its name."""
    done = subprocess.run(["mpirun", "-n", str(ranks), *map(str, command)], capture_output=True, text=True,
                          env={**os.environ, "LOOPLIFT_MPI_COUNTS": "1",
                               **{f"LOOPLIFT_MPI_{name.upper()}": str(value) for name, value in settings.items()}})
    assert done.returncode == 0, done.stderr
    lines = sorted((int(rank), rest) for rank, rest in re.findall(r"rank (\d+) of \d+: (.*)", done.stderr))
    assert len(lines) == ranks, done.stderr
    return done.stdout, [{name: int(value) for name, value in re.findall(r"([a-z][a-z ]*) (\d+)", rest)}
                         for _, rest in lines]


def serial(*command: object) -> str:
    return subprocess.check_output([*map(str, command)], text=True)
