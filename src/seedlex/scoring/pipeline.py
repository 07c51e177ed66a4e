"""Score a stream of texts: which words count, and their figures by text or by group."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from seedlex.errors import argument
from seedlex.matching.searcher import Searcher
from seedlex.runtime.progress import Progress, log
from seedlex.runtime.threads import ordered_map
from seedlex.scoring.scores import Figure, Range, Scorer, text_rows
from seedlex.scoring.targets import WINDOW, Targets
from seedlex.scoring.units import Grouping, Passages, Scored, check_unit, portions
from seedlex.tables.headers import free_name
from seedlex.text.arrow import missing_texts
from seedlex.text.batches import Texts, as_list

_UNEVEN_LENGTH = 1.1  # the longest group's mean words over the shortest's, from which counts mislead


@dataclass(frozen=True)
class Scoring:
    """The settings of `Matcher.score` that hold for a text and for a group alike."""

    rate: bool = False
    count: str = "matches"
    level: int | None = None
    scale: str = "mean"
    near: str | Sequence[str] | None = None
    window: int = WINDOW
    unit: str = "text"

    def __post_init__(self) -> None:
        check_unit(self.unit)


def _scored_batches(
    searcher: Searcher, scorer: Scorer, texts: Texts, scoring: Scoring, *, keep: Sequence[str], progress: Progress
) -> Iterator[Scored]:
    targets = None if scoring.near is None else Targets(as_list(scoring.near), scoring.window)

    searcher, batches = searcher.for_corpus(searcher.batches(texts, keep, progress))

    # A logit compares the counts of the poles, which hints are no part of.
    weigher = searcher if scoring.scale == "logit" else searcher.with_hints()

    def run(passages: Passages) -> Scored:
        texts = passages.texts
        weighed, tallies = weigher.search(texts)
        hits = weighed
        if weigher is not searcher and searcher.hints_interfere:
            hits, tallies = searcher.search(texts, factors=False)
        if targets is None:
            return Scored(passages, scorer.figures(hits, tallies, weighed), missing_texts(texts))
        nearby, tallies, found = targets.nearby(texts, hits)
        weighed = nearby if weighed is hits else targets.nearby(texts, weighed).hits
        figures = scorer.figures(nearby, tallies, weighed)
        name = free_name("targets", (figure.name for figure in figures), "_")
        return Scored(passages, [Figure(name, Range.FROM_ZERO, found), *figures], found == 0)

    return ordered_map(run, portions(batches, scoring.unit, len(scorer.categories)))


def scored_texts(
    searcher: Searcher, scorer: Scorer, texts: Texts, scoring: Scoring, *, keep: Sequence[str], progress: Progress
) -> Iterator[pl.DataFrame]:
    """A row per passage: its place in its text, then its figures."""
    for passages, figures, missing in _scored_batches(searcher, scorer, texts, scoring, keep=keep, progress=progress):
        yield passages.leading(text_rows(figures, missing), keep)


def scored_groups(
    searcher: Searcher,
    scorer: Scorer,
    texts: Texts,
    scoring: Scoring,
    grouping: Grouping,
    *,
    pool: bool,
    progress: Progress,
) -> pl.DataFrame:
    batches = _scored_batches(searcher, scorer, texts, scoring, keep=grouping.columns, progress=progress)
    table = grouping.table(batches, pool=pool)
    if not scoring.rate and "words" not in grouping.by:
        _note_uneven_lengths(table["words"].drop_nulls())
    return table


def _note_uneven_lengths(words: pl.Series) -> None:
    shortest, longest = np.min(words.to_numpy(), initial=np.inf), np.max(words.to_numpy(), initial=0)
    if longest > _UNEVEN_LENGTH * shortest:
        log.info(
            f"The groups' texts have {shortest:,.0f} to {longest:,.0f} words on average, and longer texts have more "
            f"matches. To compare the groups' counts, add {argument('rate', True)}."
        )
