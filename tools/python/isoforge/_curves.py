"""Montgomery curves, their points by x alone, and their isogenies."""

from __future__ import annotations

import functools
import threading
from collections.abc import Iterable
from typing import TYPE_CHECKING, Generic, Literal, SupportsIndex, TypeAlias, get_args

from . import _core
from ._fields import Element, Field, check_field
from ._numbers import Number, brief, integer, positive
from ._options import MOST_32, bounded, position, seed_or_random, thread_count
from ._plans import Plan

if TYPE_CHECKING:
    from ._core import Point, Value

# Both in the order of the C interface.
Method: TypeAlias = Literal["auto", "velu", "sqrt-velu"]
Planner: TypeAlias = Literal["auto", "quick", "optimal", "pcp", "ccp", "pcs", "best"]


class Curve(Generic[Element]):
    """y^2 = x^3 + A x^2 + x. A point is its x, or None for infinity, and may lie on the quadratic twist."""

    def __init__(self, field: Field[Element], A: Value) -> None:
        check_field(field)
        self._field: Field[Element] = field
        self._a: Element = field(A)
        _core.check_curve(field, self._a)

    @staticmethod
    def through(field: Field[Element], basis: tuple[Point, Point, Point]) -> Curve[Element]:
        """The curve on which these are P, Q and P - Q."""
        check_field(field)
        p, q, difference = basis
        return Curve(field, _core.coefficient_through(field, p, q, difference))

    @property
    def field(self) -> Field[Element]:
        return self._field

    @property
    def A(self) -> Element:
        return self._a

    def j_invariant(self) -> Element:
        return _core.j_invariant(self._field, self._a)

    def __contains__(self, x: Point) -> bool:
        """Whether y lies in the field. If not, the point is on the twist."""
        return _core.contains(self._field, self._a, x)

    def y(self, x: Value) -> Element:
        """The y that Field.sqrt() picks. Raises ValueError on the twist."""
        return _core.lift(self._field, self._a, x)

    def multiply(self, k: Number, x: Point) -> Element | None:
        """[k]P."""
        return _core.multiply(self._field, self._a, integer(k), x)

    def difference(self, p: Value, q: Value) -> Element | None:
        """One of P - Q and P + Q, which x alone cannot tell apart. It completes a basis."""
        return _core.difference(self._field, self._a, p, q)

    def combine(self, a: Number, b: Number, basis: tuple[Point, Point, Point]) -> Element | None:
        """[a]P + [b]Q, from P, Q and P - Q: a basis of an order above 2."""
        p, q, difference = basis
        return _core.combine(self._field, self._a, integer(a), integer(b), p, q, difference)

    def has_order(self, x: Point, order: Number) -> bool:
        """Whether the order of the point is exactly this smooth number."""
        return _core.has_order(self._field, self._a, x, positive("order", order))

    def random_point(self, *, twist: bool = False, seed: SupportsIndex | None = None) -> Element:
        """A point of the curve or of its twist. It has 64 bits of entropy at most, so it is no secret."""
        return _core.sample(self._field, self._a, bool(twist), seed_or_random(seed))

    def torsion_basis(
        self, order: Number, *, cofactor: Number | None = None, twist: bool = False, seed: SupportsIndex = 0
    ) -> tuple[Element, Element, Element]:
        """P, Q and P - Q, where the group is (Z / (cofactor * order))^2. If order is even, Q is above (0, 0).

        By default cofactor * order is p + 1, or p - 1 on the twist, as for supersingular curves over Fp2.
        """
        n = positive("order", order)
        if n == 1:
            raise ValueError("order must be above 1")
        if cofactor is None:
            cofactor, rest = divmod(self._field.p + (-1 if twist else 1), n)
            if rest:
                raise ValueError(f"order does not divide p {'-' if twist else '+'} 1; give the cofactor")
        p, q, difference = _core.torsion_basis(
            self._field, self._a, n, positive("cofactor", cofactor), bool(twist), seed_or_random(seed)
        )
        return p, q, difference

    def map_to(self, other: Curve[Element], points: Iterable[Point]) -> list[Element | None]:
        """The points under an isomorphism onto the other curve or its twist, if there is one."""
        _check_curve(other, self._field)
        return _core.isomorphism(self._field, self._a, other.A, iter(points))

    def isogeny(self, kernel: Point, degree: Number, *, push: Iterable[Point] = ()) -> Isogeny[Element]:
        """The isogeny whose kernel this point generates. Raises ValueError unless its order is `degree`.

        The points of `push` are mapped on the way. A Chain offers threads, methods and strategies.
        """
        # With a chain to each thread, none waits for another.
        owner = threading.get_ident(), self._field._representation
        return _recent_chain(self._field, integer(degree), owner).isogeny(self, kernel, push=push)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Curve) and (self.field, self.A) == (other.field, other.A)

    def __hash__(self) -> int:
        return hash((self.field, self.A))

    def __repr__(self) -> str:
        return f"Curve({self.field!r}, {self.A!r})"

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self.field, self.A)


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
        strategy: Planner | Plan = "auto",
    ) -> None:
        """`points` is how many each isogeny will push, which only guides the plan."""
        check_field(field)
        self._field: Field[Element] = field
        self._degree = positive("degree", degree)
        if self._degree == 1:
            raise ValueError("degree must be above 1")
        self._native: _core.Chain[Element] = _core.make_chain(
            field,
            self._degree,
            position("method", method, get_args(Method)),
            thread_count(threads),
            bounded("points", points, 0, MOST_32),
            0 if isinstance(strategy, Plan) else position("strategy", strategy, get_args(Planner)),
            strategy._native if isinstance(strategy, Plan) else None,
        )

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
        self._kernel: Element | None = None if kernel is None else domain.field(kernel)
        a, c, images = chain._native.walk(domain.A, self._kernel, iter(push))
        self._coefficients: tuple[Element, Element] = a, c
        self._images: tuple[Element | None, ...] = tuple(images)

    @property
    def domain(self) -> Curve[Element]:
        return self._domain

    @property
    def codomain(self) -> Curve[Element]:
        """Raises ValueError in the rare case that it has no Montgomery model, which needs Fp."""
        a, c = self._coefficients
        if c != self._domain.field(1):
            raise ValueError("the codomain has no Montgomery model over Fp; see coefficients, or use Fp2")
        return Curve(self._domain.field, a)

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
        """That of the codomain, with or without a Montgomery model."""
        return _core.j_of_model(self._domain.field, *self._coefficients)

    def __call__(self, x: Point, /) -> Element | None:
        return self.push([x])[0]

    def push(self, points: Iterable[Point]) -> list[Element | None]:
        """The images of any points. If the chain has made another isogeny since, it first redoes this one."""
        return self._chain._native.push(self._domain.A, self._kernel, iter(points))

    def __repr__(self) -> str:
        return f"<Isogeny of degree {brief(self.degree)} from {self._domain!r}>"


def _check_curve(curve: object, field: Field[Element]) -> None:
    if not isinstance(curve, Curve):
        raise TypeError(f"a Curve is needed, not {type(curve).__name__}")
    if curve.field != field:
        raise ValueError(f"the curve is over {curve.field!r}, not {field!r}")


@functools.lru_cache(maxsize=32)
def _recent_chain(field: Field[Element], degree: int, _owner: object) -> Chain[Element]:
    return Chain(field, degree)
