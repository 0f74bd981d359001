"""Reductions whose result is the same, bit for bit, in any order."""
from collections.abc import Callable

from . import values
from .model import Context, Lines, Scope


def _accumulator(context: Context, type_: str, stem: str, initial: str) -> str:
    name = context.declare(type_, context.fresh(stem), initial)
    context.results.append(values.bounded(name))
    return name


def _sum(context: Context, scope: Scope) -> Lines:
    dice = context.dice
    if dice.chance(0.3):
        count = _accumulator(context, dice.choice(["int", "long", "unsigned"]), "count", "2")
        update = dice.choice([f"{count}++;", f"++{count};", f"{count} += 3;"])
        return [f"if ({values.condition(context, scope)})", f"  {update}"]
    total = _accumulator(context, "double", "sum", dice.choice(["0", "1.5"]))
    term = values.eighths(context, scope)
    return [dice.choice([f"{total} += {term};", f"{total} += {term};", f"{total} -= {term};",
                         f"{total} = {total} + {term};", f"{total} = {term} + {total};"])]


def _product(context: Context, scope: Scope) -> Lines:
    if context.dice.chance(0.5):
        product = _accumulator(context, "double", "sign", "1.5")
        factor = f"({values.condition(context, scope)} ? -1.0 : 1.0)"
    else:
        # Odd factors, so that the wrapped product never becomes zero.
        product = _accumulator(context, "unsigned", "product", "5")
        factor = f"(2u * (unsigned)fabs(8 * {values.read(context, scope)}) + 1u)"
    return [context.dice.choice([f"{product} *= {factor};", f"{product} = {product} * {factor};"])]


def _extreme(context: Context, scope: Scope) -> Lines:
    dice = context.dice
    function, beats, limit = dice.choice([("fmin", "<", "INFINITY"), ("fmax", ">", "-INFINITY")])
    best = _accumulator(context, "double", function[1:], dice.choice([limit, "0.5"]))
    term = values.value(context, scope, dice.randint(0, 1))
    if dice.chance(0.5):
        term = context.define(scope, "double", "x", term)
    return dice.choice([
        [f"{best} = {function}({best}, {term});"],
        [f"{best} = {function}({term}, {best});"],
        [f"if ({term} {beats} {best})", f"  {best} = {term};"],
        [f"{best} = {term} {beats} {best} ? {term} : {best};"],
        [f"{best} = {best} {beats} {term} ? {best} : {term};"],
    ])


def _logical(context: Context, scope: Scope) -> Lines:
    event = values.rare_condition(context, scope)
    # Short circuits make the accesses depend on the data.
    initial, update = context.dice.weighted([
        (context.inexact(1), ("0", "{0} = {0} || {1};")),
        (context.inexact(1), ("1", "{0} = {0} && !({1});")),
        (1, ("0", "{0} |= {1};")),
        (1, ("1", "{0} &= !({1});")),
        (0.5, ("0", "{0} ^= {1};")),
        (1, ("0", "if ({1}) {0} = 1;")),
    ])
    return [update.format(_accumulator(context, "int", "seen", initial), event)]


_FORMS: list[tuple[float, Callable[[Context, Scope], Lines]]] = [
    (4, _sum), (1, _product), (3, _extreme), (2, _logical)]


def reduction(context: Context, scope: Scope) -> Lines:
    """One statement that updates a new accumulator, which is printed after the region."""
    return context.dice.weighted(_FORMS)(context, scope)
