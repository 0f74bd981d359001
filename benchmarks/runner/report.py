"""Presents the results of a run, as tables."""

from collections.abc import Callable

from .chains import Chains
from .cost import Cost, Scaling, Usage
from .gpu import ARCHITECTURE
from .inferred import Inferred
from .instruments import ENTRIES, Instruments
from .ranks import RANKS, OnRanks
from .registers import Kernel
from .results import Results
from .speed import Speed
from .spellings import Spellings
from .suite import (COLLAPSE, LOOPLIFT, LOOPLIFT_DEVICE, OPENMP, POLLY, SERIAL, SPELLINGS, TARGETS, TUNED, Benchmark,
                    Variant)
from .summary import summarise
from .survey import Survey
from .toolchain import COMPILER
from .traffic import Traffic

COLUMNS = (SERIAL, OPENMP, POLLY, LOOPLIFT, TUNED)
MISS = "!"
PROBLEM_HEADINGS = ["benchmark", "precision", "size"]


def as_text(results: Results) -> str:
    sections = ["\n".join(f"{key + ':':22}{value}" for key, value in results.machine.items())]
    if results.speeds:
        sections += [_problems(results.speeds), _speeds(results.speeds), _bandwidths(results), _summary(results.speeds)]
    if on_device := [speed for speed in results.speeds if COLLAPSE in speed.samples]:
        sections.append(_device_speeds(on_device))
    if results.kernels:
        sections.append(_kernels(results.kernels))
    if results.traffic:
        sections.append(_traffic(results.traffic))
    if results.spellings:
        sections.append(_spellings(results.spellings))
    if results.instruments:
        sections.append(_instruments(results.instruments))
    if results.chains:
        sections.append(_chains(results.chains))
    if results.busy:
        sections.append(_busy(results.busy))
    if results.inspection:
        sections.append(_inspection(results.inspection))
    if results.costs:
        sections.append(_costs(results.costs))
    if results.scaling:
        sections.append(_scaling(results.scaling))
    if results.survey:
        sections.append(_survey(results.survey))
    if results.inferred:
        sections.append(_inferred(results.inferred))
    if results.ranks:
        sections.append(_ranks(results.ranks))
    sections += [f"SKIPPED {part}: {reason}" for part, reason in results.skipped.items()]
    sections.append(f"Times are medians. Rounds: {results.rounds}. {MISS} marks a missed target.")
    if results.quick:
        sections.append("At the sizes of --quick, the solvers' times say nothing about speed.")
    return "\n\n".join(sections)


def _table(title: str, rows: list[list[str]], text_columns: int = 1) -> str:
    widths = [max(map(len, column)) for column in zip(*rows)]
    lines = [
        "  ".join(
            cell.ljust(width) if index < text_columns else cell.rjust(width)
            for index, (cell, width) in enumerate(zip(row, widths))
        )
        for row in rows
    ]
    return "\n".join([title, *(f"  {line.rstrip()}" for line in lines)])


def _marked(figure: str, meets_target: bool) -> str:
    return figure if meets_target else f"{MISS} {figure}"


def _usage_cells(usage: Usage, meets_time_target: bool = True) -> list[str]:
    return [
        _marked(f"{usage.seconds:.3f}", meets_time_target),
        _marked(f"{usage.peak_megabytes:.0f}", usage.meets_memory_target),
    ]


def _problem_cells(benchmark: Benchmark) -> list[str]:
    return [benchmark.name, benchmark.precision, benchmark.scale]


def _columns(speeds: list[Speed]) -> list[Variant]:
    return [variant for variant in COLUMNS if variant in speeds[0].samples]


def _problems(speeds: list[Speed]) -> str:
    rows = [[*PROBLEM_HEADINGS, "program", "time-stepped", "grid", "MiB", "steps"]]
    for b in (speed.benchmark for speed in speeds):
        rows.append([*_problem_cells(b), b.description, "yes" if b.time_stepped else "no", f"{b.size}^{b.axes}",
                     f"{b.mebibytes:.0f}", str(b.steps)])
    return _table("Problems", rows, 5)


def _milliseconds(speed: Speed, variant: Variant) -> str:
    return f"{1000 * speed.seconds_per_step(variant):.3f}"


def _speeds(speeds: list[Speed]) -> str:
    columns = _columns(speeds)
    ratios: dict[str, Callable[[Speed], str]] = {
        "ratio": lambda speed: _marked(f"{speed.ratio():.3f}", speed.meets_target),
        "range": lambda speed: f"{min(speed.round_ratios()):.2f}-{max(speed.round_ratios()):.2f}",
    }
    if TUNED in columns:
        ratios["tuned ratio"] = lambda speed: f"{speed.ratio(TUNED):.3f}"
    rows = [[*PROBLEM_HEADINGS, *(variant.title for variant in columns), *ratios, ""]]
    for speed in speeds:
        rows.append([*_problem_cells(speed.benchmark), *(_milliseconds(speed, variant) for variant in columns),
                     *(cell(speed) for cell in ratios.values()), "stays on the host" if speed.on_host else ""])
    return (
        f"{_table('Milliseconds per step (every run matched the serial checksums)', rows, 3)}\n"
        f"  ratio: speed of {LOOPLIFT.title} without copies over {OPENMP.title}, round by round;"
        f" target {TARGETS.speed_ratio:g}."
    )


def _bandwidths(results: Results) -> str:
    columns = _columns(results.speeds)
    rows = [[*PROBLEM_HEADINGS, "threaded copy", *(variant.title for variant in columns)]]
    for speed in results.speeds:
        figures = [results.rooflines[speed.benchmark.scale], *map(speed.bytes_per_second, columns)]
        rows.append([*_problem_cells(speed.benchmark), *(f"{figure / 1e9:.1f}" for figure in figures)])
    return (
        f"{_table('Effective bandwidth in GB/s, beside the roofline', rows, 3)}\n"
        "  Counted are the values that each sweep must read and write, once each. Temporal blocking can beat the\n"
        "  copy, and so can an update in place, since a copy also fetches the lines that it overwrites."
    )


def _summary(speeds: list[Speed]) -> str:
    rows = [["figure", "variant", "problems", "ratio", "target"]]
    for figure in summarise(speeds):
        rows.append([figure.title, figure.variant, str(figure.problems),
                     _marked(f"{figure.ratio:.3f}", figure.meets_target), f"{figure.target:g}"])
    return _table("Summary of the problems above", rows, 2)


def _device_speeds(speeds: list[Speed]) -> str:
    columns = (OPENMP, COLLAPSE, LOOPLIFT, LOOPLIFT_DEVICE)
    rows = [[*PROBLEM_HEADINGS, *(variant.title for variant in columns)]]
    rows += [[*_problem_cells(speed.benchmark), *(_milliseconds(speed, variant) for variant in columns)]
             for speed in speeds]
    return (
        f"{_table('Milliseconds per step, with and without copies', rows, 3)}\n"
        f"  {COLLAPSE.title} ({COLLAPSE.max_steps} steps) and {LOOPLIFT_DEVICE.title} run on LLVM's CPU offload device."
    )


def _kernels(kernels: list[Kernel]) -> str:
    rows = [["benchmark", "precision", "variant", "kernel", "registers", "spilled bytes", "PTX per point", "SASS"]]
    for k in kernels:
        per_point = "-" if k.instructions_per_point is None else f"{k.instructions_per_point:.1f}"
        rows.append([k.benchmark, k.precision, k.variant, k.name, str(k.registers), str(k.spilled_bytes), per_point,
                     str(k.machine_instructions)])
    return (
        f"{_table(f'Kernels compiled for {ARCHITECTURE}, and not run', rows, 4)}\n"
        "  registers, spilled bytes: from ptxas -v; spills are stores plus loads.\n"
        "  PTX per point: PTX instructions in the innermost loop that stores results (the cheapest, if there are\n"
        "  several; the whole kernel, if none), over the points that one pass stores. Every branch counts, a\n"
        "  division counts as one, and the code around the loop does not count.\n"
        "  SASS: machine instructions in the whole kernel, from the size of its code, with padding."
    )


def _traffic(programs: list[Traffic]) -> str:
    rows = [["benchmark", "hand-mapped in", "out", "looplift in", "out", "ratio"]]
    for each in programs:
        counts = [f"{count:,}" for moved in (each.mapped, each.looplift)
                  for count in (moved.to_device, moved.from_device)]
        rows.append([each.benchmark.name, *counts, _marked(f"{each.ratio:.3f}", each.meets_target)])
    return _table(f"Bytes moved to and from the device (target: ratio at most"
                  f" {TARGETS.bytes_ratio:g})", rows)


def _spellings(problems: list[Spellings]) -> str:
    others = SPELLINGS[1:]
    rows = [["problem", "grid", *(v.title for v in SPELLINGS), *(f"{v.key} ratio" for v in others)]]
    for p in problems:
        times = [f"{1000 * p.seconds_per_step(variant):.3f}" for variant in SPELLINGS]
        ratios = [_marked(f"{p.ratio(v):.3f}", p.meets_target(v)) for v in others]
        rows.append([p.benchmark.description, f"{p.benchmark.size}^3", *times, *ratios])
    return (
        f"{_table('One 3-D stencil in C++, translated, in milliseconds per step', rows)}\n"
        f"  ratio: speed over that with pointers, round by round; target {TARGETS.speed_ratio:g}."
    )


def _instruments(found: Instruments) -> str:
    added, mean = found.nanoseconds_per_launch, found.profiled_mean
    return _table("With --instrument, on the CPU offload device", [
        ["figure", "measured", "target"],
        ["nanoseconds added to a launch, switched off", _marked(f"{added:.1f}", added < TARGETS.launch_nanoseconds),
         f"{TARGETS.launch_nanoseconds:g}"],
        *([f"time with the profile over that without, {name}", f"{ratio:.3f}", ""]
          for name, ratio in found.profiled.items()),
        ["the same, geometric mean", _marked(f"{mean:.3f}", mean < TARGETS.profiling_ratio),
         f"{TARGETS.profiling_ratio:g}"],
        [f"seconds for {ENTRIES} entries of a region over 100 MB, cached", f"{found.cached_seconds:.2f}", ""],
        ["the same, without the cache", f"{found.uncached_seconds:.2f}", ""]])


def _chains(chains: Chains) -> str:
    scales = list(next(iter(chains.ratios.values())))
    table = _table(f"Sweeps in another file, over one file (target: {TARGETS.apart_ratio:g})", [
        ["benchmark", *(scale.description for scale in scales)],
        *([name, *(_marked(f"{ratio:.2f}", ratio >= TARGETS.apart_ratio) for ratio in ratios.values())]
          for name, ratios in chains.ratios.items())])
    cost = chains.nanoseconds_per_launch
    return table if cost is None else (
        f"{table}\nNanoseconds to queue a launch of one point and run it (target: {TARGETS.queue_nanoseconds:g}):"
        f" {_marked(f'{cost:.0f}', cost < TARGETS.queue_nanoseconds)}")


def _busy(ratios: dict[int, float]) -> str:
    return _table("The demo beside processes that spin (target: 1)", [
        ["processes", "speed over serial"],
        *([str(others), _marked(f"{ratio:.2f}", ratio >= 1)] for others, ratio in ratios.items())])


def _inspection(ratio: float) -> str:
    return _table("Sections from an inspection, on the CPU offload device", [
        ["figure", "measured", "target"],
        ["time over that with extent clauses", _marked(f"{ratio:.3f}", ratio < TARGETS.inspection_ratio),
         f"{TARGETS.inspection_ratio:g}"]])


def _costs(costs: list[Cost]) -> str:
    rows = [["benchmark", "looplift s", "looplift MB", "compiler s", "compiler MB", "allowed s"]]
    for cost in costs:
        ours = _usage_cells(cost.looplift, cost.meets_time_target)
        theirs = [f"{cost.compiler.seconds:.3f}", f"{cost.compiler.peak_megabytes:.0f}"]
        rows.append([cost.name, *ours, *theirs, f"{cost.allowed_seconds:.3f}"])
    return _table(
        f"Translation against {COMPILER} -O2 -c (target: at most {TARGETS.compile_factor:g} times"
        f" as long plus {TARGETS.compile_slack_seconds:g} s, or {TARGETS.cxx_compile_factor:g}"
        f" times for C++; under {TARGETS.peak_megabytes:g} MB)",
        rows,
    )


def _survey(survey: Survey) -> str:
    counts = (survey.files, survey.jobs, survey.loops, survey.offloaded)
    rows = [["files", "jobs", "loops", "offloaded", "survey s", "compiler s", "ratio"],
            [*map(str, counts), f"{survey.seconds:.2f}", f"{survey.compile_seconds:.2f}",
             _marked(f"{survey.ratio:.2f}", survey.meets_target)]]
    title = f"Survey of a generated project against {COMPILER} -O2 -c (target: ratio at most {TARGETS.survey_ratio:g})"
    return _table(title, rows, 0)


def _inferred(problems: list[Inferred]) -> str:
    rows = [["benchmark", "side", "steps", *problems[0].ratios]]
    rows += [[each.name, str(each.side), str(each.steps),
              *(_marked(f"{ratio:.2f}", ratio >= TARGETS.inferred_ratio) for ratio in each.ratios.values())]
             for each in problems]
    return _table(f"Speed over serial with --auto and no pragma (target: {TARGETS.inferred_ratio:g})", rows)


def _ranks(problems: list[OnRanks]) -> str:
    rows = [[*PROBLEM_HEADINGS, "plain MPI", "looplift --mpi", "ratio"]]
    rows += [[*_problem_cells(each.benchmark), f"{1000 * each.plain_seconds_per_step:.3f}",
              f"{1000 * each.seconds_per_step:.3f}", _marked(f"{each.ratio:.3f}", each.meets_target)]
             for each in problems]
    return _table(f"Milliseconds per step on {RANKS} ranks of one thread (target: {TARGETS.mpi_large_ratio:g} if large,"
                  f" else {TARGETS.mpi_ratio:g})", rows, 3)


def _scaling(scaling: Scaling) -> str:
    rows = [["nests", "kernels", "looplift s", "looplift MB", "ratio"]]
    ratio = _marked(f"{scaling.ratio:.2f}", scaling.meets_target)
    for region, last in ((scaling.small, ""), (scaling.large, ratio)):
        rows.append([str(region.nests), str(region.kernels), *_usage_cells(region.looplift), last])
    title = f"Translation of generated regions (target: ratio at most {TARGETS.scaling_ratio:g})"
    return _table(title, rows, 0)
