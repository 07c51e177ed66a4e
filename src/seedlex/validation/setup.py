"""What was evaluated on what, and how."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Protocol

import polars as pl

from seedlex.lexicon import Lexicon
from seedlex.reports.inputs import Group
from seedlex.validation.coded_corpus import CodedCorpus, GoldCodes
from seedlex.validation.holdout import Holdout, Relearner
from seedlex.validation.predictor import Predictor


@dataclass(frozen=True)
class EvaluationSetup:
    lexicons: Mapping[str, Lexicon]
    files: str  # the lexicons' files, for a page to name
    corpus: CodedCorpus
    predictor: Predictor
    codes: GoldCodes | None
    holdout: Holdout | None
    by: str | None
    groups: pl.Series | None
    gap: tuple[Group, Group] | None
    splits: int
    relearner: Relearner

    @property
    def texts(self) -> pl.Series:
        return self.corpus.texts

    @property
    def has_categories(self) -> bool:
        """Whether there are codes, and they name categories."""
        return self.codes is not None and self.codes.ratings is None

    @property
    def has_uncoded_texts(self) -> bool:
        return self.codes is not None and int(self.codes.is_coded.sum()) < self.texts.count()


class ResultTables(Protocol):
    """What the page, the charts and the methods paragraph read of a `Validation`."""

    @property
    def agreement(self) -> pl.DataFrame: ...

    @property
    def group_means(self) -> pl.DataFrame: ...

    @property
    def errors(self) -> pl.DataFrame: ...

    @property
    def robustness(self) -> pl.DataFrame: ...
