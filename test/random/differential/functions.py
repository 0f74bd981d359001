"""The function around a region, and the entry that unpacks a `struct call` for it."""
import re
from dataclasses import dataclass, field

from .calls import SCALARS
from .containers import Container
from .host import EXIT_LABEL, TEMPLATE_CONSTANT
from .model import Array, Context, Idiom, Lines, Storage, braced, indented
from .parts import Parts


@dataclass
class Binding:
    """How the arrays and the sizes of a call reach the function."""

    parameters: list[str] = field(default_factory=list)
    arguments: list[str] = field(default_factory=list)
    members: Lines = field(default_factory=list)
    setup: Lines = field(default_factory=list)
    teardown: Lines = field(default_factory=list)


def _marked(context: Context, statement: Lines) -> Lines:
    if context.traced:
        return statement
    if not context.extents_stated and context.dice.chance(0.1):
        return ["#pragma scop", *statement, "#pragma endscop"]
    clauses = "".join(f" extent({name}[{bounds}])" for name, bounds in context.extents_stated.items())
    return [f"#pragma looplift offload{clauses}", *statement]


def _member(name: str) -> str:
    return name.rpartition("->")[2]


def _bind_parameter(context: Context, binding: Binding, array: Array, value: str) -> str:
    """Returns the argument. Arrays that coincide in a call are one object, even if they own cells."""
    setting, layout = context.setting, array.layout
    forms = [layout.parameter] if isinstance(layout, Container) else [layout.pointer, layout.parameter]
    if array not in context.written:
        forms += [layout.read_only] * len(forms)
    element = "T" if Idiom.TEMPLATE in setting.idioms else setting.element
    binding.parameters.append(context.dice.choice(forms)(element, array.name))
    if isinstance(layout, Container):
        own = f"own{array.number}"
        choices = "".join(f"arrays[{other.number}] == arrays[{array.number}] ? {other.name} : "
                          for other in setting.arrays[:array.number]
                          if other.layout == layout and other.storage == Storage.PARAMETER
                          and not setting.exact)
        binding.setup += [f"auto {own} = {value};", f"auto &{array.name} = {choices}{own};"]
        value = array.name
    binding.arguments.append(value)
    return value


def _bind_array(context: Context, binding: Binding, array: Array) -> None:
    element, layout, buffer = context.setting.element, array.layout, f"arrays[{array.number}]"
    value = layout.from_buffer(element, buffer, array.shape)
    place = array.name
    if array.storage == Storage.PARAMETER:
        place = _bind_parameter(context, binding, array, value)
    elif array.storage != Storage.GLOBAL_ARRAY:
        if array.storage == Storage.MEMBER:
            place = f"state.{_member(array.name)}"
            binding.members.append(f"{layout.pointer(element, _member(array.name))};")
        binding.setup.append(f"{place} = {value};")
    if isinstance(layout, Container) and layout.owning and array in context.written:
        binding.teardown.append(f"copy_out({place}, ({element} *){buffer}, {array.shape});")


def _bind(context: Context, name: str, body: Lines) -> Binding:
    setting, binding = context.setting, Binding()
    for size, home, scalar in zip(setting.sizes, setting.size_homes, SCALARS):
        if home == Storage.MEMBER:
            binding.members.append(f"int {_member(size)};")
            binding.setup.append(f"state.{_member(size)} = call->{scalar};")
        elif home == Storage.GLOBAL:
            binding.setup.append(f"{size} = call->{scalar};")
    for array in setting.arrays:
        _bind_array(context, binding, array)
    words = set(re.findall(r"\w+", " ".join(body + binding.parameters).replace("\\n", "")))
    leading = {f"int {scalar}": f"call->{scalar}" for scalar in SCALARS if scalar in words}
    leading |= context.parameters
    if setting.owner is not None:
        binding.members.append("int unused;")
        binding.setup.insert(0, f"struct {name}_state state;")
        if not setting.is_method:
            leading[f"struct {name}_state *state"] = "&state"
    binding.parameters[:0], binding.arguments[:0] = leading.keys(), leading.values()
    return binding


def _definition(context: Context, name: str, binding: Binding, body: Lines) -> Lines:
    setting = context.setting
    generic = Idiom.TEMPLATE in setting.idioms
    parts = Parts(context, name, f"<T, {TEMPLATE_CONSTANT}>" * generic)
    lines: Lines = []
    for signature, own in [*(parts.define(part, binding.parameters) for part in context.parts),
                           (f"double {name}({', '.join(binding.parameters) or 'void'})",
                            parts.spell_calls(body, binding.parameters))]:
        lines += [f"template <class T, int {TEMPLATE_CONSTANT}>"] * generic
        lines += braced(signature if setting.is_method else f"static {signature}", own)
    inside, outside = (lines, []) if setting.is_method else ([], lines)
    if setting.owner is None:
        return outside
    return [f"struct {name}_state {{", *indented(binding.members + inside), "};", *outside]


def _entry(context: Context, name: str, binding: Binding, throws: bool) -> Lines:
    setting = context.setting
    callee, arguments = f"state.{name}" if setting.is_method else name, ", ".join(binding.arguments)
    call = f"{callee}({arguments})"
    if Idiom.TEMPLATE in setting.idioms:
        one, other = (f"{callee}<{setting.element}, {constant}>({arguments})" for constant in (1, 2))
        call = f"call->n % 2 ? {one} : {other}" if context.dice.chance(0.5) else one
    enter = [f"result = {call};"]
    if throws:
        enter = [*braced("try", enter), *braced("catch (double thrown)", ["result = thrown + 1;"])]
    return braced(f"static double enter_{name}(const struct call *call, void **arrays)",
                  ["double result;", *binding.setup, *enter, *binding.teardown, "return result;"])


def function(context: Context, name: str, statement: Lines) -> Lines:
    """Defines the function, what it calls, and enter_<name>."""
    label = [f"{EXIT_LABEL}:"] if context.jumps_out else []
    body = [*context.before, *context.outside, *_marked(context, statement), *label,
            *context.after, "return 0;"]
    called = [line for part in context.parts for line in part.statements]
    binding = _bind(context, name, body + called)
    throws = any("throw " in line for line in body)
    return [*context.functions, *_definition(context, name, binding, body),
            *_entry(context, name, binding, throws)]
