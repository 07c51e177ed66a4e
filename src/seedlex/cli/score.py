"""`seedlex score`"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from seedlex.cli import options as shared
from seedlex.errors import InputError

if TYPE_CHECKING:
    import polars as pl


def configure(parser: ArgumentParser) -> None:
    shared.add_matching(parser)
    parser.add_argument("--rate", action="store_true", help="give matches per 100 words in place of counts")
    parser.add_argument(
        "--count",
        choices=["matches", "words", "weights", "weighted-words"],
        default="matches",
        help="what a category adds up: its matches (default), their words (a phrase once per word, as in LIWC), "
        "their weights, or words times weight",
    )
    parser.add_argument(
        "--unit", choices=["text", "paragraph", "sentence"], default="text", help="what a row is (default: a text)"
    )
    parser.add_argument(
        "--level", metavar="N", type=shared.positive, help="add up the categories at this level of their hierarchy"
    )
    parser.add_argument(
        "--scale",
        choices=["mean", "per-word", "logit"],
        default="mean",
        help="a dimension is the mean weight of its matches (default), their sum per word, or the logit of its poles",
    )
    parser.add_argument("--near", metavar="TERMS", type=shared.names, help="score only the words around these terms")
    parser.add_argument("--window", metavar="N", type=shared.positive, help="so many on each side (default: 10)")

    groups = parser.add_argument_group("groups")
    groups.add_argument(
        "--by", metavar="COLUMNS", type=shared.names, help="a row per group: means per text, with 95%% intervals"
    )
    groups.add_argument("--pool", action="store_true", help="take each group's words together, and give rates")
    shared.add_cluster(groups)
    groups.add_argument("--chart", metavar="FILE", type=Path, help="also draw the groups as .png, .svg or .pdf")


def run(options: Namespace) -> None:
    from seedlex.scoring.targets import WINDOW
    from seedlex.tables import protect_inputs, write_table

    shared.protect_inputs(options)
    if options.window and not options.near:
        raise InputError("--window goes with --near TERMS.")
    if options.chart:
        from seedlex.reports.charts import check_chart

        if not options.by:
            raise InputError("A chart shows groups. Add --by COLUMN, such as the party or the year.")
        check_chart(options.chart)
        protect_inputs(options.chart, options.lexicon, options.corpus)
    scores = shared.matcher(options).score_batches(
        shared.corpus(options),
        keep=options.keep,
        rate=options.rate,
        count=options.count,
        unit=options.unit,
        level=options.level,
        scale=options.scale,
        near=options.near,
        window=options.window or WINDOW,
        by=options.by,
        pool=options.pool,
        cluster=options.cluster,
        progress=options.progress,
    )
    if options.chart:
        _write_with_chart(next(scores), options)
    else:
        write_table(scores, options.output)


def _write_with_chart(table: pl.DataFrame, options: Namespace) -> None:
    from seedlex.reports.group_chart import group_chart
    from seedlex.tables import write_table

    write_table(table, options.output)
    group_chart(table, rate=options.rate or options.pool, scale=options.scale).save(options.chart)
