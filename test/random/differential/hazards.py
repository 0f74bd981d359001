"""Loops that are right only just: each touches all of its arrays' bytes that exist, and would go on but for a test.

A hazard's code sees these integers. Its loops run up to n, and its tests hold only below k. The time loop, whose
counter is t, makes `ran` steps, although it is written to make more.
"""
from collections.abc import Callable
from dataclasses import dataclass, field

from .model import Dice, Lines, braced

EACH = "for (int i = 0; i < n; i++)"


@dataclass(frozen=True)
class Array:
    name: str
    length: str
    value: str = "sample(i)"
    type: str = "double"
    is_fenced_below: bool = False


@dataclass
class Hazard:
    """`inputs` are further parameters and `results` are doubles that the step updates, each with its first value."""

    arrays: list[Array]
    kernels: Lines
    between: Lines = field(default_factory=list)
    inputs: list[tuple[str, str, str]] = field(default_factory=list)
    results: list[tuple[str, str]] = field(default_factory=list)
    before: Lines = field(default_factory=list)
    after: Lines = field(default_factory=list)


def _guarded(dice: Dice, test: str, statement: str) -> Lines:
    return dice.choice([[f"if ({test}) {statement}"], [f"if (!({test})) continue;", statement],
                        [f"if (!({test})) {{}} else {statement}"]])


def _use(dice: Dice, test: str, part: str, whole: str) -> Lines:
    """Reads or writes an element of the short array, only where the test holds."""
    return dice.choice([
        _guarded(dice, test, f"{whole} += {part};"), _guarded(dice, test, f"{part} += {whole} + 1;"),
        [f"{whole} += {test} ? {part} : 0.5;"], [f"if ({test} && {part} > 2) {whole} -= 1;"],
        [f"{whole} += 0.25;", *_guarded(dice, test, f"{part} = {whole};")],
        [f"if (!({test}) || {part} < 3) {whole} += 2;"]])


def _mask(dice: Dice, name: str, holds: str, length: str = "n") -> tuple[Array, str]:
    """An array that says where something holds, and the test of its element i."""
    kind, yes, no, test = dice.choice([
        ("int", "1", "0", "{}"), ("char", "'w'", "'d'", "{} == 'w'"), ("double", "0.5", "-1.0", "{} > 0"),
        ("unsigned", "6", "9", "({} & 2)"), ("long", "i", "-1", "{} >= 0"), ("int", "0", "1", "!{}"),
        ("float", "1.0f", "NAN", "{} < 2")])
    return Array(name, length, f"{holds} ? {yes} : {no}", kind), test.format(f"{name}[i]")


def masked(dice: Dice, p: str) -> Hazard:
    mask, test = _mask(dice, f"{p}wet", dice.choice(["i < k", "i < k && i % 3 != 1", "i == k - 1"]))
    stride = dice.choice([1, 1, 2])
    part = f"{p}h[{'i' if stride == 1 else '2 * i + 1'}]"
    body = _use(dice, test, part, f"{p}a[i]")
    between = [f"if (k > 1) {mask.name}[t % (k - 1)] = {mask.name}[k - 1];"] if dice.chance(0.3) else []
    return Hazard([mask, Array(f"{p}h", f"{stride} * k"), Array(f"{p}a", "n")], braced(EACH, body), between)


def front(dice: Dice, p: str) -> Hazard:
    """A kernel moves the mask on, one element in each step."""
    kind = dice.choice(["int", "double"])
    body = _use(dice, f"{p}wait[i] <= 0", f"{p}h[i]", f"{p}a[i]")
    return Hazard([Array(f"{p}wait", "n", "i", kind), Array(f"{p}h", "ran < n ? ran : n"), Array(f"{p}a", "n")],
                  [*braced(EACH, body), f"{EACH} {p}wait[i] -= 1;"])


def neighbours(dice: Dice, p: str) -> Hazard:
    is_left, reach = dice.chance(0.5), dice.randint(1, 3)
    mask, test = _mask(dice, f"{p}has", f"i >= {reach}" if is_left else f"i < n - {reach}")
    other = f"{p}a[i {'-' if is_left else '+'} {reach}]"
    return Hazard([mask, Array(f"{p}a", "n", is_fenced_below=is_left), Array(f"{p}b", "n")],
                  [*braced(EACH, _use(dice, test, other, f"{p}b[i]")), f"{EACH} {p}a[i] = 0.5 * {p}b[i];"])


def optional(dice: Dice, p: str) -> Hazard:
    """An array that is null, or freed, unless it is switched on."""
    kind, on, test = dice.choice([("int", "k % 2", f"{p}on"), ("double", "k % 2 - 0.5", f"{p}on > 0"),
                                  ("int", "k % 2", f"{p}flags[0]")])
    absent = dice.choice(["NULL", "(double *)unmapped()"])
    body = _use(dice, test, f"{p}extra[i]", f"{p}a[i]")
    return Hazard([Array(f"{p}a", "n"), Array(f"{p}room", "n"), Array(f"{p}flags", "1", "k % 2", "int")],
                  braced(EACH, body),
                  inputs=[(kind, f"{p}on", on), ("double *", f"{p}extra", f"k % 2 ? {p}room : {absent}")])


def search(dice: Dice, p: str) -> Hazard:
    """An inner loop that ends at a sentinel."""
    stop = f"{p}level[j] < 0"
    add = f"{p}a[i] += {p}level[j];"
    inner = dice.choice([braced("for (int j = 0; j < n + 9; j++)", [f"if ({stop}) break;", add]),
                         [f"for (int j = 0; j < n + 9 && !({stop}); j++) {add}"]])
    return Hazard([Array(f"{p}level", "k + 1", "i < k ? sample(i) : -1"), Array(f"{p}a", "n")], braced(EACH, inner))


def window(dice: Dice, p: str) -> Hazard:
    """Each step has its own row, and there are as many as steps are made."""
    row = f"{p}history[t * n + i]"
    statement = dice.choice([f"{row} = {p}a[i] += 0.5;", f"{p}a[i] += {row};", f"{p}a[i] += {p}history[t];"])
    return Hazard([Array(f"{p}history", "ran * n" if row in statement else "ran"), Array(f"{p}a", "n")],
                  [f"{EACH} {statement}"])


def swapped(dice: Dice, p: str) -> Hazard:
    """The buffer that is read needs a halo, and the other has one only if its turn comes."""
    reach = dice.choice([1, 2, 40])
    return Hazard([Array(f"{p}a", f"n + {reach}"), Array(f"{p}b", f"ran > 1 ? n + {reach} : n")],
                  [f"{EACH} {p}new[i] = 0.5 * ({p}old[i] + {p}old[i + {reach}]);"],
                  [f"{{ double *other = {p}old; {p}old = {p}new; {p}new = other; }}"],
                  inputs=[("double *", f"{p}old", f"{p}a"), ("double *", f"{p}new", f"{p}b")])


def blocks(dice: Dice, p: str) -> Hazard:
    """Rows that are not in use have been freed."""
    mask, test = _mask(dice, f"{p}active", "i % 3 != k % 3", "5")
    cell = f"{p}rows[i][j]"
    update = f"{cell} = 0.5 * {cell} + t;"
    inner = "for (int j = 0; j < n; j++)"
    body = _guarded(dice, test, f"{inner} {update}") if dice.chance(0.6) else [f"{inner} if ({test}) {update}"]
    absent = dice.choice(["NULL", "(double *)unmapped()"])
    return Hazard([mask], braced("for (int i = 0; i < 5; i++)", body), inputs=[("double **", f"{p}rows", f"{p}table")],
                  before=[f"double *{p}table[5];",
                          f"for (int i = 0; i < 5; i++) {p}table[i] = i % 3 != k % 3 ? samples(n) : {absent};"],
                  after=[f"for (int i = 0; i < 5; i++) if (i % 3 != k % 3) note({p}table[i], n), free({p}table[i]);"])


def trailing(dice: Dice, p: str) -> Hazard:
    """A struct that ends in an array of one element, and is allocated with room for more."""
    limit = dice.choice(["n", f"{p}s->used"])
    return Hazard([], [f"for (int i = 0; i < {limit}; i++) {p}s->v[i] = 0.5 * {p}s->v[i] + i;"],
                  inputs=[("struct series *", f"{p}s", f"{p}made")], before=[f"struct series *{p}made = series_of(n);"],
                  after=[f"note({p}made->v, n), free({p}made);"])


def constant(dice: Dice, p: str) -> Hazard:
    """A table in read-only memory, which a test keeps from being written."""
    test = dice.choice([f"{p}w[i] < 0", f"{p}a[i] < -1"])
    return Hazard([Array(f"{p}a", "n")], braced(EACH, [f"if ({test}) {p}w[i] = 0;", f"{p}a[i] += {p}w[i];"]),
                  inputs=[("double *", f"{p}w", "(double *)read_only")])


def extreme(dice: Dice, p: str) -> Hazard:
    """A minimum or maximum of NaNs, infinities and zeros of both signs."""
    x, m, than = f"{p}x[i]", f"{p}m", dice.choice(["<", ">", "<=", ">="])
    update = dice.choice([f"if ({x} {than} {m}) {m} = {x};", f"{m} = {x} {than} {m} ? {x} : {m};",
                          f"{m} = {m} {than} {x} ? {m} : {x};", f"if (!({m} {than} {x})) {m} = {x};",
                          f"{m} = {dice.choice(['fmin', 'fmax'])}({m}, {x} + 0.0);"])
    odd = dice.sample(["NAN", "0.0", "-0.0", "INFINITY", "-INFINITY", "-0.0", "0.0", "NAN"], 3)
    rest = dice.choice(["sample(i)", "-sample(i)", "(i % 2 ? 0.0 : -0.0)"])
    value = f"i == k ? {odd[0]} : i == n / 2 ? {odd[1]} : i == n - 1 && k % 2 ? {odd[2]} : {rest}"
    kernels = braced(EACH, [update, *([f"{p}a[i] += 1;"] if dice.chance(0.4) else [])])
    first = dice.choice(["1e30", "-1e30", "NAN", "0.0"])
    return Hazard([Array(f"{p}x", "n", value, dice.choice(["double", "double", "float"])), Array(f"{p}a", "n")],
                  kernels, [f"note_value({m});", f"{m} = {first};"] if dice.chance(0.5) else [], results=[(m, first)])


def product(dice: Dice, p: str) -> Hazard:
    """Powers of two, whose product is in range at every point of the serial order, and in no other."""
    value = dice.choice(["i == 0 ? 0 : 0x1p400", "i % 2 ? 0x1p600 : 0x1p-600", "i % 4 < 2 ? 0x1p500 : -0x1p-500"])
    return Hazard([Array(f"{p}x", "n", value)], [f"{p}all = 1;", f"{EACH} {p}all *= {p}x[i];"],
                  results=[(f"{p}all", "1")])


def domain(dice: Dice, p: str) -> Hazard:
    """The program asks errno whether a function has failed."""
    call, bad = dice.choice([("sqrt({} * {})", ""), ("sqrt({})", "-1"), ("log({})", "0"), ("log({})", "-1"),
                             ("exp({})", "1e4"), ("pow({}, 2.5)", "-2")])
    value = f"i == k && k % 2 ? {bad or 1} : 1"
    return Hazard([Array(f"{p}x", "n", value), Array(f"{p}a", "n")],
                  [f"{EACH} {p}a[i] += {call.format(*[f'{p}x[i]'] * 2)} > 1.5;"],
                  before=["errno = 0;"], after=["note_value(errno);"])


def neighbourly(dice: Dice, p: str) -> Hazard:
    """Threads read overlapping parts of one array, and write their own elements of another."""
    own = dice.choice(["THREADS * i + who", "who * n + i", "i + (THREADS - 1 - who) * n"])
    return Hazard([], [f"{EACH} {p}out[{own}] += {p}in[i] + {p}in[i + 2];"],
                  inputs=[("const double *", f"{p}in", "common_input + 3 * who"),
                          ("double *", f"{p}out", "common_output")])


Maker = Callable[[Dice, str], Hazard]
HAZARDS: list[tuple[float, Maker]] = [
    (5, masked), (1, front), (2, neighbours), (2, optional), (1, search), (2, window), (2, swapped), (1.5, blocks),
    (0.5, trailing), (0.5, constant), (3, extreme), (0.7, product)]
