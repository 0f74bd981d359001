"""Loop headers, and the affine guards that narrow their counters."""
import dataclasses
from dataclasses import dataclass

from .model import Context, Counter, Idiom, Scope, plus


@dataclass(frozen=True)
class Loop:
    header: str
    counter: Counter


@dataclass(frozen=True)
class Guard:
    """A condition, its negation, and the scope in which it holds."""

    holds: str
    fails: str
    scope: Scope


def _tiled(context: Context, counter: Counter, tiles: list[str] | None) -> Loop:
    """Two loops, over the tiles and within one. The first joins `tiles`, if there is such a list."""
    dice, name, type_ = context.dice, counter.name, counter.type
    block, tile = context.parameter("int", "block", "2 * call->stride + 1"), context.fresh("tile")
    back = dice.choice([0, 0, 1])
    end, stop = plus(counter.size, -back), f"{tile} + {block}"
    test = dice.weighted([(3 * context.setting.cpp, f"{name} < std::min<{type_}>({stop}, {end})"),
                          (2, f"{name} < ({stop} < {end} ? {stop} : {end})"),
                          (1, f"{name} < {stop} && {name} < {end}")])
    over = f"for ({type_} {tile} = {counter.front}; {tile} < {end}; {tile} += {block})"
    within = f"for ({type_} {name} = {tile}; {test}; {name}++)"
    if tiles is not None:
        tiles.append(over)
    return Loop(f"{over} {within}" if tiles is None else within, dataclasses.replace(counter, back=back))


def loop(context: Context, scope: Scope, size: str | None = None, empty: bool = False,
         tiles: list[str] | None = None) -> Loop:
    """Makes a loop inside the scope's own, over the given size or the usual one for its level."""
    dice, level = context.dice, len(scope.counters)
    name = "ijkq"[level]
    type_ = dice.weighted([(14, "int"), (2, "long"), (1, "unsigned"), (2, "size_t")])
    sizes = context.setting.sizes
    size = size or dice.weighted([(8, sizes[level % 3]), (1, dice.choice(sizes)),
                                  (1, str(dice.randint(6, 9)))])
    counter = Counter(name, type_, size, dice.choice([0, 0, 0, 1, 1, 2]), 0)
    outer = scope.counters[-1] if scope.counters else None
    if not empty and counter.signed and context.uses(Idiom.TILES, 0.6):
        return _tiled(context, counter, tiles)
    if empty:
        clauses = (f"{name} = {size}", f"{name} < {size}", f"{name}++")
    elif not counter.signed:
        counter, clauses = _unsigned(context, counter)
    elif outer and outer.signed and dice.chance(0.12):
        counter, clauses = _triangular(context, counter, outer)
    else:
        counter, clauses = _signed(context, counter)

    if type_ == "int" and dice.chance(0.25):
        context.declare("int", name, "-7", reported=dice.chance(0.7))
        return Loop(f"for ({'; '.join(clauses)})", counter)
    return Loop(f"for ({type_} {'; '.join(clauses)})", counter)


Clauses = tuple[str, str, str]


def _step(context: Context, name: str, sign: str) -> str:
    amount = context.dice.weighted([(16, "1"), (2, "2"), (1, "3"),
                                    (context.inexact(1), "(stride + 1)")])
    forms = [f"{name} {sign}= {amount}", f"{name} = {name} {sign} {amount}"]
    if amount == "1":
        forms += [f"{name}{sign}{sign}", f"{sign}{sign}{name}"] * 4
    return context.dice.choice(forms)


def _signed(context: Context, counter: Counter) -> tuple[Counter, Clauses]:
    dice, name, front = context.dice, counter.name, counter.front
    back = dice.choice([0, 0, 0, 1, 1, 2])
    end, last = plus(counter.size, -back), plus(counter.size, -back - 1)
    up, down = _step(context, name, "+"), _step(context, name, "-")
    # != ends only where no size lets the counter start beyond its bound.
    whole = front == back == 0
    clauses = dice.weighted([
        (10, (f"{name} = {front}", f"{name} < {end}", up)),
        (3, (f"{name} = {front}", f"{name} <= {last}", up)),
        (1, (f"{name} = {front}", f"{end} > {name}", up)),
        (2, (f"{name} = {last}", f"{name} >= {front}", down)),
        (1, (f"{name} = {last}", f"{name} > {front - 1}", down)),
        (4 * whole, (f"{name} = 0", f"{name} != {end}", f"++{name}")),
        (whole, (f"{name} = {last}", f"{name} != -1", f"{name}--")),
    ])
    return dataclasses.replace(counter, back=back), clauses


def _unsigned(context: Context, counter: Counter) -> tuple[Counter, Clauses]:
    name, front = counter.name, counter.front
    end = context.dice.choice([counter.size, f"({counter.type}){counter.size}"])
    up = _step(context, name, "+")
    return context.dice.weighted([
        (5, (counter, (f"{name} = {front}", f"{name} < {end}", up))),
        (1, (dataclasses.replace(counter, back=-1), (f"{name} = {front}", f"{name} <= {end}", up))),
        (2 * (front == 0), (counter, (f"{name} = 0", f"{name} != {end}", f"++{name}"))),
        (2, (dataclasses.replace(counter, front=front + 1, back=-1),
             (f"{name} = {end}", f"{name} > {front}", f"--{name}"))),
    ])


def _triangular(context: Context, counter: Counter, outer: Counter) -> tuple[Counter, Clauses]:
    name, skip = counter.name, context.dice.randint(0, 1)
    up = _step(context, name, "+")
    if context.dice.chance(0.5):
        return (dataclasses.replace(counter, front=outer.front + skip),
                (f"{name} = {plus(outer.name, skip)}", f"{name} < {counter.size}", up))
    return (dataclasses.replace(counter, size=outer.size, back=outer.back + skip),
            (f"{name} = {counter.front}", f"{name} {'<' if skip else '<='} {outer.name}", up))


def affine_guard(context: Context, scope: Scope) -> Guard:
    """Makes a condition on the counters. Some let subscripts reach further than they could."""
    dice = context.dice
    counter, other = dice.choice(scope.counters), dice.choice(scope.counters)
    name, size, front, back = counter.name, counter.size, counter.front, counter.back
    modulus = dice.randint(2, 3)
    residue = dice.randrange(modulus)
    remainder = f"{name if other == counter else f'({name} + {other.name})'} % {modulus}"
    ahead = plus(name, back + 1)
    return dice.weighted([
        (3, Guard(f"{name} > {front}", f"{name} == {front}",
                  scope.with_counter(dataclasses.replace(counter, front=front + 1)))),
        (3, Guard(f"{ahead} < {size}", f"{ahead} >= {size}",
                  scope.with_counter(dataclasses.replace(counter, back=back + 1)))),
        (3, Guard(f"{remainder} == {residue}", f"{remainder} != {residue}", scope)),
        (1, Guard(f"2 * {name} < {size}", f"2 * {name} >= {size}", scope)),
        (1, Guard(f"{name} != 2", f"{name} == 2", scope)),
        (3 * (other != counter), Guard(f"{name} <= {other.name}", f"{name} > {other.name}", scope)),
        (1, Guard("flag", "!flag", scope)),
    ])
