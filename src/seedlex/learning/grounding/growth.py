"""Run the four steps, and write their result as a lexicon's rows."""

from typing import Any, NamedTuple

import numpy as np
import polars as pl

from seedlex.errors import InputError, argument, counted, first_few
from seedlex.learning.codes import TrainingCodes
from seedlex.learning.grounding import calibration
from seedlex.learning.grounding.cohesion import lacks_contrast
from seedlex.learning.grounding.explanation import Explainer
from seedlex.learning.grounding.model import Model, shipped_model
from seedlex.learning.grounding.passage_embedding import embed_passages
from seedlex.learning.grounding.passage_scores import PassageScores, score_passages
from seedlex.learning.grounding.selection import Selection, TermStatistics, select_terms, term_statistics
from seedlex.learning.grounding.supervision import Supervision
from seedlex.learning.grounding.term_features import TermFeatures
from seedlex.learning.method import Growth, Materials
from seedlex.learning.seeds import Category
from seedlex.lexicon.columns import BASE_TERM
from seedlex.runtime.arrays import Doubles, Flags, Floats
from seedlex.runtime.progress import log

NOTABLE_GROWTH = 5  # times the passages that hold a seed
NOTABLE_SHARE = 0.05  # of the passages


class TermList(NamedTuple):
    """By category, the terms and their log odds."""

    statistics: TermStatistics
    selections: list[Selection]
    log_odds: list[Doubles]


def term_list(
    features: TermFeatures,
    passage_scores: PassageScores,
    given: Flags,
    model: Model,
    *,
    size: int | None = None,
    hints: int | None = None,
) -> TermList:
    """Steps 3 and 4."""
    statistics = term_statistics(features, passage_scores, given, model)
    selections = select_terms(features, statistics, given, size=size, hints=hints)
    log_odds = [calibration.log_odds(features, statistics, each, column) for column, each in enumerate(selections)]
    return TermList(statistics, selections, log_odds)


def _advice() -> str:
    return f"To go further, code some texts: on the review page, or for {argument('labels', 'COLUMN')}."


def _weights(features: TermFeatures, passage_scores: PassageScores, found: TermList, given: Flags) -> Floats:
    """Terms × categories. Where the seeds lack a contrast and no codes make up for it, only they move the scale."""
    sizes = calibration.weight_sizes(features, passage_scores, found.statistics)
    is_unsupported = lacks_contrast(features.ranking.expansion) & ~passage_scores.is_coded
    for category, unsupported in zip(features.categories, is_unsupported, strict=True):
        if unsupported and category.sign > 0:
            log.info(
                f"The seeds of {category.dimension} do not agree on one contrast, so new terms would make its scale "
                f"measure topics and not stance. They have the weight 0 there. {_advice()}"
            )
    signs = np.array([category.sign for category in features.categories], np.float32)
    return np.asarray(np.where(is_unsupported, given, sizes) * signs + 0.0)  # Adding 0 makes 0 of -0.


def _rows(features: TermFeatures, passage_scores: PassageScores, found: TermList, weights: Floats) -> pl.DataFrame:
    explainer, parts = Explainer(features, passage_scores), []
    base = {"term": BASE_TERM, "spelling": BASE_TERM, "status": "base", "log_odds": calibration.BASE}
    for column, (category, selection) in enumerate(zip(features.categories, found.selections, strict=True)):
        rows = selection.rows
        terms = [features.terms[row] for row in rows]
        statuses = np.repeat(["seed", "learned", "hint"], [len(part) for part in selection])
        columns = {
            "term": pl.Series(terms, dtype=pl.String),
            "spelling": pl.Series(features.space.spelled(terms), dtype=pl.String),
            "status": pl.Series(statuses, dtype=pl.String),
            "confidence": found.statistics.relevance[rows, column],
            "weight": weights[rows, column],
            "log_odds": found.log_odds[column],
            "evidence": pl.Series(explainer.lines(rows, column), dtype=pl.String),
        }
        tables = [pl.DataFrame(columns), pl.DataFrame(base | {"count": calibration.usual_words(features)})]
        parts.append(pl.concat(tables, how="diagonal").with_columns(category=pl.lit(category.name)))
    return pl.concat(parts)


def _reach(features: TermFeatures, found: TermList) -> dict[str, dict[str, float]]:
    """By category, the share of the passages that hold a seed, and the share that the list flags."""
    reach = {}
    for column, (category, selection) in enumerate(zip(features.categories, found.selections, strict=True)):
        log_odds = calibration.BASE + calibration.counted_uses(features, selection, column) @ found.log_odds[column]
        shares = {"seeds": (features.seed_uses[:, column] > 0).mean(), "flagged": (log_odds >= 0).mean()}
        reach[category.name] = {name: round(float(share), 4) for name, share in shares.items()}
    return reach


def _note_far_growth(categories: list[Category], reach: dict[str, dict[str, float]]) -> None:
    """Without codes, nothing tells a concept that is broad from one that has drifted. A pole is broad by nature."""
    far = []
    for category in categories:
        seeds, flagged = reach[category.name]["seeds"], reach[category.name]["flagged"]
        if not category.opposite and not category.is_absent and flagged >= max(NOTABLE_GROWTH * seeds, NOTABLE_SHARE):
            far.append(f"{category.name} (from {seeds:.1%} of the texts to {flagged:.1%})")
    if far:
        log.info(f"These grew far beyond their seeds, so read their terms: {', '.join(first_few(far))}. {_advice()}")


def grow(
    materials: Materials,
    categories: list[Category],
    *,
    size: int | None,
    max_words: int,
    codes: TrainingCodes | None = None,
    hints: int | None = None,
) -> Growth:
    if hints is not None and hints < 0:
        raise InputError(f"{argument('hints', hints)} is below 0. It is the number of hints in a category.")
    embedding, model = materials.keep(embed_passages, max_words), shipped_model()
    materials.progress("Judging terms", 0, 1)
    if codes:
        supervision = Supervision(embedding, codes)
        features = TermFeatures(supervision.embedding, supervision.expanded(categories))
        passage_scores = supervision.corrected(features, score_passages(features, model), categories)
    else:
        features = TermFeatures(embedding, categories)
        passage_scores = score_passages(features, model)
    # The terms that stand in for missing seeds have to earn their place like any other.
    given = features.seeds & [bool(category.terms) for category in categories]
    found = term_list(features, passage_scores, given, model, size=size, hints=hints)
    rows = _rows(features, passage_scores, found, _weights(features, passage_scores, found, given))
    reach = _reach(features, found)
    materials.progress("Judging terms", 1, 1)
    for category, selection in zip(categories, found.selections, strict=True):
        if size and len(selection.matches) < size and not category.is_absent:
            stop = counted(len(selection.matches), "term")
            log.info(f"{category.name} stopped at {stop}: the corpus has no more candidates.")
    if not codes and not size:
        _note_far_growth(categories, reach)
    record: dict[str, Any] = {
        "vectors": embedding.space.vectors.name,
        "candidates": len(embedding.space.terms),
        "passages": {"read": len(features.embedding.passages), "encoded": embedding.is_encoded},
        "reach": reach,
    }
    if embedding.is_encoded and embedding.space.vectors.reader:
        record["reader"] = embedding.space.vectors.reader.name
    if hints is not None:
        record["settings"] = {"hints": hints}
    return Growth(rows, record)
