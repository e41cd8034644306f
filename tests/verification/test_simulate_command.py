import csv
import io
import json
import os
import signal
import subprocess

import numpy as np
import pytest

import simulation
from verification.cli.main import run

SMALL = {"teacher": "1", "student": "3", "size": "21", "examples": "2e3", "runs": "6", "seed": "1"}


def words(*flags, **changes):
    options = {name: value for name, value in (SMALL | changes).items() if value is not None}
    return ["simulate", *flags, *(f"--{name}={value}" for name, value in options.items())]


@pytest.fixture
def output(capsys):
    def printed(*flags, **changes):
        assert run(words(*flags, **changes)) == 0
        return capsys.readouterr().out

    return printed


def test_json_has_a_row_per_checkpoint_with_the_numbers_of_the_function(output):
    document = json.loads(output(format="json"))
    rows, results = document["rows"], simulation.simulate(**SMALL)
    for column, name in {"error": "error_mean", "disagreement": "disagreement_mean"}.items():
        assert [row[column] for row in rows] == results[name].values.tolist()
    for name in ("examples", "alpha", "error_se", "error_median", "ode_error", "disagreement_high"):
        np.testing.assert_array_equal(np.array([row[name] for row in rows], float), results[name])
    assert (rows[-1]["examples"], rows[-1]["never"]) == (2000, 6)
    assert (rows[0]["tail_mean"], rows[-1]["tail_mean"]) == (None, results.tail_mean)
    assert document["provenance"]["seed"] == 1


def test_a_sweep_labels_each_row_with_its_own_inputs(output):
    text = output("--summary", teacher="3,1", student="1..3, Hebb", size="21,15", format="csv")
    rows = list(csv.DictReader(io.StringIO(text)))
    assert len(rows) == 12
    for row in rows:
        alone = simulation.simulate(**{name: row[name] for name in SMALL}, ode=False)
        assert float(row["tail_mean"]) == alone.tail_mean
        assert float(row["alpha"]) == 2000 / int(row["size"])


@pytest.mark.parametrize(
    ("options", "count"),
    [
        ({"teacher": "4,inf", "flip": "0, 0.1", "noise": "0.3", "start": "0.9"}, 4),
        ({"teacher": None, "weights": "2,1,1,1", "background": "gaussian", "size": "1e9"}, 1),
    ],
)
def test_a_row_repeats_its_inputs(output, options, count):
    text = output("--summary", "--no-ode", student="matched", format="csv", **options)
    lines = text.splitlines()[1:]
    assert len(set(lines)) == count
    for line, row in zip(lines, csv.DictReader(io.StringIO(text)), strict=True):
        inputs = {name: row.get(name) for name in SMALL | options}
        assert output("--summary", "--no-ode", format="csv", **inputs).splitlines()[1:] == [line]


def test_a_narrow_interval_is_shown_with_digits_enough(output):
    line = output("--summary", size="1e9", background="gaussian", start="0.9").splitlines()[-1]
    low, high = line.split("[")[1].split("]")[0].split(",")
    assert float(low) < float(high)


def test_a_drawn_seed_is_printed_and_repeats_the_table(output):
    table = output(seed=None)
    assert output(seed=table.splitlines()[0].split()[-1]) == table


def test_the_table_fits_a_terminal_and_says_what_has_not_converged(output):
    lines = output(student="hebb").splitlines()
    assert len(lines) <= 24
    assert max(map(len, lines)) <= 88
    assert lines[-4].startswith("2000 ")
    assert "not converged" in lines[-1]


def test_an_error_below_float64_is_not_shown_only_as_zero(output):
    assert "log10_error" in output(student="1", size="5", examples="20000")
    assert "log10_error" not in output()


def test_the_adaptive_student_adds_recovered(output):
    rows = json.loads(output(student="adaptive", examples="300", format="json"))["rows"]
    assert (rows[-1]["recovered"], rows[-1]["ode_error"]) == (1, None)


@pytest.mark.parametrize(
    ("teacher", "examples", "words", "columns"),
    [
        ("3", "2000", "dilution 3 (6/6)", (1, 3, 0)),
        ("inf", "2000", "no diluted teacher fits (6/6)", (0, None, 1)),
        ("3", "5", "learning (6/6)", (0, None, 0)),
    ],
)
def test_the_adaptive_student_says_what_it_believes(
    output, tmp_path, teacher, examples, words, columns
):
    given = {"teacher": teacher, "student": "3,adaptive", "examples": examples, "out": tmp_path}
    matched, adaptive = output("--summary", **given).splitlines()[-2:]
    assert (matched.endswith("-"), adaptive.endswith(words)) == (True, True)
    row = json.loads(output("--summary", format="json", **given))["rows"][-1]  # from the folder
    assert (row["confirmed"], row["dilution_median"], row["rejected"]) == columns


def test_each_confirmed_dilution_is_counted_apart(output, monkeypatch):
    learn = simulation.learn_adaptive

    def of_several_minds(*arguments, **options):
        runs = learn(*arguments, **options)
        runs.dilution[:, -1], runs.rejected[:, -1] = [5, 3, 1, 5, np.nan, np.nan], [0] * 5 + [1]
        return runs

    monkeypatch.setattr(simulation, "learn_adaptive", of_several_minds)
    assert output("--summary", student="adaptive", examples="9").endswith(
        "dilution 5 (2/6), dilution 1 (1/6), dilution 3 (1/6), no diluted teacher fits (1/6), "
        "learning (1/6)\n"
    )


def test_a_long_seed_is_text_to_a_spreadsheet_and_still_repeats_the_rows(output):
    seed = 2**100 + 1
    text = output("--summary", seed=seed, format="csv")
    (row,) = csv.DictReader(io.StringIO(text))
    assert (row["seed"].isdigit(), int(row["seed"])) == (False, seed)
    assert output("--summary", seed=row["seed"], format="csv") == text
    assert json.loads(output(seed=seed, format="json"))["rows"][0]["seed"] == seed


def test_the_table_bounds_a_disagreement_of_zero(output):
    assert " 0 (<0.049) " in output(student="1")  # 1 − 0.05^(1/60), for 6 runs of 10 inputs


def test_latex_is_a_table_with_its_inputs_in_a_comment(output):
    lines = output("--summary", student="3,hebb", format="latex").splitlines()
    assert lines[0] == "% teacher 1, size 21, runs 6, seed 1"
    assert lines[-1] == r"\end{tabular}"


@pytest.mark.parametrize("changes", [{"student": "1,hebb"}, {"examples": "1", "runs": "1"}])
def test_plot(output, tmp_path, changes):
    output(plot=tmp_path / "curves.png", **changes)
    assert (tmp_path / "curves.png").read_bytes().startswith(b"\x89PNG")


def test_out_resumes_with_its_own_seed_and_refuses_other_parameters(output, tmp_path):
    assert output(seed=None, out=tmp_path) == output(seed=None, out=tmp_path)
    assert run(words(seed=None, examples="7", out=tmp_path)) == 2


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("teacher", "23"),
        ("student", "4"),
        ("size", "1..1e9"),
        ("examples", "16,000"),
        ("examples", "1e9999"),
        ("runs", "-1"),
        ("target", "0"),
        ("flip", "0.5"),
        ("start", "0.5, 0.9"),
        ("background", "uniform"),
        ("threads", "many"),
        ("plot", "curves.txt"),
    ],
)
def test_bad_input_gets_one_line(capsys, name, value):
    assert run(words(**{name: value})) == 2
    printed = capsys.readouterr()
    assert not printed.out
    (line,) = printed.err.splitlines()
    assert line.startswith(f"twoteachers: {name} ")


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")
def test_ctrl_c_stops_a_run_of_days(program):
    command = [program, *words(examples="1e13")]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            assert process.stderr.readline().startswith("simulate: 0%")
            process.send_signal(signal.SIGINT)
            messages = process.communicate(timeout=120)[1]
        finally:
            process.kill()
    assert process.returncode == 130
    assert "Traceback" not in messages


def test_a_teacher_given_by_its_label_keeps_it(twoteachers):
    line = "simulate --student 3 --size 11 --examples 20 --runs 2 --summary --format json"
    (row,) = twoteachers(line, "--teacher", "3 flip=0.10").rows
    assert row["teacher"] == "3 flip=0.1"
