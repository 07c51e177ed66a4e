"""Shares that a coded random sample corrects for a classifier's errors.

A group's share is the mean prediction for its uncoded texts, plus the mean error of the predictions in its own sample:
prediction-powered inference (Angelopoulos et al. 2023), or design-based supervised learning (Egami et al. 2023).
"""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
import polars as pl

from seedlex.errors import InputError, argument, first_few
from seedlex.lexicon.python_objects import as_frame
from seedlex.runtime.arrays import Doubles, Flags, Integers
from seedlex.scoring.groups import cluster_numbers, design_effects, numbered_groups
from seedlex.scoring.intervals import CONFIDENCE_LEVEL, wilson_interval
from seedlex.tables.headers import free_name
from seedlex.text.copies import text_keys

Column: TypeAlias = Sequence[Any] | pl.Series | np.ndarray[Any, Any]
Columns: TypeAlias = Column | Mapping[str, Column] | pl.DataFrame

SUREST = 0.999  # of a chance, so that a plain yes or no has finite log odds
PRIOR = np.array([0.0, 1.0])  # the intercept and slope of Platt scaling: the chances are right as they are
PRIOR_PRECISION = np.array([0.1, 2.0])
NEWTON_STEPS = 20
PSEUDO_ERRORS = 1.0  # so that a few texts, all predicted right, are no certainty
TEXTS_TO_TRUST = 3.0  # with so many of a category in its sample, a group's own errors count as much as all groups'
_SUSPECT_GAP = 5.0  # standard errors; with a dozen categories, one random sample in 50,000 is refused
_SUSPECT_GAP_OF_CLUSTERS = 3.0  # as well, where there are any; few clusters cannot reach more
_CUTS = (0.25, 0.5, 0.75)  # texts that were picked as doubtful, flagged or sure are too often above one of these


def platt_scaled(chances: Doubles, codes: Doubles, sample: Integers) -> Doubles:
    """The chances, calibrated by a logistic regression of the sample's codes on their log odds."""
    from scipy.special import expit, logit

    log_odds = logit(chances.clip(1 - SUREST, SUREST))
    inputs, weights = np.column_stack([np.ones(len(sample)), log_odds[sample]]), PRIOR.copy()
    for _ in range(NEWTON_STEPS):
        fitted = expit(inputs @ weights)
        gradient = (codes[sample] - fitted) @ inputs - PRIOR_PRECISION * (weights - PRIOR)
        curvature = (inputs.T * fitted * (1 - fitted)) @ inputs + np.diag(PRIOR_PRECISION)
        step = np.linalg.solve(curvature, gradient)
        weights += step / max(np.abs(step).max(), 1)
    return np.asarray(expit(weights[0] + weights[1] * log_odds))


class SampleDesign:
    """Which texts of a corpus were drawn and coded, and how many uncoded ones each stands for.

    Args:
        is_drawn: the random sample.
        is_coded: also the texts whose codes are known, but say nothing of the classifier's errors.
        groups, clusters: numbers from 0.
        texts: what the copies of a text share. A code holds for all copies of its text.
        strata: numbers from 0 of parts of the groups that may have been sampled at rates of their own.
    """

    def __init__(
        self,
        is_drawn: Flags,
        is_coded: Flags,
        groups: Integers,
        clusters: Integers | None,
        texts: pl.Series | None,
        strata: Integers | None = None,
    ) -> None:
        self._strata = groups if strata is None else strata
        self._groups, self._clusters, self._is_coded = groups, clusters, is_coded
        self._size = int(groups.max(initial=0)) + 1
        self._texts = np.arange(len(groups)) if texts is None else texts.hash().rank("dense").to_numpy()
        self._is_unknown = np.bincount(self._texts, is_coded)[self._texts] == 0
        self._powers = np.log2(np.bincount(self._texts)[self._texts]).astype(np.int64)  # of two, in its copies
        # A text that was drawn stands once in the sample of each group that has a copy of it.
        _, firsts, in_group = np.unique(self._texts * self._size + groups, return_index=True, return_counts=True)
        self._sample = firsts[np.bincount(self._texts, is_drawn)[self._texts[firsts]] > 0]
        self._unknown_texts, self._unknown_copies = firsts[self._is_unknown[firsts]], in_group[self._is_unknown[firsts]]
        weights, own = self._stratum_weights(), groups[self._sample]
        self._weights = weights / np.bincount(own, weights, self._size)[own]
        self.texts, self.coded = self._totals(np.ones(len(groups))), self._sample_totals(np.ones(len(own)))
        self._unknown = self._totals(self._is_unknown)
        unknown_squares = np.bincount(groups[self._unknown_texts], self._unknown_copies**2.0, self._size)
        self._error_units = self._unknown**2 * self._sample_totals(self._weights**2) + unknown_squares
        self._is_estimable = (self._sample_totals(self._weights) > 0) | (self._unknown == 0)

    def _totals(self, values: Doubles | Flags) -> Doubles:
        return np.bincount(self._groups, values, self._size).astype(float)

    def _sample_totals(self, values: Doubles) -> Doubles:
        return np.bincount(self._groups[self._sample], values, self._size).astype(float)

    def _stratum_weights(self) -> Doubles:
        """Post-stratified, also by the number of copies. So it does not matter if rows or distinct texts were drawn."""
        drawn = np.unique(self._powers[self._sample])
        by_copies = (np.searchsorted(drawn, self._powers, "right") - 1).clip(0)
        weights = np.ones(len(self._sample))
        for strata in by_copies, self._strata:
            unknown, own = np.bincount(strata, self._is_unknown).clip(1), strata[self._sample]
            weights *= unknown[own] / np.bincount(own, weights)[own]
        return weights

    def shares(self, chances: Doubles, codes: Doubles) -> tuple[Doubles, Doubles, Doubles]:
        """Each group's share and the ends of its interval, which are NaN for a group without a sample."""
        coded_copies = np.bincount(self._texts, self._is_coded).clip(1)
        of_copies = np.bincount(self._texts, np.where(self._is_coded, codes, 0)) / coded_copies
        codes, sample = np.where(self._is_coded, codes, of_copies[self._texts]), self._sample
        predicted, own = platt_scaled(chances, codes, sample), self._groups[sample]
        errors = codes[sample] - predicted[sample]
        mean_errors = self._sample_totals(self._weights * errors)
        errors -= mean_errors[own]
        outcomes = np.where(self._is_unknown, predicted + mean_errors[self._groups], codes)
        with np.errstate(divide="ignore", invalid="ignore"):
            share = np.where(self._is_estimable, self._totals(outcomes) / self.texts, np.nan).clip(0, 1)
            # As many trials as would vary this much: for the uncoded texts, and for the corpus as a sample itself.
            trials = self.texts**2 / (self._unexplained(codes[sample], errors) * self._error_units + self.texts)
        if self._clusters is not None:
            outcomes[sample] += self._unknown[own] * self._weights * errors  # the pseudo-outcomes of Egami et al.
            trials /= design_effects(outcomes, self._groups, self._clusters)
        low, high = wilson_interval(share, trials)
        low = (share - np.hypot(share - low, self._largest_swing(1 - predicted))).clip(0)
        high = (share + np.hypot(high - share, self._largest_swing(predicted))).clip(max=1)
        # Predictions alone cannot show that a group has the category at all.
        is_seen = self._totals((codes > 0) & ~self._is_unknown) > 0
        return share, np.where(is_seen | np.isnan(low), low, 0), high

    def _largest_swing(self, chances: Doubles) -> Doubles:
        """What the copies of one uncoded text can add to each group, which is all or nothing, and no normal error."""
        own, swings = chances[self._unknown_texts], np.zeros(self._size)
        is_possible = own > (1 - CONFIDENCE_LEVEL) / 2
        np.maximum.at(swings, self._groups[self._unknown_texts], is_possible * (1 - own) * (self._unknown_copies - 1))
        return np.asarray(swings / self.texts.clip(1))

    def _unexplained(self, codes: Doubles, errors: Doubles) -> Doubles:
        """1 - R² in each group, shrunk towards that of all groups."""
        own = self._groups[self._sample]
        spread = self._sample_totals((codes - self._sample_totals(self._weights * codes)[own]) ** 2)
        left = self._sample_totals(errors**2)
        overall = (left.sum() + PSEUDO_ERRORS) / (spread.sum() + PSEUDO_ERRORS)
        return np.asarray((left + TEXTS_TO_TRUST * overall) / (spread + TEXTS_TO_TRUST))

    @cached_property
    def _peers(self) -> tuple[Integers, Integers]:
        """The sample and then the uncoded texts, with a number that each shares with those that it is compared to."""
        # Texts with many copies are drawn more often as rows, so each is compared with those that have about as many.
        texts = np.append(self._sample, self._unknown_texts)
        strata = self._powers[texts] * (self._strata.max() + 1) + self._strata[texts]
        return texts, np.unique(strata, return_inverse=True)[1]

    def looks_random(self, chances: Doubles) -> bool:
        """Whether the sample's chances are like those of the other texts of their strata."""
        from scipy.special import bdtr, bdtrc, ndtr

        sample, (texts, strata) = self._sample, self._peers
        for cut in _CUTS:
            is_above = chances[texts] >= cut
            usual = (np.bincount(strata, is_above) / np.bincount(strata))[strata[: len(sample)]]
            found, trials = int(is_above[: len(sample)].sum()), (len(sample), usual.mean())
            is_suspect = min(bdtr(found, *trials), bdtrc(found - 1, *trials)) < ndtr(-_SUSPECT_GAP)
            if is_suspect and self._clusters is not None:  # Whole clusters may have been drawn.
                gaps = np.bincount(self._clusters[sample], is_above[: len(sample)] - usual)
                is_suspect = abs(gaps.sum()) > _SUSPECT_GAP_OF_CLUSTERS * np.sqrt(gaps @ gaps)
            if is_suspect:
                return False
        return True

    def table(self, keys: pl.DataFrame, chances: pl.DataFrame, codes: pl.DataFrame) -> pl.DataFrame:
        """`keys` has a row for each group. The others have a column for each category, in the same order."""
        columns = {column.name: column for column in keys}
        for name, counts in ("texts", self.texts), ("coded", self.coded):
            columns[free_name(name, columns, "_")] = pl.Series(counts).cast(pl.Int64)
        for chance, code in zip(chances, codes, strict=True):
            figures = self.shares(chance.to_numpy(), code.cast(pl.Float64).to_numpy())
            for end, values in zip(("", "_low", "_high"), figures, strict=True):
                columns[free_name(chance.name + end, columns, "_")] = pl.Series(values).fill_nan(None)
        return pl.DataFrame(columns)


def _column(name: str, values: Any) -> pl.Series:
    """numpy and pandas keep True, False and None together only as objects."""
    if getattr(values, "dtype", None) == np.dtype(object):
        values = [None if value != value else value for value in values]  # NaN is a blank
    return pl.Series(name, values, strict=False).alias(name)


def _table(values: Columns, name: str, length: int | None = None) -> pl.DataFrame:
    if hasattr(values, "columns"):
        table = as_frame(values)
    elif isinstance(values, Mapping):
        table = pl.DataFrame([_column(str(key), own) for key, own in values.items()])
    elif getattr(values, "ndim", 1) == 1:
        table = _column(name, values).to_frame()
    else:
        raise InputError("Several columns need their names: give a table, or a dictionary of columns.")
    if length not in (None, len(table)):
        raise InputError(f"There are {length:,} chances and {len(table):,} values as {name}. Give one for each text.")
    return table


def _shares_of(table: pl.DataFrame, what: str) -> pl.DataFrame:
    numbers = table.cast(pl.Float64, strict=False)
    for given, own in zip(table, numbers, strict=True):
        if own.count() < given.count() or not own.fill_nan(None).is_between(0, 1).all():
            raise InputError(f"The {what} must be numbers from 0 to 1, or True and False.")
    return numbers.fill_nan(None)


def corrected_shares(
    chances: Columns,
    codes: Columns,
    *,
    groups: Columns | None = None,
    clusters: Column | None = None,
    texts: Column | None = None,
) -> pl.DataFrame:
    """The share of texts that coders would put in a category, from any classifier's chances and a coded random sample.

    The result has a row per group: `texts`, `coded`, and each category's share with `_low` and `_high`. A single
    column of chances gives `share`. The classifier must not have been trained on these codes.

    Args:
        chances: for each text, a chance or a yes or no. A table or dictionary has a column for each category.
        codes: likewise, the coders' yes or no, with None for a text outside the sample. Its columns are the categories.
        groups: each text's group, or a table of several such columns. Groups may be sampled at different rates.
        clusters: for each text, a value that it shares with those that it is not independent of, such as its speaker.
        texts: the texts themselves, if some are repeated.
    """
    given = _table(chances, "share")
    answers = _shares_of(_table(codes, "share", len(given)), "codes")
    if given.width == answers.width == 1:
        answers.columns = given.columns
    if missing := [name for name in answers.columns if name not in given.columns]:
        raise InputError(f"There are codes for {', '.join(first_few(missing))}, but no chances.")
    predictions = _shares_of(given[answers.columns], "chances")
    has_chance = predictions.select(pl.all_horizontal(pl.all().is_not_null())).to_series()

    def present(values: Columns, name: str) -> pl.DataFrame:
        return _table(values, name, len(given)).filter(has_chance)

    predictions, answers = predictions.filter(has_chance), answers.filter(has_chance)
    is_coded = answers.select(pl.all_horizontal(pl.all().is_not_null())).to_series().to_numpy()
    if not is_coded.any() or any(column.count() != is_coded.sum() for column in answers):
        raise InputError("The sample needs texts with a code for every category. Give None for all of the others.")
    keys, numbers = numbered_groups(pl.DataFrame() if groups is None else present(groups, "group"), len(answers))
    design = SampleDesign(
        is_coded,
        is_coded,
        numbers,
        None if clusters is None else cluster_numbers(present(clusters, "cluster").to_series()),
        None if texts is None else text_keys(present(texts, "text").to_series()),
    )
    if not all(design.looks_random(column.to_numpy()) for column in predictions):
        raise InputError(
            "The coded texts are no random sample: their chances are far from those of the other texts. If some texts "
            f"were drawn at a higher rate, give what sets them apart as {argument('groups')}."
        )
    return design.table(keys, predictions, answers)
