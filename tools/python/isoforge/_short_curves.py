"""The curves v^2 = u^3 + a u + b, on which the objects in Sage's spelling compute.

What takes a few products is done here. Ladders, orders and pairings go to the library, in a Montgomery model.
"""

from __future__ import annotations

import functools
import random
from collections.abc import Iterator
from typing import Any, TypeAlias

from . import _core
from ._finite_fields import GF, FieldElement, FiniteField, smooth_part
from ._sage_objects import NotSupported

Affine: TypeAlias = tuple[FieldElement, FieldElement] | None  # None is infinity

_MOST_SAMPLES = 1024


class MontgomeryModel:
    """y^2 = x^3 + A x^2 + x or its twist, where u = root + scale * x. It may need an extension."""

    def __init__(self, root: FieldElement, scale: FieldElement, is_twisted: bool) -> None:
        self.root, self.scale, self.is_twisted = root, scale, is_twisted
        self.field = scale.parent()
        self._inverse = scale**-1
        self.a = 3 * root * self._inverse
        self.curve: tuple[Any, Any] = self.field._native, self.a  # as the extension takes it

    def x(self, u: FieldElement) -> FieldElement:
        return (u - self.root) * self._inverse

    def u(self, x: Any) -> FieldElement:
        return self.root + self.scale * self.field._of(x)

    @functools.cached_property
    def y_scales(self) -> tuple[FieldElement, FieldElement]:
        """v / y, and its inverse."""
        if self.is_twisted:
            raise NotSupported("this on a curve of which only the twist has a Montgomery model")
        y_scale = self.scale * self.scale.sqrt()
        return y_scale, y_scale**-1

    def xy(self, point: Affine) -> Affine:
        return point and (self.x(point[0]), point[1] * self.y_scales[1])


class ShortCurve:
    def __init__(self, a: FieldElement, b: FieldElement, root: FieldElement | None = None) -> None:
        """`root` is a root of the cubic, if one is known. Finding one takes as long as several ladders."""
        self.a, self.b, self._root = a, b, root
        self.field = a._parent
        self.known_supersingular: bool | None = None

    def isogenous(self, a: FieldElement, b: FieldElement, root: FieldElement | None) -> ShortCurve:
        curve = ShortCurve(a, b, root)
        curve.known_supersingular = self.known_supersingular
        return curve

    def __reduce__(self) -> tuple[object, ...]:
        return ShortCurve, (self.a, self.b, self._root)

    def cubic(self, u: FieldElement) -> FieldElement:
        return (u * u + self.a) * u + self.b

    def samples(self) -> Iterator[FieldElement]:
        """Values of u that are the same at each call."""
        rng = random.Random(0)
        return (self.field.from_integer(rng.randrange(self.field.order())) for _ in range(_MOST_SAMPLES))

    def sample_points(self) -> Iterator[Affine]:
        return ((u, v) for u in self.samples() if (v := self.cubic(u)._root()) is not None)

    def fields(self) -> list[FiniteField]:
        """Its own, and Fp2 if that is another that the library has."""
        return (
            [self.field]
            if self.field.degree() == 2 or self.field._p % 4 == 1
            else [self.field, _extension(self.field._p)]
        )

    def root(self) -> FieldElement | None:
        """Without a Montgomery model, a root may be missed."""
        for field in self.fields() if self._root is None else ():
            if (found := _core.model_root(field._native, field(self.a), field(self.b))) is not None:
                root = field._of(found)
                self._root = self.field(root if field is self.field or not root[1] else -root.trace())
                break
        return self._root

    def roots(self) -> Iterator[FieldElement]:
        if (root := self.root()) is None:
            raise NotSupported("this on a curve with no Montgomery model")
        yield root
        if (gap := (-3 * root * root - 4 * self.a)._root()) is not None:
            second = (gap - root) * self.field._half
            yield from (second, second - gap)

    @functools.cached_property
    def optional_model(self) -> MontgomeryModel | None:
        """One that is not twisted, if there is any."""
        twisted = None
        for field in self.fields() if self.root() is not None else ():
            for root in map(field, self.roots()):
                if (scale := (3 * root * root + self.a)._root()) is not None:
                    for signed in (scale, -scale):
                        if signed.is_square():
                            return MontgomeryModel(root, signed, is_twisted=False)
                    twisted = MontgomeryModel(root, scale, is_twisted=True)
        return twisted

    @property
    def model(self) -> MontgomeryModel:
        if self.optional_model is None:
            raise NotSupported("this on a curve with no Montgomery model")
        return self.optional_model

    @property
    def has_own_model(self) -> bool:
        """Whether full points can go to the library."""
        return self.optional_model is not None and not self.optional_model.is_twisted

    def is_supersingular(self) -> bool:
        if self.known_supersingular is None:
            self.known_supersingular = _core.is_supersingular(*self.model.curve)
        return self.known_supersingular

    def supersingular_exponent(self, needed_for: str) -> int:
        """The group has this order over Fp, and its square over Fp2."""
        if not self.is_supersingular():
            raise NotSupported(f"{needed_for} an ordinary curve")
        return self.field._p + (-1 if self.field.degree() == 2 and self.model.is_twisted else 1)

    def slope(self, p: tuple[FieldElement, ...], q: tuple[FieldElement, ...]) -> FieldElement:
        """Of the chord or the tangent, which must not be vertical."""
        (u, v), (s, t) = p, q
        return (3 * u * u + self.a) / (v + v) if u == s else (t - v) / (s - u)

    def add(self, p: Affine, q: Affine) -> Affine:
        if p is None or q is None:
            return p or q
        (u, v), (s, t) = p, q
        if u == s and not v + t:
            return None
        slope = self.slope(p, q)
        third = slope * slope - u - s
        return third, slope * (u - third) - v

    def multiply_plainly(self, k: int, p: Affine) -> Affine:
        total: Affine = None
        for bit in bin(abs(k))[2:]:
            total = self.add(total, total)
            total = self.add(total, p) if bit == "1" else total
        return (total[0], -total[1]) if total and k < 0 else total

    def multiply(self, k: int, p: Affine) -> Affine:
        if p is None or abs(k) <= 4 or not self.has_own_model:
            return self.multiply_plainly(k, p)
        model = self.model
        if (xy := _core.multiply_point(*model.curve, k, model.xy(p))) is None:
            return None
        return self.field(model.u(xy[0])), self.field(model.field._of(xy[1]) * model.y_scales[0])

    # The rest take u alone, so they work on the twist too.

    def multiply_u(self, k: int, u: FieldElement) -> FieldElement | None:
        x = _core.multiply(*self.model.curve, k, self.model.x(u))
        return None if x is None else self.field(self.model.u(x))

    def order_dividing(self, multiple: int, u: FieldElement) -> int:
        """0 if it does not divide."""
        return _core.order_dividing(*self.model.curve, self.model.x(u), multiple)

    def order_of(self, u: FieldElement, likely_multiple: int = 0) -> int:
        if not self.cubic(u):
            return 2
        if order := self.order_dividing(likely_multiple or smooth_part(self.field._p + 1), u):
            return order
        try:
            return _core.order(*self.model.curve, self.model.x(u))
        except ValueError as error:
            raise NotSupported(f"finding this order, since {error}") from None

    def torsion_basis(self, n: int) -> list[Any]:
        """The model's x of P, Q and P - Q, if it is supersingular over Fp2 and n divides p + 1 or p - 1."""
        p = self.field._p
        on_twist = (p + 1) % n != 0
        if n & (n - 1) == 0 and not on_twist:
            return _core.two_torsion_basis(*self.model.curve, n.bit_length() - 1)
        return _core.torsion_basis(*self.model.curve, n, (p - 1 if on_twist else p + 1) // n, on_twist, 0)

    def kernels(self, prime: int) -> list[FieldElement]:
        """A generator of each subgroup of this order that is defined over the field."""
        if prime == 2:
            return list(self.roots())
        p, is_fp = self.field._p, self.field.degree() == 1
        self.supersingular_exponent("listing the isogenies of an odd degree from")
        if (p + 1) % prime and (is_fp or (p - 1) % prime):
            raise NotSupported(f"isogenies of degree {prime} here, as their kernels lie over a larger field")
        if not is_fp:
            basis = self.torsion_basis(prime)
            others = (_core.combine(*self.model.curve, 1, k, *basis) for k in range(1, prime - 1))
            return [self.model.u(x) for x in (*basis, *others)]
        by_side = {}  # the curve has one, and its twist the other
        for u in self.samples():
            side = self.cubic(u).is_square()
            if side not in by_side and (kernel := self.multiply_u((p + 1) // prime, u)) is not None:
                by_side[side] = kernel
            if len(by_side) == 2:
                break
        return list(by_side.values())


@functools.lru_cache(maxsize=8)
def _extension(p: int) -> FiniteField:
    return GF((p, 2), "i", [1, 0, 1])
