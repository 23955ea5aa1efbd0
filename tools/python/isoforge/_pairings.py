"""Pairings on a short curve: by the library in a Montgomery model, and otherwise by Miller's plain loop."""

from . import _core
from ._finite_fields import FieldElement
from ._sage_objects import NotSupported
from ._short_curves import Affine, ShortCurve


def weil(curve: ShortCurve, p: Affine, q: Affine, n: int) -> FieldElement:
    if curve.has_own_model:
        model = curve.model
        return curve.field(model.field._of(_core.weil(*model.curve, model.xy(p), model.xy(q), n)))
    _check_order(curve, n, p, q)
    top, bottom = _miller(curve, p, q, n), _miller(curve, q, p, n)
    if top is None or bottom is None:  # one point is a multiple of the other
        return curve.field.one()
    return -top / bottom if n % 2 else top / bottom


def tate(curve: ShortCurve, p: Affine, q: Affine, n: int) -> FieldElement:
    """Reduced, over the curve's own field."""
    exponent, rest = divmod(curve.field.order() - 1, n)
    if rest:
        raise ValueError("n must divide q^k - 1")
    if curve.has_own_model and (model := curve.model).field is curve.field:
        return curve.field._of(_core.tate(*model.curve, model.xy(p), model.xy(q), n))
    _check_order(curve, n, p)
    if p is None or q is None:
        return curve.field.one()
    if (value := _miller(curve, p, q, n)) is not None:
        return value**exponent
    for shift in curve.sample_points():  # the divisor (q + shift) - (shift) will do too
        top, bottom = _miller(curve, p, curve.add(q, shift), n), _miller(curve, p, shift, n)
        if top is not None and bottom is not None:
            return (top / bottom) ** exponent
    raise NotSupported("this Tate pairing, in so small a group")


def _check_order(curve: ShortCurve, n: int, *points: Affine) -> None:
    if any(curve.multiply(n, point) for point in points):
        raise ValueError("the order of a point does not divide n")


def _miller(curve: ShortCurve, p: Affine, q: Affine, n: int) -> FieldElement | None:
    """The monic function of the divisor n (p) - n (infinity) at q. None if a line on the way meets q."""
    if q is None:
        return None
    u, v = q
    top = bottom = curve.field.one()
    total = p
    for bit in bin(n)[3:]:
        top, bottom = top * top, bottom * bottom
        for other in (total, p)[: 1 + int(bit)]:
            before, total = total, curve.add(total, other)
            if before and other and total:
                top *= v - before[1] - curve.slope(before, other) * (u - before[0])
                bottom *= u - total[0]
            elif before and other:
                top *= u - before[0]
    return top / bottom if top and bottom else None
