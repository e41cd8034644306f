"""Finding a rule's narrow features from its expression, so that no sampling steps over one.

Sums and products make nothing narrow. A bump, a window or a ripple needs a function whose argument
sweeps through the range where that function changes: exp(u) and tanh(u) near u = 0, 1/u where u is
least, a step where u changes sign. Each such argument is a *gauge*. A piece of the domain is *calm*
if interval arithmetic shows that no gauge moves far across it. Whatever the rule does on a calm
piece is as wide as the piece, so a few samples see it, and ordinary error control does the rest.
"""

import math
from collections.abc import Callable, Iterator
from enum import Enum, auto
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

import numpy as np
import sympy
from numpy.typing import NDArray

from numeric.arithmetic import Arithmetic
from numeric.general.evaluation import Values, operations
from numeric.general.features.intervals import Interval, absolute, bounds, signs
from numeric.general.quadrature import Panels, Unresolved
from numeric.general.work import spend
from numeric.rules import PHI, UpsilonAt

MAX_PIECES = 20_000
"""A rule that needs more pieces at once oscillates too fast, and is refused."""

_PARTS, _PARTS_TO_SEARCH = 4, 16
"""A piece that is not calm is cut into this many, since each round has a fixed cost. More pay off
where a few breaks are sought, and the calm pieces will not be sampled."""

_CROWD = 64
"""Among more pieces than this, it pays to tighten the bounds by the mean value theorem."""

_SATURATED = 1e6
"""Past this, exp(−u) and 1 − tanh(u) are below the 10^−1000 that the most digits can show."""

_LOG_RANGE = 700
"""A base is followed between e^(±700), the range of float64."""

_FEW_TERMS = 6
"""A longer sum of exponentials has too many pairs of terms to watch each."""

_LOW_POWER = 8
"""Up to this exponent, a power is no narrower than the product that it abbreviates."""


class Kind(Enum):
    SWITCH = auto()
    """The rule may jump, kink or be singular where it is zero."""
    ARGUMENT = auto()
    """Of exp, tanh and the like, whose changes lie near 0. It is read on the scale asinh(u)."""
    BASE = auto()
    """Of a logarithm, a root or a reciprocal. It is read on the scale ln|u|."""
    ANGLE = auto()
    """Of a sine or a cosine. It is read as it is."""


class Gauge(NamedTuple):
    kind: Kind
    expression: sympy.Expr


type Mask = NDArray[np.bool_]


@lru_cache(maxsize=256)
def gauges(expression: sympy.Expr) -> tuple[Gauge, ...]:
    """Those of `expression`, inner ones first."""
    nodes = dict.fromkeys(sympy.postorder_traversal(expression))
    found = dict.fromkeys(*_own_gauges(node) for node in nodes)
    return tuple(gauge for gauge in found if gauge.expression.free_symbols)


def _own_gauges(node: sympy.Basic) -> Iterator[Gauge]:
    match node:
        case sympy.Pow(base=base, exp=exponent):
            if not (exponent.is_number and abs(exponent) <= _LOW_POWER):
                yield Gauge(Kind.ARGUMENT, exponent * sympy.log(base**2, evaluate=False) / 2)
            if not (exponent.is_Integer and exponent > 0):
                yield from _base_gauges(base)
        case sympy.log():
            yield from _base_gauges(node.args[0])
        case sympy.sin() | sympy.cos():
            yield Gauge(Kind.ANGLE, node.args[0])
        case UpsilonAt(args=(m, field, variance)):
            # Near R = 1, Υ has steps of width v√m, about where √m Rφ is even. For m = ∞, a knee.
            steps = sympy.sin(sympy.pi * sympy.sqrt(m) * field / 2) / (m * variance)
            if m != 1:
                yield Gauge(Kind.ARGUMENT, steps if m else field / sympy.sqrt(variance))
        case sympy.Piecewise():
            pass  # its inequalities are nodes of their own
        case _ if sides := decided_by(node):
            yield from (*switch_gauges(side) for side in sides)
        case sympy.Function():
            yield Gauge(Kind.ARGUMENT, node.args[0])


def decided_by(node: sympy.Basic) -> list[sympy.Expr]:
    """The expressions whose signs choose the branch of a node with a kink or a jump."""
    if isinstance(node, sympy.Abs | sympy.sign | sympy.Heaviside):
        return [node.args[0]]
    if isinstance(node, sympy.Max | sympy.Min | sympy.Rel):
        return [left - right for left, right in combinations(node.args, 2)]
    return []


def switch_gauges(side: sympy.Expr) -> Iterator[Gauge]:
    """One for each factor that can vanish, scaled so that equivalent switches are equal."""
    for factor in _factors(side):
        if not (factor.is_positive or factor.is_negative):
            _, factor = factor.as_content_primitive(clear=False)
            yield Gauge(Kind.SWITCH, -factor if factor.could_extract_minus_sign() else factor)


def _base_gauges(base: sympy.Expr) -> Iterator[Gauge]:
    yield from switch_gauges(base)
    for factor in _factors(base):
        if (rivals := _log_ratios(factor)) is not None:
            yield from (Gauge(Kind.ARGUMENT, ratio) for ratio in rivals)
        elif not factor.is_Symbol:
            yield Gauge(Kind.BASE, factor)


def _log_ratios(total: sympy.Expr) -> list[sympy.Expr] | None:
    """For a short sum of positive multiples of exponentials, the logarithms of their ratios.

    Such a sum sweeps through hundreds of e-folds, but bends only where one term overtakes another.
    """
    logs = []
    for term in sympy.Add.make_args(total):
        factor, power = term.as_independent(sympy.exp, as_Add=False)
        powers = () if power == 1 else sympy.Mul.make_args(power)
        if not (factor.is_number and factor > 0 and all(x.func is sympy.exp for x in powers)):
            return None
        # A whole number is near enough, and unlike a logarithm it merges with the other terms.
        logs.append(round(sympy.log(factor)) + sum(x.args[0] for x in powers))
    if len(logs) > _FEW_TERMS:
        return None
    return [_without_squares(one - other) for one, other in combinations(logs, 2)]


def _without_squares(difference: sympy.Expr) -> sympy.Expr:
    """Expanded, if the squares of φ then cancel, as they do between Gaussians of one width."""
    if difference.is_polynomial(PHI) and (terms := sympy.Poly(difference, PHI)).degree() == 1:
        return sympy.factor_terms(terms.nth(1)) * PHI + terms.nth(0)
    return difference


def _factors(product: sympy.Expr) -> Iterator[sympy.Expr]:
    """What can make `product` small, other than functions whose argument is a gauge already."""
    if product.is_Mul:
        yield from (*_factors(factor) for factor in product.args)
    elif product.is_Pow or isinstance(product, sympy.Abs):
        yield from _factors(product.args[0])
    elif not isinstance(product, sympy.exp | sympy.erfc | sympy.cosh):
        yield product


def readings(chosen: tuple[Gauge, ...], box: Values, ar: Arithmetic) -> list[Interval]:
    """The range of each gauge while the symbols range over `box`, on its own scale, in float64."""
    expressions = _together(chosen)
    pieces = max(interval.shape[-1] for interval in box.values())
    spend(2 * operations(expressions), 2 * max(x.size for x in box.values()), ar)
    ranges = bounds(expressions, ar)(box)
    if pieces > _CROWD:
        ranges = [_tightened(*pair, box, ar) for pair in zip(expressions, ranges, strict=True)]
    return [_on_scale(gauge.kind, x) for gauge, x in zip(chosen, ranges, strict=True)]


@lru_cache(maxsize=256)
def _together(chosen: tuple[Gauge, ...]) -> sympy.Tuple:
    return sympy.Tuple(*(gauge.expression for gauge in chosen))


def _on_scale(kind: Kind, x: Interval) -> Interval:
    match kind:
        case Kind.SWITCH:
            return signs(x) * _SATURATED  # so that any change is a large one
        case Kind.ARGUMENT:
            return np.arcsinh(np.clip(x.astype(float), -_SATURATED, _SATURATED))
        case Kind.BASE:  # NaN at a zero, which is the business of its switch
            logs = np.clip(np.log(absolute(x).astype(float)), -_LOG_RANGE, _LOG_RANGE)
            return np.where((x[0] <= 0) & (x[1] >= 0), math.nan, logs)
    return x.astype(float)


def _tightened(expression: sympy.Expr, plain: Interval, box: Values, ar: Arithmetic) -> Interval:
    """Plain bounds are far too wide where terms cancel, as in an expanded (φ − c)²."""
    if expression.has(sympy.Heaviside, sympy.sign, sympy.Piecewise, UpsilonAt):
        return plain
    middle = {symbol: (x + x[::-1]) / 2 for symbol, x in box.items()}
    centre, radius = bounds(expression, ar)(middle)[0], 0
    for symbol in expression.free_symbols:
        steepest = abs(bounds(slope(expression, symbol), ar)(box)).max(axis=0)
        radius = radius + steepest * (box[symbol][1] - box[symbol][0]) / 2
    low, high = centre - radius, centre + radius
    return np.array(
        [np.where(low > plain[0], low, plain[0]), np.where(high < plain[1], high, plain[1])]
    )


@lru_cache(maxsize=1024)
def slope(expression: sympy.Expr, symbol: sympy.Symbol = PHI) -> sympy.Expr:
    """The derivative between the jumps, written with the functions that a rule may use."""
    stepped = expression.replace(sympy.Abs, lambda u: u * sympy.sign(u))
    stepped = stepped.replace(sympy.sign, lambda u: 2 * sympy.Heaviside(u) - 1)
    return stepped.diff(symbol).replace(sympy.DiracDelta, lambda *_: 0)


def cut_until_calm(
    pieces: Panels,
    restless: Callable[[Panels], Mask],
    too_short: Callable[[Panels], Mask],
    *,
    searching: bool,
) -> tuple[Panels, Panels]:
    """`pieces` cut into calm ones, and *slivers*: those too short to cut, which hold a break."""
    calm: list[Panels] = []
    slivers: list[Panels] = []
    while True:
        unsettled = restless(pieces)
        if not unsettled.any():
            return Panels.joined(*calm, pieces), Panels.joined(*slivers, pieces.only(unsettled))
        short = too_short(pieces)
        calm.append(pieces.only(~unsettled))
        slivers.append(pieces.only(unsettled & short))
        pieces = pieces.only(unsettled & ~short)
        if not len(pieces.label):
            return Panels.joined(*calm), Panels.joined(*slivers)
        if _PARTS * len(pieces.label) > MAX_PIECES:
            middle = len(pieces.label) // 2
            raise Unresolved("changes too often", pieces.label[middle, 0], pieces.low[middle, 0])
        few = _PARTS_TO_SEARCH * len(pieces.label) <= _CROWD
        pieces = pieces.cut(_PARTS_TO_SEARCH if searching and few else _PARTS)
