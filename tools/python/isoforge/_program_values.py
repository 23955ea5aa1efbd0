"""The values of a program while it is written. They never change: each operator takes down a statement."""

from __future__ import annotations

import enum
import operator
from dataclasses import dataclass
from typing import TYPE_CHECKING, NoReturn, SupportsIndex, TypeAlias, TypeVar

from . import _core
from ._options import bounded, whole

if TYPE_CHECKING:
    from ._core import Value

Operand: TypeAlias = "ProgramElement | Value"
Kind = TypeVar("Kind", bound="ProgramValue")

# In the order of the C interface.
Operator = enum.IntEnum("Operator", "COPY ADD SUB MUL SQR INVERT SQRT IS_ZERO NOT AND OR XOR", start=0)


class Draft:
    """The statements so far. `scopes` has an object for the program, and one for each loop that is open."""

    def __init__(self, native: _core.Program) -> None:
        self._native = native
        self.scopes = [object()]

    @property
    def native(self) -> _core.Program:
        if not self.scopes:
            raise ValueError("a program that is ready-made or has run takes no more statements")
        return self._native

    def number(self, value: object, kind: type[ProgramValue]) -> int:
        """Of a value that may be read here."""
        if not isinstance(value, kind):
            raise TypeError(f"{kind.noun} is needed, not {getattr(value, 'noun', type(value).__name__)}")
        if value._draft is not self:
            raise ValueError("a value belongs to another program")
        if self.scopes and value._scope not in self.scopes:
            raise ValueError("a value from inside a loop is read after it; return it from the loop's body")
        return value._number

    def element(self, value: object) -> int:
        """Anything but a program's value stands for a constant."""
        if isinstance(value, ProgramValue):
            return self.number(value, ProgramElement)
        return self.native.constant(value)  # type: ignore[arg-type]


class ProgramValue:
    noun = "a program's value"

    def __init__(self, draft: Draft, number: int) -> None:
        self._draft = draft
        self._number = number
        self._scope = draft.scopes[-1]

    def _unary(self, kind: type[Kind], operation: Operator) -> Kind:
        draft = self._draft
        return kind(draft, draft.native.unary(operation, draft.number(self, type(self))))

    def __bool__(self) -> NoReturn:
        raise TypeError(
            f"{self.noun} differs from job to job, so it cannot steer if, while, and, or, or not;"
            " use mask.select(a, b), mask.swap(a, b), and & | ^ ~"
        )

    def __repr__(self) -> str:
        return f"<{self.noun} of a program>"


class ProgramElement(ProgramValue):
    """An element of the field for each job. Beside one, a plain value is a constant."""

    noun = "an element"

    def _binary(self, operation: Operator, a: Operand, b: Operand) -> ProgramElement:
        draft = self._draft
        return ProgramElement(draft, draft.native.binary(operation, draft.element(a), draft.element(b)))

    def __add__(self, other: Operand) -> ProgramElement:
        return self._binary(Operator.ADD, self, other)

    def __sub__(self, other: Operand) -> ProgramElement:
        return self._binary(Operator.SUB, self, other)

    def __mul__(self, other: Operand) -> ProgramElement:
        return self._binary(Operator.MUL, self, other)

    def __truediv__(self, other: Operand) -> ProgramElement:
        return self * ProgramElement(self._draft, self._draft.element(other)).invert()

    def __radd__(self, other: Value) -> ProgramElement:
        return self + other

    def __rsub__(self, other: Value) -> ProgramElement:
        return self._binary(Operator.SUB, other, self)

    def __rmul__(self, other: Value) -> ProgramElement:
        return self * other

    def __rtruediv__(self, other: Value) -> ProgramElement:
        return self.invert() * other

    def __neg__(self) -> ProgramElement:
        return 0 - self

    def __pow__(self, exponent: SupportsIndex) -> ProgramElement:
        e = whole("the exponent", exponent)
        if e == 2:
            return self._unary(ProgramElement, Operator.SQR)
        base = self._draft.element(self.invert() if e < 0 else self)
        return ProgramElement(self._draft, self._draft.native.power(base, abs(e)))

    def __eq__(self, other: Operand) -> ProgramMask:  # type: ignore[override]
        return (self - other).is_zero()

    def __ne__(self, other: Operand) -> ProgramMask:  # type: ignore[override]
        return ~(self == other)

    def is_zero(self) -> ProgramMask:
        return self._unary(ProgramMask, Operator.IS_ZERO)

    def invert(self) -> ProgramElement:
        """By a power, so Program.output_quotient() is far cheaper. Zero gives zero."""
        return self._unary(ProgramElement, Operator.INVERT)

    def sqrt(self) -> ProgramElement:
        """The root that the field's sqrt() picks, or zero if there is none."""
        return self._unary(ProgramElement, Operator.SQRT)


class ProgramMask(ProgramValue):
    """True or false for each job."""

    noun = "a mask"

    def _binary(self, operation: Operator, other: ProgramMask) -> ProgramMask:
        draft = self._draft
        a, b = draft.number(self, ProgramMask), draft.number(other, ProgramMask)
        return ProgramMask(draft, draft.native.binary(operation, a, b))

    def __invert__(self) -> ProgramMask:
        return self._unary(ProgramMask, Operator.NOT)

    def __and__(self, other: ProgramMask) -> ProgramMask:
        return self._binary(Operator.AND, other)

    def __or__(self, other: ProgramMask) -> ProgramMask:
        return self._binary(Operator.OR, other)

    def __xor__(self, other: ProgramMask) -> ProgramMask:
        return self._binary(Operator.XOR, other)

    def __eq__(self, other: ProgramMask) -> ProgramMask:  # type: ignore[override]
        return ~(self ^ other)

    def __ne__(self, other: ProgramMask) -> ProgramMask:  # type: ignore[override]
        return self ^ other

    def select(self, if_true: Operand, if_false: Operand) -> ProgramElement:
        draft = self._draft
        a, b = draft.element(if_true), draft.element(if_false)
        return ProgramElement(draft, draft.native.select(a, b, draft.number(self, ProgramMask)))

    def swap(self, a: Operand, b: Operand) -> tuple[ProgramElement, ProgramElement]:
        """(b, a) where the mask is true, and (a, b) elsewhere."""
        return self.select(b, a), self.select(a, b)


class Turn(ProgramValue):
    noun = "a loop's counter"


@dataclass(frozen=True, eq=False, repr=False)
class LoopCounter:
    """first + stride * the number of the turn, which is the position of a bit."""

    _turn: Turn
    _first: int = 0
    _stride: int = 1

    def __add__(self, n: SupportsIndex | LoopCounter) -> LoopCounter:
        if isinstance(n, LoopCounter):
            raise TypeError("a bit's position may depend on only one loop's counter")
        return LoopCounter(self._turn, self._first + operator.index(n), self._stride)

    def __mul__(self, n: SupportsIndex) -> LoopCounter:
        return LoopCounter(self._turn, self._first * operator.index(n), self._stride * operator.index(n))

    def __sub__(self, n: SupportsIndex | LoopCounter) -> LoopCounter:
        return self + (-n if isinstance(n, LoopCounter) else -operator.index(n))

    def __neg__(self) -> LoopCounter:
        return self * -1

    def __rsub__(self, n: SupportsIndex) -> LoopCounter:
        return self * -1 + n

    __radd__ = __add__
    __rmul__ = __mul__

    def __bool__(self) -> NoReturn:
        raise TypeError("a loop's body is taken down once for all turns, so its counter can only pick a bit")

    def __eq__(self, other: object) -> bool:
        return bool(self)


class ProgramScalar(ProgramValue):
    """An integer for each job. scalar[i] is the mask of bit i, counted from the lowest."""

    noun = "a scalar"
    __iter__ = None  # or Python would index it until that fails, and the failure would stick

    def __getitem__(self, position: LoopCounter | SupportsIndex) -> ProgramMask:
        draft = self._draft
        if isinstance(position, LoopCounter):
            first, stride, turn = position._first, position._stride, draft.number(position._turn, Turn)
        else:
            first, stride, turn = whole("a bit's position", position), 0, 0
        first, stride = (bounded("a bit's position", n, -(2**31), 2**31) for n in (first, stride))
        return ProgramMask(draft, draft.native.bit(draft.number(self, ProgramScalar), first, stride, turn))

    def __eq__(self, other: object) -> bool:
        return bool(self)
