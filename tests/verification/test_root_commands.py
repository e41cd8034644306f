"""`ref roots` and `ref estimates`, as a user types them."""

from fractions import Fraction

import numeric


def test_roots_have_a_row_each_and_a_resonance_has_none(twoteachers):
    rows = twoteachers("ref roots --teacher 1 --student 45,49 --certify --format json").rows
    assert [(row["student"], row["stable"]) for row in rows] == [
        (45, True),
        (45, False),
        (45, True),
    ]
    for row in rows:
        assert Fraction(row["lower"]) <= Fraction(row["overlap"]) <= Fraction(row["upper"])
        assert (Fraction(row["rate"]) > 0) == row["stable"]


def test_the_closed_form_is_null_where_it_has_no_root(twoteachers):
    far, near = twoteachers("ref estimates --teacher 1 --student 45,51 --format json").rows
    assert abs(Fraction(far["closed_error"]) / Fraction(far["error"]) - 1) < 0.02
    assert near["closed_error"] is None


def test_bounds_that_miss_their_value_are_not_printed(twoteachers, monkeypatch):
    other = numeric.certified.roots(1, 5, digits=8)
    monkeypatch.setattr(numeric.certified, "roots", lambda **_: other)
    reply = twoteachers("ref roots --teacher 1 --student 3 --digits 8 --certify")
    assert (reply.status, reply.out) == (1, "")
    assert "disagree" in reply.err
