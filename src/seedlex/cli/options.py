"""The options that several commands share."""

from __future__ import annotations

from argparse import ArgumentParser, ArgumentTypeError, Namespace, _ActionsContainer
from pathlib import Path
from typing import TYPE_CHECKING, Any

from seedlex.errors import InputError

if TYPE_CHECKING:
    import polars as pl

    from seedlex.learning.seeds import Seeds
    from seedlex.lexicon import Lexicon
    from seedlex.matcher import Matcher
    from seedlex.text.batches import TextFile

CORPUS_HELP = "a file, a folder, a .zip, or - for standard input"


def positive(value: str) -> int:
    if not value.isdecimal() or int(value) < 1:
        raise ArgumentTypeError(f"{value!r} is not a whole number above 0")
    return int(value)


def names(value: str) -> list[str]:
    return [name.strip() for name in value.split(",")]


def add_encoding(parser: ArgumentParser, of: str, option: str = "--encoding") -> None:
    parser.add_argument(option, metavar="NAME", help=f"encoding of {of}, such as cp1252 (default: UTF-8)")


def add_lexicon_encoding(parser: ArgumentParser, of: str = "the lexicon") -> None:
    add_encoding(parser, of, "--lexicon-encoding")


def add_lexicon(parser: ArgumentParser) -> None:
    parser.add_argument("lexicon", metavar="LEXICON", type=Path, help="a lexicon CSV or any dictionary file")
    add_lexicon_encoding(parser)


def add_corpus(parser: ArgumentParser, name: str = "corpus") -> None:
    """Add the corpus, as an argument or (with a name such as `--corpus`) as an option, and how to read it."""
    parser.add_argument(name, metavar="CORPUS", type=Path, help=CORPUS_HELP)
    add_reading(parser)


def add_optional_lexicon_and_corpus(parser: ArgumentParser, lexicon_help: str) -> None:
    """Call `settle_lone_file` before reading them. With nargs="?", no option could stand between the two files."""
    lexicon = parser.add_argument("lexicon", metavar="[LEXICON]", type=Path, help=lexicon_help)
    add_lexicon_encoding(parser)
    corpus = parser.add_argument("corpus", metavar="CORPUS", type=Path, help=CORPUS_HELP)
    add_reading(parser)
    lexicon.required = corpus.required = False


def settle_lone_file(options: Namespace) -> None:
    """Where only one file is named, it is the corpus."""
    if options.corpus is None:
        options.lexicon, options.corpus = None, options.lexicon


def add_reading(parser: ArgumentParser, of: str = "the texts") -> None:
    parser.add_argument("--text-column", metavar="NAME", help="the column that holds the texts, if it is not evident")
    parser.add_argument(
        "--read-as",
        metavar="HOW",
        choices=["lines", "paragraphs", "whole", "table", "headless", "unquoted"],
        help="lines, paragraphs or whole: what a text of a document is; table, headless or unquoted: a table with a "
        "header, without one, or with quotation marks as text (default: as the file shows)",
    )
    add_encoding(parser, of)


def add_keep(parser: _ActionsContainer) -> None:
    parser.add_argument(
        "--keep", metavar="COLUMNS", type=names, action="extend", default=[], help="corpus columns to carry along"
    )


def add_unit(parser: _ActionsContainer, default: str | None = "text") -> None:
    parser.add_argument(
        "--unit", choices=["text", "paragraph", "sentence"], default=default, help="what a row is (default: a text)"
    )


def add_groups(parser: ArgumentParser, figures: str) -> _ActionsContainer:
    groups = parser.add_argument_group("groups")
    groups.add_argument("--by", metavar="COLUMNS", type=names, help=f"a row per group: {figures}, with 95%% intervals")
    groups.add_argument("--baseline", metavar="GROUP", help="give each other group's gap from this one")
    add_cluster(groups)
    groups.add_argument("--chart", metavar="FILE", type=Path, help="also draw the groups as .png, .svg or .pdf")
    return groups


def check_groups(options: Namespace) -> None:
    for name in "chart", "baseline":
        if getattr(options, name) and not options.by:
            raise InputError(f"--{name} is for groups. Add --by COLUMN, such as the party or the year.")
    if options.chart:
        from seedlex import tables
        from seedlex.reports.charts import check_chart

        check_chart(options.chart)
        tables.protect_inputs(options.chart, options.lexicon, options.corpus)


def write_groups(table: pl.DataFrame, options: Namespace, *, rate: bool = False, scale: str = "mean") -> None:
    from seedlex.scoring.gaps import group_gaps
    from seedlex.tables import write_table

    if options.baseline:
        table = group_gaps(table, options.baseline)
    write_table(table, options.output)
    if options.chart:
        from seedlex.reports.group_chart import group_chart

        group_chart(table, rate=rate, scale=scale).save(options.chart)


def column_or_file(value: str) -> str | Path:
    return Path(value) if Path(value).suffix and Path(value).is_file() else value


def _pair(value: str) -> tuple[str, list[str]]:
    category, _, gold = value.partition("=")
    if not (category.strip() and gold.strip()):
        raise ArgumentTypeError(f"{value!r} is not a pair such as desirable=positive")
    return category.strip(), names(gold)


def add_against(parser: _ActionsContainer, truth: str) -> None:
    parser.add_argument(
        "--against",
        metavar="CATEGORY=NAMES",
        type=_pair,
        action="append",
        help=f"judge a category by {truth} of other names, as in 'pleasant=joy,trust'; may be repeated",
    )


def pairs(options: Namespace) -> dict[str, list[str]]:
    against: dict[str, list[str]] = {}
    for category, codes in options.against or []:
        against.setdefault(category, []).extend(codes)
    return against


def add_held_out(parser: _ActionsContainer) -> None:
    parser.add_argument(
        "--held-out", action="store_true", help="without a run record: the lexicon was not learned from these codes"
    )


def add_cluster(parser: _ActionsContainer) -> None:
    parser.add_argument("--cluster", metavar="COLUMN", help="texts that share this value are not independent")


def add_output(parser: ArgumentParser, what: str = ".csv, .tsv, .jsonl, .parquet or .xlsx") -> None:
    parser.add_argument("-o", "--output", metavar="FILE", type=Path, help=f"{what} (default: standard output)")


def lexicon(options: Namespace) -> Lexicon:
    from seedlex.lexicon import Lexicon

    return Lexicon.load(options.lexicon, encoding=options.lexicon_encoding)


def corpus(options: Namespace) -> TextFile:
    return text_file(options.corpus, options)


def text_file(path: Path, options: Namespace) -> TextFile:
    from seedlex.text.batches import TextFile

    return TextFile(path, text_column=options.text_column, encoding=options.encoding, read_as=options.read_as)


def add_language(parser: _ActionsContainer) -> None:
    parser.add_argument(
        "--language",
        metavar="CODE",
        help="the texts' language, such as de (default: the lexicon's, or else identified)",
    )


def add_variants(parser: _ActionsContainer) -> None:
    parser.add_argument("--variants", action="store_true", help="also match disguised spellings: idiooot, 1d10t")


def add_lemmas(parser: _ActionsContainer) -> None:
    parser.add_argument("--lemmas", action="store_true", help="also match each entry's inflected forms")


def add_cues(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--cues", metavar="FILE", help="negators and intensifiers in place of the language's: a TOML file, or none"
    )


def add_threshold(parser: _ActionsContainer) -> None:
    parser.add_argument("--threshold", metavar="T", type=float, help="the least confidence that matches, from 0 to 1")


def add_match_rules(parser: _ActionsContainer) -> None:
    add_threshold(parser)
    parser.add_argument(
        "--overlap",
        choices=["longest", "per-category", "all"],
        default="longest",
        help="longest: leftmost, then longest, as in LIWC (default); per-category: the same in each category, "
        "as in quanteda; all: every match",
    )


def add_matching(parser: ArgumentParser) -> None:
    """Add the lexicon, the corpus and the settings of a `Matcher`."""
    add_lexicon(parser)
    add_corpus(parser)
    add_match_rules(parser)
    add_variants(parser)
    add_lemmas(parser)
    add_language(parser)
    add_cues(parser)
    add_keep(parser)
    add_output(parser)


def matcher_settings(options: Namespace) -> dict[str, Any]:
    """Those that `add_matching` adds."""
    return {name: getattr(options, name) for name in ("threshold", "overlap", "variants", "lemmas", "language", "cues")}


def matcher(options: Namespace) -> Matcher:
    from seedlex.matcher import Matcher

    return Matcher(lexicon(options), **matcher_settings(options))


def protect_inputs(options: Namespace) -> None:
    """Refuse an output that is one of the command's other files."""
    from seedlex import tables

    files = (value for name, value in vars(options).items() if isinstance(value, Path) and name != "output")
    tables.protect_inputs(options.output, *files, Path(cues) if (cues := vars(options).get("cues")) else None)


def add_seeds(parser: ArgumentParser, *, required: bool = True) -> None:
    parser.add_argument(
        "--seeds",
        required=required,
        help="a preset (occ, opinions, sentiment), a TOML file, a sheet, a codebook, a lexicon, "
        'or a list like "food: soup, pizza"',
    )
    add_lexicon_encoding(parser, "the seeds")


def add_url(parser: _ActionsContainer) -> None:
    parser.add_argument(
        "--url", help="its server, such as http://localhost:11434/v1; any key is read from SEEDLEX_API_KEY"
    )


def add_vectors(parser: _ActionsContainer) -> None:
    parser.add_argument(
        "--vectors",
        metavar="V",
        help="corpus (no download, any language), a word2vec, GloVe or fastText file, or a model's name or folder "
        "(default: a small pretrained encoder)",
    )
    add_language(parser)


def seeds_and_inputs(options: Namespace, *, may_be_empty: bool = False) -> tuple[Seeds, list[Path | None]]:
    """The seeds, and the paths that an output must not replace."""
    from seedlex.learning.seeds import Seeds

    seeds = Seeds.load(options.seeds or [], encoding=options.lexicon_encoding, may_be_empty=may_be_empty)
    return seeds, [options.corpus, seeds.path, Path(options.vectors) if options.vectors else None]
