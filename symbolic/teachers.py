"""What a teacher is: its weights, its noise, and the law of its field.

Every engine learns what it needs about a teacher from here. The field that matters is the
*aligned* one, x = τ B·S/|B| for an input S with the label τ.
"""

import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import islice
from typing import Any

lazy import numpy as np
lazy from gmpy2 import comb, mpq
lazy from numpy.typing import NDArray

from symbolic.inputs.arguments import Real, as_typed, dilution_or, shown, spelled, unwrapped
from symbolic.inputs.errors import InputError
from symbolic.inputs.limits import MAX_INPUTS, MAX_LEVELS, MAX_NOISE, MAX_WEIGHTS, MIN_NOISE

type TeacherLike = Teacher | Real
"""A `Teacher`, its dilution, or its label."""

INFINITE = "inf"
"""How m = ∞ is written: the sphere as a teacher, and the limit of rule (6) as a student."""

_NOISES = ("flip", "noise")

_EXACT_SUM = 2**52
"""Whole numbers with a sum this small add up exactly in float64, so that every tie is seen."""


@dataclass(frozen=True, init=False, repr=False)
class Teacher:
    """The perceptron that labels the examples. Pass it wherever a `teacher` goes.

    It is the majority of `dilution` inputs, or has the given `weights`, or for 'inf' has weights
    drawn from the sphere. With b the unit teacher's field and η standard normal, the label is
    sign(b + `noise` · η), a fair coin at a tie, and is then flipped with probability `flip`.
    Floats are read as the decimals that they print as.

    >>> Teacher(4, flip=0.05).label
    '4 flip=0.05'
    >>> Teacher(weights=[0.5, -1, 0, 0.5]), Teacher(weights=[2, 2, 2])
    (Teacher(weights='2,1,1'), Teacher(3))
    """

    dilution: int | None
    """m_B, the number of inputs that it uses; None for the sphere."""
    weights: tuple[int, ...] | None
    """Unequal weights, as falling whole numbers: by symmetry, their scale, signs and order do not
    matter. None if they are equal."""
    flip: Fraction
    noise: Fraction

    def __init__(
        self,
        dilution: Real | None = None,
        *,
        flip: Real = 0,
        noise: Real = 0,
        weights: Iterable[Real] | str | None = None,
    ) -> None:
        if weights is None and dilution is not None:
            m, unequal = dilution_or("teacher", dilution, MAX_INPUTS, INFINITE, odd=False), None
        elif weights is not None and dilution is None:
            whole = _whole_weights(weights)
            m, unequal = len(whole), whole if whole[0] > 1 else None
        else:
            raise InputError("teacher and weights each name the teacher; give exactly one of them")
        vars(self).update(
            dilution=m if isinstance(m, int) else None,
            weights=unequal,
            flip=_noise_level("flip", flip, below=Fraction(1, 2)),
            noise=_noise_level("noise", noise, below=Fraction(MAX_NOISE)),
        )

    def __str__(self) -> str:
        return str(self.label)

    def __repr__(self) -> str:
        first = [] if self.weights else [repr(self.dilution or INFINITE)]
        options = [f"{name}={text!r}" for name, text in self._options.items()]
        return f"Teacher({', '.join(first + options)})"

    @property
    def label(self) -> int | str:
        """Its name in tables and stored sweeps. Random streams are keyed by it, so it is fixed."""
        if not self._options:
            return self.dilution or INFINITE
        first = [] if self.weights else [str(self.dilution or INFINITE)]
        return " ".join(first + [f"{name}={text}" for name, text in self._options.items()])

    @property
    def _options(self) -> dict[str, str]:
        weights = {"weights": ",".join(map(str, self.weights))} if self.weights else {}
        return weights | {name: spelled(size) for name in _NOISES if (size := getattr(self, name))}

    @property
    def spherical(self) -> bool:
        """Whether the field is normal. Otherwise it has levels."""
        return self.dilution is None

    @cached_property
    def noisy(self) -> bool:
        return any(getattr(self, name) for name in _NOISES)

    @property
    def noiseless(self) -> Teacher:
        """The same weights without the noise. Errors are measured against this one."""
        return Teacher(weights=self.weights) if self.weights else Teacher(self.dilution or INFINITE)

    @cached_property
    def in_the_paper(self) -> bool:
        """Whether it is an odd majority or the sphere, without noise."""
        return not (self.noisy or self.weights) and self.squared_norm % 2 == 1

    @property
    def squared_norm(self) -> int:
        """|B|² when the weights are whole numbers; 1 for the sphere."""
        return sum(w * w for w in self.weights) if self.weights else self.dilution or 1

    @property
    def margins(self) -> Sequence[int]:
        """The values of τ B·S, rising. Divided by |B|, they are the levels μ_k of (4).

        Ties bring a margin of 0, and noise brings the negative ones.
        """
        if self.weights:
            return sorted(n for n in _sums(self.weights) if n >= 0 or self.noisy)
        m = self.dilution
        return range(-m if self.noisy else m % 2, m + 1, 2) if m else ()

    def label_probability(self, ar: Any, field: Any) -> Any:
        """The chance of the label +1 where b = `field`, in the `numeric.arithmetic` `ar`."""
        if self.noise:
            unflipped = ar.erfc(-field / ar.sqrt(ar.number(2 * self.noise**2))) / 2
        else:
            unflipped = (field > 0) * 0.5 + (field >= 0) * 0.5
        return ar.number(self.flip) + ar.number(1 - 2 * self.flip) * unflipped

    def level_weight(self, ar: Any, margin: int) -> Any:
        """The chance w_k of one of the `margins`: B·S is ±margin, and the label has that sign."""
        m = self.dilution or 0
        ways = _sums(self.weights)[margin] if self.weights else comb(m, (m + margin) // 2)
        level = margin / ar.sqrt(ar.number(self.squared_norm))
        return ar.number(mpq(2 * ways, 1 << m)) * self.label_probability(ar, level)

    def shares_levels_with(self, other: Teacher) -> bool:
        """For two majorities, whether each level of this one is a level of `other`: eq. (14)."""
        ratio, remainder = divmod(other.squared_norm, self.squared_norm)
        divides = not (self.spherical or other.spherical or remainder)
        return divides and math.isqrt(ratio) ** 2 == ratio

    def weight_vector(
        self, size: int, seed: Sequence[int] | np.random.Generator
    ) -> NDArray[np.float64]:
        """B for a network of `size` inputs, not normalised. A diluted one uses the first inputs."""
        if self.dilution is None:
            return np.random.default_rng(seed).standard_normal(size)
        weights = np.zeros(size)
        weights[: self.dilution] = self.weights or 1
        return weights


def read_teacher(value: TeacherLike, limit: int) -> Teacher:
    """The teacher that a user means, if it uses at most `limit` inputs.

    >>> read_teacher("3 flip=0.1", 99)
    Teacher(3, flip='0.1')
    """
    value, options = unwrapped(value), {}
    if isinstance(value, str):
        option = re.compile(rf"\b(weights|{'|'.join(_NOISES)})\s*=\s*(\S+)", re.IGNORECASE)
        given = option.findall(value)
        if len(options := {name.lower(): text for name, text in given}) < len(given):
            raise InputError(f"teacher names one option twice; got {shown(value)}")
        value = option.sub("", value).strip()
    if not isinstance(value, Teacher):
        if "weights" in options and not value:
            value = Teacher(**options)
        else:
            value = Teacher(dilution_or("teacher", value, limit, INFINITE, odd=False), **options)
    dilution_or("teacher", value.dilution or INFINITE, limit, INFINITE, odd=False)
    return value


def read_unweighted(value: TeacherLike, limit: int) -> Teacher:
    """`read_teacher`, for a quantity that the overlap alone must fix."""
    if (teacher := read_teacher(value, limit)).weights:
        raise InputError(
            "teacher must have equal weights here, since with unequal ones the overlap alone does "
            "not say where the student is; use curve or simulate"
        )
    return teacher


def read_prior(name: str, value: Real, limit: int) -> Teacher:
    """The m of the paper's formulas, odd or infinite, as the teacher that they are made for."""
    return Teacher(dilution_or(name, value, limit, INFINITE))


def _noise_level(name: str, value: Real, below: Fraction) -> Fraction:
    level = as_typed(name, value)
    if level and not MIN_NOISE <= level < below:
        raise InputError(
            f"{name} must be 0, or at least {float(MIN_NOISE):g} and below {spelled(below)}, "
            f"such as 0.05; got {shown(value)}"
        )
    return level


def _whole_weights(weights: Iterable[Real] | str) -> tuple[int, ...]:
    weights = unwrapped(weights)
    if isinstance(weights, str) and re.search(r"\d,\d+[\s;]+[-−\d]|\d[\s;]+[-−]?\d+,\d", weights):
        raise InputError(
            f"weights seem to have decimal commas; write them like 0.5,1.5; got {shown(weights)}"
        )
    given = re.findall(r"[^\s,;()\[\]]+", weights) if isinstance(weights, str) else weights
    if not isinstance(given, Iterable) or isinstance(given, bytes | Mapping):
        raise InputError(f"weights must be a list, like 2,1,1,1; got {shown(weights)}")
    sizes = [abs(as_typed("weights", w)) for w in islice(given, MAX_WEIGHTS + 1)]
    if not any(sizes) or len(sizes) > MAX_WEIGHTS:
        raise InputError(
            f"weights must be 1 to {MAX_WEIGHTS:,} numbers that are not all 0, like 2,1,1,1; "
            f"got {shown(weights)}"
        )
    largest, scale = max(sizes), 1
    for size in sizes:
        scale = min(math.lcm(scale, (size / largest).denominator), _EXACT_SUM // len(sizes))
    # However small a weight is, it still breaks the ties of the others.
    whole = [max(round(size / largest * scale), 1) for size in sizes if size]
    common = math.gcd(*whole)
    return tuple(sorted((weight // common for weight in whole), reverse=True))


@lru_cache(maxsize=16)
def _sums(weights: tuple[int, ...]) -> Counter[int]:
    """In how many ways B·S takes each of its values."""
    ways = Counter([0])
    for weight in weights:
        up, down = (Counter({n + step: k for n, k in ways.items()}) for step in (weight, -weight))
        if len(ways := up + down) > MAX_LEVELS:
            raise InputError(
                f"weights give the teacher's field more than {MAX_LEVELS:,} values; "
                "use fewer weights, or round them"
            )
    return ways


SPHERE = Teacher(INFINITE)
