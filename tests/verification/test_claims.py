"""The claims cover the paper, and every verdict is the one on record."""

import graphlib
import re
from itertools import groupby
from pathlib import Path

import pytest

import verification
from verification import Evidence, Verdict, catalogue
from verification.causes import by_cause
from verification.claim import ERRATA, Section
from verification.report import markup

CLAIMS = catalogue.claims()
IDS = [claim.id for claim in CLAIMS]
each_claim = pytest.mark.parametrize("claim", CLAIMS, ids=IDS)


@pytest.mark.xdist_group("report")
@each_claim
def test_the_computed_verdict_is_the_one_on_record(claim, recorded):
    found = recorded[claim.id]
    assert found["passed"], found["problem"]
    assert found["verdict"] == claim.verdict != Verdict.UNDECIDED
    assert [variant["agrees"] for variant in found["wrong_variants"].values()] == [False] * len(
        claim.wrong
    )


def test_every_equation_and_figure_has_a_claim():
    numbers = [*range(1, 40), 42, 43, 44]  # the paper has no (40) or (41)
    expected = {f"eq-{number}" for number in numbers} | {f"fig-{n}" for n in (1, 2, 3, 4)}
    assert expected - set(IDS) == set()


def test_the_claims_come_in_the_order_of_the_paper():
    numbers = [int(id.split("-")[1]) for id in IDS if id.startswith("eq-")]
    assert numbers == sorted(numbers)
    sections = [section for section, _ in groupby(claim.section for claim in CLAIMS)]
    assert sections == list(Section)


def test_the_statements_for_every_odd_m_are_proved():
    proved = {claim.id for claim in CLAIMS if claim.evidence == Evidence.PROVED}
    wanted = {"eq-9", "eq-14", "eq-33", "concavity", "ordering", "sensitivity-limit", "hebb"}
    assert wanted | {"weights-limit"} <= proved


def test_ids_are_unique_and_fit_for_anchors():
    assert len(set(IDS)) == len(IDS)
    assert [id for id in IDS if not re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", id)] == []


def test_claims_rest_on_known_claims_and_never_in_a_circle():
    order = graphlib.TopologicalSorter({claim.id: claim.rests_on for claim in CLAIMS})
    assert set(order.static_order()) == set(IDS)


@each_claim
def test_an_error_comes_with_its_remedy_and_consequence(claim):
    amendment = claim.correction or claim.caveat
    if claim.verdict in (Verdict.HOLDS, Verdict.DEFINITION):
        assert amendment is None
    else:
        assert claim.consequence
        assert (amendment is claim.correction) == (claim.verdict in ("misprint", "false"))
        assert "\\" not in markup.plain(claim.statement + amendment.text)


def test_the_errata_page_is_current():
    page = Path(__file__).parents[2] / "docs" / "errata.md"
    assert page.read_text("utf-8").strip() == verification.errata().strip(), "run `make docs`"


def test_what_the_paper_does_not_assert_is_not_held_against_it():
    remarks = ["generalization-error", "unique-fixed-point", "gaussian-ansatz", "eq-17", "period"]
    assert [claim.id for claim in catalogue.claims(remarks) if claim.cause] == []
    ours = {claim.id for claim in CLAIMS if claim.ours}
    assert {"unique-fixed-point", "gaussian-ansatz", "finite-size"} <= ours
    assert {"coefficient-decrease", "weights-limit"} <= ours  # nor are our lemmas to its credit


def test_every_erratum_stands_under_one_cause_and_the_worst_comes_first():
    causes = by_cause()
    assert sorted(claim.id for cause in causes for claim in cause.claims) == sorted(
        claim.id for claim in CLAIMS if claim.verdict in ERRATA and not claim.ours
    )
    assert all(cause.claims[0] is cause.origin for cause in causes)
    assert [cause.origin.id for cause in causes if not cause.harmless] == ["eq-43", "app-c-epsilon"]
    assert causes[0].origin.id == "eq-43"


def test_a_cause_is_named_and_measured_even_if_only_its_effect_was_asked_for():
    (cause,) = by_cause(catalogue.claims(["eq-13", "eq-4"]))
    assert (cause.origin.id, [claim.id for claim in cause.claims]) == ("eq-12", ["eq-13"])
    assert (cause.size.printed, cause.size.true) == pytest.approx((2 / 3**0.5, 3**0.5))


def test_the_counter_example_to_eq_12_can_be_checked_by_hand():
    detail = verification.verify("eq-12").findings["eq-12"].printed.detail
    assert re.match(r"At m = 3, φ = √3 it gives -0.57735 .* gives 0 ", detail)
