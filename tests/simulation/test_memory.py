"""A sweep takes little more memory than its results."""

import os
import tracemalloc
from contextlib import redirect_stdout

import pytest

from simulation import sweep
from simulation.statistics import summaries
from simulation.sweeps import scheduling
from verification.cli.main import run


def peak(work):
    work()  # imports and compiles
    tracemalloc.start()
    try:
        return work(), tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("stored", [False, True])
def test_many_runs(monkeypatch, tmp_path, stored):
    monkeypatch.setattr(scheduling, "PART_VALUES", 50_000)
    monkeypatch.setattr(summaries, "BLOCK_VALUES", 10_000)
    out = tmp_path if stored else None
    results, used = peak(lambda: sweep(1, 3, 5, 100, 5000, seed=0, ode=False, out=out))
    assert results.nbytes < used < 1.25 * results.nbytes


@pytest.mark.parametrize("format", ["csv", "json"])
def test_many_combinations_are_printed_row_by_row(format):
    words = "simulate --teacher 1 --student 3 --size 1..60 --examples 100 --runs 2 --no-ode"
    with open(os.devnull, "w") as nowhere, redirect_stdout(nowhere):
        status, used = peak(lambda: run([*words.split(), "--threads=1", f"--format={format}"]))
    assert status == 0
    assert used < 800 * 60 * 57  # bytes for each row, which as a dict would take more
