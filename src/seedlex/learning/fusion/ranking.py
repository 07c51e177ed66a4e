"""Add the signals up, in rounds: each round also hears what the last one made of the other terms."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from seedlex.learning.coefficients import Coefficients, Signals, read_tables
from seedlex.learning.fusion.signals import DECLARED, SetExpansion
from seedlex.learning.fusion.space import TermSpace
from seedlex.learning.seeds import Category
from seedlex.runtime.arrays import Floats

REJECTION = 3  # log odds; what a term loses for being just like a rejected one
OWN_PHRASE = 0.5  # the share of a word's uses from which it has earned its score in that phrase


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
