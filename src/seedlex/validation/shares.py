"""A category's share of a corpus, corrected for the lexicon's errors by a coded random sample."""

from typing import NamedTuple

import numpy as np

from seedlex.runtime.arrays import Flags
from seedlex.validation.agreement import (
    PSEUDO_COUNT,
    Clusters,
    Estimate,
    cluster_numbers,
    outcomes_of,
    resampled_counts,
    resampler,
)

_SUSPECT_GAP = 4.0  # standard errors; chance alone reaches this for about one category in 15,000


class Uncoded(NamedTuple):
    """The texts that nobody coded."""

    texts: int
    flagged: int


def corrected_share(
    coded: Flags, flagged: Flags, uncoded: Uncoded, *, known: Flags, clusters: Clusters = None
) -> Estimate:
    """The share of all texts that coders would put in the category.

    The uncoded texts that the lexicon flags belong as often as the flagged ones in the sample do, and likewise the
    unflagged. Coded texts count as they were coded, so the interval closes as the sample grows to the whole corpus.

    Args:
        coded, flagged: the coders' and the lexicon's answers in the sample.
        known: the codes of further texts, which the lexicon was learned from and so say nothing of its errors.
        clusters: those of the sample's texts.
    """
    random = resampler()
    expected = float(coded.sum() + known.sum())
    weights = resampled_counts(outcomes_of(flagged, coded), np.full(4, PSEUDO_COUNT), cluster_numbers(clusters))
    resampled = np.full(weights.shape[1:], expected)
    sides = (coded[~flagged], uncoded.texts - uncoded.flagged), (coded[flagged], uncoded.flagged)
    for (answers, texts), (no, yes) in zip(sides, np.split(weights, 2), strict=True):
        expected += texts * (answers if len(answers) else coded).mean()
        resampled += random.binomial(texts, yes / (yes + no))
    total = len(coded) + len(known) + uncoded.texts
    return Estimate.from_resamples(expected / total, resampled / total)


def looks_random(flagged: Flags, uncoded: Uncoded) -> bool:
    """Whether the lexicon flags about as many of the sample's texts as of the others."""
    from scipy.special import ndtr
    from scipy.stats import hypergeom

    draw = hypergeom(len(flagged) + uncoded.texts, flagged.sum() + uncoded.flagged, len(flagged))
    return bool(min(draw.cdf(flagged.sum()), draw.sf(flagged.sum() - 1)) > ndtr(-_SUSPECT_GAP))
