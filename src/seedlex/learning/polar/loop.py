"""Algorithm 1: expand the known terms, learn patterns from them, and learn terms from the patterns."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from seedlex.evidence.patterns import Patterns
from seedlex.learning.method import WordPool
from seedlex.learning.polar import equations
from seedlex.learning.polar.equations import Association
from seedlex.learning.polar.resources import Embeddings, ResourceScores, Sides, Spelling, Thesaurus
from seedlex.learning.polar.settings import Settings
from seedlex.runtime.arrays import Doubles, Flags, Floats, Int64s, Integers

PATTERNS_SHOWN = 3


def _largest(values: Doubles, count: int) -> Int64s:
    """The places of so many values, the largest first, without sorting the rest."""
    least = np.partition(values, -count)[-count] if 0 < count < len(values) else -np.inf
    places = np.flatnonzero(values >= least)
    return places[np.argsort(-values[places], kind="stable")[:count]]


class LearnedPattern(NamedTuple):
    epoch: int
    pattern: int
    weight: float


class LearnedTerm(NamedTuple):
    epoch: int
    word: int
    weight: float
    patterns: list[int]
    resources: dict[str, float]
    """For each resource in use, its positive less its negative score."""


class Bootstrap:
    """The state of one run. Arrays have a row per category, and a column per word or pattern."""

    def __init__(
        self,
        start: WordPool,
        patterns: Patterns,
        vectors: Floats | None,
        settings: Settings,
    ) -> None:
        self.settings, self.start, self.epoch = settings, start, 0
        categories = len(start.seeds)
        self.opposite = start.opposite * settings.polarity
        self.spelling = Spelling(start.words) if "spelling" in settings.resources else None
        self.embeddings = None if vectors is None else Embeddings(vectors, settings.min_cosine)
        self.thesaurus = Thesaurus(start.words) if "wordnet" in settings.resources else None

        self.counts, self.counts_by_pattern = patterns.counts, patterns.counts.T.tocsr()
        self.pattern_totals = self.counts.sum(axis=0)
        self.term_totals = patterns.term_totals

        self.pool, self.expanded = start.seeds.copy(), start.seeds.copy()
        self.taken = np.zeros((categories, len(self.pattern_totals)), bool)
        self.rejected_scores = self.pattern_scores(start.rejected, np.ones(self.pool.shape))
        self.term_scores, self.term_matches = np.zeros((2, *self.pool.shape))
        self.terms: list[list[LearnedTerm]] = [[] for _ in range(categories)]
        self.patterns: list[list[LearnedPattern]] = [[] for _ in range(categories)]

    def run_epoch(self, room: Sequence[int]) -> None:
        """Learn up to `room[k]` terms for category k."""
        self.epoch += 1
        self.expand_terms()
        wanted = [min(left, self.settings.terms_per_epoch) for left in room]
        self.learn_patterns(wanted)
        self.learn_terms(wanted)

    def sides(self, own: Flags) -> Sides:
        return Sides(own, self.opposite @ own | self.start.rejected)

    def expand_terms(self) -> None:
        """Lines 4 and 5: score every word by Eq. 1, and softly label the best that a resource proposes."""
        settings, pools = self.settings, self.sides(self.pool)
        nothing = ResourceScores(np.zeros(self.pool.shape), np.zeros(self.pool.shape), np.zeros_like(self.pool))
        by_resource = [
            self.spelling.update(pools) if self.spelling else nothing,
            self.embeddings.update(pools) if self.embeddings else nothing,
            self.thesaurus.update(pools, self.sides(self.expanded)) if self.thesaurus else nothing,
        ]
        self.positive = Association(*(scores.positive for scores in by_resource))
        self.negative = Association(*(scores.negative for scores in by_resource))
        self.cscore = equations.candidate_score(self.positive, self.negative)
        self.allowed = self.start.learnable & ~pools.own & ~pools.opposite
        if settings.polarity and settings.resources:
            self.allowed &= equations.no_resource_objects(self.positive, self.negative)
            self.allowed &= equations.some_resource_is_sure(
                self.positive,
                self.negative,
                wordnet_margin=settings.wordnet_margin,
                embedding_margin=settings.embedding_margin,
            )
        self.expanded = self.pool.copy()
        if settings.expansion:
            proposed = np.any([scores.proposed for scores in by_resource], axis=0)
            self.expanded |= proposed & self.allowed & (self.cscore >= settings.min_cscore)

    def mutual_information(self, joint: Integers, patterns: Integers, words: Integers | int) -> Doubles:
        return equations.squared_mutual_information(joint, self.pattern_totals[patterns], self.term_totals[words])

    def pattern_scores(self, members: Flags, cscore: Doubles) -> csr_array:
        """Categories × patterns: Eq. 5 summed over each category's `members`. Only their patterns are touched."""
        categories, words = members.nonzero()
        matches = self.counts[words].tocoo()
        category, word = categories[matches.row], words[matches.row]
        mi2 = self.mutual_information(matches.data, matches.col, word)
        scores = equations.pattern_score(cscore[category, word], mi2)
        return csr_array((scores, (category, matches.col)), shape=self.taken.shape)

    def learn_patterns(self, wanted: Sequence[int]) -> None:
        """Lines 6 to 8: give each category its best M new patterns by Eq. 4."""
        cscore = np.where(self.pool, np.maximum(self.cscore, 1), self.cscore)
        scores = self.pattern_scores(self.expanded, cscore)
        against = self.opposite @ scores + self.rejected_scores
        claims, weights, owned = [], [], self.owned(self.taken)
        for category in range(len(wanted)):
            row = slice(*scores.indptr[category : category + 2])
            found, own = scores.indices[row], scores.data[row]
            opposite = against[[category]].toarray()[0, found]
            weight = equations.pattern_weight(own, opposite, self.pattern_totals[found])
            free = np.flatnonzero((weight > 0) & ~owned[category, found])
            best = free[_largest(weight[free], self.settings.patterns_per_epoch if wanted[category] else 0)]
            claims.append(found[best])
            weights.append(dict(zip(found[best], weight[best], strict=True)))
        for category, chosen in enumerate(self.settle(claims)):
            self.taken[category, chosen] = True
            self.patterns[category] += [LearnedPattern(self.epoch, int(p), weights[category][p]) for p in chosen]
            matches = self.counts_by_pattern[chosen].tocoo()
            mi2 = self.mutual_information(matches.data, chosen[matches.row], matches.col)
            np.add.at(self.term_scores[category], matches.col, equations.term_score(mi2))
            np.add.at(self.term_matches[category], matches.col, matches.data)

    def learn_terms(self, wanted: Sequence[int]) -> None:
        """Lines 9 to 11: give each category its best N cautious terms by Eq. 6, and then by Eq. 1 (footnote 5)."""
        weights = equations.term_weight(self.term_scores, self.opposite @ self.term_scores, self.term_matches)
        claims, owned = [], self.owned(self.pool)
        for category, weight in enumerate(weights):
            extracted = (self.term_matches[category] > 0) & (weight >= 0)
            found = np.flatnonzero(extracted & self.allowed[category] & ~owned[category])
            order = np.lexsort((-self.term_scores[category, found], -self.cscore[category, found], -weight[found]))
            claims.append(found[order[: wanted[category]]])
        for category, chosen in enumerate(self.settle(claims)):
            self.pool[category, chosen] = True
            self.terms[category] += [self.describe(category, word, weights[category, word]) for word in chosen]

    def owned(self, members: Flags) -> Flags:
        """What each category can't take: what it has, and under mutual exclusion what any other has."""
        return np.broadcast_to(members.any(axis=0), members.shape) if self.settings.exclusive else members

    def settle(self, claims: list[Int64s]) -> list[Int64s]:
        """Under mutual exclusion, what two categories claim goes to neither."""
        if not self.settings.exclusive:
            return claims
        claimed, times = np.unique(np.concatenate(claims), return_counts=True)
        return [claim[~np.isin(claim, claimed[times > 1])] for claim in claims]

    def describe(self, category: int, word: int, weight: float) -> LearnedTerm:
        row = slice(*self.counts.indptr[word : word + 2])
        learned = self.taken[category, self.counts.indices[row]]
        patterns, joint = self.counts.indices[row][learned], self.counts.data[row][learned]
        mi2 = self.mutual_information(joint, patterns, word)
        said = {
            name: float(positive[category, word] - negative[category, word])
            for name, positive, negative in zip(Association._fields, self.positive, self.negative, strict=True)
            if name in self.settings.resources
        }
        best = patterns[np.argsort(-mi2, kind="stable")[:PATTERNS_SHOWN]]
        return LearnedTerm(self.epoch, int(word), float(weight), best.tolist(), said)
