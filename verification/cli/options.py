"""Options that several commands share. Numbers stay text until the Python functions read them."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Option


class Format(StrEnum):
    TABLE = "table"
    JSON = "json"
    CSV = "csv"
    LATEX = "latex"


FormatOption = Annotated[Format, Option("--format", case_sensitive=False, help="How to print.")]
PlotOption = Annotated[
    Path | None, Option("--plot", metavar="FILE", help="Also draw it, as .png, .pdf or .svg.")
]
_TEACHER = Option(metavar="LIST", help="m_B, the teacher's dilution, or inf for the sphere.")
Teacher = Annotated[str, _TEACHER]
TeacherUnlessWeights = Annotated[str | None, _TEACHER]
Flip = Annotated[
    str | None, Option(metavar="LIST", help="The probability that a label is flipped, below 1/2.")
]
Noise = Annotated[
    str | None, Option(metavar="LIST", help="The deviation of normal noise in the teacher's field.")
]
Weights = Annotated[
    str | None,
    Option(metavar="W,W,...", help="One teacher with these weights, in place of --teacher."),
]
Start = Annotated[
    str | None, Option(metavar="LIST", help="Begin at this overlap with Q = 1, not at J = 0.")
]
Student = Annotated[
    str,
    Option(
        metavar="LIST",
        help="m, the dilution that rule (6) is made for (odd); or inf, matched, hebb, "
        "perceptron, adatron.",
    ),
]
Seed = Annotated[str | None, Option(metavar="S", help="Seed of the random numbers.")]
