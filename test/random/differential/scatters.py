"""Sums into elements that an index array picks. They collide, and are exact in any order."""
import dataclasses

from . import indirection, loops, values
from .model import Array, Context, Lines, Scope, Subscript, braced


def _bins(context: Context) -> str:
    """Declares an array that holds nothing but such sums, and is printed after the region."""
    dice, name, cells = context.dice, context.fresh("bins"), indirection.cells(context)
    element = context.setting.element
    kind = dice.weighted([(2, "pointer"), (1, "array"), (3 * context.setting.cpp, "vector")])
    if kind == "vector":
        context.before.append(f"std::vector<{element}> {name}({cells}, 2);")
    elif kind == "array":
        context.before.append(f"{element} {name}[INDEX_COUNT] = {{3, 1}};")
    else:
        context.before.append(f"{element} *{name} = ({element} *)zeros({cells});")
        context.extents_stated[name] = f"0:{cells}"
    context.after.append(f'report_cells("{name}", &{name}[0], {cells});')
    return name


def _rounded(context: Context, array: Array) -> Lines:
    """Makes a multiple of 1/8 of each element that can be picked."""
    element = values.target(context, array, [Subscript("cell", ("n",))])
    indirection.state_extent(context, array)
    return [f"for (int cell = 0; cell < {indirection.cells(context)}; cell++)",
            f"  {element} = 0.125 * (int)(8 * {element});"]


def scatter(context: Context, scope: Scope) -> Lines:
    """One statement that adds into new bins, or into an array of the region."""
    dice = context.dice
    candidates = [array for array in scope.arrays if array.rank == 1]
    array = dice.choice(candidates) if candidates and dice.chance(0.6) else None
    inner = dataclasses.replace(scope.nested(), arrays=tuple(other for other in scope.arrays if other != array))
    headers = []
    for _ in range(dice.randint(1, context.setting.depth)):
        loop = loops.loop(context, inner)
        headers.append(loop.header)
        inner = inner.with_counter(loop.counter)
    at = indirection.picked(context, dice.choice(inner.counters))
    element = values.target(context, array, [at]) if array else f"{_bins(context)}[{at.text}]"
    term = f"(int)(8 * sin({values.value(context, inner, 1)}))"
    if context.setting.element != "int":
        term = f"0.125f * {term}"
    lines = [dice.weighted([(4, f"{element} += {term};"), (1, f"{element} -= {term};"),
                            (1, f"{element} = {element} + {term};"), (1, f"{element}++;")])]
    if dice.chance(0.25):
        lines = braced(f"if ({values.condition(context, inner)})", lines)
    lines = inner.prelude + lines
    for header in reversed(headers):
        lines = braced(header, lines)
    return braced("", _rounded(context, array) + lines) if array else lines
