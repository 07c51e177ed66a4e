"""Which terms may enter a category at all, whatever their texts show."""

from functools import cached_property

import numpy as np
import polars as pl

from seedlex.language import Language, lemmas
from seedlex.language.groups import group_names
from seedlex.learning.grounding.insults import may_insult
from seedlex.learning.grounding.term_features import TermFeatures
from seedlex.runtime.arrays import Flags
from seedlex.text.wildcards import EntryIndex

SHARE_OF_A_UNIT = 0.3  # of a word's uses; a phrase with more does not merely pad that word
SHORTEST_STEM = 3  # letters; a shorter seed lies within too many words by chance


class CandidateFilter:
    """Each array is terms × categories."""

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
