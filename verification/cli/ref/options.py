"""Options that the commands of `ref` share."""

from typing import Annotated

from typer import Option

M = Annotated[str, Option("--m", metavar="LIST", help="The dilution (odd), or inf.")]
Overlap = Annotated[str, Option(metavar="LIST", help="R, from 0 to 1.")]
Phi = Annotated[str, Option(metavar="LIST", help="The stability.")]
Digits = Annotated[str, Option(metavar="D", help="Significant digits, from 1 to 1000.")]
Certify = Annotated[bool, Option("--certify", help="Add rigorous lower and upper bounds.")]
