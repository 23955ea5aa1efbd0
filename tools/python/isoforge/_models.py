"""The Montgomery curve in which the extension computes for y^2 = x^3 + a x^2 + c x."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any, Generic, cast

from . import _core
from ._fields import Element, Field, Fp2

if TYPE_CHECKING:
    from ._core import Point


class Model(Generic[Element]):
    """A Montgomery curve is its own model."""

    def __init__(self, field: Field[Element], a: Element) -> None:
        _core.check_curve(field, a)
        self.field: Field[Any] = field
        self.a: Any = a
        self.is_twist = False

    def point(self, x: Point) -> Point:
        return x

    def points(self, xs: Iterable[Point]) -> Iterator[Point]:
        return iter(xs)

    def original(self, x: Any) -> Element | None:
        """The inverse of point()."""
        return cast("Element | None", x)

    def codomain(self, a: Any, c: Any, degree: int) -> tuple[Element, Element]:
        """From the coefficients of a codomain over the model's field, those over the curve's."""
        return a, c

    def images(self, xs: list[Any]) -> list[Element | None]:
        """The same for the points of that codomain."""
        return xs


class ScaledModel(Model[Element]):
    """In t = (x - root) / scale."""

    def __init__(self, field: Field[Element], a: Element, root: Element, scale: Element) -> None:
        self.field, self.a = field, a
        self.is_twist = not field.is_square(scale)
        self._own_field: Field[Element] = field
        self._root: Element = root
        self._scale: Element = scale
        self._inverse: Element = field.invert(scale)

    def point(self, x: Point) -> Point:
        f = self._own_field
        finite = _core.point(f, x)
        return None if finite is None else f.mul(f.sub(finite, self._root), self._inverse)

    def points(self, xs: Iterable[Point]) -> Iterator[Point]:
        return map(self.point, xs)

    def original(self, x: Any) -> Element | None:
        f = self._own_field
        return None if x is None else f.add(f.mul(x, self._scale), self._root)


class ImaginaryModel(ScaledModel[int]):
    """In i * t over Fp2, for a curve that has no model over Fp."""

    def __init__(self, field: Field[int], a: int, root: int, scale: int, stays: tuple[bool, bool]) -> None:
        """`stays` is whether the codomain is imaginary too, for an even and for an odd degree."""
        super().__init__(field, a, root, scale)
        self.field, self.a = Fp2(field.p, representation=field._representation), (0, a)
        self._stays = stays

    def point(self, x: Point) -> Point:
        t: Any = super().point(x)
        return None if t is None else (0, t)

    def original(self, x: Any) -> int | None:
        if x is not None and x[0] != 0:
            raise ValueError("the result lies outside Fp, as for one point of the curve and one of its twist")
        return None if x is None else super().original(x[1])

    # One part of each value is zero.
    def codomain(self, a: Any, c: Any, degree: int) -> tuple[int, int]:
        return sum(a), self._own_field(-1 if self._stays[degree % 2] else 1)

    def images(self, xs: list[Any]) -> list[int | None]:
        return [None if x is None else sum(x) for x in xs]


def model_of(field: Field[Any], a: Any, c: Any) -> Model[Any]:
    if c == field(1):
        return Model(field, a)
    coefficient, root, scale, is_imaginary, stays = _core.montgomery_model(field, a, c)
    if is_imaginary:
        return ImaginaryModel(field, coefficient, root, scale, stays)
    return ScaledModel(field, coefficient, root, scale)
