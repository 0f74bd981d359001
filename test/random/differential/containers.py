"""Layouts that are more than a pointer to elements: tables of rows, and the classes of containers.h."""
from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

from .layouts import Flat, bracketed


@dataclass(frozen=True)
class RowPointers(Flat):
    """T **a or T ***a. The rows lie in the harness's buffer, so they can overlap."""

    def pointer(self, element: str, name: str) -> str:
        return f"{element} {'*' * self.rank}{name}"

    def read_only(self, element: str, name: str) -> str:
        return f"{element} {'*' * (self.rank - 1)}const *{name}"

    def element(self, name: str, subscripts: Sequence[str]) -> str:
        return bracketed(name, subscripts)

    def row(self, name: str, subscripts: Sequence[str]) -> str:
        return bracketed(name, subscripts)

    def from_buffer(self, element: str, buffer: str, shape: str) -> str:
        return f"({self.pointer(element, '')})row_table({buffer}, &{shape}, {self.rank})"

    def outermost(self, shape: str) -> str:
        return f"{shape}.extent[0]"


@dataclass(frozen=True)
class Container(Flat):
    """An object that is passed by reference and swapped whole."""

    @property
    def owning(self) -> bool:
        return True

    @property
    def loops(self) -> int:
        """How many loops over its own bounds visit every element."""
        return self.rank

    @property
    def ranges(self) -> int:
        """How many range-based loops do, or 0 if it is no range."""
        return 1

    @abstractmethod
    def type(self, element: str) -> str:
        """Names the class."""

    @abstractmethod
    def bound(self, name: str, outer: Sequence[str]) -> str:
        """Asks the object for the bound of the loop inside these counters."""

    def visited(self, name: str, counters: Sequence[str]) -> str:
        """Spells the element that those loops are at."""
        return self.element(name, counters)

    def pointer(self, element: str, name: str) -> str:
        return f"{self.type(element)} {name}"

    def parameter(self, element: str, name: str) -> str:
        return f"{self.type(element)} &{name}"

    def read_only(self, element: str, name: str) -> str:
        return f"const {self.parameter(element, name)}"


@dataclass(frozen=True)
class Vector(Container):
    """std::vector<T>, subscripted like a flat array."""

    @property
    def loops(self) -> int:
        return 1

    def type(self, element: str) -> str:
        return f"std::vector<{element}>"

    def bound(self, name: str, outer: Sequence[str]) -> str:
        return f"{name}.size()"

    def visited(self, name: str, counters: Sequence[str]) -> str:
        return bracketed(name, counters)

    def element(self, name: str, subscripts: Sequence[str]) -> str:
        return super().element(f"{name}.data()" if self.dereferenced else name, subscripts)

    def row(self, name: str, subscripts: Sequence[str]) -> str:
        return super().row(f"{name}.data()" if self.dereferenced else name, subscripts)

    def from_buffer(self, element: str, buffer: str, shape: str) -> str:
        return f"vector_of(({element} *){buffer}, {shape})"


@dataclass(frozen=True)
class VectorRows(Container):
    """Vectors of vectors, of rank 2 or 3."""

    @property
    def ranges(self) -> int:
        return self.rank

    def type(self, element: str) -> str:
        return f"{'Rows' if self.rank == 2 else 'Planes'}<{element}>"

    def bound(self, name: str, outer: Sequence[str]) -> str:
        return f"{bracketed(name, outer)}.size()"

    def element(self, name: str, subscripts: Sequence[str]) -> str:
        return bracketed(name, subscripts)

    def row(self, name: str, subscripts: Sequence[str]) -> str:
        return f"{bracketed(name, subscripts)}.data()"

    def from_buffer(self, element: str, buffer: str, shape: str) -> str:
        return f"{'rows' if self.rank == 2 else 'planes'}_of(({element} *){buffer}, {shape})"


@dataclass(frozen=True)
class Grid(Container):
    """a(i, j) or a.at(i, j), with private storage and strides."""

    accessor: str = ""

    def type(self, element: str) -> str:
        return f"Grid<{element}>"

    def bound(self, name: str, outer: Sequence[str]) -> str:
        return f"{name}.extent({len(outer)})"

    def element(self, name: str, subscripts: Sequence[str]) -> str:
        return f"{name}{self.accessor}({', '.join(subscripts)})"

    def row(self, name: str, subscripts: Sequence[str]) -> str:
        return f"&{self.element(name, [*subscripts, '0'])}"

    def from_buffer(self, element: str, buffer: str, shape: str) -> str:
        return f"{self.type(element)}(({element} *){buffer}, {shape})"


@dataclass(frozen=True)
class View(Grid):
    """A grid that points into the harness's buffer."""

    @property
    def owning(self) -> bool:
        return False

    @property
    def ranges(self) -> int:
        return 0

    def type(self, element: str) -> str:
        return f"View<{element}>"
