"""One region as source text: its function, and the table by which harness.c calls it."""
import re

from .calls import SCALARS, Call, constant_sizes, plan_calls
from .host import EXIT_LABEL, region_statement
from .layouts import Flat, Horner, Layout, Nested
from .model import Array, Context, Dice, Lines, Setting, Storage, braced


def _layout(dice: Dice, index: int, cpp: bool, rank: int) -> Layout:
    def nested(height: str, width: str) -> Nested:
        return Nested(rank, tuple([height, width][3 - rank:]))

    flat = Flat(rank, rank > 1 and dice.chance(0.25), dereferenced=dice.chance(0.15))
    return dice.weighted([(3, nested(*constant_sizes(index))),
                          (0 if cpp else 3, nested("height", "width")),
                          (4, flat),
                          (1.5 * (rank == 3), Horner(rank))])


def _is_variable_length(layout: Layout) -> bool:
    return isinstance(layout, Nested) and "width" in layout.sizes


def _setting(dice: Dice, index: int, cpp: bool) -> Setting:
    depth = dice.weighted([(4, 1), (4, 2), (2, 3)])
    exact = dice.chance(0.2)
    usual = _layout(dice, index, cpp, depth)
    arrays = []
    for number in range(dice.randint(2, 4)):
        layout = usual
        if number > 0 and dice.chance(0.35):
            layout = _layout(dice, index, cpp, dice.randint(1, depth))
        may_be_global = not _is_variable_length(layout)
        storage = dice.weighted([
            (10, Storage.PARAMETER), (may_be_global, Storage.GLOBAL_POINTER),
            (3 * (may_be_global and isinstance(layout, Nested) and not exact),
             Storage.GLOBAL_ARRAY)])
        name = "abcd"[number] + ("" if storage == Storage.PARAMETER else f"_{index}")
        arrays.append(Array(number, name, layout, storage))
    sizes = tuple(f"{size}_{index}" if dice.chance(0.1) else size for size in "nml")
    element = dice.weighted([(7, "double"), (2, "float"), (1, "int")])
    return Setting(index, cpp, element, tuple(arrays), sizes, depth, exact)


def _globals(context: Context, calls: list[Call]) -> Lines:
    setting, values = context.setting, calls[0].values
    height, width = constant_sizes(setting.index)
    lines = [f"enum {{ {height} = {values[height]}, {width} = {values[width]} }};"]
    lines += [f"static int {size};" for size in setting.sizes if size not in SCALARS]
    for array in setting.arrays:
        if array.storage == Storage.GLOBAL_POINTER:
            lines.append(f"static {array.layout.pointer(setting.element, array.name)};")
        elif array.storage == Storage.GLOBAL_ARRAY:
            assert isinstance(array.layout, Nested)
            length = max(call.length for call in calls)
            definition = array.layout.definition(setting.element, array.name, length, values)
            lines.append(f"static {definition};")
    return lines


def _function(context: Context, name: str, statement: Lines) -> Lines:
    """Defines the function, and enter_<name>, which unpacks a `struct call` for it."""
    setting, dice = context.setting, context.dice
    if context.traced:
        marked = statement
    elif dice.chance(0.1):
        marked = ["#pragma scop", *statement, "#pragma endscop"]
    else:
        marked = ["#pragma looplift offload", *statement]
    label = [f"{EXIT_LABEL}:"] if context.jumps_out else []
    body = [*context.before, *marked, *label, *context.after, "return 0;"]

    setup = [f"{size} = call->{scalar};" for size, scalar in zip(setting.sizes, SCALARS)
             if size != scalar]
    parameters, arguments = [], []
    for array in setting.arrays:
        argument = f"arrays[{array.number}]"
        element = setting.element
        if array.storage == Storage.PARAMETER and array not in context.written:
            element = dice.choice([element, f"const {element}"])
        if setting.cpp:
            argument = f"({array.layout.pointer(element, '')}){argument}"
        if array.storage == Storage.PARAMETER:
            declare = dice.choice([array.layout.pointer, array.layout.parameter])
            parameters.append(declare(element, array.name))
            arguments.append(argument)
        elif array.storage == Storage.GLOBAL_POINTER:
            setup.append(f"{array.name} = {argument};")
    words = set(re.findall(r"\w+", " ".join(body + parameters).replace("\\n", "")))
    scalars = [scalar for scalar in SCALARS if scalar in words]
    parameters = [f"int {scalar}" for scalar in scalars] + parameters
    arguments = [f"call->{scalar}" for scalar in scalars] + arguments

    enter = [f"return {name}({', '.join(arguments)});"]
    if "throw" in words:
        enter = [*braced("try", enter), *braced("catch (double thrown)", ["return thrown + 1;"])]
    signature = f"double {name}({', '.join(parameters) or 'void'})"
    return [*braced(f"static {signature}", body),
            *braced(f"static double enter_{name}(const struct call *call, void **arrays)",
                    setup + enter)]


def _table(setting: Setting, calls: list[Call]) -> Lines:
    index = setting.index
    storage = [array.name if array.storage == Storage.GLOBAL_ARRAY else "NULL"
               for array in setting.arrays]
    members = [str(index), f"ELEMENT_{setting.element}", str(len(setting.arrays)), str(len(calls)),
               f"calls{index}", f"enter_region{index}",
               f"enter_trace{index}" if setting.exact else "NULL", f"{{{', '.join(storage)}}}"]
    return [f"/* {', '.join(SCALARS)}, length, buffers, offsets */",
            f"static const struct call calls{index}[] = {{",
            *(f"  {call.initializer()}," for call in calls), "};",
            f"static const struct region {table_name(index)} = {{{', '.join(members)}}};"]


def table_name(index: int) -> str:
    return f"table{index}"


def generate(seed: int, index: int, cpp: bool) -> Lines:
    """Generates a region from these arguments alone."""
    setting = _setting(Dice(f"setting {seed} {index}"), index, cpp)

    def start(traced: bool) -> tuple[Context, Lines]:
        context = Context(setting, Dice(f"region {seed} {index}"), traced)
        return context, region_statement(context)

    context, statement = start(traced=False)
    calls = plan_calls(context)
    lines = _globals(context, calls) + _function(context, f"region{index}", statement)
    if setting.exact:
        tracer, statement = start(traced=True)
        lines += _function(tracer, f"trace{index}", statement)
    return lines + _table(setting, calls)
