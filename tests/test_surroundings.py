"""The Python functions under the settings and argument types that a caller may bring."""

import subprocess
import sys

import numpy as np
import pytest
import xarray as xr

import numeric
import simulation
import symbolic
import verification
from numeric.lattice.drift_profile import drift_profile
from numeric.lattice.float_posterior import levels

UNDERFLOWING = {
    "upsilon": lambda: numeric.arrays.upsilon(10_001, [0.5, 1], [40, 1e-300]),
    "density": lambda: numeric.arrays.density(9, [0.9999, 1], 50),
    "integral": lambda: numeric.arrays.integral(3, "inf", 5, [1e-200, 0.99999]),
    "drift": lambda: numeric.arrays.drift(1001, "inf", [0.5, 0.999999]),
    "sensitivity": lambda: numeric.arrays.sensitivity(10_001, [1e-310, 0.4]),
    "fixed point": lambda: float(numeric.fixed_point(1001, 51).error),
    "certified": lambda: float(numeric.certified.fixed_point(1, 51, digits=8).lower),
    "curve": lambda: numeric.curve(3, 27, [1, 1e6]).disagreement,
    "a rule's drift": lambda: float(numeric.drift(1, "adatron", "0.99999", digits=8)),
    "a rule's root": lambda: float(numeric.fixed_point(1, "adatron", digits=5).overlap),
    "a rule's curve": lambda: numeric.curve(1, "adatron", 100).disagreement,
    "simulate": lambda: simulation.simulate(1, 1, 5, 9000, 3, seed=0).error_se.values,
    "learn": lambda: simulation.learn(1, "adatron", 5, 9000, range(2), 0).error,
    "learn_adaptive": lambda: simulation.learn_adaptive(3, 51, 2000, range(2), 0).error,
    "simulated upsilon": lambda: simulation.upsilon(10_001, [1e-200, 1], [40, 1e-300]),
    "sample_drift": lambda: simulation.sample_drift(1, "hebb", 11, 1e-310, 9, 0),
    "sample_stabilities": lambda: simulation.sample_stabilities(1, 11, 1e-310, 9, 0),
    "bulirsch_stoer": lambda: simulation.bulirsch_stoer([3, 2, 1], [3e-300, 2e-300, 1e-300]),
    "verify": lambda: verification.verify(["eq-4"]).passed,
    "cross_check": lambda: verification.cross_check(1, 1, size=40, alpha=900, seed=0).verdict,
}


@pytest.mark.parametrize("name", UNDERFLOWING)
def test_a_caller_who_has_numpy_raise_on_everything(name):
    drift_profile.cache_clear()
    levels.cache_clear()
    with np.errstate(all="raise"):
        strict = UNDERFLOWING[name]()
        assert np.geterr()["under"] == "raise"
    np.testing.assert_array_equal(strict, UNDERFLOWING[name]())


@pytest.mark.parametrize("wrap", [np.array, xr.DataArray, lambda x: np.array(x, dtype=object)])
def test_scalars_from_arrays_are_read_as_what_they_hold(wrap):
    assert symbolic.coefficient(wrap(5), wrap(1)) == symbolic.coefficient(5, 1)
    given = wrap("inf"), wrap(7), wrap(0.5)
    assert numeric.drift(*given, digits=wrap(9)) == numeric.drift("inf", 7, 0.5, digits=9)
    assert numeric.curve(wrap(1), wrap("hebb"), wrap(2)).error == numeric.curve(1, "hebb", 2).error
    plain = 1, 3, 11, 20, 2
    xr.testing.assert_identical(
        simulation.sweep(*map(wrap, plain), seed=wrap(0)), simulation.sweep(*plain, seed=0)
    )


def test_a_label_of_a_result_is_an_argument():
    results = simulation.sweep(1, [3, "hebb"], 11, 20, 2, seed=0)
    errors = [numeric.fixed_point(results.teacher, student).error for student in results.student]
    assert errors == [numeric.fixed_point(1, 3).error, 0]


def test_a_caller_who_has_numpy_raise_before_anything_is_imported(tmp_path):
    script = """
import sys, numpy as np
np.seterr(all="raise")
import simulation, verification
for package in (simulation, verification):
    for name in package.__all__:
        getattr(package, name)
simulation.sweep(1, [1, "adaptive"], 5, 9000, 2, out=sys.argv[1])
simulation.time_to_reach(simulation.load(sys.argv[1]), "1e-320")
student = simulation.AdaptiveStudent(400)
for inputs in np.random.default_rng(0).choice([-1, 1], (60, 50, 400)):
    student.update(inputs, np.sign(inputs[:, :9].sum(axis=1)))
    student.weights, student.belief, student.predict(inputs)
print(student.belief.dilution)
"""
    assert subprocess.check_output([sys.executable, "-c", script, tmp_path], text=True) == "9\n"
