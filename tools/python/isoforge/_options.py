"""Checks of the small arguments. The extension relies on them."""

import math
import operator
import secrets
from collections.abc import Iterable, Sequence
from typing import Literal, SupportsFloat, SupportsIndex, TypeAlias, TypeVar, get_args

from . import _core
from ._numbers import brief, encodable, integer

Backend: TypeAlias = Literal["auto", "cpu", "cuda"]
# One value, a pair with both ends included, a range, or text such as "353:479".
Interval: TypeAlias = SupportsIndex | tuple[SupportsIndex, SupportsIndex] | range | str
Choice = TypeVar("Choice")
Entry = TypeVar("Entry")

MOST_32 = 2**32 - 1
MOST_64 = 2**64 - 1


def whole(name: str, value: SupportsIndex | str | float) -> int:
    if isinstance(value, str):
        return integer(value)
    if isinstance(value, float) and value.is_integer() and abs(value) < 2**53:  # count=1e3
        return int(value)
    if not isinstance(value, SupportsIndex):
        raise TypeError(f"{name} must be an integer, not {type(value).__name__}")
    return operator.index(value)


def bounded(name: str, value: SupportsIndex | str, least: int, most: int) -> int:
    n = whole(name, value)
    if not least <= n <= most:
        raise ValueError(f"{name} must be from {least} to {most}, not {brief(n)}")
    return n


def real(name: str, value: SupportsFloat | str) -> float:
    if isinstance(value, str):
        return _core.parse_real(encodable(value))
    if not hasattr(value, "__float__"):
        raise TypeError(f"{name} must be a real number, not {type(value).__name__}")
    return float(value)


def duration(seconds: SupportsFloat) -> float:
    time = real("seconds", seconds)
    if not 0 < time < math.inf:
        raise ValueError(f"seconds must be positive and finite, not {time}")
    return time


def entries(noun: str, values: Iterable[Entry]) -> Iterable[Entry]:
    """Text and bytes are iterable too, but their characters are no entries."""
    if isinstance(values, str | bytes | bytearray):
        raise TypeError(f"a list of {noun} is needed, not {type(values).__name__}")
    return values


def numbers(noun: str, values: Iterable[Entry] | str) -> Iterable[Entry | str]:
    """Text is a list as the command line takes it, such as "3,5,7"."""
    return _core.split_numbers(encodable(values)) if isinstance(values, str) else entries(noun, values)


def position(name: str, value: object, choices: Sequence[object]) -> int:
    if value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r:.60}")
    return choices.index(value)


def planner_of(planner: Choice, default: str, older_name: str, older: Choice | None) -> tuple[str, Choice]:
    """The keyword that chose the planner, and its value."""
    if older is None:
        return "planner", planner
    if planner != default:
        raise TypeError(f"give planner or {older_name}, not both")
    return older_name, older


def backend_name(backend: Backend) -> str:
    position("backend", backend, get_args(Backend))
    return backend


def word_size(word: SupportsIndex) -> int:
    bits = bounded("word", word, 8, 64)
    position("word", bits, (8, 16, 32, 64))
    return bits


def thread_count(threads: SupportsIndex | None) -> int:
    """None stands for the cores that this process may use."""
    return _core.usable_cores() if threads is None else bounded("threads", threads, 1, 1024)


def seed_or_random(seed: SupportsIndex | None) -> int:
    return secrets.randbits(64) if seed is None else bounded("seed", seed, 0, MOST_64)


def progression(name: str, values: Interval) -> tuple[int, int, int]:
    """The least value, the greatest and the step."""
    if isinstance(values, str):
        first, last, step = _core.parse_progression(encodable(values))
        if step < 1:
            raise ValueError(f"the step of {name} is not positive")
        return *progression(name, (first, last))[:2], step
    if isinstance(values, range):
        if not values:
            raise ValueError(f"the range of {name} is empty")
        return min(values[0], values[-1]), max(values[0], values[-1]), abs(values.step)
    if isinstance(values, SupportsIndex):
        return operator.index(values), operator.index(values), 1
    if not isinstance(values, tuple) or len(values) != 2:
        raise TypeError(f"{name} must be an integer, a tuple (least, greatest) or a range")
    least, most = (whole(name, end) for end in values)
    if least > most:
        raise ValueError(f"the range of {name} is reversed")
    return least, most, 1


def interval(name: str, values: Interval, most: int) -> tuple[int, int]:
    first, last, step = progression(name, values)
    if step != 1:
        raise ValueError(f"the range of {name} must have a step of 1")
    return bounded(name, first, 1, most), bounded(name, last, 1, most)
