"""Time loops that a GPU takes several steps of in one pass.

Stars and boxes of radius 1 to 4 on grids from below one tile to several, with step counts that no pass divides.
"""
import itertools

from .model import Dice, Lines, braced, indented, plus
from .steps import COUNTERS, Form, Outliner, at_element, exchange, step_scalars

MARGIN = 4


def _at(form: Form, array: str, offsets: tuple[int, ...] = (0, 0, 0)) -> str:
    return form.element(array, [plus(counter, offset) for counter, offset in zip(COUNTERS[:form.rank], offsets)])


def _neighbours(dice: Dice, form: Form) -> list[tuple[int, ...]]:
    radius = dice.choice([1, 1, 1, 2, 3, MARGIN] if form.rank == 2 else [1, 1, 1, 2])
    box = list(itertools.product(range(-radius, radius + 1), repeat=form.rank))
    star = [each for each in box if sum(map(bool, each)) <= 1]
    shape = dice.choice([star, star, box])
    return shape if len(shape) <= 9 and dice.chance(0.5) else dice.sample(shape, dice.randint(1, 4))


def _loop(dice: Dice, counter: str, first: int, end: str) -> str:
    return dice.weighted([(6, f"for (int {counter} = {first}; {counter} < {end}; {counter}++)"),
                          (1, f"for ({counter} = {first}; {counter} < {end}; {counter}++)"),
                          (1, f"for (long {counter} = {end} - 1; {counter} >= {first}; {counter}--)")])


def _sweep(dice: Dice, form: Form, targets: list[str], source: str, scalars: list[str], sums: bool) -> Lines:
    body = []
    for target in targets:
        terms = [_at(form, source, each) for each in _neighbours(dice, form)]
        terms += [dice.choice([_at(form, target), f"0.5 * {_at(form, 'd')}", "source[j % 8]", *scalars])]
        body.append(f"{_at(form, target)} {dice.weighted([(6, '='), (1, '-=')])} ({' + '.join(terms)}) / {len(terms)};")
    body += [f"total += (int)(64 * {_at(form, targets[0])});"] if sums else []
    skip = dice.weighted([(12, ""), (1, "(i + j + t) % 3 == 0"), (1, f"{_at(form, source)} > 0.6")])
    return _nest(dice, form, [*([f"if ({skip}) continue;"] if skip else []), *body])


def _nest(dice: Dice, form: Form, body: Lines) -> Lines:
    lines = braced("", body)
    for counter, size in reversed(list(zip(COUNTERS, form.sizes))):
        first, last = (dice.weighted([(6, MARGIN), (1, MARGIN + 1)]) for _ in range(2))
        lines = [_loop(dice, counter, first, plus(size, -last)), *indented(lines)]
    return lines


def _edge(dice: Dice, form: Form, array: str) -> Lines:
    counters = list(COUNTERS[:form.rank])
    axis = dice.randrange(form.rank)
    size = form.sizes[axis]
    places = dice.choice([(str(MARGIN - 1), str(MARGIN)), (plus(size, -MARGIN), plus(size, -MARGIN - 1)),
                          ("0", "1"), (plus(size, -1), plus(size, -2))])
    outer, inner = (form.element(array, [*counters[:axis], place, *counters[axis + 1:]]) for place in places)
    lines, margin = [f"{outer} = {dice.choice([inner, inner, '0.125 * (t % 3)'])};"], dice.choice([0, 1, MARGIN])
    for counter, length in reversed(list(zip(counters, form.sizes))):
        if counter != counters[axis]:
            lines = [_loop(dice, counter, margin, plus(length, -margin)), *indented(lines)]
    return lines


def _point(dice: Dice, form: Form, array: str) -> str:
    element = form.element(array, [dice.weighted([(6, f"{size} / 2"), (2, plus(size, -MARGIN - 1)), (1, "1")])
                                   for size in form.sizes])
    return at_element(dice, element)


def _step(dice: Dice, form: Form, outlined: Outliner) -> Lines:
    old, new = {"parity": ("a@t % 2", "a@(t + 1) % 2"), "chosen": ("in", "out")}.get(form.levels, ("a", "b"))
    sweeps = dice.weighted([(5, [([new], old)]), (2, [(["c"], old), ([new], "c")]), (1, [([new, "c"], old)])])
    sweeps += [([old], new)] if form.levels == "in-turn" else []
    lines, scalars = step_scalars(dice)
    if form.levels == "chosen":
        lines[:0] = [f"{form.declaration('in')} = t % 2 ? b : a;", f"{form.declaration('out')} = t % 2 ? a : b;"]
    summing = dice.randrange(len(sweeps)) if dice.chance(0.25) else None
    lines += ["long total = t;"] if summing is not None else []
    for number, (targets, source) in enumerate(sweeps):
        is_apart = number == summing and dice.chance(0.4)
        lines += outlined(_sweep(dice, form, targets, source, scalars, number == summing and not is_apart))
        lines += _nest(dice, form, [f"total += (int)(64 * {_at(form, targets[0])});"]) if is_apart else []
        lines += [_point(dice, form, dice.choice([targets[0], source]))] if dice.chance(0.2) else []
        lines += [line for _ in range(dice.choice([0, 0, 0, 1, 2])) for line in outlined(_edge(dice, form, targets[0]))]
    lines += [dice.choice(["history[t] = total;", 'printf("%ld\\n", total);'])] if summing is not None else []
    swapped = {"swapped": "ab", "rotated": "abc"}.get(form.levels)
    return lines + (exchange(dice, form, list(swapped)) if swapped else [])


def _call(dice: Dice, form: Form, index: int) -> Lines:
    across = [[(10, 24), (240, 300), (500, 560)], [(10, 16), (28, 44)]][form.rank - 2]
    extents = [dice.randint(*dice.choice([(9, 12), (20, 60 // (form.rank - 1))])),
               *(dice.randint(*dice.choice(across)) for _ in form.sizes[1:]), 1][:3]
    count, steps = 2 * extents[0] * extents[1] * extents[2], dice.choice([3, 5, 9, 13, 18, 19, 25])
    if form.layout == "vector":
        made = [f"double *{name}0 = field({count}, {seed}); std::vector<double> {name}({name}0, {name}0 + {count});"
                for seed, name in enumerate("abcd")]
    else:
        made = [f"double *{name} = field({count}, {seed});" for seed, name in enumerate("abcd")]
    given = [("(void *)" if form.layout == "nested" else "") + name
             for name in ["a", "b", "c", dice.weighted([(10, "d"), (1, "a")])]]
    return braced("", [*made, "double *source = field(40, 5), *trace = field(40, 6), *history = field(40, 7);",
                       f"solve{index}({', '.join(map(str, extents))}, {steps}, {', '.join(given)}, source, trace,"
                       " history);",
                       *(f"show(&{name}[0], {count});" for name in "abc"), "show(trace, 40), show(history, 40);"])


def time_loop(seed: int, index: int, cpp: bool) -> Lines:
    """Defines run<index>(), which calls a solver at several sizes."""
    dice = Dice(f"stencils {seed} {index}")
    layout = dice.choice(["flat", "vector" if cpp else "nested"])
    form = Form(dice.choice([2, 2, 3]), layout, dice.choice(["in-turn", "swapped", "swapped", "rotated", "parity",
                                                             *([] if layout == "vector" else ["chosen"])]))
    header = dice.choice(["int t = 0; t < steps; t++", "t = 1; t <= steps; ++t", "long t = steps % 3; t < steps; t++"])
    outlined = Outliner(seed, index, form)
    loop = braced(f"for ({header})", _step(dice, form, outlined))
    loop = braced("for (int round = 0; round < 2; round++)", loop) if dice.chance(0.15) else loop
    parameters = ", ".join(map(form.declaration, "abcd"))
    solver = braced(f"static void solve{index}(int n, int m, int l, int steps, {parameters}, const double *source,"
                    " double *trace, double *history)",
                    ["int t = -1, i, j, k;", "double clock = 0;", "#pragma looplift offload", *loop,
                     'printf("%d %g\\n", t, clock);'])
    return outlined.functions + solver + braced(f"static void run{index}(void)",
                                                [line for _ in range(3) for line in _call(dice, form, index)])
