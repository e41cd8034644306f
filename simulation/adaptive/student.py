"""A student that infers the teacher's dilution from examples, the paper's open problem."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from numeric.floats import Floats
from simulation.adaptive.filtering import STATE, Signs, absorb
from simulation.adaptive.repeats import SeenInputs
from simulation.kernel.memory import MAX_SIZE
from symbolic.inputs.arguments import Real, whole
from symbolic.inputs.errors import InputError

_FIRST_ESTIMATE = 9
# Diluted teachers take 1.5 to 5 examples per bit of the counting bound, and rarely up to 8.
_PATIENCE_PER_BIT, _PATIENCE = 10, 200


@dataclass(frozen=True)
class Belief:
    """What the student can say about its teacher. Later examples may change any of it."""

    status: Literal["learning", "confirmed", "no diluted teacher fits"]
    dilution: int | None = None
    """m_B, only once `weights` has passed a test on examples that it had not yet seen."""
    estimate: float | None = None
    """The working value of m_B, which is rough while learning. None if no diluted teacher fits."""


class AdaptiveStudent:
    """Learns a majority of an unknown number of unknown, signed inputs, from examples alone.

    It is given the number of inputs and then only examples, so it cannot use B, R or m_B. Time
    per example is O(`size`). It is not a rule of the form (2): it filters a posterior over weights
    in {−1, 0, +1}. Of each input it keeps only a fingerprint, by which it passes over repeats.
    The distinct inputs are assumed to be independent and uniformly random.

    >>> rng = np.random.default_rng(1)
    >>> inputs = rng.choice([-1, 1], size=(400, 100))
    >>> labels = np.sign(inputs[:, 3] - inputs[:, 14] + inputs[:, 15])
    >>> student = AdaptiveStudent(100)
    >>> student.update(inputs, labels)
    >>> student.belief.status, student.belief.dilution
    ('confirmed', 3)
    >>> np.flatnonzero(student.weights)
    array([ 3, 14, 15])
    """

    def __init__(self, size: Real) -> None:
        self.size = whole("size", size, 1, MAX_SIZE)
        self._state = np.zeros(1, STATE)
        self._state["estimate"] = self._state["variance"] = min(_FIRST_ESTIMATE, self.size)
        self._fields = np.zeros(self.size)
        self._mean = np.zeros(self.size)
        self._candidate = np.zeros(self.size, np.int8)
        self._seen = SeenInputs(self.size)
        self._repeats = 0

    def update(self, inputs: ArrayLike, label: ArrayLike) -> None:
        """Learn from one ±1 input and its ±1 label, or from rows of them, in order."""
        rows, labels = self._read(inputs), _signs("label", label)
        if labels.shape != rows.shape[:-1]:
            raise InputError(
                f"label must have one entry per input, so shape {rows.shape[:-1]}; "
                f"got {labels.shape}"
            )
        examples = np.multiply(rows, labels[..., None], order="C").reshape(-1, self.size)
        new = examples[self._seen.admit(examples)]
        self._repeats += len(examples) - len(new)
        absorb(new, self._state, self._fields, self._mean, self._candidate)

    def predict(self, inputs: ArrayLike) -> Signs:
        """The ±1 label that `weights` gives to one input, or to each row. A tie gives +1."""
        return np.where(self._read(inputs) @ self._direction() >= 0, 1, -1).astype(np.int8)[()]

    @property
    def examples(self) -> int:
        """How many it has been given, repeats included."""
        return int(self._state[0]["examples"]) + self._repeats

    @property
    def repeats(self) -> int:
        """How many examples it has passed over, because it had met the input or its negation."""
        return self._repeats

    @property
    def weights(self) -> Floats:
        """A unit vector: the posterior mean, rounded to a diluted teacher once that is likely.

        Before the first example it is zero.
        """
        direction = self._direction()
        direction = direction / (np.abs(direction).max() or 1)  # equal entries become exactly ±1
        return direction / (np.linalg.norm(direction) or 1)

    @property
    def belief(self) -> Belief:
        """Still learning; a confirmed dilution; or that no diluted teacher fits.

        The last means that candidates were still failing long after a diluted teacher of the
        estimated m would have been found: ten examples per bit of `counting_bound`, and 200.
        """
        state = self._state[0]
        estimate = float(state["estimate"])
        if state["confirmed"]:
            return Belief("confirmed", int(state["support"]), float(state["support"]))
        if state["trial_start"] > _PATIENCE + _PATIENCE_PER_BIT * _bits(estimate, self.size):
            return Belief("no diluted teacher fits")
        return Belief("learning", estimate=estimate)

    def _direction(self) -> Floats:
        state = self._state[0]
        expected_mistakes = np.abs(self._mean - self._candidate).sum()
        likely = state["support"] % 2 == 1 and not state["refuted"] and expected_mistakes < 1
        if likely or state["confirmed"]:
            return self._candidate.astype(np.float64)
        # b owes the least to the prior, and goes on improving under a teacher that defies it.
        mistaken_prior = self.belief.status == "no diluted teacher fits"
        return self._fields if mistaken_prior or not self._mean.any() else self._mean

    def _read(self, inputs: ArrayLike) -> Signs:
        rows = _signs("inputs", inputs)
        if rows.ndim not in (1, 2) or rows.shape[-1] != self.size:
            raise InputError(
                f"inputs must be a vector of {self.size:,} entries, or rows of them; "
                f"got shape {rows.shape}"
            )
        return rows


def counting_bound(teacher: Real, size: Real) -> float:
    """log₂(C(N, m_B) 2^m_B): the bits in a diluted teacher, of which a label gives at most one.

    >>> round(counting_bound(3, 200), 1)
    23.3
    """
    size = whole("size", size, 1, MAX_SIZE)
    return _bits(whole("teacher", teacher, 1, size), size)


def _bits(m: float, size: int) -> float:
    supports = math.lgamma(size + 1) - math.lgamma(m + 1) - math.lgamma(size - m + 1)
    return supports / math.log(2) + m


def _signs(name: str, values: ArrayLike) -> Signs:
    try:
        array = np.asarray(values)
    except ValueError:
        raise InputError(f"{name} has rows of unequal length; make them equal") from None
    if array.dtype.kind not in "if" or not (np.abs(array) == 1).all():
        raise InputError(f"{name} must hold only −1 and +1; turn bits b into 2*b - 1")
    return array.astype(np.int8, copy=False)
