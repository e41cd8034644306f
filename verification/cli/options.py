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
Teacher = Annotated[
    str, Option(metavar="LIST", help="m_B, the teacher's dilution (odd), or inf for the sphere.")
]
Student = Annotated[
    str,
    Option(
        metavar="LIST",
        help="m, the dilution that rule (6) is made for (odd); or inf, hebb, perceptron, adatron.",
    ),
]
Seed = Annotated[str | None, Option(metavar="S", help="Seed of the random numbers.")]
