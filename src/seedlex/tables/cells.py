"""What one cell says, whichever program saved it: nothing, a yes or a no, or a name."""

import polars as pl

_CHECK_MARKS = ("✓", "✔", "✔️", "✅")
_CROSSES = ("✗", "✘", "❌")
_YES = ("1", "true", "t", "yes", "y", "x", "wahr", "vrai", "verdadero", "ja", "oui", "sí", *_CHECK_MARKS)
_NO = ("0", "false", "f", "no", "n", "falsch", "faux", "falso", "nein", "non", *_CROSSES)
_MISSING = ("na", "n/a", "#n/a", "nan", "null", "<na>")  # as R, Excel, pandas and databases write an empty cell


def as_strings(cells: pl.Series) -> pl.Series:
    """The cells as text, with `;` between the items of a list."""
    return cells.cast(pl.List(pl.String)).list.join(";") if cells.dtype.is_nested() else cells.cast(pl.String)


def stripped(cells: pl.Series) -> pl.Series:
    """The cells as text without white space around it, null where blank."""
    if cells.dtype.is_float():
        cells = cells.fill_nan(None).cast(pl.String).str.strip_suffix(".0")
    return cells.cast(pl.String).str.strip_chars().replace("", None)


def is_marker(cells: pl.Series) -> pl.Series:
    """Whether a cell is a marker of a missing value, such as R's NA."""
    return stripped(cells).str.to_lowercase().is_in(_MISSING).fill_null(False)


def trimmed(cells: pl.Series) -> pl.Series:
    """As `stripped`, and null for a marker too. Not for terms or groups, where NA may be a name."""
    return stripped(cells).set(is_marker(cells), None)


def name_keys(names: pl.Series) -> pl.Series:
    """What the spellings of one name share. Case, Unicode composition, spacing and a whole number's `.0` may differ."""
    text = stripped(names).str.normalize("NFC").str.to_lowercase()
    return text.str.replace_all(r"[\s_]+", " ").str.replace(r"^(-?\d+)[.,]0{1,2}$", "$1")


def name_key(name: str) -> str:
    return str(name_keys(pl.Series([name]))[0] or "")


def answers(cells: pl.Series) -> pl.Series:
    """True for a yes, False for a no, and null for anything else. Beside check marks, an `x` is a no."""
    keys = name_keys(cells)
    meanings = dict.fromkeys(_YES, True) | dict.fromkeys(_NO, False) | {"x": not keys.is_in(_CHECK_MARKS).any()}
    numbers = keys.str.replace(",", ".", literal=True).cast(pl.Float64, strict=False)  # SPSS writes 0 as ,00
    return stripped(numbers).fill_null(keys).replace_strict(meanings, default=None, return_dtype=pl.Boolean)
