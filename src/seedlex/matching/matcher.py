"""Apply a lexicon to texts."""

import copy
import os
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import Any, Self

import numpy as np
import polars as pl
import pyarrow as pa

from seedlex.arrays import Int64s, Integers, Records
from seedlex.errors import InputError, argument
from seedlex.language import (
    ENGLISH,
    UNDETERMINED,
    Cues,
    Language,
    guess_language,
    identify_text,
    identify_texts,
    language_code,
    state_language,
)
from seedlex.lexicon import Lexicon, as_lexicon, verdicts
from seedlex.matching.chances import Classifier
from seedlex.matching.hit_columns import hit_columns
from seedlex.matching.languages import Engines
from seedlex.matching.results import Match, Matches
from seedlex.matching.scores import Scorer, free_name
from seedlex.matching.scoring import Scoring, scored_batches, scored_groups, scored_rows
from seedlex.matching.targets import WINDOW
from seedlex.progress import Progress, silent
from seedlex.text.batches import Batch, Texts, as_list, text_batches
from seedlex.text.excerpts import surroundings
from seedlex.text.threads import claim_polars, ordered_map

ENTRY_COLUMNS = ("term", "category", "weight", "confidence")
DETAILS = ("row", "value", "factor", "token", "clause", "sentence", "wished", "unreal")
_FROM_FACTORS = frozenset({"value", "factor", "wished", "unreal"})
_TERMS_SAMPLED = 100
_DOUBTED = -1  # in a `Found`
_new_tuple = tuple.__new__  # twice as quick as calling a named tuple


def check_threshold(threshold: float | None) -> None:
    if threshold is not None and not 0 <= threshold <= 1:
        raise InputError(f"The threshold is a confidence from 0 to 1, such as 0.5. It cannot be {threshold}.")


def with_carried(frame: pl.DataFrame, batch: Batch, docs: Integers) -> pl.DataFrame:
    """Lead rows about a batch's texts with `doc` and the corpus's own columns, which give way where a name is taken."""
    taken = ["doc", *frame.columns]
    carried = [column.gather(docs).alias(free_name(column.name, taken, "_corpus")) for column in batch.columns]
    return pl.DataFrame([pl.Series("doc", np.add(docs, batch.first, dtype=np.int64)), *carried, *frame])


class Matcher:
    """A lexicon compiled for search. Build it once; it is safe across threads and can be pickled.

    Args:
        lexicon: a `Lexicon`, or the path of a dictionary file.
        threshold: the least confidence that matches, the lecture's τ. See `Lexicon.matching`.
        overlap: `"longest"` (leftmost, then longest), `"per-category"` (the same within each category) or `"all"`.
        variants: also match stretched, leet, styled and invisible-character spellings.
        lemmas: also match the inflected forms of each entry.
        language: the ISO 639-1 code of the language that all texts are read in. Without it, texts are expected in the
            lexicon's language or else in the corpus's, and one that is plainly in another is read in that.
        cues: the words that negate and intensify in place of the language's: a TOML file, a `Cues` or `"none"`.
    """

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
        check_threshold(threshold)
        self.lexicon = as_lexicon(lexicon)
        self.threshold, self.overlap, self.variants, self.lemmas = threshold, overlap, variants, lemmas
        self.language = None if language is None else language_code(language)
        self.given_cues = None if cues is None else Cues.load(cues)
        self._expected = self.language or self.lexicon.language
        claim_polars()
        self._rows = self._entries_where(verdicts.matches(threshold) | verdicts.shields())
        self._engines = self._compile(self._rows, len(self.lexicon.categories), overlap)
        self._derived: dict[str, Any] = {}  # shared with the copies that `for_corpus` makes
        self._engines.engine(self.expected_language)
        self._engines.warn_of_gaps(self.expected_language)
        self._likely = None if self._expected or cues is not None else self._language_of_terms()
        if self._likely:
            self._engines.engine(self._likely)  # now, since a forked worker cannot
        self._described: dict[int, tuple[Any, ...]] = {}

    def _entries_where(self, chosen: pl.Expr) -> pl.DataFrame:
        category = pl.col("category").cast(pl.Enum(self.lexicon.categories))
        rows = self.lexicon.resolved().select(*ENTRY_COLUMNS, "dimension", "status").with_row_index("row")
        return (
            rows.filter(chosen)
            .with_columns(
                category_id=category.to_physical().cast(pl.Int32).fill_null(-1),
                sign=pl.when(pl.col("dimension").is_not_null()).then(pl.col("weight").sign()).otherwise(0),
                rejected=verdicts.shields(),
            )
            .rechunk()
        )

    def _compile(self, entries: pl.DataFrame, categories: int, overlap: str) -> Engines:
        cues, mixed = self.given_cues, self.language is None and self.given_cues is None
        return Engines(entries, categories, overlap, cues, lemmas=self.lemmas, variants=self.variants, mixed=mixed)

    def with_entries(self, entries: pl.DataFrame, categories: int, overlap: str) -> Self:
        """This matcher, searching for other entries with the same settings."""
        other = copy.copy(self)
        other._rows, other._engines = entries, self._compile(entries, categories, overlap)
        other._engines.share_warnings(self._engines)
        other._described, other._derived = {}, {}
        return other

    def with_hints(self) -> Self:
        """The matcher whose hits give a dimension its score. Its `entries` are these, and then the weighted hints.

        Its `search` also tells which hits are this matcher's own, unless `hints_interfere`.
        """
        if "hinted" not in self._derived:
            hints = self._entries_where(verdicts.weighs_without_matching())
            entries = pl.concat([self._rows.with_columns(hint=False), hints.with_columns(hint=True)], rechunk=True)
            categories = len(self.lexicon.categories)
            self._derived["hinted"] = self.with_entries(entries, categories, self.overlap) if len(hints) else None
        if self._derived["hinted"] is None:
            return self
        hinted: Self = copy.copy(self._derived["hinted"])
        hinted._expected = self._expected
        return hinted

    @property
    def hints_interfere(self) -> bool:
        """Whether hints change more than who wins an overlap, as when a disguised word is read as one."""
        return self.variants

    def _language_of_terms(self) -> str | None:
        """The language other than English that the polar terms seem to be in. Names and jargon would mislead."""
        polar = self._rows.filter(pl.col("sign") != 0)["term"]
        code = guess_language(polar.gather_every(len(polar) // _TERMS_SAMPLED + 1).to_list())
        return code if code != ENGLISH and Language(code).has_cues else None

    @property
    def expected_language(self) -> str:
        """The language that was given, or the lexicon's, or that of the corpus of `for_corpus`, or else English."""
        return self._expected or ENGLISH

    @property
    def cues(self) -> Cues:
        """The cues for texts in the expected language."""
        return self._engines.cues(self.expected_language)

    def for_corpus(self, batches: Iterator[Batch]) -> tuple[Self, Iterator[Batch]]:
        """This matcher, expecting the language of a corpus if it has none yet, and the corpus's batches again."""
        if self._expected:
            return self, batches
        first = next(batches)
        settled, identified = copy.copy(self), identify_texts(first.texts, likely=self._likely)
        settled._expected = ENGLISH if identified == UNDETERMINED else identified
        if self.given_cues is None or self.lemmas:
            state_language(identified)
        self._engines.warn_of_gaps(settled._expected)
        self._engines.engine(settled._expected)  # once, and not on each thread
        return settled, chain([first], batches)

    def _language_of_text(self, text: str) -> str:
        """For a text on its own, where English is a poor default: the terms are foreign, or lemmas depend on it."""
        code = identify_text(text, likely=self._likely)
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
        if hits and hits[0][_DOUBTED]:
            hits = engines.search_doubted_text(text, language, hits)
        for start, end, row, negated, variant, _ in hits:
            if row not in described:
                described[row] = tuple(self._rows[name][row] for name in ENTRY_COLUMNS)
            term, category, weight, confidence = described[row]
            fields = start, end, text[start:end], term, category, weight, confidence, negated, variant
            matches.append(_new_tuple(Match, fields))
        return matches

    @property
    def entries(self) -> pl.DataFrame:
        """The rows that were compiled, each with its `row` in the lexicon."""
        return self._rows

    def search(
        self, texts: pa.LargeStringArray, *, clauses: bool = False, factors: bool = True
    ) -> tuple[Records, Int64s]:
        """A batch's `workspace.HIT` records, whose `row` counts `entries`, and each text's words: all, and covered.

        Every result about a batch comes from here, so a subclass that picks other spans overrides this.
        """
        language = self._expected or identify_texts(texts, likely=self._likely)
        return self._engines.search_batch(
            texts, ENGLISH if language == UNDETERMINED else language, clauses=clauses, factors=factors
        )

    def hits(self, texts: pa.LargeStringArray) -> Records:
        """For reports: a batch's matches as `workspace.HIT` records, with `row` counting the lexicon's table."""
        hits = self.search(texts, clauses=True)[0]
        hits["row"] = self._rows["row"].to_numpy()[hits["row"]]
        return hits

    def match_batch(self, texts: pa.LargeStringArray, show: Sequence[str] = ()) -> pl.DataFrame:
        """The matches in a batch, with `doc` counted from its first text."""
        hits, _ = self.search(
            texts, clauses="clause" in show or "sentence" in show, factors=not _FROM_FACTORS.isdisjoint(show)
        )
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
        """`match` as a stream of frames, for a corpus that does not fit in memory."""
        show, known = as_list(show), [*self.lexicon.table.columns, *DETAILS]
        if unknown := [name for name in show if name not in known]:
            raise InputError(f"There is no column {unknown[0]!r} to show. Choose from: {', '.join(known)}.")
        if window < 0:
            raise InputError(f"The window is a number of words, such as 5. It cannot be {window}.")

        matcher, batches = self.for_corpus(self.batches(texts, keep, progress))

        def run(batch: Batch) -> pl.DataFrame:
            found = matcher.match_batch(batch.texts, show)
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

    def match(
        self,
        texts: Texts,
        *,
        keep: Sequence[str] = (),
        window: int = 0,
        show: Sequence[str] = (),
        progress: Progress = silent,
    ) -> pl.DataFrame:
        """A row per match and category: `doc, start, end, text, term, category, weight, confidence, negated`.

        Args:
            keep: corpus columns to carry along. An `id` column always is.
            window: add this many words either side, as `before` and `after`.
            show: further columns of the lexicon, or details of the match: its `row` in the lexicon, the `factor` that
                cues gave it, its `value` (weight times factor), the number of its `token`, `clause` and `sentence`,
                and whether it is only `wished` for or otherwise `unreal`.
        """
        batches = self.match_batches(texts, keep=keep, window=window, show=show, progress=progress)
        return pl.concat(batches)

    def score_batches(
        self,
        texts: Texts,
        *,
        keep: Sequence[str] = (),
        rate: bool = False,
        count: str = "matches",
        unit: str = "text",
        level: int | None = None,
        scale: str = "mean",
        near: str | Sequence[str] | None = None,
        window: int = WINDOW,
        by: str | Sequence[str] | None = None,
        pool: bool = False,
        cluster: str | None = None,
        progress: Progress = silent,
    ) -> Iterator[pl.DataFrame]:
        """`score` as a stream of frames, for a corpus that does not fit in memory."""
        claim_polars()
        scoring = Scoring(rate or pool, count, level, scale, near, window, unit)
        if by and keep:
            raise InputError(
                f"A row per group cannot keep a text's own columns. Leave out {argument('keep')}, or group by them too."
            )
        if by:
            yield scored_groups(self, texts, scoring, by=as_list(by), cluster=cluster, pool=pool, progress=progress)
        elif pool or cluster:
            raise InputError(
                f"{argument('pool' if pool else 'cluster')} is for groups. Add {argument('by', 'COLUMN')}."
            )
        else:
            for scored in scored_batches(self, texts, scoring, keep=keep, progress=progress):
                rows = with_carried(scored_rows(scored), scored.passages.batch, scored.passages.docs)
                if unit != "text" and "text" in as_list(keep):
                    rows = rows.with_columns(pl.Series("text", scored.passages.texts))
                yield rows

    def score(
        self,
        texts: Texts,
        *,
        keep: Sequence[str] = (),
        rate: bool = False,
        count: str = "matches",
        unit: str = "text",
        level: int | None = None,
        scale: str = "mean",
        near: str | Sequence[str] | None = None,
        window: int = WINDOW,
        by: str | Sequence[str] | None = None,
        pool: bool = False,
        cluster: str | None = None,
        progress: Progress = silent,
    ) -> pl.DataFrame:
        """A row per text: `doc, words`, a count per category, `coverage`, and a signed score per dimension.

        Args:
            keep: corpus columns to carry along. An `id` column always is.
            rate: give matches per 100 words in place of counts.
            count: what a category adds up: its `"matches"`, their `"words"` (a phrase once per word, as in LIWC), their
                `"weights"`, or their `"weighted-words"` (as in LIWC with a weighted dictionary).
            unit: a row stands for a `"text"`, a `"paragraph"` or a `"sentence"`.
            level: add up the categories at this level of a hierarchy. At 1, `economy.tax` counts as `economy`.
            scale: a dimension is the `"mean"` weight of its matches, their sum `"per-word"`, or the `"logit"` of its
                two poles. The last two come with a standard error.
            near: score only the words within `window` words of these terms.
            by: corpus columns to group by. Each figure is then a mean per text, with its 95% interval.
            pool: with `by`, take each group's words together, so that a long text counts for more. Counts become rates.
            cluster: with `by`, a corpus column whose texts are not independent, such as the speaker.
        """
        batches = self.score_batches(
            texts,
            keep=keep,
            rate=rate,
            count=count,
            unit=unit,
            level=level,
            scale=scale,
            near=near,
            window=window,
            by=by,
            pool=pool,
            cluster=cluster,
            progress=progress,
        )
        return pl.concat(batches)

    def scorer(
        self, rate: bool = False, count: str = "matches", level: int | None = None, scale: str = "mean"
    ) -> Scorer:
        """What turns hits into the figures of `score`. It is kept, since one text takes less time than building it."""
        key = f"scorer {rate} {count} {level} {scale}"
        if key not in self._derived:
            entries, lexicon = self.with_hints().entries, self.lexicon
            self._derived[key] = Scorer(
                entries,
                lexicon.categories,
                list(lexicon.dimensions),
                overlap=self.overlap,
                rate=rate,
                count=count,
                level=level,
                scale=scale,
            )
        scorer: Scorer = self._derived[key]
        return scorer

    def _classifier(self) -> Classifier:
        if "classifier" not in self._derived:
            self._derived["classifier"] = Classifier(self)
        classifier: Classifier = self._derived["classifier"]
        return classifier

    def classify_batches(
        self, texts: Texts, *, keep: Sequence[str] = (), explain: int = 0, progress: Progress = silent
    ) -> Iterator[pl.DataFrame]:
        """`classify` as a stream of frames, for a corpus that does not fit in memory."""
        if explain < 0:
            raise InputError(f"{argument('explain')} is a number of terms, such as 3. It cannot be {explain}.")
        classifier = self._classifier()
        matcher, batches = classifier.matcher.for_corpus(self.batches(texts, keep, progress))

        def run(batch: Batch) -> pl.DataFrame:
            hits, tallies = matcher.search(batch.texts, factors=False)
            rows = classifier.chances(batch.texts, hits, tallies[:, 0])
            if explain:
                evidence = classifier.evidence(hits, tallies[:, 0])
                rows = rows.with_columns(classifier.deciding_terms(evidence, len(rows), int(explain)))
            return with_carried(rows, batch, np.arange(len(rows)))

        return ordered_map(run, (part for batch in batches for part in classifier.portions(batch)))

    def classify(
        self, texts: Texts, *, keep: Sequence[str] = (), explain: int = 0, progress: Progress = silent
    ) -> pl.DataFrame:
        """A row per text: `doc`, and for each category the chance that a coder would put the text there.

        Args:
            keep: corpus columns to carry along. An `id` column always is.
            explain: add a column `CATEGORY_terms` for each category, with so many of the terms that counted most.
        """
        return pl.concat(self.classify_batches(texts, keep=keep, explain=explain, progress=progress))

    def evidence(self, texts: Texts, *, progress: Progress = silent) -> pl.DataFrame:
        """What `classify` adds up, hints included: `doc, start, end, term, category, negated, log_odds`."""
        classifier = self._classifier()
        matcher, batches = classifier.matcher.for_corpus(self.batches(texts, (), progress))

        def run(batch: Batch) -> pl.DataFrame:
            hits, tallies = matcher.search(batch.texts, factors=False)
            return classifier.evidence(hits, tallies[:, 0]).with_columns(pl.col("doc") + batch.first)

        return pl.concat(ordered_map(run, batches))
