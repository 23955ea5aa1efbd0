"""Finite fields in Sage's spelling. The operators of their elements are in the extension."""

from __future__ import annotations

import functools
import math
import operator
import random
import weakref
from collections.abc import Iterator
from typing import Any, Literal, NoReturn, SupportsIndex, overload

from . import _core
from ._fields import Field, Fp, Fp2
from ._numbers import Number, brief, integer, positive
from ._sage_objects import NotSupported, SageLike, is_sages, refuse_options, sage_module

# Sage keeps smaller fields of square order as tables, and sorts their elements in another way.
_LEAST_UNTABULATED = 2**16
_SMOOTHNESS_BOUND = 2**20
_RELATIONS = {0: operator.lt, 1: operator.le, 4: operator.gt, 5: operator.ge}  # by CPython's numbers

_fields: weakref.WeakValueDictionary[tuple[int, str | None], FiniteField] = weakref.WeakValueDictionary()


def GF(
    order: Any,
    name: Any = None,
    modulus: Any = None,
    *,
    names: Any = None,
    proof: object = None,
    **others: Any,
) -> FiniteField:
    """GF(p), or GF(p**2, "i", modulus=[1, 0, 1]) for p = 3 mod 4.

    The order may also be (p, 2), an expression or a preset's name, or the field may be Sage's own.
    """
    refuse_options("GF", others)
    if isinstance(order, FiniteField):
        return order
    if hasattr(order, "characteristic"):
        if order.characteristic() == 0:
            raise NotSupported("fields of characteristic 0")
        return GF(order.order(), str(order.gen()), order.modulus() if order.degree() > 1 else None)
    if isinstance(order, tuple):
        p, degree = map(integer, order)
    else:
        q = positive("order", order)
        p, degree = (math.isqrt(q), 2) if math.isqrt(q) ** 2 == q else (q, 1)
    if p == 2 or degree not in (1, 2):
        raise NotSupported("fields other than GF(p) and GF(p**2) for an odd prime p")
    try:
        prime_field = _field_of(p, None)
    except ValueError:
        if _is_prime_power(p):
            raise NotSupported("fields other than GF(p) and GF(p**2)") from None
        raise
    if degree == 1:
        if modulus is not None and len(list(modulus)) == 2:
            raise NotSupported("GF(p) with a generator of its own")
        return prime_field
    if modulus is None or isinstance(modulus, str) or [integer(c) % p for c in modulus] != [1, 0, 1]:
        raise NotSupported("GF(p**2) with a modulus other than x^2 + 1; give modulus=[1, 0, 1]")
    name = name or names or "z2"
    return _field_of(p, name if isinstance(name, str) else name[0])


def _is_prime_power(n: int) -> bool:
    """If n is a power of a prime, that prime divides 2^n - 2. This only chooses a message."""
    base = math.gcd(pow(2, n, n) - 2, n) if n.bit_length() <= 4096 else 1
    return 1 < base < n and base ** round(math.log(n, base)) == n


def _field_of(p: int, name: str | None) -> FiniteField:
    """Equal fields are one object, so that an operator compares two pointers."""
    return _fields.get((p, name)) or _fields.setdefault((p, name), FiniteField(p, name))


@functools.lru_cache(maxsize=64)
def small_factors(n: int) -> dict[int, int]:
    """The exponents of the primes below 2^20 in n. Do not change the result."""
    return _core.small_factors(n, _SMOOTHNESS_BOUND)


def primes_in(n: int) -> list[int]:
    """Ascending, and repeated. What is left above 2^20 counts as one prime."""
    rest = n // smooth_part(n)
    return [prime for prime, exponent in small_factors(n).items() for _ in range(exponent)] + [rest] * (
        rest > 1
    )


def smooth_part(n: int) -> int:
    return math.prod(prime**exponent for prime, exponent in small_factors(n).items())


class FiniteField(_core.Parent, SageLike):
    """What GF() returns. Call it to make an element."""

    def __init__(self, p: int, name: str | None) -> None:
        self._native: Field[Any] = Fp(p) if name is None else Fp2(p)
        self._p, self._name = p, name
        self._half = (p + 1) // 2
        super().__init__(self._native)

    def __call__(self, value: Any = 0) -> FieldElement:
        """From an integer, a fraction, text, a list [real, imaginary], or an element, also of Sage's."""
        if isinstance(value, FieldElement) and value._parent is self:
            return value
        if isinstance(value, tuple | list):
            value = [*value, 0, 0][: max(len(value), 2)]
            if self._name is None:
                if len(value) > 2 or integer(value[1]) % self._p:
                    raise ValueError("an element of GF(p) has no imaginary part")
                value = integer(value[0])
        elif isinstance(value, str):
            value = value.replace(self._name or "i", "i")
        elif not isinstance(value, int):
            return self._converted(value)
        return self._of(value)

    def _of(self, plain: Any) -> FieldElement:
        """From what the extension takes and returns."""
        return self._element(FieldElement, plain)

    def _converted(self, value: Any) -> FieldElement:
        field = value.parent() if hasattr(value, "parent") else None
        if hasattr(value, "coefficients"):
            return self(list(value))
        if field is not None and field.characteristic() != 0:
            if GF(field)._p != self._p:
                raise TypeError(f"an element of {field} is not in {self}")
            return self(tuple(value) if field.degree() == 2 else int(value))
        if not hasattr(value, "denominator"):
            if isinstance(value, SupportsIndex):
                return self._of(value)
            raise TypeError(f"cannot make an element of a finite field from {type(value).__name__}")
        top, bottom = (part() if callable(part) else part for part in (value.numerator, value.denominator))
        return self._of(top) if bottom == 1 else self._of(top) / self._of(bottom)

    def _in_one_field(self, a: Any, b: Any) -> tuple[FieldElement, FieldElement] | None:
        """For an operator on mixed operands, one of which is in this field. None if they do not mix."""
        other = b if isinstance(a, FieldElement) else a
        if (
            not isinstance(other, SupportsIndex)
            and not hasattr(other, "denominator")
            and not hasattr(other, "polynomial")
        ):
            return None
        try:
            field = self
            if (
                hasattr(other, "parent")
                and other.parent().characteristic() != 0
                and other.parent().degree() == 2
            ):
                field = GF(other.parent())
                if self._name not in (None, field._name):
                    return None
            return field(a), field(b)
        except (TypeError, NotImplementedError):
            return None

    def gen(self) -> FieldElement:
        """i, or 1 in GF(p)."""
        return self._of(1 if self._name is None else (0, 1))

    def gens(self) -> tuple[FieldElement]:
        return (self.gen(),)

    def _first_ngens(self, count: int) -> tuple[FieldElement, ...]:
        """For K.<i> = GF(...) in a file that Sage preparses."""
        return self.gens()[:count]

    def zero(self) -> FieldElement:
        return self._of(0)

    def one(self) -> FieldElement:
        return self._of(1)

    def characteristic(self) -> int:
        return self._p

    def degree(self) -> int:
        return self._native.degree

    def order(self) -> int:
        return self._p if self._name is None else self._p * self._p

    cardinality = order

    def prime_subfield(self) -> FiniteField:
        return _field_of(self._p, None)

    base_ring = prime_subfield

    def from_integer(self, n: SupportsIndex) -> FieldElement:
        """The inverse of to_integer()."""
        if not 0 <= operator.index(n) < self.order():
            raise ValueError("the integer must be from 0 to the order of the field, less 1")
        return self(divmod(operator.index(n), self._p)[::-1])

    def random_element(self) -> FieldElement:
        """From Python's `random`, so it follows random.seed(), and is no secret."""
        return self.from_integer(random.randrange(self.order()))

    def __iter__(self) -> Iterator[FieldElement]:
        return map(self.from_integer, range(self.order()))

    def __len__(self) -> int:
        return self.order()

    def __bool__(self) -> bool:
        return True

    def __getitem__(self, name: object) -> NoReturn:
        raise NotSupported("polynomial rings")

    def __eq__(self, other: object) -> bool:
        return self is other or is_sages(other) and self.sage() == other

    def __hash__(self) -> int:
        return hash((self._p, self._name))

    def __contains__(self, value: object) -> bool:
        try:
            return self(value) == value
        except (TypeError, ValueError, ZeroDivisionError):
            return False

    def sage(self) -> Any:
        """Sage's own field."""
        make = sage_module("rings.finite_rings.finite_field_constructor").GF
        return make(self._p) if self._name is None else make((self._p, 2), self._name, modulus=[1, 0, 1])

    def __repr__(self) -> str:
        if self._name is None:
            return f"Finite Field of size {self._p}"
        return f"Finite Field in {self._name} of size {self._p}^2"

    def __reduce__(self) -> tuple[object, ...]:
        return (GF, (self._p,)) if self._name is None else (GF, ((self._p, 2), self._name, [1, 0, 1]))


class FieldElement(_core.Element, SageLike):
    """It never changes. It has + - * / ** and comparisons, also with integers."""

    __slots__ = ()
    _parent: FiniteField

    def parent(self) -> FiniteField:
        return self._parent

    def _parts(self) -> tuple[int, int]:
        plain = self._plain()
        return (plain, 0) if isinstance(plain, int) else plain

    def list(self) -> list[FieldElement]:
        """[real, imaginary], or one part in GF(p). They are elements of GF(p)."""
        return [*self]

    def __iter__(self) -> Iterator[FieldElement]:
        return map(self._parent.prime_subfield(), self._parts()[: self._parent.degree()])

    def __getitem__(self, index: int) -> FieldElement:
        return self._parent.prime_subfield()(self._parts()[index])

    def to_integer(self) -> int:
        """real + p * imaginary."""
        real, imaginary = self._parts()
        return real + self._parent._p * imaginary

    def __index__(self) -> int:
        real, imaginary = self._parts()
        if imaginary:
            raise TypeError(f"{self} is no integer, as it lies outside GF(p)")
        return real

    lift = __index__

    def is_zero(self) -> bool:
        return not self

    def is_one(self) -> bool:
        return self == 1

    def __pos__(self) -> FieldElement:
        return self

    def inverse(self) -> FieldElement:
        return self**-1

    __invert__ = inverse

    def conjugate(self) -> FieldElement:
        return self._parent._of(self._parent._native.conjugate(self))

    def frobenius(self, k: SupportsIndex = 1) -> FieldElement:
        return self.conjugate() if operator.index(k) % 2 else self

    def norm(self) -> FieldElement:
        return self if self._parent.degree() == 1 else (self * self.conjugate())[0]

    def trace(self) -> FieldElement:
        return self[0] * self._parent.degree()

    def is_square(self) -> bool:
        return self._parent._native.is_square(self)

    def _root(self) -> FieldElement | None:
        try:
            return self._parent._of(self._parent._native.sqrt(self))
        except ValueError:
            return None

    @overload
    def sqrt(self, extend: bool = False, all: Literal[False] = False) -> FieldElement: ...
    @overload
    def sqrt(self, extend: bool = False, *, all: Literal[True]) -> Any: ...
    def sqrt(self, extend: bool = False, all: bool = False) -> Any:
        """The lesser root, or a list of all. Raises ValueError for the first if there is none."""
        root = self._root()
        roots = [] if root is None else sorted({root, -root}, key=FieldElement._rank)
        if not roots and extend:
            raise NotSupported("square roots that lie in a larger field")
        if not roots and not all:
            raise ValueError("element is not a square")
        return roots if all else roots[0]

    def multiplicative_order(self) -> int:
        """For an order whose primes are below 2^20."""
        if not self:
            raise ArithmeticError("zero has no multiplicative order")
        p = self._parent._p
        multiple = smooth_part(p - 1) * (smooth_part(p + 1) if self._parent.degree() == 2 else 1)
        if self**multiple != 1:
            raise NotSupported("orders with a prime factor above 2^20")
        order = 1
        for prime, exponent in small_factors(multiple).items():
            part = self ** (multiple // prime**exponent)
            while part != 1:
                part, order = part**prime, order * prime
        return order

    def log(self, base: Any, order: Number | None = None) -> int:
        """The least k with base**k == self, or ValueError. `order` is any multiple of the base's."""
        base = self._parent(base)
        n = base.multiplicative_order() if order is None else positive("order", order)
        if base**n != 1:
            raise ValueError(f"the order of the base does not divide {brief(n)}")
        for prime in small_factors(n):
            while order is not None and n % prime == 0 and base ** (n // prime) == 1:
                n //= prime
        if n > 1:
            return _core.logarithm(self._parent._native, self, base, n)
        if self != 1:
            raise ValueError(f"there is no logarithm to a base of order {brief(n)}")
        return 0

    def _rank(self) -> tuple[int, ...]:
        """Sorts as Sage does."""
        real, imaginary = self._parts()
        if self._parent.order() < _LEAST_UNTABULATED:
            return imaginary, real
        if (
            self._parent._name is not None and self._parent._p.bit_length() == 64
        ):  # PARI takes a word as signed
            real, imaginary = (part - (part >> 63 << 64) for part in (real, imaginary))
        return imaginary != 0, real, imaginary

    def _compare(self, other: object, relation: int) -> Any:
        same = isinstance(other, FieldElement) and other._parent is self._parent
        pair: Any = (self, other) if same else self._parent._in_one_field(self, other)
        return NotImplemented if pair is None else _RELATIONS[relation](pair[0]._rank(), pair[1]._rank())

    def __hash__(self) -> int:
        real, imaginary = self._parts()
        return hash((real, imaginary) if imaginary else real)

    def sage(self) -> Any:
        """Sage's own element."""
        return self._parent.sage()(int(self) if self._parent.degree() == 1 else [*self._parts()])

    def __repr__(self) -> str:
        real, imaginary = self._parts()
        if not imaginary:
            return str(real)
        return f"{imaginary}*" * (imaginary != 1) + f"{self._parent._name}" + f" + {real}" * (real != 0)

    def __reduce__(self) -> tuple[object, ...]:
        return self._parent, (self._plain(),)
