"""Reads that go through a function or a lambda."""
import re
from collections.abc import Sequence

from .model import Array, Context, braced

_STRIDES = ("pitch", "plane", "height", "width")


def through_getter(context: Context, array: Array, subscripts: Sequence[str]) -> str:
    """Defines a function or a lambda that returns one element, and spells a call to it."""
    dice, setting, layout = context.dice, context.setting, array.layout
    name, type_ = context.fresh(f"get{setting.index}_"), dice.choice(["int", "long"])
    indices = [f"at{dimension}" for dimension in range(array.rank)]
    parameters = [f"{type_} {index}" for index in indices]
    is_lambda = setting.cpp and dice.chance(0.5)
    if is_lambda and dice.chance(0.25):
        parameters = [f"auto {index}" for index in indices]
    if context.traced:
        return ""
    if is_lambda:
        context.before.append(f"const auto {name} = [&]({', '.join(parameters)}) "
                              f"{{ return {layout.element(array.name, indices)}; }};")
        return f"{name}({', '.join(subscripts)})"
    source, access = layout.read_only(setting.element, "from"), layout.element("from", indices)
    strides = [stride for stride in _STRIDES if re.search(rf"\b{stride}\b", f"{source} {access}")]
    parameters = [*(f"int {stride}" for stride in strides), source, *parameters]
    context.functions += braced(f"static {setting.element} {name}({', '.join(parameters)})",
                                [f"return {access};"])
    return f"{name}({', '.join([*strides, array.name, *subscripts])})"
