"""What was evaluated on what, and how."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import polars as pl

from seedlex.errors import InputError
from seedlex.lexicon import Lexicon
from seedlex.reports.inputs import Group, Lexicons, as_sources, in_language, named
from seedlex.reports.pages import source_name
from seedlex.runtime.progress import Progress
from seedlex.validation.coded_corpus import CodedCorpus
from seedlex.validation.gold_codes import GoldCodes
from seedlex.validation.holdout import Holdout, Relearner, check_records
from seedlex.validation.predictor import Predictor


@dataclass(frozen=True)
class EvaluationSetup:
    lexicons: Mapping[str, Lexicon]
    files: str  # the lexicons' files, for a page to name
    corpus: CodedCorpus
    predictor: Predictor
    codes: GoldCodes | None
    holdout: Holdout | None
    relearner: Relearner
    by: str | None = None
    groups: pl.Series | None = None
    gap: tuple[Group, Group] | None = None
    splits: int = 0

    @property
    def texts(self) -> pl.Series:
        return self.corpus.texts

    @property
    def has_categories(self) -> bool:
        """Whether there are codes, and they name categories."""
        return self.codes is not None and self.codes.ratings is None

    @property
    def compares_rates(self) -> bool:
        """Whether groups are measured as by `score --rate`. Nearly every long text has some match."""
        return self.has_categories and self.predictor.rule == "match"

    @property
    def has_uncoded_texts(self) -> bool:
        return self.codes is not None and int(self.codes.is_coded.sum()) < self.texts.count()


def set_up(
    lexicons: Lexicons,
    corpus: CodedCorpus,
    predictor: Predictor,
    *,
    against: Mapping[str, str | Sequence[str]] | None,
    held_out: bool,
    encoding: str | None,
    progress: Progress,
    folds: int | None = None,
    vectors: str | None = None,
) -> EvaluationSetup:
    loaded, sources = named(lexicons, encoding=encoding), as_sources(lexicons)
    if empty := [name for name, lexicon in loaded.items() if not lexicon.categories]:
        raise InputError(f"The lexicon {empty[0]} has no terms.")
    loaded = dict(zip(loaded, in_language(list(loaded.values()), corpus.texts, predictor.language), strict=True))
    paths = [None if isinstance(source, Lexicon) else Path(source) for source in sources]
    relearner = Relearner(
        loaded, dict(zip(loaded, paths, strict=True)), corpus.texts, vectors, predictor.language, progress
    )
    codes, holdout = None, None
    if corpus.cells is not None:
        codes = GoldCodes(corpus, list(loaded.values()), against)
        if not (held_out or corpus.is_held_out):
            check_records(loaded)
        holdout = Holdout(loaded, corpus.texts, codes.is_coded, folds)
    files = ", ".join(map(source_name, sources, loaded))
    return EvaluationSetup(loaded, files, corpus, predictor, codes, holdout, relearner)


class ResultTables(Protocol):
    """What the page, the charts and the methods paragraph read of a `Validation`."""

    @property
    def agreement(self) -> pl.DataFrame: ...

    @property
    def coders(self) -> pl.DataFrame: ...

    @property
    def group_means(self) -> pl.DataFrame: ...

    @property
    def errors(self) -> pl.DataFrame: ...

    @property
    def robustness(self) -> pl.DataFrame: ...
