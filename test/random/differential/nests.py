"""Loop nests: most are parallel while their arrays are separate, and the rest carry dependences."""
import dataclasses
from collections.abc import Callable
from dataclasses import dataclass

from . import indirection, loops, subscripts, sweeps, values
from .model import Array, Context, Idiom, Lines, Row, Scope, braced, indented
from .reductions import reduction
from .scatters import scatter

PARALLEL_SHARE = 0.7


@dataclass(frozen=True)
class Output:
    """The array that a nest writes, and the pointer to its current row if there is one."""

    array: Array
    row: Row | None = None

    def element(self, context: Context, scope: Scope) -> str:
        """An element that no other iteration writes."""
        if self.row:
            column = subscripts.injective(context, self.array, scope.counters[-1], plain=24)
            return values.row_element(context, self.row, column)
        at = subscripts.for_writing(context, scope, self.array)
        return values.target(context, self.array, at)


# Makes the statements of the innermost loop. The scope's arrays are those that the nest only reads.
Body = Callable[[Context, Scope, Output], Lines]


def _assignment(context: Context, scope: Scope, output: Output) -> Lines:
    element, value = output.element(context, scope), values.value(context, scope)
    return [context.dice.weighted([(6, f"{element} = {value};"),
                                   (2, f"{element} = 0.5 * ({element} + {value});"),
                                   (1, f"{element} += sin({value});"),
                                   (1, f"{element} *= cos({value});")])]


def _temporaries(context: Context, scope: Scope, output: Output) -> Lines:
    first = context.define(scope, "double", "t", values.value(context, scope, 1))
    second = context.define(scope, "double", "t",
                            values.value(context, scope.with_scalar(first), 1))
    return [f"{output.element(context, scope)} = 0.5 * ({first} - {second});"]


def _private_array(context: Context, scope: Scope, output: Output) -> Lines:
    dice, taps = context.dice, context.fresh("taps")
    if dice.chance(0.5):
        lines = [f"double {taps}[3];"]
    else:
        lines = []
        context.before.append(f"double {taps}[3] = {{1, 2, 3}};")
        if dice.chance(0.3):
            context.after.append(f'report("{taps}", {taps}[1]);')
    if dice.chance(0.5):
        lines += [f"{taps}[{tap}] = {values.read(context, scope)};" for tap in range(3)]
    else:
        lines += ["for (int tap = 0; tap < 3; tap++)",
                  f"  {taps}[tap] = {values.read(context, scope)} / (1.0 + tap);"]
    mean = f"0.25 * ({taps}[0] - {taps}[2]) + 0.5 * {taps}[1]"
    return [*lines, f"{output.element(context, scope)} = {mean};"]


def _inner_sum(context: Context, scope: Scope, output: Output) -> Lines:
    element, total = output.element(context, scope), context.fresh("dot")
    loop = loops.loop(context, scope, size="6" if len(scope.counters) == 3 else None)
    inner = scope.nested().with_counter(loop.counter)
    term = f"0.125 * (int)(8 * sin({values.value(context, inner, 1)}))"
    if context.dice.chance(0.3):
        return [f"{element} = 0;", *braced(loop.header, [*inner.prelude, f"{element} += {term};"])]
    if context.dice.chance(0.5):
        start = f"double {total} = 0;"
    else:
        start = f"{context.declare('double', total, '9', context.dice.chance(0.5))} = 0;"
    return [start, *braced(loop.header, [*inner.prelude, f"{total} += {term};"]),
            f"{element} = {total};"]


def _table_stencil(context: Context, scope: Scope, output: Output) -> Lines:
    """Averages the neighbours that tables of offsets name."""
    dice = context.dice
    sources = [array for array in scope.arrays if array.rank <= len(scope.counters)]
    if not sources:
        return _assignment(context, scope, output)
    source, taps, total = dice.choice(sources), dice.randint(2, 5), context.fresh("near")
    at = [indirection.offset_table(context, counter, taps, "tap") for counter in scope.counters[-source.rank:]]
    return [f"double {total} = 0;", f"for (int tap = 0; tap < {taps}; tap++)",
            f"  {total} += {values.element(context, source, at)};",
            f"{output.element(context, scope)} = {total} / {taps};"]


def _reduction(context: Context, scope: Scope, output: Output) -> Lines:
    lines = _assignment(context, scope, output) if context.dice.chance(0.5) else []
    for _ in range(context.dice.choice([1, 1, 2])):
        lines += reduction(context, scope)
    return lines


def _neighbours(context: Context, scope: Scope, array: Array, reach: int) -> tuple[str, str]:
    """The current element, and one up to `reach` away along one dimension."""
    here = [subscripts.shifted(counter, reach) for counter in scope.counters]
    there = list(here)
    moved = context.dice.randrange(len(here))
    step = context.dice.choice([-1, 1]) * context.dice.randint(1, reach)
    there[moved] = subscripts.shifted(scope.counters[moved], reach + step)
    return values.target(context, array, here), values.element(context, array, there)


def _red_black(context: Context, scope: Scope, output: Output) -> Lines:
    here, there = _neighbours(context, scope, output.array, reach=1)
    total = " + ".join(counter.name for counter in scope.counters)
    return [f"if (({total}) % 2 == {context.dice.randint(0, 1)})",
            f"  {here} = 0.5 * ({there} + {values.read(context, scope)});"]


def _even_from_odd(context: Context, scope: Scope, output: Output) -> Lines:
    *outer, last = scope.counters
    row = [subscripts.shifted(counter, 0) for counter in outer]
    even = values.target(context, output.array, [*row, subscripts.scaled(last, 0)])
    odd = values.element(context, output.array,
                         [*row, subscripts.scaled(last, context.dice.choice([1, 3]))])
    return [f"{even} = 0.5 * ({odd} - {values.read(context, scope)});"]


def _recurrence(context: Context, scope: Scope, output: Output) -> Lines:
    here, there = _neighbours(context, scope, output.array, reach=context.dice.randint(1, 2))
    return [f"{here} = 0.5 * ({there} + {values.value(context, scope, 1)});"]


def _in_place(context: Context, scope: Scope, output: Output) -> Lines:
    own = dataclasses.replace(scope, arrays=(output.array,), rows=())
    return [f"{output.element(context, scope)} = "
            f"0.5 * ({values.value(context, own, 1)} + {values.read(context, scope)});"]


def _colliding_writes(context: Context, scope: Scope, output: Output) -> Lines:
    at = [subscripts.shifted(counter, 0) for counter in scope.counters]
    dimension = context.dice.randrange(len(at))
    at[dimension] = subscripts.repeating(context, scope, scope.counters[dimension])
    element, value = values.target(context, output.array, at), values.value(context, scope, 1)
    return [context.dice.choice([f"{element} = {value};",
                                 f"{element} = 0.5 * ({element} + {value});"])]


def _carried_scalar(context: Context, scope: Scope, output: Output) -> Lines:
    carry = context.declare("double", context.fresh("carry"), "0.75", context.dice.chance(0.7))
    value, use = values.read(context, scope), f"{output.element(context, scope)} = {carry};"
    return context.dice.weighted([
        (1, [f"{carry} = 0.5 * ({carry} + {value});", use]),
        (1, [use, f"{carry} = {value};"]),
        (1, [f"{carry} += 0.125 * (int)(8 * sin({value}));", use]),
        (1, [f"{carry} = fmax({carry}, {value});", use]),
        (1, [f"if ({scope.counters[-1].name} % 3 == 1)", f"  {carry} = {value};", use]),
        (context.inexact(1), [f"if ({value} > 1)", f"  {carry} = {value};", use]),
    ])


def _search(context: Context, scope: Scope, output: Output) -> Lines:
    return [*_assignment(context, scope, output),
            f"if ({values.rare_condition(context, scope)})", "  break;"]


def _printing(context: Context, scope: Scope, output: Output) -> Lines:
    first = " + ".join(counter.name for counter in scope.counters)
    return [*_assignment(context, scope, output), f"if ({first} < 5)",
            f'  printf("%.17g\\n", 0.0 + {values.read(context, scope)});']


def _choose_body(context: Context) -> Body:
    if context.uses(Idiom.OFFSET_TABLES, 0.5):
        return _table_stencil
    parallel: list[tuple[float, Body]] = [
        (8, _assignment), (2, _temporaries), (1, _private_array), (1.5, _inner_sum),
        (5, _reduction), (1, _red_black), (0.5, _even_from_odd)]
    dependent: list[tuple[float, Body]] = [
        (4, _recurrence), (3, _in_place), (2, _colliding_writes), (3, _carried_scalar),
        (context.inexact(0.7), _search), (0.4, _printing)]
    return context.dice.weighted(parallel if context.dice.chance(PARALLEL_SHARE) else dependent)


def _guard(context: Context, scope: Scope) -> loops.Guard:
    affine = loops.affine_guard(context, scope)
    kind = context.dice.weighted([(5, "affine"), (1, "both"), (context.inexact(3), "data"),
                                  (context.inexact(1), "affine and data")])
    if kind == "affine":
        return affine
    if kind == "both":
        second = loops.affine_guard(context, affine.scope)
        return loops.Guard(f"{affine.holds} && {second.holds}",
                           f"{affine.fails} || {second.fails}", second.scope)
    if kind == "data":
        test = values.condition(context, scope)
        return loops.Guard(test, f"!({test})", scope)
    test = f"{affine.holds} && {values.condition(context, affine.scope)}"
    return loops.Guard(test, f"!({test})", affine.scope)


def _innermost(context: Context, scope: Scope, output: Output, body: Body) -> Lines:
    if not context.dice.chance(0.3):
        return body(context, scope, output)
    guard = _guard(context, scope)
    inner = guard.scope.nested()
    statements = body(context, inner, output)
    if context.dice.chance(0.35):
        return [f"if ({guard.fails})", "  continue;", *inner.prelude, *statements]
    lines = braced(f"if ({guard.holds})", inner.prelude + statements)
    if context.dice.chance(0.25):
        lines += ["else", *indented(reduction(context, scope))]
    return lines


def _between_loops(context: Context, scope: Scope, output: Output) -> tuple[Scope, Output]:
    """Makes the nest imperfect, by definitions in the prelude that the inner loops use."""
    dice, level = context.dice, len(scope.counters)
    if dice.chance(0.12):
        scope = scope.with_scalar(
            context.define(scope, "double", "t", values.value(context, scope, 1)))
    if level + 1 < output.array.rank or not dice.chance(0.15):
        return scope, output
    for array in scope.arrays:
        if array.rank == level + 1 and dice.chance(0.7):
            at = [subscripts.any_for(context, scope, array, counter) for counter in scope.counters]
            row = values.row_pointer(context, scope, array, at, writable=False)
            scope = dataclasses.replace(scope, rows=(*scope.rows, row))
    at = [subscripts.shifted(counter, 0) for counter in scope.counters]
    row = values.row_pointer(context, scope, output.array, at, writable=True)
    return scope, Output(output.array, row)


def _level(context: Context, outer: Scope, output: Output, body: Body, side: Array | None,
           may_be_empty: bool, tiles: list[str] | None = None) -> Lines:
    dice = context.dice
    loop = loops.loop(context, outer, empty=may_be_empty and dice.chance(0.02), tiles=tiles)
    scope = outer.nested().with_counter(loop.counter)
    if len(scope.counters) == output.array.rank:
        statements = _innermost(context, scope, output, body)
        single = len(statements) == 1
    else:
        scope, output = _between_loops(context, scope, output)
        statements = _level(context, scope, output, body, side, may_be_empty, tiles)
        single = True
        if dice.chance(0.05):
            statements += _level(context, scope, output, _assignment, None, may_be_empty=True)
            single = False
    if side and side.rank == len(scope.counters):
        extra = _assignment(context, scope, Output(side))
        statements = extra + statements if dice.chance(0.5) else statements + extra
        single = False
    # The draw comes first because a traced region has no row pointers in its prelude.
    if dice.chance(0.8) and single and not scope.prelude:
        return [loop.header, *indented(statements)]
    return braced(loop.header, scope.prelude + statements)


def nest(context: Context, scope: Scope, may_be_empty: bool) -> Lines:
    """A nest as deep as the array that it writes. Sometimes it writes a second array too."""
    dice = context.dice
    if sweeps.containers(scope) and context.inexact(1) and dice.chance(0.2):
        return sweeps.sweep(context, scope)
    if context.uses(Idiom.INDIRECTION, 0.35):
        return scatter(context, scope)
    array = dice.weighted([(array.rank ** 2, array) for array in scope.arrays])
    others = [other for other in scope.arrays if other != array]
    side = dice.choice(others) if len(others) > 1 and dice.chance(0.25) else None
    inputs = dataclasses.replace(scope, arrays=tuple(other for other in others if other != side),
                                 scalars=(*scope.scalars, *context.results))
    # The loops over tiles either all come first, or each stays with its own loop.
    tiles: list[str] | None = [] if context.uses(Idiom.TILES, 0.7) else None
    lines = _level(context, inputs, Output(array), _choose_body(context), side, may_be_empty, tiles)
    for header in reversed(tiles or []):
        lines = [header, *indented(lines)]
    return lines
