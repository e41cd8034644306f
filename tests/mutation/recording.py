"""Which lines each claim or test executes, and so which of them could notice a mutant."""

import functools
import gc
import linecache
import sys
from pathlib import Path

TOOL = 3
"""A `sys.monitoring` slot that nothing else here uses."""

COMPILED_MARKS = ("numba", "simulation.simd")
"""A file with one of these may be compiled, as in `simulation.simd.compiling`."""


class Tracer:
    """Collects the lines that run in some folders of the working directory."""

    def __init__(self, folders):
        self._folders = tuple(f"{Path.cwd() / folder}/" for folder in folders)
        self._seen, self._caches = set(), []
        sys.monitoring.use_tool_id(TOOL, "mutation")
        sys.monitoring.register_callback(TOOL, sys.monitoring.events.LINE, self._line)
        sys.monitoring.set_events(TOOL, sys.monitoring.events.LINE)

    def find_caches(self, packages):
        """Call it once everything is imported. A hit in a cache would hide the lines behind it."""
        self._caches = [
            each
            for each in gc.get_objects()
            if type(each) is type(functools.cache(len))
            and (each.__module__ or "").startswith(packages)
        ]

    def take(self):
        """The text of the lines run since the last call, by file. Text outlasts renumbering."""
        seen, self._seen = self._seen, set()
        lines = {}
        for path, number in seen:
            file = Path(path).relative_to(Path.cwd()).as_posix()
            lines.setdefault(file, []).append(linecache.getline(path, number).strip())
        for cache in self._caches:
            cache.cache_clear()
        sys.monitoring.restart_events()
        return lines

    def _line(self, code, number):
        if code.co_filename.startswith(self._folders):
            self._seen.add((code.co_filename, number))
        return sys.monitoring.DISABLE  # until `restart_events`, which keeps tracing cheap


def is_compiled(source):
    return any(mark in source for mark in COMPILED_MARKS)


def witnesses(mutant, checks, compiled):
    """The checks that could notice the mutant: the nearest first, and of those the cheapest.

    Compiled lines cannot be traced. They count as run by a check that runs any line in their
    folder. A line that is run on import counts as run by all.
    """
    texts, folder = {mutant.before.strip(), mutant.statement.strip()}, Path(mutant.file).parent

    def runs_line(lines):
        return not texts.isdisjoint(lines.get(mutant.file, ()))

    def distance(check):
        if runs_line(check["lines"]):
            return 0
        if compiled and any(Path(file).parent == folder for file in check["lines"]):
            return 1
        return 2 if runs_line(check["imported"]) else None

    ranked = [(distance(check), check) for check in checks]
    near = [(rank, check) for rank, check in ranked if rank is not None]
    return [check for _, check in sorted(near, key=lambda pair: (pair[0], pair[1]["seconds"]))]
