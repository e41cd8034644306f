"""A student that infers the teacher's dilution from examples, the paper's open problem."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from numeric.floats import Floats
from simulation.adaptive.filtering import Posterior, learn
from simulation.adaptive.repeats import SeenInputs, Signs
from simulation.adaptive.trials import Trial, has_stood, judge, no_teacher_has, nominate, score
from simulation.simd.compiling import compiled
from symbolic.inputs.arguments import Real, whole
from symbolic.inputs.errors import InputError
from symbolic.inputs.limits import MAX_INPUTS

_PATIENCE_PER_BIT, _PATIENCE = 10, 200
"""Clean examples to wait before saying that no diluted teacher fits: so many for each bit of the
counting bound, and so many more. Diluted teachers take 1.5 to 5 per bit, and rarely up to 8."""

_MOST_NOISE = 0.35
"""It waits as long as this flip rate needs, at most: 15 times longer than for clean labels."""

_GUESSING = 0.45
"""A student with a higher error rate has found nothing, even if its candidate no longer changes.
By the end of the longest wait, random labels give ½ with a standard error of about 0.01."""


@dataclass(frozen=True)
class Belief:
    """What the student can say about its teacher. Later examples may change any of it."""

    status: Literal["learning", "confirmed", "no diluted teacher fits"]
    dilution: int | None = None
    """m_B, only once `weights` has passed a test that a diluted teacher's rivals all but never
    pass: the chance is below 10⁻⁴, whatever the noise."""
    estimate: float | None = None
    """The working value of m_B, which is rough while learning. None if no diluted teacher fits."""
    flip: float | None = None
    """The share of labels that noise has changed, by flips or in the teacher's field. It is rough
    until `weights` has settled on a teacher, and then measured against that one, leaving out tied
    votes. None if no diluted teacher fits."""


class AdaptiveStudent:
    """Learns a majority of an unknown number of unknown, signed inputs, from examples alone.

    It is given the number of inputs and then only examples, so it cannot use B, R, m_B or the
    noise in the labels. Time per example is O(`size`). It is not a rule of the form (2): it filters
    a posterior over weights in {−1, 0, +1}. Of each input it keeps only a fingerprint, by which it
    passes over repeats. The distinct inputs are assumed to be independent and uniformly random.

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
        self.size = whole("size", size, 1, MAX_INPUTS)
        self._posterior = Posterior.prior(self.size)
        self._trial = Trial.blank(self.size)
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
        _absorb(new, self._posterior, self._trial)

    def predict(self, inputs: ArrayLike) -> Signs:
        """The ±1 label that `weights` gives to one input, or to each row. A tie gives +1."""
        return np.where(self._read(inputs) @ self._direction() >= 0, 1, -1).astype(np.int8)[()]

    @property
    def examples(self) -> int:
        """How many it has been given, repeats included."""
        return int(self._trial.tally[0]["examples"]) + self._repeats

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

        The last means that the inputs' correlations with the label are too uneven for one, or that
        candidates were still failing long after one would have been found.
        """
        tally = self._trial.tally[0]
        if tally["confirmed"]:
            return Belief("confirmed", int(tally["support"]), float(tally["support"]), self._flip())
        if self._out_of_patience() or no_teacher_has(self._trial.correlations, tally["examples"]):
            return Belief("no diluted teacher fits")
        return Belief("learning", None, float(self._posterior.summary[0]["estimate"]), self._flip())

    def _flip(self) -> float:
        tally = self._trial.tally[0]
        untied = tally["tested"] - tally["ties"]
        if untied and has_stood(tally) and self._trusts_candidate():
            return float(tally["mistakes"] / untied)
        return float(self._posterior.summary[0]["flip"])

    def _out_of_patience(self) -> bool:
        """Whether the search has gone on for longer than any diluted teacher should need.

        Noise slows it down, and the student's own error rate is the most that the noise can be.
        """
        tally, summary = self._trial.tally[0], self._posterior.summary[0]
        searched = tally["examples" if summary["error"] > _GUESSING else "last_failure"]
        patience = _PATIENCE + _PATIENCE_PER_BIT * _bits(summary["estimate"], self.size)
        return bool(searched * _bits_per_label(min(summary["error"], _MOST_NOISE)) > patience)

    def _trusts_candidate(self) -> bool:
        """Whether it is confirmed, or else unrefuted and expected to have no wrong weight."""
        tally, mean = self._trial.tally[0], self._posterior.mean[: self.size]
        if tally["confirmed"] or tally["refuted"] or not tally["support"]:
            return bool(tally["confirmed"])
        return bool(np.abs(mean - self._trial.candidate).sum() < 1)

    def _direction(self) -> Floats:
        """`weights`, at any length."""
        if self.belief.status == "no diluted teacher fits":
            # Unlike the mean, the fields do not force the weights toward −1, 0 and +1.
            return self._posterior.fields[: self.size]
        if self._trusts_candidate():
            return self._trial.candidate.astype(np.float64)
        return self._posterior.mean[: self.size]

    def _read(self, inputs: ArrayLike) -> Signs:
        rows = _signs("inputs", inputs)
        if rows.ndim not in (1, 2) or rows.shape[-1] != self.size:
            raise InputError(
                f"inputs must be a vector of {self.size:,} entries, or rows of them; "
                f"got shape {rows.shape}"
            )
        return rows


@compiled
def _absorb(examples: Signs, posterior: Posterior, trial: Trial) -> None:
    """Test the candidate on each row, an input times its label, and only then learn from that."""
    tally = trial.tally[0]
    for row in range(len(examples)):
        score(trial, examples[row])
        if not tally["confirmed"]:
            learn(posterior, examples[row], tally["examples"])
            nominate(trial, posterior.mean)
            judge(trial)


def counting_bound(teacher: Real, size: Real) -> float:
    """log₂(C(N, m_B) 2^m_B): the bits in a diluted teacher, of which a label gives at most one.

    >>> round(counting_bound(3, 200), 1)
    23.3
    """
    size = whole("size", size, 1, MAX_INPUTS)
    return _bits(whole("teacher", teacher, 1, size), size)


def _bits(m: float, size: int) -> float:
    supports = math.lgamma(size + 1) - math.lgamma(m + 1) - math.lgamma(size - m + 1)
    return supports / math.log(2) + m


def _bits_per_label(flip: float) -> float:
    """The most that a label can tell when it is flipped at this rate: 1 less the flip's entropy."""
    return 1 + flip * math.log2(flip) + (1 - flip) * math.log2(1 - flip)


def _signs(name: str, values: ArrayLike) -> Signs:
    try:
        array = np.asarray(values)
    except ValueError:
        raise InputError(f"{name} has rows of unequal length; make them equal") from None
    if array.dtype.kind not in "if" or not (np.abs(array) == 1).all():
        raise InputError(f"{name} must hold only −1 and +1; turn bits b into 2*b - 1")
    return array.astype(np.int8, copy=False)
