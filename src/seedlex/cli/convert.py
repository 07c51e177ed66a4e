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
    layout = parser.add_argument_group("for a file whose layout is not evident")
    layout.add_argument(
        "--from",
        dest="source_form",
        metavar="FORMAT",
        help="table, columns or rows (each name, then its terms), list, commas, or a program's format, such as dic",
    )
    layout.add_argument("--term-column", metavar="COLUMN", help="the column of terms: its name, or its number from 1")
    layout.add_argument(
        "--category-column",
        metavar="COLUMN",
        action="append",
        help="the column of categories; repeat it for columns of ticks that are a category each",
    )
    layout.add_argument(
        "--weight-column",
        metavar="COLUMN",
        action="append",
        help="the column of weights or ratings; repeat it for a dimension each",
    )
    layout.add_argument(
        "--midpoint", metavar="X", type=float, help="the neutral rating, such as 5 on a scale of 1 to 9"
    )


def run(options: Namespace) -> None:
    from seedlex.lexicon.convert import convert
    from seedlex.lexicon.formats import write_lexicon

    lexicon = convert(
        options.lexicons,
        options.output,
        form=options.to,
        encoding=options.encoding,
        source_form=options.source_form,
        term_column=options.term_column,
        category_column=options.category_column,
        weight_column=options.weight_column,
        midpoint=options.midpoint,
    )
    if options.output is None:
        write_lexicon(lexicon.table, None, options.to)
