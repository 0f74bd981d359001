"""Measures a survey of a generated project against compiling it."""

import json
import os
import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from .process import BenchmarkError, execute, progress
from .suite import TARGETS
from .toolchain import COMPILER

FILES = 200
QUICK_FILES = 6

HEADER = """\
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static inline double total(int n, const double *a) {
  double sum = 0;
  for (int i = 0; i < n * n; i++)
    sum += a[i];
  return sum;
}
"""

# A stencil, a reduction, a recurrence, output, and a time loop that also calls into the next file.
MODULE = """\
#include "project.h"

void relax{next}(int n, const double *from, double *to);

void relax{own}(int n, const double *from, double *to) {{
  for (int i = 1; i < n - 1; i++)
    for (int j = 1; j < n - 1; j++)
      to[i * n + j] = {weight} * (from[(i - 1) * n + j] + from[(i + 1) * n + j] +
                                from[i * n + j - 1] + from[i * n + j + 1]);
}}

double change{own}(int n, const double *a, const double *b) {{
  double largest = 0;
  for (int i = 0; i < n * n; i++)
    largest = fmax(largest, fabs(a[i] - b[i]));
  return largest;
}}

void smooth{own}(int n, double *a) {{
  for (int i = 1; i < n; i++)
    a[i] = {weight} * a[i - 1] + a[i];
}}

void show{own}(int n, const double *a) {{
  for (int i = 0; i < n; i++)
    printf("%g\\n", a[i * n + i]);
}}

double solve{own}(int n, int steps, double *a, double *b) {{
  for (int i = 0; i < n * n; i++)
    a[i] = b[i] = i % 7;
  for (int t = 0; t < steps; t++) {{
    relax{own}(n, a, b);
    relax{next}(n, b, a);
    if (change{own}(n, a, b) < 1e-9)
      break;
  }}
  return total(n, a);
}}
"""


@dataclass(frozen=True)
class Survey:
    files: int
    jobs: int
    loops: int
    offloaded: int
    seconds: float
    compile_seconds: float

    @property
    def ratio(self) -> float:
        return self.seconds / self.compile_seconds

    @property
    def meets_target(self) -> bool:
        return self.ratio <= TARGETS.survey_ratio


def measure_survey(looplift: Path, rounds: int, quick: bool, scratch: Path) -> Survey:
    progress("survey: compiling and surveying")
    project = scratch / "survey"
    commands = generate_project(project, QUICK_FILES if quick else FILES)
    jobs = len(os.sched_getaffinity(0))
    surveys, compilations = [], []
    for _ in range(rounds):
        start = time.perf_counter()
        with ThreadPoolExecutor(jobs) as pool:
            list(pool.map(execute, commands))
        compilations.append(time.perf_counter() - start)
        # Every round is a first survey, with nothing cached.
        shutil.rmtree(project / ".looplift", ignore_errors=True)
        surveys.append(execute([looplift, "explain", "-p", project, "--auto", "--json", f"--jobs={jobs}"]))

    found = json.loads(surveys[-1].stdout)["survey"]
    offloaded = found["totals"]["offloaded"]
    if offloaded == 0:
        raise BenchmarkError("the survey offloaded no loop, so its time means nothing")
    return Survey(len(commands), jobs, len(found["loops"]), offloaded, median(run.seconds for run in surveys),
                  median(compilations))


def generate_project(folder: Path, files: int) -> list[list[str]]:
    """Writes the sources and their compilation database, and returns the commands that compile them."""
    folder.mkdir()
    (folder / "project.h").write_text(HEADER)
    commands = []
    for index in range(files):
        source = folder / f"module{index}.c"
        source.write_text(MODULE.format(own=index, next=(index + 1) % files, weight=f"{0.25 - index / 1e4:.4f}"))
        commands.append([COMPILER, "-O2", "-o", str(source.with_suffix(".o")), "-c", str(source)])
    entries = [{"directory": str(folder), "file": command[-1], "arguments": command} for command in commands]
    (folder / "compile_commands.json").write_text(json.dumps(entries))
    return commands
