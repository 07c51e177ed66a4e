"""What a page shows of problems, and of the groups that any complaint sets apart."""

from typing import Any

import polars as pl

from seedlex.opinions.problems.report import ProblemReport
from seedlex.reports.charts import BAD, Chart
from seedlex.tables.dates import are_periods

CHARTED_NAMES = 4
CHARTED_GROUPS = 24  # the largest; periods are all charted
CHARTED_SIZE = 0.1  # of the median group; the share of a smaller one, such as a month just begun, would set the axis
SHOWN_GROUPS = 24  # of those that stand out
SHOWN_PER_GROUP = 8
_GAP = (pl.col("share") - pl.col("other_share")).abs()


def cost_chart(report: ProblemReport) -> Chart:
    is_rated = "stars_lost" in report.table.columns
    figure, axis = ("stars_lost", "Stars lost in all") if is_rated else ("reviews", "Reviews")
    title = f"{'What problems cost' if is_rated else 'The commonest problems'} in {report.texts:,} reviews"
    rows = report.table.select("problem", figure)
    return Chart("bars", rows, x=figure, y="problem", title=title, x_title=axis, colour=BAD)


def _from_zero(table: pl.DataFrame) -> tuple[float, float]:
    """So that chance ups and downs do not look like trends."""
    return 0, table["share_high"].to_numpy().max()


def _group_chart(rows: pl.DataFrame, by: str) -> Chart:
    """Of the names that differ most, or else of the first."""
    rows = rows.filter(pl.col("texts") >= CHARTED_SIZE * pl.median("texts"))
    clear_gap = _GAP.filter(pl.col("differs").is_not_null())
    gaps = rows.group_by("name", maintain_order=True).agg(gap=clear_gap.max().fill_null(0))
    names = gaps.sort("gap", descending=True, maintain_order=True).head(CHARTED_NAMES)
    rows = names.join(rows, "name", maintain_order="left_right")
    columns = [
        pl.format("{}, by {}", "name", pl.lit(by)).alias("complaint"),
        "group",
        "share",
        "share_low",
        "share_high",
    ]
    shared: dict[str, Any] = {"low": "share_low", "high": "share_high", "panel": "complaint", "percent": True}
    axis = "Reviews that complain of it"
    if are_periods(rows["group"]):
        first_days = (pl.col("group") + "-01-01").str.head(len("2024-01-01")).str.to_date("%F")
        table = rows.with_columns(first_days).select(columns)
        return Chart("lines", table, x="group", y="share", y_title=axis, limits=_from_zero(table), **shared)
    table = rows.filter(pl.col("texts").rank("ordinal", descending=True).over("name") <= CHARTED_GROUPS).select(columns)
    return Chart("points", table, x="share", y="group", x_title=axis, limits=_from_zero(table), **shared)


def comparison(rows: pl.DataFrame, by: str) -> dict[str, Any] | None:
    """From the rows of `compared`, perhaps with a `quote`: a chart, and for each group what stands out most.

    Of periods, those that come last are shown, with what fell too. What one group lacks shows as the others' excess.
    """
    if rows.is_empty():
        return None
    over_time = are_periods(rows["group"])
    clear = rows.filter(pl.col("differs").is_not_null() if over_time else pl.col("differs") == "higher")
    groups = clear.unique("group", maintain_order=True)
    groups = groups.reverse() if over_time else groups.sort("texts", descending=True, maintain_order=True)
    clear = clear.sort(_GAP, descending=True, maintain_order=True)
    by_group = clear.rows_by_key("group", named=True, include_key=True)
    return {
        "by": by,
        "over_time": over_time,
        "chart": _group_chart(rows, by),
        "groups": [by_group[group][:SHOWN_PER_GROUP] for group in groups["group"].head(SHOWN_GROUPS)],
        "differences": len(clear),
        "table": rows.rename({"group": by}) if by not in rows.columns else rows,
    }


def problem_comparison(report: ProblemReport) -> dict[str, Any] | None:
    if report.table_by is None:
        return None
    by = report.table_by.columns[0]
    rows = report.table_by.rename({by: "group", "problem": "name"}).sort("rank", maintain_order=True)
    shown = comparison(rows, by)
    return shown and shown | {"table": report.table_by}
