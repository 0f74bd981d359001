"""Time loops whose launches are queued in chains, from functions in two files.

The second file is the same text, with STAGES defined.
"""
import re
from collections.abc import Callable, Sequence

from .model import Dice, Lines, braced, plus
from .steps import COUNTERS, Form, at_element, box, calls, exchange, face, loop_nest, step_scalars, sweep

ARRAYS = "abcd"
Stage = Callable[[Dice, Form, str, str], Lines]


def _whole(form: Form) -> list[tuple[str, str]]:
    return [("0", size) for size in form.sizes]


def _here(form: Form, array: str) -> str:
    return form.element(array, list(COUNTERS[:form.rank]))


def _gather(dice: Dice, form: Form, target: str, source: str, places: list[str]) -> Lines:
    """Reads at one of the places in each dimension, which name the counter {c} and the size {n}."""
    reads = [form.element(source, [f"({dice.choice(places).format(c=c, n=n)})" for c, n in zip(COUNTERS, form.sizes)])
             for _ in range(2)]
    return loop_nest(_whole(form), [f"{_here(form, target)} = 0.5 * ({' + '.join(reads)});"])


def _periodic(dice: Dice, form: Form, target: str, source: str) -> Lines:
    return _gather(dice, form, target, source, ["{c}", "({c} + 1) % {n}", "({c} + {n} - 1) % {n}",
                                                "{c} == 0 ? {n} - 1 : {c} - 1", "{c} + 1 < {n} ? {c} + 1 : {c}"])


def _distant(dice: Dice, form: Form, target: str, source: str) -> Lines:
    return _gather(dice, form, target, source, ["{c}", "{c}", "{n} - 1 - {c}", "{c} / 2", "1", "{n} / 2",
                                                "{c} * 7 % {n}"])


def _box(dice: Dice, form: Form, target: str, source: str) -> Lines:
    return loop_nest([("1", plus(size, -1)) for size in form.sizes], [box(dice, form, target, source)])


def _upwind(dice: Dice, form: Form, target: str, source: str) -> Lines:
    counters = list(COUNTERS[:form.rank])
    axis = dice.randrange(form.rank)
    donor = form.element(source, [*counters[:axis], "donor", *counters[axis + 1:]])
    return loop_nest([("2", plus(size, -2)) for size in form.sizes],
                     [f"const int donor = {_here(form, source)} > 0.5 ? {counters[axis]} - 2 : {counters[axis]} + 1;",
                      f"{_here(form, target)} = 0.5 * ({_here(form, target)} + {donor});"])


def _coarse(dice: Dice, form: Form, target: str, source: str) -> Lines:
    fine = [plus(f"2 * {counter}", dice.randint(0, 1)) for counter in COUNTERS[:form.rank]]
    places = dice.choice([(list(COUNTERS[:form.rank]), fine), (fine, list(COUNTERS[:form.rank]))])
    return loop_nest([("0", f"{size} / 2") for size in form.sizes],
                     [f"{form.element(target, places[0])} = 0.75 * {form.element(source, places[1])};"])


def _halo(dice: Dice, form: Form, target: str, _: str) -> Lines:
    """Fills some layers along one edge, from beside them or from the opposite edge."""
    axis, depth = dice.randrange(form.rank), dice.randint(1, 2)
    c, n = COUNTERS[axis], form.sizes[axis]
    low, high = (f"{depth - 1} - {c}", f"{depth} + {c}"), (f"{n} - {depth} + {c}", f"{n} - {depth + 1} - {c}")
    places = dice.choice([low, high, (low[0], high[1]), (high[0], low[1])])
    outer, inner = (form.element(target, [*COUNTERS[:axis], place, *COUNTERS[axis + 1:form.rank]]) for place in places)
    bounds = _whole(form)
    bounds[axis] = ("0", str(depth))
    return loop_nest(bounds, [f"{outer} = {inner};"])


def _flat(dice: Dice, form: Form, target: str, source: str) -> Lines:
    count = " * ".join(form.sizes)
    to, from_ = ((f"((double *){name})" if form.layout == "nested" else name) for name in (target, source))
    return dice.choice([loop_nest([("0", count)], [f"{to}[i] = 0.5 * {to}[i] + 0.25 * {from_}[i];"]),
                        [f"memmove(&{to}[0], &{from_}[0], {count} * sizeof(double));"]])


def _point(dice: Dice, form: Form, target: str, source: str) -> str:
    places = [[f"{size} / 2", plus(size, -1), "0"] for size in form.sizes]
    here, beside, other = (form.element(array, [dice.choice(each) for each in places])
                           for array in (target, target, source))
    return dice.choice(["", "if (t % 4 == 1) "]) + dice.choice(
        [at_element(dice, here), at_element(dice, here), f"{here} = {beside};", f"{here} = {other};",
         f"{here} -= 0.25 * {other};", f"{here} = trace[t / 2];", f"{here} += trace[t / 2];",
         "trace[t + 1] = trace[t];"])


def _reduction(dice: Dice, form: Form, array: str) -> Lines:
    value = f"(int)(64 * {_here(form, array)})"
    return loop_nest(_whole(form), [dice.choice([f"total += {value};", f"total += {value} - 40;",
                                                 f"if ({value} > total) total = {value};"])])


def _use_of_total(dice: Dice) -> str:
    return dice.weighted([(3, "if (t % 4 == 3) history[t] = total;"), (1, "history[t] = total;"), (2, ""),
                          (2, "if (t % 5 == 4 && total > 20 * n) break;"), (1, "if (t % 3 == 2) carried += total;")])


class Stages:
    """Puts nests in the time loop, in a static function, or in the other file."""

    def __init__(self, dice: Dice, index: int, form: Form) -> None:
        self._dice, self._index, self._form = dice, index, form
        self.here: Lines = []
        self.apart: Lines = []

    def __call__(self, nest: Lines) -> Lines:
        place = self._dice.choice(["loop", "here", "apart", "apart"])
        if place == "loop":
            return nest
        words = set(re.findall(r"\w+", " ".join(nest)))
        scalars = {name: type_ for name, type_ in [("t", "int"), ("weight", "double"), ("clock", "double")]
                   if name in words}
        arrays = [name for name in ARRAYS if name in words]
        parameters = ["int n", "int m", "int l", *(f"{type_} {name}" for name, type_ in scalars.items()),
                      *map(self._form.declaration, arrays)]
        name, sums = f"stage{self._index}_{len(self.here)}", "total" in words
        head = f"{'double' if sums else 'void'} {name}({', '.join(parameters)})"
        body = ["int i, j, k;", *["double total = 0;"] * sums, *nest, *["return total;"] * sums]
        self.here += braced(f"static {head}", body) if place == "here" else [f"{head};"]
        self.apart += braced(head, body) if place == "apart" else []
        takes = self._dice.choice(["total += ", "total = ", "total = ", "history[t] = "]) * sums
        return [f"{takes}{name}({', '.join(['n', 'm', 'l', *scalars, *arrays])});"]


def _step(dice: Dice, form: Form, placed: Stages, more: Sequence[Stage]) -> Lines:
    lines, scalars = step_scalars(dice)
    kinds: list[tuple[float, Stage]] = [
        (8, lambda dice, form, target, source: sweep(dice, form, target, [source], scalars, False)),
        (2 * (form.rank > 1), lambda dice, form, target, _: face(dice, form, target)),
        (2, _box), (4, _halo), (2, _periodic), (0.5, _distant), (1, _upwind), (0.5, _coarse), (1, _flat),
        *((1, each) for each in more)]
    for _ in range(dice.randint(2, 6)):
        target, source = dice.sample("abc", 2)
        lines += placed(dice.weighted(kinds)(dice, form, target, dice.weighted([(6, source), (1, "d")])))
        lines += [_point(dice, form, target, source) for _ in range(dice.choice([0, 0, 0, 0, 1, 3]))]
        if dice.chance(0.25):
            lines += [dice.choice(["total = t;", ""]), *placed(_reduction(dice, form, target)), _use_of_total(dice)]
    if dice.chance(0.15):
        lines += [f"if (t % 6 == 5) show(&{form.element(dice.choice('abc'), ['0'] * form.rank)}, n);"]
    return lines + dice.choice([[], exchange(dice, form, ["a", "b"]), exchange(dice, form, ["a", "b", "c"])])


def solver(seed: int, index: int, cpp: bool, more: Sequence[Stage] = ()) -> Lines:
    """Defines run<index>(), which calls a solver at several sizes. It may have `more` kinds of stage."""
    dice = Dice(f"chains {seed} {index}")
    form = Form(dice.weighted([(1, 1), (4, 2), (2, 3)]), dice.choice(["flat", "vector" if cpp else "nested"]),
                "swapped", ((), (), (), (), (16, 12))[index % 5])
    placed = Stages(dice, index, form)
    is_local = dice.chance(0.5)
    step = [*["double total = 0;"] * is_local, *_step(dice, form, placed, more)]
    head = (f"static void solve{index}(int n, int m, int l, int steps, {', '.join(map(form.declaration, ARRAYS))},"
            " const double *source, double *trace, double *history)")
    body = ["int t, i, j, k;", "double total = 0, carried = 0;", "double clock = 0;", "#pragma looplift offload",
            *braced("for (t = 0; t < steps; t++)", step),
            'printf("%d %.17g %.17g\\n", t, 1.0 * total, 1.0 * carried);']
    lines = ["#ifdef STAGES", *placed.apart, "#else", *placed.here, *braced(head, body), *calls(dice, form, index),
             "#endif"]
    # The sums are of small integers, so each type holds them exactly.
    type_ = dice.choice(["double", "double", "long", "int"])
    return [re.sub(r"double (?=total|stage)", f"{type_} ", line) for line in lines]
