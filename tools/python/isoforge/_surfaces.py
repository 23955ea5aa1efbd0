"""(2^n, 2^n)-isogenies between products of two curves."""

import functools
from collections.abc import Iterable, Sequence
from typing import Any, SupportsIndex, TypeAlias

from . import _core
from ._elliptic_curves import EllipticCurve, WeierstrassCurve
from ._options import bounded, thread_count
from ._points import CurvePoint
from ._sage_objects import NotSupported

Pair: TypeAlias = Sequence[CurvePoint]

_MOST_STEPS = 4096


def product_isogeny(
    generators: Sequence[Pair], n: SupportsIndex, push: Iterable[Pair] = (), *, threads: SupportsIndex = 1
) -> tuple[tuple[WeierstrassCurve, ...], list[tuple[CurvePoint, ...]]]:
    """The two curves of the codomain, and the images of `push`, each half of them up to its sign.

    A point of a product is a pair of points. The two generators have order 2^(n + 2), and four times them
    is the kernel; or they have order 2^n, which is slower. Raises ValueError if the codomain is no product.
    """
    steps = bounded("n", n, 2, _MOST_STEPS)
    push = list(push)
    if len(generators) != 2 or not all(isinstance(x, Sequence) and len(x) == 2 for x in (*generators, *push)):
        raise ValueError("a kernel has two generators; each is a pair of points, as is each entry of push")
    domain = [point.curve() for point in generators[0]]
    field = domain[0].base_field()
    if field.degree() != 2 or domain[1].base_field() is not field:
        raise NotSupported("products but of two curves over one GF(p**2)")

    def halves(pairs: Iterable[Pair]) -> list[Any]:
        return [
            E._short.model.xy(E(point)._uv) for pair in pairs for E, point in zip(domain, pair, strict=True)
        ]

    extra = 2 if any(2**steps * point for point in generators[0]) else 0
    chain = _surface_chain(field._native, steps, thread_count(threads))
    *coefficients, xs = chain.walk(
        [E._short.model.a for E in domain], halves(generators), steps, extra, halves(push)
    )
    codomain = tuple(EllipticCurve(field, [0, field._of(a), 0, 1, 0]) for a in coefficients)
    images = [E(0) if x is None else E.lift_x(x) for E, x in zip(codomain * len(xs), xs, strict=False)]
    return codomain, list(zip(images[::2], images[1::2], strict=True))


_surface_chain = functools.lru_cache(maxsize=8)(_core.make_surface_chain)
