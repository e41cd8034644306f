"""Running compiled work on threads, while the calling thread reports progress and hears Ctrl-C.

Each worker has a `watch`, an array in which it counts its examples and looks for a request to stop.
"""

from collections.abc import Callable
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from typing import Any

import numpy as np
from numba import types
from numpy.typing import NDArray
lazy import joblib

from simulation.simd.lanes import primitive
from symbolic.inputs.arguments import Real, whole

type Watch = NDArray[np.int64]
STOP, DONE = range(2)

MAX_THREADS = 1024

_POLL_SECONDS = 0.1
"""How often the calling thread reports progress."""

_WATCH_WORDS = 32
"""256 bytes for each watch, so that no two threads write to one cache line."""


def read_threads(threads: Real | None) -> int:
    """By default, as many as the cores that this process may use, within its CPU quota."""
    if threads is not None:
        return whole("threads", threads, 1, MAX_THREADS)
    return min(int(joblib.cpu_count()), MAX_THREADS)


@primitive(types.int64, types.Array)
def told_to_stop(builder: Any, watch: Any) -> Any:
    """watch[STOP], read anew each time, since another thread writes it."""
    return builder.load_atomic(watch, "monotonic", 8)


def share_out(
    advance: Callable[[slice, Watch], None],
    runs: int,
    width: int,
    threads: int,
    progress: Callable[[int], object] | None,
) -> None:
    """Give each thread an equal share of the runs, to `advance` at most `width` at a time."""
    watches = np.zeros((threads, _WATCH_WORDS), np.int64)

    def work(thread: int) -> None:
        share = range(runs * thread // threads, runs * (thread + 1) // threads)
        for start in share[::width]:
            if watches[thread, STOP]:
                return
            advance(slice(start, min(start + width, share.stop)), watches[thread])

    with ThreadPoolExecutor(threads) as pool:
        try:
            pending = {pool.submit(work, thread) for thread in range(threads)}
            reported = 0
            while pending:
                finished, pending = wait(pending, _POLL_SECONDS, FIRST_EXCEPTION)
                for future in finished:
                    future.result()
                done = int(watches[:, DONE].sum())
                if progress:
                    progress(done - reported)
                reported = done
        finally:
            watches[:, STOP] = 1
