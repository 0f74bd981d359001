"""Runs each stencil on the GPU simulator, in CUDA and through looplift, and prints what a step costs there.

The times come from the simulator's model of an H100, which knows nothing of latency. They are not speeds.
So no clock can tune here. "Tuned" is the best by that model of the tuner's variants: its time tiles, or for a
stencil that has none, its flat kernels.
"""

import argparse
import json
import os
import re
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from .catalogue import BENCHMARKS
from .process import BenchmarkError, execute
from .program import Program
from .speed import verify
from .suite import CUDA, LOOPLIFT, SERIAL, TILED_CUDA, TUNED, Benchmark, Precision, Scale, Variant
from .toolchain import COMPILER, sources

ROOT = Path(__file__).resolve().parents[2]
GPUSIM = ROOT / "test/gpusim/gpusim"
L2_BYTES = 50 << 20
BUSY_THREADS = 1 << 20
# Two passes of each time-tiled CUDA version fit in this.
STEPS_OF_TILED_CUDA = 8
SINGLE_STEPS = replace(LOOPLIFT, key="single", title="looplift, single steps", flags=("-DLOOPLIFT_NO_TIME_TILES",))

# The model flatters a kernel with fewer threads than this, or with spills.
LEAST_OCCUPANCY = 0.25
FLAT_SIZES = {"march": "16", "teams": "4096", "threads": "128"}

Kernels = dict[str, dict[str, Any]]


@dataclass(frozen=True)
class Step:
    """One step at the benchmark's full size. Counts are for one point."""

    variant: Variant
    microseconds: float
    dram_bytes: float
    instructions: float
    registers: int
    occupancy: float
    spills: bool
    config: str = ""


@dataclass(frozen=True)
class Subject:
    """A benchmark on a GPU that is `shrink` times smaller, with a grid to match."""

    full: Benchmark
    shrink: float
    looplift: Path
    scratch: Path
    tunes: bool

    @property
    def size(self) -> int:
        return int(round(self.full.size / self.shrink ** (1 / self.full.axes)))

    def _looplift(self, *arguments: str | Path) -> str:
        return execute([self.looplift, *arguments, "--target=sm_90", self.full.annotated_source, "--",
                        "-O3", self.full.precision.flag, "-lm"]).stdout

    def _build(self, variant: Variant, *options: str) -> Path:
        program = self.scratch / f"{self.full.name}-{variant.key}"
        main, solver = sources(self.full, variant)
        flags = ["-O3", self.full.precision.flag, f"-I{self.full.folder}", "-o", str(program)]
        if variant is SERIAL:
            execute([COMPILER, main, solver, *flags, "-lm"])
        elif variant.translated:
            translated = program.with_suffix(".c")
            self._looplift(*options, "-o", translated)
            execute([GPUSIM, "cc", main, translated, *flags, *variant.flags, "-lm",
                     f"-DLOOPLIFT_BUSY_THREADS={int(BUSY_THREADS / self.shrink)}"])
        else:
            execute([COMPILER, "-O3", self.full.precision.flag, "-c", main, "-o", program.with_suffix(".o")])
            execute([GPUSIM, "cc", program.with_suffix(".o"), solver, *flags])
        return program

    def _depth(self) -> int:
        """The steps that looplift takes in a pass."""
        report = json.loads(self._looplift("explain", "--json"))
        return int(max((loop.get("steps", 1) for file in report["files"] for region in file["regions"]
                        for data in region["residencies"] for loop in data.get("time_loops", [])), default=1))

    def _run(self, program: Path, variant: Variant, steps: int, serial: Program) -> Kernels:
        stats = program.with_suffix(".json")
        simulated = Program(program, variant, {},
                            (str(GPUSIM), "run", "--no-races", f"--stats={stats}",
                             f"--l2={int(L2_BYTES / self.shrink)}"))
        verify(self.full, variant, simulated.run(self.size, steps), serial.run(self.size, steps))
        kernels: Kernels = json.loads(stats.read_text())["kernels"]
        return {name: each for name, each in kernels.items() if "_looplift_" not in name}

    def _step(self, variant: Variant, steps: int, serial: Program, *options: str) -> Step:
        """The difference between two runs leaves out what happens once."""
        program = self._build(variant, *options)
        short, long = (self._run(program, variant, count, serial) for count in (1, 1 + steps))

        def each_step(*path: str) -> float:
            def total(kernels: Kernels) -> float:
                return float(sum(each[path[0]][path[1]] if path[1:] else each[path[0]] for each in kernels.values()))
            return (total(long) - total(short)) / steps

        points = self.size ** self.full.axes
        used = [each for name, each in long.items() if each["launches"] > short.get(name, {}).get("launches", 0)]
        launches = each_step("model_seconds", "launch")
        seconds = launches + (each_step("model_seconds", "total") - launches) * self.full.size**self.full.axes / points
        return Step(variant, seconds * 1e6,
                    (each_step("model_dram_read_bytes") + each_step("model_dram_write_bytes")) / points,
                    32 * each_step("model_issue_slots") / points, max(each["registers"] for each in used),
                    min(each["occupancy"] for each in used), any(each["spill_store_bytes"] for each in used))

    def _candidates(self, serial: Program) -> list[Step]:
        """Each from a database that names it the winner."""
        database = self.scratch / f"{self.full.name}.tuning"
        self._looplift("tune", sources(self.full, LOOPLIFT)[0], "--compile-only", f"--tuning={database}", "--jobs=1")
        title, *entries = database.read_text().split("\nkernel ")
        entry = next((each for each in entries if "blocks=on" in each), entries[0])
        steps = []
        for listed in re.findall(r'only-compiled config="([^"]*(?:steps=|counter=flat)[^"]*)"', entry):
            if f'default="{listed}"' in entry:
                continue
            choices = dict(each.split("=") for each in listed.split())
            config = " ".join(f"{name}={FLAT_SIZES.get(name, value)}" for name, value in choices.items())
            database.write_text("\n".join([title, "kernel " + "\n".join(entry.split("\n")[:3]),
                                           f'best config="{config}" seconds=1 default=2',
                                           f'correct config="{config}" times=1', "end\n"]))
            if "tuned to" not in self._looplift("explain", f"--tuning={database}"):
                raise BenchmarkError(f"{self.full.name} does not take the configuration '{config}'")
            step = self._step(TUNED, 2 * int(choices.get("steps", 1)), serial, f"--tuning={database}")
            steps.append(replace(step, config=config))
        return [step for step in steps if step.occupancy >= LEAST_OCCUPANCY and not step.spills]

    def steps(self) -> list[Step]:
        serial = Program(self._build(SERIAL), SERIAL)
        depth = self._depth()
        wanted = [(CUDA, 2), *([(TILED_CUDA, STEPS_OF_TILED_CUDA)] if self.full.has(TILED_CUDA) else []),
                  *([(SINGLE_STEPS, 2)] if depth > 1 else []), (LOOPLIFT, 2 * depth)]
        steps = [self._step(variant, count, serial) for variant, count in wanted]
        if self.tunes:
            steps.append(min([replace(steps[-1], variant=TUNED, config="the default"), *self._candidates(serial)],
                             key=lambda step: round(step.microseconds, 1)))
        return steps


def _rows(subject: Subject) -> str:
    steps = subject.steps()
    return "\n".join(
        f"| {subject.full.name} | {step.variant.title}{step.config and f': {step.config}'} "
        f"| {step.microseconds:.1f} | {steps[0].microseconds / step.microseconds:.2f} | {step.dram_bytes:.1f} "
        f"| {step.instructions:.0f} | {step.registers}{', spills' if step.spills else ''} | {step.occupancy:.2f} |"
        for step in steps)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help="only these stencils")
    parser.add_argument("--precision", type=Precision, choices=list(Precision), default=Precision.DOUBLE)
    parser.add_argument("--shrink", type=float, default=16, help="simulate a GPU and a grid this many times smaller, "
                        "and scale the times back (default: 16)")
    parser.add_argument("--no-tune", action="store_true", help="leave out the search, which takes most of the time")
    parser.add_argument("--looplift", type=Path, default=ROOT / "build/bin/looplift")
    options = parser.parse_args()
    known = {each.name: each for each in BENCHMARKS
             if (each.precision, each.scale) == (options.precision, Scale.LARGE) and each.has(CUDA)}
    if unknown := [name for name in options.names if name not in known]:
        parser.error(f"{unknown[0]} is not one of {', '.join(known)}")
    os.environ["LOOPLIFT"] = str(options.looplift)
    print("| Stencil | Version | Modelled µs a step | Over plain CUDA | DRAM bytes a point | Instructions a point "
          "| Registers | Occupancy |\n" + "|---" * 8 + "|", flush=True)
    try:
        with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(os.cpu_count()) as pool:
            for rows in pool.map(_rows, [Subject(known[name], options.shrink, options.looplift, Path(scratch),
                                                 not options.no_tune) for name in options.names or known]):
                print(rows, flush=True)
    except BenchmarkError as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    return 0
