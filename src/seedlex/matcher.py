"""Apply a lexicon to texts."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import overload

import numpy as np
import polars as pl

from seedlex.errors import InputError, argument
from seedlex.language import (
    Cues,
)
from seedlex.lexicon import Lexicon
from seedlex.matching.replacing import Replacement, filler, replaced
from seedlex.matching.results import Matches
from seedlex.matching.searcher import Searcher, with_carried
from seedlex.runtime.forks import check_not_forked, is_forked
from seedlex.runtime.progress import Progress, silent
from seedlex.scoring.chances import Classifier
from seedlex.scoring.pipeline import Scoring, scored_groups, scored_texts
from seedlex.scoring.scores import Scorer
from seedlex.scoring.targets import WINDOW
from seedlex.scoring.units import Grouping, check_unit
from seedlex.text.arrow import to_polars
from seedlex.text.batches import Texts, as_list, with_text_column


def _check_grouping(by: object, *, of_texts: dict[str, object], of_groups: dict[str, object]) -> None:
    """The settings, by name, that suit only a row per text, and only a row per group."""
    for name, value in of_texts.items():
        if value and by:
            raise InputError(f"A row per group cannot keep a text's own columns. Leave out {argument(name)}.")
    for name, value in of_groups.items():
        if value and not by:
            raise InputError(f"{argument(name)} is for groups. Add {argument('by', 'COLUMN')}.")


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
        self._use(
            Searcher(
                lexicon,
                threshold=threshold,
                overlap=overlap,
                variants=variants,
                lemmas=lemmas,
                language=language,
                cues=cues,
            )
        )

    def _use(self, searcher: Searcher) -> None:
        self._searcher = searcher
        self.lexicon = searcher.lexicon
        # Both are kept, since one text takes less time than building them.
        self._scorers: dict[tuple[object, ...], Scorer] = {}
        self._classifier: Classifier | None = None

    @property
    def cues(self) -> Cues:
        """The cues for texts in the expected language."""
        return self._searcher.cues

    def find(self, text: str) -> Matches:
        """The matches in one text, from left to right."""
        return self._searcher.find(text)

    @overload
    def replace(self, texts: str, replacement: Replacement) -> str: ...

    @overload
    def replace(
        self, texts: Texts, replacement: Replacement, *, text_column: str | None = None
    ) -> list[str | None]: ...

    def replace(
        self, texts: str | Texts, replacement: Replacement, *, text_column: str | None = None
    ) -> str | list[str | None]:
        """One text, or a list for many, with each match replaced and all else as it was.

        Args:
            replacement: a template such as `"<{id}>"`, which may name the lexicon's columns and the match's `text`; or
                a function from a `Match` to a string.
        """
        fill = filler(replacement, self.lexicon.table.columns)
        if isinstance(texts, str):
            return replaced(self.find(texts), fill)
        if is_forked() and isinstance(texts, list | tuple):
            return [None if text is None else replaced(self.find(text), fill) for text in texts]
        batches = self.replace_batches(with_text_column(texts, text_column), fill)
        return [text for batch in batches for text in batch["text"]]

    def replace_batches(
        self, texts: Texts, replacement: Replacement, *, keep: Sequence[str] = (), progress: Progress = silent
    ) -> Iterator[pl.DataFrame]:
        """`replace` as a stream of frames with a row per text: `doc`, the carried columns and `text`."""
        fill = filler(replacement, self.lexicon.table.columns)
        searcher, batches = self._searcher.for_corpus(self._searcher.batches(texts, keep, progress))
        for batch in batches:
            written = [text and replaced(searcher.find(text), fill) for text in to_polars(batch.texts)]
            yield with_carried(pl.DataFrame({"text": written}, {"text": pl.String}), batch, np.arange(len(written)))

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
        return self._searcher.match_batches(texts, keep=keep, window=window, show=show, progress=progress)

    def match(
        self,
        texts: Texts,
        *,
        text_column: str | None = None,
        keep: Sequence[str] = (),
        window: int = 0,
        show: Sequence[str] = (),
        progress: Progress = silent,
    ) -> pl.DataFrame:
        """A row per match and category: `doc, start, end, text, term, category, weight, confidence, negated`.

        Args:
            text_column: the column of a table or file that holds the texts, if it is not evident.
            keep: corpus columns to carry along. An `id` column always is. `"index"` keeps a pandas index.
            window: add this many words either side, as `before` and `after`.
            show: further columns of the lexicon, or details of the match: its `row` in the lexicon, the `factor` that
                cues gave it, its `value` (weight times factor), the number of its `token`, `clause` and `sentence`,
                and whether it is only `wished` for or otherwise `unreal`.
        """
        batches = self.match_batches(
            with_text_column(texts, text_column), keep=keep, window=window, show=show, progress=progress
        )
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
        check_not_forked()
        scoring = Scoring(rate or pool, count, level, scale, near, window, unit)
        scorer = self._scorer(scoring)
        _check_grouping(by, of_texts={"keep": keep}, of_groups={"pool": pool, "cluster": cluster})
        if by:
            grouping = Grouping(as_list(by), cluster, unit)
            yield scored_groups(self._searcher, scorer, texts, scoring, grouping, pool=pool, progress=progress)
        else:
            yield from scored_texts(self._searcher, scorer, texts, scoring, keep=keep, progress=progress)

    def score(
        self,
        texts: Texts,
        *,
        text_column: str | None = None,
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
            text_column: the column of a table or file that holds the texts, if it is not evident.
            keep: corpus columns to carry along. An `id` column always is. `"index"` keeps a pandas index.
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
            with_text_column(texts, text_column),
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

    def classify_batches(
        self,
        texts: Texts,
        *,
        keep: Sequence[str] = (),
        explain: int = 0,
        unit: str = "text",
        by: str | Sequence[str] | None = None,
        cluster: str | None = None,
        progress: Progress = silent,
    ) -> Iterator[pl.DataFrame]:
        """`classify` as a stream of frames, for a corpus that does not fit in memory."""
        if explain < 0:
            raise InputError(f"{argument('explain')} is a number of terms, such as 3. It cannot be {explain}.")
        check_unit(unit)
        _check_grouping(by, of_texts={"keep": keep, "explain": explain}, of_groups={"cluster": cluster})
        if by:
            return iter([self._classifying().shares(texts, Grouping(as_list(by), cluster, unit), progress=progress)])
        return self._classifying().chance_batches(texts, keep=keep, explain=int(explain), unit=unit, progress=progress)

    def classify(
        self,
        texts: Texts,
        *,
        text_column: str | None = None,
        keep: Sequence[str] = (),
        explain: int = 0,
        unit: str = "text",
        by: str | Sequence[str] | None = None,
        cluster: str | None = None,
        progress: Progress = silent,
    ) -> pl.DataFrame:
        """A row per text: `doc`, and for each category the chance that a coder would put the text there.

        If the lexicon was learned on sentences, a far longer text gets the share of its sentences that are a yes.

        Args:
            text_column: the column of a table or file that holds the texts, if it is not evident.
            keep: corpus columns to carry along. An `id` column always is. `"index"` keeps a pandas index.
            explain: add a column `CATEGORY_terms` for each category, with so many of the terms that counted most.
            unit, cluster: as in `score`.
            by: corpus columns to group by. Each category is then the share of texts that are a yes, with its 95%
                interval. `estimate_shares` corrects these by a coded sample.
        """
        batches = self.classify_batches(
            with_text_column(texts, text_column),
            keep=keep,
            explain=explain,
            unit=unit,
            by=by,
            cluster=cluster,
            progress=progress,
        )
        return pl.concat(batches)

    def evidence(self, texts: Texts, *, progress: Progress = silent) -> pl.DataFrame:
        """What `classify` adds up, hints included: `doc, start, end, term, category, negated, log_odds`."""
        return self._classifying().evidence(texts, progress=progress)

    def _scorer(self, scoring: Scoring) -> Scorer:
        rate, count, level, scale = settings = scoring.rate, scoring.count, scoring.level, scoring.scale
        if settings not in self._scorers:
            self._scorers[settings] = Scorer(self._searcher, rate=rate, count=count, level=level, scale=scale)
        return self._scorers[settings]

    def _classifying(self) -> Classifier:
        if self._classifier is None:
            self._classifier = Classifier(self._searcher)
        return self._classifier
