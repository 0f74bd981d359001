"""Loops over the whole of a container, by its own bounds or as a range."""
from . import values
from .containers import Container
from .model import Array, Context, Lines, Scope, Subscript, indented, plus


def _statement(context: Context, scope: Scope, array: Array, element: str, operand: str) -> str:
    if context.dice.chance(0.3):
        total = context.declare("double", context.fresh("sum"), "0.5")
        context.results.append(values.bounded(total))
        return f"{total} += 0.125 * (int)(4 * ({element} + {operand}));"
    context.written.add(array)
    return f"{element} = 0.5 * ({operand} - {context.dice.choice([element, '0.3', *scope.scalars])});"


def _by_range(context: Context, scope: Scope, array: Array, layout: Container) -> Lines:
    ranges = [array.name, *["slab", "line"][3 - layout.ranges:]]
    headers = [f"for (auto &{inner} : {outer})" for outer, inner in zip(ranges, [*ranges[1:], "cell"])]
    return [*headers, _statement(context, scope, array, "cell", "cos(1.0 * cell)")]


def _by_bounds(context: Context, scope: Scope, array: Array, layout: Container) -> Lines:
    """Reads a neighbour in an array of the same layout, and so of the same size."""
    dice, counters = context.dice, "xyz"[:layout.loops]
    peers = [other for other in scope.arrays if other.layout == layout]
    source = dice.weighted([(1 if other == array else 8, other) for other in peers])
    headers, neighbour = [], []
    for level, counter in enumerate(counters):
        type_, margin = dice.choice(["int", "size_t"]), int(dice.chance(0.3))
        outer = dice.choice([list(counters[:level]), ["0"] * level])
        bound = layout.bound(dice.choice([array, source]).name, outer)
        test = dice.choice([f"{plus(counter, margin)} < {bound}", f"{counter} < {plus(bound, -margin)}",
                            f"{counter} < {plus(f'({type_}){bound}', -margin)}"])
        headers.append(f"for ({type_} {counter} = {margin}; {test}; ++{counter})")
        neighbour.append(plus(counter, dice.randint(-margin, margin)))
    return [*headers, _statement(context, scope, array, layout.visited(array.name, counters),
                                 layout.visited(source.name, neighbour))]


def containers(scope: Scope) -> list[Array]:
    return [array for array in scope.arrays if isinstance(array.layout, Container)]


def sweep(context: Context, scope: Scope) -> Lines:
    array = context.dice.choice(containers(scope))
    assert isinstance(array.layout, Container)
    context.reach(array, [Subscript(size, (size,)) for size in context.setting.sizes[:array.rank]])
    form = _by_range if array.layout.ranges and context.dice.chance(0.4) else _by_bounds
    *headers, statement = form(context, scope, array, array.layout)
    lines = [statement]
    for header in reversed(headers):
        lines = [header, *indented(lines)]
    return lines
