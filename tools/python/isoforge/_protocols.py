"""Whole protocols. Threads take turns at one of these objects."""

from __future__ import annotations

import copy
import functools
from collections.abc import Callable, Iterable
from typing import Any, Literal, SupportsFloat, SupportsIndex, TypeAlias, TypeVar, get_args

from . import _core
from ._fields import Fp, Fp2
from ._jobs import Batches, JobError, batches_for, without_failed
from ._numbers import Number, brief, integer
from ._options import MOST_32, bounded, entries, numbers, position, real, thread_count, whole

# All in the order of the C interface.
CsidhVariant: TypeAlias = Literal["constant-time", "fast"]
KeyFormat: TypeAlias = Literal["native", "highctidh", "circl"]
SidhVariant: TypeAlias = Literal["plain", "extended-parallel", "extended-crt"]
Party: TypeAlias = Literal["alice", "bob"]

_Converted = TypeVar("_Converted")

_MOST_EXPONENT = 1000
_SQISIGN_PRIMES = {1: "sqisign-248", 3: "sqisign-376", 5: "sqisign-500"}
_CTIDH_SETS = {f"ctidh{size}": size for size in (511, 512, 1024, 2048)}


def as_bytes(data: bytes) -> bytes:
    """bytes() alone would make zeros of an integer."""
    return bytes(memoryview(data))


class Csidh:
    """CSIDH or CTIDH. A secret is one exponent for each prime, and a public key a curve's coefficient A."""

    def __init__(
        self,
        p: Number = "csidh-512",
        *,
        variant: CsidhVariant = "constant-time",
        bound: SupportsIndex | None = None,
        primes: Iterable[SupportsIndex] | str = (),
        batch_sizes: Iterable[SupportsIndex] | str = (),
        bounds: Iterable[SupportsIndex] | str = (),
        threads: SupportsIndex = 1,
    ) -> None:
        """A name such as "ctidh-512" brings that set's key space.

        Otherwise exponents lie in [-bound, bound], by default with 5; or the absolute values in each batch of
        the primes add up to at most its entry of `bounds`.
        """
        self._field = Fp(p)
        space = [
            [bounded(name, entry, 0, MOST_32) for entry in numbers(name, values)]
            for name, values in (("primes", primes), ("batch_sizes", batch_sizes), ("bounds", bounds))
        ]
        ctidh_set = _CTIDH_SETS.get("".join(filter(str.isalnum, p)).lower(), 0) if isinstance(p, str) else 0
        if ctidh_set and (any(space) or bound is not None):
            raise ValueError(f"{p} has a key space of its own; for another, give its prime as a number")
        self._native = _core.make_csidh(
            self._field,
            position("variant", variant, get_args(CsidhVariant)),
            5 if bound is None else bounded("bound", bound, 1, _MOST_EXPONENT),
            thread_count(threads),
            ctidh_set,
            *space,
        )

    @property
    def p(self) -> int:
        return self._field.p

    @property
    def primes(self) -> list[int]:
        return self._native.space()[0]

    @property
    def batch_sizes(self) -> list[int]:
        return self._native.space()[1]

    @property
    def bounds(self) -> list[int]:
        return self._native.space()[2]

    @property
    def key_bits(self) -> float:
        """log2 of the number of secrets."""
        return self._native.space()[3]

    def planned(self, key_bits: SupportsFloat) -> Csidh:
        """The same primes in batches that are fast on this machine, with at least 2^key_bits secrets."""
        other = copy.copy(self)
        other._native = self._native.planned(real("key_bits", key_bits))
        return other

    def _key(self, key: Number) -> bytes:
        a = integer(key)
        if not 0 <= a < self.p:
            raise ValueError(f"a public key is from 0 to p - 1, not {brief(a)}")
        return a.to_bytes((self.p.bit_length() + 7) // 8, "little")

    def _secret(self, secret: Iterable[SupportsIndex]) -> list[int]:
        exponents = [
            bounded("an exponent", e, -_MOST_EXPONENT, _MOST_EXPONENT) for e in numbers("exponents", secret)
        ]
        if len(exponents) != len(self.primes):
            raise ValueError(f"a secret has {len(self.primes)} exponents, not {len(exponents)}")
        return exponents

    def generate_secret(self) -> list[int]:
        """Uniform on the key space, from the system's generator."""
        return self._native.generate_secret()

    def public_key(self, secret: Iterable[SupportsIndex]) -> int:
        return self.act(0, secret)

    def act(self, key: Number, secret: Iterable[SupportsIndex]) -> int:
        """Validates the key and applies the secret. Hash the result of an exchange before use."""
        return int.from_bytes(self._native.act(self._key(key), self._secret(secret)), "little")

    def validate(self, key: Number) -> None:
        """Raises ValueError, with the reason, unless the key is valid."""
        self._native.validate(self._key(key))

    def act_many(
        self, keys: Iterable[Number] | None, secrets: Iterable[Iterable[SupportsIndex]], *, on: Batches = None
    ) -> list[int]:
        """act() for each key and its secret, or with no keys, public_key(). Raises JobError if one fails."""
        all_secrets = list(entries("secrets", secrets))
        all_keys = [0] * len(all_secrets) if keys is None else list(entries("keys", keys))
        if len(all_keys) != len(all_secrets):
            raise ValueError(f"there are {len(all_keys)} keys for {len(all_secrets)} secrets")
        encoded, refused_keys = _convert_each(self._key, all_keys, self._key(0))
        exponents, refused = _convert_each(self._secret, all_secrets, [0] * len(self.primes))
        data, failures = self._native.act_many(
            self._batches(on, keys), b"".join(encoded), [e for secret in exponents for e in secret]
        )
        results = _core.decode_elements(self._field, data)
        if failures := failures | refused | refused_keys:
            raise JobError(failures, without_failed(results, failures))
        return results

    def validate_many(self, keys: Iterable[Number], *, on: Batches = None) -> list[bool]:
        """Whether each key is valid."""
        encoded, refused = _convert_each(self._key, entries("keys", keys), self._key(0))
        failures = self._native.validate_many(self._batches(on, keys), b"".join(encoded)) | refused
        return [job not in failures for job in range(len(encoded))]

    def _batches(self, on: Batches, keys: object) -> list[_core.Batch[int]]:
        return [batch._native for batch in batches_for(self._field, on, [keys])]

    def import_key(self, data: bytes, format: KeyFormat) -> int:
        """Validates it too."""
        return int.from_bytes(self._native.convert_key(as_bytes(data), _format(format), True), "little")

    def export_key(self, key: Number, format: KeyFormat) -> bytes:
        return self._native.convert_key(self._key(key), _format(format), False)

    def import_secret(self, data: bytes, format: KeyFormat) -> list[int]:
        return self._native.import_secret(as_bytes(data), _format(format))

    def export_secret(self, secret: Iterable[SupportsIndex], format: KeyFormat) -> bytes:
        return self._native.export_secret(self._secret(secret), _format(format))

    def __repr__(self) -> str:
        return f"<Csidh on {len(self.primes)} primes of {self._field!r}, with 2^{self.key_bits:.1f} secrets>"


def _convert_each(
    convert: Callable[[Any], _Converted], values: Iterable[Any], stand_in: _Converted
) -> tuple[list[_Converted], dict[int, str]]:
    """A value that is refused keeps its place, so that the other jobs run. Also gives the causes."""
    converted: list[_Converted] = []
    refused: dict[int, str] = {}
    for job, value in enumerate(values):
        try:
            converted.append(convert(value))
        except ValueError as error:
            converted.append(stand_in)
            refused[job] = str(error)
    return converted, refused


def _format(name: KeyFormat) -> int:
    return position("format", name, get_args(KeyFormat))


class Sidh:
    """SIDH or eSIDH. Both are BROKEN, and are here as benchmarks only. Secrets and keys are bytes."""

    def __init__(self, p: Number, *, variant: SidhVariant = "plain", threads: SupportsIndex = 1) -> None:
        self._native = _core.make_sidh(
            Fp2(p), position("variant", variant, get_args(SidhVariant)), thread_count(threads)
        )

    def generate_secret(self, party: Party) -> bytes:
        return self._native.generate_secret(_is_bob(party))

    def public_key(self, party: Party, secret: bytes) -> bytes:
        return self._native.public_key(_is_bob(party), as_bytes(secret))

    def agree(self, party: Party, key: bytes, secret: bytes) -> bytes:
        """The shared j-invariant. `key` is the other party's."""
        return self._native.agree(_is_bob(party), as_bytes(key), as_bytes(secret))


def _is_bob(party: Party) -> bool:
    return position("party", party, get_args(Party)) == 1


class Sqisign:
    """Verifies signatures of SQIsign 2.0 at level 1, 3 or 5. It does not sign."""

    def __init__(self, level: SupportsIndex = 1, *, threads: SupportsIndex = 1) -> None:
        number = whole("level", level)
        position("level", number, list(_SQISIGN_PRIMES))
        self._field = Fp2(_SQISIGN_PRIMES[number])
        self._threads = thread_count(threads)
        self._native = _core.make_sqisign(self._field, self._threads)
        self.public_key_size, self.signature_size = self._native.sizes()

    def verify(self, public_key: bytes, signature: bytes, message: bytes) -> bool:
        """Any bytes will do. Those of a wrong length are not valid."""
        return self._native.verify(as_bytes(public_key), as_bytes(signature), as_bytes(message))

    @functools.cached_property
    def _bulk(self) -> _core.SqisignBulk:
        return _core.make_sqisign_bulk(self._field, self._threads)

    def verify_many(self, jobs: Iterable[tuple[bytes, bytes, bytes]]) -> list[bool]:
        """verify() for each key, signature and message. Each thread and vector lane takes its own."""
        given = [(as_bytes(key), as_bytes(signature), as_bytes(message)) for key, signature, message in jobs]
        failures = self._bulk.verify(given)
        return [job not in failures for job in range(len(given))]

    def open(self, public_key: bytes, signed_message: bytes) -> bytes:
        """The message of NIST's signed message, which starts with the signature. Or ValueError."""
        signed = as_bytes(signed_message)
        signature, message = signed[: self.signature_size], signed[self.signature_size :]
        if not self.verify(public_key, signature, message):
            raise ValueError("the signature is not valid")
        return message
