"""An argument: what a candidate asserts, and a way to get exactly that from the kernel."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

from symbolic.proof import Proof, Step
from symbolic.proofs import typesetting
from symbolic.proofs.kernel.rules import Theorem, record
from symbolic.proofs.kernel.terms import Refused, Term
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
        return " ".join(map(typesetting.definition, new))

    for step in noted_steps(theorem):
        statement, note = record(step).statement, record(step).note
        if equations := definitions(statement):
            steps.append(Step(f"Write {equations}", "definition", True))
        text = f"{note.removeprefix(CITED)} {typesetting.sentence(statement)}"
        if note == CONJOINED:
            (conjunction,) = record(step).premises
            *first, last = (str(numbers[part]) for part in record(conjunction).premises)
            text = f"{note} {', '.join(first)} and {last} together."
        steps.append(Step(text, _method(step), True))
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


def _method(step: Theorem) -> str:
    """The main rule between this step and the noted steps before it."""
    if record(step).note.startswith(CITED):
        return "proved elsewhere"
    used, waiting = set(), set(record(step).premises)
    while waiting:
        if not (found := record(waiting.pop())).note:
            used.add(found.rule)
            waiting.update(found.premises)
    return next((rule for rule in _METHODS if rule in used), "logic")


def _refused_step(refusal: Refused) -> Step:
    reason = " ".join(
        f"${typesetting.tex(part)}$" if isinstance(part, Term) else part for part in refusal.args
    )
    text = f"The kernel refuses: {reason}."
    if isinstance(refusal, StepRefused):
        text = f"“{refusal.note}” {text}"
    return Step(text, "refused", False)
