"""Presents the results of a run, as tables or as JSON."""

import json
from dataclasses import asdict, dataclass

from .cost import Cost, Scaling, Usage
from .speed import Speed
from .spellings import Spellings
from .suite import COLLAPSE, LOOPLIFT, LOOPLIFT_DEVICE, OPENMP, SERIAL, SPELLINGS, TARGETS
from .toolchain import COMPILER
from .traffic import Traffic

COLUMNS = (SERIAL, OPENMP, COLLAPSE, LOOPLIFT, LOOPLIFT_DEVICE)
MISS = "!"


@dataclass(frozen=True)
class Results:
    machine: dict[str, str]
    rounds: int
    quick: bool
    speeds: list[Speed]
    traffic: list[Traffic]
    spellings: list[Spellings]
    costs: list[Cost]
    scaling: Scaling | None


def as_text(results: Results) -> str:
    sections = ["\n".join(f"{key + ':':22}{value}" for key, value in results.machine.items())]
    if results.speeds:
        sections += [_problems(results.speeds), _speeds(results.speeds)]
    if results.traffic:
        sections.append(_traffic(results.traffic))
    if results.spellings:
        sections.append(_spellings(results.spellings))
    if results.costs:
        sections.append(_costs(results.costs))
    if results.scaling:
        sections.append(_scaling(results.scaling))
    sections.append(f"Times are medians. Rounds: {results.rounds}. {MISS} marks a missed target.")
    if results.quick:
        sections.append("At the sizes of --quick, the solvers' times say nothing about speed.")
    return "\n\n".join(sections)


def as_json(results: Results) -> str:
    scaling = results.scaling
    document = {
        "machine": results.machine,
        "rounds": results.rounds,
        "quick": results.quick,
        "targets": asdict(TARGETS),
        "speed": [_speed_record(speed) for speed in results.speeds],
        "bytes": [{**asdict(each), "ratio": each.ratio, "meets_target": each.meets_target}
                  for each in results.traffic],
        "spellings": [_spellings_record(problem) for problem in results.spellings],
        "translation": [_cost_record(cost) for cost in results.costs],
        "scaling": _scaling_record(scaling) if scaling else None,
    }
    return json.dumps(document, indent=2)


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


def _problems(speeds: list[Speed]) -> str:
    rows = [["benchmark", "stencil", "grid", "MiB", "steps"]]
    for b in (speed.benchmark for speed in speeds):
        grid = f"{b.size}^{b.axes}"
        rows.append([b.name, b.description, grid, f"{b.mebibytes:.0f}", str(b.steps)])
    return _table(f"Problems ({COLLAPSE.title} runs {COLLAPSE.max_steps} steps)", rows, 2)


def _speeds(speeds: list[Speed]) -> str:
    rows = [["benchmark", *(variant.title for variant in COLUMNS), "ratio", "range"]]
    for speed in speeds:
        times = [f"{1000 * speed.seconds_per_step(variant):.3f}" for variant in COLUMNS]
        ratio = _marked(f"{speed.ratio:.3f}", speed.meets_target)
        spread = f"{min(speed.round_ratios):.2f}-{max(speed.round_ratios):.2f}"
        rows.append([speed.benchmark.name, *times, ratio, spread])
    return (
        f"{_table('Milliseconds per step (every run matched the serial checksums)', rows)}\n"
        f"  {COLLAPSE.title} and {LOOPLIFT_DEVICE.title} run on LLVM's CPU offload device.\n"
        f"  ratio: speed of {LOOPLIFT.title} without copies over {OPENMP.title}, round by round;"
        f" target {TARGETS.speed_ratio:g}."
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


def _scaling(scaling: Scaling) -> str:
    rows = [["nests", "kernels", "looplift s", "looplift MB", "ratio"]]
    ratio = _marked(f"{scaling.ratio:.2f}", scaling.meets_target)
    for region, last in ((scaling.small, ""), (scaling.large, ratio)):
        rows.append([str(region.nests), str(region.kernels), *_usage_cells(region.looplift), last])
    title = f"Translation of generated regions (target: ratio at most {TARGETS.scaling_ratio:g})"
    return _table(title, rows, 0)


def _speed_record(speed: Speed) -> dict[str, object]:
    variants = {
        variant.key: {
            "steps": variant.steps(speed.benchmark),
            "seconds_per_step": speed.seconds_per_step(variant),
            "samples": speed.samples[variant],
        }
        for variant in COLUMNS
    }
    return {
        **asdict(speed.benchmark),
        "variants": variants,
        "ratio": speed.ratio,
        "meets_target": speed.meets_target,
    }


def _spellings_record(problem: Spellings) -> dict[str, object]:
    variants = {
        variant.key: {"samples": problem.samples[variant], "ratio": problem.ratio(variant)}
        for variant in SPELLINGS
    }
    return {**asdict(problem.benchmark), "variants": variants}


def _cost_record(cost: Cost) -> dict[str, object]:
    return {
        **asdict(cost),
        "allowed_seconds": cost.allowed_seconds,
        "meets_time_target": cost.meets_time_target,
        "meets_memory_target": cost.looplift.meets_memory_target,
    }


def _scaling_record(scaling: Scaling) -> dict[str, object]:
    return {**asdict(scaling), "ratio": scaling.ratio, "meets_target": scaling.meets_target}
