"""The planner of strategies and schedules for isogeny chains."""

from __future__ import annotations

import warnings
from collections.abc import Iterable
from typing import Literal, SupportsFloat, SupportsIndex, TypeAlias

from . import _core
from ._numbers import encodable
from ._options import (
    MOST_32,
    MOST_64,
    bounded,
    duration,
    entries,
    numbers,
    planner_of,
    position,
    real,
    thread_count,
)

Method: TypeAlias = Literal["optimal", "pcp", "ccp", "pcs", "ilp", "ga", "rl", "quick", "best"]
Run: TypeAlias = tuple[SupportsIndex, SupportsIndex, SupportsFloat, SupportsFloat]


class Plan:
    """A strategy and its schedule, which plan() and Plan.from_json() make."""

    def __init__(self, native: _core.Plan) -> None:
        self._native = native

    @staticmethod
    def from_json(text: str) -> Plan:
        """Validates the schedule and its stated cost, and warns of keys that have no effect."""
        native, warning = _core.read_plan(encodable(text))
        if warning:
            warnings.warn(warning, stacklevel=2)
        return Plan(native)

    @property
    def cost(self) -> float:
        return self._native.cost()

    @property
    def lower_bound(self) -> float:
        """No schedule costs less, with the degrees in this order."""
        return self._native.lower_bound()

    @property
    def cores(self) -> int:
        return self._native.cores()

    def degrees(self) -> list[int]:
        """One for each isogeny, in the order planned. They are 0 if no degree was stated."""
        return self._native.degrees()

    def steps(self) -> list[list[tuple[str, int, int, int]]]:
        """The operations of each step, as (kind, column, row, core). A kind is "mul", "iso" or "push"."""
        return self._native.steps()

    def to_json(self) -> str:
        """The stored format, which the command line reads too."""
        return self._native.json()

    def to_svg(self) -> str:
        return self._native.svg()

    def to_c_array(self) -> str:
        """As SIKE-style code takes it. Raises ValueError unless the strategy is canonical."""
        return self._native.c_array()

    def __repr__(self) -> str:
        return f"<Plan of {len(self.degrees())} leaves, cores={self.cores}, cost={self.cost:.10g}>"

    def __reduce__(self) -> tuple[object, ...]:
        return Plan.from_json, (self.to_json(),)


def plan(
    *,
    leaves: SupportsIndex | None = None,
    mul: SupportsFloat | None = None,
    iso: SupportsFloat | None = None,
    chain: Iterable[Run] | None = None,
    keep_order: bool = False,
    cores: SupportsIndex = 1,
    push: SupportsIndex = 0,
    sync: SupportsFloat = 0,
    ladder: SupportsFloat = 0,
    lanes: Iterable[SupportsFloat] | str = (1,),
    planner: Method = "best",
    seconds: SupportsFloat | None = None,
    iterations: SupportsIndex | None = None,
    seed: SupportsIndex = 1,
    threads: SupportsIndex | None = None,
    encoding: Literal["binary", "ternary"] = "binary",
    population: SupportsIndex | None = None,
    update: Literal["offline", "online"] = "offline",
    method: Method | None = None,
) -> Plan:
    """Plans a chain of `leaves` isogenies whose multiplications cost `mul` and whose evaluations cost `iso`.

    For several degrees give `chain` instead, as runs of (degree, count, mul, iso). The other arguments are
    the options of `isoforge strategy`. `seed` and `iterations` fix the result, on any number of threads.
    `method` is an older name for `planner`.
    """
    if chain is None and leaves is not None and mul is not None and iso is not None:
        runs = [(0, _size("leaves", leaves, 1), real("mul", mul), real("iso", iso))]
    elif chain is not None and leaves is None and mul is None and iso is None:
        runs = [_checked_run(run) for run in entries("runs", chain)]
    else:
        raise TypeError("give either leaves, mul and iso, or chain")
    costs = [real("lanes", cost) for cost in numbers("costs", lanes)]
    if not costs or not costs[0] > 0:
        raise ValueError("lanes must start with the positive cost of one evaluation")
    problem = _core.Problem.of(
        runs,
        _size("cores", cores, 1),
        _size("push", push, 0),
        real("sync", sync),
        real("ladder", ladder),
        [cost / costs[0] for cost in costs],
    )
    return Plan(
        _core.plan(
            problem,
            position(*planner_of(planner, "best", "method", method), _core.METHODS),
            bool(keep_order),
            bounded("seed", seed, 0, MOST_64),
            0 if iterations is None else bounded("iterations", iterations, 1, MOST_64),
            0 if seconds is None else duration(seconds),
            thread_count(threads),
            position("encoding", encoding, ("binary", "ternary")) == 1,
            None if population is None else bounded("population", population, 2, 65_536),
            position("update", update, ("offline", "online")) == 1,
        )
    )


def _checked_run(run: Run) -> tuple[int, int, float, float]:
    entries("degree, count, mul and iso", run)
    degree, n, mul, iso = run
    return bounded("a degree", degree, 2, MOST_32), _size("leaves", n, 1), real("mul", mul), real("iso", iso)


def _size(name: str, value: SupportsIndex, least: int) -> int:
    return bounded(name, value, least, _core.LIMITS[name])
