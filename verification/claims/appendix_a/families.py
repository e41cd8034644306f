"""The checks for Appendix A's integrals b and c, shared by the lines of (28) to (30).

The mean of exp(iη̂S) over a sign S is cos η̂, and that of S exp(iη̂S) is i sin η̂. So the integral of
cos^(m−j) sin^j is (−i)^j times the mean of S_1 ⋯ S_j Θ(S_1 + … + S_m), which can be counted.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import sympy

from verification.claim import Claim, Evidence, Outcome, Settings, Verdict
from verification.comparing import Formula, Point, equal
from verification.routes import cube
from verification.routes.waves import Waves, cos, half_line, sin

MEASURE = r"\int \mathcal D(\eta, \hat\eta)"

_COUNTED = rf"""Against a count over the cube: the integral of $\cos^{{m-j}} \sin^j$ is $(-i)^j$
times the mean of $S_1 \cdots S_j\,\Theta(S_1 + \dots + S_m)$. For {cube.DILUTIONS},
and every $n$."""
_SHIFTED = r""" Each wave is integrated exactly, also over $\eta > 2, 4, \dots$, which tests the
whole integrand."""


def _claim(verdict: Verdict = Verdict.HOLDS, **fields: Any) -> Claim:
    if verdict == Verdict.DEFINITION:
        fields["implemented_by"] = "verification.routes.waves.half_line"
    return Claim(evidence=Evidence.EXACT, verdict=verdict, **fields)


@dataclass(frozen=True)
class Family:
    """The integrals of cos^(m−j) sin^j, with j = 2n + `parity`."""

    parity: int
    indices: Callable[[int], range]
    """The values of n at a dilution m."""

    def value(self, **fields: Any) -> Claim:
        """The claim that a formula in m and n is the integral."""
        return _claim(check=self.has_value, scope=_COUNTED, **fields)

    def integrand(self, **fields: Any) -> Claim:
        """The claim that a sum of waves in m and n is the integrand."""
        return _claim(check=self._has_integrand, scope=_COUNTED + _SHIFTED, **fields)

    def has_value(self, formula: Formula, settings: Settings) -> Outcome:
        return equal(formula, self._counted, self._points(settings), by="the count")

    def _has_integrand(self, formula: Formula, settings: Settings) -> Outcome:
        def tails(m: int, n: int) -> list[sympy.Expr]:
            integrand = formula(m, n)
            return [half_line(integrand, start) for start in range(0, m, 2)]

        return equal(
            tails,
            lambda m, n: [self._counted(m, n, start) for start in range(0, m, 2)],
            self._points(settings),
            of="the integrals over η > 0, 2, …",
            by="the count",
        )

    def _counted(self, m: int, n: int, start: int = 0) -> sympy.Expr:
        degree = 2 * n + self.parity
        return (-sympy.I) ** degree * sympy.Rational(cube.moment(m, degree, start))

    def _points(self, settings: Settings) -> list[Point]:
        return [{"m": m, "n": n} for m in cube.dilutions(settings) for n in self.indices(m)]


FIRST = Family(0, lambda m: range(1))
LATER = Family(0, lambda m: range(1, m // 2 + 1))
ODD = Family(1, lambda m: range(m // 2 + 1))

B_DEFINITION = rf"$$b_n^m = {MEASURE} \cos^{{m-2n}} \hat\eta\,\sin^{{2n}} \hat\eta.$$"
C_DEFINITION = rf"$$c_n^m = {MEASURE} \cos^{{m-(2n+1)}} \hat\eta\,\sin^{{2n+1}} \hat\eta.$$"


def even_integrand(m: int, n: int, lost: int = 2) -> Waves:
    return cos() ** (m - lost * n) * sin() ** (2 * n)


def odd_integrand(m: int, n: int, extra: int = 0) -> Waves:
    return cos() ** (m - (2 * n + 1) + extra) * sin() ** (2 * n + 1)
