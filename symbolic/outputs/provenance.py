"""What produced a result, for every output that a user may keep."""

import platform
import re
from collections.abc import Mapping
from importlib import metadata
from typing import Any


def provenance(arguments: Mapping[str, Any], seed: int | None = None) -> dict[str, Any]:
    """Our version, those of the libraries that we require, the arguments and the seed."""
    required = [line for line in metadata.requires("twoteachers") or [] if "extra" not in line]
    libraries = [re.split(r"[^\w.-]", line)[0] for line in required]
    return {
        "version": metadata.version("twoteachers"),
        "python": platform.python_version(),
        "libraries": {library: metadata.version(library) for library in libraries},
        "arguments": dict(arguments),
        "seed": seed,
    }
