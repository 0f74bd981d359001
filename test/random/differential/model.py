"""The state of one region while it is generated."""
import dataclasses
import random
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import TypeVar

from .layouts import Layout

T = TypeVar("T")
Lines = list[str]

# Elements before each pointer's first, which subscripts may reach.
GHOST_CELLS = 2
MAX_STRIDE = 3


def indented(lines: Iterable[str]) -> Lines:
    return [f"  {line}" for line in lines]


def braced(head: str, body: Lines) -> Lines:
    return [f"{head} {{".lstrip(), *indented(body), "}"]


def plus(expression: str, offset: int) -> str:
    if not offset:
        return expression
    return f"{expression} {'+' if offset > 0 else '-'} {abs(offset)}"


class Dice(random.Random):
    def chance(self, probability: float) -> bool:
        return self.random() < probability

    def weighted(self, options: Sequence[tuple[float, T]]) -> T:
        """Picks among (weight, option) pairs. A weight of zero rules an option out."""
        return self.choices([option for _, option in options],
                            [weight for weight, _ in options])[0]


class Storage(Enum):
    PARAMETER = auto()
    GLOBAL = auto()
    GLOBAL_ARRAY = auto()
    MEMBER = auto()


class Idiom(Enum):
    """What a region may use beyond plain arrays and loops."""

    CONTAINERS = auto()
    MEMBERS = auto()
    TEMPLATE = auto()
    GETTERS = auto()
    INDIRECTION = auto()
    OFFSET_TABLES = auto()
    TILES = auto()
    CALLS = auto()


@dataclass(frozen=True)
class Array:
    number: int
    name: str
    layout: Layout
    storage: Storage

    @property
    def rank(self) -> int:
        return self.layout.rank

    @property
    def shape(self) -> str:
        """Spells its `struct shape` in the function that enters the region."""
        return f"call->shape[{self.number}]"


@dataclass(frozen=True)
class Counter:
    """A loop counter that stays within [front, size - 1 - back]. The size is a name or a number."""

    name: str
    type: str
    size: str
    front: int
    back: int

    @property
    def signed(self) -> bool:
        return self.type in ("int", "long")


@dataclass(frozen=True)
class Subscript:
    """An expression that never exceeds scale * sum(sizes) + offset."""

    text: str
    sizes: tuple[str, ...] = ()
    scale: int = 1
    offset: int = 0

    def highest(self, values: Mapping[str, int]) -> int:
        total = sum(int(size) if size.isdigit() else values[size] for size in self.sizes)
        return self.scale * total + self.offset


@dataclass(frozen=True)
class Row:
    """A local pointer to one row of an array."""

    name: str
    array: Array
    subscripts: tuple[Subscript, ...]


@dataclass(frozen=True)
class Scope:
    """What a statement may read. The definitions that it needs first are added to `prelude`."""

    arrays: tuple[Array, ...]
    counters: tuple[Counter, ...] = ()
    scalars: tuple[str, ...] = ()
    rows: tuple[Row, ...] = ()
    prelude: Lines = field(default_factory=list)

    def nested(self) -> "Scope":
        """The scope of an inner statement, with a prelude of its own."""
        return dataclasses.replace(self, prelude=[])

    def with_counter(self, counter: Counter) -> "Scope":
        """Adds a counter, or replaces the one of that name."""
        counters = {known.name: known for known in (*self.counters, counter)}
        return dataclasses.replace(self, counters=tuple(counters.values()))

    def with_scalar(self, name: str) -> "Scope":
        return dataclasses.replace(self, scalars=(*self.scalars, name))


@dataclass(frozen=True)
class Setting:
    """The choices that hold for a whole region."""

    index: int
    cpp: bool
    element: str
    arrays: tuple[Array, ...]
    sizes: tuple[str, ...]
    size_homes: tuple[Storage, ...]
    depth: int
    # The buffers are no larger than what is accessed. No translator could know that if it
    # depended on the data, so such a region keeps to what is affine.
    exact: bool
    idioms: frozenset[Idiom]
    # What precedes the name of a member, if the region has any.
    owner: str | None

    @property
    def is_method(self) -> bool:
        return self.owner in ("", "this->")


@dataclass(frozen=True)
class Part:
    """Statements that a region has in a function of their own."""

    name: str
    statements: Lines
    recursive: bool
    has_region: bool


class Context:
    """Collects what the statements of a region need from the code around them.

    A traced region spells each access as a call to touch(). It must draw the same random numbers
    as the region that it traces.
    """

    def __init__(self, setting: Setting, dice: Dice, traced: bool) -> None:
        self.setting = setting
        self.dice = dice
        self.traced = traced
        self.before: Lines = []
        self.after: Lines = []
        self.functions: Lines = []
        # Declarations of further parameters, with their arguments.
        self.parameters: dict[str, str] = {}
        self.extents_stated: dict[str, str] = {}
        self.written: set[Array] = set()
        self.jumps_out = False
        # Scalars that earlier statements have set, as expressions of bounded size.
        self.results: list[str] = []
        # The types of the scalars that are declared before the region.
        self.scalars: dict[str, str] = {}
        self.parts: list[Part] = []
        # Calls of parts that come just before the region.
        self.outside: Lines = []
        self._names = 0
        self._reach: dict[tuple[int, int], list[Subscript]] = defaultdict(list)

    def inexact(self, weight: float) -> float:
        """The weight of an option that an exact region cannot have."""
        return 0 if self.setting.exact else weight

    def uses(self, idiom: Idiom, probability: float) -> bool:
        """Decides whether to use an idiom here, if the region has it at all."""
        return idiom in self.setting.idioms and self.dice.chance(probability)

    def parameter(self, type_: str, name: str, argument: str) -> str:
        """Adds a parameter to the function, once."""
        self.parameters[f"{type_} {name}"] = argument
        return name

    def fresh(self, stem: str) -> str:
        self._names += 1
        return f"{stem}{self._names}"

    def declare(self, type_: str, name: str, initial: str, reported: bool = True) -> str:
        """Declares a scalar before the region, once, and prints it afterwards."""
        if name not in self.scalars:
            self.scalars[name] = type_
            self.before.append(f"{type_} {name} = {initial};")
            if reported:
                self.after.append(f'report("{name}", {name});')
        return name

    def define(self, scope: Scope, type_: str, stem: str, value: str) -> str:
        """Sets a temporary in the prelude. It is declared there, or before the region."""
        name = self.fresh(stem)
        if self.dice.chance(0.6):
            scope.prelude.append(f"{self.dice.choice(['', 'const '])}{type_} {name} = {value};")
        else:
            self.declare(type_, name, "3", reported=self.dice.chance(0.5))
            scope.prelude.append(f"{name} = {value};")
        return name

    def reach(self, array: Array, subscripts: Sequence[Subscript]) -> None:
        """Makes every array of this rank large enough for the leading subscripts."""
        for dimension, subscript in enumerate(subscripts):
            self._reach[array.rank, dimension].append(subscript)

    def extents(self, rank: int, values: Mapping[str, int]) -> list[int]:
        return [1 + max([0, *(used.highest(values) for used in self._reach[rank, dimension])])
                for dimension in range(rank)]
