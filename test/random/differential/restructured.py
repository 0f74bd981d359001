"""Nests that looplift gives other loops: imperfect ones, products, recurrences, and chains of stencils.

Every array is a cube of side p, and every loop keeps MARGIN away from its faces. Many nests have a
dependence that forbids the transformation that they look like.
"""
from collections.abc import Callable
from dataclasses import dataclass

from .model import Dice, Lines, braced, indented, plus

MARGIN = 3
COUNTERS, SIZES, ARRAYS = "ijk", "nml", "abcd"


@dataclass
class Writer:
    dice: Dice
    layout: str
    """nested, flat, macro or vector."""
    rank: int
    clauses: str = ""
    locals: int = 0

    def element(self, array: str, subscripts: list[str]) -> str:
        subscripts = [*["1"] * (self.rank - len(subscripts)), *subscripts]
        if self.layout == "nested":
            return array + "".join(f"[{each}]" for each in subscripts)
        index = subscripts[0]
        for subscript in subscripts[1:]:
            index = f"({index}) * p + {subscript}"
        return f"EL({array}, {index})" if self.layout == "macro" else f"{array}[{index}]"

    def declaration(self, name: str) -> str:
        rows = "[p]" * (self.rank - 1) if self.layout == "nested" else ""
        return f"std::vector<double> &{name}" if self.layout == "vector" else f"double (*{name}){rows}"

    def near(self, counters: list[str], radius: int) -> list[str]:
        return [plus(counter, self.dice.randint(-radius, radius)) for counter in counters]

    def fresh(self, stem: str) -> str:
        self.locals += 1
        return f"{stem}{self.locals}"

    def loop(self, counter: str, body: Lines, outer: str = "", plain: bool = False, inset: int = 0) -> Lines:
        """With an outer counter, it may be a triangle."""
        dice = self.dice
        first, end = str(MARGIN + inset), plus(SIZES[COUNTERS.index(counter)], -inset)
        if outer and dice.chance(0.25):
            first, end = dice.choice([(first, outer), (first, f"{outer} + 1"), (outer, end), (f"{outer} + 1", end)])
        type_ = dice.weighted([(6, "int "), (1, "long "), (2, "")])
        form = "up" if plain else dice.weighted([(10, "up"), (2, "down"), (1, "by two")])
        header = (f"{type_}{counter} = {end} - 1; {counter} >= {first}; {counter}--" if form == "down" else
                  f"{type_}{counter} = {first}; {counter} < {end}; {counter} += {1 if form == 'up' else 2}")
        return braced(f"for ({header})", body)


def _mean(terms: list[str]) -> str:
    return f"({' + '.join(terms)}) / {len(terms)}"


def _statement(w: Writer, counters: list[str], target: str, scalars: list[str]) -> str:
    dice = w.dice
    own = counters[:2] if dice.chance(0.7) else sorted(dice.sample(counters, dice.randint(1, min(2, len(counters)))))
    written = w.element(target, own)
    terms = [written] if dice.chance(0.6) else []
    for _ in range(dice.randint(1, 2)):
        source = dice.weighted([(3, "d"), (1, target), (1, dice.choice(ARRAYS))])
        along = own if source == target else dice.sample(counters, min(2, len(counters)))
        terms.append(w.element(source, w.near(along, dice.choice([0, 1]))))
    return f"{written} = {_mean([*terms, *scalars[-1:]])};"


def _imperfect(w: Writer, counters: list[str] | None = None, scalars: list[str] | None = None) -> Lines:
    dice = w.dice
    outer, scalars = counters or [], list(scalars or [])
    inside = [*outer, COUNTERS[len(outer)]]
    body: Lines = []
    if dice.chance(0.2):
        scalars.append(w.fresh("x"))
        body.append(f"const double {scalars[-1]} = {w.element(dice.choice('ddda'), inside[-1:])} + {inside[0]} % 2;")
    for number in range(dice.randint(1, 3)):
        kind = dice.weighted([(3, "statement"), (4 * (len(inside) < 3) / len(inside), "loop"), (len(inside) < 3, "sum"),
                              (0.3, "total")])
        if kind == "loop":
            body += _imperfect(w, inside, scalars)
        elif kind == "sum":
            name, along = dice.choice([w.fresh("s"), "acc"]), COUNTERS[len(inside)]
            term = w.element(dice.choice("dddb"), dice.sample([inside[-1], along], 2))
            body += [f"{'' if name == 'acc' else 'double '}{name} = 0.5;",
                     *w.loop(along, [f"{name} = {name} / 2 + {term};"], inside[-1]),
                     f"{w.element(ARRAYS[number], inside[:2])} = {name} / 2;"]
        elif kind == "total":
            body.append(f"total += (int)(64 * {w.element(dice.choice(ARRAYS), inside[:2])});")
        else:
            body.append(_statement(w, inside, dice.weighted([(4, ARRAYS[number]), (1, "a")]), scalars))
    return w.loop(inside[-1], body, outer[-1] if outer else "")


def _product(w: Writer) -> Lines:
    dice = w.dice

    def term() -> str:
        factors = [w.element(dice.choice("aad"), dice.sample(["i", "k"], 2)),
                   w.element(dice.weighted([(6, "b"), (2, "a"), (0.3, "c")]), dice.sample(["k", "j"], 2))]
        return " * ".join([*factors, *dice.choice(["", "", "alpha", "0.5", "(k%2)"]).split()])

    terms = " - ".join(term() for _ in range(dice.weighted([(4, 1), (1, 2)])))
    result = w.element("c", ["i", "j"])
    update = dice.choice([f"{result} += {terms};", f"{result} = {result} - {terms};"])
    order = dice.choice(["ijk", "ikj", "kij", "scalar", "scalar"])
    if order == "scalar":
        name = dice.choice(["acc", "sum"])
        inner = [f"{'double ' * (name == 'sum')}{name} = {dice.choice(['0', result])};",
                 *w.loop("k", [f"{name} += {terms};"], plain=True), f"{result} = {name} * alpha;"]
        return w.loop("i", w.loop("j", inner, "i", plain=True), plain=True)
    start = [f"{result} *= alpha;"] * dice.chance(0.6)
    if order == "ijk":
        return w.loop("i", w.loop("j", [*start, *w.loop("k", [update], plain=True)], "i", plain=True), plain=True)
    row = w.loop("j", [update], "i", plain=True)
    if order == "kij":
        return w.loop("k", w.loop("i", row, plain=True), plain=True)
    return w.loop("i", [*(w.loop("j", start, plain=True) if start else []), *w.loop("k", row, plain=True)], plain=True)


def _transposition(w: Writer) -> Lines:
    counters = list(COUNTERS[:w.rank])
    turned = w.near([*counters[:-2], *reversed(counters[-2:])], 1)
    lines = [f"acc = {w.element(w.dice.weighted([(6, 'd'), (1, 'a')]), turned)};",
             f"{w.element('a', counters)} = {_mean(['acc', w.element('b', counters)])};"]
    for counter in reversed(counters):
        lines = w.loop(counter, lines)
    return lines


def _recurrence(w: Writer) -> Lines:
    dice = w.dice
    counters = list(COUNTERS[:w.rank])
    written = w.element("a", counters)
    reads = [w.element("a", [plus("i", -1), *counters[1:]]), w.element("a", ["i", plus("j", -1), *counters[2:]]),
             *(w.element(dice.choice("aab"), w.near(counters, dice.randint(1, 2))) for _ in range(dice.randint(0, 3)))]
    name = dice.choice(["acc", "double value"])
    body = [*([f"if ({w.element('d', counters)} < 0.1) continue;"] if dice.chance(0.2) else []),
            f"{name} = {_mean(reads)};", f"{written} = {name.split()[-1]};",
            *([f"total += (int)(64 * {written});"] if dice.chance(0.3) else [])]
    row = w.loop("j", w.loop("k", body) if w.rank == 3 else body, "i")
    edges = [f"{w.element('a', ['i', column, *['3'] * (w.rank - 2)])} *= 0.75;" for column in ("2", "m", "i")]
    row = [*edges[:1] * dice.chance(0.15), *row, *[dice.choice(edges)] * dice.chance(0.2)]
    nest = w.loop("i", row)
    return braced("for (int t = 0; t < 2; t++)", nest) if dice.chance(0.4) else nest


def _chain(w: Writer) -> Lines:
    """Goes from a through the scratch arrays c and d to b, and may then set the edges of b and copy it back."""
    dice = w.dice
    counters = list(COUNTERS[:w.rank])
    links = ["a", *dice.choice(["", "c", "cd"]), "b"]
    w.clauses = f" scratch({', '.join(links[1:-1])})" if links[1:-1] else ""

    def nest(statements: Lines, inset: int) -> Lines:
        for counter in reversed(counters):
            statements = w.loop(counter, statements, plain=True, inset=inset)
        return statements

    lines = []
    for number, (source, target) in enumerate(zip(links, links[1:])):
        count = dice.randint(1, 3) if w.clauses else dice.randint(3, 9)
        reads = [w.element(source, w.near(counters, 1 if number else dice.randint(1, MARGIN))) for _ in range(count)]
        if not number and dice.chance(0.5):
            reads += [w.element(source, [plus(c, step) if c == axis else c for c in counters])
                      for axis in counters[-2:] for step in ((0, -1, 1) if not w.clauses else (1,))]
        reads += [f"weights[{dice.randint(0, 3)}] * {reads[0]}"] * dice.chance(0.3)
        if w.layout == "macro" and dice.chance(0.5):
            reads = [f"BOTH({', '.join(reads[:1] + reads[-1:])})", *reads[1:]]
        name = w.fresh("v")
        written = w.element(target, counters)
        lines += nest(dice.choice([[f"{written} = {_mean(reads)};"],
                                   [f"double {name} = {_mean(reads)};", f"{written} = {name};"]]), number)
    for _ in range(dice.choice([0, 0, 1, 2, 4])):
        axis = dice.randrange(w.rank)
        edge, inner = dice.choice([("2", "3"), (SIZES[axis], f"{SIZES[axis]} - 1")])
        at, beside = ([place if c == counters[axis] else c for c in counters] for place in (edge, inner))
        statement = [f"{w.element('b', at)} = {dice.choice([w.element('b', beside), '0.25'])};"]
        for counter in reversed(counters):
            statement = statement if counter == counters[axis] else w.loop(counter, statement, plain=True)
        lines += statement
    if dice.chance(0.4):
        return braced("", lines)
    return braced(f"for (int t = 0; t < {dice.choice([2, 3, 7])}; t++)",
                  lines + nest([f"{w.element('a', counters)} = {w.element('b', counters)};"], 0))


_KINDS: list[tuple[float, Callable[[Writer], Lines]]] = [
    (4, _imperfect), (2, _product), (1, _transposition), (2, _recurrence), (3, _chain)]


def _call(w: Writer, index: int, longest: int) -> Lines:
    dice = w.dice
    sizes = [dice.weighted([(1, dice.randint(1, 6)), (5, dice.randint(7, longest // 2)),
                            (3, longest - dice.randint(0, 9))]) for _ in SIZES]
    side = max(*sizes, MARGIN + 1) + 2 * MARGIN
    count = side ** w.rank
    made = [f"double *{name} = field({count}, {seed});" for seed, name in enumerate(ARRAYS)]
    given = [*"abc", "d" if "d" in w.clauses else dice.weighted([(8, "d"), (1, "a"), (1, "b")])]
    if w.layout == "vector":
        made = [f"double *{name}0 = field({count}, {seed}); std::vector<double> {name}({name}0, {name}0 + {count});"
                for seed, name in enumerate(ARRAYS)]
    given = [f"(void *){name}" for name in given] if w.layout == "nested" else given
    shown = [name for name in ARRAYS if f"({name}" not in w.clauses and f" {name})" not in w.clauses]
    arguments = ", ".join([*map(str, sizes), str(side), *given])
    return braced("", [*made, f"solve{index}({arguments}, field(4, 5), 0.75);",
                       *(f"show(&{name}[0], {count});" for name in shown)])


def solver(seed: int, index: int, cpp: bool) -> Lines:
    """Defines run<index>(), which calls a solver at several sizes."""
    dice = Dice(f"nests {seed} {index}")
    kind = dice.weighted(_KINDS)
    rank = dice.choice([2, 2, 3]) if kind in (_transposition, _recurrence, _chain) else 2
    layout = dice.weighted([(2, "flat"), (kind != _product, "macro"), (2, "vector" if cpp else "nested")])
    w = Writer(dice, layout, rank)
    region = kind(w)
    parameters = ", ".join(map(w.declaration, ARRAYS))
    longest = 40 if rank == 3 else 90 if kind == _imperfect else 300
    return ["#define EL(array, index) array[index]", "#define BOTH(x, y) (((x) + (y)) / 2)",
            *braced(f"static void solve{index}(int n, int m, int l, int p, {parameters}, const double *weights,"
                    " double alpha)",
                    ["int i, j, k;", "long total = 0;", "double acc;", f"#pragma looplift offload{w.clauses}",
                     *indented(region), 'printf("%ld\\n", total);']),
            *braced(f"static void run{index}(void)", [line for _ in range(3) for line in _call(w, index, longest)])]
