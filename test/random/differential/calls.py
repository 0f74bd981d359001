"""The arguments of each call to a region: its sizes, its strides and how its arrays overlap."""
import dataclasses
from dataclasses import dataclass

from .model import GHOST_CELLS, MAX_STRIDE, Context, Storage

# The scalar members of `struct call` in harness.h, in order.
SCALARS = ("n", "m", "l", "stride", "steps", "flag", "pitch", "plane", "width", "height")
# Elements around each array, which no correct program changes.
PADDING = GHOST_CELLS + 2
_LARGEST_SIZE = {1: 150, 2: 20, 3: 10}


@dataclass(frozen=True)
class Call:
    values: dict[str, int]
    buffers: list[int]
    offsets: list[int]
    length: int = 0
    # For each array, the members of `struct shape`.
    shapes: tuple[list[int], ...] = ()

    def initializer(self) -> str:
        def listed(numbers: list[int]) -> str:
            return ", ".join(map(str, numbers))

        scalars = listed([self.values[name] for name in SCALARS])
        buffers, offsets = listed(self.buffers), listed(self.offsets)
        shapes = ", ".join(f"{{{listed(shape[:3])}, {{{listed(shape[3:])}}}}}" for shape in self.shapes)
        return f"{{{scalars}, {self.length}, {{{buffers}}}, {{{offsets}}}, {{{shapes}}}}}"


def constant_sizes(index: int) -> tuple[str, str]:
    """Names the height and the width of a region's fixed arrays."""
    return f"HEIGHT{index}", f"WIDTH{index}"


def _values(context: Context, size_class: str, wraps: bool, gentle: bool) -> dict[str, int]:
    dice, setting = context.dice, context.setting
    largest = _LARGEST_SIZE[setting.depth]
    sizes = [dice.randint(max(7, largest // 2), largest) for _ in setting.sizes]
    if size_class == "small":
        sizes = [dice.randint(1, 5) for _ in sizes]
    elif size_class != "large":
        sizes[dice.randrange(setting.depth)] = int(size_class)
    values = {**dict(zip("nml", sizes)), **dict(zip(setting.sizes, sizes))}
    values["stride"] = dice.randint(1 if gentle else 0, MAX_STRIDE)
    values["steps"] = dice.randint(2, 3) if gentle else dice.randint(int(setting.exact), 3)
    values["flag"] = int(gentle or dice.chance(0.6))

    _, height, width = context.extents(3, values)
    width = max(width, context.extents(2, values)[1])
    values["width"] = width + dice.choice([0, 0, 1, 3])
    values["height"] = height + dice.choice([0, 0, 2])
    values["pitch"] = dice.choice([0, 1, width // 2, width - 1]) if wraps else values["width"]
    values["plane"] = values["pitch"] * values["height"] + dice.choice([0, 0, 5])
    if wraps and dice.chance(0.3):
        values["pitch"], values["plane"] = width, dice.choice([1, width, width * height - 1])
    return values


def _call(context: Context, size_class: str, aliasing: str, wraps: bool = False,
          gentle: bool = False) -> Call:
    dice, arrays = context.dice, context.setting.arrays
    values = _values(context, size_class, wraps, gentle)
    buffers = [array.number for array in arrays]
    offsets = [0 if array.storage == Storage.GLOBAL_ARRAY else PADDING for array in arrays]
    movable = [array.number for array in arrays if array.storage != Storage.GLOBAL_ARRAY]
    if aliasing != "separate" and movable and not context.setting.exact:
        for moved in dice.sample(movable, min(len(movable), dice.choice([1, 1, 2]))):
            onto = dice.choice([array.number for array in arrays if array.number != moved])
            shift = {"identical": 0,
                     "shifted": dice.choice([-2, -1, 1, 2]),
                     "overlapping": dice.choice([values["n"] // 2, values["n"], values["width"],
                                                 values["n"] * values["width"] // 2])}[aliasing]
            buffers[moved] = buffers[onto]
            # Only a plain pointer has ghost cells, and needs room before it.
            lowest = GHOST_CELLS if arrays[moved].rank == 1 else 0
            offsets[moved] = max(lowest, offsets[onto] + shift)
    return Call(values, buffers, offsets)


def plan_calls(context: Context) -> list[Call]:
    """Plans the calls, once the region is complete. The first invites a kernel in every way."""
    dice = context.dice
    calls = [_call(context, "large", "separate", gentle=True),
             _call(context, "large", "identical"),
             _call(context, "large", "shifted"),
             _call(context, dice.choice(["large", "small"]), "overlapping"),
             _call(context, "large", "separate", wraps=True),
             _call(context, "small", dice.choice(["separate", "identical", "shifted"])),
             _call(context, "1", "separate"),
             _call(context, "0", "separate")]
    fixed = {name: max(call.values[scalar] for call in calls) for name, scalar in
             zip(constant_sizes(context.setting.index), ("height", "width"))}

    def completed(call: Call) -> Call:
        values = {**call.values, **fixed}
        shapes = []
        for array in context.setting.arrays:
            extents = context.extents(array.rank, values)
            shapes.append([array.layout.length(extents, values), values["pitch"], values["plane"], *extents])
        # Any array may end up at any offset, since pointers are swapped.
        longest = max(length for length, *_ in shapes)
        return dataclasses.replace(call, values=values, shapes=tuple(shapes),
                                   length=max(call.offsets) + longest + PADDING)

    return [completed(call) for call in calls]
