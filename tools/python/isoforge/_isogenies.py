"""Isogenies in Sage's spelling."""

from __future__ import annotations

import itertools
import math
from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from ._finite_fields import FieldElement, primes_in
from ._isogeny_steps import Image, Scaling, SmallStep, Step, normalised_step
from ._sage_objects import NotSupported, SageLike, sage_module

if TYPE_CHECKING:
    from ._elliptic_curves import WeierstrassCurve
    from ._points import CurvePoint

_COMPARED_VALUES = 32


class CurveMorphism(SageLike):
    """What E.isogeny() returns. Call it on a point, and compose with *, the right one first."""

    def __init__(self, domain: WeierstrassCurve, codomain: WeierstrassCurve, steps: Sequence[Step]) -> None:
        self._domain, self._codomain, self._steps = domain, codomain, tuple(steps)

    def domain(self) -> WeierstrassCurve:
        return self._domain

    def codomain(self) -> WeierstrassCurve:
        return self._codomain

    def degree(self) -> int:
        return math.prod(step.degree for step in self._steps)

    def _image(self, u: FieldElement, v: FieldElement) -> Image:
        for step in self._steps:
            if (image := step(u)) is None:
                return None
            u, v = image[0], v * image[1]
        return u, v

    def __call__(self, point: Any) -> CurvePoint:
        own = self._domain(point)
        return self._codomain._point(own._uv and self._image(*own._uv), own._multiple)

    def dual(self) -> CurveMorphism:
        """Onto the very domain, such that the two compose to multiplication by the degree."""
        steps = [back for step in reversed(self._steps) for back in step.dual()]
        return CurveMorphism(self._codomain, self._domain, steps)

    def __mul__(self, first: CurveMorphism) -> CurveMorphism:
        if not isinstance(first, CurveMorphism):
            raise NotSupported("multiplying an isogeny by anything but another")
        if first._codomain != self._domain:
            raise TypeError("the codomain of the right isogeny is not the domain of the left one")
        return CurveMorphism(first._domain, self._codomain, first._steps + self._steps)

    def __neg__(self) -> CurveMorphism:
        short = self._codomain._short
        return CurveMorphism(self._domain, self._codomain, (*self._steps, Scaling(short, short.field(-1))))

    def _outline(self) -> tuple[object, ...]:
        return self._domain, self._codomain, self.degree()

    def __eq__(self, other: object) -> bool:
        """Compares the rational maps at some values."""
        if not isinstance(other, CurveMorphism) or self._outline() != other._outline():
            return False
        one = self._domain.base_field().one()
        values = itertools.islice(self._domain._short.samples(), _COMPARED_VALUES)
        return all(self._image(u, one) == other._image(u, one) for u in values)

    def __hash__(self) -> int:
        return hash(self._outline())

    def __repr__(self) -> str:
        degree = self.degree()
        primes = primes_in(degree)
        if len(primes) < 2:
            return f"Isogeny of degree {degree} from {self._domain} to {self._codomain}"
        product = "*".join(
            f"{prime}^{times}" if times > 1 else str(prime) for prime, times in Counter(primes).items()
        )
        ends = f"  From: {self._domain}\n  To:   {self._codomain}"
        return f"Composite morphism of degree {degree} = {product}:\n{ends}"

    def sage(self) -> Any:
        """Sage's own isogeny."""
        isomorphism = sage_module("schemes.elliptic_curves.weierstrass_morphism").WeierstrassIsomorphism

        def to_short(curve: WeierstrassCurve) -> Any:
            x, y = curve._xy((curve.base_field().zero(),) * 2)
            return isomorphism(curve.sage(), (1, x.sage(), (-curve.a1() / 2).sage(), y.sage()))

        result = to_short(self._domain)
        for step in self._steps:
            curve = result.codomain()
            if isinstance(step, Scaling):
                result = isomorphism(curve, (step.factor.sage(), 0, 0, 0)) * result
            elif isinstance(step, SmallStep):
                result = curve.isogeny(curve.base_field()["x"]([-step.kernel.sage(), 1])) * result
            elif step.domain.cubic(step.kernel).is_square():
                result = curve.isogeny(curve.lift_x(step.kernel.sage()), algorithm="factored") * result
            else:
                raise NotSupported("converting an isogeny whose kernel lies on the twist")
        return ~to_short(self._codomain) * result

    @staticmethod
    def from_sage(isogeny: Any) -> CurveMorphism:
        """From one of Sage's whose factors have cyclic kernels, with their x in the field."""
        from ._elliptic_curves import EllipticCurve

        steps: list[Step] = []
        for factor in isogeny.factors() if hasattr(isogeny, "factors") else [isogeny]:
            curve, degree = EllipticCurve(factor.domain()), int(factor.degree())
            short = steps[-1].codomain if steps else curve._short
            if degree > 1:
                us = (short.field(x) + curve._shift for x, _ in factor.kernel_polynomial().roots())
                kernel = next(
                    (u for u in us if degree <= 3 or short.order_dividing(degree, u) == degree), None
                )
                if kernel is None:
                    raise NotSupported(
                        "converting an isogeny whose kernel has no generator with its x in the field"
                    )
                steps.append(normalised_step(short, kernel, degree))
                short = steps[-1].codomain
            steps.append(Scaling(short, short.field(factor.scaling_factor())))
        return CurveMorphism(EllipticCurve(isogeny.domain()), EllipticCurve(isogeny.codomain()), steps)
