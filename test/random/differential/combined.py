"""Time loops in which transformations meet each other, calls, and arrays that are passed twice."""
from .model import Dice, Lines, braced, plus
from .steps import COUNTERS, Form, calls, exchange, face, loop_nest

ARRAYS = "abcd"


def _nest(form: Form, margin: int, body: Lines) -> Lines:
    return loop_nest([(str(margin), plus(size, -margin)) for size in form.sizes], body)


def _near(dice: Dice, form: Form, array: str, radius: int) -> str:
    return form.element(array, [plus(c, dice.randint(-radius, radius)) for c in COUNTERS[:form.rank]])


def _assignment(dice: Dice, form: Form, target: str, reads: list[tuple[str, int]]) -> str:
    terms = [_near(dice, form, array, radius) for array, radius in reads]
    return f"{_near(dice, form, target, 0)} = ({' + '.join(terms)} + 0.03125 * (t % 5)) / {len(terms) + 1};"


def _chain(dice: Dice, form: Form) -> Lines:
    """From a to b through c, of which the second nest reads only what the first has written."""
    return [*_nest(form, 1, [_assignment(dice, form, "c", [("a", 1)] * dice.randint(1, 2))]),
            *_nest(form, 2, [_assignment(dice, form, "b", [("c", 1), ("c", 1), (dice.choice("ad"), 1)])])]


def _entangled(dice: Dice, form: Form) -> Lines:
    """From a to b in one nest, whose outer loop only fission makes parallel."""
    behind = form.element("c", [f"i - {dice.randint(1, 2)}", *COUNTERS[1:form.rank]])
    return _nest(form, 2, [_assignment(dice, form, "c", [("a", 1), ("a", 2)]),
                           f"{_near(dice, form, 'b', 0)} = 0.5 * ({behind} + {_near(dice, form, 'c', 0)});"])


def solver(seed: int, index: int, cpp: bool) -> Lines:
    """Defines run<index>(), which calls a solver at several sizes."""
    dice = Dice(f"combined {seed} {index}")
    form = Form(dice.randint(1, 3), dice.choice(["flat", "vector" if cpp else "nested"]), "swapped")
    is_chain = dice.chance(0.65)
    stage = (_chain if is_chain else _entangled)(dice, form)
    stage += [line for _ in range(dice.choice([0, 0, 2]) if form.rank == 2 else 0) for line in face(dice, form, "b")]
    # The step's result goes back into a by that name, by the name d, or by a swap.
    ending = dice.choice([exchange(dice, form, ["a", "b"]),
                          *(_nest(form, 2, [_assignment(dice, form, name, [("b", 1)])]) for name in "ad")])
    # Something else may need what the chain has stored.
    ending += ["trace[t] = " + form.element("c", ["2"] * form.rank) + ";"] if dice.chance(0.1) else []
    parameters = "int n, int m, int l, int {}, " + ", ".join(map(form.declaration, ARRAYS))
    arguments = "n, m, l, {}, " + ", ".join(ARRAYS)
    called = dice.choice(["nothing", "stage", "stage", "steps"])
    functions: Lines = []
    if called == "stage":
        functions = braced(f"static void stage{index}({parameters.format('t')})", stage)
        stage = [f"stage{index}({arguments.format('t')});"]
    steps = braced("for (int t = 0; t < steps; t++)", stage + ending)
    if called == "steps":
        functions = braced(f"static void steps{index}({parameters.format('steps')}, double *trace)", steps)
        steps = braced("for (int round = 0; round < 2; round++)",
                       [f"steps{index}({arguments.format('steps')}, trace);"])
    head = (f"static void solve{index}({parameters.format('steps')}, const double *source, double *trace,"
            " double *history)")
    return [*functions, *braced(head, ["#pragma looplift offload" + (" scratch(c)" if is_chain else ""), *steps]),
            *calls(dice, form, index, "abd" if is_chain else ARRAYS, twice=4)]
