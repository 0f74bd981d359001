"""Time loops for temporal blocking.

They have the forms that looplift blocks, at sizes from below one tile to many, and step counts that
no block divides.
"""
import itertools
import re
from dataclasses import dataclass

from .model import Dice, Lines, braced, indented, plus

COUNTERS = "ijk"
MARGIN = 3


@dataclass(frozen=True)
class Form:
    rank: int
    layout: str
    """nested, flat or vector."""
    levels: str
    """How a step's output becomes the next one's input: in-turn, swapped, rotated, parity or toggled."""
    lengths: tuple[int, ...] = ()
    """Those of the inner dimensions, if they are constants."""

    @property
    def sizes(self) -> list[str]:
        return ["n", *map(str, self.lengths or "ml")][:self.rank]

    def declaration(self, name: str) -> str:
        if self.layout == "vector":
            return f"std::vector<double> &{name}"
        rows = "".join(f"[{size}]" for size in self.sizes[1:]) if self.layout == "nested" else ""
        return f"double (*{name}){rows}"

    def element(self, array: str, subscripts: list[str]) -> str:
        name, _, level = array.partition("@")
        first = f"({level}) * n + {subscripts[0]}" if level else subscripts[0]
        if self.layout == "nested":
            return name + "".join(f"[{each}]" for each in [first, *subscripts[1:]])
        for size, subscript in zip(self.sizes[1:], subscripts[1:]):
            first = f"({first}) * {size} + {subscript}"
        return f"{name}[{first}]"


class Outliner:
    """Moves the nests of some solvers into functions, whose parameters may have each other's names."""

    def __init__(self, seed: int, index: int, form: Form) -> None:
        self._dice, self._index, self._form = Dice(f"outlined {seed} {index}"), index, form
        self._share = self._dice.choice([0, 0, 0.5, 1])
        self.functions: Lines = []

    def __call__(self, nest: Lines) -> Lines:
        dice = self._dice
        if not dice.chance(self._share):
            return nest
        words = set(re.findall(r"\w+", " ".join(nest)))
        arrays = [name for name in ("a", "b", "c", "d", "in", "out") if name in words]
        names = dict(zip(arrays, dice.choice([arrays, arrays[::-1], [f"{name}_field" for name in arrays]])))
        scalars = {name: type_ for name, type_ in [("t", "long "), ("now", "int "), ("weight", "double "),
                                                   ("clock", "double "), ("source", "const double *")] if name in words}
        parameters = ["int n", "int m", "int l", *(type_ + name for name, type_ in scalars.items()),
                      *map(self._form.declaration, names.values())]
        body = ["".join(names.get(part, part) for part in re.split(r"(\w+)", line)) for line in nest]
        name, sums = f"stage{self._index}_{len(self.functions)}", "total" in words
        self.functions += braced(f"static {'long' if sums else 'void'} {name}({', '.join(parameters)})",
                                 ["int i, j, k;", *["long total = 0;"] * sums, *body, *["return total;"] * sums])
        return [f"{'total += ' * sums}{name}({', '.join(['n', 'm', 'l', *scalars, *arrays])});"]


def loop_nest(bounds: list[tuple[str, str]], body: Lines) -> Lines:
    lines = braced("", body)
    for counter, (first, end) in reversed(list(zip(COUNTERS, bounds))):
        lines = [f"for (int {counter} = {first}; {counter} < {end}; {counter}++)", *indented(lines)]
    return lines


def box(dice: Dice, form: Form, target: str, source: str) -> str:
    """Reads most of its neighbours, so that rows share their loads."""
    counters = list(COUNTERS[:form.rank])
    reads = [form.element(source, list(map(plus, counters, offsets)))
             for offsets in itertools.product((-1, 0, 1), repeat=form.rank) if not any(offsets) or dice.chance(0.9)]
    return f"{form.element(target, counters)} = ({' + '.join(reads)}) / {len(reads)};"


def sweep(dice: Dice, form: Form, target: str, sources: list[str], scalars: list[str], sums: bool) -> Lines:
    counters = list(COUNTERS[:form.rank])
    radius = dice.choice([0, 1, 1, 1, 2, MARGIN])
    reads = [form.element(dice.choice(sources), [plus(c, dice.randint(-radius, radius)) for c in counters])
             for _ in range(dice.randint(1, 4))]
    written = form.element(target, [plus(c, dice.choice([0, 0, 0, 1, -1])) for c in counters])
    terms = [*reads, *([written] if dice.chance(0.4) else []), *([dice.choice(scalars)] if dice.chance(0.5) else [])]
    body = [f"{written} = ({' + '.join(terms)}) / {len(terms)};"]
    if len(reads) == 4 and radius == 1 and not sums:
        body = [box(Dice(body[0]), form, target, sources[0])]
    if sums:
        body.append(f"total += (int)(64 * {written});")
    if dice.chance(0.15):
        body = braced(f"if (({' + '.join(counters)} + t) % 2 == 0)", body)
    lines = braced("", body)
    loops = list(zip(counters, form.sizes))
    for counter, size in loops if dice.chance(0.1) else reversed(loops):
        type_ = dice.weighted([(6, "int "), (1, "long "), (1, "")])
        first, end = dice.randint(MARGIN, MARGIN + 2), plus(size, -dice.randint(MARGIN, MARGIN + 2))
        lines = [f"for ({type_}{counter} = {first}; {counter} < {end}; {counter}++)", *indented(lines)]
    return lines


def at_element(dice: Dice, element: str) -> str:
    """A source, a probe or another statement on one element."""
    return dice.choice([f"{element} += source[t];", f"{element} = 0.5;", f"trace[t] = {element};",
                        f"if (t % 3 == 0) {element} *= 0.5;"])


def step_scalars(dice: Dice) -> tuple[Lines, list[str]]:
    """What a step starts with, and the scalars that its sweeps may then use."""
    lines, scalars = [], ["0.25", "0.03125 * (t % 5)"]
    if dice.chance(0.3):
        lines.append("const double weight = 1.0 / (t + 2);")
        scalars.append("weight")
    if dice.chance(0.2):
        lines.append("clock += 0.015625;")
        scalars.append("clock")
    return lines, scalars


def _point(dice: Dice, form: Form, arrays: list[str]) -> str:
    where = [dice.weighted([(6, f"{size} / 2"), (4, f"{size} / 3"), (1, plus(size, -MARGIN - 1)), (1, "1")])
             for size in form.sizes]
    element = form.element(dice.choice(arrays), where)
    return at_element(dice, element)


def face(dice: Dice, form: Form, array: str) -> Lines:
    """A nest over one face of the grid."""
    counters = list(COUNTERS[:form.rank])
    axis = dice.randrange(form.rank)
    places = dice.choice([("2", "3"), (plus(form.sizes[axis], -3), plus(form.sizes[axis], -4))])
    outer, inner = (form.element(array, [*counters[:axis], place, *counters[axis + 1:]]) for place in places)
    lines = [f"{outer} = {dice.choice([inner, '0.125 * (t % 3)'])};"]
    for counter, size in reversed(list(zip(counters, form.sizes))):
        if counter != counters[axis]:
            lines = [f"for (int {counter} = 2; {counter} < {size} - 2; {counter}++)", *indented(lines)]
    return lines


def exchange(dice: Dice, form: Form, names: list[str]) -> Lines:
    if form.layout == "vector":
        return [dice.choice([f"std::swap({one}, {other});", f"{one}.swap({other});"])
                for one, other in zip(names, names[1:])]
    return [f"{form.declaration('old')} = {names[0]};",
            *(f"{one} = {other};" for one, other in zip(names, [*names[1:], "old"]))]


def _step(dice: Dice, form: Form, outlined: Outliner) -> Lines:
    old, new = {"parity": ("a@t % 2", "a@(t + 1) % 2"), "toggled": ("a@now", "a@1 - now")}.get(form.levels, ("a", "b"))
    pairs = [(new, [old, old, "d"])]
    if dice.chance(0.4):
        pairs = [("c", [old]), (new, ["c", old])]
    if form.levels == "in-turn":
        pairs.append((old, [new, "d"]))
    lines, scalars = step_scalars(dice)
    summing = dice.randrange(len(pairs)) if dice.chance(0.3) else None
    lines += ["long total = t;"] if summing is not None else []
    for number, (target, sources) in enumerate(pairs):
        lines += outlined(sweep(dice, form, target, sources, scalars, number == summing))
        lines += [_point(dice, form, [target, sources[0]])] if dice.chance(0.25) else []
        lines += outlined(face(dice, form, target)) if form.rank > 1 and dice.chance(0.25) else []
    if summing is not None:
        lines.append(dice.choice(["history[t] = total;", 'printf("%ld\\n", total);']))
    ending = {"swapped": exchange(dice, form, ["a", "b"]), "rotated": exchange(dice, form, ["a", "b", "c"]),
              "toggled": ["now = 1 - now;"]}
    return lines + ending.get(form.levels, [])


def _call(dice: Dice, form: Form, index: int, shown: str, twice: int) -> Lines:
    extents = [dice.weighted([(1, dice.randint(1, 12)), (6, dice.randint(40, [3000, 150, 90][form.rank - 1]))]),
               dice.weighted([(4, dice.randint(8, 24)), (form.rank == 2, dice.randint(520, 1200))]),
               dice.randint(9, 12)]
    extents = [max(extents[0], MARGIN + 2), *(form.lengths or extents[1:])[:form.rank - 1], 1, 1][:3]
    count, steps = 2 * extents[0] * extents[1] * extents[2], dice.choice([0, 1, 2, 3, 5, 7, 16, 17, 21, 35])
    names = list("abcd")
    # Tiles have to allow for arrays that are the same, and for a source that lies in one.
    given = [*names[:3], dice.weighted([(8, "d"), (twice, "a"), (1, "b")])]
    source = dice.weighted([(8, "source"), (count >= 40, "&a[0]")])
    if form.layout == "vector":
        made = [f"double *{name}0 = field({count}, {seed}); std::vector<double> {name}({name}0, {name}0 + {count});"
                for seed, name in enumerate(names)]
    else:
        made = [f"double *{name} = field({count}, {seed});" for seed, name in enumerate(names)]
        given = [f"(void *){name}" for name in given] if form.layout == "nested" else given
    return braced("", [*made, "double *source = field(40, 5), *trace = field(40, 6), *history = field(40, 7);",
                       f"solve{index}({', '.join(map(str, extents))}, {steps}, {', '.join(given)}, {source},"
                       " trace, history);",
                       *(f"show(&{name}[0], {count});" for name in shown), "show(trace, 40), show(history, 40);"])


def calls(dice: Dice, form: Form, index: int, shown: str = "abcd", twice: int = 1) -> Lines:
    """Defines run<index>(). The weight `twice` is that of passing a for d as well."""
    return braced(f"static void run{index}(void)",
                  [line for _ in range(4) for line in _call(dice, form, index, shown, twice)])


def time_loop(seed: int, index: int, cpp: bool) -> Lines:
    """Defines run<index>(), which calls a solver at several sizes."""
    dice = Dice(f"steps {seed} {index}")
    form = Form(dice.weighted([(1, 1), (3, 2), (2, 3)]), dice.choice(["flat", "vector" if cpp else "nested"]),
                dice.choice(["in-turn", "swapped", "swapped", "rotated", "parity", "toggled"]),
                ((), (), (), (16, 12), (21, 10))[index % 5])
    header = dice.choice(["int t = 0; t < steps; t++", "t = 1; t <= steps; ++t", "long t = 2; t < steps; t += 1"])
    parameters = ", ".join(map(form.declaration, "abcd"))
    outlined = Outliner(seed, index, form)
    solver = braced(f"static void solve{index}(int n, int m, int l, int steps, {parameters}, const double *source,"
                    " double *trace, double *history)",
                    ["int t = -1, now = 0, i, j, k;", "double clock = 0;", "#pragma looplift offload",
                     *braced(f"for ({header})", _step(dice, form, outlined)),
                     'printf("%d %d %g\\n", t, now, clock);'])
    return outlined.functions + solver + calls(dice, form, index)
