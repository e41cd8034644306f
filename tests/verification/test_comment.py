"""The Comment and the errata table, compiled by a real LaTeX."""

import re
import shutil
import subprocess

import pytest

import verification
from verification.causes import by_cause
from verification.exhibits import COLUMN
from verification.report import markup

pytestmark = [
    pytest.mark.skipif(not shutil.which("pdflatex"), reason="no pdflatex on the PATH"),
    pytest.mark.xdist_group("report"),
]

FAULT = re.compile(
    r"^(?:Overfull|Missing character|.*undefined|.*Float too large|!).*", re.M | re.I
)


def typeset(folder, name, passes=1):
    """The log of the last pass."""
    command = ["pdflatex", "-interaction=nonstopmode", "-no-shell-escape", name]
    for _ in range(passes):
        subprocess.run(command, cwd=folder, capture_output=True)
    return (folder / f"{name}.log").read_text("latin-1")


def comment_log(folder):
    typeset(folder, "comment")
    subprocess.run(["bibtex", "comment"], cwd=folder, capture_output=True, check=True)
    return typeset(folder, "comment", passes=2)


def article_log(folder, body):
    preamble = r"\documentclass{article}\usepackage{amsmath,amssymb}\begin{document}"
    (folder / "article.tex").write_text(f"{preamble}\n{body}\n\\end{{document}}")
    return typeset(folder, "article")


def output_of(*command):
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def test_the_comment_compiles_cleanly_to_a_few_pages(report, tmp_path):
    shutil.copytree(report, tmp_path, dirs_exist_ok=True)
    log = comment_log(tmp_path)
    assert FAULT.findall(log) == []
    assert 3 <= int(re.search(r"comment\.pdf \((\d+) pages", log)[1]) <= 7
    assert "Type 3" not in output_of("pdffonts", tmp_path / "comment.pdf")


def test_the_comment_takes_its_matter_from_the_claims(report, recorded):
    comment = (report / "comment.tex").read_text("ascii")
    assert comment.count(r"\includegraphics") in (2, 3)
    assert verification.errata("latex") in comment
    for cause in by_cause():
        found = recorded[cause.origin.id]
        assert markup.latex((found["caveat"] or found["printed"])["detail"]) in comment
    assert markup.latex(recorded["eq-23"]["caveat"]["detail"]) in comment


@pytest.mark.parametrize("id", ["eq-13", "eq-33"])
def test_the_comment_of_a_partial_run_says_only_what_was_checked(tmp_path, id):
    verification.write_report(verification.verify([id]), tmp_path)
    assert FAULT.findall(comment_log(tmp_path)) == []
    assert "stands" not in (tmp_path / "comment.tex").read_text()


def test_the_errata_table_stands_alone(twoteachers, tmp_path):
    assert FAULT.findall(article_log(tmp_path, twoteachers("errata --format latex").out)) == []


def test_latex_knows_every_formula_and_symbol_of_the_claims(recorded, tmp_path):
    texts = []
    for claim in recorded.values():
        texts += [claim[key] for key in ("title", "statement", "remedy", "consequence", "scope")]
        texts += [claim[key]["detail"] for key in ("printed", "corrected", "caveat") if claim[key]]
    log = article_log(tmp_path, "\n\n".join(map(markup.latex, filter(None, texts))))
    assert [fault for fault in FAULT.findall(log) if not fault.startswith("Overfull")] == []


@pytest.mark.parametrize("body", [r"\nonsense", r"\ref{nowhere}", r"\mbox{" + "wide " * 40 + "}"])
def test_a_fault_would_be_noticed(tmp_path, body):
    assert FAULT.findall(article_log(tmp_path, body))


def test_figures_are_vector_a_column_wide_and_free_of_type_3_fonts(report):
    figures = list((report / "figures").glob("*.pdf"))
    assert len(figures) > 10
    for path in figures:
        assert "Type 3" not in output_of("pdffonts", path)
        assert b"/Subtype /Image" not in path.read_bytes()
        points = float(re.search(r"Page size: +([\d.]+)", output_of("pdfinfo", path))[1])
        assert points == pytest.approx(72 * COLUMN), path.name
