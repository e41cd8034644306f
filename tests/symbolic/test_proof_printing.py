"""A printed proof says what the kernel checked, and nothing that reads as something else."""

import pytest

from symbolic.proofs.argument import Argument
from symbolic.proofs.kernel import rules
from symbolic.proofs.kernel.axioms import ARCCOS_OF_ONE
from symbolic.proofs.language import (
    HALF,
    arccos,
    define,
    equals,
    every,
    partial_sums,
    previous,
    reals,
    recursive,
    slope,
    together,
    unknown,
    wholes,
)
from symbolic.proofs.tactics import show
from symbolic.proofs.typesetting import definition, tex

k, n, whole_x = wholes("k n x")
x, y = reals("x y")


def proof_of(statement, *hints):
    return Argument(lambda _: statement, lambda goal, _: show("So.", goal, *hints))(None)


@pytest.mark.parametrize(
    ("statement", "reason"),
    [
        (every([whole_x > 0, x < 0], x < whole_x), "named `x`"),
        (every([], define("f(<0>)", [x], x)(x) < define("f(<0>)", [x], x + 1)(x)), "named `f"),
        (every([x > 0, x < 0], equals(1, 0)), "says nothing"),
        (every([n > 0, n < 1], equals(1, 0)), "says nothing"),
        (together(every([x > 0], x >= 0), every([x > x], x < 0)), "says nothing"),
    ],
)
def test_a_true_statement_that_would_mislead_is_refused(statement, reason):
    proof = proof_of(statement)
    assert not proof.holds
    assert reason in proof.steps[-1].text


@pytest.mark.parametrize(
    ("term", "printed"),
    [
        (unknown("f")(x) - unknown("f")(y), "f(x) - f(y)"),
        (slope(unknown("f(<0>)"), 2 * x), "f'(2 x)"),
        (slope(define("", [x], 3 * x), 0), r"\left[\frac{d}{dx} (3 x)\right]_{x = 0}"),
        (slope(define("s_{<0>}", [x], x), x), r"\left[\frac{d}{dx'} s_{x'}\right]_{x' = x}"),
        (slope(define("h(<0>)", [x, y], y * x), 0, 2), r"\left[\frac{d}{dx} (2 x)\right]_{x = 0}"),
        (x * partial_sums("", [k], k)(n + 1) * y, r"\left(x \sum_{k=0}^{n} k\right) y"),
        (x * 2 * HALF, r"x \cdot 2 \cdot \frac{1}{2}"),
    ],
)
def test_a_term_is_printed_as_what_it_is(term, printed):
    assert tex(term) == printed


def test_a_recursion_that_is_no_sum_is_not_printed_as_one():
    doubling = recursive("r_{<0>}", [n], 0, previous() + (previous() + 1))
    assert definition(doubling) == "$$r_{0} = 0$$ $$r_{n + 1} = r_{n} + r_{n} + 1$$"


def test_a_step_names_the_steps_and_axioms_that_it_uses():
    first = show("First.", every([x > 0], x + 1 > 1))
    last = proof_of(every([x > 0], x + 1 > arccos(1)), first, rules.axiom(ARCCOS_OF_ONE)).steps[-1]
    assert last.text.startswith(f"So. (Uses step 1; “{ARCCOS_OF_ONE}”.) For all real $x$")
