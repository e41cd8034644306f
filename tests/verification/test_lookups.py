"""`ref` and `curve`: values, formats, and input as people type it."""

import csv
import json
import os
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import gmpy2
import mpmath
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

import numeric
from symbolic.inputs.arguments import exact
from verification.cli.numerals import outward, significant

REFERENCE = json.loads((Path(__file__).parents[1] / "data" / "reference-values.json").read_bytes())


def options(case, *names):
    return " ".join(f"--{name} {case[name]}" for name in names) + " --digits 50 --format json"


@pytest.mark.parametrize("case", REFERENCE["fixed_point"], ids="{0[teacher]}-{0[student]}".format)
def test_fixed_points_print_every_reference_digit(twoteachers, case):
    (row,) = twoteachers("ref fixed-point " + options(case, "teacher", "student")).rows
    for name in ("teacher", "student", "overlap", "error", "later_fixed_points"):
        assert row[name] == case[name]
    assert float(f"{float(row['disagreement']):.6g}") == case["disagreement"]


@pytest.mark.parametrize(
    ("command", "case"),
    [(command, case) for command in ("upsilon", "integral") for case in REFERENCE[command]],
)
def test_values_print_every_reference_digit(twoteachers, command, case):
    (row,) = twoteachers(f"ref {command} " + options(case, *case.keys() - {"value"})).rows
    assert Fraction(row["value"]) == Fraction(case["value"])


@pytest.mark.parametrize(
    ("line", "values"),
    [
        ("coefficient --m 5", ["45/64", "5/32", "9/64"]),
        ("coefficient --m 2..5 --n 1", ["1/4", "5/32"]),
        ("sensitivity --m 3 --p 0..1:1/2", ["0", "1/2", "1"]),
        ("sensitivity --m 1,3", ["p", "3/2*p - 3/2*p**2 + p**3"]),
        ("sensitivity --m inf --p 1/4 --digits 5", ["0.33333"]),
        ("sensitivity --m 1 --size 51 --flips 3", ["1/17"]),
        ("amplitude --m 1 --overlap 0.5 --phi -2 --digits 3", ["4.00"]),
        ("upsilon --m 9 --overlap 1 --phi 5/3", ["0"]),
    ],
)
def test_values_known_by_hand(twoteachers, line, values):
    assert [row["value"] for row in twoteachers(f"ref {line} --format json").rows] == values


def test_the_papers_estimates_stand_beside_the_values(twoteachers):
    odd, sphere = twoteachers(
        "ref integral --teacher 1,inf --m1 3 --m2 3 --overlap 0.9 --format json"
    ).rows
    offset = 1 / sympy.sqrt(3) - 1
    assert odd["eq21"] == str((1 - sympy.Rational(81, 100) * (1 - offset**2)).evalf(30))
    assert sphere["eq21"] is None
    (row,) = twoteachers("ref fixed-point --teacher 1 --student 3 --certify --format json").rows
    assert row["eq23_error"] == str((sympy.atan(-offset) / sympy.pi).evalf(30))
    assert Fraction(row["lower"]) <= Fraction(row["overlap"]) <= Fraction(row["upper"])


def test_a_number_of_many_thousand_digits_is_printed_in_full(twoteachers):
    value = twoteachers("ref coefficient --m 100001 --n 0").out.split()[-1]
    above, below = map(mpmath.mpf, (part[:30] + f"e{len(part)}" for part in value.split("/")))
    assert len(value) > 120_000
    assert abs(above / below - 2 / mpmath.pi) < 1e-5


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        ("--m '1, 3, 5' --phi 1", "--m 1..5 --phi 1"),
        ("--m 1,3, --phi ' 1 '", "--m 1,3 --phi 1"),
        ("--m ∞,Inf --phi −2", "--m inf,inf --phi -2"),
        ("--m 1_001 --phi 2.5e-1", "--m 1001 --phi 0.25"),
        ("--m 3 --phi '0, 5'", "--m 3 --phi 0..5:5"),
    ],
)
def test_input_as_people_type_it(twoteachers, typed, clean):
    command = "ref upsilon --overlap 0.9 --format json "
    assert twoteachers(command + typed).rows == twoteachers(command + clean).rows


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("ref upsilon --m 9 --overlap 0,99 --phi 1", "overlap seems to have a decimal comma"),
        ("curve --teacher 1 --student 1 --alpha 16,000", "thousands separator"),
        ("ref upsilon --m 9 --overlap 0.9 --phi 1e999999999", "phi is too large"),
        ("ref upsilon --m 1..1999999999 --overlap 0.9 --phi 1", "m has more than 100,000"),
        ("ref upsilon --m 1..100003 --overlap 0.9 --phi 1", "from 1 to 100,001"),
        ("ref upsilon --m 1..999 --overlap 0.9 --phi 1..999", "m × phi has more than"),
        ("ref upsilon --m 5..1 --overlap 0.9 --phi 1", "empty range"),
        ("ref upsilon --m 1 --overlap 0.1..0.9 --phi 1", "needs a step"),
        ("ref upsilon --m 1 --overlap 0.9", "--phi"),
        ("ref upsilon --m 1 --overlap 0.9 --phi 1 --format xml", "--format"),
        ("ref upsilon --m 1 --overlap 0.9 --phi 1,2 --plot a.doc", "plot must be"),
        ("ref upsilon --m 1 --overlap 0.9 --phi 1 --plot a.png", "plot needs several points"),
        ("ref coefficient --m 1..10001", "digits in all"),
        ("ref sensitivity --m 5 --size 51", "size and flips go together"),
        ("simulate --teacher 53 --student 1 --size 51 --examples 10", "teacher"),
        ("verify eq-40", "id eq-40 is unknown"),
    ],
)
def test_bad_input_gets_one_line(twoteachers, line, words):
    assert words in twoteachers(line).refusal


@pytest.mark.parametrize(
    "arguments", [("4", "0.5", "1"), ("-1", "0.5", "1"), ("3", "1.5", "1"), ("3", "0.5", "NaN")]
)
def test_python_refuses_in_the_same_words(twoteachers, arguments):
    with pytest.raises(ValueError, match="must") as raised:
        numeric.upsilon(*arguments)
    line = "ref upsilon --m {} --overlap {} --phi {}".format(*arguments)
    assert twoteachers(line).refusal == f"twoteachers: {raised.value}"


def test_every_format_holds_the_same_rows(twoteachers):
    command = "curve --teacher 1 --student 9,Hebb --alpha 1,4 --format "
    rows = twoteachers(command + "json").rows
    assert [(row["student"], row["alpha"]) for row in rows] == [
        (student, alpha) for student in (9, "hebb") for alpha in (1, 4)
    ]
    assert rows[2]["error"] == pytest.approx(0.25, rel=1e-14)
    parsed = list(csv.DictReader(twoteachers(command + "csv").out.splitlines()))
    assert parsed == [{key: str(value) for key, value in row.items()} for row in rows]
    assert "0.22349856" in twoteachers(command + "table").out.split()
    latex = twoteachers(command + "latex").out
    assert "$0.22349856$" in latex
    assert r"log10\_error" in latex


@pytest.mark.parametrize(
    "line",
    [
        "ref coefficient --m 21",
        "ref sensitivity --m 3,inf --p 0..1:0.1",
        "ref upsilon --m 1 --overlap 0.5 --phi 0,1,1e400/3",
        "ref fixed-point --teacher 1 --student 1..7,hebb",
        "curve --teacher 1 --student 1,9 --alpha 0..20",
    ],
)
def test_plots(twoteachers, tmp_path, line):
    assert twoteachers(line, "--plot", tmp_path / "plot.png").status == 0
    assert (tmp_path / "plot.png").read_bytes().startswith(b"\x89PNG")


@given(st.floats(allow_nan=False, allow_infinity=False), st.integers(1, 40))
def test_printing_rounds_values_to_nearest_and_bounds_outward(number, digits):
    value = mpmath.mpf(number)
    bounds = outward(numeric.certified.Enclosure(value, value), digits)
    lower, upper = (exact("bound", bound) for bound in bounds.values())
    nearest, unit = (
        exact("value", significant(value, digits)),
        abs(Fraction(number)) * 10 / 10**digits,
    )
    assert lower <= Fraction(number) <= upper <= lower + 2 * unit
    assert abs(nearest - Fraction(number)) <= unit / 2


def test_an_exponent_longer_than_python_prints(twoteachers):
    """For large x = Rφ/√v, Υ(m = ∞) is √v N(x | 0, 1)."""
    line = "ref upsilon --m inf --overlap 0.6 --phi 1e2200 --digits 12 --certify --format json"
    (row,) = twoteachers(line).rows
    with mpmath.workdps(4500):
        height = mpmath.mpf("0.8") / mpmath.sqrt(2 * mpmath.pi)
        decades = mpmath.log10(height) - 9 * mpmath.mpf(10) ** 4400 / 32 / mpmath.ln10
        exponent, mantissa = gmpy2.mpz(int(mpmath.floor(decades))), 10 ** mpmath.frac(decades)
    figures, powers = zip(
        *(row[name].split("e") for name in ("lower", "value", "upper")), strict=True
    )
    assert set(powers) == {str(exponent)}
    assert figures[1] == f"{float(mantissa):.11f}"
    assert float(figures[0]) < mantissa < float(figures[2])


@pytest.mark.parametrize("line", ["upsilon --m 9 --overlap 0.99 --phi 0.5", "coefficient --m 5"])
def test_a_simple_lookup_imports_nothing_heavy(program, line):
    command = [sys.executable, "-X", "importtime", program, "ref", *line.split()]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    imported = {entry.rsplit("|")[-1].strip() for entry in log.splitlines()}
    assert "typer" in imported
    assert not imported & {"sympy", "scipy", "numba", "matplotlib", "numpy", "xarray"}


@pytest.mark.parametrize("line", ["ref coefficient --m 1001", "explain eq-12", "errata", "--help"])
def test_a_hostile_shell(program, tmp_path, line):
    """An ASCII locale, an odd folder that holds the user's own modules, and a pipe that closes."""
    folder = tmp_path / "mes données"
    folder.mkdir()
    for name in ("simulation", "numeric", "symbolic", "verification"):
        (folder / f"{name}.py").write_text("raise SystemExit('the wrong module')")
    ascii_only = {"LC_ALL": "C", "LANG": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    done = subprocess.run(
        ["sh", "-c", f'"$0" {line} | head -n 1', program],
        cwd=folder,
        env=os.environ | ascii_only,
        capture_output=True,
        text=True,
    )
    assert len(done.stdout.splitlines()) == 1
    assert [note for note in done.stderr.splitlines() if "% after" not in note] == []
