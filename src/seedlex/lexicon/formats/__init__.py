"""Dictionary files, a module per format. Each has `read(source)`, and is imported when a file needs it."""

from importlib import import_module
from pathlib import Path

import polars as pl

from seedlex.errors import InputError, argument
from seedlex.lexicon.columns import standardise
from seedlex.lexicon.formats import codebook, headerless, native, sheet
from seedlex.lexicon.formats.detection import format_of
from seedlex.lexicon.formats.duplicates import settle
from seedlex.lexicon.formats.source import NO_OPTIONS, SEEDS, ReadOptions, Source
from seedlex.lexicon.formats.spelling import with_spaces, without_senses
from seedlex.lexicon.poles import with_sentiment
from seedlex.tables import LINE
from seedlex.tables.streams import kind
from seedlex.tables.writing import WRITABLE

EXPORTS = {".dic": "dic", ".dicx": "dicx", ".yml": "yaml", ".yaml": "yaml"}
FORMS = ("table", "dic", "dicx", "yaml", "spacy")
_READERS = {
    "table": "sheet",
    "columns": "sheet",
    "rows": "sheet",
    "list": "word_list",
    "commas": "word_list",
    "json": "sheet",
    "json-by-category": "sheet",
    "json-by-term": "sheet",
    "pattern": "sheet",
    "valence": "valence",
    "dic": "liwc",
    "yaml": "quanteda",
    "spacy": "spacy_patterns",
    "toml": "toml_seeds",
    "wordstat": "wordstat",
    "yoshikoder": "yoshikoder",
    "lexicoder": "lexicoder",
    "inquirer": "inquirer",
    "mpqa": "mpqa",
    "sentiws": "sentiws",
    "sentiwordnet": "sentiwordnet",
    "empath": "empath",
}
_AS_WRITTEN = ("spacy", "toml")  # formats in which an underscore never stands for a space


def read_lexicon(path: Path, encoding: str | None, options: ReadOptions = NO_OPTIONS) -> pl.DataFrame:
    """The standard table of any dictionary file. What cannot be expressed is reported in one warning."""
    source = Source(path, encoding, options)
    form, is_own = _chosen_format(source), False
    if _READERS[form] == "sheet":
        cells = sheet.cells(source, form)
        if form == "table" and not options.are_about_columns and (table := _codebook(source, cells)) is not None:
            return table
        is_own = sheet.is_native(cells) and not options.are_about_columns and form not in headerless.FORMS
        rows = sheet.read(source, cells)
    else:
        rows = import_module(f"{__name__}.{_READERS[form]}").read(source)
    if not is_own and form not in _AS_WRITTEN:
        rows = with_spaces(without_senses(rows), keep_underscores=_READERS[form] != "sheet")
    table = standardise(with_sentiment(rows), path)
    if LINE in table.columns:
        table = settle(table, source.report, keep_rows=is_own).drop(LINE)
    source.warn_of_problems()
    if table.is_empty() and not is_own:
        raise InputError(f"{path} holds no entries.")
    return table


def _codebook(source: Source, cells: pl.DataFrame) -> pl.DataFrame | None:
    """Only as seeds. Elsewhere, one with a column of terms is a dictionary with notes."""
    found = codebook.cells(source, cells)
    if found is not None and source.options.form == SEEDS:
        return standardise(with_sentiment(codebook.rows(found, source.path)), source.path)
    if found is not None and not sheet.term_header(cells):
        raise InputError(f"{source.path} is a codebook, and no lexicon. Give it to learn, as {argument('seeds')}.")
    return None


def _chosen_format(source: Source) -> str:
    options = source.options
    if options.form not in (None, SEEDS, *_READERS):
        raise InputError(f"The format {options.form!r} is not one of {', '.join(_READERS)}.")
    is_stated = options.form in _READERS
    form = str(options.form) if is_stated else format_of(source)
    if not options.are_about_columns or (_READERS[form] == "sheet" and form not in headerless.FORMS):
        return form
    if form == "valence" and not options.columns:
        return form
    if not is_stated and form in ("valence", "empath", "list"):
        return "table"
    raise InputError(f"{source.path} has the format {form}, which has no columns or midpoint to name.")


def is_native(path: str | Path) -> bool:
    """Whether a file is in our own layout, so that `Lexicon.save` can write over it without changing its format."""
    source = Source(Path(path), None)
    return kind(source.path) in WRITABLE and format_of(source) == "table" and sheet.is_native(sheet.cells(source))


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
