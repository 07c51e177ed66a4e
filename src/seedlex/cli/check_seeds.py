"""seedlex check-seeds"""

from argparse import ArgumentParser, Namespace

from seedlex.cli import options as shared
from seedlex.cli.options import add_seeds, add_vectors, seeds_and_inputs


def configure(parser: ArgumentParser) -> None:
    shared.add_corpus(parser)
    add_seeds(parser)
    add_vectors(parser)
    shared.add_output(parser)


def run(options: Namespace) -> None:
    from seedlex.learning.seed_check import check_seeds
    from seedlex.tables import protect_inputs, write_table

    seeds, inputs = seeds_and_inputs(options)
    protect_inputs(options.output, *inputs)
    findings = check_seeds(
        shared.corpus(options), seeds, vectors=options.vectors, language=options.language, progress=options.progress
    )
    write_table(findings, options.output)
