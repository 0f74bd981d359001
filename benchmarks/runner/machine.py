"""Describes the hardware and the tools that the figures came from."""

import os
import platform
import re
import shlex

from .process import execute
from .suite import Runtime
from .toolchain import COMPILER, OPTIMISATION, Toolchain


def describe_machine(toolchain: Toolchain) -> dict[str, str]:
    listing = execute(["lscpu"], {"LC_ALL": "C"}).stdout
    cpu = dict(re.findall(r"^\s*([^:\n]+): +(.+)$", listing, re.M))
    caches = [f"{name} {cpu[name]}" for name in ("L2 cache", "L3 cache") if name in cpu]
    settings = [f"{k}={v}" for k, v in sorted(os.environ.items()) if re.match("[OK]MP_", k)]
    return {
        "processor": f"{cpu.get('Model name', 'unknown')} ({platform.machine()})",
        "cpus": str(len(os.sched_getaffinity(0))),
        "caches": ", ".join(caches) or "unknown",
        "load at start": f"{os.getloadavg()[0]:.2f}",
        "compiler": _version(COMPILER),
        "looplift": _version(str(toolchain.looplift)),
        "optimisation": shlex.join(OPTIMISATION),
        "flags without copies": shlex.join(toolchain.runtime_flags[Runtime.THREADS]),
        "flags with copies": shlex.join(toolchain.runtime_flags[Runtime.DEVICE]),
        "OpenMP settings": " ".join(settings) or "defaults",
    }


def _version(tool: str) -> str:
    return execute([tool, "--version"]).stdout.partition("\n")[0]
