"""A lexicon compiled for search, and the tables of its matches. `Matcher` is its public face."""

import copy
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np
import polars as pl
import pyarrow as pa

from seedlex.errors import InputError
from seedlex.language import (
    ENGLISH,
    UNDETERMINED,
    Cues,
    Language,
    identify_language,
    language_code,
    state_language,
)
from seedlex.lexicon import Lexicon, as_lexicon, conditions, verdicts
from seedlex.matching.languages import LanguageEngines
from seedlex.matching.results import Match, Matches, hit_columns
from seedlex.runtime.arrays import Int64s, Integers, Records
from seedlex.runtime.forks import in_new_process, is_forked
from seedlex.runtime.progress import Progress, silent
from seedlex.runtime.threads import ordered_map
from seedlex.tables.headers import find_column, free_name
from seedlex.text.arrow import to_polars
from seedlex.text.batches import Batch, Texts, as_list, opening_texts, text_batches
from seedlex.text.excerpts import surroundings

ENTRY_COLUMNS = ("term", "category", "weight", "confidence")
DETAILS = ("row", "value", "factor", "token", "clause", "sentence", "wished", "unreal")
_FROM_FACTORS = frozenset({"value", "factor", "wished", "unreal"})
_MAYBE_FOREIGN = -1  # in a `Found`
_new_tuple = tuple.__new__  # twice as quick as calling a named tuple


def check_threshold(threshold: float | None) -> None:
    if threshold is not None and not 0 <= threshold <= 1:
        raise InputError(f"The threshold is a confidence from 0 to 1, such as 0.5. It cannot be {threshold}.")


def with_carried(frame: pl.DataFrame, batch: Batch, docs: Integers) -> pl.DataFrame:
    """Lead rows about a batch's texts with `doc` and the corpus's own columns, which give way where a name is taken."""
    taken = ["doc", *frame.columns]
    carried = [column.gather(docs).alias(free_name(column.name, taken, "_corpus")) for column in batch.columns]
    return pl.DataFrame([pl.Series("doc", np.add(docs, batch.first, dtype=np.int64)), *carried, *frame])


class Searcher:
    """Takes the settings of `Matcher`. Scores, reports and learners build on its hits."""

    def __init__(
        self,
        lexicon: Lexicon | str | Path,
        *,
        threshold: float | None = None,
        overlap: str = "longest",
        variants: bool = False,
        lemmas: bool = False,
        language: str | None = None,
        cues: Cues | str | os.PathLike[str] | None = None,
    ) -> None:
        if is_forked():
            settings = {"threshold": threshold, "overlap": overlap, "variants": variants, "lemmas": lemmas}
            vars(self).update(vars(in_new_process(Searcher, lexicon, **settings, language=language, cues=cues)))
            return
        check_threshold(threshold)
        self.lexicon = as_lexicon(lexicon)
        self.threshold, self.overlap, self.variants, self.lemmas = threshold, overlap, variants, lemmas
        self.language = None if language is None else language_code(language)
        self.given_cues = None if cues is None else Cues.load(cues)
        self._expected = self.language or self.lexicon.language
        self._rows = self._entries_where(verdicts.matches(threshold) | verdicts.shields())
        conditions.warn_of_queries(self._rows["term"])
        self._has_poles = bool(self._rows["dimension"].count())
        self._engines = self._compile(self._rows, len(self.lexicon.categories), overlap)
        self._hinted: list[Self | None] = []  # filled once, and shared with the copies that `for_corpus` makes
        self._engines.engine(self.expected_language)
        self._engines.warn_of_gaps(self.expected_language)
        self._likely = None if self._expected or cues is not None else self._language_of_terms()
        if self._likely:
            self._engines.engine(self._likely)  # now, since it takes a forked worker a second
        self._described: dict[int, tuple[Any, ...]] = {}

    def _entries_where(self, chosen: pl.Expr) -> pl.DataFrame:
        category = pl.col("category").cast(pl.Enum(self.lexicon.categories))
        table = self.lexicon.resolved()
        rows = table.select(*ENTRY_COLUMNS, "dimension", "status", *conditions.stated(table)).with_row_index("row")
        if (ids := conditions.ids(table)).n_unique() > 1:
            rows = rows.with_columns(ids)
        return (
            rows.filter(chosen)
            .with_columns(
                category_id=category.to_physical().cast(pl.Int32).fill_null(-1),
                sign=pl.when(pl.col("dimension").is_not_null()).then(pl.col("weight").sign()).otherwise(0),
                rejected=verdicts.shields(),
            )
            .rechunk()
        )

    def _compile(self, entries: pl.DataFrame, categories: int, overlap: str) -> LanguageEngines:
        cues, mixed = self.given_cues, self.language is None and self.given_cues is None
        return LanguageEngines(
            entries,
            categories,
            overlap,
            cues,
            lemmas=self.lemmas,
            variants=self.variants,
            mixed=mixed,
            polar=self._has_poles,
        )

    def with_entries(self, entries: pl.DataFrame, categories: int, overlap: str) -> Self:
        """This searcher, searching for other entries with the same settings."""
        other = copy.copy(self)
        other._rows, other._engines = entries, self._compile(entries, categories, overlap)
        other._engines.share_warnings(self._engines)
        other._described, other._hinted = {}, []
        return other

    def with_hints(self) -> Self:
        """The searcher whose hits give a dimension its score. Its `entries` are these, and then the weighted hints.

        Its `search` also tells which hits are this searcher's own, unless `hints_interfere`.
        """
        if not self._hinted:
            hints = self._entries_where(verdicts.weighs_without_matching())
            entries = pl.concat([self._rows.with_columns(hint=False), hints.with_columns(hint=True)], rechunk=True)
            categories = len(self.lexicon.categories)
            self._hinted.append(self.with_entries(entries, categories, self.overlap) if len(hints) else None)
        hinted = copy.copy(self._hinted[0])
        if hinted is None:
            return self
        hinted._expected = self._expected
        return hinted

    @property
    def hints_interfere(self) -> bool:
        """Whether hints change more than who wins an overlap, as when a disguised word is read as one."""
        return self.variants

    def _language_of_terms(self) -> str | None:
        """The language other than English that the polar terms seem to be in. Names and jargon would mislead."""
        polar = self._rows.filter(pl.col("sign") != 0)["term"]
        code = identify_language(polar, ENGLISH)
        return code if code not in (ENGLISH, UNDETERMINED) and Language(code).has_cues else None

    @property
    def expected_language(self) -> str:
        """The language that was given, or the lexicon's, or that of the corpus of `for_corpus`, or else English."""
        return self._expected or ENGLISH

    @property
    def cues(self) -> Cues:
        """The cues for texts in the expected language."""
        return self._engines.cues(self.expected_language)

    def for_corpus(self, batches: Iterator[Batch]) -> tuple[Self, Iterator[Batch]]:
        """This searcher, expecting the language of a corpus if it has none yet, and the corpus's batches again."""
        if self._expected:
            return self, batches
        opening, batches = opening_texts(batches)
        settled, identified = copy.copy(self), identify_language(opening, likely=self._likely)
        settled._expected = ENGLISH if identified == UNDETERMINED else identified
        if (self.given_cues is None and self._has_poles) or self.lemmas:
            state_language(identified)
        self._engines.warn_of_gaps(settled._expected)
        self._engines.engine(settled._expected)  # once, and not on each thread
        return settled, batches

    def _language_of_text(self, text: str) -> str:
        """For a text on its own, where English is a poor default: the terms are foreign, or lemmas depend on it."""
        code = identify_language([text], likely=self._likely)
        if code == UNDETERMINED or not (self.lemmas or code == self._likely):
            return ENGLISH
        self._engines.warn_of_gaps(code)
        return code

    def find(self, text: str) -> Matches:
        """The matches in one text, from left to right."""
        if not isinstance(text, str):
            raise InputError(f"find takes one string, not {type(text).__name__}. For many texts, call match.")
        matches = Matches()
        matches.text = text
        described, engines, language = self._described, self._engines, self._expected or ENGLISH
        if not self._expected and (self.lemmas or self._likely):
            language = self._language_of_text(text)
        hits = engines.search_text(text, language)
        if hits and hits[0][_MAYBE_FOREIGN]:
            hits = engines.search_in_own_language(text, language, hits)
        for start, end, row, negated, variant, _ in hits:
            if row not in described:
                entry = self.lexicon.resolved().row(self._rows["row"][row], named=True)
                described[row] = *(entry[name] for name in ENTRY_COLUMNS), entry
            term, category, weight, confidence, entry = described[row]
            match = _new_tuple(
                Match, (start, end, text[start:end], term, category, weight, confidence, negated, variant)
            )
            match._entry = entry
            matches.append(match)
        return matches

    @property
    def entries(self) -> pl.DataFrame:
        """The rows that were compiled, each with its `row` in the lexicon."""
        return self._rows

    def search(
        self, texts: pa.LargeStringArray, *, clauses: bool = False, factors: bool = True, every_id: bool = False
    ) -> tuple[Records, Int64s]:
        """A batch's `workspace.HIT` records, whose `row` counts `entries`, and each text's words: all, and covered.

        Every result about a batch comes from here, so a subclass that picks other spans overrides this.
        Entries that differ only in their ids are one hit, unless `every_id` is wanted.
        """
        language = self._expected or identify_language(to_polars(texts), likely=self._likely)
        hits, tallies = self._engines.search_batch(
            texts, ENGLISH if language == UNDETERMINED else language, clauses=clauses, factors=factors
        )
        if conditions.ID in self._rows.columns and not every_id and hits["repeats"].any():
            hits = hits[~hits["repeats"]]
        return hits, tallies

    def hits(self, texts: pa.LargeStringArray) -> Records:
        """For reports: a batch's matches as `workspace.HIT` records, with `row` counting the lexicon's table."""
        hits = self.search(texts, clauses=True)[0]
        hits["row"] = self._rows["row"].to_numpy()[hits["row"]]
        return hits

    def match_batch(self, texts: pa.LargeStringArray, show: Sequence[str] = ()) -> pl.DataFrame:
        """The matches in a batch, with `doc` counted from its first text."""
        clauses, factors = "clause" in show or "sentence" in show, not _FROM_FACTORS.isdisjoint(show)
        hits, _ = self.search(texts, clauses=clauses, factors=factors, every_id=True)
        if "hint" in self._rows.columns:
            hits = hits[~hits["displaced"]]
        return self.describe(texts, hits, show)

    def describe(self, texts: pa.LargeStringArray, hits: Records, show: Sequence[str] = ()) -> pl.DataFrame:
        """The columns of `match` for hits from `search`."""
        doc, start, end, text, rows, negated = hit_columns(texts, hits)
        columns: dict[str, Any] = {"doc": doc, "start": start, "end": end, "text": text}
        columns |= {name: self._rows[name][rows] for name in ENTRY_COLUMNS} | {"negated": negated}
        if self.variants:
            columns["variant"] = hits["variant"]
        for name in show:
            if name in self.lexicon.table.columns:
                if name not in ENTRY_COLUMNS:
                    value = self.lexicon.resolved()[name].alias("value").gather(self._rows["row"].gather(rows))
                    columns[free_name(name, columns, "_lexicon")] = value
            elif name == "row":
                columns[name] = self._rows["row"].gather(rows).cast(pl.Int64)
            else:
                columns[name] = columns["weight"] * pl.Series(hits["factor"]) if name == "value" else hits[name]
        return pl.DataFrame(columns)

    def match_batches(
        self,
        texts: Texts,
        *,
        keep: Sequence[str] = (),
        window: int = 0,
        show: Sequence[str] = (),
        progress: Progress = silent,
    ) -> Iterator[pl.DataFrame]:
        known = [*self.lexicon.table.columns, *DETAILS]
        show = [find_column(known, name) or name for name in as_list(show)]
        if unknown := [name for name in show if name not in known]:
            raise InputError(f"There is no column {unknown[0]!r} to show. Choose from: {', '.join(known)}.")
        if window < 0:
            raise InputError(f"The window is a number of words, such as 5. It cannot be {window}.")

        searcher, batches = self.for_corpus(self.batches(texts, keep, progress))

        def run(batch: Batch) -> pl.DataFrame:
            found = searcher.match_batch(batch.texts, show)
            if window:
                doc, start, end = (found[name].to_numpy() for name in ("doc", "start", "end"))
                sides = surroundings(batch.texts, doc, start, end, window)
                for name, side in zip(("before", "after"), sides, strict=True):
                    found = found.with_columns(side.alias(free_name(name, found.columns, "_window")))
            return with_carried(found, batch, found.drop_in_place("doc").to_numpy())

        return ordered_map(run, batches)

    def batches(self, texts: Texts, keep: Sequence[str], progress: Progress) -> Iterator[Batch]:
        """The texts in the portions that one thread searches at a time."""
        return text_batches(texts, keep=keep, progress=progress)

    def match(self, texts: Texts, *, show: Sequence[str] = ()) -> pl.DataFrame:
        return pl.concat(self.match_batches(texts, show=show))
