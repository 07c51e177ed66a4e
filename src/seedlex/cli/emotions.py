"""`seedlex emotions`"""

from argparse import ArgumentParser, Namespace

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
    from seedlex.opinions.emotions import emotion_batches
    from seedlex.tables import write_table

    if options.lexicon is None:
        raise InputError("Give a corpus, as in: seedlex emotions reviews.csv")
    shared.settle_lone_file(options)
    shared.protect_inputs(options)
    batches = emotion_batches(
        shared.lexicon(options) if options.lexicon else None,
        shared.corpus(options),
        unit=options.unit,
        keep=options.keep,
        by=options.by,
        threshold=options.threshold,
        lemmas=options.lemmas,
        language=options.language,
        cues=options.cues,
        progress=options.progress,
    )
    write_table(batches, options.output)
