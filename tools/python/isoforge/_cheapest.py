"""The zero-word primes with the cheapest odd isogeny."""

import math
from dataclasses import dataclass
from typing import SupportsFloat, SupportsIndex

from . import _core
from ._numbers import MODULUS_BITS, Number, positive
from ._options import Backend, Interval, backend_name, bounded, duration, interval, thread_count, word_size
from ._primes import Modulus


@dataclass(frozen=True)
class Cheapest:
    """What cheapest() found."""

    primes: tuple[Modulus, ...]  # the cheapest first
    complete: bool  # no prime is missing that would win a place
    searched_cost: float  # every m up to this cost was looked at; infinite if that is every m


def cheapest(
    *,
    bits: Interval,
    two_power: Interval,
    aligned: bool = False,
    word: SupportsIndex = 32,
    multiple_of: Number = 1,
    top: SupportsIndex = 1,
    max_cost: SupportsIndex | None = None,
    seconds: SupportsFloat | None = None,
    backend: Backend = "auto",
    threads: SupportsIndex | None = None,
) -> Cheapest:
    """The `top` proved primes 2^x * m - 1 with a zero word in m and the cheapest isogeny of degree m.

    The length of m is in `bits`, and x is in `two_power`; if `aligned`, it is a multiple of `word`. The
    search ends early at `max_cost` or after `seconds`. Raises ValueError, with an estimate, for a size that
    holds no such prime or would take years.
    """
    found, complete, searched_cost = _core.cheapest(
        interval("bits", bits, _core.LIMITS["bits"]),
        interval("two_power", two_power, MODULUS_BITS),
        bool(aligned),
        word_size(word),
        positive("multiple_of", multiple_of),
        bounded("top", top, 1, _core.LIMITS["cheapest"]),
        None if max_cost is None else bounded("max_cost", max_cost, 1, _core.LIMITS["cost"]),
        math.inf if seconds is None else duration(seconds),
        backend_name(backend),
        thread_count(threads),
    )
    primes = tuple(Modulus(**members) for members in found)
    return Cheapest(primes, complete, math.inf if searched_cost is None else searched_cost)
