"""The charts of a validation."""

from collections.abc import Mapping
from dataclasses import replace

import polars as pl

from seedlex.reports.charts import BLUE, GREY, Chart
from seedlex.validation.setup import EvaluationSetup, ResultTables

_MOST_MEASURES = 30  # along an axis; the table beside the chart has them all
_MOST_SCATTERS = 12
_FEWEST_GROUPS = 4  # on a scatter


def _points(
    table: pl.DataFrame, figures: Mapping[str, str], title: str, *, ends: tuple[str, str] = ("low", "high")
) -> Chart:
    """A point for each measure and each of `figures`: a column, and its series' name, in which {} is the lexicon's.

    The first figure is in colour. With one lexicon the others are grey.
    """
    measure = table.columns[1]
    table = table.filter(
        pl.col(measure).is_in(table[measure].unique(maintain_order=True).head(_MOST_MEASURES).implode())
    )
    parts = []
    for name, series in figures.items():
        if name in table.columns:
            low, high = (f"{name}_{end}" if f"{name}_{end}" in table.columns else name for end in ends)
            parts.append(table.select(measure, series=pl.format(series, "lexicon"), value=name, low=low, high=high))
    rows = pl.concat(parts).drop_nulls("value")
    names = rows["series"].unique(maintain_order=True).to_list()
    colours = {names[0]: BLUE, names[1]: GREY} if len(names) == 2 and table["lexicon"].n_unique() == 1 else {}
    series_column = "series" if len(names) > 1 else None
    return Chart(
        "points", rows, x="value", y=measure, low="low", high="high", series=series_column, colours=colours, title=title
    )


def _up_to_one(chart: Chart) -> Chart:
    """On the whole scale, so that a small difference looks small."""
    return replace(chart, limits=(min([0, *chart.table["low"].drop_nulls()]), 1))


def _beside_seeds(table: pl.DataFrame, figure: str, title: str) -> Chart:
    return _points(table, {figure: "{}", f"seeds_{figure}": "seeds of {}"}, f"{title}, with its 95% interval")


def _agreement(setup: EvaluationSetup, table: pl.DataFrame) -> list[Chart]:
    if not setup.has_categories:
        return [_up_to_one(_beside_seeds(table, "pearson", "Pearson's r"))]
    titles = {"f1": "F1", "ap": "Average precision"}
    return [_up_to_one(_beside_seeds(table, figure, title)) for figure, title in titles.items()]


def _groups(setup: EvaluationSetup, means: pl.DataFrame) -> list[Chart]:
    is_share, has_several = setup.has_categories, len(setup.lexicons) > 1
    y_title = "Share of texts flagged" if is_share else "Mean score"
    if setup.compares_rates:
        y_title = "Matches per 100 words"
    return [
        Chart(
            "scatter",
            rows,
            x="coded",
            y="measured",
            series="lexicon" if has_several else None,
            names="group",
            title=f"{measure} by {setup.by}",
            x_title="Share of texts coded so" if is_share else "Mean code",
            y_title=y_title,
            percent=is_share and not setup.compares_rates,
        )
        for (measure,), rows in means.group_by("measure", maintain_order=True)
        if rows["group"].n_unique() >= _FEWEST_GROUPS
    ][:_MOST_SCATTERS]


def _robustness(setup: EvaluationSetup, table: pl.DataFrame) -> list[Chart]:
    if not table["r_halves"].count():
        return []
    figures = {"r_halves": "{}: scores", "chance_r_halves": "{}: chances"}
    title = "r between two halves of the seeds\nThe median, and down to the least"
    charts = [_up_to_one(_points(table, figures, title, ends=("least", "most")))]
    if setup.gap and table["gap"].count():
        title = f"{setup.gap[1].name} minus {setup.gap[0].name}\nWith the range over halves of the seeds"
        gaps = _points(table, {"gap": "{}"}, title, ends=("least", "most"))
        charts.append(replace(gaps, zero_line=True, x_title="Score, or matches per 100 words"))
    return charts


def main_chart(setup: EvaluationSetup, result: ResultTables) -> Chart:
    if setup.codes:
        return _agreement(setup, result.agreement)[0]
    reliability = _up_to_one(_points(result.robustness, {"split_half": "{}"}, "Split-half reliability"))
    return next(iter(_robustness(setup, result.robustness)), reliability)


def page_charts(setup: EvaluationSetup, result: ResultTables) -> dict[str, list[Chart]]:
    """By the section that they stand in."""
    charts = {"robustness": _robustness(setup, result.robustness)}
    if setup.codes:
        charts["agreement"] = _agreement(setup, result.agreement)
    if setup.codes and setup.by:
        charts["groups"] = _groups(setup, result.group_means)
    if setup.has_categories:
        corrected = "corrected" if setup.has_uncoded_texts else "coded"
        figures = {"share": f"{{}}: {corrected}", "flagged_share": "{}: flagged"}
        charts["shares"] = [replace(_points(result.agreement, figures, "Share of the texts"), percent=True)]
    return charts
