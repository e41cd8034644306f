"""The two sides of every numerical check run none of the same code of ours."""

from functools import cache

import pytest

import numeric
from tests.verification.tracing import name, trace
from verification import Evidence, catalogue
from verification.comparing import close, grid
from verification.routes import quadrature

COMMON_GROUND = (
    "symbolic/inputs/",  # reading arguments
    "verification/routes/networks.py:Network.",  # the example that both sides are given
    "verification/routes/networks.py:diluted_teacher",
    "verification/routes/quadrature.py:normal",  # the Gaussian density, in one line
    "verification/routes/quadrature.py:gauss_nodes",  # one call of scipy
)
BESIDE_THE_SIDES = (
    # What a check may run outside its two sides: itself, and the choice of its points.
    "tests/",
    "verification/claim.py",
    "verification/comparing.py",
    "verification/claims/",
    "verification/printed/",
    "verification/routes/quadrature.py:levels",
    "verification/routes/quadrature.py:nodes",
    "verification/routes/survey.py:pairs",
    "verification/routes/trusted_region.py",
)
PROVED_AND_COMPARED = ("eq-9", "hebb")


def faults(check, candidate, *, also_proves=False):
    """The functions that both sides run, or that run where the trace cannot tell the side."""
    found = trace(check, candidate)
    if not found.comparisons:
        return {"it compares nothing"}
    outside = set() if also_proves else found.outside
    shared = {code for code in outside if not name(code).startswith(BESIDE_THE_SIDES)}
    for candidate_side, reference_side in found.comparisons:
        shared |= (candidate_side | outside) & reference_side
    return {name(code) for code in shared if not name(code).startswith(COMMON_GROUND)}


@pytest.mark.xdist_group("independence")
@pytest.mark.parametrize(
    "claim",
    [
        claim
        for claim in catalogue.claims()
        if claim.evidence == Evidence.NUMERICAL or claim.id in PROVED_AND_COMPARED
    ],
    ids=lambda claim: claim.id,
)
def test_the_two_routes_share_no_code(claim):
    accepted = claim.correction.candidate if claim.correction else claim.printed
    assert faults(claim.check, accepted, also_proves=claim.id in PROVED_AND_COMPARED) == set()


def against(reference):
    return lambda formula, _: close(formula, reference, POINTS, absolute=1e-9)


POINTS = grid(m=[3], overlap=[0.5], phi=[0.25])


@cache
def remembered(**point):
    return numeric.upsilon(**point)


def amplitude_times_overlap(m, overlap, phi):
    return numeric.amplitude(m, overlap, phi) * overlap


def test_an_independent_pair_passes():
    assert faults(against(numeric.upsilon), quadrature.upsilon) == set()


@pytest.mark.parametrize("reference", [numeric.upsilon, remembered], ids=["plain", "cached"])
def test_a_dependent_pair_is_found_even_behind_a_warm_cache(reference):
    remembered(**POINTS[0])
    shared = faults(against(reference), amplitude_times_overlap)
    assert any(each.startswith("numeric/") for each in shared)


def test_a_value_computed_beforehand_does_not_escape():
    def check(formula, settings):
        value = numeric.upsilon(**POINTS[0])
        return against(lambda **_: value)(formula, settings)

    assert faults(check, amplitude_times_overlap)
    assert faults(lambda formula, _: formula(**POINTS[0]), numeric.upsilon) == {
        "it compares nothing"
    }
