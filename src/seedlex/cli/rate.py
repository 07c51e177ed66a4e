"""seedlex rate"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from seedlex.cli import options as shared
from seedlex.cli.options import add_seeds, add_vectors, seeds_and_inputs


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("terms", metavar="TERMS", type=Path, help="a term on each line, or a table with a term column")
    add_seeds(parser)
    shared.add_corpus(parser, "--corpus")
    add_vectors(parser)
    shared.add_output(parser)


def run(options: Namespace) -> None:
    from seedlex.learning.rating import rate
    from seedlex.tables import protect_inputs, read_terms, write_table

    seeds, inputs = seeds_and_inputs(options)
    protect_inputs(options.output, options.terms, *inputs)
    terms = read_terms(options.terms, encoding=options.encoding)
    corpus = shared.corpus(options) if options.corpus else None
    write_table(
        rate(
            terms, seeds, corpus=corpus, vectors=options.vectors, language=options.language, progress=options.progress
        ),
        options.output,
    )
