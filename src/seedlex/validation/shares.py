"""A lexicon's shares of a corpus and of its groups, corrected by the codes of a random sample."""

import os
from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
import polars as pl

from seedlex.errors import InputError, argument, counted, first_few, warn
from seedlex.language import Cues
from seedlex.learning.rerun import has_column
from seedlex.reports.inputs import LexiconSource
from seedlex.runtime.progress import Progress, log, silent
from seedlex.scoring.correction import SampleDesign
from seedlex.scoring.groups import cluster_numbers, numbered_groups
from seedlex.scoring.units import Grouping
from seedlex.tables.code_table import TEST
from seedlex.text.batches import Texts, as_list
from seedlex.validation.coded_corpus import CodedCorpus
from seedlex.validation.holdout import OutOfFoldLexicon
from seedlex.validation.predictor import Predictor
from seedlex.validation.setup import EvaluationSetup, set_up

_SAMPLE_COLUMNS = (TEST, "labels", "label", "codes", "code")


class _Population(NamedTuple):
    keys: pl.DataFrame
    design: SampleDesign
    chances: pl.DataFrame
    codes: pl.DataFrame
    skewed: list[str]
    """The categories whose chances in the sample are not those of a random one."""


class CorrectedShares:
    """One lexicon's chances for all the texts, and what the codes make of them."""

    def __init__(self, setup: EvaluationSetup, out_of_fold: OutOfFoldLexicon) -> None:
        assert setup.codes and setup.holdout
        self._corpus, self._is_coded, self._is_drawn = setup.corpus, setup.codes.is_coded, setup.holdout.sample
        self.truth = setup.codes.truth(out_of_fold.lexicon)
        self.chances = out_of_fold.per_text(setup.predictor.chances, setup.texts)[self.truth.columns]
        self._column = setup.codes.column
        self._population = cache(self._new_population)

    def _new_population(self, by_group: bool) -> _Population | None:
        """None if it has no sample."""
        corpus, counts = self._corpus, self._corpus.texts.is_not_null().to_numpy(writable=True)
        has_groups = corpus.groups.width > 0
        if has_groups and by_group:
            counts[len(counts) - corpus.added :] = False
        if not self._is_drawn[counts].any():
            return None
        keys, strata = numbered_groups(corpus.groups.filter(counts) if has_groups else corpus.groups, int(counts.sum()))
        keys, groups = (keys, strata) if by_group else (pl.DataFrame(), np.zeros_like(strata))
        all_clusters = cluster_numbers(corpus.clusters) if corpus.documents is None else corpus.documents
        clusters = None if all_clusters is None else all_clusters[counts]
        texts = corpus.keys.filter(counts)
        design = SampleDesign(self._is_drawn[counts], self._is_coded[counts], groups, clusters, texts, strata)
        chances = self.chances.filter(counts)
        skewed = [column.name for column in chances if not design.looks_random(column.to_numpy())]
        return _Population(keys, design, chances, self.truth.filter(counts), skewed)

    def objection(self, *, by_group: bool) -> str:
        """Why the codes cannot correct the shares, if they cannot."""
        if self._corpus.is_training:
            return f"The texts in {self._column!r} were picked to learn from, and are no random sample."
        if (own := self._population(by_group)) is None:
            return f"None of the coded texts is in {self._corpus.name}, so their groups are unknown."
        if skewed := own.skewed:
            return (
                f"The coded texts do not look like a random sample: {', '.join(first_few(skewed))} seems much likelier "
                "or less likely in them than in the rest. If groups were drawn at rates of their own, name their "
                f"column with {argument('by')}. A blank cell counts as not coded; for a text that has no category, "
                "write none."
            )
        return ""

    def table(self, *, by_group: bool) -> pl.DataFrame:
        """As `corrected_shares` gives it, where there is no `objection`."""
        own = self._population(by_group)
        assert own
        return own.design.table(own.keys, own.chances, own.codes)


def _sample_column(codes: Texts) -> str:
    for name in _SAMPLE_COLUMNS:
        if has_column(codes, name):
            return name
    raise InputError(f"A table of coded texts needs the columns 'text' and 'labels', or 'text' and {TEST!r}.")


def _note_gaps(table: pl.DataFrame, setup: EvaluationSetup) -> None:
    assert setup.codes
    [lexicon] = setup.lexicons.values()
    if left_out := setup.codes.left_out(lexicon):
        log.info(f"The codes do not speak of {', '.join(first_few(left_out))}, so there is no share.")
    if unused := setup.codes.unused(lexicon):
        warn(
            f"No text is coded as {', '.join(first_few(unused))}, so the share is about 0. If the codes use other "
            f"names, pair them with {argument('against')}."
        )
    share, low = table[:, -3], table[:, -2]
    if blank := share.null_count():
        warn(f"No share is given for {counted(blank, 'group')} without a coded text. Code some, or use fewer groups.")
    if low.null_count() > blank:
        remedy = f" To take its parts as independent, add {argument('cluster', setup.corpus.unit)}."
        log.info(f"A group of one cluster has no interval.{'' if setup.corpus.documents is None else remedy}")


def estimate_shares(
    lexicon: LexiconSource,
    texts: Texts,
    labels: str | Texts,
    *,
    by: str | Sequence[str] | None = None,
    unit: str | None = None,
    cluster: str | None = None,
    against: Mapping[str, str | Sequence[str]] | None = None,
    held_out: bool = False,
    threshold: float | None = None,
    overlap: str = "longest",
    variants: bool = False,
    lemmas: bool = False,
    language: str | None = None,
    cues: Cues | str | os.PathLike[str] | None = None,
    encoding: str | None = None,
    progress: Progress = silent,
) -> pl.DataFrame:
    """The share of texts that coders would put in each category, from a lexicon and a coded random sample.

    The result has a row per group: `texts`, `coded`, and each category's share with `_low` and `_high`.

    Args:
        labels: a column of `texts` that is blank outside the sample, or a table or path with `text` and `labels`.
            Of the review page's table, the column `test` counts.
        by, cluster: as in `Matcher.score`.
        unit: what is counted. By default, what was coded: texts, paragraphs or sentences.
        against, held_out, encoding: as in `evaluate_texts`.
        threshold, overlap, variants, lemmas, language, cues: as in `Matcher`.
    """
    grouping = Grouping(as_list(by or ()), cluster, unit or "text")
    coded, whole, column = (texts, None, labels) if isinstance(labels, str) else (labels, texts, _sample_column(labels))
    corpus = CodedCorpus(
        coded, whole, labels=column, by=list(grouping.by), cluster=cluster, unit=unit, progress=progress
    )
    predictor = Predictor("chance", "mean", threshold, overlap, lemmas, language, variants, cues)
    setup = set_up(lexicon, corpus, predictor, against=against, held_out=held_out, encoding=encoding, progress=progress)
    assert setup.holdout
    if not setup.has_categories:
        raise InputError(f"The codes in {column!r} are numbers, and a share needs categories, or yes and no.")
    [name] = setup.lexicons
    if note := setup.holdout.note_on_codes():
        log.info(note)
    shares = CorrectedShares(setup, setup.holdout.out_of_fold(name, corpus, setup.relearner))
    if objection := shares.objection(by_group=True):
        raise InputError(f"{objection} Only texts that were drawn from the corpus at random can correct a share.")
    table = shares.table(by_group=True)
    _note_gaps(table, setup)
    return table
