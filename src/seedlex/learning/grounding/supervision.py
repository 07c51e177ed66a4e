"""Correct the seeds' scores by the codes: a logistic regression with Gaussian priors and those scores as its offset."""

from dataclasses import replace

import numpy as np
import polars as pl
from scipy.optimize import minimize
from scipy.special import expit

from seedlex.errors import InputError
from seedlex.evidence.frequencies import weighted_log_odds
from seedlex.learning.codes import TrainingCodes
from seedlex.learning.fusion import rank_terms
from seedlex.learning.grounding.passage_embedding import PassageEmbedding
from seedlex.learning.grounding.passage_scores import PassageScores, like_best_passages, standardised
from seedlex.learning.grounding.term_features import TermFeatures
from seedlex.learning.seeds import Category
from seedlex.runtime.arrays import Doubles, Flags, Floats
from seedlex.runtime.progress import log
from seedlex.text.sample import text_hashes

DISTINCTIVE_WORDS = 8
RELATED_SCORE = 1  # standard deviations
# How far the codes may move the log odds, as standard deviations of a normal prior.
LEVEL_SPREAD = 1.0  # of all passages alike
SLOPE_SPREAD = 0.3  # for each unit of the seeds' log odds
VECTOR_SPREAD = 1.5  # of a passage, through its vector
LEANING_LOG_ODDS = 0.5  # of a high rating, for each standard deviation that the seeds give a passage
MOST_STEPS = 60


class Supervision:
    """An embedding that holds every coded text, and each passage's codes. A passage has those of its text."""

    def __init__(self, embedding: PassageEmbedding, codes: TrainingCodes) -> None:
        hashes = text_hashes(codes.texts)
        unseen = codes.texts.filter(~np.isin(hashes, embedding.passages.sources)).unique(maintain_order=True)
        self.embedding, self.codes, self._hashes = embedding.with_texts(unseen), codes, hashes

    def answers(self, cells: pl.Series) -> Floats:
        """By passage, the mean of its text's cells, or NaN."""
        means = pl.DataFrame({"source": self._hashes, "answer": cells.cast(float)}).group_by("source").mean()
        passages = pl.DataFrame({"source": self.embedding.passages.sources})
        return passages.join(means, on="source", how="left", maintain_order="left")["answer"].to_numpy().astype("f4")

    def _members(self, categories: list[Category]) -> Floats:
        """Passages × categories: 1 or 0 as coded, or NaN."""
        table, unknown = self.codes.members, np.full(len(self.embedding.passages), np.nan, np.float32)
        return np.stack([self.answers(table[each.name]) if each.name in table else unknown for each in categories], 1)

    def _orient(self, up: Category, leaning: Floats) -> None:
        """Turn ratings round if they fall where the seeds' first pole rises, as those of a fault's gravity do."""
        if not up.terms or not self.codes.are_numbers:
            return
        places = self.codes.ratings[str(up.dimension)]
        answers = self.answers(places)
        if np.nansum((answers - np.nanmean(answers)) * leaning) < 0:
            log.info(f"The seeds of {up.name} go with low values of {self.codes.column}, so those count as {up.name}.")
            members = self.codes.members.rename({up.name: str(up.opposite), str(up.opposite): up.name})
            self.codes = replace(self.codes, members=members, ratings={str(up.dimension): 1 - places})

    def _distinctive_words(self, category: Category, is_allowed: Flags | bool = True) -> list[str]:
        """The content words that best set a category's coded passages apart. Names merely stand nearby."""
        space, answers = self.embedding.space, self.answers(self.codes.members[category.name])
        present = self.embedding.passages.uses.affirmed[:, : space.voters].sign()
        counts = pl.DataFrame({"own": np.nan_to_num(answers) @ present, "all": ~np.isnan(answers) @ present})
        own, everywhere = pl.col("own"), pl.col("all")
        keyness = weighted_log_odds(own, own.sum(), everywhere, everywhere.sum())
        ranked = counts.with_columns(keyness=keyness, term=pl.Series(space.terms[: space.voters]))
        ranked = ranked.filter(
            own > 0,
            is_allowed & ~space.proper_names[: space.voters],
            ~pl.col("term").is_in(category.rejected + category.terms),
        )
        return ranked.sort("keyness", descending=True, maintain_order=True)["term"].head(DISTINCTIVE_WORDS).to_list()

    def _started(self, category: Category) -> Category:
        terms = self._distinctive_words(category)
        if not terms:
            raise InputError(f"The texts coded as {category.name!r} have no word to learn from. Give it seeds.")
        return replace(category, terms=terms, entries=terms)

    def expanded(self, categories: list[Category]) -> list[Category]:
        """Query expansion: the distinctive words of the coded passages pull beside the seeds, or in their place."""
        space = self.embedding.space
        expanded = [each if each.terms else self._started(each) for each in categories]
        seeded = [column for column, each in enumerate(categories) if each.terms and each.name in self.codes.members]
        if seeded:
            # Otherwise a politician whom the texts abuse would pull a list of insults.
            is_related = rank_terms(space, expanded).scores[: space.voters] >= RELATED_SCORE
            for column in seeded:
                own = categories[column]
                expanded[column] = replace(own, terms=own.terms + self._distinctive_words(own, is_related[:, column]))
        return expanded

    def _regressed(self, log_odds: Floats, answers: Floats) -> Floats:
        """Each passage's log odds after a logistic regression on the answers, which starts from `log_odds`."""
        coded = np.flatnonzero(~np.isnan(answers))
        if not len(coded):
            return log_odds
        overall = np.stack([np.full_like(log_odds, LEVEL_SPREAD), SLOPE_SPREAD * (log_odds - log_odds.mean())], axis=1)
        signals = np.hstack([overall, VECTOR_SPREAD * self.embedding.vectors])
        of_coded = signals[coded]
        # The passages of one text share its code.
        _, text, parts = np.unique(self.embedding.passages.sources[coded], return_inverse=True, return_counts=True)
        shares = 1 / parts[text]

        def loss(factors: Doubles) -> tuple[float, Doubles]:
            values = log_odds[coded] + of_coded @ factors.astype(np.float32)
            errors = shares * (expit(values) - answers[coded])
            total = shares @ (np.logaddexp(0, values) - answers[coded] * values) + factors @ factors / 2
            return total, errors.astype(np.float32) @ of_coded + factors

        start = np.zeros(signals.shape[1])
        factors = minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": MOST_STEPS}).x
        return np.asarray(log_odds + signals @ factors, np.float32)

    def corrected(self, features: TermFeatures, by_seeds: PassageScores, categories: list[Category]) -> PassageScores:
        """The passages' scores in the light of the codes. `categories` are the user's, before they were `expanded`."""
        leanings = by_seeds.leanings.copy()
        for up, category in enumerate(categories):
            if category.sign > 0 and category.dimension in self.codes.ratings:
                self._orient(category, leanings[:, up])
                places = self.answers(self.codes.ratings[category.dimension])
                leanings[:, up] = standardised(expit(self._regressed(LEANING_LOG_ODDS * leanings[:, up], places)))
                leanings[:, features.opposite[up]] = -leanings[:, up]
        members = self._members(categories)
        log_odds = np.stack(list(map(self._regressed, by_seeds.log_odds.T, members.T)), axis=1)
        return PassageScores(log_odds, leanings, like_best_passages(features, log_odds), members)
