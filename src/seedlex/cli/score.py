"""`seedlex score`"""

from argparse import ArgumentParser, Namespace

from seedlex.cli import options as shared
from seedlex.errors import InputError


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
    shared.add_unit(parser)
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

    groups = shared.add_groups(parser, "means per text")
    groups.add_argument("--pool", action="store_true", help="take each group's words together, and give rates")


def run(options: Namespace) -> None:
    from seedlex.scoring.targets import WINDOW
    from seedlex.tables import write_table

    shared.protect_inputs(options)
    if options.window and not options.near:
        raise InputError("--window goes with --near TERMS.")
    shared.check_groups(options)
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
    if options.by:
        shared.write_groups(next(scores), options, rate=options.rate or options.pool, scale=options.scale)
    else:
        write_table(scores, options.output)
