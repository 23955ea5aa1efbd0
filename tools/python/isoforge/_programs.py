"""A formula that is written once, and then runs for any number of jobs, in vector lanes or on GPUs."""

from __future__ import annotations

import statistics
import warnings
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, SupportsIndex, TypeAlias, overload

from . import _core
from ._batches import Batch, Vector
from ._fields import Element, Field, check_field, reads_as_one_element
from ._jobs import Batches, JobError, batches_for, without_failed
from ._numbers import Number, brief, positive
from ._options import bounded, entries, whole
from ._program_values import (
    Draft,
    LoopCounter,
    Operand,
    Operator,
    ProgramElement,
    ProgramMask,
    ProgramScalar,
    ProgramValue,
    Turn,
)

if TYPE_CHECKING:
    from ._core import Value

# A value for each job, or one integer or element of GF() for them all.
Column: TypeAlias = "Iterable[Value] | SupportsIndex"
Start: TypeAlias = "ProgramMask | ProgramElement | SupportsIndex"

_MOST_BITS = 65536
_MOST_POINTS = 64


class Timing(NamedTuple):
    """Of the fastest run. `spread` is the share by which the median run was longer."""

    per_second: float
    spread: float
    kernels: str


class Program(Generic[Element]):
    """Take inputs, compute on them with operators, name the outputs, and run it."""

    def __init__(self, field: Field[Element]) -> None:
        check_field(field)
        self._start(field, _core.make_program(field))

    def _start(self, field: Field[Element], native: _core.Program) -> None:
        self._field: Field[Element] = field
        self._native = native
        self._draft = Draft(native)
        self._causes: list[str | None] = []  # for each output; a requirement is a mask that run() keeps back

    @staticmethod
    def _ready_made(
        field: Field[Element], make: Callable[..., _core.Program], *sizes: int
    ) -> Program[Element]:
        check_field(field)
        program: Program[Element] = Program.__new__(Program)
        program._start(field, make(field, *sizes))
        program._causes = [None] * len(program._finish()[1])
        return program

    @staticmethod
    def ladder(field: Field[Element], bits: SupportsIndex) -> Program[Element]:
        """From A, x(P) and k to x([k]P), and whether that is infinity."""
        return Program._ready_made(field, _core.ladder_program, bounded("bits", bits, 0, _MOST_BITS), False)

    @staticmethod
    def ladder3(field: Field[Element], bits: SupportsIndex) -> Program[Element]:
        """From A, x(P), x(Q), x(P - Q) and k to x(P + [k]Q), and whether that is infinity.

        No P + [m]Q may be infinity or (0, 0), and none is for a basis of an order above 2.
        """
        return Program._ready_made(field, _core.ladder_program, bounded("bits", bits, 0, _MOST_BITS), True)

    @staticmethod
    def chain(field: Field[Element], degree: Number, points: SupportsIndex = 0) -> Program[Element]:
        """From A, x(kernel) and so many x to the codomain's A and j, and each image as ladder() gives it."""
        count = bounded("points", points, 0, _MOST_POINTS)
        n = positive("degree", degree)
        if n == 1:
            raise ValueError("a chain's degree is at least 2")
        return Program._ready_made(field, _core.chain_program, n, count)

    @property
    def field(self) -> Field[Element]:
        return self._field

    def input(self) -> ProgramElement:
        return ProgramElement(self._draft, self._draft.native.input())

    def input_scalar(self, bits: SupportsIndex) -> ProgramScalar:
        return ProgramScalar(
            self._draft, self._draft.native.input_scalar(bounded("bits", bits, 0, _MOST_BITS))
        )

    def constant(self, value: Value) -> ProgramElement:
        return ProgramElement(self._draft, self._draft.native.constant(value))

    def _number(self, value: object) -> int:
        """Of a mask, an element or a constant."""
        draft = self._draft
        return draft.number(value, ProgramMask) if isinstance(value, ProgramMask) else draft.element(value)

    def output(self, *values: ProgramMask | Operand) -> None:
        for value in values:
            self._draft.native.output(self._number(value))
            self._causes.append(None)

    def output_quotient(self, a: Operand, b: Operand) -> None:
        """a / b, or zero where b is. The jobs share one inversion, so it costs four products."""
        self._draft.native.output_quotient(self._draft.element(a), self._draft.element(b))
        self._causes.append(None)

    def require(self, mask: ProgramMask, cause: str) -> None:
        """A job for which the mask is false fails with this cause, unless it has failed before."""
        self._draft.native.output(self._draft.number(mask, ProgramMask))
        self._causes.append(str(cause))

    @overload
    def loop(
        self, count: SupportsIndex, body: Callable[..., Any], start: Sequence[Any]
    ) -> tuple[Any, ...]: ...
    @overload
    def loop(self, count: SupportsIndex, body: Callable[..., Any], start: ProgramMask) -> ProgramMask: ...
    @overload
    def loop(
        self, count: SupportsIndex, body: Callable[..., Any], start: ProgramElement | SupportsIndex
    ) -> ProgramElement: ...
    def loop(self, count: SupportsIndex, body: Callable[..., Any], start: Sequence[Any] | Start) -> Any:
        """What is left after `values = body(i, *values)` for i from 0 to count - 1.

        `start` is one value, or a tuple of them. The body is called once, and nothing that it computes lasts
        but what it returns.
        """
        if not isinstance(start, tuple | list):
            return self.loop(count, lambda i, value: (body(i, value),), (start,))[0]
        draft = self._draft
        turns = bounded("count", count, 0, 2**31 - 1)
        kinds: list[type[ProgramValue]] = [
            ProgramMask if isinstance(v, ProgramMask) else ProgramElement for v in start
        ]
        carried = [draft.native.unary(Operator.COPY, self._number(value)) for value in start]
        turn = draft.native.begin_loop(turns)
        draft.scopes.append(object())
        try:
            values = [kind(draft, number) for kind, number in zip(kinds, carried, strict=True)]
            self._carry(carried, body(LoopCounter(Turn(draft, turn)), *values))
            draft.native.end_loop()
        finally:
            del draft.scopes[-1:]
        return tuple(kind(draft, number) for kind, number in zip(kinds, carried, strict=True))

    def _carry(self, carried: list[int], results: object) -> None:
        if not isinstance(results, tuple | list) or len(results) != len(carried):
            raise TypeError(f"the loop's body must return a tuple of {len(carried)} values, as it takes")
        if any(result is None for result in results):
            raise TypeError("the loop's body must return the values for the next turn, not None")
        native = self._draft.native
        moves = [
            (to, source)
            for to, source in zip(carried, map(self._number, results), strict=True)
            if to != source
        ]
        # All move at once, so one that another would overwrite is set aside first.
        moves = [(to, native.unary(Operator.COPY, n) if n in carried else n) for to, n in moves]
        for to, source in moves:
            native.assign(to, source)

    def _finish(self) -> tuple[list[int | None], list[bool]]:
        columns = self._native.finish()
        self._draft.scopes.clear()
        return columns

    def run(self, *columns: Column, on: Batches = None) -> list[Any]:
        """A column for each output, from one for each input. Raises JobError at the end if a job failed.

        Elements come out in vectors if any went in as one, and otherwise in lists, as masks always do.
        """
        jobs = _Jobs(self, columns, on)
        outputs, failures, _, _ = jobs.run()
        failures |= jobs.refused
        results: list[Any] = []
        for output, is_mask, cause in zip(outputs, jobs.are_masks, self._causes, strict=True):
            if not isinstance(output, bytes):
                results.append(Vector(jobs.batches[0], output))
            elif cause is not None:
                failures = {job: cause for job, holds in enumerate(output) if not holds} | failures
            else:
                results.append(
                    list(map(bool, output)) if is_mask else _core.decode_elements(self._field, output)
                )
        if failures:
            raise JobError(
                failures, [c if isinstance(c, Vector) else without_failed(c, failures) for c in results]
            )
        return results

    def time(self, *columns: Column, on: Batches = None, runs: SupportsIndex = 5) -> Timing:
        """Times run(), with its transfers but without Python's conversions. A first run is not counted."""
        count = bounded("runs", runs, 1, 10**6)
        jobs = _Jobs(self, columns, on)
        jobs.run()
        seconds, kernels = zip(*(jobs.run()[2:] for _ in range(count)), strict=True)
        return Timing(jobs.count / min(seconds), statistics.median(seconds) / min(seconds) - 1, kernels[-1])

    def __repr__(self) -> str:
        return f"<Program in {self._field!r}>"


class _Jobs:
    """The columns of a run, as the extension takes them."""

    def __init__(self, program: Program[Any], columns: Sequence[Column], on: Batches) -> None:
        self._program = program
        inputs, self.are_masks = program._finish()
        if len(columns) != len(inputs):
            raise TypeError(f"the program has {len(inputs)} inputs, and is given {len(columns)} columns")
        self.batches: list[Batch[Any]] = batches_for(program.field, on, columns)
        given = list(map(self._listed, columns, inputs))
        lengths = {len(c) for c in given if isinstance(c, list | Vector)}
        if len(lengths) != 1:
            raise ValueError(
                f"the columns have unequal lengths, {sorted(lengths)}"
                if lengths
                else "no column is a list or a vector"
            )
        self.count = lengths.pop()
        self.refused: dict[int, str] = {}
        self._columns = [self._convert(c, bits) for c, bits in zip(given, inputs, strict=True)]

    def _listed(self, column: Any, bits: int | None) -> Any:
        """An element of GF() is one value for all jobs, though its parts can be iterated."""
        if isinstance(column, Vector | _core.Element) or not isinstance(column, Iterable):
            return column
        if bits is None and reads_as_one_element(self._program.field, column):
            warnings.warn(
                "(a, b) is read as the values of two jobs; for one element, write [(a, b)] * jobs",
                stacklevel=4,
            )
        return list(entries("values", column))

    def _convert(self, column: Any, bits: int | None) -> bytes | _core.Vector[Any]:
        if isinstance(column, Vector):
            return column._native
        values = column if isinstance(column, list) else [column] * self.count
        if bits is None:
            return _core.encode_elements(self._program.field, iter(values))
        scalars = [whole("a scalar", k) for k in values]
        for job, k in enumerate(scalars):
            if k >> bits:
                self.refused.setdefault(job, f"the scalar {brief(k)} is not from 0 to 2^{bits} - 1")
                scalars[job] = 0
        return b"".join(k.to_bytes((bits + 7) // 8, "little") for k in scalars)

    def run(self) -> tuple[list[bytes | _core.Vector[Any]], dict[int, str], float, str]:
        return self._program._native.run([batch._native for batch in self.batches], self._columns, self.count)
