"""One region as source text: its function, and the table by which harness.c calls it."""
from .calls import SCALARS, Call, constant_sizes, plan_calls
from .functions import function
from .host import region_statement
from .layouts import Nested
from .model import Context, Dice, Lines, Setting, Storage
from .setting import choose


def _globals(context: Context, calls: list[Call]) -> Lines:
    setting, values = context.setting, calls[0].values
    height, width = constant_sizes(setting.index)
    lines = [f"enum {{ {height} = {values[height]}, {width} = {values[width]} }};"]
    lines += [f"static int {size};" for size, home in zip(setting.sizes, setting.size_homes)
              if home == Storage.GLOBAL]
    for array in setting.arrays:
        if array.storage == Storage.GLOBAL:
            lines.append(f"static {array.layout.pointer(setting.element, array.name)};")
        elif array.storage == Storage.GLOBAL_ARRAY:
            assert isinstance(array.layout, Nested)
            length = max(call.length for call in calls)
            definition = array.layout.definition(setting.element, array.name, length, values)
            lines.append(f"static {definition};")
    return lines


def _table(setting: Setting, calls: list[Call]) -> Lines:
    index = setting.index
    storage = [array.name if array.storage == Storage.GLOBAL_ARRAY else "NULL"
               for array in setting.arrays]
    members = [str(index), f"ELEMENT_{setting.element}", str(len(setting.arrays)), str(len(calls)),
               f"calls{index}", f"enter_region{index}",
               f"enter_trace{index}" if setting.exact else "NULL", f"{{{', '.join(storage)}}}"]
    return [f"/* {', '.join(SCALARS)}, length, buffers, offsets, shapes */",
            f"static const struct call calls{index}[] = {{",
            *(f"  {call.initializer()}," for call in calls), "};",
            f"static const struct region {table_name(index)} = {{{', '.join(members)}}};"]


def table_name(index: int) -> str:
    return f"table{index}"


def generate(seed: int, index: int, cpp: bool) -> Lines:
    """Generates a region from these arguments alone."""
    setting = choose(Dice(f"setting {seed} {index}"), index, cpp)

    def start(traced: bool) -> tuple[Context, Lines]:
        context = Context(setting, Dice(f"region {seed} {index}"), traced)
        return context, region_statement(context)

    context, statement = start(traced=False)
    calls = plan_calls(context)
    lines = _globals(context, calls) + function(context, f"region{index}", statement)
    if setting.exact:
        tracer, statement = start(traced=True)
        lines += function(tracer, f"trace{index}", statement)
    return lines + _table(setting, calls)
