"""seedlex convert"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from seedlex.cli.options import add_encoding, add_output


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "lexicons", metavar="LEXICON", type=Path, nargs="+", help="dictionary files; several are merged into one"
    )
    add_output(parser, ".csv, .tsv, .xlsx, .parquet, .dic, .dicx, .yml (quanteda) or .jsonl (spaCy patterns)")
    parser.add_argument(
        "--to", choices=["table", "dic", "dicx", "yaml", "spacy"], help="the format, if the output's name does not say"
    )
    add_encoding(parser, "the dictionaries")


def run(options: Namespace) -> None:
    from seedlex.lexicon.convert import convert
    from seedlex.lexicon.formats import write_lexicon

    lexicon = convert(options.lexicons, options.output, form=options.to, encoding=options.encoding)
    if options.output is None:
        write_lexicon(lexicon.table, None, options.to)
