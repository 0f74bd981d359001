"""Compares two logs of the offload runtime, of a short run and of a longer one.

usage: traffic.py SHORT LONG EXTRA_STEPS
Prints what each step more has added in each direction, and the largest copy that it has added.
"""
import re
import sys
from collections import Counter
from pathlib import Path


def copies(path: str, way: str) -> Counter[int]:
    log = Path(path).read_text()
    return Counter(int(size) for size in re.findall(rf"Copying data from {way},.*?Size=(\d+)", log))


def main(short: str, long: str, extra_steps: str) -> None:
    for name, way in (("to", "host to device"), ("from", "device to host")):
        added = copies(long, way) - copies(short, way)
        print(f"{name}: {sum(added.elements()) / int(extra_steps):g} bytes a step, "
              f"at most {max(added, default=0)} at once")


main(*sys.argv[1:])
