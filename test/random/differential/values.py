"""Array accesses, expressions and conditions.

No expression is larger than the largest of its operands and a small constant.
"""
from collections.abc import Callable, Sequence

from . import indirection, loops, subscripts
from .containers import RowPointers, View
from .getters import through_getter
from .layouts import Flat
from .model import Array, Context, Idiom, Row, Scope, Subscript


def element(context: Context, array: Array, at: Sequence[Subscript]) -> str:
    """Spells an access, and makes the array large enough for it."""
    context.reach(array, at)
    texts = [subscript.text for subscript in at]
    if not context.traced:
        return array.layout.element(array.name, texts)
    arguments = ", ".join([*array.layout.footprint(texts), "0", "0"][:4])
    return f"(*({context.setting.element} *)touch({array.number}, {arguments}))"


def target(context: Context, array: Array, at: Sequence[Subscript]) -> str:
    """Spells an access that is written."""
    context.written.add(array)
    return element(context, array, at)


def row_pointer(context: Context, scope: Scope, array: Array, at: Sequence[Subscript],
                writable: bool) -> Row:
    """Defines a pointer to a row in the prelude."""
    row = Row(context.fresh("row"), array, tuple(at))
    context.reach(array, at)
    if writable:
        context.written.add(array)
    if not context.traced:
        address = array.layout.row(array.name, [subscript.text for subscript in at])
        qualifier = "" if writable else "const "
        scope.prelude.append(f"{qualifier}{context.setting.element} *{row.name} = {address};")
    return row


def row_element(context: Context, row: Row, column: Subscript) -> str:
    direct = element(context, row.array, [*row.subscripts, column])
    through_row = Flat(1, dereferenced=context.dice.chance(0.2)).element(row.name, [column.text])
    return direct if context.traced else through_row


def read(context: Context, scope: Scope) -> str:
    """Reads an array if the scope has one, and otherwise a counter."""
    dice = context.dice
    if scope.rows and dice.chance(0.6):
        row = dice.choice(scope.rows)
        column = subscripts.any_for(context, scope, row.array, scope.counters[-1])
        return row_element(context, row, column)
    if not scope.arrays:
        return _number(context, scope)
    array = dice.choice(scope.arrays)
    at = subscripts.for_reading(context, scope, array)
    # Nothing can state the extent of a view's private pointer, or of the rows behind a table.
    if scope.counters and not isinstance(array.layout, View) and context.uses(Idiom.INDIRECTION, 0.3):
        dimension = 0 if isinstance(array.layout, RowPointers) else dice.randrange(array.rank)
        at[dimension] = indirection.picked(context, dice.choice(scope.counters))
        indirection.state_extent(context, array)
    direct = element(context, array, at)
    if context.uses(Idiom.GETTERS, 0.4):
        call = through_getter(context, array, [subscript.text for subscript in at])
        return direct if context.traced else call
    return direct


def _number(context: Context, scope: Scope) -> str:
    if scope.counters and context.dice.chance(0.7):
        return f"(0.25 * ({context.dice.choice(scope.counters).name} % 7))"
    return context.dice.choice(["0.3", "1.5", "2.25"])


def _operand(context: Context, scope: Scope) -> str:
    if scope.scalars and context.dice.chance(0.25):
        return context.dice.choice(scope.scalars)
    return _number(context, scope) if context.dice.chance(0.1) else read(context, scope)


def value(context: Context, scope: Scope, depth: int = 2) -> str:
    """An expression that can stand as an operand without parentheses."""
    if depth == 0:
        return _operand(context, scope)
    dice = context.dice

    def part(inner: Scope = scope) -> str:
        return value(context, inner, dice.randrange(depth))

    def guarded() -> str:
        guard = loops.affine_guard(context, scope)
        return f"({guard.holds} ? {part(guard.scope)} : {part()})"

    forms: list[tuple[float, Callable[[], str]]] = [
        (8, lambda: f"(0.5 * ({part()} {dice.choice('+-')} {part()}))"),
        (2, lambda: f"(0.75 * {part()} + 0.1)"),
        (1, lambda: f"({part()} / (1.0 + fabs({part()})))"),
        (1, lambda: f"({part()} * {dice.choice(['sin', 'cos', 'tanh'])}({part()}))"),
        (1, lambda: f"{dice.choice(['fmin', 'fmax'])}({part()}, {part()})"),
        (0.5, lambda: f"sqrt(fabs({part()}))"),
        (bool(scope.counters), guarded),
        (context.inexact(1), lambda: f"({condition(context, scope)} ? {part()} : {part()})"),
    ]
    return dice.weighted(forms)()


def condition(context: Context, scope: Scope) -> str:
    """Tests the data. It holds often, and fails often."""
    return f"{read(context, scope)} {context.dice.choice('<>')} {context.dice.randint(-2, 2)}"


def rare_condition(context: Context, scope: Scope) -> str:
    """Tests the data, and holds about once in thirty times."""
    return f"sin({read(context, scope)}) > 0.995"


def eighths(context: Context, scope: Scope) -> str:
    """A multiple of 1/8, so that a sum of many is exact in any order."""
    return f"0.125 * (int)(8 * {value(context, scope, 1)})"


def bounded(expression: str) -> str:
    """Maps a scalar of any size, even an infinite one, into the range of the operands."""
    return f"atan((double){expression})"
