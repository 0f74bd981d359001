"""Statements of a region that are moved into functions of their own."""
import re

from .model import Context, Idiom, Lines, Part, braced

_CALL = re.compile(r"@(\w+)\((.*)\)")


def outlined(context: Context, statements: Lines, in_loop: bool) -> Lines:
    """Perhaps replaces statements by a call, whose arguments spell_calls() fills in."""
    dice = context.dice
    if not context.uses(Idiom.CALLS, 0.6):
        return statements
    part = Part(context.fresh("part"), statements, recursive=dice.chance(0.1),
                has_region=dice.chance(0.12))
    context.parts.append(part)
    if dice.chance(0.1):
        context.outside.append(f"@{part.name}(0, 1);")
    call = [f"@{part.name}({'step' if in_loop else '0'}, 1);"]
    return outlined(context, call, in_loop) if dice.chance(0.3) else call


class Parts:
    """Each part takes all that the region's function takes, and the scalars that it declares."""

    def __init__(self, context: Context, function: str, template_arguments: str) -> None:
        self._context = context
        self._function = function
        self._template_arguments = template_arguments

    def _name(self, declaration: str) -> str:
        arrays = {array.name for array in self._context.setting.arrays}
        words = re.findall(r"\w+", declaration)
        return next((word for word in words if word in arrays), words[-1])

    def spell_calls(self, lines: Lines, parameters: list[str]) -> Lines:
        scalars = [name if type_.startswith("const") else f"&{name}"
                   for name, type_ in self._context.scalars.items()]

        def spell(call: re.Match[str]) -> str:
            arguments = [*map(self._name, parameters), *scalars, call[2]]
            return f"{self._function}_{call[1]}{self._template_arguments}({', '.join(arguments)})"

        return [_CALL.sub(spell, line) for line in lines]

    def define(self, part: Part, parameters: list[str]) -> tuple[str, Lines]:
        """Returns the signature and the body."""
        context = self._context
        scalars = context.scalars
        changing = {name: type_ for name, type_ in scalars.items() if not type_.startswith("const")}
        own = [f"{type_} {'*at_' * (name in changing)}{name}" for name, type_ in scalars.items()]
        declared = {f"{type_} {name} " for name, type_ in scalars.items()}
        others = [line for line in context.before if not line.startswith(tuple(declared))]
        statements = part.statements
        if part.has_region and not context.traced:
            statements = ["#pragma looplift offload", *braced("", statements)]
        if part.recursive:
            statements = [*statements, "if (again)", f"  @{part.name}(when, 0);"]
        body = [*(f"{type_} {name} = *at_{name};" for name, type_ in changing.items()),
                *([] if "step" in scalars else ["const int step = when;"]), *others,
                *self.spell_calls(statements, parameters),
                *(f"*at_{name} = {name};" for name in changing)]
        signature = ", ".join([*parameters, *own, "int when", "int again"])
        return f"void {self._function}_{part.name}({signature})", body
