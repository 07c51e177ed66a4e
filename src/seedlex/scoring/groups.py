"""From figures for each text to a row per group, with 95% intervals."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
import polars as pl

from seedlex.runtime.arrays import Doubles, Flags, Integers
from seedlex.scoring.intervals import CONFIDENCE_LEVEL, NORMAL_QUANTILE, wilson_interval
from seedlex.scoring.scores import RATE_WORDS, Figure, Range, logit, logit_error
from seedlex.tables.groups import GroupSpellings, group_keys
from seedlex.tables.headers import free_name

_TAIL = (1 - CONFIDENCE_LEVEL) / 2
_GROUP, _CLUSTER = "group", "cluster"


class Observed(NamedTuple):
    """A batch of texts: their group columns, their figures, and which of them are missing."""

    groups: pl.DataFrame
    figures: Sequence[Figure]
    missing: Flags
    clusters: pl.Series | None = None
    """Texts with the same value are not independent."""


class _Sums(NamedTuple):
    keys: pl.DataFrame
    values: Doubles  # a row for each sum, and a column for each row of the keys

    def merged(self) -> "_Sums":
        """With the columns of equal keys added up."""
        if self.keys.is_empty():
            return self
        grouped = self.keys.with_row_index("row").group_by(self.keys.columns, maintain_order=True).agg("row")
        members = grouped.drop_in_place("row")
        sizes = members.list.len().to_numpy().astype(np.int64)
        return _Sums(grouped, np.add.reduceat(self.values[:, members.explode().to_numpy()], sizes.cumsum() - sizes, 1))


def _added_up(batches: Iterable[_Sums]) -> _Sums:
    def joined(parts: list[_Sums]) -> _Sums:
        return _Sums(pl.concat(part.keys for part in parts), np.hstack([part.values for part in parts])).merged()

    parts: list[_Sums] = []
    for batch in batches:
        parts.append(batch.merged())
        # Merging only when the new keys outnumber the old keeps the time linear, however many there are.
        if sum(len(part.keys) for part in parts[1:]) >= len(parts[0].keys):
            parts = [joined(parts)]
    return joined(parts)


def _quotients(batch: Observed, pool: bool, spellings: Sequence[GroupSpellings]) -> _Sums:
    """For each text: 1, its words, each figure's part, and each figure's whole. A missing text has only zeros."""
    ones = np.ones(len(batch.missing))
    words = next((figure.part for figure in batch.figures if figure.name == "words"), ones)
    parts = [figure.part if pool else figure.values() for figure in batch.figures]
    wholes = [figure.whole if pool and figure.whole is not None else ones for figure in batch.figures]
    groups = pl.DataFrame([own.unified(column) for own, column in zip(spellings, batch.groups, strict=True)])
    keys = pl.DataFrame({_GROUP: groups.to_struct()})
    if batch.clusters is not None:
        keys = keys.with_columns(group_keys(batch.clusters).alias(_CLUSTER))
    return _Sums(keys, np.where(batch.missing, 0.0, np.array([ones, words, *parts, *wholes], float)))


def _moments(units: _Sums) -> _Sums:
    """What an interval needs of independent units, be they texts or clusters."""
    texts, words = units.values[:2]
    part, whole = np.split(units.values[2:], 2)
    rows = [texts.clip(max=1), texts, words, part, whole, part * part, part * whole, whole * whole]
    return _Sums(units.keys.select(_GROUP), np.vstack(rows))


class _Estimate(NamedTuple):
    """One figure of each group."""

    part: Doubles
    whole: Doubles
    value: Doubles
    error: Doubles
    multiple: Doubles  # of the error, in Student's interval


def _estimate(part: Doubles, whole: Doubles, part_squares: Doubles, products: Doubles, squares: Doubles) -> _Estimate:
    """A quotient of sums, with its linearised standard error. Where every whole is 1, it is a plain mean."""
    from scipy.special import stdtrit

    value = part / whole
    residuals = (part_squares - 2 * value * products + value**2 * squares).clip(0)
    # Kish's effective number: a few large units among small ones say less than their number suggests.
    units = whole**2 / squares
    freedom = np.where(np.isclose(units, 1), np.nan, np.maximum(units - 1, 1))
    error = np.sqrt(residuals * (freedom + 1) / freedom) / whole
    return _Estimate(part, whole, value, error, stdtrit(freedom, 1 - _TAIL))


def _interval(estimate: _Estimate, extent: Range, one_match: Doubles, texts: Doubles) -> tuple[Doubles, Doubles]:
    """`one_match` is what a single match would add to a group that has none."""
    from scipy.special import gammaincinv

    value, margin = estimate.value, estimate.multiple * estimate.error
    variance = (margin / NORMAL_QUANTILE) ** 2  # widened for few units, as Student's interval is
    if extent is Range.FROM_ZERO:
        # Poisson's exact interval, for as many matches as would vary this much.
        step = np.where(value > 0, variance / value, one_match)
        low, high = step * gammaincinv(value / step, _TAIL), step * gammaincinv(value / step + 1, 1 - _TAIL)
        low = np.where(value > 0, low, 0)
    elif extent is Range.SHARE:
        # The effective sample size: as many trials as would vary this much (Korn and Graubard 1998).
        trials = np.where((value > 0) & (value < 1), value * (1 - value) / variance, texts)
        low, high = wilson_interval(value, trials)
    else:
        return value - margin, value + margin
    is_constant = (variance == 0) & (value > 0) & ((extent is Range.FROM_ZERO) | (value < 1))
    low, high = np.where(is_constant, value, low), np.where(is_constant, value, high)
    return np.where(np.isnan(margin), np.nan, low), np.where(np.isnan(margin), np.nan, high)


def _pooled_logit(ratio: _Estimate) -> _Estimate:
    """The logit of a group's totals. Its error is at least that of matches that are all independent."""
    least, between_units = logit_error(ratio.part, ratio.whole), ratio.error / ratio.value
    multiple = np.where(np.isnan(between_units), NORMAL_QUANTILE, ratio.multiple)
    return ratio._replace(value=logit(ratio.part, ratio.whole), error=np.fmax(least, between_units), multiple=multiple)


def natural_order(columns: Sequence[str]) -> list[pl.Expr]:
    """Sort keys by which numbers that a CSV delivered as text still sort as numbers."""
    cells = [pl.selectors.by_name(name).as_expr() for name in columns]
    return [key for cell in cells for key in (cell.cast(pl.Float64, strict=False), cell)]


def _order(keys: pl.DataFrame) -> Integers:
    sortable = keys.with_columns(pl.selectors.list().as_expr().cast(pl.List(pl.String)).list.join(", "))
    return sortable.select(pl.arg_sort_by(natural_order(keys.columns), nulls_last=True)).to_series().to_numpy()


def _in_order(total: _Sums) -> _Sums:
    keys = total.keys[_GROUP].struct.unnest()
    rows = _order(keys)
    return _Sums(keys[rows], total.values[:, rows])


def numbered_groups(columns: pl.DataFrame, texts: int) -> tuple[pl.DataFrame, Integers]:
    """The groups as `group_rows` names and orders them, and each text's place among them. No column is one group."""
    if not columns.width:
        return pl.DataFrame(), np.zeros(texts, np.int64)
    groups = pl.DataFrame([GroupSpellings().unified(column) for column in columns]).to_struct(_GROUP).to_frame()
    members = groups.with_row_index("row").group_by(_GROUP).agg("row")
    members = members[_order(members[_GROUP].struct.unnest())].with_row_index("number")
    numbers = members.select("number", "row").explode("row").sort("row")["number"]
    return members[_GROUP].struct.unnest(), numbers.to_numpy().astype(np.int64)


def cluster_numbers(clusters: Sequence[object] | pl.Series | None) -> Integers | None:
    """A number for each text's cluster. The blank ones make one."""
    if clusters is None:
        return None
    return group_keys(pl.Series(clusters)).rank("dense").fill_null(0).to_numpy().astype(np.int64)


def design_effects(values: Doubles, groups: Integers, clusters: Integers) -> Doubles:
    """By group, how many times its clusters widen the variance of a mean: 1 or more, and NaN for a single cluster."""

    def margins(units: Integers) -> Doubles:
        _, firsts, unit = np.unique(units * (groups.max() + 1) + groups, return_index=True, return_inverse=True)
        part, whole = np.bincount(unit, values), np.bincount(unit).astype(float)
        terms = part, whole, part * part, part * whole, whole * whole
        estimate = _estimate(*(np.bincount(groups[firsts], term).astype(float) for term in terms))
        return estimate.multiple * estimate.error

    with np.errstate(divide="ignore", invalid="ignore"):
        clustered, plain = margins(clusters), margins(np.arange(len(values)))
        return np.where(np.isnan(clustered), np.nan, np.fmax((clustered / plain) ** 2, 1))


def group_columns(table: pl.DataFrame) -> list[str]:
    """Those of a table of groups that name them. They stand before `texts`."""
    counts = [place for place, name in enumerate(table.columns) if name.rstrip("_") == "texts" and place > 0]
    return table.columns[: counts[0]] if counts else []


def measures_of(table: pl.DataFrame) -> dict[str, list[pl.Series]]:
    """Each measure's value, low and high. They go by place, since a measure named like a group column is renamed."""
    columns = table.get_columns()
    return {
        low.name.rstrip("_").removesuffix("_low"): [value, low, high]
        for value, low, high in zip(columns, columns[1:], columns[2:], strict=False)
        if low.name.rstrip("_").endswith("_low") and high.name.rstrip("_").endswith("_high")
    }


def group_rows(batches: Iterable[Observed], *, pool: bool = False, clusters_are_whole: bool = False) -> pl.DataFrame:
    """Each group's figures: the mean of its texts' or, with `pool`, that of all its words taken together.

    Say `clusters_are_whole` if none spans two batches, and they need not be held in memory.
    """
    remaining = iter(batches)
    first = next(remaining)  # there is always a batch
    spellings = [GroupSpellings() for _ in first.groups.columns]
    units: Iterator[_Sums] = (_quotients(batch, pool, spellings) for batch in chain([first], remaining))
    if first.clusters is not None:
        units = map(_Sums.merged, units) if clusters_are_whole else iter([_added_up(units)])
    total = _in_order(_added_up(map(_moments, units)))
    clusters, texts, words = total.values[:3]
    columns = {column.name: column for column in total.keys}

    def add(name: str, values: Doubles, dtype: type[pl.DataType] = pl.Float64) -> None:
        columns[free_name(name, columns, "_")] = pl.Series(values).fill_nan(None).cast(dtype)

    add("texts", texts, pl.Int64)
    if first.clusters is not None:
        add("clusters", clusters, pl.Int64)
    for place, figure in enumerate(first.figures):
        with np.errstate(divide="ignore", invalid="ignore"):
            estimate = _estimate(*total.values[3 + place :: len(first.figures)])
            if pool and figure.range is Range.LOG_RATIO:
                estimate = _pooled_logit(estimate)
            one_match = 1 / texts if figure.whole is None else RATE_WORDS / np.where(words > 0, words, np.nan)
            low, high = _interval(estimate, figure.range, one_match, texts)
        add(figure.name, estimate.value)
        add(f"{figure.name}_low", low)
        add(f"{figure.name}_high", high)
        if figure.error is not None:
            add(f"{figure.name}_se", estimate.error)
    return pl.DataFrame(columns)


def summarise(batches: Iterable[tuple[pl.DataFrame, pl.DataFrame]]) -> pl.DataFrame:
    """From batches of group columns and columns of shares, blank for a missing text: each group's mean shares."""

    def observed(groups: pl.DataFrame, shares: pl.DataFrame) -> Observed:
        values = shares.to_numpy().astype(float)
        figures = [Figure(name, Range.SHARE, share) for name, share in zip(shares.columns, values.T, strict=True)]
        return Observed(groups, figures, np.isnan(values).any(axis=1))

    return group_rows(observed(*batch) for batch in batches)
