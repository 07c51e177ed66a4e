"""Dictionary files, a module per format. Each has `read(source)`, and is imported when a file needs it."""

import re
from importlib import import_module
from pathlib import Path

import polars as pl

from seedlex.errors import InputError
from seedlex.lexicon.columns import standardise
from seedlex.lexicon.formats import native, sheet
from seedlex.lexicon.formats.duplicates import settle
from seedlex.lexicon.formats.source import Source
from seedlex.lexicon.poles import with_sentiment
from seedlex.tables import LINE
from seedlex.tables.delimited import find_layout
from seedlex.tables.headers import find_column
from seedlex.tables.jsonl import JSON_LINES
from seedlex.tables.sheets import BINARY_TABLES
from seedlex.tables.streams import kind
from seedlex.tables.terms import TERM_NAMES
from seedlex.tables.writing import WRITABLE

EXPORTS = {".dic": "dic", ".dicx": "dicx", ".yml": "yaml", ".yaml": "yaml"}
FORMS = ("table", "dic", "dicx", "yaml", "spacy")
_BY_SUFFIX = {
    ".dic": "liwc",
    ".dicx": "sheet",
    ".cat": "wordstat",
    ".ykd": "yoshikoder",
    ".lcd": "yoshikoder",
    ".xml": "yoshikoder",
    ".lc3": "lexicoder",
    ".yml": "quanteda",
    ".yaml": "quanteda",
    ".tff": "mpqa",
    ".toml": "toml_seeds",
}
_BY_FIRST_LINE = {
    r"%\s*\n\s*\d+\s": "liwc",
    r"type=\w+ ": "mpqa",
    r"(.*\n){0,5}[^\t|\n]+\|[A-Z]+\t[+-]?\d": "sentiws",
    r'\{[^\n]*"pattern"\s*:': "spacy_patterns",
}
_NUMBER = r" *[+-]?\d+([.,]\d+)? *"


def read_lexicon(path: Path, encoding: str | None) -> pl.DataFrame:
    """The standard table of any dictionary file. What cannot be expressed is reported in one warning."""
    source = Source(path, encoding)
    form, is_own = _format_of(source), False
    if form == "sheet":
        cells = sheet.cells(source)
        rows, is_own = sheet.read(source, cells), sheet.is_native(cells)
    else:
        rows = import_module(f"{__name__}.{form}").read(source)
    table = standardise(with_sentiment(rows), path)
    if LINE in table.columns:
        table = settle(table, source.report, keep_rows=is_own).drop(LINE)
    source.warn_of_problems()
    if table.is_empty() and not is_own:
        raise InputError(f"{path} holds no entries.")
    return table


def is_native(path: str | Path) -> bool:
    """Whether a file is in our own layout, so that `Lexicon.save` can write over it without changing its format."""
    source = Source(Path(path), None)
    return kind(source.path) in WRITABLE and _format_of(source) == "sheet" and sheet.is_native(sheet.cells(source))


def write_lexicon(table: pl.DataFrame, path: Path | None, form: str | None) -> None:
    form = form or form_of_output(path)
    if form == "table":
        native.write(table, path)
    elif form in FORMS:
        from seedlex.lexicon.formats.export import export

        export(table, path, form)
    else:
        raise InputError(f"The format {form!r} is not one of {', '.join(FORMS)}.")


def form_of_output(path: Path | None) -> str:
    suffix = kind(path) if path else ""
    if suffix and suffix not in (*WRITABLE, *EXPORTS):
        raise InputError(
            f"Cannot write a lexicon as {suffix}. End {path} in one of {', '.join([*WRITABLE, *EXPORTS])}."
        )
    return EXPORTS.get(suffix, "table")


def _format_of(source: Source) -> str:
    suffix = kind(source.path)
    if suffix in BINARY_TABLES:
        return "sheet"
    start = source.text[:100_000].lstrip()
    if re.match(r"<\?xml|<dictionary|<!DOCTYPE", start):
        return "yoshikoder"
    if suffix in _BY_SUFFIX:
        return _BY_SUFFIX[suffix]
    for pattern, form in _BY_FIRST_LINE.items():
        if re.match(pattern, start):
            return form
    if suffix in JSON_LINES:
        return "sheet"
    names = find_layout(start.encode(), source.path, TERM_NAMES, headed=False).names
    if any(find_column(names, name) for name in TERM_NAMES) and (len(names) > 1 or suffix in (".csv", ".tsv")):
        return "sheet"
    lines = [line.strip() for line in start.split("\n")[:200] if line.strip() and not line.startswith(("#", ";"))]
    tabbed = [line.split("\t") for line in lines if "\t" in line]
    if 2 * len(tabbed) <= len(lines):
        weighted = sum(bool(re.search(f"[^\\d,;][,;]{_NUMBER}$", line)) for line in lines)
        return "sheet" if suffix in (".csv", ".tsv") or 2 * weighted > len(lines) else "word_list"
    return _format_of_tabbed(tabbed)


def _format_of_tabbed(rows: list[list[str]]) -> str:
    rated = [bool(re.fullmatch(_NUMBER, row[1])) and (len(row) == 2 or row[-1].startswith("[")) for row in rows]
    if rated[0] and 2 * sum(rated) > len(rows):
        return "valence"
    widths = {len(row) for row in rows}
    has_numbers = 2 * sum(bool(re.fullmatch(f"{_NUMBER}|[xX]", row[-1])) for row in rows) > len(rows)
    is_ragged = len(widths) > 1 and len(rows[0]) > 2 and all(all(row) for row in rows)
    return "empath" if not has_numbers and (is_ragged or max(widths) > 10) else "sheet"
