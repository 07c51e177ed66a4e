"""The options that several commands share."""

from __future__ import annotations

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from seedlex.lexicon import Lexicon
    from seedlex.text.batches import TextFile


def positive(value: str) -> int:
    if not value.isdecimal() or int(value) < 1:
        raise ArgumentTypeError(f"{value!r} is not a whole number above 0")
    return int(value)


def names(value: str) -> list[str]:
    return [name.strip() for name in value.split(",")]


def add_encoding(parser: ArgumentParser) -> None:
    parser.add_argument("--encoding", help="encoding of input files that are not UTF-8, such as cp1252 or utf-16")


def add_lexicon(parser: ArgumentParser) -> None:
    parser.add_argument("lexicon", metavar="LEXICON", type=Path, help="a lexicon CSV or any dictionary file")


def add_corpus(parser: ArgumentParser, name: str = "corpus") -> None:
    """Add the corpus, as an argument or (with a name such as `--corpus`) as an option, and `--encoding`."""
    parser.add_argument(name, metavar="CORPUS", type=Path, help="a file, a folder, or - for standard input")
    parser.add_argument("--text-column", metavar="NAME", help="the column that holds the texts, if it is not evident")
    add_encoding(parser)


def add_keep(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--keep", metavar="COLUMNS", type=names, action="extend", default=[], help="corpus columns to carry along"
    )


def add_output(parser: ArgumentParser, what: str = ".csv, .tsv, .jsonl, .parquet or .xlsx") -> None:
    parser.add_argument("-o", "--output", metavar="FILE", type=Path, help=f"{what} (default: standard output)")


def lexicon(options: Namespace) -> Lexicon:
    from seedlex.lexicon import Lexicon

    return Lexicon.load(options.lexicon, encoding=options.encoding)


def corpus(options: Namespace) -> TextFile:
    from seedlex.text.batches import TextFile

    return TextFile(options.corpus, text_column=options.text_column, encoding=options.encoding)
