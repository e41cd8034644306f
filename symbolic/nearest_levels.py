"""The student's levels nearest to the teacher's, (43), in integers and rationals alone."""

from math import isqrt

from gmpy2 import mpq

from symbolic.field_levels import level_weights


def nearest_odd(teacher: int, student: int, capped: bool) -> list[int]:
    """2ℓ* + 1 of (43) for each k: the odd number nearest to (2k+1) √(m/m_B). It is never a tie."""
    nearest = [isqrt(odd * odd * student // teacher) | 1 for odd in range(1, teacher + 1, 2)]
    return [min(odd, student) for odd in nearest] if capped else nearest


def offset_product(teacher: int, m1: int, m2: int, capped: bool) -> list[tuple[mpq, int]]:
    """⟨δ*_1 δ*_2⟩ multiplied out, as the pairs (c, n) of a sum of four terms c/√n."""
    weights = level_weights(teacher)

    def term(sign: int, first: int, second: int) -> tuple[mpq, int]:
        odds = (nearest_odd(teacher, m, capped) for m in (first, second))
        mean = sum(weight * (a * b) for weight, a, b in zip(weights, *odds, strict=True))
        return sign * mean, first * second

    return [
        term(1, m1, m2),
        term(-1, m1, teacher),
        term(-1, teacher, m2),
        term(1, teacher, teacher),
    ]
