"""Which terms may not enter a category. Each rule gives terms × categories."""

import numpy as np

from seedlex.evidence.wordnet import CLASSES
from seedlex.language import Language
from seedlex.language.groups import holds_group_name, insults
from seedlex.language.inflection import CAPITALISE_NOUNS
from seedlex.learning.fusion.space import TermSpace
from seedlex.learning.grounding.term_features import TermFeatures
from seedlex.runtime.arrays import Flags, Floats

BEYOND_DOUBT = 0.9  # relevance
SHARE_OF_A_UNIT = 0.3  # of a word's uses; a phrase with more does not merely pad that word
PERHAPS_INSULTING = 0.7  # standard deviations of the content words' likeness to insults


def _seeds_are(features: TermFeatures, kind: Flags) -> Flags:
    """By category: whether at least half of its seeds are of a kind. `kind` is over the terms of the space."""
    seeds = features.ranking.expansion.seeds
    return np.asarray(2 * seeds[kind].sum(axis=0) >= np.maximum(seeds.sum(axis=0), 1))


def _unless_seeds_are(features: TermFeatures, kind: Flags) -> Flags:
    return features.padded(kind[:, None] & ~_seeds_are(features, kind))


def judged(features: TermFeatures, given: Flags) -> Flags:
    """What the user has placed in a category or its opposite, by a seed or a wildcard, and what they rejected."""
    placed = given | features.covered
    return np.asarray(placed | placed[:, features.opposite] | features.rejected)


def function_words(features: TermFeatures) -> Flags:
    """And punctuation marks. Only a concept that is seeded with them, such as "we, our", gets more."""
    space, rows = features.space, np.arange(len(features.space.terms))
    assert space.usage
    return _unless_seeds_are(features, (rows >= space.voters) & (rows < space.usage.first_picture))


def cue_words(features: TermFeatures) -> Flags:
    """In a pole, negators and intensifiers, which act on other terms. They count among adverbs: "surely, perhaps"."""
    space, language = features.space, Language(features.embedding.passages.language)
    is_cue = np.zeros(len(features.terms), bool)
    is_cue[space.rows(language.cue_words("negators", "trailing_negators", "intensifiers", "contrasts"))] = True
    is_barred = features.is_polar
    if space.wordnet:
        is_adverbial = _seeds_are(features, space.wordnet.is_mostly("adv"))
        is_barred = is_barred & ~is_adverbial & ~is_adverbial[features.opposite]
    return np.asarray(is_cue[:, None] & is_barred)


def names(features: TermFeatures, relevance: Floats) -> Flags:
    """Proper names, and phrases with one.

    A common word passes if it is beyond doubt, as "Medicaid" is for health and "Angst" for fear. Not so among insults:
    an abused person seems one too.
    """
    space, usage, language = features.space, features.space.usage, features.embedding.passages.language
    assert usage
    may_be_common = np.full(len(space.terms), language in CAPITALISE_NOUNS)
    if space.wordnet:
        may_be_common = space.wordnet.known & (space.wordnet.classes[:, CLASSES.index("noun.person")] <= 0.5)
    is_sure = (relevance[: len(space.terms)] * ~_may_insult(features)).max(axis=1) >= BEYOND_DOUBT
    is_name = space.proper_names & ~(may_be_common & is_sure)
    return _unless_seeds_are(features, is_name | (usage.parts @ is_name > 0))


def may_insult(space: TermSpace, seed_vectors: list[Floats]) -> Flags:
    """By category: its seeds are like insults or slurs. Only an encoder can tell, so with other vectors all may be."""
    view = space.columns["encoder"]
    if not space.vectors.is_encoder:
        return np.ones(len(seed_vectors), bool)
    kinds = np.stack([space.locate(probes)[:, view].mean(axis=0) for probes in insults()], axis=1)
    usual = space.joint[: space.voters, view] @ kinds
    centre, spread = usual.mean(axis=0), usual.std(axis=0) + 1e-6
    by_seed = [(seeds[:, view] @ kinds - centre) / spread for seeds in seed_vectors]
    return np.array([likeness.max(axis=1).mean() >= PERHAPS_INSULTING for likeness in by_seed])


def _may_insult(features: TermFeatures) -> Flags:
    return may_insult(features.space, features.ranking.expansion.seed_vectors)


def names_of_groups(features: TermFeatures) -> Flags:
    """In a negative pole or a list of insults, the terms that hold the neutral name of a group of people."""
    names_a_group = holds_group_name(features.space.terms, features.embedding.passages.language)
    is_negative = np.array([category.sign < 0 for category in features.categories])
    is_blocklist = _may_insult(features) & ~_seeds_are(features, names_a_group)
    is_barred: Flags = names_a_group[:, None] & (is_negative | is_blocklist)
    return features.padded(is_barred)


def padded_phrases(features: TermFeatures, members: Flags) -> Flags:
    """Phrases that only repeat one of the `members` of either pole, like "great food".

    A phrase is still a unit if it accounts for much of that word's use ("top notch"), or if WordNet lists it.
    """
    space, usage = features.space, features.space.usage
    assert usage
    parts, members = usage.parts.copy(), members[: len(space.terms)]
    parts.data = ((parts.data < SHARE_OF_A_UNIT) | (parts.indices >= len(usage.words))).astype(float)
    is_padded = parts @ (members | members[:, features.opposite]) > 0
    if space.wordnet:
        is_padded &= ~space.wordnet.known[:, None]
    return features.padded(np.asarray(is_padded, bool))


def holding(features: TermFeatures, members: Flags) -> Flags:
    """The phrases that have one of the `members` as a part."""
    assert features.space.usage
    return features.padded(np.asarray(features.space.usage.parts @ members[: len(features.space.terms)] > 0))


def eligible(features: TermFeatures, given: Flags, relevance: Floats, plausible: Flags) -> Flags:
    """The terms that no rule bars."""
    barred = judged(features, given) | function_words(features) | cue_words(features) | names(features, relevance)
    barred |= names_of_groups(features) | padded_phrases(features, given | features.covered | plausible)
    barred |= holding(features, features.covered)  # such a phrase would only take a wildcard's match from it
    return ~barred
