"""Whether the file at an output path holds a person's work that a new file would destroy."""

import re
import zipfile
from pathlib import Path

from seedlex.errors import InputError
from seedlex.tables.code_table import CODE_COLUMNS
from seedlex.tables.headers import plain
from seedlex.tables.jsonl import JSON_LINES
from seedlex.tables.sheets import TERM_NAMES, read_table
from seedlex.tables.streams import MB, kind, raw_blocks

_TOP_BYTES = 8_000  # enough for a title and a header
_TOP_LINES = 6
_MOST_CHECKED_BYTES = 20 * MB  # of a workbook; people do not annotate larger ones, and opening one takes long
_JUDGED = {"status", "verdict from", "verdict", "note", "notes", "comment", "comments"}


def workbook_extras(path: Path) -> list[str]:
    """What a workbook holds besides one sheet of plain cells."""
    if kind(path) != ".xlsx" or not zipfile.is_zipfile(path):
        return []
    try:
        with zipfile.ZipFile(path) as archive:
            names = archive.namelist()
            sheets = [_start(archive, name) for name in names if re.fullmatch(r"xl/worksheets/[^/]+\.xml", name)]
            styles = b"".join(_start(archive, name) for name in names if name == "xl/styles.xml")
    except (zipfile.BadZipFile, RuntimeError):
        return ["parts that cannot be read"]
    found = {
        "several sheets": sum(bool(re.search(rb"<(\w+:)?c[ >]", sheet)) for sheet in sheets) > 1,
        "comments": any("comments" in name.lower() for name in names),
        "charts or pictures": any(name.startswith(("xl/charts/", "xl/media/")) for name in names),
        "formulas": any(re.search(rb"<(\w+:)?f[ >]", sheet) for sheet in sheets),
        "coloured cells": b'patternType="solid"' in styles,
    }
    return [what for what, is_there in found.items() if is_there]


def _start(archive: zipfile.ZipFile, name: str) -> bytes:
    with archive.open(name) as member:
        return member.read(_MOST_CHECKED_BYTES)


def judged_table(path: Path) -> str | None:
    """What to call the file, if its header is that of a lexicon with verdicts or notes, or of coded texts."""
    for names in _possible_headers(path):
        if names >= set(CODE_COLUMNS) and "start" not in names:
            return "coded texts"
        if "doc" in names:  # Results, which may carry any column along.
            return None
        if names & _JUDGED and names & set(TERM_NAMES):
            return "a lexicon"
    return None


def _possible_headers(path: Path) -> list[set[str]]:
    try:
        if kind(path) == ".parquet":
            from pyarrow import parquet

            rows = [parquet.read_schema(path).names]
        elif kind(path) == ".xlsx" and path.stat().st_size < _MOST_CHECKED_BYTES:
            rows = [read_table(path, expect=TERM_NAMES).columns]
        elif kind(path) in (".csv", ".tsv", ".txt", "", *JSON_LINES):
            # The names are ASCII, so this finds them whatever encoding a spreadsheet chose.
            top = next(raw_blocks(path), b"")[:_TOP_BYTES].decode("ascii", "ignore").replace("\0", "")
            rows = [re.split(r'[,;\t|"]', line) for line in top.splitlines()[:_TOP_LINES]]
        else:
            rows = []
    except (InputError, ValueError, OSError):  # What is no table holds no table of verdicts.
        return []
    return [{plain(name) for name in row} for row in rows]
