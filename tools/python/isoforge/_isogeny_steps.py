"""The maps of short curves that an isogeny is composed of.

A step takes u to (U, m), or to None in its kernel, and the point (u, v) then goes to (U, m v). Those of a
degree above 1 are normalised, U = u + O(1 / u) and m = dU / du, as Vélu's are. That fixes the codomain and
the images, so they are the very ones that Sage finds, however they are computed.
"""

from __future__ import annotations

import threading
from typing import TypeAlias

from ._curves import _recent_chain
from ._finite_fields import FieldElement
from ._sage_objects import NotSupported
from ._short_curves import ShortCurve

Image: TypeAlias = tuple[FieldElement, FieldElement] | None


class Scaling:
    """The isomorphism that pulls the invariant differential back to `factor` times itself."""

    degree = 1

    def __init__(self, domain: ShortCurve, factor: FieldElement) -> None:
        self.factor = factor
        self._square, self._cube = factor**-2, factor**-3
        root = domain._root and domain._root * self._square
        self.codomain = domain.isogenous(domain.a * self._square**2, domain.b * self._cube**2, root)

    def __call__(self, u: FieldElement) -> Image:
        return u * self._square, self._cube

    def dual(self) -> list[Step]:
        return [Scaling(self.codomain, self.factor**-1)]


class SmallStep:
    """Vélu's formulas for degree 2 or 3, whose kernel has one u."""

    def __init__(self, domain: ShortCurve, kernel: FieldElement, degree: int) -> None:
        self.kernel, self.degree = kernel, degree
        self._simple = (3 * kernel * kernel + domain.a) * (degree - 1)  # of the two poles of U
        self._double = 4 * domain.cubic(kernel)
        root: FieldElement | None = -2 * kernel
        if degree == 3:
            image = None if domain._root is None else self(domain._root)
            root = None if image is None else image[0]
        a, b = domain.a - 5 * self._simple, domain.b - 7 * (self._double + kernel * self._simple)
        self.codomain = domain.isogenous(a, b, root)

    def __call__(self, u: FieldElement) -> Image:
        if u == self.kernel:
            return None
        pole = (u - self.kernel) ** -1
        double = self._double * pole
        return u + (self._simple + double) * pole, 1 - (self._simple + double + double) * pole * pole

    def dual(self) -> list[Step]:
        return _dual_steps(self, -self.degree * self.kernel)


class ChainStep:
    """A cyclic kernel of any smooth order, walked between Montgomery models and then normalised."""

    def __init__(self, domain: ShortCurve, kernel: FieldElement, degree: int) -> None:
        self.domain, self.kernel, self.degree = domain, kernel, degree
        model = self._model = domain.model
        chain = _recent_chain(model.field._native, degree, threading.get_ident())._native_over(
            model.field._native
        )
        self._map, *plain = chain.trace(model.a, model.x(kernel))

        # The library's images x lie on x^3 + a x^2 + c x, and U = root + scale * x.
        a, c, leading = map(model.field._of, plain)
        self._slope = leading**-1
        self._scale = model.scale * self._slope
        self._root = self._scale * a / 3
        linear = c * self._scale**2 - 3 * self._root**2
        constant = -self._root * (self._root**2 + linear)
        self.codomain = domain.isogenous(domain.field(linear), domain.field(constant), self._rational_root())

    def _rational_root(self) -> FieldElement | None:
        return self.domain.field(self._root) if self._root in self.domain.field else None

    def __reduce__(self) -> tuple[object, ...]:
        return ChainStep, (self.domain, self.kernel, self.degree)

    def __call__(self, u: FieldElement) -> Image:
        if (plain := self._map.at(self._model.x(u))) is None:
            return None
        x, derivative = map(self._model.field._of, plain)
        field = self.domain.field
        return field(self._root + self._scale * x), field(derivative * self._slope)

    def _dual_kernel(self) -> FieldElement | None:
        """The image of any point of the same order that completes a basis."""
        curve, n, p = self.domain, self.degree, self.domain.field._p
        if n % 2 == 0 and (field := curve.fields()[-1]) is not curve.field:  # such points need Fp2
            extended = curve.isogenous(field(curve.a), field(curve.b), field(curve.root()))
            return ChainStep(extended, field(self.kernel), n)._dual_kernel()
        exponent = (p + 1 if (p + 1) % n == 0 else p - 1) if curve.is_supersingular() else 0
        for u in curve.samples():
            cofactor, rest = divmod(exponent or curve.order_of(u), n)
            point = None if rest else curve.multiply_u(cofactor, u)
            if point is not None and curve.order_dividing(n, point) == n:
                if (image := self(point)) and self.codomain.order_dividing(n, image[0]) == n:
                    return image[0]
        return None

    def dual(self) -> list[Step]:
        kernel = self._dual_kernel()
        if kernel is None or kernel not in self.domain.field:
            raise NotSupported("this dual, as its kernel lies over a larger field")
        return _dual_steps(self, self.domain.field(kernel))


Step: TypeAlias = Scaling | SmallStep | ChainStep


def normalised_step(domain: ShortCurve, kernel: FieldElement, degree: int) -> SmallStep | ChainStep:
    return (SmallStep if degree <= 3 else ChainStep)(domain, kernel, degree)


def _dual_steps(step: SmallStep | ChainStep, kernel: FieldElement) -> list[Step]:
    """There and back is [n], which multiplies the differential by n."""
    back = normalised_step(step.codomain, kernel, step.degree)
    return [back, Scaling(back.codomain, step.codomain.field(step.degree))]
