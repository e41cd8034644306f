"""A proof: a chain of machine-checked steps, and the rules of inference taken on trust."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Step:
    text: str
    """What the step establishes, as prose with $inline$ or $$displayed$$ LaTeX."""
    method: str
    """How it was checked, such as 'identity' or 'sign'."""
    holds: bool


@dataclass(frozen=True)
class Proof:
    steps: tuple[Step, ...]
    trusted: tuple[str, ...]
    """The rules that join the steps and that no machine checked, such as induction on m."""

    @property
    def holds(self) -> bool:
        return all(step.holds for step in self.steps)
