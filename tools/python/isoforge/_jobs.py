"""What the calls on many jobs share: where they run, and how one job fails."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeAlias

from ._batches import Batch, Vector
from ._fields import Field

# One batch, or several that share the jobs, as for several GPUs.
Batches: TypeAlias = Batch[Any] | Iterable[Batch[Any]] | None


class JobError(ValueError):
    """Some jobs have failed, and the others have run.

    `failures` maps each failed job's index to the cause, and `index` is the first. `results` is what the call
    would have returned, with None for those jobs in each list.
    """

    def __init__(self, failures: Mapping[int, str], results: Any) -> None:
        super().__init__(failures, results)
        self.failures = dict(sorted(failures.items()))
        self.index = min(failures)
        self.results = results

    def __str__(self) -> str:
        others = f" (and {len(self.failures) - 1} more failed)" if len(self.failures) > 1 else ""
        return f"job {self.index}: {self.failures[self.index]}{others}"


def batches_for(field: Field[Any], on: Batches, columns: Sequence[object]) -> list[Batch[Any]]:
    """Those given, or else the batch of the first vector, or else a new one."""
    if on is None:
        on = next((c.batch for c in columns if isinstance(c, Vector)), None) or Batch(field)
    batches = list(on) if isinstance(on, Iterable) else [on]
    if not batches or not all(isinstance(batch, Batch) for batch in batches):
        raise TypeError("on must be a Batch, or a list of them")
    for batch in [*batches, *(c.batch for c in columns if isinstance(c, Vector))]:
        if batch.field != field:
            raise ValueError(f"a batch is for {batch.field!r}, and the jobs are in {field!r}")
    return batches


def without_failed(values: Iterable[Any], failures: Mapping[int, str]) -> list[Any]:
    return [None if job in failures else value for job, value in enumerate(values)]
