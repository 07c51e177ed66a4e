"""Plain lists of terms."""

from pathlib import Path

from seedlex.errors import InputError
from seedlex.tables.jsonl import JSON_LINES
from seedlex.tables.sheets import BINARY_TABLES, read_table
from seedlex.tables.streams import kind, label, read_text

TERM_NAMES = (
    *("term", "dicterm", "word", "seed", "keyword", "phrase", "token", "entry"),
    *("terms", "words", "seeds", "keywords", "seed word", "english (en)", "english word"),
)
"""The names of a column of terms, the likeliest first."""


def read_terms(path: str | Path, *, encoding: str | None = None) -> list[str]:
    """Every line of a text file that is not blank, or a table's column of terms. Nothing is a comment or missing."""
    path = Path(path)
    if kind(path) in (".csv", ".tsv", *JSON_LINES, *BINARY_TABLES):
        table = read_table(path, expect=TERM_NAMES, encoding=encoding, headed=False)
        names = [name for name in TERM_NAMES if name in table.columns] or table.columns
        if table.width > 1 and names[0] not in TERM_NAMES:
            raise InputError(f"Which of the {table.width} columns of {path} holds the terms? Name it 'term'.")
        cells = table[names[0]].drop_nulls().to_list() if names else []
    else:
        cells = read_text(path, encoding=encoding).split("\n")
    terms = [term for cell in cells if (term := cell.strip())]
    if not terms:
        raise InputError(f"{label(path)} holds no terms. Put one on each line.")
    return terms
