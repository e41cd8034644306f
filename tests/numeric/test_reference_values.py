"""Every value in the answer key, to all of its digits."""

import json
from decimal import Decimal
from pathlib import Path

import mpmath
import pytest

import numeric

KEY = json.loads((Path(__file__).parents[1] / "data" / "reference-values.json").read_text())


def rows(table):
    return pytest.mark.parametrize(
        "row", KEY[table], ids=lambda row: ",".join(str(value)[:6] for value in row.values())
    )


def printed(value, digits):
    return Decimal(mpmath.nstr(mpmath.mpmathify(value), digits))


def test_every_table_of_the_key_is_tested():
    assert set(KEY) == {"fixed_point", "upsilon", "integral", "curve"}


@rows("fixed_point")
def test_fixed_point(row):
    point = numeric.fixed_point(row["teacher"], row["student"], digits=50)
    assert printed(point.overlap, 50) == Decimal(row["overlap"])
    assert printed(point.error, 50) == Decimal(row["error"])
    assert printed(point.disagreement, 6) == Decimal(str(row["disagreement"]))
    assert [printed(later, 50) for later in point.later_fixed_points] == [
        Decimal(later) for later in row["later_fixed_points"]
    ]


@rows("upsilon")
def test_upsilon(row):
    value = numeric.upsilon(row["m"], row["overlap"], row["phi"], digits=50)
    assert printed(value, 50) == Decimal(row["value"])


@rows("integral")
def test_integral(row):
    value = numeric.integral(row["teacher"], row["m1"], row["m2"], row["overlap"], digits=50)
    assert printed(value, 50) == Decimal(row["value"])


@rows("curve")
def test_curve(row):
    [error] = numeric.curve(row["teacher"], row["student"], row["alpha"]).error
    assert printed(error, 8) == Decimal(str(row["error"]))
