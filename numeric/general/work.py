"""Counting the work of one lookup on a user's rule, to report it and to stop at a limit.

A rule's cost cannot be known beforehand, since every method here adapts to it. So the operations
are counted as they happen. As in `numeric.limits`, the clock plays no part: a request is refused
on every machine or on none.
"""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

from numeric import limits
from numeric.arithmetic import FLOAT, Arithmetic
from symbolic.inputs.errors import InputError

_CALL, _FLOAT_POINT, _MPFR_POINT = 3e-6, 6e-9, 6e-7
"""Measured seconds on a modest core: for a numpy call, and for each number that it works on."""

_MPFR_BITS = 500
"""About here the arithmetic itself overtakes Python's overhead. Then it grows as bits^1.6."""

_REPORT_EVERY = 5.0
"""Estimated seconds between reports. A quick lookup makes none."""

_log = logging.getLogger("numeric")


@dataclass
class Work:
    task: str
    place: str = "the start"
    """How far the task has come, in words. Whoever does it keeps this up to date."""
    seconds: float = 0.0

    def foresee(self, seconds: float) -> None:
        """Refuse now, if this much more would pass the limit."""
        if self.seconds + seconds > limits.MAX_SECONDS:
            raise InputError(
                f"{self.task} needs more than the limit of about {limits.MAX_SECONDS} s of work, "
                f"and was stopped at {self.place}; make the rule smoother or shorter, or ask for "
                "less"
            )


_current: ContextVar[Work | None] = ContextVar("work", default=None)


@contextmanager
def counted(task: str) -> Iterator[Work]:
    with _current.set(work := Work(task)):
        yield work


def spend(operations: int, points: int, ar: Arithmetic) -> None:
    """Call this before applying so many operations to an array of so many points."""
    if not (work := _current.get()):
        return
    each = _FLOAT_POINT if ar is FLOAT else _MPFR_POINT * (1 + (ar.bits / _MPFR_BITS) ** 1.6)
    seconds = operations * (_CALL + points * each)
    work.foresee(seconds)
    if (work.seconds + seconds) // _REPORT_EVERY > work.seconds // _REPORT_EVERY:
        # Python shows this level on standard error, unless the caller has set up logging.
        _log.warning(
            "%s: at %s, with %.0f%% of the work limit used",
            *(work.task, work.place, 100 * work.seconds / limits.MAX_SECONDS),
        )
    work.seconds += seconds
