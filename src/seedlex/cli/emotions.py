"""`seedlex emotions`"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from seedlex.cli import options as shared
from seedlex.errors import InputError


def configure(parser: ArgumentParser) -> None:
    shared.add_optional_lexicon_and_corpus(
        parser, "a lexicon with the categories of the occ seeds (default: those seeds as they are)"
    )
    shared.add_threshold(parser)
    parser.add_argument(
        "--unit",
        choices=["clause", "text"],
        default="clause",
        help="a row is an emotion in a clause (default), or a text with all its types",
    )
    parser.add_argument("--families", action="store_true", help="sum the 22 types up in six everyday families")
    parser.add_argument("--chart", metavar="FILE", type=Path, help="also draw the shares as .png, .svg or .pdf")
    rows = parser.add_mutually_exclusive_group()
    shared.add_keep(rows)
    rows.add_argument(
        "--by", metavar="COLUMNS", type=shared.names, help="a row per group: the share of texts with each type"
    )
    shared.add_lemmas(parser)
    shared.add_language(parser)
    shared.add_cues(parser)
    shared.add_output(parser)


def run(options: Namespace) -> None:
    from seedlex.opinions.emotions import emotion_batches, family_chart
    from seedlex.reports.charts import check_chart
    from seedlex.reports.group_chart import group_chart
    from seedlex.tables import protect_inputs, write_table

    if options.lexicon is None:
        raise InputError("Give a corpus, as in: seedlex emotions reviews.csv")
    shared.settle_lone_file(options)
    shared.protect_inputs(options)
    if options.chart:
        if not (options.by or (options.families and options.unit == "clause")):
            raise InputError("--chart draws shares. Add --families for those of the corpus, or --by COLUMN.")
        check_chart(options.chart)
        protect_inputs(options.chart, options.lexicon, options.corpus)
    batches = emotion_batches(
        shared.lexicon(options) if options.lexicon else None,
        shared.corpus(options),
        unit=options.unit,
        families=options.families,
        keep=options.keep,
        by=options.by,
        threshold=options.threshold,
        lemmas=options.lemmas,
        language=options.language,
        cues=options.cues,
        progress=options.progress,
    )
    if not options.chart:
        write_table(batches, options.output)
        return
    [shares] = batches
    write_table(shares, options.output)
    (group_chart if options.by else family_chart)(shares).save(options.chart)
