"""The report, and its page: problems first, then groups, and word pairs and aspects as the detail."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

import polars as pl

from seedlex.opinions.aspects.lexicons import AspectLexicons
from seedlex.opinions.aspects.quotes import CANDIDATES, KEYS
from seedlex.opinions.aspects.words import MISSING
from seedlex.opinions.problems.figures import compared
from seedlex.opinions.problems.page import comparison, cost_chart, problem_comparison
from seedlex.opinions.problems.report import ProblemReport
from seedlex.reports.charts import BAD, BLUE, GOOD, GREY, Chart
from seedlex.reports.pages import framed, is_page, render_page, save_page
from seedlex.tables import write_table

LEADING_COMPLAINTS = 20
VAGUE_COMPLAINTS = 6
CHARTED = 15  # rows of a chart
ASPECTS_ON_PAGE = 40
COMPLAINTS_PER_ASPECT = 3  # that are quoted besides its leading ones
LEAST_SHARE = 0.001  # of all reviews, for one of those; rarer ones are often misreadings
ESSENTIAL_SHARE = 0.6  # of the reviews, for an aspect that is always there
ESSENTIAL_REVIEWS = 100
COMPARED_COMPLAINTS = 100  # the commonest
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
    problems: ProblemReport | None = None
    """What the page leads with."""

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


def _with_doubts(report: AspectReport) -> pl.DataFrame:
    """The complaints, each with its `title`, whether it has a `sure` quote, and whether it is `doubted`."""
    sure = report.quotes.group_by(KEYS).agg(pl.col("sure").any())
    complaints = report.complaints.join(sure, KEYS, "left", nulls_equal=True, maintain_order="left")
    complaints = complaints.with_columns(_title, pl.col("sure").fill_null(False))
    # Of many uses, some would be sure if the complaint were real.
    is_unproven = ~pl.col("sure") & (pl.col("reviews") >= CANDIDATES)
    # Where most reviews mention the room, "no room" goes on with "safe" or "available".
    essentials = report.table.filter(pl.col("share") > ESSENTIAL_SHARE, pl.col("reviews") >= ESSENTIAL_REVIEWS)
    is_cut_short = (_complaint == MISSING) & _aspect.is_in(essentials["aspect"].implode()).fill_null(False)
    return complaints.with_columns(doubted=is_unproven | is_cut_short)


def _shown_complaints(complaints: pl.DataFrame, aspects: pl.Series) -> pl.DataFrame:
    """Those that the page quotes, each with its `number`, and whether it `leads`."""
    leads = pl.col("specific") & (pl.col("specific").cum_sum() <= LEADING_COMPLAINTS)
    may_show = pl.col("sure") & (pl.col("share") >= LEAST_SHARE)
    is_first = may_show & (may_show.cum_sum().over("aspect") <= COMPLAINTS_PER_ASPECT)
    is_shown = leads | (is_first & (_aspect.is_null() | _aspect.is_in(aspects.implode())))
    return complaints.filter(~pl.col("doubted")).with_columns(leads=leads).filter(is_shown).with_row_index("number", 1)


def _complaint_chart(leading: pl.DataFrame, texts: int) -> Chart:
    counts = leading.head(CHARTED).select(complaint="title", reviews="reviews")
    title = f"The commonest complaints in {texts:,} reviews"
    return Chart("bars", counts, x="reviews", y="complaint", title=title, x_title="Reviews", colour=BAD)


def _aspect_chart(table: pl.DataFrame) -> Chart:
    rows = table.head(CHARTED).drop("reviews").rename({"no_opinion": "no opinion found"})
    views = rows.unpivot(list(_VIEWS), index="aspect", variable_name="seen", value_name="reviews")
    title = "Reviews that mention each aspect"
    return Chart("stacked bars", views, x="reviews", y="aspect", series="seen", title=title, colours=_VIEWS)


def _complaint_comparison(report: AspectReport, complaints: pl.DataFrame) -> dict[str, Any] | None:
    if report.groups is None or report.complaints_by is None:
        return None
    by = report.groups.columns[0]
    names = complaints.filter("specific", ~pl.col("doubted")).head(COMPARED_COMPLAINTS).select(name="title")
    made = report.complaints_by.select(group=by, name=_title, reviews="reviews").group_by("group", "name").sum()
    counts = names.unique(maintain_order=True).join(made, "name", maintain_order="left")
    rows = compared(counts, report.groups.rename({by: "group"}))
    return comparison(names.unique(maintain_order=True).join(rows, "name", maintain_order="left_right"), by)


def render(report: AspectReport) -> str:
    rows, every = report.table.head(ASPECTS_ON_PAGE), _with_doubts(report)
    complaints = _shown_complaints(every, rows["aspect"])
    leading = complaints.filter("leads")
    quotes = report.quotes.filter(pl.col("sure") | (pl.col("sign") < 0)).rows_by_key(KEYS, named=True)
    # An aspect beyond the page's limit still has a section if it has a leading complaint.
    sections = pl.concat([rows, report.table.slice(rows.height).filter(_aspect.is_in(leading["aspect"].implode()))])
    problems = report.problems if report.problems and report.problems.table.height else None
    return render_page(
        "aspects.html",
        inputs=report.inputs,
        report=report,
        rated="cost" in complaints.columns,
        problems=problems,
        cost_chart=problems and cost_chart(problems),
        problem_comparison=problems and problem_comparison(problems),
        leading=leading.to_dicts(),
        doubted=every.filter("doubted", "specific", pl.col("reviews") >= (leading["reviews"].min() or 0)).to_dicts(),
        vague=complaints.filter(~pl.col("specific")).head(VAGUE_COMPLAINTS).to_dicts(),
        complaint_chart=_complaint_chart(leading, report.texts) if leading.height else None,
        complaint_comparison=_complaint_comparison(report, every),
        rows=sections.to_dicts(),
        aspect_chart=_aspect_chart(rows),
        complaints=complaints.rows_by_key("aspect", named=True),
        quotes=quotes,
        pieces=_pieces,
    )
