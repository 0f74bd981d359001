"""Regions of hazards, with time loops that end early, in arrays with nothing to spare, from several threads."""
from .hazards import HAZARDS, Array, Hazard, domain, neighbourly
from .model import Dice, Lines, braced

LOOP = "for (int t = 0; t < steps; t++)"


def _allocated(dice: Dice, array: Array, cpp: bool, on_stack: bool) -> tuple[Lines, Lines]:
    """The lines that make the array, and those that end it."""
    name, kind, length = array.name, array.type, f"({array.length})"
    size = f"{length} * sizeof({kind})"
    pointer = f"{kind} *{name} ="
    made, ended = dice.weighted([
        (3 * (not on_stack), (f"{pointer} ({kind} *)malloc({size});", f"free({name});")),
        (1 * (not on_stack), (f"{pointer} ({kind} *)calloc({length}, sizeof({kind}));", f"free({name});")),
        (3, (f"{pointer} ({kind} *)fenced({size}, {int(array.is_fenced_below)});", "")),
        (2, (f"{pointer} ({kind} *)carved({size});", "")),
        (1 + 5 * on_stack, (f"{kind} {name}[{length} > 0 ? {length} : 1];", "")),
        (cpp and not on_stack, (f"{pointer} new {kind}[{length}];", f"delete[] {name};")),
        (cpp and not on_stack,
         (f"std::vector<{kind}> {name}_store({length}); {pointer} {name}_store.data();", ""))])
    each = f"for (int i = 0; i < {length}; i++)"
    return [made, f"{each} {name}[i] = {array.value};"], [f"{each} note_value({name}[i]);", ended]


def _time_loop(dice: Dice, step: Lines, leave: str) -> tuple[Lines, list[Array]]:
    """A loop that makes `ran` steps, at least one, and the arrays that make it stop."""
    def stop(length: str) -> list[Array]:
        return [Array("stop", length, f"i == {length} - 1", dice.choice(["int", "double"]))]

    rising = ["double top = 0;", "for (int i = 0; i < n; i++) { level[i] += 1; if (level[i] > top) top = level[i]; }"]
    forms: list[tuple[Lines, list[Array]]] = [
        (braced("for (int t = 0; t < ran; t++)", step), []),
        (braced(LOOP, [*step, f"if (stop[t]) {leave}"]), stop("ran")),
        (braced(LOOP, [f"if (stop[t]) {leave}", *step]), stop("ran + 1")),
        (braced(LOOP, [*step, *rising, f"if (top >= ran) {leave}"]), [Array("level", "n", "0")]),
        (braced("for (int t = 0; t < steps && !stop[t]; t++)", step), stop("ran + 1")),
        (braced("", ["int t = 0;", "double time = 0;",
                     *braced("while (time < 0.5 * ran)", [*step, "time += 0.5, t++;"])]), []),
        (braced("", ["int t = 0;", *braced("do", step), "while (!stop[t++]);"]), stop("ran"))]
    return dice.choice(forms)


def _chosen(dice: Dice, is_threaded: bool, reads_errno: bool) -> list[Hazard]:
    makers = [dice.weighted(HAZARDS) for _ in range(dice.choice([1, 1, 2]))]
    if is_threaded or reads_errno:
        makers[0] = neighbourly if is_threaded else domain
    return [make(dice, prefix) for make, prefix in zip(makers, ("p_", "q_"))]


def _parameters(arrays: list[Array], hazards: list[Hazard]) -> list[tuple[str, str]]:
    return [*(("int", name) for name in ("n", "k", "ran", "who")), *((f"{a.type} *", a.name) for a in arrays),
            *((kind, name) for hazard in hazards for kind, name, _ in hazard.inputs)]


def _function(name: str, parameters: list[tuple[str, str]], body: Lines) -> tuple[Lines, str]:
    """Its definition, and a call."""
    return (braced(f"static void {name}({', '.join(' '.join(each) for each in parameters)})", body),
            f"{name}({', '.join(name for _, name in parameters)});")


def solver(seed: int, index: int, cpp: bool, has_threads: bool, has_errno: bool) -> Lines:
    """Defines run<index>(), which runs a region at several sizes."""
    dice = Dice(f"hostile {seed} {index}")
    is_threaded = has_threads and dice.chance(0.3)
    hazards = _chosen(dice, is_threaded, has_errno and dice.chance(0.3))
    arrays = [array for hazard in hazards for array in hazard.arrays]
    functions: Lines = []
    step: Lines = []
    for number, hazard in enumerate(hazards):
        kernels = hazard.kernels
        if not hazard.results and dice.chance(0.3):
            definition, call = _function(f"step{index}_{number}",
                                         [("int", "t"), *_parameters(hazard.arrays, [hazard])], kernels)
            functions, kernels = functions + definition, [call]
        step += kernels + hazard.between

    is_apart = dice.chance(0.6)
    may_jump = is_apart or not any(hazard.before for hazard in hazards)
    leave = dice.weighted([(4, "break;"), (1, "goto done;"), (is_apart, "return;"), (cpp and is_apart, "throw 1;"),
                           (may_jump, "give_up();")])
    loop, stops = _time_loop(dice, step, leave)
    arrays += stops
    results = [result for hazard in hazards for result in hazard.results]
    region = [*(f"double {name} = {value};" for name, value in results), "#pragma looplift offload", *loop,
              *(["done:;"] if "goto" in leave else []), *(f"note_value({name});" for name, _ in results)]
    if is_apart:
        definition, call = _function(f"solve{index}", [("int", "steps"), *_parameters(arrays, hazards)], region)
        functions += definition
        region = [{"throw 1;": f"try {{ {call} }} catch (int) {{}}",
                   "give_up();": f"if (!setjmp(way_out)) {call}"}.get(leave, call)]

    # A jump out of the function that owns the arrays must lose no heap memory.
    allocations = [_allocated(dice, array, cpp, leave == "give_up();" and not is_apart) for array in arrays]
    body = [*(line for made, _ in allocations for line in made), *(line for each in hazards for line in each.before),
            *(f"{kind} {name} = {value};" for each in hazards for kind, name, value in each.inputs), *region,
            *(line for each in hazards for line in each.after), *(line for _, ended in allocations for line in ended)]
    calls = []
    for _ in range(3):
        n, ran = dice.choice([9, 16, 33, 64, 100, 700]), dice.choice([1, 1, 2, 3, 5])
        k = dice.choice([0, 1, n // 2, n // 2 + 1, n - 1, n])
        calls.append(f"{'together' if is_threaded else 'alone'}(case{index}, {n}, {k}, {ran}, "
                     f"{dice.choice([ran, ran + 1, 50, 100000])});")
    return [*functions, *braced(f"static void case{index}(int n, int k, int ran, int steps, int who)", body),
            *braced(f"static void run{index}(void)", calls)]
