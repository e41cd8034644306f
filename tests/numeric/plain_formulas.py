"""The paper's formulas, written as plainly as possible, at the caller's mpmath precision."""

from math import comb

from mpmath import mp


def number(fraction):
    return mp.mpf(fraction.numerator) / fraction.denominator


def levels(m):
    half = m // 2
    return [
        (mp.mpf(comb(m, half - k)) / 2 ** (m - 1), (2 * k + 1) / mp.sqrt(m))
        for k in range(half + 1)
    ]


def density_and_upsilon(m, overlap, phi):
    width = mp.sqrt(1 - overlap**2)
    if m == "inf":
        x = overlap * phi / width
        return 2 * mp.npdf(phi) * mp.ncdf(x), width * mp.npdf(x) / mp.ncdf(x)
    terms = [(w * mp.npdf(phi, overlap * mu, width), mu) for w, mu in levels(m)]
    density = mp.fsum(term for term, _ in terms)
    return density, mp.fdot(terms) / density - overlap * phi


def disagreement(teacher, overlap):
    width = mp.sqrt(1 - overlap**2)
    return mp.fsum(w * mp.ncdf(-overlap * mu / width) for w, mu in levels(teacher))
