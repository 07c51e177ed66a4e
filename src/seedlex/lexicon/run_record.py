"""LEXICON.run.json: how a lexicon was made. Nothing needs this file in order to work."""

import json
from pathlib import Path
from typing import Any

from seedlex.errors import InputError, warn
from seedlex.tables import atomic_write, read_text

RECORD_FORMAT = 1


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


def write_run(run: dict[str, Any] | None, lexicon_path: Path) -> None:
    """Write the record, or remove one that describes the file's earlier content."""
    if not lexicon_path.is_file():
        return
    if not run:
        run_path(lexicon_path).unlink(missing_ok=True)
        return
    text = json.dumps({"record_format": RECORD_FORMAT, **run}, indent=2, ensure_ascii=False, default=str)
    with atomic_write(run_path(lexicon_path)) as temporary:
        temporary.write_bytes(f"{text}\n".encode(errors="replace"))
