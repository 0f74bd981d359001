"""Measures what `looplift tune` gains on the CPU device, and records exhaustive searches to replay."""

import argparse
import re
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from .catalogue import BENCHMARKS, PROGRAMS
from .process import BenchmarkError, execute, progress
from .program import Program
from .speed import verify
from .suite import LOOPLIFT_DEVICE, Benchmark, Precision, Scale
from .toolchain import COMPILER, OPTIMISATION, sources

LOOPLIFT = Path(__file__).resolve().parents[2] / "build" / "bin" / "looplift"
LEAST_GAIN_IN_3D = 3.0


@dataclass(frozen=True)
class Subject:
    """A benchmark with the defaults of one target. Those of "portable" collapse every loop."""

    looplift: Path
    benchmark: Benchmark
    target: str

    @property
    def _flags(self) -> list[str]:
        return [*OPTIMISATION, self.benchmark.precision.flag]

    def tune(self, database: Path, *options: str) -> str:
        return execute([self.looplift, "tune", *sources(self.benchmark, LOOPLIFT_DEVICE), f"--target={self.target}",
                        f"--tuning={database}", f"--args={self.benchmark.size} {self.benchmark.steps}", *options,
                        "--", *self._flags]).stdout

    def build(self, program: Path, *options: str) -> Program:
        execute([self.looplift, "cc", f"--target={self.target}", *options, COMPILER,
                 *sources(self.benchmark, LOOPLIFT_DEVICE), *self._flags, "-lm", "-o", program])
        return Program(program, LOOPLIFT_DEVICE)


def _gain(subject: Subject, budget: int, rounds: int, scratch: Path) -> str:
    """One row of the table. The time of a step is a long run less a short one, so mapping is left out."""
    benchmark = subject.benchmark
    database = scratch / f"{benchmark.label}-{subject.target}.db"
    progress(subject.tune(database, f"--budget={budget}"))
    programs = [subject.build(scratch / "default"), subject.build(scratch / "tuned", f"--tuning={database}")]
    if not _has_winner(database):
        return f"{benchmark.name:10} {subject.target:9} keeps its default"
    steps: list[list[float]] = [[], []]
    for index in range(rounds):
        outcomes = []
        for which in (0, 1) if index % 2 == 0 else (1, 0):
            short, long = (programs[which].run(benchmark.size, count) for count in (2, 2 + benchmark.steps))
            steps[which].append((long.seconds - short.seconds) / benchmark.steps)
            outcomes.append(long)
        verify(benchmark, LOOPLIFT_DEVICE, *outcomes)
    gain = median(default / tuned for default, tuned in zip(*steps))
    least = LEAST_GAIN_IN_3D if benchmark.axes == 3 and subject.target == "portable" else 1.0
    return (f"{benchmark.name:10} {subject.target:9} {1000 * median(steps[0]):10.2f} {1000 * median(steps[1]):10.2f}"
            f" {gain:8.2f}{'' if gain >= least else ' !'}")


def _has_winner(database: Path) -> bool:
    pairs = re.findall(r'default=("[^"]*"|\S+) .*\n  best config=("[^"]*"|\S+)', database.read_text())
    return any(default != best for default, best in pairs)


def _record(subject: Subject, passes: int, scratch: Path) -> str:
    """A database of the first kernel, in which a configuration has one time from each pass.

    Each pass is scaled to the first by its median configuration, since the machine's speed drifts.
    """
    found: list[dict[str, float]] = []
    for seed in range(1, passes + 1):
        progress(f"{subject.benchmark.label}: pass {seed} of {passes}")
        database = scratch / f"{subject.benchmark.label}-{seed}.db"
        subject.tune(database, "--strategy=exhaustive", f"--seed={seed}", "--cache=warm", "--jobs=1")
        title, entry, *_ = database.read_text().split("\n\n")
        found.append({config: median(map(float, runs.split(","))) / float(pace or 1) for config, runs, pace
                      in re.findall(r'^  correct config=("[^"]*"|\S+) times=(\S+)(?: pace=(\S+))?', entry, re.M)})
    scales = [median(found[0][config] / seconds for config, seconds in each.items()) for each in found]
    results = [f"  correct config={config} times="
               + ",".join(f"{each[config] * scale:.3g}" for each, scale in zip(found, scales)) for config in found[0]]
    return "\n".join([title, "", *entry.splitlines()[:3], *results, "", "end", ""])


def _parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"of {', '.join(PROGRAMS)} (default: all)")
    parser.add_argument("--looplift", type=Path, default=LOOPLIFT, metavar="PATH")
    parser.add_argument("--start", choices=["portable", "cpu"], default="portable",
                        help="whose defaults to start from; portable always collapses (default: portable)")
    parser.add_argument("--precision", type=Precision, default=Precision.DOUBLE)
    parser.add_argument("--budget", type=int, default=60, metavar="SECONDS")
    parser.add_argument("--repeat", type=int, default=5, metavar="N", help="rounds to time, or passes to record")
    parser.add_argument("--record", type=Path, metavar="FOLDER",
                        help="search the small sizes exhaustively instead, and write the results here")
    options = parser.parse_args()
    if unknown := set(options.names) - set(PROGRAMS):
        parser.error(f"there is no benchmark {', '.join(sorted(unknown))}")
    return options


def main() -> int:
    options = _parse_options()
    scale = Scale.SMALL if options.record else Scale.LARGE
    subjects = [Subject(options.looplift.absolute(), each, options.start) for each in BENCHMARKS
                if each.name in (options.names or PROGRAMS)
                and (each.precision, each.scale) == (options.precision, scale)]
    if not options.record:
        print(f"{'benchmark':10} {'start':9} {'ms a step':>10} {'tuned':>10} {'gain':>8}  (! misses its target)")
    status = 0
    with tempfile.TemporaryDirectory(prefix="looplift-tuning-") as scratch:
        for subject in subjects:
            try:
                if options.record:
                    text = _record(subject, options.repeat, Path(scratch))
                    (options.record / f"{subject.benchmark.name}.tuning").write_text(text)
                else:
                    print(_gain(subject, options.budget, options.repeat, Path(scratch)), flush=True)
            except BenchmarkError as error:
                print(f"error: {error}", file=sys.stderr)
                status = 1
    return status
