"""Lists ('1, 3, 5') and ranges ('1..51', '0..1:0.05') on the command line."""

import re
from fractions import Fraction

from symbolic.inputs.arguments import exact, shown, spelled
from symbolic.inputs.errors import InputError
from symbolic.inputs.lists import MAX_ROWS, limit_rows


def members(name: str, text: str, *, odd: bool = False) -> list[str]:
    """The members of a list of values and ranges, as text for the Python functions to read.

    With `odd`, as for a dilution, a range means its odd members.

    >>> members("student", "1..5, hebb", odd=True)
    ['1', '3', '5', 'hebb']
    """
    # '0,1' is the two ends of the unit interval far more often than a tenth.
    if re.fullmatch(r"\s*([-−]?0,(?!1\s*$)\d+|[-−]?\d+,0\d+)(e[-+−]?\d+)?\s*", text):
        raise InputError(
            f"{name} seems to have a decimal comma or a thousands separator; write one number "
            f"like 0.99 or 16000, or a list with a space after the comma; got {shown(text)}"
        )
    found: list[str] = []
    items = text.strip().removesuffix(",")
    # In a teacher's label the commas part its weights, so it stands alone.
    for item in [items] if "weights" in items.lower() else items.split(","):
        found += _range(name, item, odd) if ".." in item else [item.strip()]
        limit_rows(name, len(found))
    return found


def _range(name: str, text: str, odd: bool) -> list[str]:
    ends, has_step, step_text = text.partition(":")
    if "..." in ends:  # '1...5' could be 1 to 5, or 1 to .5
        raise InputError(f"{name} takes ranges with two dots, like 1..51; got {shown(text)}")
    first, last = (exact(name, end) for end in ends.split("..", 1))
    step = exact(name, step_text) if has_step else Fraction(2 if odd else 1)
    if not has_step and (first.denominator, last.denominator) != (1, 1):
        raise InputError(f"{name} needs a step in this range, like 0..1:0.05; got {shown(text)}")
    if odd and not has_step and first % 2 == 0:
        first += 1
    if step <= 0 or last < first:
        raise InputError(
            f"{name} has an empty range; go upward, like 1..51 or 0..1:0.05; got {shown(text)}"
        )
    count = (last - first) // step + 1
    limit_rows(name, count)
    if count * max(len(spelled(first + step)), len(spelled(last))) > 100 * MAX_ROWS:
        raise InputError(f"{name} has a range of very long numbers; ask for fewer at a time")
    return [spelled(first + index * step) for index in range(count)]
