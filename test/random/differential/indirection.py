"""Subscripts that are read from index arrays and offset tables."""
from .containers import Container
from .layouts import Flat
from .model import GHOST_CELLS, Array, Context, Counter, Storage, Subscript


def cells(context: Context) -> str:
    """Names the bound of the values in the index array, which the region never changes."""
    return context.parameter("int", "cells", "call->n + 1")


def picked(context: Context, counter: Counter) -> Subscript:
    """An element of the index array. Many of them are equal."""
    name, values = "pick", "index_array(call->n + 1)"
    if context.setting.cpp and context.setting.index % 2:
        context.parameter("const std::vector<int> &", name, f"index_vector({values})")
    else:
        context.parameter("const int *", name, values)
    return Subscript(f"{name}[{counter.name}]", ("n",))


def state_extent(context: Context, array: Array) -> None:
    """Gives an extent() to the array, and to those that it may be swapped with, if they need one."""
    if isinstance(array.layout, Container):
        return
    peers = [other for other in context.setting.arrays
             if other.layout == array.layout and other.storage != Storage.GLOBAL_ARRAY]
    for peer in peers:
        # Their lengths are equal. Most regions show that, by using one variable for all of them.
        measured = peers[0] if context.setting.index % 4 else peer
        length = context.parameter("long", f"length{measured.number}", peer.layout.outermost(measured.shape))
        context.extents_stated[peer.name] = (
            f"-{GHOST_CELLS}:{length} + {GHOST_CELLS}" if peer.layout == Flat(1) else f"0:{length}")


def offset_table(context: Context, counter: Counter, taps: int, tap: str) -> Subscript:
    """The counter plus the entry `tap` of a new table."""
    dice, table = context.dice, context.fresh("offsets")
    offsets = [dice.randint(-min(counter.front, 2), 2) for _ in range(taps)]
    qualifier = dice.choice(["const", "static const", *["constexpr"] * context.setting.cpp])
    definition = f"{qualifier} int {table}[{taps}] = {{{', '.join(map(str, offsets))}}};"
    context.before.append(definition)
    return Subscript(f"{counter.name} + {table}[{tap}]", (counter.size,), 1,
                     max(offsets) - 1 - counter.back)
