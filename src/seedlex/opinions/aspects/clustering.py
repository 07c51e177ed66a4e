"""Leader clustering: gather terms that mean the same under the commonest of them."""

from collections.abc import Mapping, Sequence

import numpy as np

from seedlex.evidence.corpus_vectors import unit_rows
from seedlex.evidence.wordnet import WordNet
from seedlex.learning.fusion.space import TermSpace
from seedlex.opinions.aspects.grammar import AspectGrammar
from seedlex.runtime.arrays import Doubles

NEIGHBOURS_SHARE = 0.3  # of a similarity comes from the terms' neighbours, and the rest from their vectors
RELATED = 0.15  # what a link in WordNet adds
LEAST_LINK = 0.03  # the product of the two senses' shares
SAME_FAULT = 0.66  # the least similarity of two words that make one complaint


def similarities(space: TermSpace, keys: list[str]) -> Doubles:
    """Keys × keys, up to 1."""
    vectors = space.locate(keys)
    meaning, company = (unit_rows(vectors[:, space.columns[view]]) for view in ("encoder", "near"))
    alike = (1 - NEIGHBOURS_SHARE) * meaning @ meaning.T + NEIGHBOURS_SHARE * company @ company.T
    if space.wordnet:
        wordnet = WordNet(keys)
        links = sum(wordnet.relation(name).toarray() for name in ("synonym", "similar", "derived"))
        alike += RELATED * (links + np.transpose(links) >= 2 * LEAST_LINK)
        alike[wordnet.relation("antonym").toarray() > 0] = -1
    return np.asarray(np.minimum(alike, alike.T), float).clip(max=1)


def leader_clustering(
    space: TermSpace, keys: Sequence[str], stems: Sequence[str], least: Sequence[float]
) -> dict[str, str]:
    """For each key, the first of its group. Keys with one stem stay together.

    Each key in turn joins the likest of the groups so far, if it is at least as like its leader as `least` asks.
    """
    alike = similarities(space, list(keys)) if keys else np.empty((0, 0))
    heads: list[int] = []
    head_of: dict[str, int] = {}
    for place, stem in enumerate(stems):
        if stem in head_of:
            continue
        nearest = max(heads, key=alike[place].__getitem__, default=place)
        if heads and alike[place, nearest] >= least[place]:
            head_of[stem] = nearest
        else:
            head_of[stem] = place
            heads.append(place)
    return {key: keys[head_of[stem]] for key, stem in zip(keys, stems, strict=True)}


def fault_groups(space: TermSpace, counts: Mapping[str, int], grammar: AspectGrammar) -> dict[str, str]:
    """The faults that go under a commoner one, as "leaked" under "leaks"."""
    keys, same = sorted(counts, key=lambda key: (-counts[key], key)), grammar.same_faults()
    stems = [same.get(key, same.get(lemma, lemma)) for key, lemma in zip(keys, grammar.lemmas(keys), strict=True)]
    grouped = leader_clustering(space, keys, stems, [SAME_FAULT] * len(keys))
    return {key: leader for key, leader in grouped.items() if key != leader}
