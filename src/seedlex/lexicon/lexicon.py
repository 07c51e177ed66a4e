"""The one lexicon type that every step reads and writes."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from functools import cached_property
from html import escape
from pathlib import Path
from typing import Any

import polars as pl

from seedlex.errors import InputError
from seedlex.lexicon.columns import as_frame, standardise
from seedlex.lexicon.formats import read_lexicon, write_lexicon
from seedlex.lexicon.poles import pole_signs, resolve, with_sentiment
from seedlex.lexicon.run_record import read_run, write_run
from seedlex.text.threads import claim_polars

_SHOWN_ROWS, _SHOWN_CATEGORIES = 30, 15


class Lexicon:
    """Terms with their categories, weights and verdicts. To change one, make a new one from its `table`.

    `rows` is a polars DataFrame or mappings such as `{"term": "clean", "category": "room"}`; only `term` is required.
    """

    table: pl.DataFrame
    """The standard columns, null where blank, then the user's own as strings."""
    run: dict[str, Any] | None
    """How the lexicon was made. It is saved beside the lexicon as LEXICON.run.json."""

    def __init__(
        self, rows: pl.DataFrame | Iterable[Mapping[str, object]], *, run: dict[str, Any] | None = None
    ) -> None:
        claim_polars()
        self.table = standardise(as_frame(rows))
        self.run = run

    @classmethod
    def from_terms(cls, terms: Iterable[str] | Mapping[str, Iterable[str]]) -> Lexicon:
        """Make a lexicon from a list of terms, or from such a list for each category.

        Categories named positive and negative become the poles of `sentiment`, as they do in a file.
        """
        claim_polars()
        groups = dict(terms) if isinstance(terms, Mapping) else {None: terms}
        parts = [pl.DataFrame(schema={"term": pl.String, "category": pl.String})]
        for name, group in groups.items():
            if isinstance(group, str | Mapping):
                raise InputError(f"Terms come as a list, such as ['clean', 'front desk'], not as {group!r:.80}.")
            listed = pl.Series("term", list(group), pl.String, strict=False)
            parts.append(listed.to_frame().with_columns(category=pl.lit(name).cast(pl.String)))
        return cls(with_sentiment(pl.concat(parts, rechunk=True)))

    @classmethod
    def load(cls, path: str | Path, *, encoding: str | None = None) -> Lexicon:
        """Read our own table or another program's dictionary. `encoding` is for a file that is not UTF-8."""
        claim_polars()
        return cls(read_lexicon(Path(path), encoding), run=read_run(Path(path)))

    def save(self, path: str | Path, *, form: str | None = None) -> None:
        """Write the format that the suffix names, or `form`: table, dic, dicx, yaml or spacy.

        Tables (.csv, .tsv, .xlsx, .jsonl, .parquet) hold everything. For the others, a warning says what is lost.
        """
        write_lexicon(self.table, Path(path), form)
        write_run(self.run, Path(path))

    def resolved(self) -> pl.DataFrame:
        """`table` with blank categories, dimensions, weights, confidences and statuses filled in.

        A rejected row without a category stays so, and holds for all categories.
        """
        return self._resolved

    @cached_property
    def _resolved(self) -> pl.DataFrame:
        return resolve(self.table)

    @property
    def categories(self) -> list[str]:
        return self._resolved["category"].drop_nulls().unique(maintain_order=True).to_list()

    @property
    def dimensions(self) -> dict[str, list[str]]:
        """Each dimension's categories, the positive pole first."""
        signs = pole_signs(self._resolved)
        dimensions: dict[str, list[str]] = {dimension: [] for dimension, _ in signs}
        for dimension, category in sorted(signs, key=lambda pole: (signs[pole] == 0, -signs[pole])):
            dimensions[dimension].append(category)
        return dimensions

    @cached_property
    def keys(self) -> pl.Series:
        """Each row's term as the tokeniser sees it. Rows with equal keys are the same entry."""
        from seedlex.text.terms import term_keys

        return pl.Series("key", term_keys(self.table["term"]), pl.String)

    @cached_property
    def _wildcards(self) -> pl.DataFrame:
        """The rows with a wildcard, and what a term must begin with to fit them."""
        rows = self.keys.to_frame().with_row_index("row").filter(pl.col("key").str.contains(r"(^|[^\\])\*"))
        return rows.with_columns(start=pl.col("key").str.extract(r"^([^*\\]*)"))

    def entries(self, term: str) -> pl.DataFrame:
        """The resolved rows for a term, whatever its case or hyphens: its own, then those of wildcards that fit it."""
        from seedlex.text.terms import term_keys

        as_entry, key = term_keys([term, term.replace("*", r"\*")])
        is_own = self.keys.is_in([as_entry, key])
        candidates = self._wildcards.filter(pl.lit(key).str.starts_with(pl.col("start")))
        fitting = [row for row, pattern, _ in candidates.iter_rows() if _fits(pattern, key) and not is_own[row]]
        return self._resolved[[*is_own.arg_true(), *fitting]]

    def __contains__(self, term: object) -> bool:
        """Whether a term has an entry that is neither rejected nor pruned, nor overruled by a rejection."""
        if not isinstance(term, str):
            return False
        rows = self.entries(term)
        rejected = set(rows.filter(status="rejected")["category"])
        active = set(rows.filter(~pl.col("status").is_in(["rejected", "pruned"]))["category"])
        return None not in rejected and bool(active - rejected)

    def __len__(self) -> int:
        return self.table.height

    def __repr__(self) -> str:
        return f"<Lexicon: {self._summary()}>"

    def _summary(self) -> str:
        names = self.categories
        listed = ", ".join(names[:6]) + ", …" * (len(names) > 6)
        entries = "1 entry" if len(self) == 1 else f"{len(self):,} entries"
        return f"{entries} in {listed}" if names else entries

    def _repr_html_(self) -> str:
        """For notebooks: the first rows of each category, and only the columns in use."""
        names = self.categories[:_SHOWN_CATEGORIES]
        category = pl.lit(self._resolved["category"])
        is_top = pl.int_range(pl.len()).over(category) < _SHOWN_ROWS // max(len(names), 1)
        rows = self.table if len(self) <= _SHOWN_ROWS else self.table.filter(is_top & category.is_in(names))
        columns = [column for column in rows if column.count() or column.name == "term"]
        head = "".join(_html_cell("th", column.name, column) for column in columns)
        body = "".join(
            f"<tr>{''.join(_html_cell('td', column[row], column) for column in columns)}</tr>"
            for row in range(rows.height)
        )
        caption = escape(self._summary()) + f"; {rows.height} shown" * (rows.height < len(self))
        return f"<table><caption>{caption}</caption><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"


def _html_cell(tag: str, value: object, column: pl.Series) -> str:
    text = "" if value is None else f"{value:.2f}" if isinstance(value, float) else str(value)
    side = "right" if column.dtype.is_numeric() else "left"
    return (
        f'<{tag} style="text-align: {side}; padding: 0.2em 0.6em">{escape(text[:200])}{"…" * (len(text) > 200)}</{tag}>'
    )


def _fits(pattern: str, key: str) -> bool:
    """Whether a key with wildcards covers another. Atomic groups keep the time linear."""
    first, *middle, last = (re.escape(part) for part in re.split(r"(?<!\\)\*", pattern))
    letter = r"(?:[^\s!-/:-@\[-^`{-~]|'(?!s\b))"
    return bool(re.fullmatch(first + "".join(f"(?>{letter}*?{part})" for part in middle) + f"{letter}*{last}", key))


def as_lexicon(source: Lexicon | str | Path) -> Lexicon:
    if isinstance(source, str | Path):
        return Lexicon.load(source)
    if not isinstance(source, Lexicon):
        raise InputError(
            f"A lexicon is a Lexicon or a file's path, not a {type(source).__name__}. "
            "For a list or a dict of terms, use Lexicon.from_terms(terms)."
        )
    return source
