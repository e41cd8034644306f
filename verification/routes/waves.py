"""Appendix A's Fourier integrals, done exactly for sums of waves.

A wave exp(i a η̂) transforms to δ(η − a), so an integral only has to add up the amplitudes whose
frequencies lie in its domain. Waves are monomials in exp(±iη̂) and exp(±iη̂′).
"""

from collections.abc import Iterator
from functools import cache
from typing import Any

import sympy

Waves = Any
"""A sum of waves, held as a polynomial in those four exponentials."""


def step(value: Any, at_zero: Any = None) -> sympy.Rational:
    """Θ, with Θ(0) = ½ unless another value is given."""
    if value == 0:
        return sympy.S.Half if at_zero is None else sympy.S(at_zero)
    return sympy.S(1 if value > 0 else 0)


@cache
def _ring() -> Any:
    return sympy.ring("up, down, second_up, second_down", sympy.QQ_I)[0]


def _wave(a: int, b: int) -> Waves:
    return _ring()({(max(a, 0), max(-a, 0), max(b, 0), max(-b, 0)): 1})


def cos(a: int = 1, b: int = 0) -> Waves:
    """cos(aη̂ + bη̂′)."""
    return (_wave(a, b) + _wave(-a, -b)) / 2


def sin(a: int = 1) -> Waves:
    """sin(aη̂)."""
    return (_wave(a, 0) - _wave(-a, 0)) * (-sympy.I / 2)


def _spectrum(waves: Waves) -> Iterator[tuple[Any, int, int]]:
    for (up, down, second_up, second_down), amplitude in waves.items():
        yield amplitude, up - down, second_up - second_down


def _total(terms: Iterator[tuple[Any, sympy.Rational]]) -> sympy.Expr:
    field = sympy.QQ_I
    return field.to_sympy(sum((a * field(weight) for a, weight in terms if weight), field.zero))


def half_line(waves: Waves, start: int = 0) -> sympy.Expr:
    """The paper's ∫𝒟(η, η̂), over η > `start`."""
    return _total((amplitude, step(a - start)) for amplitude, a, _ in _spectrum(waves))


def opposite_signs(waves: Waves) -> sympy.Expr:
    """The integral of (24): the double transform, over the two quadrants where μμ′ < 0."""
    return _total((amplitude, step(-a * b)) for amplitude, a, b in _spectrum(waves))
