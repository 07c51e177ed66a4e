"""LEXICON.run.json: how a lexicon was made. Nothing needs this file in order to work."""

import json
from pathlib import Path
from typing import Any

from seedlex.errors import InputError, warn
from seedlex.tables import atomic_write, read_text
from seedlex.tables.output import write_lock

RECORD_FORMAT = 1
SPOT_CHECKS = "spot_checks"  # the review page's estimates of precision, which outlive the run that they are of
_MODELS = ("vectors", "encoder")  # the fields that may name a file or folder, as NAME@REVISION


def run_path(lexicon_path: Path) -> Path:
    return lexicon_path.with_name(f"{lexicon_path.name}.run.json")


def read_run(lexicon_path: Path) -> dict[str, Any] | None:
    path = run_path(lexicon_path)
    if not path.is_file():
        return None
    try:
        record = json.loads(read_text(path))
    except (InputError, ValueError, RecursionError):
        record = None
    if not isinstance(record, dict):
        warn(f"{path} is damaged and was ignored. The lexicon works without it.")
        return None
    record.pop("record_format", None)
    return record


def _portable(model: str, folder: Path) -> str:
    """A record is made to be shared, so a path is given from the lexicon's folder, or else by its last part alone."""
    path = Path(model)
    if not path.is_absolute():
        return model
    for base in folder.absolute(), folder.resolve():
        if path.is_relative_to(base):
            return f"./{path.relative_to(base).as_posix()}"
    return f"./{path.name}"


def write_run(run: dict[str, Any] | None, lexicon_path: Path) -> None:
    """Write the record, or remove one that describes the file's earlier content."""
    if not lexicon_path.is_file():
        return
    if not run:
        run_path(lexicon_path).unlink(missing_ok=True)
        return
    models = {name: _portable(run[name], lexicon_path.parent) for name in _MODELS if isinstance(run.get(name), str)}
    if isinstance(labels := run.get("labels"), dict) and isinstance(labels.get("file"), str):
        run = {**run, "labels": {**labels, "file": _portable(labels["file"], lexicon_path.parent)}}
    text = json.dumps({"record_format": RECORD_FORMAT, **run, **models}, indent=2, ensure_ascii=False, default=str)
    # The lock spares it the check for a person's work, for which its proposals could pass.
    with write_lock(run_path(lexicon_path)), atomic_write(run_path(lexicon_path)) as temporary:
        temporary.write_bytes(f"{text}\n".encode(errors="replace"))
