"""Reduces the speeds to the few figures that have targets."""

from dataclasses import dataclass
from statistics import geometric_mean

from .speed import Speed
from .suite import LOOPLIFT, OPENMP, POLLY, TARGETS, TUNED, Scale, Variant


@dataclass(frozen=True)
class Figure:
    title: str
    variant: str
    problems: int
    ratio: float
    target: float
    meets_target: bool


def summarise(speeds: list[Speed]) -> list[Figure]:
    """A program that stays on the host counts like any other."""
    return [figure for variant in (LOOPLIFT, TUNED) if speeds and variant in speeds[0].samples
            for figure in _figures(speeds, variant)]


def _figures(speeds: list[Speed], variant: Variant) -> list[Figure]:
    figures = []
    if stencils := [s for s in speeds if s.benchmark.time_stepped and s.benchmark.scale is Scale.LARGE]:
        mean = geometric_mean(speed.ratio(variant) for speed in stencils)
        figures.append(Figure(f"time-stepped, beyond the cache, over {OPENMP.title}: geometric mean", variant.title,
                              len(stencils), mean, TARGETS.time_stepped_ratio, mean >= TARGETS.time_stepped_ratio))
    worst = min(speeds, key=lambda speed: speed.ratio(variant))
    least = worst.ratio(variant)
    figures.append(Figure(f"all, over {OPENMP.title}: least ({worst.benchmark.label})", variant.title,
                          len(speeds), least, TARGETS.speed_ratio, least >= TARGETS.speed_ratio))
    mean = geometric_mean(speed.ratio(variant, POLLY) for speed in speeds)
    figures.append(Figure(f"all, over {POLLY.title}: geometric mean", variant.title,
                          len(speeds), mean, TARGETS.polly_ratio, mean > TARGETS.polly_ratio))
    return figures
