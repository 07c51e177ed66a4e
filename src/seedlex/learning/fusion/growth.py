"""Score every candidate, keep the best of each category, and weigh and explain them."""

from typing import Any

import numpy as np
import polars as pl

from seedlex.evidence.corpus_vectors import Floats
from seedlex.learning.fusion.candidates import Ids
from seedlex.learning.fusion.confidence import confidences
from seedlex.learning.fusion.explanation import explain
from seedlex.learning.fusion.misspellings import misspellings
from seedlex.learning.fusion.scoring import Scored, score_terms
from seedlex.learning.fusion.selection import LEAST_CONFIDENCE, eligible
from seedlex.learning.fusion.signals import Contest
from seedlex.learning.fusion.space import corpus_space
from seedlex.learning.method import Growth, Materials
from seedlex.learning.seeds import Category
from seedlex.progress import log

FEWEST_TERMS, SLIP_DISCOUNT, SLIPS_PER_TERM = 20, 0.75, 3
WEIGHT_PER_SCORE, WEIGHT_PER_LEANING, LIGHTEST, HEAVIEST = 0.25, 3.0, 0.1, 3.0
COLUMNS = {
    "term": pl.String,
    "category": pl.String,
    "confidence": pl.Float64,
    "weight": pl.Float64,
    "evidence": pl.String,
}


def _weights(contest: Contest, scored: Scored) -> Floats:
    """In a dimension, a term weighs more the more clearly it belongs and the further its texts lean its way."""
    strength = WEIGHT_PER_SCORE * contest.standardised(scored.scores) + WEIGHT_PER_LEANING * scored.signals["texts"]
    signs = [category.sign for category in contest.categories]
    return np.asarray(np.where(contest.is_polar, strength.clip(LIGHTEST, HEAVIEST), 1) * signs, np.float32)


def _cut(ranked: Ids, confidence: Floats, size: int | None) -> tuple[Ids, str]:
    """The rows to keep, and why there are no more."""
    likely = int((confidence[ranked] >= LEAST_CONFIDENCE).sum())
    wanted = size or max(likely, FEWEST_TERMS)
    if len(ranked) < wanted or (size is None and len(ranked) == wanted):
        return ranked, "the corpus has no more candidates"
    if size:
        return ranked[:size], "it reached the size asked for"
    if likely < wanted:
        return ranked[:wanted], f"those below confidence {LEAST_CONFIDENCE} are guesses. More seeds would help"
    return ranked[:wanted], f"further terms are more likely wrong than right (confidence below {LEAST_CONFIDENCE})"


def _seed_rows(contest: Contest, weights: Floats) -> pl.DataFrame:
    """Each seed with its weight. One that is too rare to weigh gets the mean of the others."""
    space, rows = contest.space, []
    for category, own in zip(contest.categories, weights.T, strict=True):
        usual = own[weighed].mean() if (weighed := space.rows(category.terms)) else category.sign
        for term in category.terms:
            rows.append(
                (term, category.name, 1.0, float(own[space.index[term]] if term in space.index else usual), None)
            )
    return pl.DataFrame(rows, COLUMNS, orient="row")


def _with_misspellings(rows: pl.DataFrame, categories: list[Category], slips: dict[str, str]) -> pl.DataFrame:
    """Add the slips for seeds and learned terms, unless their dimension or category already has them."""
    found = pl.DataFrame(list(slips.items()), {"slip": pl.String, "term": pl.String}, orient="row")
    found = found.group_by("term", maintain_order=True).head(SLIPS_PER_TERM)
    added = rows.join(found, on="term", maintain_order="left_right").select(
        pl.col("slip").alias("term"),
        "category",
        pl.col("confidence") * SLIP_DISCOUNT,
        "weight",
        evidence="a misspelling of " + pl.col("term"),
    )
    group = pl.col("category").replace({each.name: each.dimension or each.name for each in categories})
    taken = rows.select("term", group=group)
    added = added.with_columns(group=group).join(taken, on=taken.columns, how="anti", maintain_order="left")
    merged = pl.concat([rows, added.drop("group").filter(pl.col("confidence") >= LEAST_CONFIDENCE)])
    return merged.sort("confidence", descending=True, maintain_order=True)


def grow(materials: Materials, categories: list[Category], *, size: int | None, max_words: int) -> Growth:
    space = materials.keep(corpus_space, max_words)
    assert space.usage
    contest = Contest(space, categories)
    scored = score_terms(contest)
    confidence, weights = confidences(contest, scored), _weights(contest, scored)
    allowed = eligible(contest, space.usage, confidence)
    ranked = np.argsort(-scored.scores, axis=0, kind="stable").T
    cuts = [_cut(order[allowed[order, column]], confidence[:, column], size) for column, order in enumerate(ranked)]
    members = [kept for kept, _ in cuts]
    rows = pl.concat(
        pl.DataFrame(
            [
                [space.terms[row] for row in kept],
                [category.name] * len(kept),
                confidence[kept, column],
                weights[kept, column],
                explain(contest, scored, column, members),
            ],
            COLUMNS,
            orient="col",
        )
        for column, (category, kept) in enumerate(zip(categories, members, strict=True))
    )
    rows = pl.concat([_seed_rows(contest, weights), rows])
    # Among a set number of terms, a rare slip would only take the place of a useful word.
    if size is None and space.wordnet:
        rows = _with_misspellings(rows, categories, materials.keep(misspellings))
    stopped = {category.name: reason for category, (_, reason) in zip(categories, cuts, strict=True)}
    for category in categories:
        new = rows.filter(
            ~pl.col("term").is_in(category.terms + category.covered + category.rejected), category=category.name
        )
        if len(new) != size:
            log.info(f"{category.name} stopped at {len(new):,} terms: {stopped[category.name]}.")
    record: dict[str, Any] = {"vectors": space.vectors.name, "candidates": len(space.terms), "stopped": stopped}
    return Growth(rows, record)
