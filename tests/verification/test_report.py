"""The files that `verify` writes, and what it does to those already there."""

import csv
import json
import os
import re
import shutil
import signal
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

import verification
from verification import catalogue, runner
from verification.report import markup


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.xdist_group("report")
@pytest.mark.parametrize("number", [1, 2, 3, 4])
def test_each_figure_comes_as_png_pdf_and_data(report, number):
    stem = report / "figures" / f"figure-{number}"
    assert stem.with_suffix(".png").read_bytes().startswith(b"\x89PNG")
    assert stem.with_suffix(".pdf").read_bytes().startswith(b"%PDF")
    assert len(list(csv.DictReader(stem.with_suffix(".csv").read_text("utf-8").splitlines()))) > 20
    assert f"(figures/{stem.name}.png)" in (report / "report.md").read_text("utf-8")


def test_the_record_has_the_promised_shape(twoteachers, tmp_path):
    assert twoteachers("verify EQ-12, --seed 7 --out", tmp_path).status == 0
    record = json.loads((tmp_path / "report.json").read_bytes())
    assert (record["format"], record["provenance"]["seed"]) == (1, 7)
    assert "sympy" in record["provenance"]["libraries"]
    (claim,) = record["claims"]
    assert (claim["id"], claim["verdict"], claim["passed"]) == ("eq-12", "misprint", True)
    assert claim["seconds"] > 0
    assert (claim["printed"]["agrees"], claim["corrected"]["agrees"]) == (False, True)


def test_a_crash_is_reported_and_the_other_claims_still_run(twoteachers, tmp_path, monkeypatch):
    def crash(*_):
        raise RuntimeError("<script>$\\nonsense$")

    real = catalogue.claims_of
    monkeypatch.setattr(
        runner.catalogue,
        "claims_of",
        lambda module: [replace(c, check=crash) if c.id == "eq-12" else c for c in real(module)],
    )
    reply = twoteachers("verify eq-12 eq-13 --out", tmp_path)
    assert reply.status == 1
    assert "FAILED eq-12: The check crashed: RuntimeError" in reply.out
    claims = json.loads((tmp_path / "report.json").read_bytes())["claims"]
    assert [claim["verdict"] for claim in claims] == ["undecided", "misprint"]
    assert "RuntimeError: &lt;script&gt;" in (tmp_path / "index.html").read_text("utf-8")


def test_somebody_elses_report_is_not_overwritten(twoteachers, tmp_path):
    (tmp_path / "report.md").write_text("my thesis")
    assert "out holds a file report.md" in twoteachers("verify eq-12 --out", tmp_path).refusal
    assert contents(tmp_path) == {tmp_path / "report.md": b"my thesis"}


@pytest.fixture(scope="module")
def with_a_figure():
    return verification.verify(["fig-1"])


@pytest.mark.parametrize(
    "name", ["index.html", "report.json", "comment.tex", "figures/figure-1.png"]
)
@pytest.mark.parametrize("earlier", [None, "eq-12", "fig-1"])
def test_only_what_we_wrote_is_replaced(with_a_figure, tmp_path, earlier, name):
    if earlier:
        audit = with_a_figure if earlier == "fig-1" else verification.verify([earlier])
        verification.write_report(audit, tmp_path)
    (tmp_path / "figures").mkdir(exist_ok=True)
    (tmp_path / name).write_text("my own")
    before = contents(tmp_path)
    with pytest.raises(ValueError, match="did not write"):
        verification.write_report(with_a_figure, tmp_path)
    assert contents(tmp_path) == before


def test_figures_stay_ours_through_a_run_without_them(with_a_figure, tmp_path):
    (tmp_path / "notes.txt").write_text("my own")
    for audit in (with_a_figure, verification.verify(["eq-12"]), with_a_figure):
        verification.write_report(audit, tmp_path)
    assert "verify fig-1" in (tmp_path / "report.md").read_text("utf-8")
    assert (tmp_path / "notes.txt").read_text() == "my own"


def test_a_report_of_the_first_release_is_replaced_but_not_a_page_put_there(
    with_a_figure, tmp_path
):
    shutil.copytree(Path(__file__).parents[1] / "data" / "report-format-1", tmp_path / "a")
    (tmp_path / "a" / "figures").mkdir()
    (tmp_path / "a" / "figures" / "figure-1.png").write_text("named in the record")
    shutil.copytree(tmp_path / "a", tmp_path / "b")
    verification.write_report(with_a_figure, tmp_path / "a")
    assert (tmp_path / "a" / "figures" / "figure-1.png").read_bytes().startswith(b"\x89PNG")
    (tmp_path / "b" / "index.html").write_text("my own")
    with pytest.raises(ValueError, match=r"holds a file index\.html"):
        verification.write_report(with_a_figure, tmp_path / "b")


def test_an_unwritable_folder_is_refused_before_the_work(twoteachers, tmp_path):
    (tmp_path / "file").touch()
    assert "out cannot be written" in twoteachers("verify --out", tmp_path / "file" / "x").refusal


def test_an_interrupted_verify_leaves_the_previous_report_whole(twoteachers, program, tmp_path):
    twoteachers("verify eq-12 --out", tmp_path)
    before = contents(tmp_path)
    command = [program, "verify", "--out", tmp_path]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, process_group=0) as running:
        next(line for line in running.stderr if line.startswith("verify") and " 0%" not in line)
        os.killpg(running.pid, signal.SIGINT)  # as Ctrl-C does: the workers get it too
        assert "Traceback" not in running.stderr.read()
    assert running.returncode == 130
    assert contents(tmp_path) == before


def test_an_interruption_while_files_move_finishes_the_move(tmp_path, monkeypatch):
    verification.write_report(verification.verify(["eq-12"]), tmp_path)
    move, calls = os.replace, []

    def interrupted(source, target):
        calls.append(target)
        if len(calls) == 2:
            raise KeyboardInterrupt
        move(source, target)

    audit = verification.verify(["eq-33"])
    monkeypatch.setattr(os, "replace", interrupted)
    with pytest.raises(KeyboardInterrupt):
        verification.write_report(audit, tmp_path)
    assert [b"verify eq-33" in text for text in contents(tmp_path).values()].count(True) == 3


def test_explain_shows_the_counter_example_the_correction_and_the_proof(twoteachers):
    assert all(
        word in twoteachers("explain eq-12").out
        for word in ("misprint", "Counter-example", "Write instead", "Rejects", "Rerun")
    )
    assert "Axioms" in twoteachers("explain eq-33").out
    assert len(twoteachers("explain").out.splitlines()) == len(catalogue.claims())
    assert "did you mean eq-12?" in twoteachers("explain eq12").refusal


def test_explain_loads_one_module_of_claims_and_draws_nothing(program):
    command = [sys.executable, "-v", program, "explain", "fig-1"]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    imported = set(re.findall(r"^import '([\w.]+)'", log, re.M))
    assert len(imported & catalogue.modules().keys()) == 1
    assert not imported & {"matplotlib", "jinja2", "joblib"}


def test_the_terminal_and_the_record_give_the_errata_by_cause(twoteachers, tmp_path):
    assert ": eq-12, eq-13\n" in twoteachers("verify eq-13 eq-12 --out", tmp_path).out
    claims = json.loads((tmp_path / "report.json").read_bytes())["claims"]
    assert [claim["cause"] for claim in claims] == ["eq-12", "eq-12"]


def test_text_stays_text_in_every_markup():
    text = r"<b>a|b</b> & `<i>` $\text{<u>} x^{n+1}/\frac{a+b}{2}$"
    assert not any(tag in markup.html(text) for tag in ("<b>", "<i>", "<u>"))
    assert markup.markdown(text).startswith(r"\<b>a\|b\</b>")
    assert markup.plain(text).endswith("x^{n+1}/ (a+b)/2")
