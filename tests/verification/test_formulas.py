"""Every formula keeps its meaning in every output format."""

import re

import pytest
from math_core import LatexError

from verification.report import formulas, line_breaks, markup, symbols


def texts(value):
    """Every string in a part of report.json."""
    match value:
        case str():
            return [value]
        case dict():
            return texts([*value, *value.values()])
        case list():
            return [*texts(member) for member in value]
    return []


@pytest.mark.parametrize(
    ("tex", "text"),
    [
        (r"m \ne 1 \pmod 4", "m ≠ 1 (mod 4)"),
        (r"\frac{1}{2m} + \frac{a}{b} c", "1/(2m) + a/b c"),
        (r"\frac{\frac{a}{b}}{c}", "(a/b)/c"),
        (r"\sqrt{m}\phi - \sqrt{1-R^2}", "√m ϕ − √(1 − R^2)"),
        (r"\sum_{k=0}^n \binom{n}{k} x_k y", "∑_{k=0}^n (n choose k)x_k y"),
        (r"\operatorname{sgn}(\hat m) \sin x", "sgn(m̂) sin x"),
        (r"\begin{pmatrix}1&R\\R&1\end{pmatrix}", "(1, R; R, 1)"),
    ],
)
def test_plain_text(tex, text):
    assert formulas.text(tex) == text


@pytest.mark.parametrize("convert", [markup.plain, markup.html, markup.markdown])
def test_an_unknown_macro_is_an_error(convert):
    with pytest.raises(LatexError):
        convert(r"$a \nonsense b$")


def test_github_gets_no_macro_that_it_refuses():
    assert markup.markdown(r"$\operatorname{sgn} x$") == r"$`\mathop{\mathrm{sgn}} x`$"
    with pytest.raises(ValueError, match="phantom"):
        markup.markdown(r"$\phantom{x}$")


@pytest.mark.parametrize(
    ("prose", "found"),
    [
        ("At m = m_B = 1, φ = √3.", ["m = m_{B} = 1", r"\phi  = \sqrt{3}"]),
        ("It is -4.3, not 8e-27 or 4^(m−1).", ["-4.3", r"8\times10^{-27}", "4^{m-1}"]),
        ("R* and m₁ at N = 16,000", [r"R^\star", "m_{1}", "N = 16{,}000"]),
        ("I read a paper's Appendix B, eq-12 and tail_mean, e.g. in 1-2 s.", []),
    ],
)
def test_symbols_are_found_in_prose_and_words_are_left_alone(prose, found):
    assert symbols.split(prose)[1::2] == found


def test_only_a_mention_of_a_claim_in_the_report_is_a_link():
    page = markup.html("(1), (2), Θ(1), $(1)$, Figure 3, `hebb`, `x`", {"eq-1", "fig-3", "hebb"})
    assert re.findall(r'href="#(.+?)"', page) == ["eq-1", "fig-3", "hebb"]


def symbols_in(mathml):
    return re.sub(r"<.*?>", "", mathml).replace("\N{FUNCTION APPLICATION}", "")


@pytest.mark.xdist_group("report")
def test_every_formula_of_the_report_in_every_format(recorded):
    mathematical = [text for text in texts(recorded) if "$" in text]
    assert len(mathematical) > 500
    for text in mathematical:
        assert not set("$\\") & set(markup.plain(text) + markup.html(text)), text
        assert "operatorname" not in markup.markdown(text)
        for tex in re.findall(r"\$+([^$]+)\$+", text):
            whole, broken = formulas.mathml(tex, True), line_breaks.html(tex, True)
            assert symbols_in(broken) == symbols_in(whole), tex
            written = {*"".join(formulas.parsed(tex).itertext())}
            visible = {symbol for symbol in written if symbol.isalnum() or symbol in "≠≤≥±−+=<>"}
            assert visible - set("ˆˉ") <= set(formulas.text(tex)), tex
