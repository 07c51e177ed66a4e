"""The one lexicon type that every step reads and writes."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, MappingView, Sequence
from functools import cached_property
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING, Any

import polars as pl

from seedlex.errors import InputError, first_few
from seedlex.lexicon import conditions, verdicts
from seedlex.lexicon.changes import check_signs
from seedlex.lexicon.columns import (
    DEFINITION,
    LOG_ODDS,
    entry_keys,
    is_number_column,
    language_of,
    standardise,
    with_language,
)
from seedlex.lexicon.formats import read_lexicon
from seedlex.lexicon.formats.source import ReadOptions, as_columns
from seedlex.lexicon.poles import pole_signs, resolve
from seedlex.lexicon.proposals import LexiconData
from seedlex.lexicon.python_objects import as_frame, term_rows
from seedlex.lexicon.run_record import read_run
from seedlex.lexicon.saving import FileVersion, note_seen, save, settled
from seedlex.runtime.forks import in_new_process, is_forked
from seedlex.text.terms import HAS_WILDCARD, term_keys

if TYPE_CHECKING:
    from seedlex.text.wildcards import EntryIndex

_SHOWN_ROWS = 30  # in a notebook
_SHOWN_CATEGORIES = 15  # in a notebook, so that each has two rows or more
_SHOWN_CHARACTERS = 200  # of a cell in a notebook
_NAMED_CATEGORIES = 6  # in a summary of one line


class Lexicon:
    """Terms with their categories, weights and verdicts. To change one, make a new one from its `table`.

    `rows` is a polars, pandas or Arrow table, or mappings such as `{"term": "clean", "category": "room"}`. Only `term`
    is required.
    """

    table: pl.DataFrame
    """The standard columns, null where blank, then the user's own as strings."""
    run: dict[str, Any] | None
    """How the lexicon was made. It is saved beside the lexicon as LEXICON.run.json."""
    _version: FileVersion | None = None  # of the file that it was loaded from

    def __init__(
        self, rows: pl.DataFrame | Iterable[Mapping[str, object]], *, run: dict[str, Any] | None = None
    ) -> None:
        if is_forked():
            vars(self).update(
                vars(in_new_process(Lexicon, list(rows) if isinstance(rows, Iterator) else rows, run=run))
            )
        else:
            self.table, self.run = settled(standardise(as_frame(rows)), run)

    @classmethod
    def from_terms(cls, terms: Iterable[str | tuple[str, float | str]] | Mapping[str, Any]) -> Lexicon:
        """Make a lexicon from a list or column of terms, or from a dict with one for each category.

        Pairs such as `("rude", -1)` and a dict such as `{"rude": -1}` give weights, and `("soup", "food")` a category.
        Missing values are left out. Categories named positive and negative, and signed weights without categories,
        become the poles of `sentiment`, as they do in a file.
        """
        if is_forked():
            return in_new_process(cls.from_terms, list(terms) if isinstance(terms, Iterator | MappingView) else terms)
        return cls(term_rows(terms))

    @classmethod
    def load(
        cls,
        path: str | Path,
        *,
        encoding: str | None = None,
        form: str | None = None,
        term_column: str | int | None = None,
        category_column: str | int | Sequence[str | int] | None = None,
        weight_column: str | int | Sequence[str | int] | None = None,
        midpoint: float | None = None,
    ) -> Lexicon:
        """Read our own table or another program's dictionary. The options are for a file that is not evident.

        Args:
            encoding: for a file that is not UTF-8.
            form: the file's format, such as `"table"`, `"columns"`, `"rows"`, `"list"`, `"commas"` or `"dic"`.
            term_column: the column of terms, by its name or its number from 1.
            category_column: the column of categories, or several columns of ticks that are a category each.
            weight_column: the column of weights or ratings, or several that are a dimension each.
            midpoint: the neutral rating, which is subtracted from the others.
        """
        options = ReadOptions(form, term_column, as_columns(category_column), as_columns(weight_column), midpoint)
        if is_forked():
            return in_new_process(cls._read, Path(path), encoding, options)
        return cls._read(Path(path), encoding, options)

    @classmethod
    def _read(cls, path: Path, encoding: str | None, options: ReadOptions) -> Lexicon:
        version = FileVersion.of(path)
        lexicon = cls(read_lexicon(path, encoding, options), run=read_run(path))
        check_signs(LexiconData(lexicon.table, lexicon.run), path)
        lexicon._version = version
        note_seen(version, lexicon.run)
        return lexicon

    def save(self, path: str | Path, *, form: str | None = None, overwrite: bool = False) -> Lexicon:
        """Write the format that the suffix names, or `form`: table, dic, dicx, yaml or spacy. Returns what was saved.

        Tables (.csv, .tsv, .xlsx, .jsonl, .parquet) hold everything. For the others, a warning says what is lost.

        The verdicts, edits and notes in an existing file are safe, unless you `overwrite` it. A lexicon that was just
        learned or fitted takes them over. One that you loaded from that file, and changed, replaces it. Any other is
        refused if it lacks some of them.
        """
        given = LexiconData(self.table, self.run)
        saved = save(given, Path(path), form, overwrite=overwrite, loaded_from=self._version)
        return self if saved is given else Lexicon(saved.table, run=saved.run)

    def resolved(self) -> pl.DataFrame:
        """`table` with blank categories, dimensions, weights, confidences and statuses filled in.

        A rejected row without a category stays so, and holds for all categories. A learner's row is `dropped` where a
        person typed or accepted the same term in its category or dimension.
        """
        return self._resolved

    @cached_property
    def _resolved(self) -> pl.DataFrame:
        rows = resolve(self.table)
        if "rejected" in rows["status"] and (ids := conditions.ids(rows)).n_unique() > 1:
            rows = verdicts.with_rejected_ids_dropped(rows, self.keys, ids)
        if not rows.select(verdicts.is_proposal().any()).item():
            return rows
        return verdicts.with_outranked_dropped(rows.with_columns(self.keys.alias("#key"))).drop("#key")

    def matching(self, threshold: float | None = None) -> pl.Series:
        """For each row of `table`, whether it matches at this threshold.

        Accepted rows always do. Seed, learned and pruned rows do if their confidence reaches the threshold; without
        one, all but the pruned do. Rows of any other status never do.
        """
        return self._resolved.select(verdicts.matches(threshold).alias("matching")).to_series()

    @property
    def log_odds(self) -> pl.Series:
        """For each row of `table`, what it adds in `classify`, or null."""
        if is_number_column(self.table, LOG_ODDS):
            return self.table[LOG_ODDS]
        return pl.repeat(None, self.table.height, dtype=pl.Float64, eager=True).alias(LOG_ODDS)

    @cached_property
    def language(self) -> str | None:
        """The ISO 639-1 code in the column `language`, if most rows have it and none has another value."""
        return language_of(self.table)

    def with_language(self, code: str | None) -> Lexicon:
        """A copy that remembers this language. A user's own column of that name becomes `own language`."""
        return self if code is None else Lexicon(with_language(self.table, code), run=self.run)

    @property
    def categories(self) -> list[str]:
        """Their names, in the order of the rows."""
        return self._resolved["category"].drop_nulls().unique(maintain_order=True).to_list()

    @property
    def dimensions(self) -> dict[str, list[str]]:
        """Each dimension's categories, the positive pole first."""
        signs = pole_signs(self._resolved)
        dimensions: dict[str, list[str]] = {dimension: [] for dimension, _ in signs}
        for dimension, category in sorted(signs, key=lambda pole: (signs[pole] == 0, -signs[pole])):
            dimensions[dimension].append(category)
        return dimensions

    @property
    def definitions(self) -> dict[str, str]:
        """By category, the definition in the codebook that it was learned from."""
        rows = self._resolved.filter(~verdicts.is_term(), pl.col("evidence").str.starts_with(DEFINITION))
        return dict(rows.select("category", pl.col("evidence").str.strip_prefix(DEFINITION)).iter_rows())

    @cached_property
    def keys(self) -> pl.Series:
        """Each row's term as the tokeniser sees it. Rows with equal keys are the same entry."""
        return entry_keys(self.table)

    @cached_property
    def _wildcards(self) -> tuple[pl.Series, EntryIndex]:
        """The rows with a wildcard, and their index."""
        from seedlex.text.wildcards import EntryIndex

        rows = self.keys.str.contains(HAS_WILDCARD).arg_true()
        return rows, EntryIndex(self.keys.gather(rows))

    def entries(self, term: str) -> pl.DataFrame:
        """The resolved rows for a term, whatever its case or hyphens: its own, then those of wildcards that fit it."""
        as_entry, key = term_keys([term, term.replace("*", r"\*")])
        is_own = self.keys.is_in([as_entry, key])
        rows, index = self._wildcards
        fitting = [row for row in rows.gather(index.fitting([term])["entry"]) if not is_own[row]] if len(rows) else []
        return self._resolved[[*is_own.arg_true(), *fitting]].filter(verdicts.is_term())

    def __contains__(self, term: object) -> bool:
        """Whether a term has an entry that matches, and that no rejection overrules."""
        if not isinstance(term, str):
            return False
        rows = self.entries(term)
        rejected = set(rows.filter(verdicts.shields())["category"])
        active = set(rows.filter(verdicts.matches())["category"])
        return None not in rejected and bool(active - rejected)

    def __len__(self) -> int:
        """The number of entries: every row but those with the status `base`."""
        return int(self.table.select(verdicts.is_term().sum()).item())

    def __repr__(self) -> str:
        return f"<Lexicon: {self._summary()}>"

    def _summary(self) -> str:
        names = self.categories
        listed = ", ".join(first_few(names, limit=_NAMED_CATEGORIES))
        entries = "1 entry" if len(self) == 1 else f"{len(self):,} entries"
        return f"{entries} in {listed}" if names else entries

    def _repr_html_(self) -> str:
        """For notebooks: the first rows of each category, and only the columns in use."""
        names = self.categories[:_SHOWN_CATEGORIES]
        category = pl.lit(self._resolved["category"])
        is_top = pl.int_range(pl.len()).over(category) < _SHOWN_ROWS // max(len(names), 1)
        rows = self.table if len(self) <= _SHOWN_ROWS else self.table.filter(is_top & category.is_in(names))
        columns = [column for column in rows if column.name == "term" or column.count()]
        head = "".join(_html_cell("th", column.name, column) for column in columns)
        body = "".join(
            f"<tr>{''.join(_html_cell('td', column[row], column) for column in columns)}</tr>"
            for row in range(rows.height)
        )
        caption = escape(self._summary())
        if rows.height < len(self):
            caption += f"; {rows.height} shown"
        return f"<table><caption>{caption}</caption><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"


def _html_cell(tag: str, value: object, column: pl.Series) -> str:
    text = "" if value is None else f"{value:.2f}" if isinstance(value, float) else str(value)
    side = "right" if column.dtype.is_numeric() else "left"
    if len(text) > _SHOWN_CHARACTERS:
        text = f"{text[:_SHOWN_CHARACTERS]}…"
    return f'<{tag} style="text-align: {side}; padding: 0.2em 0.6em">{escape(text)}</{tag}>'


def as_lexicon(source: Lexicon | str | Path) -> Lexicon:
    if isinstance(source, str | Path):
        return Lexicon.load(source)
    if not isinstance(source, Lexicon):
        raise InputError(
            f"A lexicon is a Lexicon or a file's path, not a {type(source).__name__}. "
            "For a list or a dict of terms, use Lexicon.from_terms(terms)."
        )
    return source
