"""`seedlex audit`"""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path

from seedlex.cli import options as shared
from seedlex.cli.options import add_vectors


def _pair(value: str) -> tuple[str, str]:
    # A name may hold equals signs, as ECONOMY.=STATE= does. Spaces then mark the one that parts the two.
    name, _, partner = value.partition(" = " if " = " in value else "=")
    if not (name.strip() and partner.strip()):
        raise ArgumentTypeError(f"{value!r} is not a pair such as care.virtue=HarmVirtue")
    return name.strip(), partner.strip()


def configure(parser: ArgumentParser) -> None:
    shared.add_lexicon(parser)
    shared.add_corpus(parser)
    parser.add_argument("--against", metavar="OTHER", type=Path, help="a lexicon to compare entries and scores with")
    parser.add_argument(
        "--pair",
        metavar="A=B",
        type=_pair,
        action="append",
        help="compare the category A with B of OTHER; may be repeated (default: by name, or else by shared entries)",
    )
    parser.add_argument("--by", metavar="COLUMN", help="show the words that drive the gap between two groups of texts")
    parser.add_argument(
        "--groups",
        metavar="A,B",
        type=shared.names,
        help="those two values of COLUMN (default: the only two, or the lowest and the highest number)",
    )
    parser.add_argument("--pool", action="store_true", help="take the texts' words together, as in score --pool")
    parser.add_argument(
        "--skip",
        metavar="CODES",
        type=shared.names,
        action="extend",
        default=[],
        help="checks to leave out, such as missing, the one that needs word vectors",
    )
    shared.add_match_rules(parser)
    shared.add_lemmas(parser)
    add_vectors(parser)
    shared.add_output(parser, "a self-contained .html page, or every row as .json")


def run(options: Namespace) -> None:
    from seedlex.auditing.report import audit, check_output
    from seedlex.runtime.progress import log

    shared.protect_inputs(options)
    if options.output:
        check_output(options.output)
    report = audit(
        options.lexicon,
        shared.corpus(options),
        against=options.against,
        pair=dict(options.pair or []),
        by=options.by,
        pool=options.pool,
        groups=options.groups,
        skip=options.skip,
        threshold=options.threshold,
        overlap=options.overlap,
        lemmas=options.lemmas,
        language=options.language,
        vectors=options.vectors,
        encoding=options.lexicon_encoding,
        progress=options.progress,
    )
    if options.output:
        report.save(options.output)
        log.info(f"Wrote {options.output}.")
    else:
        print(report)
