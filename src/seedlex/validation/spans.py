"""How well a lexicon finds marked spans, threshold by threshold, and where it goes wrong."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import polars as pl

from seedlex.errors import InputError, SeedlexError
from seedlex.extraction.fitting import LECTURE_THRESHOLDS, by_threshold, compare_lexicon
from seedlex.extraction.marked import MarkedSource, read_marked
from seedlex.language import language_code
from seedlex.reports.charts import Chart, check_chart
from seedlex.reports.concordance import sentences
from seedlex.reports.inputs import Lexicons, named
from seedlex.text.words import term_keys


class SpanEvaluation(NamedTuple):
    scores: pl.DataFrame
    """`lexicon, threshold, precision, recall, f1, found, right`."""
    errors: pl.DataFrame
    """`lexicon, kind` ("false hit" or "miss"), `term, category, count, example`, commonest first."""


class BelowPassMark(SeedlexError):
    """A lexicon's F1 on marked spans is below the pass mark. `evaluation` holds the scores and the errors."""

    def __init__(self, message: str, evaluation: SpanEvaluation) -> None:
        super().__init__(message)
        self.evaluation = evaluation


def _commonest(wrong: pl.DataFrame, texts: pl.Series) -> pl.DataFrame:
    counted = (
        wrong.with_columns(term=pl.Series(term_keys(wrong["text"].to_list()), dtype=pl.String))
        .group_by("term", pl.col("category").cast(pl.String))
        .agg(pl.col("doc", "start", "end").first(), count=pl.len().cast(pl.Int64))
        .sort("count", "term", "category", descending=[True, False, False])
    )
    examples = [f"{before}[{match}]{after}" for before, match, after in sentences(texts, counted)]
    return counted.select("term", "category", "count").with_columns(example=pl.Series(examples, dtype=pl.String))


def evaluate_spans(
    lexicons: Lexicons,
    marked: MarkedSource,
    *,
    thresholds: Iterable[float] = LECTURE_THRESHOLDS,
    pass_mark: float | None = None,
    variants: bool = False,
    lemmas: bool = False,
    chart: str | Path | None = None,
    language: str | None = None,
    encoding: str | None = None,
) -> SpanEvaluation:
    """Give exact-span precision, recall and F1 at each confidence threshold, and the commonest errors.

    The errors are those of the lexicon as it matches by default, without its pruned rows. `chart` names a .png, .svg
    or .pdf file for the scores. If its F1 there is below `pass_mark`, this raises `BelowPassMark`.
    """
    check_chart(chart)
    thresholds = sorted(set(map(float, thresholds)))
    if not thresholds:
        raise InputError("Give at least one threshold, such as 0.5.")
    if pass_mark is not None and not 0 <= pass_mark <= 1:
        raise InputError(f"The pass mark is an F1 from 0 to 1, such as 0.95. It cannot be {pass_mark}.")
    truth = read_marked(marked, encoding=encoding)
    scores, errors, failed = [], [], []
    for name, given in named(lexicons).items():
        lexicon = given if language is None else given.with_language(language_code(language))
        label = pl.lit(name).alias("lexicon")
        table = by_threshold(lexicon, truth, thresholds, variants=variants, lemmas=lemmas)
        scores.append(table.select(label, pl.all()))
        outcome = compare_lexicon(lexicon, truth, variants=variants, lemmas=lemmas)
        if pass_mark is not None and (f1 := outcome.scores()["f1"]) < pass_mark:
            failed.append(f"{name} has F1 {f1:.4f}")
        for kind, wrong in (("false hit", outcome.false_hits), ("miss", outcome.misses)):
            errors.append(_commonest(wrong, truth.texts).select(label, pl.lit(kind).alias("kind"), pl.all()))
    measures = ["precision", "recall", "f1"]
    table = pl.concat(scores).with_columns(pl.col(measures).round(4))
    if chart is not None:
        lines = table.unpivot(measures, index=["lexicon", "threshold"])
        Chart(
            "lines",
            lines,
            x="threshold",
            y="value",
            series="variable",
            panel="lexicon",
            x_title="Threshold τ",
            limits=(0, 1),
        ).save(chart)
    evaluation = SpanEvaluation(table, pl.concat(errors))
    if failed:
        raise BelowPassMark(f"Below the pass mark of {pass_mark}: {', '.join(failed)}.", evaluation)
    return evaluation
