"""Large numbers as people give them: integers, expressions and the names of primes."""

import operator
from collections.abc import Mapping
from types import MappingProxyType
from typing import SupportsIndex, TypeAlias

from . import _core

Number: TypeAlias = SupportsIndex | str

NUMBER_BITS = _core.LIMITS["number"]
MODULUS_BITS = _core.LIMITS["modulus"]
PRESETS: Mapping[str, int] = MappingProxyType(
    {name: _core.parse_integer(expression) for name, expression in _core.presets().items()}
)


def integer(value: Number, /) -> int:
    """The value of an expression such as "2^372*3^239-1", of a preset's name, or of any integer."""
    if isinstance(value, str):
        if not _core.is_preset(encodable(value)) and _core.variables(value):
            raise ValueError(f"{value[:60]!r} is neither a number nor a name in isoforge.PRESETS")
        return _core.parse_integer(value)
    n = operator.index(value)
    if n.bit_length() > NUMBER_BITS:
        raise ValueError(f"the number has {n.bit_length()} bits, and the limit is {NUMBER_BITS}")
    return n


def positive(name: str, value: Number) -> int:
    n = integer(value)
    if n < 1:
        raise ValueError(f"{name} must be positive, not {brief(n)}")
    return n


def as_written(value: Number) -> str:
    """For the layers that quote a number back, in a message or in source code."""
    n = integer(value)
    return value if isinstance(value, str) else str(n) if n.bit_length() <= 64 else hex(n)


def brief(n: int) -> str:
    return str(n) if n.bit_length() <= 128 else f"a {'negative ' * (n < 0)}number of {n.bit_length()} bits"


def encodable(text: str) -> str:
    """Raises the usual errors for what is no text, or has no UTF-8."""
    str.encode(text)
    return text
