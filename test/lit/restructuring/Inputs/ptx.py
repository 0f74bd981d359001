"""Prints one line of facts for each kernel of a PTX file, the bare ones last."""
import re
import sys
from pathlib import Path

SPMD, MADE_SPMD = 2, 3

text = Path(sys.argv[1]).read_text()
kernels = re.findall(r"\.entry (\S+)\((.*?)\n}\n", text, re.S)
for name, body in sorted(kernels, key=lambda kernel: kernel[0] + "_kernel_environment" not in text):
    configuration = re.search(re.escape(name) + r"_kernel_environment\[\d+\] = \{(\d+)", text)
    if re.search("bare_threads|fits_bare", name):
        continue
    facts = {
        **({"spmd": (int(configuration[1]) >> 16 & 0xFF) in (SPMD, MADE_SPMD)} if configuration else {"bare": True}),
        "calls": len(re.findall(r"\bcall", body)),
        "div64": len(re.findall(r"\b(?:div|rem)\.[su]64", body)),
        "loads": len(re.findall(r"\bld(?:\.global)?\.f64", body)),
        "cached": len(re.findall(r"\bld\.global\.nc", body)),
        "shared": len(re.findall(r"\bld\.shared\.f64", body)),
        "atomics": len(re.findall(r"\b(?:atom|red)\.\S*f64", body)),
    }
    print(re.sub(r"^__omp_offloading_\w+?_\w+?_|_l\d+$", "", name), *(f"{k}={int(v)}" for k, v in facts.items()))
