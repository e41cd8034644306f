"""Results in one's own work: lists of arguments, pandas, printing, pickling."""

import copy
import dataclasses
import itertools
import pickle

import mpmath
import numpy as np
import pytest
import sympy

import numeric
import simulation
import symbolic
import verification
from symbolic import InputError, Teacher

LOOKUPS = [
    (numeric.density, {"m": 3, "overlap": "0.9", "phi": [0, 1]}),
    (numeric.upsilon, {"m": (3, "inf"), "overlap": "0.9", "phi": 1}),
    (numeric.amplitude, {"m": 3, "overlap": np.array([0.5, 0.9]), "phi": 1}),
    (numeric.integral, {"teacher": 1, "m1": range(1, 4, 2), "m2": 3, "overlap": "0.9"}),
    (numeric.drift, {"teacher": [1, Teacher(2, flip=0.1)], "student": 3, "overlap": "0.9"}),
    (numeric.error, {"overlap": [0, 1]}),
    (numeric.disagreement, {"teacher": [1, 3], "overlap": "0.9"}),
    (numeric.sensitivity_limit, {"p": ["1/3", 1]}),
    (symbolic.coefficient, {"m": 5, "n": [0, 1]}),
    (symbolic.sensitivity, {"m": [3, 5], "p": "1/10"}),
    (symbolic.finite_sensitivity, {"m": 3, "size": [9, 11], "flips": 2}),
    (symbolic.is_resonant, {"teacher": 1, "student": [7, 9]}),
]


@pytest.mark.parametrize(("lookup", "arguments"), LOOKUPS, ids=lambda x: getattr(x, "__name__", ""))
def test_a_list_gives_what_its_members_give(lookup, arguments):
    table = lookup(**arguments).to_pandas()
    assert list(table.columns) == [*arguments, "value"]
    assert table.value.nunique() == 2
    for row in table.to_dict("records"):
        value = row.pop("value")
        assert lookup(**row) == value


def test_named_results_become_columns():
    points = numeric.fixed_point(1, range(3, 10, 2), digits=8).to_pandas()
    assert points.error.tolist() == [
        numeric.fixed_point(1, m, digits=8).error for m in (3, 5, 7, 9)
    ]
    assert [row["student"] for row in numeric.roots(1, [9, 45, 3], digits=5)] == [45, 45, 45, 3]
    states = numeric.collapsed_state(1, [5, 13], digits=4).to_pandas(floats=True)
    assert states.error.isna().tolist() == [False, True]
    bounds = numeric.certified.fixed_point(1, [3, 5], digits=8).to_pandas()
    assert (bounds.lower < bounds.upper).all()
    assert list(numeric.estimates(1, [33], digits=4)[0])[:3] == ["teacher", "student", "error"]


def test_curves_have_a_row_for_each_alpha():
    table = numeric.curve([1, 3], ["hebb", 9], [1, 4, 16]).to_pandas()
    assert len(table) == 12
    alone = numeric.curve(3, 9, [1, 4, 16])
    assert table.query("teacher == 3 and student == 9").error.tolist() == pytest.approx(alone.error)
    assert alone.to_pandas().alpha.tolist() == [1, 4, 16]


def test_a_table_keeps_every_digit_unless_floats_are_asked_for():
    rows = numeric.disagreement([1, 3], "0.9999")
    assert 0 < rows.to_pandas().value[0] < mpmath.mpf("1e-1000")
    assert rows.to_pandas(floats=True).value.dtype == np.float64


def test_an_endless_list_is_refused():
    with pytest.raises(InputError, match="more than 100,000"):
        numeric.upsilon(itertools.count(1, 2), 0.5, 0)


def test_results_print_briefly_and_names_stay_text():
    rule = numeric.Rule(sympy.S.One, name="<b>mine</b>")
    rows = numeric.drift(1, [rule, "hebb"], np.linspace(0, 0.5, 3), digits=5)
    assert "<b>" not in rows._repr_html_()
    results = [
        rows,
        numeric.curve(1, 3, np.arange(500)),
        symbolic.coefficient(10_001, range(100)),
        simulation.learn(1, 3, 11, range(1, 30), range(20), 0),
        verification.verify(["eq-42"]),
    ]
    assert [result for result in results if len(repr(result)) > 1500] == []


@pytest.mark.parametrize("carry", [copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))])
def test_digits_survive_a_library_that_rounds_its_copies(carry, monkeypatch):
    """mpmath 1.4 rebuilds a number at the caller's precision, as is patched in here."""
    monkeypatch.setattr(mpmath.mpf, "__reduce__", lambda x: (float, (str(x),)), raising=False)
    point, bounds = numeric.fixed_point(1, 3, digits=60), numeric.certified.upsilon(3, 0.5, 1)
    assert carry(point.error + 0) != point.error
    assert (carry(point), carry(bounds)) == (point, bounds)
    assert dataclasses.asdict(point)["error"] == point.error
