"""What a lexicon says of each text, in the form that is compared with codes."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import polars as pl

from seedlex.errors import InputError
from seedlex.language import Cues
from seedlex.lexicon import Lexicon, verdicts
from seedlex.matcher import Matcher
from seedlex.matching.searcher import Searcher
from seedlex.opinions.emotions import TYPES, emotions

RULES = ("chance", "match", "emotions")
_REASONS = ("doc", "category", "term", "start", "end")
_LEAST_CHANCE = 1e-7  # chances are rounded to 0 and 1, which have no log odds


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
    variants: bool = False
    cues: Cues | str | os.PathLike[str] | None = None

    def __post_init__(self) -> None:
        if self.rule not in RULES:
            raise InputError(f"There is no rule {self.rule!r}. Choose from: {', '.join(RULES)}.")

    @property
    def _settings(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name not in ("rule", "scale")}

    def matcher(self, lexicon: Lexicon) -> Matcher:
        return Matcher(lexicon, **self._settings)

    def searcher(self, lexicon: Lexicon) -> Searcher:
        return Searcher(lexicon, **self._settings)

    def _emotions(self, lexicon: Lexicon, texts: pl.Series, unit: str) -> pl.DataFrame:
        return emotions(lexicon, texts, unit=unit, threshold=self.threshold, lemmas=self.lemmas, language=self.language)

    def chances(self, lexicon: Lexicon, texts: pl.Series) -> pl.DataFrame:
        """A column for each category, from 0 to 1. `YES_FROM` or more is a yes, and a higher number is a surer one."""
        if self.rule == "emotions":
            shown = self._emotions(lexicon, texts, "text")
            matched = replace(self, rule="match").chances(lexicon, texts)  # for the categories that are no type
            return matched.with_columns(shown[name].fill_null(0).cast(float) for name in TYPES if name in matched)
        if self.rule == "match":
            rates = self.rates(lexicon, texts)
            return pl.DataFrame({rate.name: (rate > 0) * (1 + rate) / (2 + rate) for rate in rates})
        columns = self.matcher(lexicon).classify(texts).get_columns()[1:]
        return pl.DataFrame(dict(zip(lexicon.categories, columns, strict=True))).fill_null(0)

    def rates(self, lexicon: Lexicon, texts: pl.Series) -> pl.DataFrame:
        """Each category's matches per 100 words."""
        return pl.DataFrame(_by_name(self.matcher(lexicon).score(texts, rate=True), lexicon)[0]).fill_null(0)

    def score_batches(self, lexicon: Lexicon, texts: pl.Series) -> Iterator[pl.DataFrame]:
        """A column for each of `scales`: a dimension's score, or a category's matches per 100 words."""
        scale = self.scale if lexicon.dimensions else "mean"
        for scores in self.matcher(lexicon).score_batches(texts, rate=True, scale=scale):
            categories, dimensions = _by_name(scores, lexicon)
            yield pl.DataFrame({name: (categories | dimensions)[name] for name in scales(lexicon)})

    def scores(self, lexicon: Lexicon, texts: pl.Series) -> pl.DataFrame:
        return pl.concat(self.score_batches(lexicon, texts))

    def reasons(self, lexicon: Lexicon, texts: pl.Series) -> pl.DataFrame:
        """`doc, category, term, start, end` for each use of a term in a text.

        `strength` is what it adds to the text's `lead`, and the text is flagged while that is above 0.
        """
        if self.rule == "chance":
            uses = self.matcher(lexicon).evidence(texts)
            chances = self.chances(lexicon, texts).to_numpy().clip(_LEAST_CHANCE, 1 - _LEAST_CHANCE)
            column = uses["category"].cast(pl.Enum(lexicon.categories)).to_physical().to_numpy()
            chance = chances[uses["doc"].to_numpy(), column]
            return uses.select(*_REASONS, strength="log_odds", lead=np.log(chance / (1 - chance)))
        if self.rule == "emotions":
            uses = self._emotions(lexicon, texts, "clause").rename({"emotion": "category", "words": "term"})
        else:
            uses = self.matcher(lexicon).match(texts)
        return uses.select(*_REASONS, strength=1.0, lead=pl.len().over("doc", "category") - 0.5)
