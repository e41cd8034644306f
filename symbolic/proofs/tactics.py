"""Ways to drive the kernel. A mistake here can make a proof fail, but cannot make a false theorem.

`show` proves one statement from a list of hints, and ends with algebra. A hint is one of:
a theorem, used at the same variables; a relation, to be shown first; or a tactic from this module.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache

from symbolic.proofs.kernel import rules
from symbolic.proofs.kernel.rules import Theorem, statement
from symbolic.proofs.kernel.terms import (
    Number,
    Refused,
    Term,
    expanded,
    for_all,
    free,
    parts,
    substitute,
)
from symbolic.proofs.language import equals, every, number, reals, together

type Known = tuple[Theorem, ...]
type Tactic = Callable[[Known, Term], Theorem]
"""From what is known and the goal: the goal itself, or one more fact."""
type Hint = Theorem | Term | Tactic
type Values = Mapping[Term, Number]

CITED, CONJOINED = "Cited: ", "The theorem is steps"
_x, _y = reals("x y")


class StepRefused(Refused):
    """A step that the kernel did not accept: its words, and the reason."""

    def __init__(self, note: str, reason: Refused) -> None:
        super().__init__(*reason.args)
        self.note = note


def show(note: str, goal: Term, *hints: Hint) -> Theorem:
    """One step of the printed proof: the note, and then the statement."""
    try:
        return rules.noted(_derive((), goal, hints), note)
    except Refused as reason:
        raise StepRefused(note, reason) from reason


def both(*theorems: Theorem) -> Theorem:
    """The last step of a theorem with several parts."""
    return rules.noted(rules.both(*theorems), CONJOINED)


def cite(note: str, theorem: Theorem) -> Theorem:
    """A step that is printed without its proof, which another claim shows."""
    return rules.noted(theorem, CITED + note)


def at(lemma: Theorem, values: Values | None = None) -> Tactic:
    """The lemma at these values. Its other variables keep their names."""
    terms = {variable: number(value) for variable, value in (values or {}).items()}

    def instance(known: Known, goal: Term) -> Theorem:
        theorem = lemma
        while statement(theorem)[0] == "all":
            try:  # the hypotheses alone usually settle the domain, and are quick
                hypotheses = [each for each in known if rules.record(each).rule == "assumption"]
                theorem = rules.specialise(theorem, terms, *hypotheses)
            except Refused:
                theorem = rules.specialise(theorem, terms, *known)
        return theorem

    return instance


def restated(lemma: Theorem) -> Tactic:
    """The goal is one of the lemma's conclusions, word for word."""
    return lambda known, goal: rules.part(at(lemma)(known, goal), goal)


def assumed(hypothesis: Term, values: Values | None = None) -> Tactic:
    """A condition of the goal that is itself a 'for all', at these values."""
    return at(rules.assume(hypothesis), values)


def lemma(goal: Term, *hints: Hint) -> Tactic:
    """A statement that needs hints of its own."""
    return lambda known, _: _derive(known, goal, hints)


def product(first: Number, second: Number, *, strict: bool = False) -> Tactic:
    """Two things that are not negative (or are positive) have such a product."""
    return at(_product_rule(strict), {_x: first, _y: second})


def weighted_square(weight: Term, value: Term) -> Tactic:
    """A square with a positive weight is not negative."""
    return at(_derive((), every([_y > 0], _y * _x**2 >= 0), ()), {_x: value, _y: weight})


def scaled(zero: Term, factor: Term) -> Tactic:
    """What is 0 stays 0 when it is multiplied. This squares both sides of an equation, say."""
    return at(_derive((), every([equals(_x, 0)], equals(_x * _y, 0)), ()), {_x: zero, _y: factor})


def roots(smaller: Term, larger: Term) -> Tactic:
    """Of two positive things, the one with the smaller square is smaller."""
    quotient = (_y**2 - _x**2) / (_x + _y)
    hints: list[Hint] = [product(_y**2 - _x**2, 1 / (_x + _y), strict=True), quotient > 0]
    rule = _derive((), every([_x > 0, _y > 0, _x**2 < _y**2], _x < _y), hints)
    return at(rule, {_x: smaller, _y: larger})


def unfold(call: Term) -> Tactic:
    """One step of a recursive definition, or its start if the count may be below 1."""
    _, function, count, *arguments = call
    _, j, *parameters = function[2]
    first, later = rules.definition(function)
    values = dict(zip(parameters, arguments, strict=True))

    def equation(known: Known, goal: Term) -> Theorem:
        with suppress(Refused):
            return at(later, values | {j: count - 1})(known, goal)
        return at(first, values)(known, goal)

    return equation


def cases(
    left: Term,
    right: Number,
    below: Sequence[Hint] = (),
    equal: Sequence[Hint] = (),
    above: Sequence[Hint] = (),
) -> Tactic:
    """Prove the goal three times: with left below, equal to and above right."""
    other = number(right)
    branches = [(left < other, below), (equals(left, other), equal), (left > other, above)]

    def split(known: Known, goal: Term) -> Theorem:
        proofs = (_derive((*known, rules.assume(case)), goal, hints) for case, hints in branches)
        return rules.cases(left, other, *proofs)

    return split


def hypothesis(values: Values | None = None) -> Tactic:
    """In the step of an induction: the claim one lower, at any values of the other variables."""
    return lambda known, goal: at(known[1], values)(known, goal)


def induct(
    note: str, n: Term, goal: Term, base: Sequence[Hint] = (), step: Sequence[Hint] = ()
) -> Theorem:
    """Like `show`, by induction from the goal's condition n ≥ start.

    Sums and recursions that count with n are unfolded once, so a sum telescopes by itself.
    """
    _, variables, conditions, conclusion = goal
    bound = next(each for each in parts(conditions) if each[0] == "<=" and each[2] == n)
    start = bound[1]
    others = [each for each in parts(variables) if each != n and each not in free(start)]
    claim = for_all(others, [each for each in parts(conditions) if each != bound], conclusion)

    def by_induction(known: Known, _: Term) -> Theorem:
        calls = list(dict.fromkeys(_recursions(conclusion, n)))
        starts = [substitute(call, {n: start}) for call in calls]
        starts += [call[1](0, *call[3:]) for call in starts if call[2] != ("integer", 0)]
        first = _derive((), substitute(claim, {n: start}), [*map(unfold, starts), *base])
        passes = for_all([n], [bound, claim], substitute(claim, {n: n + 1}))
        later = _derive((), passes, [*(unfold(substitute(c, {n: n + 1})) for c in calls), *step])
        return at(rules.induction(n, start, claim, first, later))(known, goal)

    return show(note, goal, by_induction)


def limit(
    shape: Callable[..., Term],
    of: Sequence[Hint],
    start: Number,
    *hints: Hint,
    upper: Callable[..., Term] | None = None,
) -> Tactic:
    """From index `start` on, the goal's expression equals `shape` of things with known limits.

    With `upper`, it lies between the two shapes instead. The hints show that.
    """

    def squeezed(known: Known, goal: Term) -> Theorem:
        low, high = (_combined(each, of, known, goal) for each in (shape, upper or shape))
        index, middle = statement(low)[1][1], goal[2]
        between = together(statement(low)[2] <= middle, middle <= statement(high)[2])
        eventually = _derive(known, for_all([index], [index >= start], between), hints)
        return rules.squeeze(goal, low, high, eventually, *known)

    return squeezed


def in_the_limit(
    shape: Callable[..., Term], of: Sequence[Hint], start: Number, *hints: Hint
) -> Tactic:
    """The hints show that `shape` is not negative from index `start` on. Nor then is its limit."""

    def passed(known: Known, goal: Term) -> Theorem:
        combined = _combined(shape, of, known, goal)
        _, (_, index), moving, _ = statement(combined)
        sign = _derive(known, for_all([index], [index >= start], moving >= 0), hints)
        return rules.limit_sign(combined, sign)

    return passed


def reciprocal(index: Term) -> Theorem:
    """1/index tends to 0."""
    return rules.continuity(_x * _x, {_x: rules.vanishing(index)})


def _combined(shape: Callable[..., Term], of: Sequence[Hint], known: Known, goal: Term) -> Theorem:
    holes = reals(" ".join(f"limit{place}" for place in range(len(of))))
    limits = {hole: _fact(hint, known, goal) for hole, hint in zip(holes, of, strict=True)}
    return rules.continuity(shape(*holes), limits, *known)


def _derive(known: Known, goal: Term, hints: Sequence[Hint]) -> Theorem:
    if goal[0] == "all":
        _, variables, conditions, conclusion = goal
        inside = _derive((*known, *map(rules.assume, parts(conditions))), conclusion, hints)
        return rules.generalise(inside, parts(variables), parts(conditions))
    for hint in hints:
        known = (*known, _fact(hint, known, goal))
        if statement(known[-1]) == goal:
            return known[-1]
    return rules.algebra(goal, *known)


def _fact(hint: Hint, known: Known, goal: Term) -> Theorem:
    if isinstance(hint, Term):
        return _derive(known, hint, ())
    return (at(hint) if isinstance(hint, Theorem) else hint)(known, goal)


def _recursions(term: Term, n: Term) -> Iterator[Term]:
    """The calls of recursive functions whose count depends on n, outside any limit."""
    match term:
        case ("call", ("recursive", *_), count, *_) if n in free(count):
            yield term
        case ("call", ("explicit", *_) as function, *arguments):
            yield from _recursions(expanded(function, arguments), n)
        case (head, *_) if head != "tends":
            for part in parts(term):
                yield from _recursions(part, n)


@cache
def _product_rule(strict: bool) -> Theorem:
    x, y, result = (each > 0 if strict else each >= 0 for each in (_x, _y, _x * _y))
    return _derive((), every([x, y], result), ())
