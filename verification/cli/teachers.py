"""The options that together name a teacher."""

from collections.abc import Mapping
from typing import Any

from symbolic.inputs.arguments import shown
from symbolic.inputs.errors import InputError
from symbolic.inputs.limits import MAX_INPUTS
from symbolic.inputs.lists import combinations
from symbolic.teachers import Teacher, read_teacher
from verification.cli.lists import members

TEACHER_OPTIONS = ("teacher", "weights", "flip", "noise")


def teacher_lists(options: Mapping[str, Any]) -> dict[str, list[str]]:
    """The members of each of these options that a command was given."""
    given = {name: options[name] for name in TEACHER_OPTIONS if options.get(name) is not None}
    if "teacher" not in given and "weights" not in given:
        raise InputError("teacher is missing; give it, as in --teacher 3")
    return {
        name: [text] if name == "weights" else members(name, text, odd=name == "teacher")
        for name, text in given.items()
    }


def with_teacher(request: Mapping[str, Any]) -> dict[str, Any]:
    """`request`, with one `teacher` in place of the options that name it."""
    fields = {name: request[name] for name in TEACHER_OPTIONS if name in request}
    others = {name: text for name, text in request.items() if name not in fields}
    if fields.keys() == {"teacher"}:  # which may be a whole label, such as "3 flip=0.1"
        return {"teacher": read_teacher(fields["teacher"], MAX_INPUTS)} | others
    if "=" in fields.get("teacher", ""):
        raise InputError(
            f"teacher is a whole label, so give no --weights, --flip or --noise beside it; "
            f"got {shown(fields['teacher'])}"
        )
    return (
        {"teacher": Teacher(fields.pop("teacher", None), **fields)} | others if fields else others
    )


def teachers(options: Mapping[str, Any]) -> list[Teacher]:
    """Every teacher that a command's options name."""
    return [with_teacher(request)["teacher"] for request in combinations(teacher_lists(options))]
