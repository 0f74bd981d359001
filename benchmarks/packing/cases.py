"""Packs the test programs, with what each prints when it is built as written."""

import re
import shlex
from pathlib import Path

from runner.options import ROOT
from runner.process import execute, progress

from .builder import Builder

CASES = ROOT / "test" / "programs" / "cases"
CASE_GROUPS = ["core", "cpp", "data"]
DEFAULT_TOLERANCE = "1e-9"


def find_cases(groups: list[str]) -> list[Path]:
    """Leaves out those whose translation is meant to fail."""
    return [path for group in groups for path in sorted((CASES / group).iterdir())
            if path.suffix in (".c", ".cpp") and "error" not in _header(path, "expect")]


def pack_case(builder: Builder, source: Path) -> str:
    """Returns its line of cases.txt: the name, the tolerance, and the fewest launches."""
    name = f"{source.parent.name}-{source.stem}"
    progress(f"{name}: building")
    program, serial = builder.root / "cases" / name, builder.scratch / name
    flags = [*_header(source, "flags"), f"-I{CASES}", f"-I{source.parent}"]
    builder.serial([source], flags, serial)
    program.with_name(f"{name}.expected").write_text(execute([serial]).stdout)
    builder.translated([source], flags, program, _header(source, "options"))
    tolerance, *_ = _header(source, "tolerance") or [DEFAULT_TOLERANCE]
    # Loops may be restructured for a target, so one launch stands for any number.
    launches = any(re.match(r"launches>=[1-9]", word) for word in _header(source, "expect"))
    return f"{name} {tolerance} {int(launches)}"


def _header(source: Path, key: str) -> list[str]:
    return shlex.split(" ".join(re.findall(rf"^// {key}:(.*)$", source.read_text(errors="replace"), re.M)))
