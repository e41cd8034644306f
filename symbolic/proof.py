"""A proof as it is printed. `symbolic.proofs` writes it out from what its kernel checked."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Step:
    text: str
    """What the step establishes, as prose with $inline$ or $$displayed$$ LaTeX."""
    method: str
    """The kernel's main rule in it, such as 'algebra' or 'induction'."""
    holds: bool


@dataclass(frozen=True)
class Proof:
    steps: tuple[Step, ...]
    trusted: tuple[str, ...]
    """The axioms that the theorem rests on, each with its name and its statement."""

    @property
    def holds(self) -> bool:
        return all(step.holds for step in self.steps)
