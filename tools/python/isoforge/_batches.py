"""Arithmetic on many elements at once, in the processor's vector lanes or on a GPU."""

from __future__ import annotations

import operator
import sys
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Generic, SupportsIndex, overload

from . import _core
from ._fields import Element, Field, check_field
from ._numbers import integer
from ._options import Backend, backend_name, bounded, entries, thread_count, whole

if TYPE_CHECKING:
    from ._core import Value


def gpus() -> list[str]:
    """The names of the visible GPUs, in the order of `device`: none without a driver or a CUDA build."""
    return _core.gpu_names()


class Batch(Generic[Element]):
    """A field on a back end, where vectors live. Threads that share one take turns."""

    def __init__(
        self,
        field: Field[Element],
        *,
        backend: Backend = "auto",
        device: SupportsIndex | None = None,
        threads: SupportsIndex = 1,
    ) -> None:
        """Without `device`, it takes the first GPU that can be used."""
        check_field(field)
        ordinal = None if device is None else bounded("device", device, 0, 1023)
        self._field: Field[Element] = field
        self._native: _core.Batch[Element] = _core.make_batch(
            field, backend_name(backend), ordinal, thread_count(threads)
        )

    @property
    def field(self) -> Field[Element]:
        return self._field

    @property
    def backend(self) -> Backend:
        """The one in use: never "auto"."""
        return "cuda" if self._native.on_gpu() else "cpu"

    def vector(self, values: Iterable[Value]) -> Vector[Element]:
        if isinstance(values, bytes | bytearray):
            raise TypeError("from_bytes() takes an encoding; for small elements, give list(values)")
        return Vector(self, self._native.of_values(iter(entries("elements", values))))

    def from_bytes(self, data: bytes | bytearray | memoryview) -> Vector[Element]:
        """The inverse of bytes(vector): each residue little-endian, below p, and in as many bytes as p."""
        return Vector(self, self._native.of_bytes(data if type(data) is bytes else bytes(memoryview(data))))

    def fill(self, value: Value, length: SupportsIndex) -> Vector[Element]:
        """A vector with one value in every place."""
        return Vector(self, self._native.fill(value, bounded("length", length, 0, sys.maxsize)))

    def join(self, vectors: Iterable[Vector[Element]]) -> Vector[Element]:
        """This batch's vectors, end to end."""
        parts = list(vectors)
        if not all(isinstance(part, Vector) for part in parts):
            raise TypeError("join() takes a list of vectors")
        if any(part.batch is not self for part in parts):
            raise ValueError("a vector belongs to another batch")
        return Vector(self, self._native.join([part._native for part in parts]))

    def wait(self) -> None:
        """Waits for the work that is queued on a GPU. Reading a vector does that too."""
        self._native.wait()

    def __repr__(self) -> str:
        return f"Batch({self.field!r}, backend={self.backend!r})"


class Vector(Generic[Element]):
    """Elements in a batch's memory, which Batch.vector() makes. Operators work element by element."""

    def __init__(self, batch: Batch[Element], native: _core.Vector[Element]) -> None:
        self._batch: Batch[Element] = batch
        self._native: _core.Vector[Element] = native

    @property
    def batch(self) -> Batch[Element]:
        return self._batch

    def __len__(self) -> int:
        return len(self._native)

    def __iter__(self) -> Iterator[Element]:
        return iter(self._native.values())

    @overload
    def __getitem__(self, index: SupportsIndex) -> Element: ...
    @overload
    def __getitem__(self, index: slice) -> Vector[Element]: ...
    def __getitem__(self, index: SupportsIndex | slice) -> Element | Vector[Element]:
        """A slice is a copy. It stays on the device if its step is 1."""
        if not isinstance(index, slice):
            if not -len(self) <= operator.index(index) < len(self):
                raise IndexError(f"there is no element {index} in a vector of {len(self)}")
            return self._native.slice(operator.index(index) % len(self), 1).values()[0]
        places = range(len(self))[index]
        if places.step == 1:
            return Vector(self._batch, self._native.slice(places.start, len(places)))
        return self._batch.vector(list(self)[index])

    def copy(self) -> Vector[Element]:
        return self[:]

    def __bytes__(self) -> bytes:
        return self._native.encoding()

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Vector)
            and self.batch.field == other.batch.field
            and bytes(self) == bytes(other)
        )

    def __add__(self, other: Vector[Element] | Value) -> Vector[Element]:
        if isinstance(other, Vector):
            return Vector(self._batch, self._native.add(other._native))
        return Vector(self._batch, self._native.add_constant(other))

    def __radd__(self, value: Value) -> Vector[Element]:
        return self + value

    def __sub__(self, other: Vector[Element] | Value) -> Vector[Element]:
        if isinstance(other, Vector):
            return Vector(self._batch, self._native.sub(other._native))
        return self + self._batch.field.negate(other)

    def __rsub__(self, value: Value) -> Vector[Element]:
        return self._batch.fill(value, len(self)) - self

    def __mul__(self, other: Vector[Element] | Value) -> Vector[Element]:
        if other is self:
            return Vector(self._batch, self._native.sqr())
        if isinstance(other, Vector):
            return Vector(self._batch, self._native.mul(other._native))
        return Vector(self._batch, self._native.scale(other))

    def __rmul__(self, factor: Value) -> Vector[Element]:
        return self * factor

    def __neg__(self) -> Vector[Element]:
        return self * -1

    def __pow__(self, exponent: SupportsIndex) -> Vector[Element]:
        e = integer(whole("the exponent", exponent))
        return Vector(self._batch, (self.invert() if e < 0 else self)._native.pow(abs(e)))

    def invert(self) -> Vector[Element]:
        """The inverses, for three products each. Zeros give zero."""
        return Vector(self._batch, self._native.invert())

    def sqrt(self) -> Vector[Element]:
        """The roots that the field's sqrt() picks, and zero for an element that is not a square."""
        return Vector(self._batch, self._native.sqrt())

    def __repr__(self) -> str:
        return f"<Vector of {len(self)} elements in {self._batch!r}>"
