"""A sweep's folder: `sweep.json` says what is asked, and `parts/*.npz` hold what is finished.

Every file appears whole or not at all. Each part repeats its own parameters and the zip format
checksums its arrays, so a foreign or damaged part is recognised by itself.
"""

import io
import json
import zipfile
import zlib
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from simulation.sweeps.combinations import Experiment, Measurements
from simulation.sweeps.scheduling import Finished, Part
from symbolic.inputs.arguments import shown
from symbolic.inputs.errors import InputError
from symbolic.outputs.files import remove_staged, replace_together
from symbolic.outputs.provenance import provenance

FORMAT = 1
MANIFEST = "sweep.json"

_LABELS = ("about", "run", "examples")


def stored_seed(out: Path) -> int | None:
    """The seed of the sweep in `out`, so that one begun without a seed can resume."""
    manifest = _read_manifest(out)
    return manifest["parameters"]["seed"] if manifest else None


def open_folder(out: Path, experiments: Sequence[Experiment]) -> list[Finished]:
    """Claim `out` for this sweep, or check that it is this sweep's; return the finished parts."""
    described = [_describe(experiment) for experiment in experiments]
    asked = described[0] | {
        axis: sorted({entry[axis] for entry in described}, key=str)
        for axis in ("teacher", "student", "size")
    }
    files = sorted(out.glob("parts/*.npz"))
    if manifest := _read_manifest(out):
        _require_same(out, manifest["parameters"], asked)
    elif files:
        raise InputError(f"out holds parts but no {MANIFEST}; choose another folder than {out}")
    else:
        manifest = _about(asked)
        _write(out / MANIFEST, json.dumps(manifest, indent=2).encode())
    keys = (_key(manifest | {"parameters": entry}) for entry in described)
    known = dict(zip(keys, experiments, strict=True))
    return [_read_part(file, known) for file in files]


def require_own_version(out: Path) -> None:
    """Any version reads a finished sweep. Another one may draw other inputs, so it adds none."""
    stored, ours = _version(_read_manifest(out) or _about({})), _versions()["version"]
    if stored != ours:
        raise InputError(
            f"out holds an unfinished sweep of twoteachers {shown(stored)}, and this is {ours}; "
            "finish it with that version, or choose another folder"
        )


def write_part(out: Path, part: Part, measured: Measurements) -> None:
    experiment, runs = part.experiment, part.runs
    described = _describe(experiment)
    student = described["student"]
    if student != experiment.student.label:  # a formula makes no file name
        student = f"rule{zlib.crc32(student.encode()):08x}"
    name = f"teacher-{experiment.teacher}_student-{student}_size-{experiment.size}"
    labels = (json.dumps(_about(described)), np.array(runs), experiment.checkpoints)
    arrays: dict[str, Any] = dict(zip(_LABELS, labels, strict=True)) | measured
    buffer = io.BytesIO()
    np.savez(buffer, **arrays)
    _write(out / "parts" / f"{name}_runs-{runs[0]}-{runs[-1]}.npz", buffer.getvalue())


def remove_leftovers(out: Path) -> None:
    """Delete the half-written files of a process that was killed."""
    for folder in (out, out / "parts"):
        remove_staged(folder)


def _describe(experiment: Experiment) -> dict[str, Any]:
    """What fixes the numbers, in JSON's types. These names and values are the stored format."""
    return {
        "teacher": experiment.teacher.label,
        "student": experiment.student.description,
        "size": experiment.size,
        "examples": experiment.examples,
        "runs": experiment.runs,
        "test_inputs": experiment.test_inputs,
        "seed": experiment.seed,
    }


def _key(about: dict[str, Any]) -> str:
    return json.dumps([about["parameters"], _version(about)], sort_keys=True)


def _version(about: dict[str, Any]) -> str:
    return str(about["provenance"]["version"])


def _about(parameters: dict[str, Any]) -> dict[str, Any]:
    return {"format": FORMAT, "parameters": parameters, "provenance": _versions()}


@cache
def _versions() -> dict[str, Any]:
    everything = provenance({})
    return {name: everything[name] for name in ("version", "python", "libraries")}


def _read_manifest(out: Path) -> dict[str, Any] | None:
    file = out / MANIFEST
    try:
        manifest: dict[str, Any] = json.loads(file.read_bytes())
        seed = manifest["parameters"]["seed"]
        if manifest["format"] == FORMAT and isinstance(seed, int) and _version(manifest):
            return manifest
    except FileNotFoundError:
        return None
    except OSError as failure:
        raise _unusable(file, failure) from None
    except ValueError, LookupError, TypeError:
        pass
    raise InputError(
        f"out has a manifest that is damaged or not of format {FORMAT}, {file}; "
        "choose another folder"
    )


def _require_same(out: Path, stored: dict[str, Any], asked: dict[str, Any]) -> None:
    if differences := [
        f"{name} {shown(stored.get(name))}, not {shown(value)}"
        for name, value in asked.items()
        if stored.get(name) != value
    ]:
        raise InputError(
            f"out holds a sweep with other parameters ({'; '.join(differences)}); "
            f"repeat those in {out / MANIFEST}, or choose another folder"
        )


def _read_part(file: Path, known: dict[str, Experiment]) -> Finished:
    try:
        with zipfile.ZipFile(file) as archive:
            # ZipFile.read verifies the checksum, which numpy's partial reads can skip.
            arrays = {
                name.removesuffix(".npy"): np.load(io.BytesIO(archive.read(name)))
                for name in archive.namelist()
            }
        about, run, examples = map(arrays.pop, _LABELS)
        experiment = known.get(_key(json.loads(about.item())))
        runs = range(int(run[0]), int(run[-1]) + 1)
    except Exception:  # zipfile alone raises half a dozen kinds, depending on the byte that is hit
        raise _bad_part("a damaged part", file) from None
    if experiment is None:
        raise _bad_part("a part of another sweep", file)
    shapes = {name: values.shape for name, values in arrays.items()}
    if (
        shapes != dict.fromkeys(experiment.quantities, (len(runs), len(examples)))
        or not np.array_equal(examples, experiment.checkpoints)
        or not 0 <= runs.start < runs.stop <= experiment.runs
    ):
        raise _bad_part("a damaged part", file)
    return Part(experiment, runs), arrays


def _bad_part(what: str, file: Path) -> InputError:
    return InputError(f"out holds {what}, {file}; move it away and run the same sweep again")


def _write(file: Path, content: bytes) -> None:
    try:
        replace_together(file.parent, {file.name: content})
    except OSError as failure:
        raise _unusable(file, failure) from None


def _unusable(file: Path, failure: OSError) -> InputError:
    return InputError(
        f"out must be a writable folder with free space ({failure.strerror}: {file}); "
        "put that right and run the same sweep again, which keeps what is finished"
    )
