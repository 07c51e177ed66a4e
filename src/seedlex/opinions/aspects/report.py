"""The report, and its page: specific complaints first, then groups, aspects and quotes."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

import polars as pl

from seedlex.opinions.aspects.columns import MONTH
from seedlex.opinions.aspects.lexicons import AspectLexicons
from seedlex.opinions.aspects.quotes import CANDIDATES, KEYS
from seedlex.opinions.aspects.words import MISSING
from seedlex.reports.charts import BAD, BLUE, GOOD, GREY, ORANGE, Chart
from seedlex.reports.pages import framed, is_page, render_page, save_page
from seedlex.scoring.intervals import wilson_interval
from seedlex.tables import write_table

LEADING_COMPLAINTS = 20
LEADING_WITHOUT_ASPECT = 8  # of those
VAGUE_COMPLAINTS = 6
CHARTED = 15  # rows of a chart
ASPECTS_ON_PAGE = 40
COMPLAINTS_PER_ASPECT = 3  # that are quoted besides its leading ones
LEAST_SHARE = 0.001  # of all reviews, for one of those; rarer ones are often misreadings
ESSENTIAL_SHARE = 0.6  # of the reviews, for an aspect that is always there
ESSENTIAL_REVIEWS = 100
COMPARED_COMPLAINTS = 4
GROUPS_ON_PAGE = 24  # the largest; months are all charted
COMPLAINTS_PER_GROUP = 3
_VIEWS = {"negative": BAD, "mixed": BLUE, "positive": GOOD, "no opinion found": GREY}

_aspect, _complaint = pl.col("aspect"), pl.col("complaint")
_is_alone = _aspect.is_null() | (_aspect == _complaint)
_title = pl.when(_is_alone).then(_complaint).otherwise(pl.format("{}: {}", _aspect, _complaint)).alias("title")


@dataclass(frozen=True)
class AspectReport:
    """What `aspects` found. A notebook shows it as a page."""

    table: pl.DataFrame
    """A row per aspect, the most mentioned first."""
    complaints: pl.DataFrame
    """A row per complaint, such as room and small, the commonest first. One that names no aspect has a null."""
    quotes: pl.DataFrame
    """`aspect, sign, doc, before, text, after, complaint, id, rating, sure, opinion_start, opinion_end`"""
    texts: int
    lexicons: AspectLexicons
    """`aspects` and `opinions`, as they were given or learned."""
    groups: pl.DataFrame | None
    """With `by`: each group's number of `texts`."""
    table_by: pl.DataFrame | None
    """With `by`: the figures of `table` for each group."""
    complaints_by: pl.DataFrame | None
    """With `by`: those of `complaints`."""
    inputs: Mapping[str, str]
    """What the page calls the corpus and the lexicons."""

    def to_html(self) -> str:
        """A self-contained page with charts."""
        return render(self)

    def save(self, path: str | Path) -> None:
        """Write the page (.html), or else the table: `table_by` if there is one."""
        if is_page(path):
            save_page(self.to_html(), path)
        else:
            write_table(self.table if self.table_by is None else self.table_by, Path(path))

    def _repr_html_(self) -> str:
        return framed(self.to_html())


def _pieces(quote: dict[str, Any]) -> list[tuple[str, str]]:
    """A quote's text in parts, each with its role: "aspect", "opinion" or none."""
    text, start = quote["before"] + quote["text"] + quote["after"], len(quote["before"])
    spans = {"opinion": (quote["opinion_start"], quote["opinion_end"]), "aspect": (start, start + len(quote["text"]))}
    cuts = sorted({0, len(text), *(min(max(cut, 0), len(text)) for span in spans.values() for cut in span)})
    return [
        (text[low:high], next((role for role, (first, end) in spans.items() if first <= low < end), ""))
        for low, high in pairwise(cuts)
    ]


def _shown_complaints(report: AspectReport, aspects: pl.Series) -> pl.DataFrame:
    """The complaints on the page, each with its `title`, its `number`, and whether it `leads`."""
    # Of many uses, some would be sure if the complaint were real.
    is_borne_out = pl.col("specific") & (pl.col("sure") | (pl.col("reviews") < CANDIDATES))
    may_lead = is_borne_out & (_aspect.is_not_null() | (_aspect.is_null().cum_sum() <= LEADING_WITHOUT_ASPECT))
    leads = may_lead & (may_lead.cum_sum() <= LEADING_COMPLAINTS)
    may_show = pl.col("sure") & (pl.col("share") >= LEAST_SHARE)
    is_first = may_show & (may_show.cum_sum().over("aspect") <= COMPLAINTS_PER_ASPECT)
    is_shown = leads | (is_first & (_aspect.is_null() | _aspect.is_in(aspects.implode())))
    sure = report.quotes.group_by(KEYS).agg(pl.col("sure").any())
    complaints = report.complaints.join(sure, KEYS, "left", nulls_equal=True, maintain_order="left")
    complaints = complaints.with_columns(pl.col("sure").fill_null(False))
    # Where most reviews mention the room, "no room" goes on with "safe" or "available".
    essentials = report.table.filter(pl.col("share") > ESSENTIAL_SHARE, pl.col("reviews") >= ESSENTIAL_REVIEWS)[
        "aspect"
    ]
    complaints = complaints.filter(~((_complaint == MISSING) & _aspect.is_in(essentials.implode()).fill_null(False)))
    return complaints.with_columns(_title, leads=leads).filter(is_shown).with_row_index("number", 1)


def _complaint_charts(leading: pl.DataFrame) -> list[Chart]:
    rows = leading.head(CHARTED)
    counts = rows.select(complaint="title", reviews="reviews")
    charts = [Chart("bars", counts, x="reviews", y="complaint", title="Reviews that make it", colour=BAD)]
    if "cost" in rows.columns:
        costs, axis = rows.select(complaint="title", cost="cost"), "Rating below other reviews"
        charts.append(Chart("bars", costs, x="cost", y="complaint", title="What it costs", x_title=axis, colour=ORANGE))
    return charts


def _aspect_chart(table: pl.DataFrame) -> Chart:
    rows = table.head(CHARTED).drop("reviews").rename({"no_opinion": "no opinion found"})
    views = rows.unpivot(list(_VIEWS), index="aspect", variable_name="seen", value_name="reviews")
    title = "Reviews that mention each aspect"
    return Chart("stacked bars", views, x="reviews", y="aspect", series="seen", title=title, colours=_VIEWS)


def _group_chart(groups: pl.DataFrame, made: pl.DataFrame, leading: pl.DataFrame) -> Chart:
    """The share of each group's reviews that make the leading complaints, with Wilson's 95% interval."""
    groups = groups.drop_nulls("group")
    are_months = groups.height > 1 and groups["group"].str.to_date("%Y-%m", strict=False).count() == groups.height
    are_months = are_months and groups["group"].str.contains(MONTH).all()
    rows = (
        leading.head(COMPARED_COMPLAINTS).select("title").join(groups if are_months else _largest(groups), how="cross")
    )
    rows = rows.join(made.select("group", "title", "reviews"), ["group", "title"], "left", maintain_order="left")
    rows = rows.with_columns(pl.col("reviews").fill_null(0))
    share = (rows["reviews"] / rows["texts"]).to_numpy()
    low, high = wilson_interval(share, rows["texts"].to_numpy())
    table = rows.select(
        complaint="title",
        group=pl.col("group").str.to_date("%Y-%m") if are_months else "group",
        share=share,
        low=low,
        high=high,
    )
    if are_months:
        return Chart("lines", table, x="group", y="share", low="low", high="high", panel="complaint", percent=True)
    limits = (0, table["high"].to_numpy().max())
    return Chart(
        "points", table, x="share", y="group", low="low", high="high", panel="complaint", percent=True, limits=limits
    )


def _largest(groups: pl.DataFrame) -> pl.DataFrame:
    return groups.filter(pl.col("texts").rank("ordinal", descending=True) <= GROUPS_ON_PAGE)


def _comparison(report: AspectReport, leading: pl.DataFrame) -> dict[str, Any] | None:
    if report.groups is None or report.complaints_by is None or leading.is_empty():
        return None
    by = report.groups.columns[0]
    groups = report.groups.rename({by: "group"})
    made = report.complaints_by.rename({by: "group"}).filter("specific").with_columns(_title)
    listed = pl.format("{} ({}%)", "title", (100 * pl.col("share")).round(1)).head(COMPLAINTS_PER_GROUP).str.join(", ")
    firsts = made.group_by("group").agg(listed.alias("complaints"))
    rows = _largest(groups).join(firsts, "group", "left", nulls_equal=True, maintain_order="left")
    chart = _group_chart(groups, made, leading) if groups["group"].count() else None
    return {"by": by, "rows": rows.to_dicts(), "size": groups.height, "chart": chart, "table": report.complaints_by}


def render(report: AspectReport) -> str:
    rows = report.table.head(ASPECTS_ON_PAGE)
    complaints = _shown_complaints(report, rows["aspect"])
    leading = complaints.filter("leads")
    quotes = report.quotes.filter(pl.col("sure") | (pl.col("sign") < 0)).rows_by_key(KEYS, named=True)
    # An aspect beyond the page's limit still has a section if it has a leading complaint.
    sections = pl.concat([rows, report.table.slice(rows.height).filter(_aspect.is_in(leading["aspect"].implode()))])
    return render_page(
        "aspects.html",
        inputs=report.inputs,
        report=report,
        rated="cost" in complaints.columns,
        leading=leading.to_dicts(),
        vague=complaints.filter(~pl.col("specific")).head(VAGUE_COMPLAINTS).to_dicts(),
        complaint_charts=_complaint_charts(leading) if leading.height else [],
        comparison=_comparison(report, leading),
        rows=sections.to_dicts(),
        aspect_chart=_aspect_chart(rows),
        complaints=complaints.rows_by_key("aspect", named=True),
        quotes=quotes,
        pieces=_pieces,
    )
