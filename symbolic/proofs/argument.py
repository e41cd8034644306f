"""An argument: what a candidate asserts, and a way to get exactly that from the kernel."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

from symbolic.proof import Proof, Step
from symbolic.proofs import typesetting
from symbolic.proofs.kernel.rules import Theorem, algebra, assume, record
from symbolic.proofs.kernel.terms import Refused, Term, apply, parts
from symbolic.proofs.tactics import CITED, CONJOINED, StepRefused

_METHODS = "induction", "limit", "cases", "algebra"
"""A step is labelled with the first of these rules that it uses."""


@dataclass(frozen=True)
class Argument:
    """Both functions take the candidate, or its members if it is a tuple."""

    states: Callable[..., Term]
    derive: Callable[..., Theorem]
    """It takes the statement first."""

    def theorem(self, candidate: Any) -> Theorem:
        """The kernel's theorem that says what the candidate asserts. Otherwise `Refused`."""
        members = candidate if isinstance(candidate, tuple) else (candidate,)
        goal = self.states(*members)
        if _has_an_empty_domain(goal):
            raise Refused("no values meet the conditions, so the statement says nothing")
        theorem = self.derive(goal, *members)
        if record(theorem).statement != goal or record(theorem).given:
            raise Refused("the kernel's theorem is not the one stated")
        return theorem

    def given(self, *first: Any) -> Argument:
        """The same argument, with the first members of its candidate fixed."""
        return Argument(
            partial(self.states, *first), lambda goal, *rest: self.derive(goal, *first, *rest)
        )

    def __call__(self, candidate: Any) -> Proof:
        """The proof as it is printed, or else the step that the kernel refused."""
        try:
            return printed(self.theorem(candidate))
        except Refused as refusal:
            return Proof((_refused_step(refusal),), ())


def proves(states: Callable[..., Term]) -> Callable[[Callable[..., Theorem]], Argument]:
    """Decorate a derivation with the statement that it has to reach."""
    return lambda derive: Argument(states, cache(derive))


def _has_an_empty_domain(statement: Term) -> bool:
    """Whether algebra finds that the conditions of some part contradict each other."""
    if statement[0] != "all":
        return statement[0] == "and" and any(map(_has_an_empty_domain, parts(statement)))
    try:
        algebra(apply("<", 0, 0), *map(assume, parts(statement[2])))
    except Refused:
        return _has_an_empty_domain(statement[3])
    return True


@cache
def printed(theorem: Theorem) -> Proof:
    """Every noted step that the theorem rests on, each after the definitions that it needs."""
    steps: list[Step] = []
    defined: set[Term] = set()
    numbers: dict[Theorem, int] = {}

    def definitions(statement: Term) -> str:
        new = [
            each for each in dict.fromkeys(typesetting.functions(statement)) if each not in defined
        ]
        defined.update(new)
        typesetting.require_distinct_names(defined | typesetting.variables(statement))
        return " ".join(map(typesetting.definition, new))

    for step in noted_steps(theorem):
        statement, note = record(step).statement, record(step).note
        if equations := definitions(statement):
            steps.append(Step(f"Write {equations}", "definition", True))
        method, earlier, axioms = _grounds(step)
        used = [str(number) for number in sorted(numbers[each] for each in earlier)]
        sources = [f"step{'s' * (len(used) > 1)} {_listed(used)}"] * bool(used) + axioms
        uses = f" (Uses {'; '.join(sources)}.)" if sources else ""
        text = f"{note.removeprefix(CITED)}{uses} {typesetting.sentence(statement)}"
        if note == CONJOINED:
            text = f"{note} {_listed(used)} together."
        steps.append(Step(text, method, True))
        numbers[step] = len(steps)
    axioms = [
        f"{name}. {typesetting.sentence(statement)}"
        for name, statement in sorted(record(theorem).axioms, key=lambda axiom: axiom[0])
    ]
    return Proof(tuple(steps), tuple(axioms))


def noted_steps(theorem: Theorem) -> list[Theorem]:
    """The steps with a note, each after those that it uses. A citation hides its own steps."""
    seen: set[Theorem] = set()

    def visit(step: Theorem) -> Iterator[Theorem]:
        if step not in seen:
            seen.add(step)
            if not record(step).note.startswith(CITED):
                for premise in record(step).premises:
                    yield from visit(premise)
            if record(step).note:
                yield step

    return list(visit(theorem))


def _grounds(step: Theorem) -> tuple[str, set[Theorem], list[str]]:
    """A step's main rule, and the noted steps and the axioms that it uses directly."""
    if record(step).note.startswith(CITED):
        return "proved elsewhere", set(), []
    reached: set[Theorem] = set()
    waiting = set(record(step).premises)
    while waiting:
        reached.add(premise := waiting.pop())
        if not record(premise).note:
            waiting |= set(record(premise).premises) - reached
    earlier = {each for each in reached if record(each).note}
    own = [record(each) for each in reached - earlier]
    method = next((rule for rule in _METHODS if any(each.rule == rule for each in own)), "logic")
    axioms = {name for each in own if each.rule == "axiom" for name, _ in each.axioms}
    return method, earlier, [f"“{name}”" for name in sorted(axioms)]


def _listed(items: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def _refused_step(refusal: Refused) -> Step:
    reason = " ".join(
        f"${typesetting.tex(part)}$" if isinstance(part, Term) else part for part in refusal.args
    )
    text = f"The kernel refuses: {reason}."
    if isinstance(refusal, StepRefused):
        text = f"“{refusal.note}” {text}"
    return Step(text, "refused", False)
