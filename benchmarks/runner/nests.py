"""Generates a C file whose one region holds any number of varied loop nests."""

import random
from collections.abc import Callable
from functools import partial

COUNTERS = "ijk"
ARRAYS_PER_RANK = 6
RADIUS = 2


def generate_region(nests: int) -> str:
    """The same count gives the same text, and every count has the same mix of kinds."""
    rng = random.Random(0)
    parameters = ",\n".join(
        f"           double {name}{'[n]' * rank}" for rank in (1, 2, 3) for name in _arrays(rank)
    )
    body = "".join(_KINDS[index % len(_KINDS)](rng) for index in range(nests))
    return (
        f"void solve(int n, int steps, double *result,\n{parameters}) {{\n"
        "  double total = 0;\n"
        "#pragma looplift offload\n"
        f"  for (int t = 0; t < steps; t++) {{\n{body}  }}\n"
        "  *result = total;\n"
        "}\n"
    )


def _arrays(rank: int) -> list[str]:
    return [f"{('line', 'plane', 'cube')[rank - 1]}{index}" for index in range(ARRAYS_PER_RANK)]


def _element(array: str, offsets: list[int]) -> str:
    return array + "".join(
        f"[{counter}{offset:+}]" if offset else f"[{counter}]"
        for counter, offset in zip(COUNTERS, offsets)
    )


def _weighted_sum(rng: random.Random, arrays: list[str], rank: int) -> str:
    def term() -> str:
        offsets = [rng.randint(-RADIUS, RADIUS) for _ in range(rank)]
        return f"0.{rng.randint(10, 99)} * {_element(rng.choice(arrays), offsets)}"

    return " + ".join(term() for _ in range(rng.randint(2, 7)))


def _loop(rng: random.Random, counter: str) -> str:
    low, margin = rng.randint(RADIUS, RADIUS + 2), rng.randint(RADIUS + 1, RADIUS + 3)
    upwards = f"for (int {counter} = {low}; {counter} < n - {margin}; {counter}++)"
    strided = f"for (int {counter} = {low}; {counter} <= n - {margin}; {counter} += 2)"
    downwards = f"for (int {counter} = n - {margin}; {counter} >= {low}; {counter}--)"
    return rng.choices([upwards, strided, downwards], weights=[4, 1, 1])[0]


def _nest(rng: random.Random, depth: int, statement: str) -> str:
    lines = [_loop(rng, counter) for counter in COUNTERS[:depth]] + [statement]
    return "".join(f"{'  ' * (level + 2)}{line}\n" for level, line in enumerate(lines))


def _operands(rng: random.Random, rank: int) -> tuple[str, str]:
    """An element to write, and an expression that reads other arrays."""
    output, *inputs = rng.sample(_arrays(rank), 3)
    return _element(output, [0] * rank), _weighted_sum(rng, inputs, rank)


def _stencil(rng: random.Random, rank: int) -> str:
    target, value = _operands(rng, rank)
    return _nest(rng, rank, f"{target} {rng.choice(['=', '+='])} {value};")


def _guarded(rng: random.Random) -> str:
    target, value = _operands(rng, 2)
    condition = rng.choice(["i < j", "(i + j) % 2 == 0", f"{target} > 0"])
    return _nest(rng, 2, f"if ({condition}) {target} = {value};")


def _with_local(rng: random.Random) -> str:
    target, value = _operands(rng, 2)
    return _nest(rng, 2, f"{{ double flux = {value}; {target} -= flux * flux; }}")


def _reduction(rng: random.Random) -> str:
    return _nest(rng, 2, f"total += {_weighted_sum(rng, _arrays(2), 2)};")


def _row_recurrence(rng: random.Random) -> str:
    """Only the outer loop is parallel."""
    output, source = rng.sample(_arrays(2), 2)
    value = _weighted_sum(rng, [source], 2)
    return _nest(rng, 2, f"{output}[i][j] = {output}[i][j - 2] + {value};")


_KINDS: tuple[Callable[[random.Random], str], ...] = (
    partial(_stencil, rank=1),
    partial(_stencil, rank=2),
    partial(_stencil, rank=3),
    _guarded,
    partial(_stencil, rank=2),
    _with_local,
    partial(_stencil, rank=3),
    _reduction,
    partial(_stencil, rank=2),
    _row_recurrence,
)
