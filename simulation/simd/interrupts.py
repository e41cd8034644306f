"""Hearing Ctrl-C while numba compiles."""

import _thread
import signal
import threading
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

_RETRY_SECONDS = 0.02
"""How soon a Ctrl-C that was put off is sent again: too soon for anyone to notice."""


@contextmanager
def safely_interruptible() -> Iterator[None]:
    """Put off KeyboardInterrupt until the program is outside LLVM's bindings.

    LLVM calls back into Python through ctypes, which cannot pass an exception on. A
    KeyboardInterrupt raised there is lost, or crashes LLVM. If the caller has a signal handler of
    their own, it is left in place.
    """
    in_main_thread = threading.current_thread() is threading.main_thread()
    if not in_main_thread or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield
        return
    signal.signal(signal.SIGINT, _interrupt)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)


def _interrupt(_: int, frame: FrameType | None) -> None:
    modules = (caller.f_globals.get("__name__", "") for caller, _ in traceback.walk_stack(frame))
    if not any(module.startswith("llvmlite.binding") for module in modules):
        raise KeyboardInterrupt
    threading.Timer(_RETRY_SECONDS, _thread.interrupt_main).start()
