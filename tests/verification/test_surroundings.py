"""Commands that are interrupted, that fail part of the way, or whose surroundings are awkward."""

import csv
import json
import os
import re
import signal
import subprocess
from importlib import metadata
from pathlib import Path

import pytest
from joblib.externals.loky import process_executor

import numeric
from symbolic.inputs.errors import AccuracyError, InputError
from verification import runner
from verification.cli import lookups

UPSILON = "ref upsilon --m 1..9 --overlap 0.9 --phi 1 --format "


@pytest.fixture
def fail_at(monkeypatch):
    """Make a function of `numeric` raise when one argument has a given value."""

    def arrange(function, failure, **argument):
        real = getattr(numeric, function)

        def failing(**arguments):
            if argument.items() <= arguments.items():
                raise failure
            return real(**arguments)

        monkeypatch.setattr(numeric, function, failing)

    return arrange


@pytest.mark.parametrize("format", ["table", "csv", "latex"])
def test_an_interrupted_list_prints_what_it_has(twoteachers, fail_at, format):
    expected = twoteachers(UPSILON.replace("1..9", "1,3,9") + format).out
    fail_at("upsilon", KeyboardInterrupt, m="5")
    reply = twoteachers(UPSILON + format)
    assert (reply.status, reply.out) == (130, expected)
    assert "3 of 5" in reply.err


@pytest.mark.parametrize(("stop", "kept"), [("3", [1, 5]), ("5", [])])
def test_interrupted_curves_are_marked_incomplete_in_json(twoteachers, fail_at, stop, kept):
    fail_at("curve", KeyboardInterrupt, student=stop)
    reply = twoteachers("curve --teacher 1 --student 1..5 --alpha 1 --format json")
    document = json.loads(reply.out)
    assert (reply.status, document["complete"]) == (130, False)
    assert [row["student"] for row in document["rows"]] == kept


def test_a_real_ctrl_c_keeps_the_rows(program):
    line = "ref drift --teacher 1 --student 3 --overlap 0.5..0.9:0.00001 --format csv"
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([program, *line.split()], text=True, **pipes) as running:
        assert running.stderr.readline().startswith("computing")
        running.send_signal(signal.SIGINT)
        out, err = running.communicate()
    assert (running.returncode, "Traceback" in err) == (130, False)
    rows = list(csv.DictReader(out.splitlines()))
    assert rows[0]["overlap"] == "0.5"
    assert all(float(row["value"]) > 0 for row in rows)


def test_a_row_that_cannot_reach_its_accuracy_costs_no_other(twoteachers, fail_at):
    fail_at("upsilon", AccuracyError("too hard"), m="3")
    reply = twoteachers(UPSILON + "json")
    assert [row["m"] for row in json.loads(reply.out)["rows"]] == [1, 5, 7, 9]
    assert reply.status == 1
    assert "twoteachers: too hard (m 3, overlap 0.9, phi 1)" in reply.err


def test_bad_input_that_is_found_late_keeps_the_rows(twoteachers, fail_at, monkeypatch):
    fail_at("upsilon", InputError("too costly"), m="5")
    monkeypatch.setattr(lookups, "PATIENCE", 0)
    reply = twoteachers(UPSILON + "json")
    assert (reply.status, [row["m"] for row in json.loads(reply.out)["rows"]]) == (2, [1, 3, 9])


@pytest.mark.parametrize("dilutions", ["1..100003", "1..100003,inf", "1..99,oops"])
def test_a_list_that_ends_badly_is_refused_before_the_work(twoteachers, fail_at, dilutions):
    fail_at("upsilon", AssertionError("the work began"), m="1")
    assert "m must" in twoteachers(f"ref upsilon --m {dilutions} --overlap 0.9 --phi 1").refusal


def test_a_plot_that_cannot_be_written_costs_no_rows(twoteachers, tmp_path, monkeypatch):
    def full_disk(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "replace", full_disk)
    reply = twoteachers(UPSILON + "json --plot", tmp_path / "plot.png")
    assert (reply.status, len(json.loads(reply.out)["rows"])) == (2, 5)
    assert "No space left" in reply.err


@pytest.mark.parametrize("line", ["ref coefficient --m 5 --plot a.png", "verify fig-1"])
def test_drawing_with_a_notebooks_backend(program, tmp_path, line):
    notebook = os.environ | {"MPLBACKEND": "module://matplotlib_inline.backend_inline"}
    subprocess.run([program, *line.split()], cwd=tmp_path, env=notebook, check=True)
    assert list(tmp_path.rglob("*.png"))


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="no /dev/full")
@pytest.mark.parametrize(
    "line", ["ref coefficient --m 5", "ref coefficient --m 1001", "explain eq-12", "--help"]
)
def test_output_to_a_full_disk_ends_in_one_line(program, line):
    with Path("/dev/full").open("w") as full:
        done = subprocess.run([program, *line.split()], stdout=full, stderr=subprocess.PIPE)
    (message,) = (note for note in done.stderr.splitlines() if b"% after" not in note)
    assert (done.returncode, b"No space left" in message) == (1, True)


@pytest.mark.parametrize("line", ["explain eq-12", "errata", "ref upsilon --help"])
def test_output_to_a_cp1252_pipe(program, line):
    windows = os.environ | {"PYTHONIOENCODING": "cp1252"}
    done = subprocess.run([program, *line.split()], env=windows, capture_output=True, check=True)
    assert re.search(r"\(\d+\)", done.stdout.decode("cp1252"))


def test_the_version(twoteachers):
    assert twoteachers("--version").out == f"twoteachers {metadata.version('twoteachers')}\n"


@pytest.mark.parametrize(
    "line",
    [
        "ref disagreement --teacher 3 --overlap 0.5",
        "curve --teacher 3 --student 3 --alpha 1",
        "simulate --teacher 3 --student hebb --size 5 --examples 9 --runs 2",
    ],
)
def test_json_says_what_made_it(twoteachers, line):
    made_by = json.loads(twoteachers(f"{line} --format json").out)["provenance"]
    assert made_by["version"] == metadata.version("twoteachers")
    assert made_by["command"] == f"twoteachers {line} --format json"
    assert "3" in str(made_by["arguments"]["teacher"])


def test_loky_still_has_the_limit_that_our_workers_lift(monkeypatch):
    """It is private, so a new release may rename it, and restart our workers again."""
    monkeypatch.setattr(process_executor, "_MAX_MEMORY_LEAK_SIZE", 0)  # raises if there is none
    runner._let_the_worker_grow()
    assert process_executor._MAX_MEMORY_LEAK_SIZE > 2**40
