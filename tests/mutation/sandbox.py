"""Running a job on a scratch copy of the project, in a process that may hang, swell or crash."""

import json
import multiprocessing
import os
import resource
import shutil
import signal
import sys
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path

from tests.mutation.mutants import LAYERS

MAX_BYTES = 4 * 2**30
MAX_WAIT = 3600
"""Seconds on the clock, for a deadlock. Jobs limit their own processor time, with `allow`."""

# Each job is forked from a process that has imported the libraries, and none of our code.
_PROCESSES = multiprocessing.get_context("forkserver")
_PROCESSES.set_forkserver_preload(
    [
        *("flint", "gmpy2", "joblib", "numba", "sympy", "xarray", "tests.mutation.jobs"),
        *("scipy.integrate", "scipy.interpolate", "scipy.optimize", "scipy.stats"),
    ]
)


@contextmanager
def scratch_copy(root):
    """It keeps the files' times, and so the compiled caches of all that is left unchanged."""
    with tempfile.TemporaryDirectory(prefix="mutation-") as folder:
        skipped = shutil.ignore_patterns(".*", "build", "dist")
        yield Path(shutil.copytree(root, Path(folder, "project"), ignore=skipped)).resolve()


def run(root, job, *arguments):
    """Call `job(note, *arguments)` on the code in `root`. Returns its notes and its exit code."""
    with tempfile.NamedTemporaryFile("r") as journal:
        process = _PROCESSES.Process(target=_work, args=(root, journal.name, job, arguments))
        process.start()
        try:
            process.join(MAX_WAIT)
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.join()
        return [json.loads(line) for line in journal], process.exitcode


def allow(seconds):
    """End this process after so much more processor time, even inside compiled code."""
    signal.setitimer(signal.ITIMER_PROF, seconds)


def _work(root, journal, job, arguments):
    os.setsid()  # so that whatever the job starts ends with it
    resource.setrlimit(resource.RLIMIT_DATA, (MAX_BYTES, MAX_BYTES))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    if early := sys.modules.keys() & LAYERS:
        raise RuntimeError(f"{early} came from the checkout, so no mutant there would be seen")
    os.chdir(root)
    sys.path.insert(0, str(root))
    os.environ["PYTHONPATH"] = str(root)
    with open(journal, "w") as file:
        job(lambda **fields: print(json.dumps(fields), file=file, flush=True), *arguments)
