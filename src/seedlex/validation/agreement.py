"""How well a measure agrees with coders, with 95% intervals.

Precision and recall are proportions, and have Wilson's interval. The other intervals come from the Bayesian bootstrap,
which resamples by giving each text a random weight. Texts that are alike share one weight, so the time hardly grows
with their number. Where texts come in clusters, each cluster gets a weight too, and an interval spans that of the
texts and that of the clusters.
"""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

import numpy as np
import polars as pl

from seedlex.errors import InputError
from seedlex.runtime.arrays import Doubles, Flags, Integers
from seedlex.scoring.chances import YES_FROM
from seedlex.scoring.groups import cluster_numbers
from seedlex.scoring.intervals import CONFIDENCE_LEVEL, NORMAL_QUANTILE, wilson_interval

RESAMPLES = 2000
PSEUDO_COUNT = 0.5  # texts that each outcome gets on top, as in Jeffreys' prior, so that 5 right of 5 is no certainty
_MOST_LEVELS = 1000  # of a ranking, or blocks of a correlation, that get a weight of their own
_LEAST_SHAPE = 0.05  # of a cluster's weight; one cluster then makes up nearly all of a resample
_FEWEST_PAIRS = 4  # with three, Fisher's interval is all of -1 to 1
_TAILS = ((1 - CONFIDENCE_LEVEL) / 2, (1 + CONFIDENCE_LEVEL) / 2)


Clusters: TypeAlias = Sequence[object] | pl.Series | None


class Estimate(NamedTuple):
    """A figure and its 95% interval. All three are None where the figure has no meaning, as 0 right of 0."""

    value: float | None = None
    low: float | None = None
    high: float | None = None

    @classmethod
    def from_resamples(cls, value: float, resampled: Doubles) -> "Estimate":
        """`resampled` may have a row for each way of resampling."""
        if np.isnan(value):
            return cls()
        low, high = np.nanquantile(resampled, _TAILS, axis=-1)
        return cls(float(value), float(min(low.min(), value)), float(max(high.max(), value)))

    @classmethod
    def from_proportion(cls, right: int, trials: int, by_cluster: Doubles) -> "Estimate":
        """`by_cluster` has a row of resamples if the texts come in clusters, and otherwise none."""
        if not trials:
            return cls()
        ends = np.vstack(
            [wilson_interval(right / trials, trials), *(np.nanquantile(row, _TAILS) for row in by_cluster)]
        )
        return cls(right / trials, float(ends.min()), float(ends.max()))

    def columns(self, name: str) -> dict[str, float | None]:
        return {name: self.value, f"{name}_low": self.low, f"{name}_high": self.high}


class Agreement(NamedTuple):
    """How one category agrees with its codes. `ap` is the average precision of the ranking by chance."""

    texts: int
    coded: int
    """The texts that coders put in the category."""
    flagged: int
    """The texts that the lexicon puts there."""
    precision: Estimate
    recall: Estimate
    f1: Estimate
    kappa: Estimate
    ap: Estimate


def resampler() -> np.random.Generator:
    """Seeded, so that the same input gives the same interval."""
    return np.random.default_rng(0)


def _cluster_weights(clusters: Integers) -> tuple[Integers, Doubles]:
    """Each text's block of whole clusters, and blocks × RESAMPLES weights.

    The fewer the blocks, by Kish's effective number, the more their weights vary: as much as gives Student's interval.
    """
    from scipy.special import stdtrit

    block = np.unique(clusters, return_inverse=True)[1] % _MOST_LEVELS
    sizes = np.bincount(block)
    units = len(block) ** 2 / (sizes**2).sum()
    freedom = max(units - 1, 1)
    widening = (stdtrit(freedom, _TAILS[1]) / NORMAL_QUANTILE) ** 2
    weights = resampler().gamma(max((freedom / widening - 1) / units, _LEAST_SHAPE), size=(len(sizes), RESAMPLES))
    return block, weights * len(block) / (sizes @ weights)


def resampled_counts(kinds: Integers, pseudo_counts: Doubles, clusters: Integers | None) -> Doubles:
    """Kinds × ways of resampling × RESAMPLES: the weight of each kind's texts, and of its `pseudo_counts` ones."""
    random, size = resampler(), (len(pseudo_counts), RESAMPLES)
    ways = [random.gamma((np.bincount(kinds, minlength=len(pseudo_counts)) + pseudo_counts)[:, None], size=size)]
    if clusters is not None and len(kinds):
        block, weights = _cluster_weights(clusters)
        counts = np.zeros((len(pseudo_counts), len(weights)))
        np.add.at(counts, (kinds, block), 1)
        ways.append(counts @ weights + random.gamma(pseudo_counts[:, None], size=size))
    return np.stack(ways, axis=1)


def _ratio(part: Doubles, whole: Doubles) -> Doubles:
    return part / np.where(whole == 0, np.nan, whole)


def _figures(outcomes: Doubles) -> dict[str, Doubles]:
    """Precision, recall, F1 and Cohen's κ, from the counts or weights of the four outcomes."""
    both_no, false_alarms, misses, both_yes = outcomes
    flagged, coded = both_yes + false_alarms, both_yes + misses
    chance_disagreement = flagged * (both_no + false_alarms) + coded * (both_no + misses)
    return {
        "precision": _ratio(both_yes, flagged),
        "recall": _ratio(both_yes, coded),
        "f1": _ratio(2 * both_yes, flagged + coded),
        "kappa": _ratio(2 * (both_yes * both_no - false_alarms * misses), chance_disagreement),
    }


def _average_precision(right: Doubles, wrong: Doubles) -> Doubles:
    """From the right and wrong texts at each level of a ranking, the top first."""
    precision = np.nan_to_num(_ratio(right.cumsum(0), (right + wrong).cumsum(0)))
    return _ratio((right * precision).sum(0), right.sum(0))


def _ranking(coded: Flags, chances: Doubles, clusters: Integers | None) -> Estimate:
    # Each text joins the highest level that holds a right text and is not above it. The last level is for the rest.
    levels = np.unique(-chances[coded])
    level = np.searchsorted(levels, -chances)
    right, wrong = (np.bincount(level[own], minlength=len(levels) + 1).astype(float) for own in (coded, ~coded))
    value = float(_average_precision(right, wrong))
    step = len(right) // _MOST_LEVELS + 1
    merged = np.arange(0, len(right), step)
    right, wrong = np.add.reduceat(right, merged), np.add.reduceat(wrong, merged)
    bias_of_merging = float(_average_precision(right, wrong)) - value
    # The unseen texts stand above all the others, and a right one also at the very end.
    pseudo_counts = np.zeros((2, len(merged) + 2))
    pseudo_counts[:, 0] = pseudo_counts[0, -1] = PSEUDO_COUNT
    kinds = np.ravel_multi_index([(~coded).astype(np.intp), level // step + 1], pseudo_counts.shape)
    weights = np.split(resampled_counts(kinds, pseudo_counts.ravel(), clusters), 2)
    return Estimate.from_resamples(value, (_average_precision(*weights) - bias_of_merging).clip(0, 1))


def outcomes_of(*answers: Flags) -> Integers:
    """Each text's combination of yes and no, as a binary number."""
    return np.asarray(np.ravel_multi_index([answer.astype(np.intp) for answer in answers], (2,) * len(answers)))


def agreement(
    coded: Sequence[bool | None] | Flags | pl.Series,
    chances: Sequence[float | None] | Doubles | pl.Series,
    *,
    clusters: Clusters = None,
) -> Agreement:
    """Compare one category's codes with a measure of it: precision, recall, F1, Cohen's κ and average precision.

    Args:
        coded: for each text, whether coders put it in the category. A text with None is left out.
        chances: for each text, its chance from `Matcher.classify`, or yes and no. 0.5 or more is a yes.
        clusters: for each text, a value that it shares with those that it is not independent of, such as its speaker.
    """
    if len(coded) != len(chances):
        raise InputError(f"There are {len(coded):,} codes and {len(chances):,} chances. Give one of each per text.")
    columns = {"coded": _numbers(coded) != 0, "chance": _numbers(chances)}
    pairs, units = _complete(columns, clusters)
    truth, chance = pairs["coded"].to_numpy(), pairs["chance"].to_numpy()
    flagged = chance >= YES_FROM
    kinds = outcomes_of(truth, flagged)
    values = _figures(np.bincount(kinds, minlength=4).astype(float))
    resampled = _figures(resampled_counts(kinds, np.full(4, PSEUDO_COUNT), units))
    right, coded_texts, flagged_texts = (int(texts.sum()) for texts in (truth & flagged, truth, flagged))
    return Agreement(
        len(truth),
        coded_texts,
        flagged_texts,
        precision=Estimate.from_proportion(right, flagged_texts, resampled["precision"][1:]),
        recall=Estimate.from_proportion(right, coded_texts, resampled["recall"][1:]),
        f1=Estimate.from_resamples(float(values["f1"]), resampled["f1"]),
        kappa=Estimate.from_resamples(float(values["kappa"]), resampled["kappa"]),
        ap=_ranking(truth, chance, units) if truth.any() else Estimate(),
    )


def _numbers(values: Sequence[float | None] | Flags | Doubles | pl.Series) -> pl.Series:
    return pl.Series("value", values, strict=False).cast(pl.Float64).fill_nan(None)


def _complete(columns: dict[str, pl.Series], clusters: Clusters) -> tuple[pl.DataFrame, Integers | None]:
    """The rows that have every value, and their clusters."""
    rows, numbers = pl.DataFrame(columns), cluster_numbers(clusters)
    if numbers is None:
        return rows.drop_nulls(), None
    if len(numbers) != len(rows):
        raise InputError(f"There are {len(rows):,} texts and {len(numbers):,} clusters. Give one for each text.")
    rows = rows.with_columns(cluster=numbers).drop_nulls()
    if rows["cluster"].n_unique() == 1:
        raise InputError("The coded texts are all in one cluster, which gives no interval. Name a finer column.")
    return rows.drop("cluster"), rows["cluster"].to_numpy()


def f1_gain(coded: Flags, flagged: Flags, flagged_before: Flags, *, clusters: Clusters = None) -> Estimate:
    """How much higher one measure's F1 is than another's. Both are judged on the same resampled texts."""

    def gain(outcomes: Doubles) -> Doubles:
        by_answer = outcomes.reshape(2, 2, 2, *outcomes.shape[1:])
        now, before = (_figures(np.concatenate(by_answer.sum(other)))["f1"] for other in (2, 1))
        return now - before

    kinds = outcomes_of(coded, flagged, flagged_before)
    outcomes = np.bincount(kinds, minlength=8).astype(float)[:, None]
    weights = resampled_counts(kinds, np.full(8, PSEUDO_COUNT / 2), cluster_numbers(clusters))
    return Estimate.from_resamples(gain(outcomes).item(), gain(weights))


def _pearson(sums: Doubles) -> Doubles:
    x, y, xx, yy, xy = sums[1:] / sums[0]
    return _ratio(xy - x * y, np.sqrt(((xx - x * x) * (yy - y * y)).clip(0))).clip(-1, 1)


def pearson(first: Doubles, second: Doubles) -> float | None:
    """Pearson's r, or None if there are too few pairs or one side never varies."""
    if len(first) < _FEWEST_PAIRS or np.allclose(first, first[0]) or np.allclose(second, second[0]):
        return None
    return float(np.corrcoef(first, second)[0, 1])


def correlation(first: pl.Series, second: pl.Series, *, ranks: bool = False, clusters: Clusters = None) -> Estimate:
    """Pearson's r or, with `ranks`, Spearman's ρ, over the pairs that have both values.

    The interval spans the bootstrap's, which is too narrow for few pairs, and Fisher's, which is for skewed ones.
    """
    pairs, units = _complete({"x": _numbers(first), "y": _numbers(second)}, clusters)
    if ranks:
        pairs = pairs.select(pl.all().rank())
    x, y = pairs["x"].to_numpy(), pairs["y"].to_numpy()
    if (value := pearson(x, y)) is None:
        return Estimate()
    x, y, random = x - x.mean(), y - y.mean(), resampler()
    if units is None:
        block: Integers = random.permutation(len(x)) % _MOST_LEVELS
        weights = random.exponential(size=(min(len(x), _MOST_LEVELS), RESAMPLES))
    else:
        block, weights = _cluster_weights(units)
    sums = np.array([np.bincount(block, term) for term in (np.ones_like(x), x, y, x * x, y * y, x * y)])
    low, high = np.nanquantile(_pearson(sums @ weights), _TAILS)
    margin = np.tanh(NORMAL_QUANTILE / np.sqrt(len(x) - 3))
    # Fisher's tanh(atanh(r) ± z / √(n - 3)), by the sum rule, which also holds at r = ±1.
    fisher_low, fisher_high = (value - margin) / (1 - value * margin), (value + margin) / (1 + value * margin)
    return Estimate(value, float(min(low, fisher_low)), float(max(high, fisher_high)))
