"""Elliptic curves in Sage's spelling. Each computes on a short curve, after a change of coordinates."""

from __future__ import annotations

import functools
import random
from collections.abc import Iterable
from typing import Any, Literal, NoReturn, SupportsIndex, overload

from ._finite_fields import GF, FieldElement, FiniteField, primes_in, smooth_part
from ._isogenies import CurveMorphism
from ._isogeny_steps import Scaling, normalised_step
from ._numbers import Number, brief, positive
from ._points import CurvePoint
from ._sage_objects import NotSupported, SageLike, is_sages, refuse_options, sage_module
from ._short_curves import Affine, ShortCurve

_MOST_COUNTED = 2**18  # elements of a field, over which points are counted one by one


def EllipticCurve(x: Any = None, y: Any = None, j: Any = None) -> WeierstrassCurve:
    """EllipticCurve(K, [a4, a6]), or with [a1, a2, a3, a4, a6], or with j=..., or from Sage's own curve.

    K may be left out if a coefficient is an element of it.
    """
    if hasattr(x, "a_invariants"):
        x, y = x.base_field(), x.a_invariants()
    if isinstance(x, tuple | list):
        x, y = None, x
    if isinstance(y, FieldElement) or hasattr(y, "multiplicative_order"):
        raise TypeError("the coefficients go in a list, such as [0, A, 0, 1, 0]; a j-invariant goes as j=")
    values = [j] if y is None else list(y)
    if (j is None) == (y is None) or (j is None and len(values) not in (2, 5)):
        raise TypeError("an elliptic curve takes two or five coefficients, or else j")
    fields = [GF(x)] if x is not None else [v.parent() for v in values if isinstance(v, FieldElement)]
    if not fields or fields[0].characteristic() == 3:
        raise NotSupported("elliptic curves but over a finite field whose characteristic is 5 or more")
    field = max(fields, key=FiniteField.degree)
    if j is not None:
        j = field(j)
        values = [0, 1] if not j else [1, 0] if j == 1728 else [-3 * j * (j - 1728), -2 * j * (j - 1728) ** 2]

    a1, a2, a3, a4, a6 = invariants = tuple(map(field, [0, 0, 0, *values][-5:]))
    b2, b4, b6 = a1 * a1 + 4 * a2, 2 * a4 + a1 * a3, a3 * a3 + 4 * a6
    shift = b2 / 12
    a = b4 * field._half - 3 * shift * shift
    short = ShortCurve(a, b6 * field._half**2 - shift * (shift * shift + a), None if b6 else shift)
    curve = WeierstrassCurve(invariants, shift, short)
    if not curve.discriminant():
        raise ArithmeticError(f"{curve._equation()} defines a singular curve")
    return curve


class WeierstrassCurve(SageLike):
    """What EllipticCurve() returns. On its short curve, u = x + shift and v = y + (a1 x + a3) / 2."""

    def __init__(self, invariants: tuple[FieldElement, ...], shift: FieldElement, short: ShortCurve) -> None:
        self._invariants, self._shift, self._short = invariants, shift, short
        self._given_order: int | None = None

    def base_field(self) -> FiniteField:
        return self._short.field

    base_ring = base_field

    def a_invariants(self) -> tuple[FieldElement, ...]:
        return self._invariants

    ainvs = a_invariants

    def a1(self) -> FieldElement:
        return self._invariants[0]

    def a2(self) -> FieldElement:
        return self._invariants[1]

    def a3(self) -> FieldElement:
        return self._invariants[2]

    def a4(self) -> FieldElement:
        return self._invariants[3]

    def a6(self) -> FieldElement:
        return self._invariants[4]

    def discriminant(self) -> FieldElement:
        return -16 * (4 * self._short.a**3 + 27 * self._short.b**2)

    def j_invariant(self) -> FieldElement:
        return self._j

    @functools.cached_property
    def _j(self) -> FieldElement:
        return (-48 * self._short.a) ** 3 / self.discriminant()

    def is_supersingular(self, proof: object = None) -> bool:
        return self._short.is_supersingular()

    def is_ordinary(self, proof: object = None) -> bool:
        return not self.is_supersingular()

    def order(self, algorithm: object = None, **others: Any) -> int:
        """The number of points, of a supersingular curve, over a small field, or from set_order()."""
        refuse_options("order", others)
        if self._given_order is not None:
            return self._given_order
        short, field = self._short, self._short.field
        if field.order() > _MOST_COUNTED or (short.optional_model and short.is_supersingular()):
            return int(short.supersingular_exponent("counting the points of") ** field.degree())
        return 1 + sum(2 * square.is_square() if square else 1 for square in map(short.cubic, field))

    cardinality = order

    def set_order(self, value: Number, *, check: bool = True, num_checks: int = 8) -> None:
        """The check is by Hasse's bound and on random points."""
        n, q = positive("order", value), self.base_field().order()
        if check and ((n - q - 1) ** 2 > 4 * q or any(n * self.random_point() for _ in range(num_checks))):
            raise ValueError(f"the order of the curve is not {brief(n)}")
        self._given_order = n

    # Points.

    def _point(self, uv: Affine, multiple: int = 0) -> CurvePoint:
        return CurvePoint(self, uv, multiple)

    def _y_offset(self, x: FieldElement) -> FieldElement:
        return (self._invariants[0] * x + self._invariants[2]) * self._short.field._half

    def _xy(self, uv: tuple[FieldElement, ...]) -> tuple[FieldElement, FieldElement]:
        x = uv[0] - self._shift
        return x, uv[1] - self._y_offset(x)

    def __call__(self, *coordinates: Any) -> CurvePoint:
        """E(x, y), E(x, y, z), the same in a list, E(0), or E(P) for a point of Sage's or over a subfield."""
        if len(coordinates) == 1:
            (given,) = coordinates
            if isinstance(given, CurvePoint) and (given._curve is self or given._curve == self):
                return given
            if isinstance(given, SupportsIndex) and given == 0:
                return self.zero()
            if (
                hasattr(given, "curve")
                and tuple(map(self.base_field(), given.curve().a_invariants())) != self._invariants
            ):
                raise TypeError(f"{given} is a point of another curve than {self}")
            coordinates = tuple(given) if isinstance(given, Iterable) else ()
        if len(coordinates) not in (2, 3):
            raise TypeError("a point takes two or three coordinates, or 0")
        x, y, z = map(self.base_field(), (*coordinates, 1)[:3])
        if y and not x and not z:
            return self.zero()
        if z:
            x, y = (x, y) if z == 1 else (x / z, y / z)
            u, v = x + self._shift, y + self._y_offset(x)
            if v * v == self._short.cubic(u):
                return self._point((u, v))
        raise TypeError(f"coordinates {list(coordinates)} do not define a point on {self}")

    point = __call__

    def zero(self) -> CurvePoint:
        return self._point(None)

    def __contains__(self, point: object) -> bool:
        try:
            self(point)
        except (TypeError, ValueError):
            return False
        return True

    def __iter__(self) -> NoReturn:
        raise NotSupported("listing the points of a curve")

    def is_on_curve(self, x: Any, y: Any) -> bool:
        return (x, y) in self

    def is_x_coord(self, x: Any) -> bool:
        return self._short.cubic(self.base_field()(x) + self._shift).is_square()

    @overload
    def lift_x(self, x: Any, all: Literal[False] = False) -> CurvePoint: ...
    @overload
    def lift_x(self, x: Any, all: Literal[True]) -> list[CurvePoint]: ...
    def lift_x(self, x: Any, all: bool = False, extend: bool = False) -> CurvePoint | list[CurvePoint]:
        """The point with the lesser y, or a list of all."""
        u = self.base_field()(x) + self._shift
        points = [self._point((u, v)) for v in self._short.cubic(u).sqrt(extend, all=True)]
        if self._invariants[0] or self._invariants[2]:
            points.sort(key=CurvePoint.y)
        if not points and not all:
            raise ValueError(f"no point with x-coordinate {x} on {self}")
        return points if all else points[0]

    def random_point(self) -> CurvePoint:
        """Uniform. From Python's `random`, so it follows random.seed(), and is no secret."""
        field = self.base_field()
        while choice := random.randrange(2 * field.order() + 1):
            index, which = divmod(choice - 1, 2)
            if points := self.lift_x(field.from_integer(index), all=True)[which:]:
                return points[0]
        return self.zero()

    random_element = random_point

    def torsion_basis(self, n: Number) -> tuple[CurvePoint, CurvePoint]:
        """Always the same one. Above n = 2, the curve must be supersingular."""
        short, order = self._short, positive("n", n)
        if order == 1:
            return self.zero(), self.zero()
        if order == 2:
            us = list(short.roots())
        elif short.supersingular_exponent("torsion bases of") % order or short.field.degree() == 1:
            us = []
        else:
            us = [short.model.u(x) for x in short.torsion_basis(order)[:2]]
        if len(us) < 2:
            raise ValueError(f"the curve does not have full rational {brief(order)}-torsion")
        p, q = (self._point((u, short.cubic(u).sqrt()), order) for u in us[:2])
        p._order = q._order = order
        return p, q

    # Isogenies.

    def _isogeny(self, kernel: FieldElement, degree: int) -> CurveMorphism:
        """Vélu's codomain keeps a1, a2 and a3."""
        step = normalised_step(self._short, kernel, degree)
        a1, a2, a3, a4, a6 = self._invariants
        change = step.codomain.a - self._short.a
        invariants = a1, a2, a3, a4 + change, a6 + step.codomain.b - self._short.b + change * self._shift
        return CurveMorphism(self, WeierstrassCurve(invariants, self._shift, step.codomain), [step])

    def isogeny(
        self,
        kernel: CurvePoint | Iterable[CurvePoint],
        codomain: None = None,
        degree: Number | None = None,
        model: Literal["montgomery"] | None = None,
        check: bool = True,
        algorithm: Literal["factored", "traditional", "velusqrt"] | None = None,
        **others: Any,
    ) -> CurveMorphism:
        """The isogeny whose kernel a point or a list of points generates. All algorithms agree."""
        refuse_options("isogeny", {"codomain": codomain, "model": None if model == "montgomery" else model})
        refuse_options("isogeny", others)
        if algorithm not in (None, "factored", "traditional", "velusqrt"):
            raise NotSupported(f"isogeny(algorithm={algorithm!r})")
        points: list[Any] = list(kernel) if isinstance(kernel, tuple | list) else [kernel]
        if not all(hasattr(point, "curve") for point in points):
            raise NotSupported("kernels that are not given by points")
        result = CurveMorphism(self, self, [])
        for point in map(self, points):
            image = result(point) if result._steps else point
            if image._uv is not None:
                if smooth_part(image.order()) != image.order():
                    raise NotSupported("isogenies whose degree has a prime factor above 2^20")
                result = result._codomain._isogeny(image._uv[0], image.order()) * result
        if degree is not None and positive("degree", degree) != result.degree():
            raise ValueError(f"the kernel has order {brief(result.degree())}, which is not the degree given")
        return result if model is None else result._codomain._to_montgomery() * result

    def isogenies_prime_degree(self, l: Number | Iterable[Number]) -> list[CurveMorphism]:  # noqa: E741
        """An odd degree needs a supersingular curve, and must divide p + 1, or over Fp2 p - 1."""
        if isinstance(l, Iterable) and not isinstance(l, str):
            return [isogeny for prime in l for isogeny in self.isogenies_prime_degree(prime)]
        prime = positive("l", l)
        if prime > 3 and primes_in(prime) != [prime] or prime == 1:
            raise ValueError(f"{brief(prime)} is not prime")
        kernels = sorted(self._short.kernels(prime), key=lambda u: (u - self._shift)._rank())
        return [self._isogeny(u, prime) for u in kernels]

    def _to_montgomery(self) -> CurveMorphism:
        model = self._short.model
        if model.is_twisted or model.field is not self.base_field():
            raise ValueError(f"{self} has no Montgomery model")
        scaling = Scaling(self._short, model.scale.sqrt())
        return CurveMorphism(self, EllipticCurve(model.field, [0, model.a, 0, 1, 0]), [scaling])

    @overload
    def montgomery_model(self, *, morphism: Literal[False] = False) -> WeierstrassCurve: ...
    @overload
    def montgomery_model(self, *, morphism: Literal[True]) -> tuple[WeierstrassCurve, CurveMorphism]: ...
    def montgomery_model(self, *, morphism: bool = False, twisted: bool = False) -> Any:
        """A curve may have six, and Sage may pick another."""
        refuse_options("montgomery_model", {"twisted": twisted or None})
        isomorphism = self._to_montgomery()
        return (isomorphism.codomain(), isomorphism) if morphism else isomorphism.codomain()

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, WeierstrassCurve):
            return is_sages(other) and bool(self.sage() == other)
        return self._short.field is other._short.field and self._invariants == other._invariants

    def __hash__(self) -> int:
        return hash(self._invariants)

    def sage(self) -> Any:
        """Sage's own curve."""
        make = sage_module("schemes.elliptic_curves.constructor").EllipticCurve
        return make(self.base_field().sage(), [a.sage() for a in self._invariants])

    def _equation(self) -> str:
        def term(coefficient: FieldElement, monomial: str) -> str:
            written = f"({coefficient})".replace(" ", "") if " " in str(coefficient) else str(coefficient)
            product = monomial if coefficient == 1 and monomial else f"{written}*{monomial}".rstrip("*")
            return f" + {product}" if coefficient else ""

        xy, xx, y, x, constant = map(term, self._invariants, ("x*y", "x^2", "y", "x", ""))
        return f"y^2{xy}{y} = x^3{xx}{x}{constant}"

    def __repr__(self) -> str:
        return f"Elliptic Curve defined by {self._equation()} over {self.base_field()}"

    def __reduce__(self) -> tuple[object, ...]:
        return EllipticCurve, (self.base_field(), self._invariants)
