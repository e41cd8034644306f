"""Reading a `student` argument. sympy is imported only if a rule is meant."""

from typing import Literal

from symbolic.inputs.arguments import Real, dilution_or
lazy from numeric.rules import ADATRON, PERCEPTRON, Rule

type StudentLike = Real | Rule
"""An odd m, 'inf', 'hebb', 'perceptron', 'adatron', a `Rule` or its sympy expression."""

type Student = int | Literal["inf", "hebb"] | Rule


def read_student(value: StudentLike, limit: int) -> Student:
    """An odd m up to `limit`, 'inf', 'hebb' or a `Rule`.

    A sympy expression is an amplitude F, unless it is a bare number: that is a dilution, as any
    other number is. A constant amplitude is written `Rule(1)`.

    >>> read_student("Hebb", 99), read_student("1.3e1", 99)
    ('hebb', 13)
    >>> read_student("perceptron", 99).expression
    Heaviside(-phi)
    """
    if hasattr(value, "expression") and isinstance(value, Rule):
        return value
    if getattr(value, "free_symbols", None):
        return Rule(value)
    match dilution_or("student", value, limit, "inf", "hebb", "perceptron", "adatron"):
        case "perceptron":
            return PERCEPTRON
        case "adatron":
            return ADATRON
        case "inf":
            return "inf"
        case "hebb":
            return "hebb"
        case m:
            return int(m)
