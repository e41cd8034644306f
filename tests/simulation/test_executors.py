"""Where the parts run changes no number. Every cluster here is our own, on loopback."""

import multiprocessing
import os
import signal
import socket
import subprocess
import sys
import time
from concurrent.futures import Future, ProcessPoolExecutor, ThreadPoolExecutor
from unittest.mock import Mock

import pytest
import xarray as xr

from simulation import sweep
from simulation.sweeps import scheduling
from symbolic.inputs.errors import InputError

SMALL = {"teacher": 1, "student": [1, 3, "hebb"], "size": 21, "examples": 300, "runs": 20}
SMALL |= {"seed": 1, "ode": False}


def processes():
    return ProcessPoolExecutor(1, mp_context=multiprocessing.get_context("spawn"))


@pytest.mark.parametrize("pool", [ThreadPoolExecutor, processes])
def test_an_executor_gives_the_same_numbers(pool):
    told = []
    with pool() as executor:
        executor.submit = Mock(wraps=executor.submit)
        results = sweep(**SMALL, executor=executor, progress=told.append)
    xr.testing.assert_identical(results, sweep(**SMALL))
    assert (executor.submit.call_count, sum(told)) == (3, 3 * 20 * 300)


def test_an_interruption_cancels_the_waiting_parts_and_keeps_the_finished(tmp_path):
    futures = []

    class OnlyOneStarts(ThreadPoolExecutor):
        def submit(self, *task):
            futures.append(Future() if futures else super().submit(*task))
            return futures[-1]

    def interrupt(_):
        raise KeyboardInterrupt

    with OnlyOneStarts() as executor, pytest.raises(KeyboardInterrupt):
        sweep(**SMALL, executor=executor, progress=interrupt, out=tmp_path)
    assert [future.cancelled() for future in futures] == [False, True, True]
    assert len(list(tmp_path.glob("parts/*"))) == 1


@pytest.fixture
def distributed():
    return pytest.importorskip("distributed")


def local_cluster(distributed, **options):
    return distributed.LocalCluster(
        host="127.0.0.1", dashboard_address="127.0.0.1:0", threads_per_worker=1, **options
    )


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")
def test_dask_survives_a_worker_killed_part_way(distributed, tmp_path):
    teachers = [1, "4 flip=0.1", "weights=2,1,1,1", "inf noise=0.3"]
    arguments, out = SMALL | {"teacher": teachers, "student": [3, "matched"]}, tmp_path / "out"
    killed = tmp_path / "killed"

    class KillAtSecondPart(distributed.WorkerPlugin):
        """Timed from inside the worker, so that the sweep cannot outrun it. It strikes once."""

        begun = 0

        def transition(self, key, start, finish, **_):
            self.begun += finish == "executing"
            if self.begun == 2 and not killed.exists():
                killed.touch()
                os.kill(os.getpid(), signal.SIGKILL)

    with local_cluster(distributed, n_workers=2) as cluster, distributed.Client(cluster) as client:
        client.register_plugin(KillAtSecondPart())
        sweep(**arguments | {"runs": 12}, scheduler=cluster.scheduler_address, out=out)
        results = sweep(**arguments, scheduler=cluster.scheduler_address, out=out)  # extends it
    assert killed.exists()
    xr.testing.assert_identical(results, sweep(**arguments))
    xr.testing.assert_identical(results, sweep(**arguments, out=out))


def test_a_dask_client_is_an_executor(distributed):
    with local_cluster(distributed, n_workers=1) as cluster, distributed.Client(cluster) as client:
        xr.testing.assert_identical(sweep(**SMALL, executor=client), sweep(**SMALL))
        assert client.status == "running"
        assert cluster.scheduler.n_tasks == 3


def test_a_lost_scheduler_is_named(distributed):
    with local_cluster(distributed, n_workers=0) as cluster, ThreadPoolExecutor() as thread:
        waiting = thread.submit(sweep, **SMALL, scheduler=cluster.scheduler_address)
        while len(cluster.scheduler.tasks) < 3 and not waiting.done():
            time.sleep(0.01)
        cluster.close()
        with pytest.raises(InputError, match="scheduler gave up"):
            waiting.result()


@pytest.mark.usefixtures("distributed")
def test_a_scheduler_that_does_not_answer_is_named(monkeypatch):
    monkeypatch.setattr(scheduling, "CONNECT_SECONDS", 0.2)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))  # held, but not listening
        with pytest.raises(InputError, match="running Dask scheduler"):
            sweep(**SMALL, scheduler=f"tcp://127.0.0.1:{ours.getsockname()[1]}")


def test_the_missing_extra_is_named():
    script = (
        "import sys, simulation; sys.modules['distributed'] = None;"
        "simulation.sweep(1, 3, 11, 10, 2, scheduler='unused')"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert "InputError: scheduler needs Dask" in done.stderr


def test_there_is_one_place_to_run():
    with ThreadPoolExecutor() as executor, pytest.raises(InputError, match="only one"):
        sweep(**SMALL, executor=executor, scheduler="unused")
