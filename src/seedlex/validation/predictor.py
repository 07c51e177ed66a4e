"""What a lexicon says of each text, in the form that is compared with codes."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from seedlex.errors import InputError
from seedlex.lexicon import Lexicon, verdicts
from seedlex.matcher import Matcher
from seedlex.matching.searcher import Searcher
from seedlex.opinions.emotions import TYPES, emotions
from seedlex.validation.agreement import YES_FROM

RULES = ("chance", "match", "emotions")
_REASONS = ("doc", "category", "term", "start", "end")


def seeds_alone(lexicon: Lexicon) -> Lexicon | None:
    """The seeds without what was learned about them, or None if there are none or the lexicon has nothing else."""
    rows = lexicon.resolved().filter(verdicts.is_term())
    seeds = rows.filter(status="seed")
    if len(seeds) in (0, len(rows)):
        return None
    plain = seeds.select("term", "category", "dimension", "status", pl.col("weight").sign())
    return Lexicon(plain).with_language(lexicon.language)


def poles(lexicon: Lexicon) -> list[str]:
    return [pole for own in lexicon.dimensions.values() for pole in own]


def scales(lexicon: Lexicon) -> list[str]:
    """The dimensions, then the categories that are no pole of one."""
    polar = set(poles(lexicon))
    return list(dict.fromkeys([*lexicon.dimensions, *(name for name in lexicon.categories if name not in polar)]))


def _by_name(scores: pl.DataFrame, lexicon: Lexicon) -> tuple[dict[str, pl.Series], dict[str, pl.Series]]:
    """The categories' and dimensions' columns of `Matcher.score`, which renames one whose name is taken."""
    first, last = scores.columns.index("words") + 1, scores.columns.index("coverage")
    categories = dict(zip(lexicon.categories, scores.get_columns()[first:last], strict=True))
    after = scores.get_columns()[last + 1 :]
    columns_each = len(after) // max(len(lexicon.dimensions), 1)  # a score, and perhaps its standard error
    return categories, dict(zip(lexicon.dimensions, after[:: columns_each or 1], strict=True))


@dataclass(frozen=True)
class Predictor:
    """How every lexicon of an evaluation is applied."""

    rule: str = "chance"
    scale: str = "mean"
    threshold: float | None = None
    overlap: str = "longest"
    lemmas: bool = False
    language: str | None = None

    def __post_init__(self) -> None:
        if self.rule not in RULES:
            raise InputError(f"There is no rule {self.rule!r}. Choose from: {', '.join(RULES)}.")

    def matcher(self, lexicon: Lexicon) -> Matcher:
        return Matcher(
            lexicon, threshold=self.threshold, overlap=self.overlap, lemmas=self.lemmas, language=self.language
        )

    def searcher(self, lexicon: Lexicon) -> Searcher:
        return Searcher(
            lexicon, threshold=self.threshold, overlap=self.overlap, lemmas=self.lemmas, language=self.language
        )

    def _emotions(self, lexicon: Lexicon, texts: pl.Series, unit: str) -> pl.DataFrame:
        return emotions(lexicon, texts, unit=unit, threshold=self.threshold, lemmas=self.lemmas, language=self.language)

    def chance_batches(self, lexicon: Lexicon, texts: pl.Series) -> Iterator[pl.DataFrame]:
        """A column for each category, in which `YES_FROM` or more is a yes and a higher number is a surer one."""
        if self.rule == "emotions":
            shown = self._emotions(lexicon, texts, "text")
            matched = replace(self, rule="match").chances(lexicon, texts)  # for the categories that are no type
            yield matched.with_columns(shown[name].fill_null(0).cast(float) for name in TYPES if name in matched)
            return
        matcher = self.matcher(lexicon)
        if self.rule == "chance":
            for chances in matcher.classify_batches(texts):
                columns = chances.get_columns()[1:]
                yield pl.DataFrame(dict(zip(lexicon.categories, columns, strict=True))).fill_null(0)
            return
        for scores in matcher.score_batches(texts, rate=True):
            rates = _by_name(scores, lexicon)[0]
            yield pl.DataFrame({name: np.where(rate > 0, YES_FROM + rate, 0) for name, rate in rates.items()})

    def chances(self, lexicon: Lexicon, texts: pl.Series) -> pl.DataFrame:
        return pl.concat(self.chance_batches(lexicon, texts))

    def score_batches(self, lexicon: Lexicon, texts: pl.Series) -> Iterator[pl.DataFrame]:
        """A column for each of `scales`: a dimension's score, or a category's matches per 100 words."""
        scale = self.scale if lexicon.dimensions else "mean"
        for scores in self.matcher(lexicon).score_batches(texts, rate=True, scale=scale):
            categories, dimensions = _by_name(scores, lexicon)
            yield pl.DataFrame({name: (categories | dimensions)[name] for name in scales(lexicon)})

    def scores(self, lexicon: Lexicon, texts: pl.Series) -> pl.DataFrame:
        return pl.concat(self.score_batches(lexicon, texts))

    def reasons(self, lexicon: Lexicon, texts: pl.Series) -> pl.DataFrame:
        """`doc, category, term, start, end` for the terms that speak for a text's being in a category."""
        if self.rule == "emotions":
            rows = self._emotions(lexicon, texts, "clause")
            return rows.rename({"emotion": "category", "words": "term"}).select(_REASONS)
        matcher = self.matcher(lexicon)
        if self.rule == "match":
            return matcher.match(texts).select(_REASONS)
        # Dozens of weak hints occur in every text. Only the term that did most for a text is behind its flag.
        evidence = matcher.evidence(texts).filter(pl.col("log_odds") > 0)
        return evidence.filter(pl.col("log_odds") == pl.max("log_odds").over("doc", "category")).select(_REASONS)
