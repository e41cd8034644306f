"""Near misses are real edits of the formula, and a loose check is shown to be loose."""

from fractions import Fraction

import pytest

from verification import catalogue
from verification.claim import Claim, Settings
from verification.comparing import close, grid
from verification.judging import judge
from verification.near_misses import Kind, edits
from verification.printed import sawtooth
from verification.printed.series import eq_31
from verification.resolving import resolution, try_near_misses


def edited(candidate, kind, place, factor=1.01):
    (edit,) = [edit for edit in edits(candidate) if (edit.kind, edit.place) == (kind, place)]
    return edit.apply(factor)


def test_a_constant_and_a_sign_are_changed_where_they_stand():
    point = {"teacher": 1, "m": 4, "level": 1, "k": 1}
    assert sawtooth.offset(**point) == 3 / 2 - 3
    scaled = edited(sawtooth.offset, Kind.CONSTANT, "2 in 2 * k")
    assert scaled(**point) == pytest.approx(3 / 2 - 3.02)
    assert edited(sawtooth.offset, Kind.SIGN, "2 * level + 1")(**point) == 1 / 2 - 3


def test_edits_reach_ranges_and_cached_helpers_and_leave_the_original_alone():
    p, rho = Fraction(1, 4), Fraction(1, 2)
    top_dropped = edited(sawtooth.nearest_offsets, Kind.RANGE, "range(teacher // 2 + 1)[:-1]")
    assert top_dropped(5, 3).tolist() == sawtooth.nearest_offsets(5, 3)[:2].tolist()
    halved = edited(eq_31, Kind.CONSTANT, "4 in 4 ** (m - 1)", factor=2)
    assert halved(3, p) == (1 - (Fraction(3, 4) * rho + rho**3 / 4) / 4) / 2
    assert eq_31(3, p) == (1 - Fraction(3, 4) * rho - rho**3 / 4) / 2


@pytest.mark.parametrize(
    ("tolerance", "percent", "words"),
    [(1e-9, 1, "Rejects 2 of 2."), (0.05, 10, "off by 10%"), (0.5, None, "does not notice")],
)
def test_a_loose_check_says_what_it_resolves(tolerance, percent, words):
    claim = Claim(
        id="twice",
        title="",
        statement="",
        scope="",
        check=lambda formula, _: close(formula, lambda x: x + x, grid(x=[1]), relative=tolerance),
        printed=lambda x: 2 * x,
        wrong={"zero": lambda x: 0},
    )
    constant, sign = judge(claim, Settings()).near_misses
    assert (constant.rejected, constant.resolved_percent) == (percent == 1, percent)
    assert sign.rejected
    assert words in resolution([constant, sign])


@pytest.mark.parametrize("id", ["eq-5", "eq-6", "eq-7", "eq-36-line-2", "eq-42", "amplitude-limit"])
def test_every_near_miss_of_a_central_formula_is_rejected(id):
    (claim,) = catalogue.claims([id])
    misses = try_near_misses(claim, claim.printed, Settings(full=True))
    assert len(misses) >= 5
    assert [miss.place for miss in misses if not miss.rejected] == []


@pytest.mark.xdist_group("report")
def test_the_report_states_what_a_check_resolves(report, recorded):
    assert all(miss["rejected"] for miss in recorded["wrong-labels"]["near_misses"])
    assert {miss["kind"] for miss in recorded["eq-4"]["near_misses"]} == set(Kind)
    assert not all(miss["rejected"] for miss in recorded["fig-4"]["near_misses"])
    assert "does not notice" in (report / "index.html").read_text("utf-8")
