"""Score every term for every category, as a weighted sum of signals that are each an array of terms × categories.

It goes in rounds: each round also hears what the last one made of the other terms.
"""

from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from seedlex.evidence.corpus_vectors import unit_rows
from seedlex.learning.coefficients import Coefficients, Signals, read_tables
from seedlex.learning.fusion.space import TermSpace
from seedlex.learning.passages import PassageSample
from seedlex.learning.seeds import Category
from seedlex.runtime.arrays import Flags, Floats

NEUTRAL_MATCHES = 2  # weight; a text with a single weak term leans only a little
TEXTS_TO_TRUST = 10  # with so many, a term's leaning counts half
USUAL_TEXT_TERMS = 50  # a longer text says less about each of its terms

GUESSES = {"best guesses": 25, "guesses": 150}  # the rank at which a guess counts half
USUAL_VOTERS = 10_000  # with fewer, those ranks shrink
GUESS_DECAY = 1.5  # the power with which a guess's label falls with its rank
RIVAL_MARGIN = 1.0  # log odds; a term that a rival leads by more is no guess
MOST_VERDICTS = 1000  # of each kind; their kernel is dense
VERDICT_NOISE = 0.3  # the ridge of that kernel
PLAUSIBLE = 1.2  # the standard score above which a term helps to judge the texts that it is in

REJECTION = 3  # log odds; what a term loses for being just like a rejected one
OWN_PHRASE = 0.5  # the share of a word's uses from which it has earned its score in that phrase


def text_leanings(passages: PassageSample, weights: Floats) -> Floats:
    """Which pole the texts around each term lean to, as judged by the other terms in them.

    Terms × dimensions, from signed `weights` of that shape: in standard deviations of a text, shrunk towards 0.
    """
    uses = passages.uses.stances
    terms, signs, lengths = uses.indices, uses.data, np.diff(uses.indptr)
    share = np.repeat(1 / np.sqrt(1 + lengths / USUAL_TEXT_TERMS), lengths)
    texts = np.bincount(terms, share, len(weights))
    leanings = np.zeros_like(weights)
    for column, weight in enumerate(weights.T):
        total, matches = uses @ weight, passages.uses.present @ abs(weight) + NEUTRAL_MATCHES
        own = weight[terms]
        rest = (np.repeat(total, lengths) - signs * own) / (np.repeat(matches, lengths) - abs(own))
        rest = rest - share @ rest / max(share.sum(), 1)
        spread = np.sqrt(max(share @ rest**2 / max(share.sum(), 1), 1e-6))
        leanings[:, column] = np.bincount(terms, share * signs * rest, len(weights)) / spread / (texts + TEXTS_TO_TRUST)
    return leanings


def _contrasted(*names: str) -> set[str]:
    return {name + contrast for name in names for contrast in ("", " pole", " rival", " dimension")}


def _voted(*links: str) -> set[str]:
    return {link + part for link in links for part in ("", " self", " opposite")}


_FROM_VECTORS = _contrasted("whitened", "encoder", *GUESSES) | {"texts"}
_FROM_PIECES = _contrasted("pieces")
_FROM_CORPUS = (
    _contrasted("near") | _voted("listed", "form") | {"listed with seeds", "listed with opposite seeds", "rare"}
)
_FROM_WORDNET = _voted("form", "synonym", "antonym", "kind") | {"path to seeds", "unknown"}
DECLARED = _FROM_VECTORS | _FROM_PIECES | _FROM_CORPUS | _FROM_WORDNET


class SetExpansion:
    """Categories that compete for the terms of a space, and the signals that their seeds and scores give."""

    def __init__(self, space: TermSpace, categories: list[Category]) -> None:
        self.space, self.categories = space, categories
        number = {category.name: place for place, category in enumerate(categories)}
        self.opposite = np.array([number[category.opposite or category.name] for category in categories])
        """The other pole of each category. For a plain category it is the category itself."""
        self.is_polar = self.opposite != np.arange(len(categories))
        self.seed_vectors = [space.locate(category.terms, category.written) for category in categories]
        self.seeds = self.marks(category.terms for category in categories)
        self.rejected = self.marks(category.rejected for category in categories)
        sources = [(space.vectors.sketch, _FROM_PIECES), (space.usage, _FROM_CORPUS), (space.wordnet, _FROM_WORDNET)]
        self.absent = DECLARED.difference(_FROM_VECTORS, *(names for source, names in sources if source))
        """The signals whose source this space lacks."""

    def marks(self, terms: Iterable[list[str]]) -> Flags:
        """Terms × categories, from a list of terms for each category."""
        marked = np.zeros((len(self.space.terms), len(self.categories)), bool)
        for column, listed in enumerate(terms):
            marked[self.space.rows(listed), column] = True
        return marked

    def standardised(self, values: Floats) -> Floats:
        voters = values[: self.space.voters]
        return np.asarray((values - voters.mean(axis=0)) / (voters.std(axis=0) + 1e-9), np.float32)

    def _best_rival(self, values: Floats) -> Floats:
        """For each cell, the largest in its row that is neither its own nor its opposite's."""
        rest, best = values.copy(), np.zeros_like(values)
        found, rows, columns = np.zeros(values.shape, bool), np.arange(len(values)), np.arange(values.shape[1])
        for _ in range(3):  # Of a row's three largest, one is a rival.
            leader = rest.argmax(axis=1)
            is_rival = ~found & (leader[:, None] != columns) & (leader[:, None] != self.opposite)
            np.copyto(best, values[rows, leader][:, None], where=is_rival)
            found |= is_rival
            rest[rows, leader] = -np.inf
        return best

    def _contrasts(self, name: str, similarity: Floats) -> Signals:
        """A similarity; its lead over the other pole; any rival's lead over it; and its dimension's lead."""
        own = self.standardised(similarity)
        dimension = self.standardised(own + own[:, self.opposite])
        behind, lead = np.zeros_like(own), np.zeros_like(own)
        if len(set(np.minimum(self.opposite, np.arange(len(self.opposite))))) > 1:  # There are rivals.
            behind = np.maximum(self._best_rival(own) - own, 0)
            lead = dimension - self._best_rival(dimension)
        return {
            name: own,
            f"{name} pole": own - own[:, self.opposite],
            f"{name} rival": behind,
            f"{name} dimension": lead * self.is_polar,
        }

    def from_seeds(self) -> Signals:
        """Similarity to the mean seed in each view, and in all views at once after whitening; links to seeds."""
        space = self.space
        centres = np.stack([vectors.mean(axis=0) for vectors in self.seed_vectors], axis=1)
        signals = self._contrasts("whitened", space.joint @ (space.whitening[0] @ centres))
        for view in ("encoder", "pieces", "near"):
            if columns := space.columns.get(view):
                signals |= self._contrasts(view, space.joint[:, columns] @ centres[columns])
        return signals | self._links_to_seeds() | {name: prior[:, None] for name, prior in space.priors.items()}

    def _links_to_seeds(self) -> Signals:
        space, signals = self.space, {}
        seeds = self.seeds[: space.voters].astype(np.float32)
        if "synonym" in space.links:
            links = space.links["synonym"] + space.links["form"]
            one_step = links @ seeds
            signals["path to seeds"] = np.sqrt(one_step + links @ one_step[: space.voters])
        if "listed" in space.links:
            signals["listed with seeds"] = listed = np.sqrt(space.links["listed"] @ seeds)
            signals["listed with opposite seeds"] = listed[:, self.opposite] * self.is_polar
        return signals

    def with_verdicts(self, scores: Floats) -> Floats:
        """The voters' scores, with seeds at the top and rejected terms at no more than the mean."""
        voters = self.space.voters
        scores, seeds, rejected = scores[:voters], self.seeds[:voters], self.rejected[:voters]
        lowered = np.where(rejected, np.minimum(scores, scores.mean(axis=0)), scores)
        return np.where(seeds, scores.max(axis=0), lowered)

    def _from_guesses(self, scores: Floats) -> Signals:
        """Ridge regressions on soft labels that fall with rank. A term that a rival clearly wins is labelled 0."""
        space = self.space
        signals: Signals = {}
        ranks = np.empty_like(scores)
        np.put_along_axis(ranks, np.argsort(-scores, axis=0, kind="stable"), np.arange(len(scores))[:, None], axis=0)
        contends = scores >= scores.max(axis=1, keepdims=True) - RIVAL_MARGIN
        inverse, self_similarity = space.whitening
        for name, halfway in GUESSES.items():
            labels = contends / (1 + (ranks / (halfway * min(space.voters / USUAL_VOTERS, 1) ** 0.5)) ** GUESS_DECAY)
            fitted = space.joint @ (inverse @ (space.joint[: space.voters].T @ (labels - labels.mean(axis=0))))
            fitted[: space.voters] -= self_similarity * labels  # Approximate leave-one-out.
            signals |= self._contrasts(name, fitted)
        return signals

    def from_scores(self, scores: Floats) -> Signals:
        """What the other terms' scores say: through the vectors, and through the votes of linked terms."""
        judged = self.with_verdicts(scores)
        signals = self._from_guesses(judged)
        own, voting = self.standardised(scores), self.standardised(judged)
        for name, links in self.space.links.items():
            votes, linked = links @ voting, links.sum(axis=1)[:, None] * own
            signals[name], signals[f"{name} self"] = votes, linked
            signals[f"{name} opposite"] = (votes - linked)[:, self.opposite] * self.is_polar
        return signals

    def nearness_to_rejected(self) -> Floats:
        """From 0 to about 1: a kernel regression that is 1 at the rejected terms and 0 at the seeds."""
        space = self.space
        nearness = np.zeros((len(space.terms), len(self.categories)), np.float32)
        for column, category in enumerate(self.categories):
            if category.rejected:
                rejected = space.locate(category.rejected[:MOST_VERDICTS], category.written)
                judged = unit_rows(np.vstack([rejected, self.seed_vectors[column][:MOST_VERDICTS]]))
                kernel = np.maximum(judged @ judged.T, 0) ** 2 + VERDICT_NOISE * np.eye(len(judged), dtype=np.float32)
                pushes = np.linalg.solve(kernel, (np.arange(len(judged)) < len(rejected)).astype(np.float32))
                nearness[:, column] = np.maximum(space.joint @ judged.T / space.lengths[:, None], 0) ** 2 @ pushes
        return nearness

    def from_texts(self, scores: Floats) -> Signals:
        """For a pole: how far the texts that use a term lean its way, going by the other terms' scores."""
        leaning = np.zeros_like(scores)
        poles = np.flatnonzero(self.opposite > np.arange(len(self.opposite)))
        if self.space.passages and len(poles):
            strength = np.zeros_like(scores)
            strength[: self.space.voters] = np.maximum(self.standardised(self.with_verdicts(scores)) - PLAUSIBLE, 0)
            leaning[:, poles] = text_leanings(self.space.passages, (strength - strength[:, self.opposite])[:, poles])
            leaning[:, self.opposite[poles]] = -leaning[:, poles]
        return {"texts": leaning}


class Ranking(NamedTuple):
    expansion: SetExpansion
    scores: Floats
    """Terms × categories, in standard deviations of the voters."""
    signals: Signals


@cache
def shipped_rounds(kind: str) -> list[Coefficients]:
    """Tables of word vectors tell opposites apart less well than an encoder, so each kind has its own."""
    tables = read_tables(Path(__file__).with_name("coefficients.toml"))
    return [Coefficients(factors, DECLARED) for factors in tables[kind]]


def rank_terms(space: TermSpace, categories: list[Category], rounds: Sequence[Coefficients] | None = None) -> Ranking:
    """Score every term of a space for every category."""
    expansion = SetExpansion(space, categories)
    first, *later = rounds or shipped_rounds("encoder" if space.vectors.is_encoder else "table")
    signals = expansion.from_seeds()
    scores = first.weigh(signals, absent=expansion.absent)
    for coefficients in later:
        signals |= expansion.from_scores(scores)
        if "texts" in coefficients.factors:
            signals |= expansion.from_texts(scores)
        scores = coefficients.weigh(signals, absent=expansion.absent)
    if space.usage:
        phrases, parts = (space.usage.parts > OWN_PHRASE).nonzero()  # "front desk" for "desk"
        np.maximum.at(scores, phrases, scores[parts])
    scores -= REJECTION * expansion.nearness_to_rejected()
    return Ranking(expansion, expansion.standardised(scores), signals)
