"""`seedlex match`"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from seedlex.cli import options as shared
from seedlex.errors import InputError


def configure(parser: ArgumentParser) -> None:
    shared.add_matching(parser)
    parser.add_argument("--window", metavar="N", type=shared.positive, default=0, help="add N words either side")
    parser.add_argument(
        "--show",
        metavar="COLUMNS",
        type=shared.names,
        action="extend",
        default=[],
        help="further lexicon columns, or details: row, factor, value, token, clause, sentence, wished, unreal",
    )
    parser.add_argument(
        "--replace", metavar="TEMPLATE", help='give each text with its matches replaced, as by "<{category}>" or "{id}"'
    )
    parser.add_argument("--context", metavar="MODEL", type=Path, help="judge spans with a model from `fit --context`")


def run(options: Namespace) -> None:
    from seedlex.tables import write_table

    shared.protect_inputs(options)
    if not options.context:
        matcher = shared.matcher(options)
    else:
        from seedlex.extraction.context import ContextMatcher

        if options.variants or options.lemmas or options.overlap != "longest":
            raise InputError("--context picks its own spans, so it does not go with --variants, --lemmas or --overlap.")
        matcher = ContextMatcher(
            shared.lexicon(options),
            options.context,
            threshold=options.threshold,
            language=options.language,
            cues=options.cues,
        )
    if options.replace is not None:
        if options.window or options.show:
            raise InputError("--replace gives a row per text, so it does not go with --window or --show.")
        texts = shared.corpus(options)
        write_table(
            matcher.replace_batches(texts, options.replace, keep=options.keep, progress=options.progress),
            options.output,
        )
        return
    matches = matcher.match_batches(
        shared.corpus(options), keep=options.keep, window=options.window, show=options.show, progress=options.progress
    )
    write_table(matches, options.output)
