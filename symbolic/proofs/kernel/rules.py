"""The rules of inference. A `Theorem` comes out of one of them, or it does not exist.

A theorem says: at all values of its free variables that satisfy `given`, `statement` holds. A rule
returns one, or raises `Refused`. Parameters called `facts` are theorems for `algebra` to use.
"""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple, NoReturn
from weakref import WeakKeyDictionary

from symbolic.proofs.kernel.algebra import Algebra
from symbolic.proofs.kernel.axioms import AXIOMS
from symbolic.proofs.kernel.terms import (
    Refused,
    Term,
    apply,
    for_all,
    free,
    parts,
    substitute,
    tends,
)


class Record(NamedTuple):
    statement: Term
    given: frozenset[Term]
    axioms: frozenset[tuple[str, Term]]
    """The name and the statement of each axiom that it rests on."""
    rule: str
    premises: tuple[Theorem, ...]
    note: str


class Theorem:
    """A token with no contents to forge or to change. `record` says what it stands for."""

    __slots__ = ("__weakref__",)

    def __init__(self, *_: Any) -> None:
        raise Refused("only a rule of the kernel makes a theorem")

    def __init_subclass__(cls) -> NoReturn:
        raise Refused("only a rule of the kernel makes a theorem")


_RECORDS: WeakKeyDictionary[Theorem, Record] = WeakKeyDictionary()


def record(theorem: Theorem) -> Record:
    if type(theorem) is not Theorem or theorem not in _RECORDS:
        raise Refused("this did not come from the kernel")
    return _RECORDS[theorem]


def statement(theorem: Theorem) -> Term:
    return record(theorem).statement


def _conclude(rule: str, conclusion: Term, *premises: Theorem, **fields: Any) -> Theorem:
    """By default a theorem inherits all the hypotheses and axioms of its premises."""
    Term("and", conclusion)  # refuses anything but a statement
    given = frozenset[Term]().union(*(record(premise).given for premise in premises))
    axioms = frozenset[Any]().union(*(record(premise).axioms for premise in premises))
    theorem = object.__new__(Theorem)
    _RECORDS[theorem] = Record(conclusion, given, axioms, rule, premises, "")._replace(**fields)
    return theorem


def _require(condition: bool, complaint: str) -> None:
    if not condition:
        raise Refused(complaint)


def _shaped(theorem: Theorem, head: str) -> tuple[Term, ...]:
    _require(statement(theorem)[0] == head, f"the rule needs a statement of the form '{head}'")
    return parts(statement(theorem))


# Logic


def assume(hypothesis: Term) -> Theorem:
    return _conclude("assumption", hypothesis, given=frozenset([hypothesis]))


def noted(theorem: Theorem, note: str) -> Theorem:
    """The same theorem, with words for the reader. They play no part in any rule."""
    return _conclude("note", statement(theorem), theorem, note=note)


def both(*theorems: Theorem) -> Theorem:
    return _conclude("conjunction", Term("and", *map(statement, theorems)), *theorems)


def part(theorem: Theorem, conjunct: Term) -> Theorem:
    _require(conjunct in _shaped(theorem, "and"), "the theorem does not state this")
    return _conclude("conjunction", conjunct, theorem)


def generalise(theorem: Theorem, variables: Iterable[Term], conditions: Iterable[Term]) -> Theorem:
    """Turn hypotheses into the domain of a 'for all'. No other may mention its variables."""
    conclusion = for_all(variables, conditions, statement(theorem))
    given = record(theorem).given - set(parts(conclusion[2]))
    _require(not free(Term("and", *given)) & free(conclusion[1]), "a hypothesis fixes the variable")
    return _conclude("generalisation", conclusion, theorem, given=given)


def specialise(theorem: Theorem, values: Mapping[Term, Term], *facts: Theorem) -> Theorem:
    """A 'for all' at values that are defined, whole where they must be, and within its domain."""
    variables, conditions, conclusion = _shaped(theorem, "all")
    values = {variable: values.get(variable, variable) for variable in parts(variables)}
    Term("previous", *values.values())  # refuses anything but numbers
    stated = [statement(fact) for fact in facts]
    known = Algebra(stated)
    for variable, value in values.items():
        known.check_value(variable, value)
    for condition in parts(substitute(conditions, values)):
        if condition not in stated:
            known.check(condition)
    return _conclude("substitution", substitute(conclusion, values), *facts, theorem)


def cases(left: Term, right: Term, below: Theorem, equal: Theorem, above: Theorem) -> Theorem:
    """What holds if left < right, if left = right and if left > right, holds."""
    hypotheses = Term("<", left, right), Term("=", left, right), Term("<", right, left)
    theorems = below, equal, above
    _require(len(set(map(statement, theorems))) == 1, "the cases reach different conclusions")
    rest = (record(each).given - {case} for each, case in zip(theorems, hypotheses, strict=True))
    return _conclude("cases", statement(below), *theorems, given=frozenset[Term]().union(*rest))


def induction(n: Term, start: Term, claim: Term, base: Theorem, step: Theorem) -> Theorem:
    """A claim holds for all whole n ≥ start, if it does at the start and passes to n + 1."""
    _require(n[0] == "whole" and n not in free(start), "induction needs a whole variable")
    Algebra([]).check_value(n, start)
    _require(statement(base) == substitute(claim, {n: start}), "this is not the base case")
    passes = for_all([n], [n >= start, claim], substitute(claim, {n: n + 1}))
    _require(statement(step) == passes, "this is not the inductive step")
    return _conclude("induction", for_all([n], [n >= start], claim), base, step)


# Algebra and definitions


def algebra(goal: Term, *facts: Theorem) -> Theorem:
    Algebra(map(statement, facts)).check(goal)
    return _conclude("algebra", goal, *facts)


def definition(function: Term) -> tuple[Theorem, Theorem]:
    """A recursive function's value at 0, and at j + 1, where `previous` is its value at j."""
    _require(type(function) is Term and function[0] == "recursive", "it is not recursive")
    _, _, (_, j, *rest), base, step = function

    def tied(term: Term) -> Term:
        inner = [tied(each) for each in parts(term)]
        if term[0] == "previous":
            return Term("call", function, j, *inner)
        return Term(term[0], *inner) if inner else term

    first = for_all(rest, [], Term("=", function(0, *rest), base))
    later = for_all([j, *rest], [j >= 0], Term("=", function(j + 1, *rest), tied(step)))
    return _conclude("definition", first), _conclude("definition", later)


# Limits


def vanishing(variable: Term) -> Theorem:
    """1/√x tends to 0."""
    return _conclude("limit", tends(1 / Term("sqrt", variable), variable, 0))


def continuity(shape: Term, limits: Mapping[Term, Theorem], *facts: Theorem) -> Theorem:
    """Limits pass through + − × ÷. `limits` says what to put for each variable of `shape`."""
    theorems = dict(limits)
    stated = {hole: _shaped(theorem, "tends") for hole, theorem in theorems.items()}
    indices = {bound[1] for bound, _, _ in stated.values()}
    _require(len(indices) == 1 and not indices & free(shape), "the limits need one common index")
    holes = free(Term("bound", *stated))
    _require(_built_from(shape, holes, "+", "-", "*", "/"), "it may not be continuous")
    moving, limit = (substitute(shape, {x: each[i] for x, each in stated.items()}) for i in (1, 2))
    Algebra(map(statement, facts)).check_value(Term("real", "limit"), limit)
    return _conclude("limit", tends(moving, indices.pop(), limit), *theorems.values(), *facts)


def squeeze(goal: Term, low: Theorem, high: Theorem, between: Theorem, *facts: Theorem) -> Theorem:
    """What in the end lies between two things with the same limit has that limit."""
    (bound, lower, first), (other, upper, second) = _shaped(low, "tends"), _shaped(high, "tends")
    _require(goal[0] == "tends" and goal[1] == bound == other, "the limits need one common index")
    _, _, middle, limit = goal
    _in_the_end(between, bound, Term("and", lower <= middle, middle <= upper))
    same = Term("and", Term("=", first, limit), Term("=", second, limit))
    Algebra(map(statement, facts)).check(same)
    return _conclude("limit", goal, low, high, between, *facts)


def limit_sign(limit: Theorem, sign: Theorem) -> Theorem:
    """What in the end is not negative has a limit that is not negative."""
    bound, moving, value = _shaped(limit, "tends")
    _in_the_end(sign, bound, moving >= 0)
    return _conclude("limit", value >= 0, limit, sign)


def _in_the_end(theorem: Theorem, bound: Term, relation: Term) -> None:
    """Refuse unless the theorem states the relation for every index from some point on."""
    match statement(theorem):
        case ("all", variables, ("and", ("<=", start, index)), conclusion):
            fits = (variables, index, conclusion) == (bound, bound[1], relation)
            if fits and index not in free(start):
                return
    raise Refused("the bound is not shown for every large index")


def _built_from(term: Term, variables: frozenset[Term], *heads: str) -> bool:
    """Whether these operations are the only ones applied to the variables."""
    if term in variables or not variables & free(term):
        return True
    head = term[1][0] if term[0] == "call" else term[0]
    return head in heads and all(_built_from(each, variables, *heads) for each in parts(term))


# Axioms


def axiom(name: str) -> Theorem:
    _require(name in AXIOMS, "there is no such axiom")
    return _conclude("axiom", AXIOMS[name], axioms=frozenset([(name, AXIOMS[name])]))


def mean_value(function: Term) -> Theorem:
    """A function whose derivative is 0 from x = 0 on is constant there.

    It has to be differentiable: a polynomial in x and in unknown functions, which always are.
    """
    _require(type(function) is Term and function[0] == "explicit", "it needs a formula")
    _require(bool(parts(function[2])), "it needs a variable")
    _, _, (_, x, *rest), body = function
    smooth = x[0] == "real" and _built_from(body, free(x), "+", "-", "*", "unknown")
    _require(smooth, "it may not be differentiable")

    def constant(f: Term, *rest: Term) -> Term:
        flat = for_all([x], [x >= 0], apply("=", Term("slope", f, x, *rest), 0))
        return for_all([x, *rest], [x >= 0, flat], Term("=", f(x, *rest), f(0, *rest)))

    general = "The mean value theorem", constant(Term("unknown", "f(<0>)"))
    return _conclude("axiom", constant(function, *rest), axioms=frozenset([general]))
