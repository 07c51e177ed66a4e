"""Turn what the passages show into a lexicon's rows, each with a line of evidence."""

from typing import Any

import numpy as np
import polars as pl
from scipy.sparse import csr_array, hstack

from seedlex.errors import argument, counted, first_few
from seedlex.language import is_content
from seedlex.learning.codes import TrainingCodes
from seedlex.learning.grounding import scales
from seedlex.learning.grounding.choice import MOST_ROWS, Choice, RowChooser
from seedlex.learning.grounding.misspellings import misspellings, with_misspellings
from seedlex.learning.grounding.odds import OddsFitter
from seedlex.learning.grounding.passage_embedding import embed_passages
from seedlex.learning.grounding.term_statistics import TermStatistics, term_statistics
from seedlex.learning.method import Growth, Materials
from seedlex.learning.seeds import Category
from seedlex.lexicon.columns import BASE_TERM
from seedlex.runtime.arrays import Flags, Floats, Int64s
from seedlex.runtime.progress import log
from seedlex.runtime.threads import ordered_map

CONTENT_APPEAL = 4  # how much a neighbour that is a content word is preferred
RARITY_POWER = 0.3  # how much a rare one is
FIRST_MEETING = 0.9  # the part of a count that is taken off, since one meeting says little
NEAR_SCORE = 2  # from this score on, a term's nearest seed is named

MISLEADS = "may mislead: "
NOTABLE_VAGUENESS = 0.1


def _strongest(cells: csr_array) -> Int64s:
    """The column of each row's largest cell, or -1 if it has none above 0."""
    rows = np.repeat(np.arange(cells.shape[0]), np.diff(cells.indptr))
    order = np.lexsort((cells.indices, -cells.data, rows))
    order = order[cells.data[order] > 0]
    found, first = np.unique(rows[order], return_index=True)
    columns = np.full(cells.shape[0], -1)
    columns[found] = cells.indices[order[first]]
    return columns


class Explainer:
    def __init__(self, statistics: TermStatistics) -> None:
        self._statistics, self._features = statistics, statistics.features
        self._chances = statistics.chances_by_term
        is_coded, present = ~np.isnan(statistics.members), self._features.uses.present
        self._coded: Floats = present.T @ is_coded.astype(np.float32)
        self._members: Floats = present.T @ np.nan_to_num(statistics.members)
        assert self._features.space.usage
        self._usage = self._features.space.usage
        vocabulary, ids = self._usage.corpus.vocabulary, np.arange(1, self._usage.before.shape[1] + 1)
        appeal = np.where(is_content(vocabulary, self._features.embedding.passages.language)[ids], CONTENT_APPEAL, 1)
        self._appeal = np.tile(vocabulary.is_word[ids] * appeal / vocabulary.counts[ids] ** RARITY_POWER, 2)

    def _contexts(self, rows: Int64s) -> dict[int, str]:
        """By row, the term with its most typical neighbour."""
        usage, space = self._usage, self._features.space
        rows, width = rows[rows < len(space.terms)], usage.before.shape[1]
        counts = csr_array(hstack([usage.before[rows], usage.after[rows]]), dtype=float)
        counts.data = (counts.data - FIRST_MEETING) * self._appeal[counts.indices]
        terms, contexts = space.spelled([space.terms[row] for row in rows]), {}
        for row, term, column in zip(rows.tolist(), terms, _strongest(counts).tolist(), strict=True):
            if column >= 0:
                neighbour = usage.corpus.vocabulary.spellings[column % width + 1]
                contexts[row] = f"{neighbour} {term}" if column < width else f"{term} {neighbour}"
        return contexts

    def _nearest_seeds(self, rows: Int64s, column: int) -> dict[int, str]:
        features, space, category = self._features, self._features.space, self._features.categories[column]
        rows = rows[(features.scores[rows, column] >= NEAR_SCORE) & ~features.seeds[rows, column]]
        view, seeds = space.columns["encoder"], space.spelled(category.terms, category.written)
        likeness = space.joint[rows, view] @ features.ranking.expansion.seed_vectors[column][:, view].T
        return {row: seeds[seed] for row, seed in zip(rows.tolist(), likeness.argmax(axis=1).tolist(), strict=True)}

    def _what_texts_showed(self, row: int, column: int) -> str:
        name, passages = self._features.categories[column].name, int(self._features.uses.passages[row])
        if not passages:
            return "in none of the texts read"
        statistics, line = self._statistics, f"in {counted(passages, 'text')}"
        if self._features.is_polar[column] and not statistics.is_unsupported[column]:
            line += f", leaning {statistics.term_leanings[row, column]:+.1f} SD to {name}"
        else:
            line += f", on average {self._chances[row, column]:.0%} likely {name}"
            if own := int(statistics.best_term_sums.passages[row, column]):
                line += f", and the best sign in {own:,}"
        if coded := int(self._coded[row, column]):
            line += f"; coded so in {self._members[row, column]:,.0f} of {coded:,}"
        return line

    def lines(self, rows: Int64s, column: int) -> list[str]:
        contexts, nearest, lines = self._contexts(rows), self._nearest_seeds(rows, column), []
        for row in rows.tolist():
            parts = [self._what_texts_showed(row, column)]
            if row in contexts:
                parts.append(f"as in “{contexts[row]}”")
            if row in nearest:
                parts.append(f"near {nearest[row]}")
            lines.append("; ".join(parts))
        return lines


def _weights(statistics: TermStatistics, choices: list[Choice]) -> list[Floats]:
    """For each category's counting rows. Without support, a dimension's hints serve only `classify`."""
    features, weights, is_match = statistics.features, [], []
    for choice, category, is_unsupported in zip(choices, features.categories, statistics.is_unsupported, strict=True):
        is_match.append(np.arange(len(choice.counting)) < len(choice.matching))
        weights.append(np.where(is_unsupported & ~is_match[-1], 0, category.sign).astype(np.float32))
    for up, leaning in statistics.leanings.items():
        down = features.opposite[up]
        rows, signs = np.append(choices[up].counting, choices[down].counting), np.append(weights[up], weights[down])
        fitted = scales.weights(features, leaning, up, rows, signs, np.append(is_match[up], is_match[down]))
        weights[up], weights[down] = np.split(fitted, [len(weights[up])])
    return weights


def _rows(
    statistics: TermStatistics,
    fitter: OddsFitter,
    choices: list[Choice],
    misleading: Flags,
    has_seeds: list[bool],
    size: int | None,
) -> pl.DataFrame:
    features, weights, explainer = statistics.features, _weights(statistics, choices), Explainer(statistics)

    def of_category(column: int) -> pl.DataFrame:
        choice = choices[column]
        rows, odds = np.append(choice.counting, choice.excluded), fitter.odds(column, choice.matching, choice.hints)
        statuses = ["seed" if has_seeds[column] else "learned", "learned", "hint", "excluded"]
        sizes = [len(part) for part in (choice.seeds, choice.matches, choice.hints, choice.excluded)]
        terms, blank = [features.terms[row] for row in rows], np.full(len(choice.excluded), np.nan)
        evidence = pl.Series(explainer.lines(rows, column), dtype=pl.String)
        columns = {
            "term": pl.Series(terms, dtype=pl.String),
            "spelling": pl.Series(features.space.spelled(terms), dtype=pl.String),
            "status": pl.Series(np.repeat(statuses, sizes), dtype=pl.String),
            "confidence": statistics.confidence[rows, column].astype(float),
            "weight": np.append(weights[column], blank),
            "log_odds": np.append(odds.terms, blank),
            "evidence": (MISLEADS + evidence).zip_with(pl.Series(misleading[rows, column]), evidence),
        }
        table = pl.DataFrame(columns, nan_to_null=True)
        matching = table.head(len(choice.matching))
        if not size:  # A size asks for a word list, in which likeness to the seeds is the better order.
            matching = matching.sort("confidence", descending=True, maintain_order=True)
        base = pl.DataFrame({"term": [BASE_TERM], "spelling": [BASE_TERM], "status": ["base"], "log_odds": [odds.base]})
        parts = [matching, table.slice(len(choice.matching)), base]
        return pl.concat(parts, how="diagonal").with_columns(category=pl.lit(features.categories[column].name))

    return pl.concat(ordered_map(of_category, range(len(choices))))


def _notes(
    statistics: TermStatistics, choices: list[Choice], misleading: Flags, vagueness: Floats, size: int | None
) -> dict[str, Any]:
    """Tell the user what they should know about the result, and return the same for the run record."""
    features, advice = statistics.features, f"To go further, code some texts and add {argument('labels', 'COLUMN')}."
    notes: dict[str, Any] = {"cohesion": {}, "misleading": {}, "unsupported": []}
    vague: list[str] = []
    for column, category in enumerate(features.categories):
        if category.is_absent:
            continue
        notes["cohesion"][category.name] = round(float(features.cohesion[column]), 2)
        if seeds := [features.terms[row] for row in np.flatnonzero(misleading[:, column])]:
            notes["misleading"][category.name] = features.space.spelled(seeds, category.written)
        if size and (found := len(choices[column].matches)) < size:
            log.info(f"{category.name} stopped at {counted(found, 'term')}: the corpus has no more candidates.")
        if statistics.is_unsupported[column] and category.sign > 0:
            notes["unsupported"].append(category.dimension)
            kept = "Its terms are guesses." if size else "Only their forms were added."
            log.info(
                f"The seeds of {category.dimension} do not agree on one contrast, so growing them would measure topics "
                f"and not stance. {kept} {advice}"
            )
        elif vagueness[column] >= NOTABLE_VAGUENESS:
            vague.append(category.name)
    if vague:
        log.info(f"Few terms were added where the seeds hardly agree: {', '.join(first_few(vague))}. {advice}")
    if doubted := [f"{seed} ({name})" for name, seeds in notes["misleading"].items() for seed in seeds]:
        log.info(f"These seeds seem to have another sense in most of their texts: {', '.join(first_few(doubted))}.")
    return notes


def grow(
    materials: Materials,
    categories: list[Category],
    *,
    size: int | None,
    max_words: int,
    codes: TrainingCodes | None = None,
) -> Growth:
    embedding, has_seeds = materials.keep(embed_passages, max_words), [bool(category.terms) for category in categories]
    materials.progress("Judging terms", 0, 1)
    statistics = term_statistics(embedding, categories, codes)
    fitter = OddsFitter(statistics)
    chooser = RowChooser(statistics, fitter)
    choices, misleading = chooser.choose(size, has_seeds), chooser.selection.misleading & has_seeds
    rows = _rows(statistics, fitter, choices, misleading, has_seeds, size)
    if embedding.space.wordnet:
        rows = with_misspellings(rows, categories, materials.keep(misspellings), None if size else MOST_ROWS)
    materials.progress("Judging terms", 1, 1)
    record: dict[str, Any] = {
        "vectors": embedding.space.vectors.name,
        "candidates": len(embedding.space.terms),
        "passages": {"read": len(statistics.features.embedding.passages), "encoded": embedding.is_encoded},
    }
    if embedding.is_encoded and embedding.space.vectors.reader:
        record["reader"] = embedding.space.vectors.reader.name
    return Growth(rows, record | _notes(statistics, choices, misleading, chooser.selection.vagueness, size))
