"""Draws the speeds, relative to plain OpenMP, as a self-contained SVG file."""

import math
from dataclasses import dataclass
from html import escape

from .results import Results
from .speed import Speed
from .suite import LOOPLIFT, OPENMP, POLLY, SERIAL, TUNED, Precision, Scale, Variant

MARGIN = 20
HEADER_HEIGHT = 92
NAME_WIDTH = 84
PLOT_WIDTH = 300
VALUE_WIDTH = 76
PANEL_WIDTH = NAME_WIDTH + PLOT_WIDTH + VALUE_WIDTH
PANEL_PADDING = 64
ROW_HEIGHT = 20
LEGEND_PITCH = 110
LEAST_WIDTH = 720
INK, FAINT, GRID, STRIPE = "#1f2328", "#59636e", "#d8dde3", "#f4f6f8"

# The shapes differ too, so that the chart reads without colour. Later ones are drawn on top.
MARKS = {
    SERIAL: '<path d="M-4-4L4 4M-4 4L4-4" stroke="#6e7781" stroke-width="1.8"/>',
    POLLY: '<path d="M0-5.5L5.5 4.5H-5.5Z" fill="#e69f00"/>',
    LOOPLIFT: '<circle r="4.8" fill="#0072b2"/>',
    TUNED: '<path d="M0-7L7 0L0 7L-7 0Z" fill="none" stroke="#009e73" stroke-width="1.8"/>',
}


@dataclass(frozen=True)
class Axis:
    """A logarithmic axis between two powers of two."""

    low: int
    high: int

    @staticmethod
    def around(ratios: list[float]) -> "Axis":
        return Axis(min(-1, math.floor(math.log2(min(ratios)))), max(1, math.ceil(math.log2(max(ratios)))))

    def place(self, ratio: float) -> float:
        return NAME_WIDTH + PLOT_WIDTH * (math.log2(ratio) - self.low) / (self.high - self.low)

    def ticks(self) -> list[int]:
        stride = math.ceil((self.high - self.low) / 9)
        return [power for power in range(self.low, self.high + 1) if power % stride == 0]


def draw_chart(results: Results) -> str:
    """One panel for each size and precision, and in it one row for each program."""
    speeds = results.speeds
    variants = [variant for variant in MARKS if variant in speeds[0].samples]
    axis = Axis.around([speed.ratio(variant) for speed in speeds for variant in variants])
    scales = [scale for scale in Scale if any(s.benchmark.scale is scale for s in speeds)]
    precisions = [precision for precision in Precision if any(s.benchmark.precision is precision for s in speeds)]
    panel_height = PANEL_PADDING + ROW_HEIGHT * len({speed.benchmark.name for speed in speeds})
    width = max(LEAST_WIDTH, 2 * MARGIN + PANEL_WIDTH * len(precisions))
    height = HEADER_HEIGHT + panel_height * len(scales)

    parts = [f'<rect width="{width}" height="{height}" fill="white"/>', *_header(results, variants)]
    for row, scale in enumerate(scales):
        for column, precision in enumerate(precisions):
            own = [s for s in speeds if (s.benchmark.scale, s.benchmark.precision) == (scale, precision)]
            panel = _panel(f"{scale.description.capitalize()}, {precision}", own, variants, axis)
            parts.append(_moved(MARGIN + column * PANEL_WIDTH, HEADER_HEIGHT + row * panel_height, "\n".join(panel)))
    return "\n".join([
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}"'
        ' role="img" font-family="Helvetica, Arial, sans-serif" font-size="12">',
        f"<title>Speed relative to {OPENMP.title}</title>", *parts, "</svg>\n"])


def _header(results: Results, variants: list[Variant]) -> list[str]:
    machine = f"{results.machine['cpus']} CPUs of {results.machine['processor']}"
    caveat = "Tiny grids: this says nothing about speed." if results.quick else "Further right is faster."
    parts = [
        _text(MARGIN, 28, f"Speed relative to {OPENMP.title}", style='font-size="17" font-weight="bold"'),
        _text(MARGIN, 48, f"{machine}. Logarithmic scale. {caveat}", FAINT),
    ]
    for index, variant in enumerate(variants):
        x = MARGIN + 7 + index * LEGEND_PITCH
        parts += [_moved(x, 70, MARKS[variant]), _text(x + 12, 74, variant.title)]
    return parts


def _panel(title: str, speeds: list[Speed], variants: list[Variant], axis: Axis) -> list[str]:
    top = 22
    bottom = top + ROW_HEIGHT * len(speeds)
    value_x = NAME_WIDTH + PLOT_WIDTH + 12
    parts = [_text(0, 12, title, style='font-weight="bold" font-size="13"'), _text(value_x, 12, LOOPLIFT.title, FAINT)]
    parts += [f'<rect y="{y}" width="{PANEL_WIDTH - 14}" height="{ROW_HEIGHT}" fill="{STRIPE}"/>'
              for y in range(top, bottom, 2 * ROW_HEIGHT)]
    for power in axis.ticks():
        x = axis.place(2.0**power)
        label = str(2**power) if power >= 0 else f"1/{2**-power}"
        parts += [f'<path d="M{x:.1f} {top}V{bottom}" stroke="{GRID if power else INK}"/>',
                  _text(x, bottom + 15, label, FAINT if power else INK, 'text-anchor="middle" font-size="11"')]
    for index, speed in enumerate(speeds):
        y = top + ROW_HEIGHT * (index + 0.5)
        parts.append(_text(4, y + 4, speed.benchmark.name))
        parts += [_moved(axis.place(speed.ratio(variant)), y, MARKS[variant]) for variant in variants]
        parts.append(_text(value_x, y + 4, "on host" if speed.on_host else f"{speed.ratio():.2f}"))
    return parts


def _moved(x: float, y: float, content: str) -> str:
    return f'<g transform="translate({x:.1f} {y:.1f})">{content}</g>'


def _text(x: float, y: float, text: str, colour: str = INK, style: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" fill="{colour}" {style}>{escape(text)}</text>'
