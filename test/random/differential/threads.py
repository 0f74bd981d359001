"""Time loops that are threaded or offloaded already, and have no race, for --from-omp."""
import re

from .model import Dice, Lines, braced, indented
from .steps import Form, exchange, sweep

KERNELS = ["target teams distribute parallel for", "target teams distribute parallel for simd",
           "target teams distribute", "target parallel for"]


def _directive(dice: Dice, style: str, form: Form, nest: Lines, sums: bool) -> Lines:
    """Puts a directive of the style ahead of the nest."""
    clauses = [f"collapse({dice.randint(1, form.rank)})"] if dice.chance(0.4) else []
    shared = re.findall(r"for \(([ijk]) =", "".join(nest))
    if shared and (style != "team" or dice.chance(0.5)):
        clauses.append(f"private({', '.join(shared)})")
    if sums and style != "kernel" and dice.chance(0.3):
        nest = [part for line in nest for part in (["#pragma omp atomic", line] if "total +=" in line else [line])]
    elif sums:
        clauses.append("reduction(+ : total)")
    if style == "kernel":
        name = dice.choice([each for each in KERNELS if not (shared and "simd" in each)])
        clauses += [f"map({each}[0:count])" for each in "abc"] + (["map(total)"] if sums else [])
    else:
        name = "for" if style == "team" else "parallel for"
        clauses += [dice.choice(["", "schedule(static)", "schedule(dynamic, 2)"])]
    return [f"#pragma omp {name} {' '.join(clauses)}", *nest]


def _step(dice: Dice, form: Form, style: str) -> Lines:
    lines: Lines = []
    pairs = [("c", ["a"]), ("b", ["c", "a"])] if dice.chance(0.5) else [("b", ["a", "c"])]
    for target, sources in pairs:
        sums = dice.chance(0.4)
        nest = sweep(dice, form, target, sources, ["0.25", "0.03125 * (t % 5)"], sums)
        is_serial = target == "c" and style != "team" and dice.chance(0.3)
        lines += nest if is_serial else _directive(dice, style, form, nest, sums)
    alone = [*(["a[count / 2] += 0.5;"] if dice.chance(0.3) else []), *exchange(dice, form, ["a", "b"]),
             *(['printf("%ld\\n", total);'] if dice.chance(0.3) else [])]
    return lines + (["#pragma omp single"] if style == "team" else []) + braced("", alone)


def time_loop(seed: int, index: int) -> Lines:
    """Defines run<index>(), which calls a solver at several sizes."""
    dice = Dice(f"threads {seed} {index}")
    form = Form(dice.randint(1, 3), "flat", "swapped")
    style = dice.choice(["combined", "team", "kernel"])
    loop = braced("for (int t = 0; t < steps; t++)", _step(dice, form, style))
    if style == "team":
        loop = ["#pragma omp parallel private(i, j, k)", *indented(loop)]
    solver = braced(f"static void solve{index}(int n, int m, int l, int steps, double *a, double *b, double *c)",
                    ["const int count = n * m * l;", "int i, j, k;", "long total = 0;", *loop,
                     'printf("%ld\\n", total);'])
    calls: Lines = []
    for _ in range(3):
        sizes = [*(dice.randint(5, most) for most in (60, 24, 12)[:form.rank]), 1, 1][:3]
        count = sizes[0] * sizes[1] * sizes[2]
        calls += braced("", [*(f"double *{name} = field({count}, {seed});" for seed, name in enumerate("abc")),
                             f"solve{index}({', '.join(map(str, sizes))}, {dice.choice([0, 1, 4, 7])}, a, b, c);",
                             *(f"show({name}, {count});" for name in "abc")])
    return solver + braced(f"static void run{index}(void)", calls)
