"""An argument: what a candidate asserts, and a way to get exactly that from the kernel."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

from symbolic.proof import Proof, Step
from symbolic.proofs import typesetting
from symbolic.proofs.kernel.rules import Theorem, record
from symbolic.proofs.kernel.terms import Refused, Term
from symbolic.proofs.tactics import CITED, StepRefused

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

    def definitions(statement: Term) -> str:
        new = [
            each for each in dict.fromkeys(typesetting.functions(statement)) if each not in defined
        ]
        defined.update(new)
        return " ".join(map(typesetting.definition, new))

    for step in _noted(theorem, set()):
        statement, note = record(step).statement, record(step).note
        if equations := definitions(statement):
            steps.append(Step(f"Write {equations}", "definition", True))
        text = f"{note.removeprefix(CITED)} {typesetting.sentence(statement)}"
        steps.append(Step(text, _method(step), True))
    axioms = [
        f"{name}. {typesetting.sentence(statement)}"
        for name, statement in sorted(record(theorem).axioms, key=lambda axiom: axiom[0])
    ]
    return Proof(tuple(steps), tuple(axioms))


def _noted(theorem: Theorem, seen: set[Theorem]) -> Iterator[Theorem]:
    if theorem not in seen:
        seen.add(theorem)
        if not record(theorem).note.startswith(CITED):
            for premise in record(theorem).premises:
                yield from _noted(premise, seen)
        if record(theorem).note:
            yield theorem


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
        text = f"{refusal.note} {typesetting.sentence(refusal.goal)} {text}"
    return Step(text, "refused", False)
