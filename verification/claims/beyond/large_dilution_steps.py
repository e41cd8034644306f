"""The derivations of the two laws for large m, as steps whose algebra sympy can check."""

from typing import Any, NamedTuple

import sympy

from verification.printed.large_dilution import ClosedForm, ThetaForm


class Step(NamedTuple):
    """One step of a derivation: an identity for sympy to check, and what is neglected in it."""

    text: str
    left: Any
    right: Any
    neglects: str = ""

    @property
    def holds(self) -> bool:
        return bool(sympy.simplify(self.left - self.right) == 0)


_M, _TEACHER, _V, _Q, _R = sympy.symbols("m m_B v q R", positive=True)
_X, _Y, _A, _U, _N, _C, _PHI = sympy.symbols("x y a u n C phi", real=True)


def theta_steps(form: ThetaForm) -> list[Step]:
    m, v, x, y, a, pi = _M, _V, _X, _Y, _A, sympy.pi
    small = sympy.Symbol("epsilon", positive=True)  # 1/√m
    stirling = -(small**-2 + 1) * sympy.log(1 - (small * y) ** 2) / 2
    stirling += y**2 / 2 - y * sympy.atanh(small * y) / small
    log_envelope = (y**2 / 2 - y**4 / 12) / m
    wave = pi * _N * sympy.sqrt(m)
    density = sympy.exp(-((a - (1 - v) * x) ** 2) / (2 * v * (1 - v)))
    upsilon = v * log_envelope.diff(y).subs(y, x)
    envelope_drift = sympy.Poly(2 * v * (x * upsilon - upsilon.diff(x)), x)
    characteristic = sympy.cos(y / sympy.sqrt(_TEACHER)) ** _TEACHER
    return [
        Step(
            r"""With $a = R\phi$, completing the square in (4) gives
$\Upsilon = v\,\partial_a \ln \sum_k b_k\, e^{-(\mu_k - a)^2/2v}$: Gaussians on the levels, under
the envelope $b_k = w_k\, e^{\mu_k^2/2}$.""",
            -((_PHI - _R * y) ** 2) / (2 * (1 - _R**2)),
            y**2 / 2 - (y - _R * _PHI) ** 2 / (2 * (1 - _R**2)) - _PHI**2 / 2,
        ),
        Step(
            r"""By Stirling's formula the envelope is nearly flat:
$\ln b = \text{const} + (\mu^2/2 - \mu^4/12)/m$.""",
            sympy.series(stirling, small, 0, 4).removeO().subs(small, 1 / sympy.sqrt(m)),
            log_envelope,
            r"terms of order $1/m^2$",
        ),
        Step(
            r"""With a flat envelope and no edge, Poisson summation turns the sum into
$\vartheta(u)$. Its harmonic $n$ has the weight $q^{n^2}$, with $q = e^{-\pi^2 m v/2}$.""",
            -(y**2) / (2 * v) + sympy.I * wave * y,
            -((y - sympy.I * wave * v) ** 2) / (2 * v) - form.nome * _N**2 * pi**2 * m * v,
        ),
        Step(
            r"""Given the teacher's field $x$, $a$ is normal with mean $R^2 x$ and variance $R^2 v$.
Integrating by parts, any $\Upsilon$ has the drift
$\langle 2 v x \Upsilon - 2 R^2 v\, \partial_a \Upsilon - \Upsilon^2 \rangle$.""",
            (x - a) * density,
            v * x * density + v * (1 - v) * density.diff(a),
        ),
        Step(
            r"""The envelope alone gives $\Upsilon = v\,(a - a^3/3)/m$. Since
$\langle x^4 \rangle = 3 - 2/m_B$, its drift is $4v^2/(3\, m\, m_B)$.""",
            sum(
                coefficient * characteristic.diff(y, power).subs(y, 0) / sympy.I**power
                for (power,), coefficient in envelope_drift.terms()
            ),
            form.envelope * v**2 / (m * _TEACHER),
            r"a relative $O(v)$, in taking $a = x$",
        ),
    ]


def closed_steps(form: ClosedForm) -> list[Step]:
    m, v, q, u, pi = _M, _V, _Q, _U, sympy.pi
    theta = 1 - 2 * q * sympy.cos(u) + 2 * q**4 * sympy.cos(2 * u)
    upsilon = 2 * pi * v * sympy.sqrt(m) * q * sympy.sin(u)
    loss = -2 * v * pi * sympy.sqrt(m) * upsilon.diff(u) - upsilon**2
    harmonics = -2 * pi**2 * m * v**2 * q * (2 * sympy.cos(u) + q - q * sympy.cos(2 * u))
    k = sympy.Symbol("K", positive=True)
    solution = sympy.log(form.constant * pi**2 * m**2 * _TEACHER * k) / (pi**2 * m)
    return [
        Step(
            r"To first order in $q$, $\Upsilon = 2\pi v \sqrt{m}\, q \sin u$.",
            sympy.series(pi * v * sympy.sqrt(m) * theta.diff(u) / theta, q, 0, 2).removeO(),
            upsilon,
            r"a relative $O(q)$; at the root, $q$ is of order $1/m$",
        ),
        Step(
            r"""Its drift is
$-2\pi^2 m v^2 q\, \langle 2\cos u + q - q \cos 2u \rangle$.""",
            loss,
            harmonics,
            r"$\langle 2vx\Upsilon \rangle$, a relative $O(\sqrt{m_B/m})$; and $1 - R^2$ beside 1",
        ),
        Step(
            r"""The student's noise and the teacher's characteristic function give
$\langle \cos u \rangle = q \cos^{m_B}(\pi R^2 \sqrt{m/m_B})$, so the drift is
$-2\pi^2 m v^2 q^2 K$.""",
            harmonics.subs({sympy.cos(2 * u): 0}).subs(sympy.cos(u), q * _C),
            -2 * pi**2 * m * v**2 * q**2 * (1 + form.swing * _C),
            r"$\langle \cos 2u \rangle = O(q^4)$; and $q^{R^2}$ is taken as $q$",
        ),
        Step(
            r"This cancels the envelope's $4v^2/(3\, m\, m_B)$ at the stated $v$.",
            2 * pi**2 * m * sympy.exp(-(pi**2) * m * solution) * k,
            4 / (3 * m * _TEACHER),
            r"the edge, whose drift is of order $e^{-1/(4 v m_B)}$",
        ),
    ]
