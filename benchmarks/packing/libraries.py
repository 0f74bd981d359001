"""Packs the shared libraries that the programs load."""

import re
import shutil
from pathlib import Path

from runner.process import BenchmarkError, execute

# The parts of glibc work only with their own loader, so they are kept apart, for a machine whose
# own glibc is too old. The last three are there for the driver.
GLIBC = ("libc.so.6", "libm.so.6", "libdl.so.2", "libpthread.so.0", "librt.so.1")


def pack_libraries(programs: list[Path], root: Path) -> None:
    """The driver's libcuda is opened at run time, and stays that of the other machine."""
    listing = execute(["ldd", *programs], {"LC_ALL": "C"}).stdout
    if missing := re.search(r"(\S+) => not found", listing):
        raise BenchmarkError(f"cannot find {missing[1]}")
    libraries = dict(re.findall(r"^\t(\S+) => (/.*) \(0x", listing, re.M))
    loader = re.findall(r"^\t(/\S+) \(0x", listing, re.M)[0]
    for folder in ("lib", "glibc"):
        (root / folder).mkdir()
    for name, path in libraries.items():
        if name not in GLIBC:
            shutil.copy(path, root / "lib" / name)
    for name in GLIBC:
        shutil.copy(Path(libraries["libc.so.6"]).with_name(name), root / "glibc")
    shutil.copy(loader, root / "glibc" / "ld.so")
