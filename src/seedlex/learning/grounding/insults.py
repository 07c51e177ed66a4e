"""Lists of insults: how to tell one, and the slang that belongs in it although no dictionary says so."""

import numpy as np

from seedlex.evidence.wordnet import common_words
from seedlex.language.groups import insults
from seedlex.learning.fusion import Ranking
from seedlex.learning.fusion.ranking import SetExpansion
from seedlex.runtime.arrays import Flags, Floats

PERHAPS_INSULTING = 0.7  # standard deviations of the voters' likeness to insults
SURELY_INSULTING = 2.8
SLANG_USES = 30  # with fewer, a word's neighbours say too little
SLANG_LIKENESS = 0.4  # the cosine of a word's neighbours with those of a known insult
SLANG_SCORE = 6.0  # what such a word scores at least
EVERYDAY_WORDS = 3000  # the commonest in English; "your life" stands where "your ass" does, and is no insult
KNOWN_SCORE = 5.0  # from here on, a word is as good as a seed to compare with


def insult_likeness(expansion: SetExpansion) -> Floats:
    """By category, in standard deviations of the voters: how like insults or like slurs its seeds are on average."""
    space, view = expansion.space, expansion.space.columns["encoder"]
    kinds = np.stack([space.locate(probes)[:, view].mean(axis=0) for probes in insults()], axis=1)
    usual = space.joint[: space.voters, view] @ kinds
    centre, spread = usual.mean(axis=0), usual.std(axis=0) + 1e-6
    by_seed = [(seeds[:, view] @ kinds - centre) / spread for seeds in expansion.seed_vectors]
    return np.array([likeness.max(axis=1).mean() for likeness in by_seed], np.float32)


def may_insult(expansion: SetExpansion) -> Flags:
    """By category. Only an encoder can tell, so with other vectors every category may."""
    if not expansion.space.vectors.is_encoder:
        return np.ones(len(expansion.categories), bool)
    return insult_likeness(expansion) >= PERHAPS_INSULTING


def surely_insults(expansion: SetExpansion) -> Flags:
    """By category: it surely lists insults, and is no pole."""
    if not expansion.space.vectors.is_encoder:
        return np.zeros(len(expansion.categories), bool)
    return np.asarray((insult_likeness(expansion) >= SURELY_INSULTING) & ~expansion.is_polar)


def with_slang(ranking: Ranking) -> Ranking:
    """Raise the nouns that the corpus uses just as it uses a list's insults. To WordNet, a hoe is a tool."""
    expansion, space, scores = ranking.expansion, ranking.expansion.space, ranking.scores.copy()
    if not (space.usage and space.vectors.is_encoder):
        return ranking
    is_common = (space.usage.counts >= SLANG_USES) & (np.arange(len(space.terms)) < space.voters)
    if space.wordnet:
        is_common &= space.wordnet.is_mostly("noun") | ~space.wordnet.known
        is_common[space.rows(common_words(EVERYDAY_WORDS))] = False
    rows = np.flatnonzero(is_common)
    neighbours = space.joint[rows, space.columns["near"]]
    for column in np.flatnonzero(surely_insults(expansion)):
        is_known = expansion.seeds[rows, column] | (scores[rows, column] >= KNOWN_SCORE)
        is_alike = (neighbours @ neighbours[is_known].T).max(axis=1, initial=0) >= SLANG_LIKENESS
        slang = rows[is_alike & (scores[rows, column] > 0) & ~expansion.rejected[rows, column]]
        scores[slang, column] = np.maximum(scores[slang, column], SLANG_SCORE)
    return ranking._replace(scores=scores)
