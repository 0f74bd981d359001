"""Nests whose subscripts do not show at once which block of a rank they are in."""
from .model import Dice, Lines, braced, indented, plus
from .steps import COUNTERS, Form, loop_nest


def _pointer(form: Form, array: str) -> str:
    return {"nested": f"((double *){array})", "vector": f"{array}.data()"}.get(form.layout, array)


def _stencil(dice: Dice, form: Form, target: str, source: str) -> str:
    counters = list(COUNTERS[:form.rank])
    reads = [form.element(source, [plus(c, dice.randint(-1, 1)) for c in counters]) for _ in range(2)]
    return f"{form.element(target, counters)} = 0.5 * ({' + '.join(reads)});"


def divided(dice: Dice, form: Form, target: str, source: str) -> Lines:
    """One counter, which divisions take apart. It may stop short of the end of a row."""
    type_ = dice.weighted([(5, "int"), (1, "long"), (1, "size_t"), (1, "unsigned")])
    margin = dice.randint(0, 1)
    axes = [(counter, f"({plus(size, -2 * margin)})") for counter, size in zip(COUNTERS, form.sizes)]
    axes = axes[::-1] if dice.chance(0.3) else axes
    lengths = [length for _, length in axes]
    body = []
    for level, (counter, length) in enumerate(axes):
        inner = lengths[level + 1:]
        digit = " / ".join(["cell", *inner]) if dice.chance(0.5) or not inner else f"cell / ({' * '.join(inner)})"
        digit = f"-(cell / -({' * '.join(inner)}))" if inner and type_ == "int" and dice.chance(0.15) else digit
        if level > 0 or dice.chance(0.2):
            digit = dice.weighted([(4, f"{digit} % {length}"), (1, f"{digit} - {digit} / {length} * {length}")])
        body.append(f"const int {counter} = {margin} + {digit};")
    edges = " || ".join(f"{c} == 0 || {c} == {size} - 1" for c, size in zip(COUNTERS, form.sizes))
    body += [] if margin else [f"if ({edges}) continue;"]
    count = " * ".join(lengths) + dice.weighted([(5, ""), (1, " - 2")])
    lines = braced("", [*body, _stencil(dice, form, target, source)])
    if dice.chance(0.2):
        return braced("", [f"{type_} cell;", f"for (cell = 0; cell < {count}; cell++)", *lines,
                           f"{_pointer(form, target)}[0] = cell % 7 / 8.0;"])
    return [f"for ({type_} cell = 0; cell < {count}; ++cell)", *lines]


def rejoined(dice: Dice, form: Form, target: str, source: str) -> Lines:
    """A nest that divides its own flat index, with an offset that may carry into the next row."""
    counters = list(COUNTERS[:form.rank])
    flat = Form(form.rank, "flat", form.levels, form.lengths).element("", counters)[1:-1]
    last, to, from_ = form.sizes[-1], _pointer(form, target), _pointer(form, source)
    cell = plus("cell", dice.choice([0, 0, 1]))
    read = dice.choice([f"({cell}) / {last} * {last} + {last} - 1 - ({cell}) % {last}", f"({cell}) % {last}"])
    return loop_nest([("0", plus(size, -dice.randint(int(size == "n"), 1))) for size in form.sizes],
                     [f"const int cell = {flat};", f"{to}[cell] = 0.25 + 0.5 * {from_}[{read}];"])


def window(dice: Dice, form: Form, target: str, source: str) -> Lines:
    """Inner loops over the neighbours of a point, or over the fine cells of a coarse one."""
    counters = list(COUNTERS[:form.rank])
    first, last, bounds = dice.choice([
        ("{c} - 1", "{c} + 1", ("1", "{n} - 1")), ("{c}", "{c} + 2", ("0", "{n} - 2")),
        ("2 * {c}", "2 * {c} + 1", ("0", "{n} / 2")),
        ("({c} > 0 ? {c} - 1 : 0)", "({c} + 1 < {n} ? {c} + 1 : {c})", ("0", "{n}"))])
    lines = [f"sum += (int)(64 * {form.element(source, [2 * c for c in counters])});"]
    for c, n in reversed(list(zip(counters, form.sizes))):
        header = f"for (int {c}{c} = {first}; {c}{c} <= {last}; {c}{c}++)"
        lines = [header.format(c=c, n=n), *indented(lines)]
    return loop_nest([(bounds[0], bounds[1].format(n=n)) for n in form.sizes],
                     ["double sum = 0;", *lines, f"{form.element(target, counters)} = sum / {64 * 3 ** form.rank};"])


def limited(dice: Dice, form: Form, target: str, source: str) -> Lines:
    """Data chooses two neighbours. One of them may change, or be hidden, before its last use."""
    counters = list(COUNTERS[:form.rank])
    axis = dice.randrange(form.rank)
    c, here = counters[axis], form.element(source, counters)

    def at(place: str) -> str:
        return form.element(source, [*counters[:axis], f"({place})", *counters[axis + 1:]])

    uses = [f"sum += {at('donor')} - 0.5 * {at(plus('far', dice.randint(-1, 1)))};",
            dice.choice(["", "donor = far;", f"if ({at('donor')} > 0.25) far = donor;",
                         f"{{ const int was = donor; int donor = {c}; sum += {at('was')} * {at('donor')}; }}"]),
            f"sum += {at('donor')} * {at('far')};"]
    return loop_nest([("3", plus(size, -3)) for size in form.sizes],
                     ["int donor, far;", "double sum = 0;",
                      f"if ({here} > 0.5) {{ donor = {c} - 1; far = {c} - 2; }} else {{ donor = {c}; far = {c} + 1; }}",
                      *uses, f"{form.element(target, counters)} = 0.125 + 0.25 * sum;"])


def tabled(dice: Dice, form: Form, target: str, source: str) -> Lines:
    """Reaches its arrays through an element of a table, which the host may change under either name."""
    flat, to, from_ = Form(form.rank, "flat", form.levels, form.lengths), _pointer(form, target), _pointer(form, source)
    nest = loop_nest([("1", plus("own->rows" if size == "n" else size, -1)) for size in form.sizes],
                     [_stencil(dice, flat, "own->to", "own->from")])
    change = dice.choice(["", "", "tiles[tile].rows -= 1;", "own->rows -= 1;", "tiles[1].rows -= 1;",
                          "own = &tiles[1 - tile];"])
    second = f"{from_}, {to}" if source != "d" else f"{to}, {from_}"
    body = ["struct tile *own = &tiles[tile];", change, *nest, f"{to}[1] = tiles[tile].rows % 5 / 8.0;"]
    if form.layout == "vector" and not change.startswith("own ="):
        body = [line.replace("*own = &", "&own = ").replace("own->", "own.") for line in body]
    return braced("", ["struct tile { double *to, *from; int rows; };",
                       f"struct tile tiles[2] = {{{{{to}, {from_}, n}}, {{{second}, n}}}};",
                       *braced("for (int tile = 0; tile < 2; tile++)", body)])


STAGES = [divided, divided, divided, rejoined, window, limited, tabled]
