"""The ways to declare an array and to spell an access to it."""
import re
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass


def grouped(expression: str) -> str:
    """Adds parentheses, unless the expression is one name or number."""
    return expression if re.fullmatch(r"\w+", expression) else f"({expression})"


def bracketed(name: str, subscripts: Sequence[str]) -> str:
    return name + "".join(f"[{subscript}]" for subscript in subscripts)


@dataclass(frozen=True)
class Layout(ABC):
    """Arrays with equal layouts have the same type and size, and can be swapped."""

    rank: int

    @abstractmethod
    def pointer(self, element: str, name: str) -> str:
        """Declares a pointer to such an array. With an empty name, this is its type."""

    def parameter(self, element: str, name: str) -> str:
        """Declares a function parameter."""
        return self.pointer(element, name)

    def read_only(self, element: str, name: str) -> str:
        """Declares a function parameter that is not written through."""
        return self.parameter(f"const {element}", name)

    def from_buffer(self, element: str, buffer: str, shape: str) -> str:
        """Makes such an array of a `void *` and a `struct shape`."""
        return f"({self.pointer(element, '')}){buffer}"

    def outermost(self, shape: str) -> str:
        """Spells the length of the outermost dimension, as extent() counts it."""
        return f"{shape}.length"

    @abstractmethod
    def element(self, name: str, subscripts: Sequence[str]) -> str:
        """Spells an access."""

    @abstractmethod
    def row(self, name: str, subscripts: Sequence[str]) -> str:
        """Spells the address of a row, given all subscripts but the last."""

    @abstractmethod
    def footprint(self, subscripts: Sequence[str]) -> list[str]:
        """Gives touch() the span and offsets that a section may cover for this access."""

    @abstractmethod
    def length(self, extents: Sequence[int], values: Mapping[str, int]) -> int:
        """Counts the elements up to the last that subscripts below these extents reach."""


@dataclass(frozen=True)
class Nested(Layout):
    """a[i][j], where the inner sizes are constants, or parameters for a variable-length array."""

    sizes: tuple[str, ...]

    def _inner(self) -> str:
        return "".join(f"[{size}]" for size in self.sizes)

    def pointer(self, element: str, name: str) -> str:
        return f"{element} (*{name}){self._inner()}" if self.sizes else f"{element} *{name}"

    def parameter(self, element: str, name: str) -> str:
        return f"{element} {name}[]{self._inner()}"

    def definition(self, element: str, name: str, length: int, values: Mapping[str, int]) -> str:
        """Defines an array of at least that many elements."""
        return f"{element} {name}[{length // self.length([1], values) + 1}]{self._inner()}"

    def element(self, name: str, subscripts: Sequence[str]) -> str:
        return bracketed(name, subscripts)

    def from_buffer(self, element: str, buffer: str, shape: str) -> str:
        return buffer if "width" in self.sizes else super().from_buffer(element, buffer, shape)

    def outermost(self, shape: str) -> str:
        return f"{shape}.extent[0]"

    def row(self, name: str, subscripts: Sequence[str]) -> str:
        return self.element(name, subscripts)

    def footprint(self, subscripts: Sequence[str]) -> list[str]:
        # A section must be contiguous, so it covers whole rows.
        row = " * ".join(self.sizes) or "1"
        return [row, f"(long){grouped(subscripts[0])} * {row}"]

    def length(self, extents: Sequence[int], values: Mapping[str, int]) -> int:
        length = extents[0]
        for size in self.sizes:
            length *= values[size]
        return length


@dataclass(frozen=True)
class Flat(Layout):
    """a[i * pitch + j], with strides known only at run time. With rank 1, a plain pointer."""

    unit_stride_first: bool = False
    dereferenced: bool = False

    def _terms(self, subscripts: Sequence[str]) -> list[str]:
        strides = [" * plane", " * pitch", ""][-self.rank:]
        return [grouped(subscript) + stride if self.rank > 1 else subscript
                for subscript, stride in zip(subscripts, strides)]

    def _offset(self, subscripts: Sequence[str]) -> str:
        terms = self._terms(subscripts)
        return " + ".join(reversed(terms) if self.unit_stride_first else terms)

    def pointer(self, element: str, name: str) -> str:
        return f"{element} *{name}"

    def element(self, name: str, subscripts: Sequence[str]) -> str:
        offset = self._offset(subscripts)
        return f"(*({name} + {grouped(offset)}))" if self.dereferenced else f"{name}[{offset}]"

    def row(self, name: str, subscripts: Sequence[str]) -> str:
        offset = " + ".join(self._terms(subscripts))
        return f"{name} + {offset}" if self.dereferenced else f"&{name}[{offset}]"

    def footprint(self, subscripts: Sequence[str]) -> list[str]:
        return ["1", *self._terms(subscripts)]

    def length(self, extents: Sequence[int], values: Mapping[str, int]) -> int:
        strides = [values["plane"], values["pitch"], 1][-self.rank:]
        return 1 + sum((extent - 1) * stride for extent, stride in zip(extents, strides))


@dataclass(frozen=True)
class Horner(Flat):
    """a[(i * height + j) * pitch + k], for rank 3."""

    def _terms(self, subscripts: Sequence[str]) -> list[str]:
        strides = [" * height * pitch", " * pitch", ""]
        return [grouped(subscript) + stride for subscript, stride in zip(subscripts, strides)]

    def _offset(self, subscripts: Sequence[str]) -> str:
        outer, middle, inner = map(grouped, subscripts)
        return f"({outer} * height + {middle}) * pitch + {inner}"

    def length(self, extents: Sequence[int], values: Mapping[str, int]) -> int:
        return super().length(extents, {**values, "plane": values["height"] * values["pitch"]})
