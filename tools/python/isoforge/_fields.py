"""Fields. Their arithmetic is inherited from the extension, so that no Python code runs in a call."""

import functools
from typing import Any, ClassVar, Literal, SupportsIndex, TypeAlias, TypeVar, cast, get_args

from . import _core
from ._numbers import PRESETS, Number, positive
from ._options import position

Element = TypeVar("Element", int, tuple[int, int])
Representation: TypeAlias = Literal["montgomery", "pmns"]


class Field(_core.Field[Element]):
    """What Fp and Fp2 have in common. Arguments are reduced modulo p, and results are reduced."""

    __slots__ = ("_p", "_representation")
    degree: ClassVar[int]

    def __init__(self, p: Number, *, representation: Representation = "montgomery") -> None:
        if not hasattr(self, "degree"):
            raise TypeError("Field is abstract: make an Fp or an Fp2")
        position("representation", representation, get_args(Representation))
        modulus = positive("p", p)
        super().__init__(modulus, self.degree, representation == "pmns", modulus in PRESETS.values())
        self._p = modulus
        self._representation = representation

    @property
    def p(self) -> int:
        return self._p

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Field) and (self.p, self.degree) == (other.p, other.degree)

    def __hash__(self) -> int:
        return hash((self.p, self.degree))

    def __repr__(self) -> str:
        name = next((name for name, p in PRESETS.items() if p == self.p), None)
        written = repr(name) if name else str(self.p) if self.p < 2**64 else hex(self.p)
        return f"{type(self).__name__}({written})"

    def __reduce__(self) -> tuple[object, ...]:
        return functools.partial(type(self), representation=self._representation), (self.p,)


class Fp(Field[int]):
    """The integers modulo an odd prime p of up to 16,384 bits. An element is an integer."""

    __slots__ = ()
    degree = 1


class Fp2(Field[tuple[int, int]]):
    """Fp[i]/(i^2 + 1), for p = 3 mod 4. An element is a pair (real, imaginary), or on input an integer."""

    __slots__ = ()
    degree = 2


def check_field(field: object) -> None:
    if not isinstance(field, Field):
        raise TypeError(f"field must be an Fp or an Fp2, not {type(field).__name__}")


def reads_as_one_element(field: Field[Any], values: object) -> bool:
    """Whether a list of values could also be the two parts of one."""
    is_pair = field.degree == 2 and isinstance(values, tuple | list) and len(values) == 2
    return is_pair and all(map(_is_bare_number, cast("list[object]", values)))


def _is_bare_number(x: object) -> bool:
    return "i" not in x.lower() if isinstance(x, str) else isinstance(x, SupportsIndex)
