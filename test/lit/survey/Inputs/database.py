"""Writes build/compile_commands.json for the sources and flags among its arguments."""
import json
import sys
from pathlib import Path

build = Path("build").absolute()
build.mkdir(exist_ok=True)
flags = [word for word in sys.argv[1:] if word.startswith("-")]
sources = [f"../{word}" for word in sys.argv[1:] if word not in flags]
entries = [{"directory": str(build), "file": path, "arguments": ["cc", *flags, "-c", path]} for path in sources]
(build / "compile_commands.json").write_text(json.dumps(entries))
