"""`seedlex fit`"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from seedlex.cli import options as shared
from seedlex.errors import InputError
from seedlex.runtime.progress import log


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "train", metavar="TRAIN", type=Path, help="marked spans: JSON Lines (ours, Prodigy's or doccano's) or CoNLL"
    )
    parser.add_argument(
        "--dev", metavar="DEV", type=Path, help="marked spans that pick the threshold; a context model also learns them"
    )
    parser.add_argument("--threshold", metavar="T", type=float, help="prune the terms below this confidence instead")
    parser.add_argument(
        "--context", metavar="MODEL", type=Path, help="also train a model for `match --context`, and write it here"
    )
    parser.add_argument(
        "--encoder",
        metavar="NAME",
        help="the context model's encoder: a hub name or a folder (default: one that suits the language)",
    )
    shared.add_language(parser)
    shared.add_encoding(parser, "the marked texts")
    shared.add_output(parser, "the lexicon; the verdicts in an existing one are kept")


def _check_outputs(options: Namespace) -> None:
    from seedlex.lexicon.saving import existing
    from seedlex.tables import protect_inputs

    for output in (options.output, options.context):
        protect_inputs(output, options.train, options.dev)
    if options.output:
        existing(options.output)
    if options.context:
        from seedlex.extraction.context.model import check_replaceable

        if options.output and options.output.resolve() == options.context.resolve():
            raise InputError("The lexicon and the context model need two files: -o lexicon.csv --context context.model")
        check_replaceable(options.context)
    elif options.encoder:
        raise InputError("--encoder is for the context model. Add --context context.model to train one.")


def run(options: Namespace) -> None:
    from seedlex.extraction.fitting import fit
    from seedlex.extraction.marked import read_marked
    from seedlex.tables import write_table

    _check_outputs(options)
    train = read_marked(options.train, encoding=options.encoding)
    dev = options.dev and read_marked(options.dev, encoding=options.encoding)
    lexicon = fit(train, dev=dev, threshold=options.threshold, language=options.language)
    if options.context:
        from seedlex.extraction.context import fit_context

        model = fit_context(
            train, dev=dev, encoder=options.encoder, language=options.language, progress=options.progress
        )
        model.save(options.context)
        log.info(f"Wrote the context model to {options.context}.")
    if options.output:
        saved = lexicon.save(options.output)
        pruned = len(saved.table.filter(status="pruned"))
        log.info(f"Wrote {len(saved):,} rows to {options.output}, of which {pruned:,} are pruned.")
    else:
        write_table(lexicon.table, None)
