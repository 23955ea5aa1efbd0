"""Finite fields, isogenies and the search for their primes. Plain integers go in and come out."""

from . import _core
from ._batches import Batch, Vector, gpus
from ._curves import Chain, Curve, Isogeny
from ._fields import Field, Fp, Fp2
from ._numbers import PRESETS, integer
from ._plans import Plan, plan
from ._primes import Certificate, Modulus, emit, inspect, moduli, prove, scan
from ._searches import Estimate, Space, count, estimate, hunt, search

__version__: str = _core.VERSION
__all__ = [
    "PRESETS",
    "Batch",
    "Certificate",
    "Chain",
    "Curve",
    "Estimate",
    "Field",
    "Fp",
    "Fp2",
    "Isogeny",
    "Modulus",
    "Plan",
    "Space",
    "Vector",
    "count",
    "emit",
    "estimate",
    "gpus",
    "hunt",
    "inspect",
    "integer",
    "moduli",
    "plan",
    "prove",
    "scan",
    "search",
]

# Pickles and tracebacks then use the public names, which are the ones that last.
for _public in map(globals().get, __all__):
    if callable(_public):
        _public.__module__ = __name__
