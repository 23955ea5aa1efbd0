"""Points in Sage's spelling."""

from __future__ import annotations

import functools
import math
import operator
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, SupportsIndex, overload

from . import _core
from ._finite_fields import FieldElement, primes_in, smooth_part
from ._numbers import Number, brief, positive
from ._pairings import tate, weil
from ._sage_objects import NotSupported, SageLike, is_sages
from ._short_curves import Affine

if TYPE_CHECKING:
    from ._elliptic_curves import WeierstrassCurve

_NO_LOGARITHM = "there is no logarithm: the point is not a multiple of the base"


@functools.total_ordering
class CurvePoint(SageLike):
    """What E(x, y) returns. It has + and -, and * by an integer."""

    __slots__ = ("_curve", "_multiple", "_order", "_uv")

    def __init__(self, curve: WeierstrassCurve, uv: Affine, multiple: int = 0) -> None:
        """`uv` is on the short curve. A known `multiple` of the order makes finding that quick."""
        self._curve, self._uv = curve, uv
        self._multiple, self._order = (1, 1) if uv is None else (multiple, 0)

    def curve(self) -> WeierstrassCurve:
        return self._curve

    def xy(self) -> tuple[FieldElement, FieldElement]:
        if self._uv is None:
            raise ZeroDivisionError("the point at infinity has no x and y")
        return self._curve._xy(self._uv)

    def x(self) -> FieldElement:
        return self.xy()[0]

    def y(self) -> FieldElement:
        return self.xy()[1]

    def __iter__(self) -> Iterator[FieldElement]:
        """The three projective coordinates."""
        return map(self._curve.base_field(), (*self.xy(), 1) if self else (0, 1, 0))

    def __getitem__(self, index: int) -> FieldElement:
        return tuple(self)[index]

    def __bool__(self) -> bool:
        return self._uv is not None

    def is_zero(self) -> bool:
        return self._uv is None

    def __add__(self, other: CurvePoint | int) -> CurvePoint:
        point = self._curve(other)
        total = self._curve._short.add(self._uv, point._uv)
        return CurvePoint(self._curve, total, math.lcm(self._multiple, point._multiple))

    __radd__ = __add__

    def __neg__(self) -> CurvePoint:
        negative = CurvePoint(self._curve, self._uv and (self._uv[0], -self._uv[1]), self._multiple)
        negative._order = self._order
        return negative

    def __sub__(self, other: CurvePoint | int) -> CurvePoint:
        return self + -self._curve(other)

    def __rsub__(self, other: int) -> CurvePoint:
        return -self + other

    def __mul__(self, k: SupportsIndex) -> CurvePoint:
        n = operator.index(k)
        multiple = self._multiple and self._multiple // math.gcd(self._multiple, n)
        return CurvePoint(
            self._curve, None if multiple == 1 else self._curve._short.multiply(n, self._uv), multiple
        )

    __rmul__ = __mul__

    def order(self) -> int:
        """For an order that is smooth and divides p + 1 or p - 1, that is small, or that set_order() gave."""
        if not self._order and self._uv is not None:
            self._multiple = self._order = self._curve._short.order_of(self._uv[0], self._multiple)
        return self._order

    additive_order = order

    def set_order(self, value: Number, *, check: bool = True) -> None:
        n = positive("order", value)
        if check and (n * self or not all(n // prime * self for prime in set(primes_in(n)))):
            raise ValueError(f"the order of the point is not {brief(n)}")
        self._order = n
        self._multiple = n if smooth_part(n) == n else 0

    def weil_pairing(self, Q: CurvePoint, n: Number, algorithm: object = None) -> FieldElement:
        return weil(self._curve._short, self._uv, self._curve(Q)._uv, positive("n", n))

    def tate_pairing(
        self, Q: CurvePoint, n: Number, k: SupportsIndex, q: Number | None = None
    ) -> FieldElement:
        """The reduced pairing, where q^k is the order of the curve's field."""
        field = self._curve.base_field()
        degree = operator.index(k)
        if not 0 < degree <= field.degree() or (
            q is not None and positive("q", q) ** degree != field.order()
        ):
            raise NotSupported("Tate pairings unless q^k is the order of the curve's field")
        return tate(self._curve._short, self._uv, self._curve(Q)._uv, positive("n", n))

    @overload
    def log(self, base: CurvePoint) -> int: ...
    @overload
    def log(self, base: Sequence[CurvePoint]) -> tuple[int, int]: ...
    def log(self, base: Any) -> int | tuple[int, int]:
        """The least k with k * base == self, or the coordinates in a pair that is a torsion basis."""
        if isinstance(base, tuple | list) and len(base) != 2:
            raise NotSupported("logarithms but to one point, or to a list of two")
        if not isinstance(base, tuple | list):
            base = self._curve(base)
            if base.order() * self:
                raise ValueError(_NO_LOGARITHM)
            k = self._log_by_pairing(base)
            k = self._log_plainly(base, primes_in(base.order())) if k is None else k
            if k * base != self:
                raise ValueError(_NO_LOGARITHM)
            return k
        p, q = map(self._curve, base)
        if p.order() != q.order():
            raise NotSupported("logarithms to two points of different orders")
        n = p.order()
        if self._curve._short.has_own_model:
            model = self._curve._short.model
            return _core.coordinates(*model.curve, model.xy(self._uv), (model.xy(p._uv), model.xy(q._uv)), n)
        root = p.weil_pairing(q, n)
        if root.multiplicative_order() != n:
            raise ValueError("the points are not a basis of their torsion")
        return self.weil_pairing(q, n).log(root, n), p.weil_pairing(self, n).log(root, n)

    def _log_by_pairing(self, base: CurvePoint) -> int | None:
        """Frey and Rück's reduction, if the field has the roots of unity."""
        short, n = self._curve._short, base.order()
        if (
            n == 1
            or not short.has_own_model
            or short.model.field is not short.field
            or (short.field.order() - 1) % n
        ):
            return None
        for other in short.sample_points():
            generator = tate(short, base._uv, other, n)
            if all(generator ** (n // prime) != 1 for prime in set(primes_in(n))):
                return tate(short, self._uv, other, n).log(generator, n)
        return None

    def _log_plainly(self, base: CurvePoint, primes: list[int]) -> int:
        """Pohlig and Hellman's method, by halves of the order, with baby and giant steps at each prime."""
        if len(primes) > 1:
            left, right = primes[: len(primes) // 2], primes[len(primes) // 2 :]
            low = (math.prod(right) * self)._log_plainly(math.prod(right) * base, left)
            return low + math.prod(left) * (self - low * base)._log_plainly(math.prod(left) * base, right)
        if math.prod(primes) > 2**40:
            raise NotSupported("logarithms in a group whose order has a prime factor above 2^40")
        stride = math.isqrt(math.prod(primes)) + 1
        babies: dict[Affine, int] = {}
        step, point = 0 * base, self
        for j in range(stride):
            babies.setdefault(step._uv, j)
            step += base
        for i in range(stride):
            if point._uv in babies:
                return i * stride + babies[point._uv]
            point -= step
        raise ValueError(_NO_LOGARITHM)

    def __eq__(self, other: object) -> bool:
        if isinstance(other, CurvePoint):
            return self._uv == other._uv and self._curve == other._curve
        if is_sages(other) and hasattr(other, "curve"):
            return bool(self.sage() == other)
        return isinstance(other, SupportsIndex) and other == 0 and self._uv is None

    def __lt__(self, other: CurvePoint) -> bool:
        """Infinity comes first, and the others by x and y."""
        point = self._curve(other)
        return (bool(self), *self) < (bool(point), *point)

    def __hash__(self) -> int:
        return hash(self._uv or 0)

    def sage(self) -> Any:
        """Sage's own point."""
        return self._curve.sage()([coordinate.sage() for coordinate in self])

    def __repr__(self) -> str:
        return "({} : {} : {})".format(*self)

    def __reduce__(self) -> tuple[object, ...]:
        return self._curve, tuple(self), (None, {"_multiple": self._multiple, "_order": self._order})
