"""`seedlex aspects`"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from seedlex.cli import options as shared

if TYPE_CHECKING:
    from seedlex.opinions.aspects.lexicons import AspectLexicons


def configure(parser: ArgumentParser) -> None:
    shared.add_optional_lexicon_and_corpus(parser, "the aspects (default: find them in the corpus)")
    parser.add_argument(
        "--opinions", metavar="LEXICON", type=Path, help="opinion words (default: learn them from the corpus)"
    )
    parser.add_argument("--dimension", metavar="NAME", help="the dimension of the opinion lexicon (default: its first)")
    parser.add_argument(
        "--rating",
        "--labels",
        metavar="COLUMN",
        help="a column of ratings, or of words such as positive and negative; it also guides what is learned",
    )
    parser.add_argument("--by", metavar="COLUMN", help="compare the groups of this column; dates by month")
    parser.add_argument(
        "--per", choices=["category", "term"], help="what an aspect is (default: a category, where one groups terms)"
    )
    rows = parser.add_mutually_exclusive_group()
    rows.add_argument("--mentions", action="store_true", help="a row per mention in place of the report")
    rows.add_argument("--complaints", action="store_true", help="a row per complaint in place of one per aspect")
    parser.add_argument("--save-aspects", metavar="FILE", type=Path, help="also save the aspects, to edit and reuse")
    parser.add_argument("--save-opinions", metavar="FILE", type=Path, help="also save the opinion words")
    shared.add_lemmas(parser)
    shared.add_language(parser)
    shared.add_cues(parser)
    shared.add_output(parser, ".html for a page with charts, or a table")


def _check_outputs(options: Namespace) -> None:
    """Before the long work: no output replaces an input or another output, and each lexicon can be saved."""
    from seedlex.errors import InputError
    from seedlex.lexicon.saving import existing
    from seedlex.tables import protect_inputs

    shared.protect_inputs(options)
    saved = [path for path in (options.save_aspects, options.save_opinions) if path]
    outputs = [path.resolve() for path in (*saved, options.output) if path]
    if len(set(outputs)) < len(outputs):
        raise InputError("The report and each saved lexicon need a file of their own.")
    for path in saved:
        protect_inputs(path, options.corpus, options.lexicon, options.opinions)
        existing(path)


def _save(lexicons: AspectLexicons, options: Namespace) -> None:
    for lexicon, path in zip(lexicons, (options.save_aspects, options.save_opinions), strict=True):
        if path:
            lexicon.save(path)


def run(options: Namespace) -> None:
    from dataclasses import replace

    from seedlex.errors import InputError
    from seedlex.lexicon import Lexicon
    from seedlex.opinions.aspects import aspects
    from seedlex.opinions.aspects.analysis import mention_batches
    from seedlex.opinions.aspects.lexicons import AspectOptions
    from seedlex.reports.pages import is_page, source_name
    from seedlex.tables import write_table

    shared.settle_lone_file(options)
    if options.corpus is None:
        raise InputError("Name a file of reviews, as in: seedlex aspects reviews.csv -o report.html")
    _check_outputs(options)
    paths = {"Aspects": options.lexicon, "Opinions": options.opinions}
    lexicon, opinions = (path and Lexicon.load(path, encoding=options.lexicon_encoding) for path in paths.values())
    shared_names = "rating", "per", "dimension", "lemmas", "language", "cues", "progress"
    settings = {name: getattr(options, name) for name in shared_names}
    if options.mentions:
        chosen = AspectOptions(lexicon, opinions, **settings)
        lexicons, rows = mention_batches(chosen, shared.corpus(options), [options.by] if options.by else [])
        _save(lexicons, options)
        write_table(rows, options.output)
        return
    report = aspects(lexicon, shared.corpus(options), opinions=opinions, by=options.by, **settings)
    _save(report.lexicons, options)
    if options.output and is_page(options.output):
        names = {role: source_name(path) for role, path in paths.items() if path}
        replace(report, inputs={**report.inputs, **names}).save(options.output)
    elif options.complaints:
        write_table(report.complaints if report.complaints_by is None else report.complaints_by, options.output)
    else:
        write_table(report.table if report.table_by is None else report.table_by, options.output)
