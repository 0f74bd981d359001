"""Checks a file against the T4 results format 1.0.0, and prints what each result is and has."""
import json
import sys
from pathlib import Path

INVALIDITIES = {"correct", "compile", "runtime", "timeout", "correctness", "constraints"}

document = json.loads(Path(sys.argv[1]).read_text())
assert document["schema_version"] == "1.0.0"
for result in document["results"]:
    assert result["invalidity"] in INVALIDITIES
    assert result["correctness"] == (result["invalidity"] == "correct") == bool(result["times"]["runtimes"])
    assert all(result["times"][name] >= 0 for name in ("compilation_time", "validation", "framework"))
    print(result["invalidity"], *(f"{name}={value}" for name, value in result["configuration"].items()),
          *(f"{each['name']}={each['value']}" for each in result["measurements"]))
