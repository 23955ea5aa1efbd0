"""Finite fields, isogenies, protocols and the search for their primes, on integers or as in Sage."""

from . import _core
from ._batches import Batch, Vector, gpus
from ._cheapest import Cheapest, cheapest
from ._curves import Chain, Curve, Isogeny
from ._elliptic_curves import EllipticCurve, WeierstrassCurve
from ._fields import Field, Fp, Fp2
from ._finite_fields import GF, FieldElement, FiniteField
from ._isogenies import CurveMorphism
from ._jobs import JobError
from ._numbers import PRESETS, integer
from ._plans import Plan, plan
from ._points import CurvePoint
from ._primes import Certificate, Modulus, emit, inspect, moduli, prove, scan
from ._program_values import ProgramElement, ProgramMask, ProgramScalar
from ._programs import Program, Timing
from ._protocols import Csidh, Sidh, Sqisign
from ._searches import Estimate, Space, count, estimate, hunt, search
from ._surfaces import product_isogeny

__version__: str = _core.VERSION
__all__ = [
    "GF",
    "PRESETS",
    "Batch",
    "Certificate",
    "Chain",
    "Cheapest",
    "Csidh",
    "Curve",
    "CurveMorphism",
    "CurvePoint",
    "EllipticCurve",
    "Estimate",
    "Field",
    "FieldElement",
    "FiniteField",
    "Fp",
    "Fp2",
    "Isogeny",
    "JobError",
    "Modulus",
    "Plan",
    "Program",
    "ProgramElement",
    "ProgramMask",
    "ProgramScalar",
    "Sidh",
    "Space",
    "Sqisign",
    "Timing",
    "Vector",
    "WeierstrassCurve",
    "cheapest",
    "count",
    "emit",
    "estimate",
    "gpus",
    "hunt",
    "inspect",
    "integer",
    "moduli",
    "plan",
    "product_isogeny",
    "prove",
    "scan",
    "search",
]

# Pickles and tracebacks then use the public names, which are the ones that last.
for _public in map(globals().get, __all__):
    if callable(_public):
        _public.__module__ = __name__
