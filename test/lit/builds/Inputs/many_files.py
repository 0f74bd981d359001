"""Writes a project of 100 sources into the current folder. Its region calls a kernel in each."""
import json
from pathlib import Path

PARTS = [f"part{number}" for number in range(1, 100)]

for part in PARTS:
    Path(f"{part}.c").write_text(
        f"void {part}(int n, double *a) {{ for (int i = 0; i < n; i++) a[i] += 1; }}\n")
Path("main.c").write_text(
    "".join(f"void {part}(int, double *);\n" for part in PARTS)
    + "void run(int n, double *a) {\n#pragma looplift offload\n  for (int t = 0; t < n; t++) {\n"
    + "".join(f"    {part}(n, a);\n" for part in PARTS) + "  }\n}\n")
Path("compile_commands.json").write_text(json.dumps(
    [{"directory": str(Path.cwd()), "file": f"{name}.c", "command": f"cc -c {name}.c"}
     for name in ["main", *PARTS]]))
