"""The searches for smooth m with zero words."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Literal, SupportsFloat, SupportsIndex, TypeAlias, get_args

from . import _core
from ._numbers import MODULUS_BITS, Number, positive
from ._options import (
    MOST_32,
    MOST_64,
    Backend,
    Interval,
    backend_name,
    bounded,
    duration,
    interval,
    numbers,
    position,
    seed_or_random,
    thread_count,
    word_size,
)

Method: TypeAlias = Literal["sieve", "brute"]
OnHit: TypeAlias = Callable[[int], object]


@dataclass(frozen=True, init=False)
class Space:
    """The products m of `primes`, or of the odd primes up to `smooth`, whose length is in `bits`."""

    primes: tuple[int, ...]
    bits: tuple[int, int]
    word: int
    multiple_of: int

    def __init__(
        self,
        *,
        smooth: SupportsIndex | None = None,
        primes: Iterable[SupportsIndex] | str | None = None,
        bits: Interval,
        word: SupportsIndex = 32,
        multiple_of: Number = 1,
    ) -> None:
        if smooth is not None and primes is None:
            primes = _core.odd_primes_up_to(bounded("smooth", smooth, 0, MOST_32))
        elif smooth is not None or primes is None:
            raise TypeError("give either smooth or primes")
        vars(self).update(
            primes=tuple(
                sorted({bounded("a prime", prime, 0, MOST_32) for prime in numbers("primes", primes)})
            ),
            bits=interval("bits", bits, _core.LIMITS["bits"]),
            word=word_size(word),
            multiple_of=positive("multiple_of", multiple_of),
        )
        _native(self)

    def __str__(self) -> str:
        return _native(self).description()


@dataclass(frozen=True)
class Estimate:
    """About how many numbers a space has, how many hits, and how long search() would take."""

    candidates: float
    hits: float
    seconds: float


def count(space: Space, *, threads: SupportsIndex | None = None) -> int:
    """Exactly how many numbers the space has. Raises ValueError above 1.5e14."""
    return _core.count(_native(space), thread_count(threads))


def estimate(
    space: Space, *, method: Method = "sieve", backend: Backend = "auto", threads: SupportsIndex | None = None
) -> Estimate:
    """For a space of any size. The time comes from searching random pieces, for a fraction of a second."""
    return Estimate(
        *_core.estimate(_native(space), _is_brute(method), backend_name(backend), thread_count(threads))
    )


def search(
    space: Space,
    *,
    method: Method = "sieve",
    backend: Backend = "auto",
    threads: SupportsIndex | None = None,
    on_hit: OnHit | None = None,
) -> list[int]:
    """Every m of the space that has a zero word, ascending.

    on_hit(m) is called as each is found, so it can keep the hits of a search that Ctrl-C ends.
    """
    hits, record = _recorder(on_hit)
    _core.search(_native(space), _is_brute(method), backend_name(backend), thread_count(threads), record)
    return sorted(hits)


def hunt(
    space: Space,
    *,
    zero_words: SupportsIndex | None = None,
    unit_word: bool = False,
    two_power: SupportsIndex | None = None,
    count: SupportsIndex | None = None,
    seconds: SupportsFloat | None = None,
    seed: SupportsIndex | None = None,
    backend: Backend = "auto",
    threads: SupportsIndex | None = None,
    on_hit: OnHit | None = None,
) -> list[int]:
    """Some m with `zero_words` adjacent zero words (1 by default) or a lowest word of 1, fast, by sampling.

    With `two_power`, it keeps those that make 2^two_power * m - 1 prime. It ends after `count` hits (10,
    unless `seconds` is given), after `seconds`, or when nothing new comes; in a small space, search() then
    finds more. A seed fixes the hits and their order, on every back end. `on_hit` is as in search().
    """
    if unit_word and zero_words is not None:
        raise TypeError("give either zero_words or unit_word")
    if unit_word and backend == "cuda":
        raise ValueError("unit_word runs on the CPU; leave out backend='cuda'")
    if count is None:
        count = 10 if seconds is None else MOST_64
    hits, record = _recorder(on_hit)
    _core.hunt(
        _native(space),
        1 if zero_words is None else bounded("zero_words", zero_words, 1, _core.LIMITS["zero_words"]),
        bool(unit_word),
        None if two_power is None else bounded("two_power", two_power, 1, MODULUS_BITS),
        bounded("count", count, 1, MOST_64),
        math.inf if seconds is None else duration(seconds),
        seed_or_random(seed),
        backend_name(backend),
        thread_count(threads),
        record,
    )
    return hits


def _native(space: Space) -> _core.Space:
    if not isinstance(space, Space):
        raise TypeError(f"space must be a Space, not {type(space).__name__}")
    return _core.Space.of(space.primes, *space.bits, space.word, space.multiple_of)


def _is_brute(method: Method) -> bool:
    position("method", method, get_args(Method))
    return method == "brute"


def _recorder(on_hit: OnHit | None) -> tuple[list[int], OnHit]:
    if on_hit is not None and not callable(on_hit):
        raise TypeError(f"on_hit must be callable, not {type(on_hit).__name__}")
    hits: list[int] = []

    def record(m: int) -> None:
        hits.append(m)
        if on_hit is not None:
            on_hit(m)

    return hits, record
