"""Findings as a page, and as text for a terminal."""

from collections.abc import Iterable, Mapping

import polars as pl

from seedlex.auditing.applied_lexicon import MEASURE, Finding
from seedlex.auditing.shifts import UNITS, gaps
from seedlex.errors import first_few
from seedlex.reports.charts import BAD, BLUE, GREY, ORANGE, Chart
from seedlex.reports.pages import cell, render_page
from seedlex.tables.display import one_line, table_text

PAGE_ROWS = 300
TEXT_ROWS = 10
SHIFT_CHARTS = 12  # for the largest gaps; each takes time to draw and room on the page
_CHART_ROWS = 25
_CHART_WORDS = 12
_TEXT_WORDS = 6  # in one cell
_FORMS_CAUGHT = 12  # in one cell
_TEXT_CONTEXT = 40  # characters on each side of a quoted match
# What it means in each of these findings that a word is `commoner_in` one side.
_COMMONER = {"word-shift": "commoner in", "lexicon-shift": "counted more by"}
# The two columns that mean one side each, and how their headings begin.
_SIDE_COLUMNS = {
    "word-shift": ("in", ("first", "second")),
    "lexicon-shift": ("with", ("first", "second")),
    "pairs": ("in", ("measure", "measure_other")),
    "score-change": ("mean with", ("mean", "mean_other")),
    "differences": ("weight in", ("weight", "weight_other")),
}

Sides = Mapping[str, tuple[str, str]]
"""The two groups or lexicons that a finding compares, by its code."""


def _shift_chart(rows: pl.DataFrame, sides: tuple[str, str], commoner: str) -> Chart:
    kind, measure = rows.select(MEASURE).row(0)
    first, second = rows.select("first", "second").sum().row(0)
    word = pl.col("word")
    if kind == "dimension":
        pole = pl.when(pl.col("first") + pl.col("second") < 0).then(pl.lit("−")).otherwise(pl.lit("+"))
        word = pl.format("{} ({})", word, pole)
    as_common = "as often in both"
    series = pl.format("{} {}", pl.lit(commoner), "commoner_in").fill_null(as_common)
    shown = rows.filter(pl.col("shift") != 0).head(_CHART_WORDS).with_columns(word=word, commoner_in=series)
    return Chart(
        "bars",
        shown,
        x="shift",
        y="word",
        series="commoner_in",
        colours={f"{commoner} {sides[0]}": ORANGE, f"{commoner} {sides[1]}": BLUE, as_common: GREY},
        title=f"{measure}\n{sides[0]}: {first:,.3f}, {sides[1]}: {second:,.3f}",
        x_title=f"Part in the gap ({UNITS[kind]})",
    )


def _charts(finding: Finding, sides: Sides) -> list[Chart]:
    table = finding.table
    if table.is_empty():
        return []
    if finding.code in _COMMONER:
        largest = table.join(gaps(table).head(SHIFT_CHARTS), on=MEASURE, how="semi", maintain_order="left")
        measures = largest.partition_by(*MEASURE, maintain_order=True)
        return [_shift_chart(rows, sides[finding.code], _COMMONER[finding.code]) for rows in measures]
    if finding.code == "coverage":
        rows = table.sort("text_share", descending=True, maintain_order=True).head(_CHART_ROWS)
        return [Chart("bars", rows, x="text_share", y="category", percent=True, title="Texts that a category reaches")]
    if finding.code == "dominant":
        rows = table.filter(pl.col("category").is_first_distinct()).head(_CHART_ROWS).drop("examples")
        rows = rows.with_columns(
            entry=pl.format("{}: {}", "category", "term"),
            dominates=pl.when("dominates").then(pl.lit("dominates")).otherwise(pl.lit("does not dominate")),
        )
        colours = {"dominates": BAD, "does not dominate": BLUE}
        title = "The leading entry's share of its category"
        return [
            Chart("bars", rows, x="share", y="entry", series="dominates", colours=colours, percent=True, title=title)
        ]
    return []


def _caught(table: pl.DataFrame) -> pl.DataFrame:
    """A row per wildcard."""
    catches = pl.format("{} ({})", "form", "count").head(_FORMS_CAUGHT).str.join(", ")
    return table.group_by("term", "category", maintain_order=True).agg(
        matches=pl.sum("count"), words=pl.len(), catches=catches
    )


def _listed(table: pl.DataFrame, most: int) -> pl.DataFrame:
    """A row per category, with its terms in one cell."""
    lists = table.group_by("category", maintain_order=True).agg("term", number=pl.len())
    terms = [", ".join(first_few(own, limit=most)) for own in lists["term"].to_list()]
    return lists.drop("term").with_columns(terms=pl.Series(terms, dtype=pl.String))


def _readable(finding: Finding, sides: Sides, most: int) -> pl.DataFrame:
    """A finding's table, condensed for reading, with at most `most` words in a list."""
    table = finding.table
    if finding.code in _COMMONER:
        table = gaps(table).with_columns(pl.selectors.float().round(3).cast(pl.Decimal(scale=3)))
    elif finding.code == "wildcards":
        table = _caught(table)
    elif finding.code == "never-fires":
        table = _listed(table, most)
    if finding.code in _SIDE_COLUMNS:
        prefix, columns = _SIDE_COLUMNS[finding.code]
        table = table.rename(
            {name: f"{prefix} {side}" for name, side in zip(columns, sides[finding.code], strict=True)}
        )
    if finding.code == "differences" and "weight differs" not in table["change"]:
        table = table.drop(pl.selectors.starts_with("weight"))
    if "kind" in table.columns:
        table = table.drop("kind") if "dimension" not in table["kind"] else table.select(pl.exclude("kind"), "kind")
    return table


def as_page(
    title: str, inputs: Mapping[str, str], findings: Iterable[Finding], sides: Sides, definitions: Mapping[str, str]
) -> str:
    codebook = pl.DataFrame({"category": list(definitions), "definition": list(definitions.values())})
    sections = [(finding, _charts(finding, sides), _readable(finding, sides, PAGE_ROWS)) for finding in findings]
    return render_page(
        "audit.html", title=title, inputs=inputs, sections=sections, sides=sides, codebook=codebook, most_rows=PAGE_ROWS
    )


def _text_table(finding: Finding, sides: Sides) -> pl.DataFrame:
    table = _readable(finding, sides, _TEXT_WORDS)
    if finding.code == "dominant":
        table = table.filter(pl.col("dominates") | pl.col("category").is_first_distinct()).drop("dominates", "forms")
    if finding.code == "missing":
        table = table.sort(pl.int_range(pl.len()).over("category"), maintain_order=True)  # each category's first
    if "examples" in table.columns:
        example = pl.col("examples").list.first().struct
        before, after = example["before"].str.tail(_TEXT_CONTEXT), example["after"].str.head(_TEXT_CONTEXT)
        table = table.with_columns(example=pl.format("{}[{}]{}", before, example["match"], after)).drop("examples")
    return table


def as_text(findings: Iterable[Finding], sides: Sides) -> str:
    lines = []
    for finding in findings:
        rows = _text_table(finding, sides)
        shown = rows if finding.code in ("coverage", "pairs") else rows.head(TEXT_ROWS)
        lines += [f"{finding.title.upper()} [{finding.code}]", one_line(finding.summary)]
        if len(rows):
            lines += ["", table_text(shown, cell=cell), *first_few([], total=len(rows) - len(shown))]
        if finding.advice:
            lines += ["", f"Next: {one_line(finding.advice)}"]
        lines.append("")
    return "\n".join(lines).rstrip()
