"""How the simulator is compiled: numba's options, and a cache that neither goes stale nor fails."""

import hashlib
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, cast

import numba
from numba.extending import register_jitable

# Compiled code allocates nothing, so it needs no reference counts. There is no fastmath, which
# would hide NaN and let the order of a sum depend on the optimiser.
_OPTIONS = {"error_model": "numpy", "_nrt": False}

_SOURCES = (path.read_bytes() for path in sorted(Path(__file__).parents[1].rglob("*.py")))
_FINGERPRINT = hashlib.sha256(
    b"".join(source for source in _SOURCES if b"numba" in source or b"simulation.simd" in source)
).hexdigest()[:12]
"""Changes with any file that could be compiled into a cached function."""


def inlined[Function: Callable[..., Any]](function: Function) -> Function:
    """A function that exists only inside compiled callers."""
    return cast(Function, register_jitable(forceinline=True, **_OPTIONS)(function))


def compiled[Function: Callable[..., Any]](function: Function) -> Function:
    """A function that Python calls. It is compiled on first use, and releases the GIL."""
    njit = partial(numba.njit, nogil=True, no_cfunc_wrapper=True, **_OPTIONS)
    return cast(Function, _cached(njit, function))


def callback(function: Callable[[Any], int], *, cache: bool = True) -> Any:
    """`function` of one pointer to float64, compiled now. It is called by its `.address`."""
    cfunc = partial(numba.cfunc, numba.int64(numba.types.CPointer(numba.float64)), **_OPTIONS)
    return _cached(cfunc, function) if cache else cfunc()(function)


def _cached(decorator: Callable[..., Any], function: Callable[..., Any]) -> Any:
    # numba watches only the function's own file, but names the cache entry after __qualname__.
    function.__qualname__ = f"{function.__name__}_{_FINGERPRINT}"
    try:
        return decorator(cache=True)(function)
    except RuntimeError:  # no folder is writable
        return decorator()(function)
