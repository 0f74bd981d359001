"""Subscripts, each with the highest value that it can take. None is negative unless allowed."""
import dataclasses

from .layouts import Flat
from .model import GHOST_CELLS, MAX_STRIDE, Array, Context, Counter, Scope, Subscript, plus


def shifted(counter: Counter, offset: int) -> Subscript:
    return Subscript(plus(counter.name, offset), (counter.size,), 1, offset - 1 - counter.back)


def scaled(counter: Counter, offset: int) -> Subscript:
    return Subscript(plus(f"2 * {counter.name}", offset), (counter.size,), 2,
                     offset - 2 * (1 + counter.back))


def constant(value: int) -> Subscript:
    return Subscript(str(value), offset=value)


def injective(context: Context, array: Array, counter: Counter, plain: float) -> Subscript:
    """Differs in each iteration (unless the stride is 0). `plain` weighs the bare counter."""
    dice, name, size = context.dice, counter.name, counter.size
    ghosts = GHOST_CELLS if counter.signed and array.layout == Flat(1) else 0
    mirror = plus(size, -1 - min(counter.back, 0))
    periodic = dice.choice([f"({name} + 1) % {size}", f"({name} + {size} - 1) % {size}"])
    return dice.weighted([
        (plain, shifted(counter, 0)),
        (6, shifted(counter, dice.randint(-min(counter.front + ghosts, 2), 2))),
        (1, Subscript(f"{mirror} - {name}", (size,))),
        (1, scaled(counter, dice.randint(0, 1))),
        (context.inexact(0.3), Subscript(f"stride * {name}", (size,), MAX_STRIDE)),
        (context.inexact(0.4 if counter.back >= 0 else 0), Subscript(periodic, (size,), 1, -1)),
    ])


def repeating(context: Context, scope: Scope, counter: Counter) -> Subscript:
    """Takes some values in more than one iteration."""
    dice, name, size = context.dice, counter.name, counter.size
    other = dice.choice(scope.counters)
    return dice.weighted([
        (2, Subscript(f"{name} / 2", (size,))),
        (1, Subscript(dice.choice([f"{name} % 2", f"{name} & 1"]), offset=1)),
        (1, Subscript(f"{name} > 0 ? {name} - 1 : 0", (size,), 1, -1)),
        (counter.back >= 0,
         Subscript(f"{name} + 1 < {size} ? {name} + 1 : {size} - 1", (size,), 1, -1)),
        (1, constant(dice.randint(0, 2))),
        (other != counter, Subscript(f"{name} + {other.name}", (size, other.size))),
    ])


def invariant(context: Context) -> Subscript:
    size = context.dice.choice(context.setting.sizes)
    return context.dice.weighted([(3, constant(context.dice.randint(0, 3))),
                                  (1, Subscript(f"{size} / 2", (size,))),
                                  (1, Subscript(size, (size,)))])


def maybe_held(context: Context, scope: Scope, subscript: Subscript) -> Subscript:
    """Sometimes moves the subscript into a local."""
    if not context.dice.chance(0.08):
        return subscript
    type_ = context.dice.choice(["int", "int", "long"])
    return dataclasses.replace(subscript, text=context.define(scope, type_, "at", subscript.text))


def any_for(context: Context, scope: Scope, array: Array, counter: Counter) -> Subscript:
    """A subscript to read with."""
    if context.dice.chance(0.12):
        return maybe_held(context, scope, repeating(context, scope, counter))
    return maybe_held(context, scope, injective(context, array, counter, plain=6))


def for_reading(context: Context, scope: Scope, array: Array) -> list[Subscript]:
    """Mostly follows the innermost counters in order, and sometimes transposes them."""
    counters = list(scope.counters[-array.rank:])
    if context.dice.chance(0.15):
        counters = context.dice.sample(scope.counters, len(counters))
    missing = [invariant(context) for _ in range(array.rank - len(counters))]
    return missing + [any_for(context, scope, array, counter) for counter in counters]


def for_writing(context: Context, scope: Scope, array: Array) -> list[Subscript]:
    """Names another element in each iteration, if the array has a dimension for each counter."""
    counters = list(scope.counters[:array.rank])
    if context.dice.chance(0.12):
        context.dice.shuffle(counters)
    missing = [invariant(context) for _ in range(array.rank - len(counters))]
    return missing + [maybe_held(context, scope, injective(context, array, counter, plain=24))
                      for counter in counters]
