"""Progress on standard error, for work that turns out to take a while."""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

lazy from rich.console import Console
lazy from rich.progress import Progress, TimeElapsedColumn

PATIENCE = 2.0
"""Seconds before anything is shown, so that a quick lookup neither flickers nor imports Rich."""
LOG_INTERVAL = 5.0
"""Seconds between lines where standard error is not a terminal."""


@contextmanager
def progress(description: str, total: float) -> Iterator[Callable[[float], None]]:
    """Yields `advance(amount)`, which any thread may call."""
    done, lock, finished = 0.0, threading.Lock(), threading.Event()
    began = time.monotonic()

    def advance(amount: float) -> None:
        nonlocal done
        with lock:
            done += amount

    def draw() -> None:
        columns = *Progress.get_default_columns(), TimeElapsedColumn()
        console = Console(stderr=True)
        with Progress(*columns, console=console, transient=True, redirect_stdout=False) as bar:
            task = bar.add_task(description, total=total if total > 1 else None)
            while not finished.wait(0.1):
                bar.update(task, completed=done)

    def log() -> None:
        while not finished.is_set():
            seconds = time.monotonic() - began
            print(f"{description}: {done / total:.0%} after {seconds:.0f} s", file=sys.stderr)
            finished.wait(LOG_INTERVAL)

    display = threading.Timer(PATIENCE, draw if sys.stderr.isatty() else log)
    display.start()
    try:
        yield advance
    finally:
        display.cancel()
        finished.set()
        display.join()
