"""Primes: finding, ranking and proving them, and writing their code."""

from __future__ import annotations

import json
import warnings
from collections.abc import Iterable, Mapping, Set
from dataclasses import dataclass, field
from typing import Any, Literal, SupportsIndex, TypeAlias, get_args

from . import _core
from ._numbers import MODULUS_BITS, Number, as_written, brief, encodable, integer, positive
from ._options import (
    MOST_64,
    Interval,
    bounded,
    entries,
    interval,
    position,
    progression,
    thread_count,
    whole,
    word_size,
)

Target: TypeAlias = Literal["armv7", "c", "cuda", "x86-64"]  # in the extension's order
# Those of a variable: an interval, whose ends may be expressions in other variables, or a list or a set.
Values: TypeAlias = Interval | tuple[Number, Number] | list[Any] | Set[Any]


@dataclass(frozen=True, repr=False, kw_only=True)
class Modulus:
    """An odd p = 2^two_power * m - 1, and the costs of its arithmetic. Calls here take it for its p."""

    p: int
    expression: str
    primality: Literal["composite", "probable", "proved"]
    bits: int
    two_power: int
    m: int
    factors: Mapping[int, int]  # of m, as far as they were found
    word: int
    spare_bits: int  # in the top word of p
    zero_words: tuple[int, ...]  # of m, counted from the lowest
    reduction_products: int  # word products in one Montgomery reduction
    isogeny_cost: float  # field products for the degree m; infinite if m is not fully factored
    values: Mapping[str, int]  # of the variables, if scan() found p
    twist_factors: Mapping[int, int] = field(default_factory=dict, compare=False)  # small odd ones of p - 1
    score: float | None = field(default=None, compare=False)  # in a chosen order, where the least is best

    def __index__(self) -> int:
        return self.p

    def __hash__(self) -> int:
        return hash(self.p)

    def __repr__(self) -> str:
        return f"<Modulus {self.expression}: {self.bits} bits, {self.primality}>"


@dataclass(frozen=True, repr=False)
class Certificate:
    """A proof that p is prime.

    With a `lucas_parameter` it is Morrison's, and `primes` divide p + 1. With a `base` it is Pocklington's,
    and they divide p - 1.
    """

    p: int
    primes: tuple[int, ...]
    lucas_parameter: int | None = None
    base: int | None = None

    def verify(self) -> None:
        """Raises ValueError, with the reason, unless this proves p prime."""
        flaw = _core.find_flaw(self._checked())
        if flaw is not None:
            raise ValueError(f"not proved, as {flaw}")

    def to_json(self) -> str:
        """The stored format, which `isoforge verify` reads too."""
        return _core.certificate_to_json(self._checked())

    @staticmethod
    def from_json(text: str) -> Certificate:
        """Reads a certificate, and warns of keys that have no effect. It does not verify."""
        try:
            # Quoted, an integer may have any length.
            quoted = json.dumps(json.loads(str.encode(text), parse_int=str, object_pairs_hook=_each_key_once))
        except RecursionError:
            raise ValueError("this nests too deeply to be a certificate") from None
        (p, primes, lucas_parameter, base), warning = _core.certificate_from_json(quoted)
        if warning:
            warnings.warn(warning, stacklevel=2)
        return Certificate(p, tuple(primes), lucas_parameter, base)

    def __repr__(self) -> str:
        # Python refuses to write over 4,300 decimal digits.
        p = hex(self.p) if isinstance(self.p, int) and self.p.bit_length() > 64 else repr(self.p)
        witness = f"lucas_parameter={self.lucas_parameter!r}" if self.base is None else f"base={self.base!r}"
        return f"Certificate(p={p}, primes={self.primes!r}, {witness})"

    def _checked(self) -> tuple[int, list[int], int | None, int | None]:
        p = integer(self.p)
        if p.bit_length() > MODULUS_BITS:
            raise ValueError(f"p has more than {MODULUS_BITS} bits")
        primes = [bounded("a prime", prime, 0, MOST_64) for prime in entries("primes", self.primes)]
        if self.base is None and self.lucas_parameter is not None:
            return p, primes, bounded("lucas_parameter", self.lucas_parameter, 0, MOST_64), None
        if self.base is not None and self.lucas_parameter is None:
            return p, primes, None, bounded("base", self.base, 0, MOST_64)
        raise ValueError("a certificate has either a lucas_parameter or a base")


def inspect(p: Number, *, word: SupportsIndex = 32, smooth: SupportsIndex = 2**20) -> Modulus:
    """The shape, costs and primality of an odd number, and the primes of p - 1 up to `smooth`."""
    members, _, _ = _core.inspect(_with_factors(p), word_size(word), _smoothness(smooth))
    return Modulus(**members)


def prove(p: Number) -> Certificate:
    """Raises ValueError if p is composite, or if too little of p + 1 and of p - 1 can be factored.

    It uses the factors that an expression or a Modulus shows.
    """
    _, primality, proof = _core.inspect(_with_factors(p), 32, 2)
    if proof is None:
        raise ValueError(f"there is no certificate: the number is {primality}")
    value, primes, lucas_parameter, base = proof
    return Certificate(value, tuple(primes), lucas_parameter, base)


def moduli(
    hits: Iterable[Number],
    *,
    two_power: Interval | None = None,
    aligned: bool = False,
    spare_bits: SupportsIndex = 0,
    word: SupportsIndex | None = None,
    order: str = "default",
    smooth: SupportsIndex = 2**14,
    top: SupportsIndex | None = None,
    threads: SupportsIndex | None = None,
) -> list[Modulus]:
    """The primes 2^x * m - 1 that these odd m give, best first.

    x is in `two_power`, by default within 10 of the length of m. If `aligned`, it is a multiple of `word`.
    `order`, `smooth` and `word` are those of scan().
    """
    if isinstance(hits, str | bytes | bytearray):
        raise TypeError("hits must be a list of numbers; put a single one in brackets")
    odd_parts = [(positive("m", m), m if isinstance(m, str) else "") for m in hits]
    for m, _ in odd_parts:
        if m % 2 == 0 or m.bit_length() >= MODULUS_BITS:
            raise ValueError(f"m must be odd and shorter than {MODULUS_BITS} bits, not {brief(m)}")
    powers = None if two_power is None else interval("two_power", two_power, MODULUS_BITS)
    found = _core.rank(
        odd_parts,
        powers,
        bool(aligned),
        *_ranking(word, spare_bits, top, threads),
        _order(order, smooth, word),
    )
    return [Modulus(**members) for members in found]


def scan(
    form: str,
    ranges: Mapping[str, Values],
    *,
    where: str | Iterable[str] = (),
    bits: Interval | None = None,
    spare_bits: SupportsIndex = 0,
    word: SupportsIndex | None = None,
    order: str = "default",
    smooth: SupportsIndex = 2**14,
    top: SupportsIndex | None = None,
    threads: SupportsIndex | None = None,
) -> list[Modulus]:
    """Every prime of a form such as "f*2^e-1", once, best first. `ranges` has the values of each variable.

    `where` has conditions on the variables and p, such as "isprime(f)"; one that never held gives a warning.
    `order` is a workload ("two", "odd" or "both"), "twist" for the part of p^2 - 1 in primes up to `smooth`,
    or an expression. Without a `word`, shapes count 32-bit words and workloads 64-bit ones.
    """
    given = dict(ranges)
    for name in _core.variables(encodable(form)):
        if name not in given:
            raise ValueError(f"the variable {name} has no range")
    variables = [(encodable(name), _values_text(name, values)) for name, values in given.items()]
    conditions = [
        encodable(text) for text in ([where] if isinstance(where, str) else entries("where", where))
    ]
    lengths = None if bits is None else interval("bits", bits, MODULUS_BITS)
    found, obstacle = _core.scan(
        form,
        variables,
        conditions,
        lengths,
        *_ranking(word, spare_bits, top, threads),
        _order(order, smooth, word),
    )
    if obstacle:
        warnings.warn(obstacle, stacklevel=2)
    return [Modulus(**members) for members in found]


def emit(p: Number, target: Target, *, word: SupportsIndex | None = None, prefix: str = "fp") -> str:
    """A self-contained header of constant-time arithmetic modulo p, whose names start with `prefix`."""
    return _core.emit(
        as_written(p),
        position("target", target, get_args(Target)),
        None if word is None else word_size(word),
        encodable(prefix),
    )


def _each_key_once(members: list[tuple[str, object]]) -> dict[str, object]:
    """A dict would keep the last of a certificate's two values, in silence."""
    keys = [key for key, _ in members]
    for key in ("certificate", "p", "method", "primes", "lucas_parameter", "base"):
        if keys.count(key) > 1:
            raise ValueError(f'"{key}" is given twice')
    return dict(members)


def _with_factors(p: Number) -> str:
    return p.expression if isinstance(p, Modulus) and integer(p.expression) == p.p else as_written(p)


def _values_text(name: str, values: Values) -> str:
    def text(number: Number) -> str:
        return encodable(number) if isinstance(number, str) else hex(whole(name, number))

    if isinstance(values, str):
        return encodable(values)
    if isinstance(values, list | Set):
        if not values:
            raise ValueError(f"the list of {name} is empty")
        return ",".join(map(text, values))
    if isinstance(values, tuple) and len(values) == 2:
        return ":".join(map(text, values))
    return ":".join(map(hex, progression(name, values)))


def _smoothness(bound: SupportsIndex) -> int:
    return bounded("smooth", bound, 2, _core.LIMITS["smooth"])


def _order(order: str, smooth: SupportsIndex, word: SupportsIndex | None) -> tuple[str, int, int]:
    return encodable(order), _smoothness(smooth), 64 if word is None else word_size(word)


def _ranking(
    word: SupportsIndex | None,
    spare_bits: SupportsIndex,
    top: SupportsIndex | None,
    threads: SupportsIndex | None,
) -> tuple[int, int, int, int]:
    word_bits = 32 if word is None else word_size(word)
    places = MOST_64 if top is None else bounded("top", top, 1, MOST_64)
    return word_bits, bounded("spare_bits", spare_bits, 0, word_bits - 1), places, thread_count(threads)
