"""How the simulator is compiled: numba's options, and a cache that neither goes stale nor fails."""

import hashlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, cast

import numba
from numba.core.caching import FunctionCache
from numba.core.ccallback import CFunc
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import CPUDispatcher
from numba.extending import register_jitable

# Compiled code allocates nothing, so it needs no reference counts (`_nrt`). There is no fastmath,
# which would hide NaN and let the order of a sum depend on the optimiser.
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
    options = _OPTIONS | {"nopython": True, "nogil": True, "no_cfunc_wrapper": True}
    dispatcher = _AlwaysCompiled(function, targetoptions=options)
    _add_cache(dispatcher, function)
    return cast(Function, dispatcher)


def callback(function: Callable[[Any], int], *, cache: bool = True) -> Any:
    """`function` of one pointer to float64, compiled now. It is called by its `.address`."""
    signature = (numba.types.CPointer(numba.float64),), numba.int64
    native = CFunc(function, signature, locals={}, options=_OPTIONS)
    if cache:
        _add_cache(native, function)
    with _jit_enabled():
        native.compile()
    return native


@contextmanager
def _jit_enabled() -> Iterator[None]:
    """Set NUMBA_DISABLE_JIT aside while our code compiles: Python cannot run its vector types."""
    with global_compiler_lock:
        setting, numba.config.DISABLE_JIT = numba.config.DISABLE_JIT, False
        try:
            yield
        finally:
            numba.config.DISABLE_JIT = setting


class _AlwaysCompiled(CPUDispatcher):  # type: ignore[misc]
    def compile(self, sig: Any) -> Any:
        with _jit_enabled():
            return super().compile(sig)


class _ForgivingCache(FunctionCache):  # type: ignore[misc]
    """A damaged file or a full disk costs a compilation. In numba's own cache they are errors."""

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        try:
            return super().load_overload(sig, target_context)
        except Exception:  # unpickling a damaged file can raise nearly anything
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(Exception):  # saving reads the index too, which may still be damaged
            super().save_overload(sig, data)


def _add_cache(compiler: Any, function: Callable[..., Any]) -> None:
    # numba notices changes only in the function's own file, not in those that it calls. It names
    # the cache entry after __qualname__, so the fingerprint there makes it notice all.
    function.__qualname__ = f"{function.__name__}_{_FINGERPRINT}"
    with suppress(RuntimeError):  # no folder is writable
        compiler._cache = _ForgivingCache(function)
