"""Curves, their points by x alone, and their isogenies."""

from __future__ import annotations

import contextlib
import functools
import random
import threading
import warnings
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Generic, Literal, SupportsIndex, TypeAlias, cast, get_args

from . import _core
from ._fields import Element, Field, check_field, reads_as_one_element
from ._models import Model, model_of
from ._numbers import Number, brief, integer, positive
from ._options import MOST_32, bounded, entries, planner_of, position, seed_or_random, thread_count
from ._plans import Plan

if TYPE_CHECKING:
    from ._core import Point, Value

# Both in the order of the C interface.
Method: TypeAlias = Literal["auto", "velu", "sqrt-velu"]
Planner: TypeAlias = Literal["auto", "quick", "optimal", "pcp", "ccp", "pcs", "best"]

_MOST_SAMPLES = 512


class Curve(Generic[Element]):
    """y^2 = x^3 + A x^2 + c x. A point is its x, or None for infinity, and may lie on the quadratic twist."""

    def __init__(self, field: Field[Element], A: Value, c: Value = 1) -> None:
        check_field(field)
        self._field: Field[Element] = field
        self._a: Element = field(A)
        self._c: Element = field(c)
        self._model: Model[Element] = model_of(field, self._a, self._c)

    @staticmethod
    def through(field: Field[Element], basis: tuple[Point, Point, Point]) -> Curve[Element]:
        """The curve on which these are P, Q and P - Q."""
        check_field(field)
        p, q, difference = entries("points", basis)
        return Curve(field, _core.coefficient_through(field, p, q, difference))

    @property
    def field(self) -> Field[Element]:
        return self._field

    @property
    def A(self) -> Element:
        """Raises ValueError unless c is 1, since A alone would then name another curve."""
        if not self._is_montgomery():
            raise ValueError("the curve is no Montgomery model, as its c is not 1; see coefficients")
        return self._a

    @property
    def coefficients(self) -> tuple[Element, Element]:
        """(A, c)."""
        return self._a, self._c

    def _is_montgomery(self) -> bool:
        return self._c == self._field(1)

    def j_invariant(self) -> Element:
        return _core.j_invariant(self._field, self._a, self._c)

    def _y_squared(self, x: Element) -> Element:
        f = self._field
        return f.mul(x, f.add(f.mul(x, f.add(x, self._a)), self._c))

    def __contains__(self, x: Point) -> bool:
        """Whether y lies in the field. If not, the point is on the twist."""
        finite = _core.point(self._field, x)
        return finite is None or self._field.is_square(self._y_squared(finite))

    def y(self, x: Value) -> Element:
        """The y that Field.sqrt() picks. Raises ValueError on the twist."""
        finite = _core.point(self._field, x)
        if finite is not None:
            with contextlib.suppress(ValueError):
                return self._field.sqrt(self._y_squared(finite))
        raise ValueError("the point is at infinity or on the twist, so it has no y in the field")

    def multiply(self, k: Number, x: Point) -> Element | None:
        """[k]P."""
        m = self._model
        return m.original(_core.multiply(m.field, m.a, integer(k), m.point(x)))

    def difference(self, p: Value, q: Value) -> Element | None:
        """One of P - Q and P + Q, which x alone cannot tell apart. It completes a basis."""
        m = self._model
        return m.original(_core.difference(m.field, m.a, m.point(p), m.point(q)))

    def combine(self, a: Number, b: Number, basis: tuple[Point, Point, Point]) -> Element | None:
        """[a]P + [b]Q, from P, Q and P - Q of a basis."""
        p, q, difference = (_core.point(self._field, x) for x in entries("points", basis))
        zero = self._field(0)
        # The ladder cannot add points whose difference is (0, 0), as for those of order 2.
        if zero in (p, q, difference) and {p, q, difference} == set(self._roots()) != {zero}:
            return (None, p, q, difference)[integer(a) % 2 + 2 * (integer(b) % 2)]
        m = self._model
        return m.original(_core.combine(m.field, m.a, integer(a), integer(b), *m.points((p, q, difference))))

    def _roots(self) -> list[Element]:
        """The points of order 2, with (0, 0) second if there are three."""
        f = self._field
        discriminant = f.sub(f.sqr(self._a), f.mul(4, self._c))
        if not f.is_square(discriminant):
            return [f(0)]
        root = f.mul(f.sub(f.sqrt(discriminant), self._a), f.invert(2))
        return [root, f(0), f.negate(f.add(root, self._a))]

    def has_order(self, x: Point, order: Number) -> bool:
        """Whether the order of the point is exactly this smooth number."""
        m = self._model
        return _core.has_order(m.field, m.a, m.point(x), positive("order", order))

    def order(self, x: Point) -> int:
        """Raises ValueError unless the order is small, or else is smooth and divides p + 1 or p - 1."""
        m = self._model
        return _core.order(m.field, m.a, m.point(x))

    def random_point(self, *, twist: bool = False, seed: SupportsIndex | None = None) -> Element:
        """A point of the curve or of its twist. It has 64 bits of entropy at most, so it is no secret."""
        f = self._field
        if self._is_montgomery():
            return _core.sample(f, self._a, bool(twist), seed_or_random(seed))
        rng = random.Random(seed_or_random(seed))
        for _ in range(_MOST_SAMPLES):
            x = f(rng.randrange(f.p) if f.degree == 1 else (rng.randrange(f.p), rng.randrange(f.p)))
            if (x in self) != bool(twist):
                return x
        raise ValueError("found no such point")

    def torsion_basis(
        self, order: Number, *, cofactor: Number | None = None, twist: bool = False, seed: SupportsIndex = 0
    ) -> tuple[Element, Element, Element]:
        """P, Q and P - Q, where the group is (Z / (cofactor * order))^2. If order is even, Q is above (0, 0).

        By default cofactor * order is p + 1, or p - 1 on the twist, as for supersingular curves over Fp2.
        """
        n = positive("order", order)
        if n == 1:
            raise ValueError("order must be above 1")
        f, m = self._field, self._model
        roots = self._roots()
        # The Weil pairing of a basis is a root of unity of its order, which the field must have.
        has_roots_of_unity = (f.p**f.degree - 1) % n == 0
        if not has_roots_of_unity or (n % 2 == 0 and len(roots) == 1):
            units = "p - 1" if f.degree == 1 else "p^2 - 1"
            cause = "only one point has order 2" if has_roots_of_unity else f"it does not divide {units}"
            fault = f"there is no basis of order {brief(n)}, since {cause}"
            if f.degree == 1:
                cyclic = "a supersingular group over Fp is cyclic, but for a factor of 2, so use Fp2"
                fault = f"{cyclic}: {fault}" if (f.p + 1) % n == 0 else f"{fault}; {cyclic}"
            raise ValueError(fault)
        if n == 2 and f.degree == 1 and cofactor is None:
            return roots[0], roots[1], roots[2]
        if m.field != f:
            raise ValueError("the curve has no Montgomery model over Fp, which a basis needs; use Fp2")
        if cofactor is None:
            cofactor, rest = divmod(f.p + (-1 if twist else 1), n)
            if rest:
                raise ValueError(f"order does not divide p {'-' if twist else '+'} 1; give the cofactor")
        basis = _core.torsion_basis(
            f, m.a, n, positive("cofactor", cofactor), bool(twist) != m.is_twist, seed_or_random(seed)
        )
        return cast("tuple[Element, Element, Element]", tuple(map(m.original, basis)))

    def map_to(self, other: Curve[Element], points: Iterable[Point]) -> list[Element | None]:
        """The points under an isomorphism onto the other curve or its twist, if there is one."""
        _check_curve(other, self._field)
        own, theirs = self._model, other._model
        if own.field != theirs.field:
            raise ValueError("the curves are not isomorphic: only one has a Montgomery model")
        return list(
            map(
                theirs.original,
                _core.isomorphism(own.field, own.a, theirs.a, own.points(_listed(self._field, points))),
            )
        )

    def isogeny(
        self, kernel: Point, degree: Number | None = None, *, push: Iterable[Point] = ()
    ) -> Isogeny[Element]:
        """The isogeny whose kernel this point generates. Raises ValueError unless its order is `degree`.

        The degree is order(kernel) by default. The points of `push` are mapped on the way. A Chain offers
        threads, methods and planners.
        """
        # With a chain to each thread, none waits for another.
        owner = threading.get_ident(), self._field._representation
        n = self.order(kernel) if degree is None else integer(degree)
        return _recent_chain(self._field, n, owner).isogeny(self, kernel, push=_listed(self._field, push))

    def _arguments(self) -> tuple[object, ...]:
        return (self._field, self._a) if self._is_montgomery() else (self._field, self._a, self._c)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Curve) and self._arguments() == other._arguments()

    def __hash__(self) -> int:
        return hash(self._arguments())

    def __repr__(self) -> str:
        return f"Curve{self._arguments()!r}"

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), self._arguments()


class Chain(Generic[Element]):
    """The isogenies of one smooth degree, planned once for this machine. Threads take turns at it."""

    def __init__(
        self,
        field: Field[Element],
        degree: Number,
        *,
        threads: SupportsIndex = 1,
        points: SupportsIndex = 0,
        method: Method = "auto",
        planner: Planner | Plan = "auto",
        strategy: Planner | Plan | None = None,
    ) -> None:
        """`points` is how many each isogeny will push, which only guides the plan.

        `strategy` is an older name for `planner`.
        """
        check_field(field)
        self._field: Field[Element] = field
        self._degree = positive("degree", degree)
        name, chosen = planner_of(planner, "auto", "strategy", strategy)
        self._options = (
            position("method", method, get_args(Method)),
            thread_count(threads),
            bounded("points", points, 0, MOST_32),
            0 if isinstance(chosen, Plan) else position(name, chosen, get_args(Planner)),
            chosen._native if isinstance(chosen, Plan) else None,
        )
        self._natives: dict[int, _core.Chain[Any]] = {}
        if self._degree > 1:
            self._native_over(field)

    def _native_over(self, field: Field[Any]) -> _core.Chain[Any]:
        """The field is Fp2 for a curve that has no Montgomery model over Fp."""
        if field.degree not in self._natives:
            self._natives[field.degree] = _core.make_chain(field, self._degree, *self._options)
        return self._natives[field.degree]

    @property
    def field(self) -> Field[Element]:
        return self._field

    @property
    def degree(self) -> int:
        return self._degree

    def isogeny(
        self, curve: Curve[Element], kernel: Point, *, push: Iterable[Point] = ()
    ) -> Isogeny[Element]:
        """As Curve.isogeny()."""
        _check_curve(curve, self._field)
        return Isogeny(self, curve, kernel, push)

    def __repr__(self) -> str:
        return f"<Chain of degree {brief(self._degree)} over {self._field!r}>"


class Isogeny(Generic[Element]):
    """A map of x-coordinates, which Curve.isogeny() and Chain.isogeny() make. Call it on a point."""

    def __init__(
        self, chain: Chain[Element], domain: Curve[Element], kernel: Point, push: Iterable[Point]
    ) -> None:
        self._chain: Chain[Element] = chain
        self._domain: Curve[Element] = domain
        push = _listed(domain.field, push, stacklevel=4)
        self._kernel = domain._model.point(_core.point(domain.field, kernel))
        self._coefficients: tuple[Element, Element] = domain.coefficients
        if chain.degree == 1:
            if self._kernel is not None:
                raise ValueError("the order of the kernel is not the degree")
            images = self.push(push)
        else:
            m = domain._model
            a, c, images = chain._native_over(m.field).walk(m.a, self._kernel, m.points(push))
            self._coefficients, images = m.codomain(a, c, chain.degree), m.images(images)
        self._images: tuple[Element | None, ...] = tuple(images)

    @property
    def domain(self) -> Curve[Element]:
        return self._domain

    @property
    def codomain(self) -> Curve[Element]:
        """In a Montgomery model, if it has one over the field."""
        return Curve(self._domain.field, *self._coefficients)

    @property
    def coefficients(self) -> tuple[Element, Element]:
        """(a, c): the images lie on y^2 = x^3 + a x^2 + c x or its twist. A Montgomery model has c = 1."""
        return self._coefficients

    @property
    def degree(self) -> int:
        return self._chain.degree

    @property
    def images(self) -> tuple[Element | None, ...]:
        """Of the points that were given as `push`."""
        return self._images

    def j_invariant(self) -> Element:
        """That of the codomain."""
        return _core.j_invariant(self._domain.field, *self._coefficients)

    def __call__(self, x: Point, /) -> Element | None:
        return self.push([x])[0]

    def push(self, points: Iterable[Point]) -> list[Element | None]:
        """The images of any points. If the chain has made another isogeny since, it first redoes this one."""
        points = _listed(self._domain.field, points)
        if self.degree == 1:
            return [_core.point(self._domain.field, x) for x in points]
        m = self._domain._model
        return m.images(self._chain._native_over(m.field).push(m.a, self._kernel, m.points(points)))

    def __repr__(self) -> str:
        return f"<Isogeny of degree {brief(self.degree)} from {self._domain!r}>"


def _listed(field: Field[Element], points: Iterable[Point], stacklevel: int = 3) -> Iterable[Point]:
    """Guards against one point in the place of a list of them."""
    if reads_as_one_element(field, points):
        given = "tuple (a, b)" if isinstance(points, tuple) else "list [a, b]"
        warnings.warn(
            f"the {given} is read as the two points [(a, 0), (b, 0)]; for one, write [(a, b)]",
            stacklevel=stacklevel,
        )
    return iter(entries("points", points))  # an iterator gets no second warning


def _check_curve(curve: object, field: Field[Element]) -> None:
    if not isinstance(curve, Curve):
        raise TypeError(f"a Curve is needed, not {type(curve).__name__}")
    if curve.field != field:
        raise ValueError(f"the curve is over {curve.field!r}, not {field!r}")


@functools.lru_cache(maxsize=32)
def _recent_chain(field: Field[Element], degree: int, _owner: object) -> Chain[Element]:
    return Chain(field, degree)
