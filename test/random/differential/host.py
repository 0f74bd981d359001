"""The statements between nests, and the time loop around them."""
import dataclasses
import functools
import re
from collections.abc import Callable

from . import subscripts, values
from .containers import Container
from .model import Array, Context, Idiom, Lines, Scope, Storage, Subscript, braced, indented
from .nests import nest
from .parts import outlined

EXIT_LABEL = "done"
TEMPLATE_CONSTANT = "Bias"


def _somewhere(context: Context, array: Array) -> list[Subscript]:
    return [subscripts.invariant(context) for _ in range(array.rank)]


def _read(context: Context, scope: Scope) -> Lines:
    probe = context.declare("double", context.fresh("probe"), "0.5")
    context.results.append(probe)
    return [f"{probe} = {values.value(context, scope, context.dice.randint(0, 1))};"]


def _write(context: Context, scope: Scope) -> Lines:
    array = context.dice.choice(scope.arrays)
    element = values.target(context, array, _somewhere(context, array))
    return [context.dice.choice([f"{element} = {values.value(context, scope, 1)};",
                                 f"{element} += 1;"])]


def _print(context: Context, scope: Scope) -> Lines:
    return [f'printf("%.17g\\n", 0.0 + {values.read(context, scope)});']


def _row(context: Context, array: Array, count: Subscript) -> str:
    """A pointer to the start of some row, which has more than `count` elements."""
    row = _somewhere(context, array)[1:]
    context.reach(array, [*row, count])
    return f"&{values.element(context, array, [*row, subscripts.constant(0)])}"


def _algorithm(context: Context, scope: Scope) -> Lines:
    dice, element = context.dice, context.setting.element
    size = dice.choice(context.setting.sizes)
    source, destination = dice.choice(scope.arrays), dice.choice(scope.arrays)
    context.written.add(destination)
    first, out = (_row(context, array, Subscript(size, (size,))) for array in (source, destination))
    total = context.declare("long", "total", "1")
    return [dice.choice([
        f"std::fill({out}, {out} + {size}, {dice.randint(1, 3)});",
        f"std::for_each({out}, {out} + {size}, [&]({element} &x) {{ x = 1 - x / 2; }});",
        f"std::transform({first}, {first} + {size}, {out}, []({element} x) {{ return x / 2; }});",
        f"{total} = std::accumulate({first}, {first} + {size}, {total} % 7, "
        f"[](long sum, {element} x) {{ return sum + (long)(4 * x); }}) / 2;"])]


def _temporary(context: Context, scope: Scope) -> Lines:
    """Turns a row round through memory that ends with the statement."""
    dice, element = context.dice, context.setting.element
    size, array, name = dice.choice(context.setting.sizes), dice.choice(scope.arrays), context.fresh("work")
    context.written.add(array)
    forms: list[tuple[float, tuple[str, Lines]]] = [
        (1, (f"{element} *{name} = ({element} *)malloc(({size} + 1) * sizeof *{name});",
             [f"free({name});"])),
        (1, (f"{element} {name}[{size} + 1];", [])),
        (2 * context.setting.cpp, (f"std::vector<{element}> {name}({size} + 1);", []))]
    start, end = dice.weighted(forms)
    loop = f"for (int w = 0; w < {size}; w++)"
    return braced("", [start, f"{element} *{name}_row = {_row(context, array, Subscript(size, (size,)))};",
                       loop, f"  {name}[w] = {name}_row[w];",
                       loop, f"  {name}_row[w] = {name}[{size} - 1 - w];", *end])


def _copy(context: Context, scope: Scope) -> Lines:
    dice, element = context.dice, context.setting.element
    size = dice.choice(context.setting.sizes)

    start = functools.partial(_row, context)
    source, destination = dice.choice(scope.arrays), dice.choice(scope.arrays)
    context.written.add(destination)
    whole_row, four = Subscript(size, (size,)), subscripts.constant(3)
    kind = dice.choice(["memcpy", "memmove", "memset"])
    if kind == "memset":
        return [f"memset({start(destination, whole_row)}, 0, {size} * sizeof({element}));"]
    if kind == "memmove":
        return [f"memmove({start(destination, whole_row)}, {start(source, whole_row)}, "
                f"{size} * sizeof({element}));"]
    saved = context.fresh("saved")
    context.before.append(f"{element} {saved}[4];")
    return [f"memcpy({saved}, {start(source, four)}, sizeof {saved});",
            f"memcpy({start(destination, four)}, {saved}, sizeof {saved});"]


def _hook(context: Context, scope: Scope) -> Lines:
    return [f"hook({context.dice.randint(1, 5)});"]


def _change_scalar(context: Context, scope: Scope) -> Lines:
    gain = context.declare("double", "gain", "0.625")
    context.results.append(gain)
    return [f"{gain} = 1 - 0.5 * {gain};"]


def _change_size(context: Context, scope: Scope) -> Lines:
    """Never goes above the size that the call passed, for which the buffers were made."""
    size = context.dice.choice(context.setting.sizes)
    room = context.declare("const int", "room_" + re.sub(r"\W", "", size), size, reported=False)
    context.after.append(f'report("{size}", {size});')
    return context.dice.choice([[f"if ({size} > 0)", f"  {size}--;"],
                                [f"{size} = {size} < {room} ? {room} : {size} / 2;"]])


def _swap(context: Context, scope: Scope) -> Lines:
    """Swaps two arrays, rotates three, or assigns one container, if the region has such."""
    movable = [array for array in scope.arrays if array.storage != Storage.GLOBAL_ARRAY]
    groups = [[other for other in movable if other.layout == array.layout] for array in movable]
    group: list[Array] = max(groups, key=len, default=[])
    if len(group) < 2:
        return _write(context, scope)
    ring = context.dice.sample(group, context.dice.randint(2, min(3, len(group))))
    context.written.update(ring)
    names = [array.name for array in ring]
    whole = isinstance(ring[0].layout, Container)
    if isinstance(ring[0].layout, Container) and ring[0].layout.owning and context.dice.chance(0.3):
        return [f"{names[0]} = {names[1]};"]
    if whole and context.dice.chance(0.5):
        return [f"{one}.swap({other});" for one, other in zip(names, names[1:])]
    if whole or context.setting.cpp and context.dice.chance(0.5):
        return [f"std::swap({one}, {other});" for one, other in zip(names, names[1:])]
    held = context.fresh("held")
    return [f"{ring[0].layout.pointer(context.setting.element, held)} = {names[0]};",
            *(f"{one} = {other};" for one, other in zip(names, [*names[1:], held]))]


def _exit(context: Context, scope: Scope, in_loop: bool) -> Lines:
    dice = context.dice
    test = dice.weighted([(2, values.condition(context, scope)), (1, "!flag"),
                          (2 * in_loop, "step == 1")])
    result = f"(double){dice.choice([values.read(context, scope), *context.results])}"
    jump = f"goto {EXIT_LABEL};"
    statement = dice.weighted([(2, f"return {result};"), (2, jump), (2 * in_loop, "break;"),
                               (in_loop, "continue;"),
                               (3 * context.setting.cpp, f"throw {result};")])
    context.jumps_out |= statement == jump
    return [f"if ({test})", f"  {statement}"]


def _statement(context: Context, outer: Scope, in_loop: bool, may_exit: bool) -> Lines:
    forms: list[tuple[float, Callable[[Context, Scope], Lines]]] = [
        (2, _read), (2, _write), (1.5, _print), (1, _change_scalar),
        (context.inexact(2 * context.setting.cpp), _algorithm), (context.inexact(1), _temporary),
        (context.inexact(1.5), _copy), (context.inexact(1), _hook),
        (context.inexact(1 if may_exit else 0), _change_size),
        (context.inexact(4 if in_loop else 1), _swap)]
    if may_exit and context.dice.chance(context.inexact(0.18)):
        return _exit(context, outer, in_loop)
    return outlined(context, context.dice.weighted(forms)(context, outer), in_loop)


def _sequence(context: Context, scope: Scope, in_loop: bool) -> Lines:
    """Nests and host statements. Nothing keeps the first nest from running."""
    dice = context.dice
    lines = _statement(context, scope, in_loop, may_exit=False) if dice.chance(0.1) else []
    for number in range(dice.weighted([(4, 1), (4, 2), (2, 3)])):
        statements = nest(context, scope, may_be_empty=number > 0)
        if Idiom.CALLS in context.setting.idioms and dice.chance(0.3):
            statements = braced("", statements + _statement(context, scope, in_loop, may_exit=False))
        statements = outlined(context, statements, in_loop)
        if number > 0 and dice.chance(0.12):
            test = dice.weighted([(1, "flag"), (context.inexact(in_loop), "step % 2 == 0"),
                                  (context.inexact(1), values.condition(context, scope))])
            statements = [f"if ({test})", *indented(statements)]
        lines += statements
        while dice.chance(0.35):
            lines += _statement(context, scope, in_loop, may_exit=True)
    return lines


def region_statement(context: Context) -> Lines:
    """The statement that follows the pragma: a nest, a block or a time loop."""
    scope = Scope(context.setting.arrays)
    if Idiom.TEMPLATE in context.setting.idioms:
        context.results.append(f"((T)1.5 * {TEMPLATE_CONSTANT})")
    form = context.dice.weighted([(2, "nest"), (4, "block"), (3, "for"), (1, "while"), (1, "do")])
    if form == "nest":
        return outlined(context, nest(context, scope, may_be_empty=False), in_loop=False)
    if form == "block":
        return braced("", _sequence(context, scope, in_loop=False))
    body = _sequence(context, dataclasses.replace(scope, scalars=("(0.5 * step)",)), in_loop=True)
    if form == "for":
        return braced("for (int step = 0; step < steps; step++)", body)
    context.declare("int", "step", "0")
    if form == "while":
        return braced("while (step++ < steps)", body)
    return ["do {", *indented(body), "} while (++step < steps);"]
