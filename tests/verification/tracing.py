"""Which of our functions each side of a check's comparisons runs."""

import functools
import gc
import inspect
import sys
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from types import CodeType
from unittest import mock

from verification import comparing
from verification.claim import Settings

ROOT = Path(__file__).parents[2]
OURS = ("symbolic", "numeric", "simulation", "verification", "tests")
FOLDERS = tuple(str(ROOT / package) for package in OURS)
TOOL = 4
"""A `sys.monitoring` slot that no debugger, profiler or coverage tool has reserved."""


@dataclass
class Trace:
    comparisons: list[tuple[set[CodeType], set[CodeType]]] = field(default_factory=list)
    """For each comparison, what its candidate ran and what its reference ran."""
    outside: set[CodeType] = field(default_factory=set)
    """What the check ran apart from the two sides."""


def trace(check, candidate):
    """Run a check. Caches are emptied before each side, since a hit would hide the calls."""
    found, recording = Trace(), []

    def started(code, _offset):
        if _is_our_function(code):
            recording[-1].add(code)
        return sys.monitoring.DISABLE  # until `restart_events`, which keeps tracing cheap

    @contextmanager
    def recorded_in(functions):
        recording.append(functions)
        _forget()
        yield
        recording.pop()
        _forget()

    def both_sides(candidate, reference, points):
        sides, values = (set(), set()), []
        for side, functions in zip((candidate, reference), sides, strict=True):
            with recorded_in(functions):
                values.append([side(**point) for point in points])
        found.comparisons.append(sides)
        return zip(points, *values, strict=True)

    sys.monitoring.use_tool_id(TOOL, "independence")
    try:
        sys.monitoring.register_callback(TOOL, sys.monitoring.events.PY_START, started)
        with mock.patch.object(comparing, "both_sides", both_sides):
            recording.append(found.outside)
            _forget()
            sys.monitoring.set_events(TOOL, sys.monitoring.events.PY_START)
            check(candidate, Settings())
    finally:
        sys.monitoring.free_tool_id(TOOL)
    return found


def name(code):
    """Such as 'numeric/arrays.py:upsilon'."""
    return f"{Path(code.co_filename).relative_to(ROOT).as_posix()}:{code.co_qualname}"


def _is_our_function(code):
    """Not an annotation, or the body of a module or class, which a lazy import runs at any time."""
    return (
        code.co_filename.startswith(FOLDERS)
        and code.co_filename != __file__
        and code.co_flags & inspect.CO_NEWLOCALS
        and code.co_name != "__annotate__"
    )


def _forget():
    for cache in _caches(len(sys.modules)):
        cache.cache_clear()
    sys.monitoring.restart_events()


@functools.lru_cache(1)
def _caches(modules_loaded):
    """Every `functools` cache of ours. The search is repeated after each new import."""
    return [
        each
        for each in gc.get_objects()
        if type(each) is type(_caches) and each.__module__.startswith(OURS) and each is not _caches
    ]
