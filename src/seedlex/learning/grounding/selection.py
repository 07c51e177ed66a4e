"""Which terms match in each category, which uses of them do not, and which seeds mislead."""

from functools import cached_property

import numpy as np
import polars as pl
from scipy.special import expit, logit

from seedlex.language import Language, lemmas
from seedlex.language.groups import group_names
from seedlex.learning.grounding.insults import may_insult
from seedlex.learning.grounding.passage_embedding import SenseTest
from seedlex.learning.grounding.term_features import TermFeatures
from seedlex.learning.grounding.term_statistics import TermStatistics
from seedlex.runtime.arrays import Flags, Floats, Int64s
from seedlex.text.terms import without_wildcards
from seedlex.text.wildcards import EntryIndex

SHARE_OF_A_UNIT = 0.3  # of a word's uses; a phrase with more does not merely pad that word
SHORTEST_STEM = 3  # letters; a shorter seed lies within too many words by chance

MOST_MATCHES = 400  # so that some rows are left for hints
# In a plain category:
LEAST_CONFIDENCE = 0.24  # a term raises F1 if it is right more often than half of that F1
CONFIDENCE_PER_RECALL = 0.3  # so it needs more, the more of the category the seeds find
SCORE_PER_LIFT = 5.0  # what a term's texts make up for, for each unit of log odds above the category's usual rate
LEAST_SUPPORT = 2.5  # its score and that together
LEAST_SUPPORT_WITHOUT_WORDNET = 1.2  # right terms score lower there
RARITY_SUPPORT = 3.0  # more for a term with one passage, and less with the root of their number
VAGUE_COHESION = 0.45  # with less, seeds hardly agree on a concept
SUPPORT_PER_VAGUENESS = 28.0  # more support, for each unit of cohesion that is lacking
RELATIVE_SCORE = 7.0  # a term so like the seeds counts as a form of one
RELATIVE_CONFIDENCE = 0.1  # which is all that a form needs
RELATIVE_LIFT = 1.0  # or this, in a rare category
BLOCKLIST_SCORE = 3.5  # amid abuse, an insult must also be so like the seeds
LEVEL_ALLOWANCE = 0.6  # log odds; a category is cut short only if that pays even where it is commoner than it seems
# In a pole:
POLAR_SCORE = 2.2
LEAST_SCORE = 1.0  # of a term with many passages
RARITY_SCORE = 2.0  # more for a term with one passage, and less with the root of their number
LEAST_LEANING = 0.15  # standard deviations of a passage
CLEAR_LEANING = 0.6  # from here on, LEAST_SCORE is enough

CONFIDENCE_SHARE = 0.3  # what a unit of log odds counts beside a unit of score
FREQUENCY_SHARE = 0.5  # and a factor of e in passages, where a category has more terms than room
ENOUGH_PASSAGES = 3  # to admit or exclude a term on their word alone
LOOKALIKE_LIKENESS = 0.5  # standard deviations; how like the best guesses a lookalike's passages must be
FOREIGN_CHANCE = 0.2  # the mean of a term's passages, below which it is used in another sense
FOREIGN_SHARE = 0.4  # and as a share of the mean of the seeds' passages
FOREIGN_SCORE = 3.5
MISLEADING_PASSAGES = 8
# Shares of the usual likeness between a seed's passages and the other seeds', below which a term has another sense:
SEED_LIKENESS = 0.15
PHRASE_LIKENESS = 0.25  # also of a lookalike
UNLIKELY_LIKENESS = 0.5  # of a phrase whose passages have low chances too
UNLIKELY_SHARE = 0.5  # chances are low below this share of the seeds'


class CandidateFilter:
    """Which terms may enter a category at all, whatever their texts show. Each array is terms × categories."""

    def __init__(self, features: TermFeatures) -> None:
        self._features, self._space, self._expansion = features, features.space, features.ranking.expansion
        assert self._space.usage
        self._usage, self._language = self._space.usage, Language(features.embedding.passages.language)

    def _is_usual(self, kind: Flags) -> Flags:
        """By category: whether at least half of its seeds are of a kind of term."""
        seeds = self._expansion.seeds
        return np.asarray(2 * seeds[kind].sum(axis=0) >= np.maximum(seeds.sum(axis=0), 1))

    @cached_property
    def spared(self) -> Flags:
        """The term holds the neutral name of a group, and the category is a negative pole or a list of insults."""
        terms = pl.Series(self._features.terms, dtype=pl.String)
        words = terms.str.split(" ").to_frame("word").with_row_index("row").explode("word")
        names = EntryIndex(pl.Series(group_names(self._language.code), dtype=pl.String))
        names_a_group = np.zeros(len(terms), bool)
        names_a_group[names.fitting(terms)["text"]] = True
        names_a_group[words["row"].gather(names.fitting(words["word"])["text"])] = True
        is_negative = np.array([category.sign < 0 for category in self._features.categories])
        is_about_groups = self._is_usual(names_a_group[: len(self._space.terms)])
        return np.asarray(names_a_group[:, None] & (is_negative | (may_insult(self._expansion) & ~is_about_groups)))

    @cached_property
    def unjudged(self) -> Flags:
        """The term is a candidate that nobody has given the category, or refused it."""
        features = self._features
        return features.padded(~self._expansion.rejected) & ~features.seeds & ~features.covered

    @cached_property
    def is_minor(self) -> Flags:
        """By term: it is a function word or a mark."""
        places = np.arange(len(self._features.terms))
        return np.asarray((places >= self._space.voters) & (places < self._usage.first_picture))

    @cached_property
    def is_cue(self) -> Flags:
        """By term: it negates, intensifies or contrasts."""
        cues = self._language.cue_words("negators", "trailing_negators", "intensifiers", "contrasts")
        return pl.Series(self._features.terms, dtype=pl.String).is_in(cues).to_numpy()

    @cached_property
    def inflections(self) -> Flags:
        """The term is another form of one of the category's seeds."""
        features = self._features
        initials = {term[0] for category in features.categories for term in category.terms}
        rows = [row for row in np.flatnonzero((features.scores > 1).any(axis=1)) if features.terms[row][0] in initials]
        found = pl.Series(lemmas([features.terms[row] for row in rows], self._language.code), dtype=pl.String)
        marked = np.zeros_like(features.seeds)
        terms = [term for category in features.categories for term in category.terms]
        lemma_of = dict(zip(terms, lemmas(terms, self._language.code), strict=True))
        for column, category in enumerate(features.categories):
            marked[rows, column] = found.is_in([lemma_of[term] for term in category.terms])
        return marked

    @cached_property
    def lookalikes(self) -> Flags:
        """The word begins or ends with a seed, as "corning" does with "corn", and is no known relative of one."""
        space, words = self._space, pl.Series(self._space.terms[: self._space.voters], dtype=pl.String)
        marked = np.zeros(self._expansion.seeds.shape, bool)
        for column, category in enumerate(self._features.categories):
            stems = "|".join(term for term in category.terms if term.isalpha() and len(term) >= SHORTEST_STEM)
            if stems:
                marked[: space.voters, column] = words.str.contains(f"^(?:{stems})|(?:{stems})$")
        if space.wordnet:
            marked &= self._features.ranking.signals["path to seeds"] == 0
        return self._features.padded(marked) & ~self.inflections

    def padded_phrases(self, belongs: Flags) -> Flags:
        """The term is a phrase that only repeats a member of either pole, like "great food".

        It is still a unit if it accounts for much of that word's use ("top notch"), if WordNet lists it ("swimming
        pool") or, in a plain category, if it is a compound of nouns ("breakfast buffet").
        """
        features, usage, wordnet = self._features, self._usage, self._space.wordnet
        parts, belongs = usage.parts.copy(), belongs[: len(self._space.terms)]
        parts.data = ((parts.data < SHARE_OF_A_UNIT) | (parts.indices >= len(usage.words))).astype(float)
        padded = parts @ (belongs | belongs[:, features.opposite]) > 0
        if wordnet:
            is_pair = np.diff(parts.indptr) == 2
            is_compound = is_pair & (usage.parts @ ~wordnet.is_mostly("noun") == 0)
            padded &= ~wordnet.known[:, None] & ~(is_compound[:, None] & ~features.is_polar)
        return features.padded(np.asarray(padded, bool))

    @cached_property
    def may_match(self) -> Flags:
        """The term is no seed of any category, is of the right kind of word, and is not spared."""
        features, space = self._features, self._space
        is_given = features.seeds.any(axis=1, keepdims=True) | features.covered[:, features.opposite]
        allowed = self.unjudged & ~is_given & ~self.spared
        if space.wordnet:
            # An intensifier takes the pole of the next word. It has its own only among adverbs: "surely, perhaps".
            is_adverbial = self._is_usual(space.wordnet.is_mostly("adv"))
            keeps_them = is_adverbial | is_adverbial[features.opposite] | ~features.is_polar
        else:
            keeps_them = ~features.is_polar
        allowed[space.rows(self._language.cue_words("intensifiers"))] &= keeps_them
        # Only a concept that is seeded with function words, such as "we, our", gets more of them.
        allowed[self.is_minor] &= self._is_usual(self.is_minor[: len(space.terms)])
        return allowed


class Selection:
    """Each array is terms × categories."""

    def __init__(self, statistics: TermStatistics, candidates: CandidateFilter) -> None:
        self._statistics, self._candidates, self._features = statistics, candidates, statistics.features
        self._passages = self._features.uses.passages[:, None]

    @cached_property
    def _share_of_seed_chances(self) -> Floats:
        """The mean chance of the term's passages, divided by that of the passages with a seed."""
        has_seed = self._features.has_seed
        usual = (self._statistics.passage_scores.chances * has_seed).sum(axis=0) / has_seed.sum(axis=0).clip(1)
        return np.asarray(self._statistics.chances_by_term / (usual + 1e-6), np.float32)

    @cached_property
    def _is_unlike_seeds(self) -> Flags:
        """The term is a seed, holds one or looks like one, and its passages are unlike those of the other seeds."""
        features, usage = self._features, self._features.space.usage
        assert usage
        by_term, marked = features.uses.present.T.tocsr(), np.zeros_like(features.seeds)
        is_near = (features.holding(features.seeds) | self._candidates.lookalikes) & ~features.seeds
        # Codes say more than likeness, and a pole is no topic.
        for column in np.flatnonzero(~self._statistics.is_coded & ~features.is_polar):
            seeds, rows = np.flatnonzero(features.seeds[:, column]), np.flatnonzero(is_near[:, column])
            senses, is_known = SenseTest(features.embedding, by_term, seeds), seeds < len(features.space.terms)
            held = np.zeros((len(rows), len(seeds)), bool)
            held[:, is_known] = usage.parts[rows][:, seeds[is_known]].toarray() > 0
            marked[seeds, column] = senses.are_foreign(seeds, seeds[:, None] == seeds, SEED_LIKENESS)
            is_unlikely = self._share_of_seed_chances[rows, column] < UNLIKELY_SHARE
            least = np.where(is_unlikely, UNLIKELY_LIKENESS, PHRASE_LIKENESS)
            marked[rows, column] = senses.are_foreign(rows, held | marked[seeds, column], least)
        return np.asarray(marked & (self._passages >= ENOUGH_PASSAGES))

    @cached_property
    def doubtful(self) -> Flags:
        """The term shares letters with a seed, and its passages do not bear it out. Or it holds such a word."""
        best_term_sums = self._statistics.best_term_sums
        is_unsupported = best_term_sums.likeness < LOOKALIKE_LIKENESS * (best_term_sums.passages + 1)
        words = self._candidates.lookalikes & (is_unsupported | self._is_unlike_seeds)
        return np.asarray(words | self._features.holding(words))

    @cached_property
    def _merit(self) -> Floats:
        return np.asarray(self._features.scores + CONFIDENCE_SHARE * logit(self._statistics.confidence))

    @cached_property
    def vagueness(self) -> Floats:
        """By category. Without WordNet even good seeds agree little, and codes make up for any."""
        features = self._features
        is_judged = ~features.is_polar & ~self._statistics.is_coded & bool(features.space.wordnet)
        return np.asarray(np.maximum(VAGUE_COHESION - features.cohesion, 0) * is_judged)

    def _suits_a_plain_category(self) -> Flags:
        features, confidence, chances = (
            self._features,
            self._statistics.confidence,
            self._statistics.passage_scores.chances,
        )
        lift = logit(confidence) - logit(chances.mean(axis=0))
        needed = LEAST_SUPPORT if features.space.wordnet else LEAST_SUPPORT_WITHOUT_WORDNET
        doubt = RARITY_SUPPORT / np.sqrt(self._passages.clip(1)) + SUPPORT_PER_VAGUENESS * self.vagueness
        is_supported = features.scores + SCORE_PER_LIFT * lift >= needed + doubt
        is_supported &= (features.scores >= BLOCKLIST_SCORE) | ~self._statistics.is_amid_abuse
        recall = (chances * features.has_seed).sum(axis=0) / chances.sum(axis=0)
        is_likely = is_supported & (confidence >= LEAST_CONFIDENCE + CONFIDENCE_PER_RECALL * recall)
        is_close_word = (features.scores >= RELATIVE_SCORE) & ~features.is_phrase[:, None]
        is_relative = (self._candidates.inflections | is_close_word) & ~features.is_draft
        return np.asarray(is_likely | (is_relative & ((confidence >= RELATIVE_CONFIDENCE) | (lift >= RELATIVE_LIFT))))

    def _suits_a_pole(self) -> Flags:
        leaning = self._statistics.term_leanings
        is_alike = (self._features.scores >= POLAR_SCORE) & (leaning >= LEAST_LEANING)
        is_clear = (leaning >= CLEAR_LEANING) & (self._passages >= ENOUGH_PASSAGES)
        is_plausible = self._features.scores >= LEAST_SCORE + RARITY_SCORE / np.sqrt(self._passages.clip(1))
        suits = is_plausible & (is_alike | is_clear)
        return np.asarray(np.where(self._statistics.is_unsupported, self._candidates.inflections, suits))

    @cached_property
    def pays(self) -> Flags:
        """The category measures better with the term than without."""
        return np.where(self._features.is_polar, self._suits_a_pole(), self._suits_a_plain_category())

    @cached_property
    def _eligible(self) -> Flags:
        features = self._features
        wins = ~features.is_polar | (self._merit > self._merit[:, features.opposite])
        allowed = self._candidates.may_match & wins & ~self.doubtful & ~self._is_unlike_seeds
        belongs = (allowed & self.pays) | features.seeds | features.covered
        return np.asarray(allowed & ~self._candidates.padded_phrases(belongs))

    def matches(self, column: int, size: int | None) -> Int64s:
        """The rows that a category learns, the best first."""
        merit, is_chosen = self._merit[:, column], self._eligible[:, column]
        if size is None:
            merit = np.asarray(merit + FREQUENCY_SHARE * np.log1p(self._passages[:, 0]))
            is_chosen = is_chosen & self.pays[:, column]
        rows = np.flatnonzero(is_chosen)
        rows = rows[np.argsort(-merit[rows], kind="stable")[: size or MOST_MATCHES]]
        return rows if size or self._features.is_polar[column] else rows[self._add_to_f1(rows, column)]

    def _add_to_f1(self, rows: Int64s, column: int) -> Flags:
        """The most confident terms, up to the highest expected F1. Long passages soon all match, right or wrong."""
        ranks = np.argsort(np.argsort(-self._statistics.confidence[rows, column], kind="stable")) + 1
        never = len(rows) + 1
        # By passage, the rank of the first term that matches it. The seeds have 0.
        uses, first = self._features.uses.present[:, rows].tocoo(), np.full(len(self._features.seed_uses), never)
        np.minimum.at(first, uses.row, ranks[uses.col])
        first[self._features.has_seed[:, column]] = 0
        chances = expit(self._statistics.passage_scores.log_odds[:, column].astype(float) + LEVEL_ALLOWANCE)
        right, matched = (np.bincount(first, each, never + 1)[:never].cumsum() for each in (chances, None))
        f1 = 2 * right / (matched + chances.sum())
        return np.asarray(ranks <= np.flatnonzero(f1 == f1.max())[-1])

    @cached_property
    def _is_foreign(self) -> Flags:
        """The term's passages mostly seem not to belong."""
        is_unlikely = (self._statistics.chances_by_term < FOREIGN_CHANCE) & (
            self._share_of_seed_chances < FOREIGN_SHARE
        )
        return np.asarray((is_unlikely & (self._features.scores < FOREIGN_SCORE)) | self._is_unlike_seeds)

    @cached_property
    def misleading(self) -> Flags:
        """The seeds that bring in many passages of another sense."""
        return np.asarray(self._features.seeds & self._is_foreign & (self._passages >= MISLEADING_PASSAGES))

    def exclusions(self, matching: Flags) -> Flags:
        """The phrases around a matching word, and the words under a wildcard, that are used in another sense."""
        features = self._features
        holds_a_match = features.holding(matching | features.covered)
        entries = pl.Series([entry for category in features.categories for entry in category.entries], dtype=pl.String)
        is_stem = pl.Series(features.terms).is_in(without_wildcards(entries).implode()).to_numpy()[:, None]
        # An excluded phrase hides the words inside it from every category.
        hides_no_other = ~(holds_a_match & ~self._is_foreign).any(axis=1, keepdims=True)
        is_open = (self._passages >= ENOUGH_PASSAGES) & ~matching.any(axis=1, keepdims=True)
        is_open = is_open & features.padded(~features.ranking.expansion.rejected) & ~self._statistics.is_unsupported
        return np.asarray(
            self._is_foreign & is_open & ((holds_a_match & hides_no_other) | (features.covered & ~is_stem))
        )
