"""Scores by group, or over time, as a chart."""

from collections.abc import Sequence
from itertools import dropwhile

import polars as pl

from seedlex.errors import InputError, first_few, warn
from seedlex.reports.charts import MOST_PANELS, Chart
from seedlex.scoring.gaps import MINUS
from seedlex.scoring.groups import group_columns, measures_of
from seedlex.text.batches import as_list

MOST_GROUPS = 60  # named along an axis
MOST_SERIES = 10  # told apart by colour and dash
_FEWEST_ON_A_LINE = 3  # two numbers are more likely codes than times
_NO_MEASURES = ("words", "coverage", "targets")
_SCALE_TITLES = {"mean": "Mean weight of matches", "per-word": "Net weight per word", "logit": "Logit of the two poles"}


def _as_times(column: pl.Series) -> pl.Series | None:
    """Numbers, dates or months such as 2024-05, even if a CSV delivered them as text."""
    if column.drop_nulls().n_unique() < _FEWEST_ON_A_LINE:
        return None
    if column.dtype.is_numeric() or column.dtype in (pl.Date, pl.Datetime):
        return column
    text = column.cast(pl.String).str.strip_chars().replace("", None)
    days = text.str.replace(r"^(\d{4}-\d\d)$", "$1-01").str.head(len("2024-05-01"))
    readings = (
        text.cast(pl.Int64, strict=False),
        text.cast(pl.Float64, strict=False),
        days.str.to_date("%F", strict=False),
    )
    return next((reading for reading in readings if reading.count() == text.count()), None)


def _chosen(offered: list[str], wanted: str | Sequence[str] | None) -> list[str]:
    if wanted is not None:
        if unknown := [name for name in as_list(wanted) if name not in offered]:
            raise InputError(f"There is no measure {unknown[0]!r}. Choose from: {', '.join(first_few(offered))}.")
        return as_list(wanted)
    measures = [name for name in offered if name not in _NO_MEASURES] or offered
    if len(measures) > MOST_PANELS:
        warn(f"The chart shows the last {MOST_PANELS} of {len(measures):,} measures. The table has them all.")
    return measures[-MOST_PANELS:]  # the dimensions stand last


def _joined(columns: Sequence[str]) -> pl.Expr:
    return pl.concat_str(
        [pl.selectors.by_name(name).as_expr().cast(pl.String).fill_null("(blank)") for name in columns], separator=", "
    )


def group_chart(
    table: pl.DataFrame,
    measures: str | Sequence[str] | None = None,
    *,
    rate: bool = False,
    scale: str = "mean",
) -> Chart:
    """Draw the result of `score(by=...)` or `classify(by=...)` with its intervals, a panel for each measure.

    A group column of numbers or dates gives lines, one for each value of the other columns. Otherwise each group is a
    point. `rate` and `scale` say how the table was made, for the axes' titles.
    """
    if not (by := group_columns(table)):
        raise InputError("A chart shows groups. Give it the table that score or classify makes with by=.")
    names = _chosen(list(measures_of(table)), measures)
    table = table.with_columns(pl.selectors.list().cast(pl.List(pl.String)).list.join("; "))
    timelines = [times for name in by if (times := _as_times(table[name])) is not None]
    if timelines:
        times = max(timelines, key=pl.Series.n_unique)
        axis, others = times.name, [name for name in by if name != times.name]
        group = pl.selectors.by_name(axis).as_expr()
        table = table.with_columns(times).filter(group.is_not_null()).sort(group, maintain_order=True)
    else:
        axis, others = by[0], by[1:]
        group = _joined([axis])
        if table[axis].n_unique() > MOST_GROUPS:
            raise InputError(f"A chart names at most {MOST_GROUPS} groups, and {axis} has {table[axis].n_unique():,}.")
    if others and (count := table.select(_joined(others)).n_unique()) > MOST_SERIES:
        raise InputError(f"A chart tells at most {MOST_SERIES} series apart, and {', '.join(others)} has {count:,}.")
    figures = measures_of(table)
    dimensions = list(dropwhile(lambda name: name != "coverage", figures))[1:]
    are_shares = "words" not in figures or "coverage" not in figures
    units = dict.fromkeys(names, "Corrected share" if "coded" in table.columns and "coded" not in figures else "Share")
    if not are_shares:
        units = dict.fromkeys(names, "Matches per 100 words" if rate else "Matches per text")
        units |= {"words": "Words per text", "coverage": "Share of words"}
        units |= dict.fromkeys(dimensions, _SCALE_TITLES[scale])
    baseline = (
        table[MINUS].head(1).str.join().item() if table.schema.get(MINUS) == pl.String and MINUS not in by else ""
    )
    if baseline:
        units = {name: f"{unit}, minus {by[0]} {baseline}" for name, unit in units.items()}
    keys = {"group": group} | ({"series": _joined(others)} if others else {})
    rows = pl.concat(
        table.select(
            measure=pl.lit(name),
            **keys,
            **{end: column.alias(end) for end, column in zip(("value", "low", "high"), figures[name], strict=True)},
            unit=pl.lit(units[name]),
        )
        for name in names
    )
    return Chart(
        "lines" if timelines else "points",
        rows,
        x="group" if timelines else "value",
        y="value" if timelines else "group",
        low="low",
        high="high",
        series="series" if others else None,
        panel="measure",
        unit="unit",
        x_title=axis if timelines else "",
        percent=are_shares,
        zero_line=bool(baseline),
    )
