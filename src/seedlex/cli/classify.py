"""`seedlex classify`"""

from argparse import ArgumentParser, Namespace

from seedlex.cli import options as shared
from seedlex.errors import InputError
from seedlex.runtime.progress import log


def configure(parser: ArgumentParser) -> None:
    shared.add_matching(parser)
    parser.add_argument(
        "--explain",
        metavar="N",
        type=shared.positive,
        nargs="?",
        const=3,
        default=0,
        help="add a column for each category with the N terms that counted most (default: 3)",
    )
    shared.add_unit(parser, None)
    groups = shared.add_groups(parser, "each category's share of the texts")
    groups.add_argument(
        "--labels",
        metavar="CODES",
        type=shared.column_or_file,
        help="correct the shares by the codes of a random sample: a column of the corpus, or a table of coded texts",
    )
    shared.add_against(groups, "codes")
    shared.add_held_out(groups)


def run(options: Namespace) -> None:
    from seedlex.tables import write_table

    shared.protect_inputs(options)
    shared.check_groups(options)
    if options.labels:
        _write_corrected(options)
        return
    if options.held_out or options.against:
        raise InputError("--against and --held-out go with --labels.")
    chances = shared.matcher(options).classify_batches(
        shared.corpus(options),
        keep=options.keep,
        explain=options.explain,
        unit=options.unit or "text",
        by=options.by,
        cluster=options.cluster,
        progress=options.progress,
    )
    if options.by:
        shared.write_groups(next(chances), options)
        log.info("These shares have the lexicon's errors. To correct them, code a random sample and add --labels.")
    else:
        write_table(chances, options.output)


def _write_corrected(options: Namespace) -> None:
    from seedlex.validation.shares import estimate_shares

    if options.keep or options.explain:
        raise InputError("--labels gives shares, and no row per text. Leave out --keep and --explain.")
    shares = estimate_shares(
        options.lexicon,
        shared.corpus(options),
        options.labels,
        by=options.by,
        unit=options.unit,
        cluster=options.cluster,
        against=shared.pairs(options),
        held_out=options.held_out,
        encoding=options.lexicon_encoding,
        progress=options.progress,
        **shared.matcher_settings(options),
    )
    shared.write_groups(shares, options)
