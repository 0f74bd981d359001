"""Presents the results of a run as JSON."""

import json
from dataclasses import asdict

from .cost import Cost, Scaling
from .results import Results
from .speed import Speed
from .spellings import Spellings
from .suite import SPELLINGS, TARGETS
from .summary import summarise
from .survey import Survey


def as_json(results: Results) -> str:
    scaling = results.scaling
    document = {
        "machine": results.machine,
        "rounds": results.rounds,
        "quick": results.quick,
        "targets": asdict(TARGETS),
        "speed": [_speed_record(speed) for speed in results.speeds],
        "copy_bytes_per_second": results.rooflines,
        "summary": [asdict(figure) for figure in summarise(results.speeds)],
        "registers": [asdict(kernel) for kernel in results.kernels],
        "bytes": [{**asdict(each), "ratio": each.ratio, "meets_target": each.meets_target}
                  for each in results.traffic],
        "spellings": [_spellings_record(problem) for problem in results.spellings],
        "instruments": asdict(results.instruments) if results.instruments else None,
        "chains": asdict(results.chains) if results.chains else None,
        "busy": results.busy,
        "inspection": results.inspection,
        "translation": [_cost_record(cost) for cost in results.costs],
        "scaling": _scaling_record(scaling) if scaling else None,
        "survey": _survey_record(results.survey) if results.survey else None,
        "auto": [{**asdict(each), "meets_target": each.meets_target} for each in results.inferred],
        "ranks": [{**asdict(each), "meets_target": each.meets_target} for each in results.ranks],
        "skipped": results.skipped,
    }
    return json.dumps(document, indent=2)


def _speed_record(speed: Speed) -> dict[str, object]:
    variants = {
        variant.key: {
            "steps": variant.steps(speed.benchmark),
            "seconds_per_step": speed.seconds_per_step(variant),
            "bytes_per_second": speed.bytes_per_second(variant),
            "ratio": speed.ratio(variant),
            "samples": list(samples.values()),
        }
        for variant, samples in speed.samples.items()
    }
    return {
        **asdict(speed.benchmark),
        "variants": variants,
        "on_host": speed.on_host,
        "ratio": speed.ratio(),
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


def _survey_record(survey: Survey) -> dict[str, object]:
    return {**asdict(survey), "ratio": survey.ratio, "meets_target": survey.meets_target}


def _scaling_record(scaling: Scaling) -> dict[str, object]:
    return {**asdict(scaling), "ratio": scaling.ratio, "meets_target": scaling.meets_target}
