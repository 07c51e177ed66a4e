"""`seedlex aspects`"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from seedlex.cli import options as shared
from seedlex.errors import InputError

if TYPE_CHECKING:
    from seedlex.lexicon import Lexicon

_OF_ASPECTS = ("per", "dimension", "lemmas", "cues")
_OF_PROBLEMS = ("save_problems", "use_problems", "coder", "url")


def configure(parser: ArgumentParser) -> None:
    shared.add_optional_lexicon_and_corpus(parser, "the aspects, or with --problems the problems (default: find them)")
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
    parser.add_argument(
        "--by", metavar="COLUMN", help="compare the groups of this column; dates by month, or as in date:week"
    )
    parser.add_argument(
        "--per", choices=["category", "term"], help="what an aspect is (default: a category, where one groups terms)"
    )
    rows = parser.add_mutually_exclusive_group()
    rows.add_argument("--problems", action="store_true", help="a row per problem in place of one per aspect")
    rows.add_argument("--complaints", action="store_true", help="a row per word pair, such as room and small")
    parser.add_argument("--mentions", action="store_true", help="a row per mention of an aspect, or of a problem")
    shared.add_keep(parser)
    parser.add_argument("--save-problems", metavar="FILE", type=Path, help="also save the problems, to edit and reuse")
    parser.add_argument("--use-problems", metavar="LEXICON", type=Path, help="saved problems, in place of finding them")
    parser.add_argument("--coder", metavar="MODEL", help="a language model that names the problems")
    shared.add_url(parser)
    parser.add_argument("--save-aspects", metavar="FILE", type=Path, help="also save the aspects")
    parser.add_argument("--save-opinions", metavar="FILE", type=Path, help="also save the opinion words")
    shared.add_lemmas(parser)
    shared.add_language(parser)
    shared.add_cues(parser)
    shared.add_output(parser, ".html for a page with charts, or a table")


def _check(options: Namespace) -> None:
    """Before the long work: the options agree, no output replaces another file, and each lexicon can be saved."""
    from seedlex.lexicon.saving import existing, refuse_edited
    from seedlex.tables import protect_inputs

    if options.corpus is None:
        raise InputError("Name a file of reviews, as in: seedlex aspects reviews.csv -o report.html")
    if options.mentions and options.complaints:
        raise InputError("--mentions lists those of aspects, or of --problems. Leave out --complaints.")
    if options.keep and not options.mentions:
        raise InputError("--keep carries columns into the rows of --mentions. To compare groups, use --by.")
    if options.problems and options.lexicon and options.use_problems:
        raise InputError("With --problems, name one lexicon of problems.")
    shared.protect_inputs(options)
    saved = [path for path in (options.save_problems, options.save_aspects, options.save_opinions) if path]
    outputs = [path.resolve() for path in (*saved, options.output) if path]
    if len(set(outputs)) < len(outputs):
        raise InputError("The report and each saved lexicon need a file of their own.")
    for path in saved:
        protect_inputs(path, options.corpus, options.lexicon, options.opinions, options.use_problems)
        old = existing(path)
        if path == options.save_problems:
            refuse_edited(old, path)


def _loaded(path: Path | None, options: Namespace) -> Lexicon | None:
    from seedlex.lexicon import Lexicon

    return None if path is None else Lexicon.load(path, encoding=options.lexicon_encoding)


def _save(options: Namespace, **lexicons: Lexicon) -> None:
    for name, lexicon in lexicons.items():
        if (path := getattr(options, f"save_{name}")) and len(lexicon.table):
            lexicon.save(path)


def _given(options: Namespace, *names: str) -> str | None:
    """The first of these options that is set, as it is typed."""
    return next((f"--{name.replace('_', '-')}" for name in names if getattr(options, name)), None)


def _settings(options: Namespace, *names: str) -> dict[str, Any]:
    return {name: getattr(options, name) for name in ("rating", "language", "progress", *names)}


def _problems(options: Namespace) -> None:
    from seedlex.opinions.problems import problems
    from seedlex.tables import write_table

    if extra := _given(options, "complaints", "opinions", "save_aspects", "save_opinions", *_OF_ASPECTS):
        raise InputError(f"{extra} is for aspects, and a table of --problems has none.")
    settings = _settings(options, "by", "keep", "coder", "url")
    report = problems(shared.corpus(options), lexicon=_loaded(options.use_problems, options), **settings)
    _save(options, problems=report.lexicon)
    table = report.table if report.table_by is None else report.table_by
    write_table(report.mentions if options.mentions else table, options.output)


def _mentions(options: Namespace) -> None:
    from seedlex.opinions.aspects.analysis import mention_batches
    from seedlex.opinions.aspects.lexicons import AspectOptions
    from seedlex.tables import write_table

    if extra := _given(options, *_OF_PROBLEMS):
        raise InputError(f"{extra} is for problems. Add --problems to list their mentions.")
    given = _loaded(options.lexicon, options), _loaded(options.opinions, options)
    chosen = AspectOptions(*given, **_settings(options, *_OF_ASPECTS))
    lexicons, rows = mention_batches(chosen, shared.corpus(options), [*options.keep, *filter(None, [options.by])])
    _save(options, **lexicons._asdict())
    write_table(rows, options.output)


def _report(options: Namespace, *, as_page: bool) -> None:
    from dataclasses import replace

    from seedlex.opinions.aspects import aspects
    from seedlex.reports.pages import source_name
    from seedlex.tables import write_table

    paths = {"Aspects": options.lexicon, "Opinions": options.opinions, "Problems": options.use_problems}
    lexicon, opinions, saved = (_loaded(path, options) for path in paths.values())
    problems: Lexicon | bool | None = None if as_page else False
    if options.problems or _given(options, *_OF_PROBLEMS):
        problems = True if saved is None else saved
    settings = _settings(options, *_OF_ASPECTS, "by", "coder", "url")
    report = aspects(lexicon, shared.corpus(options), opinions=opinions, problems=problems, **settings)
    _save(options, **report.lexicons._asdict())
    if report.problems:
        _save(options, problems=report.problems.lexicon)
    if as_page:
        names = {role: source_name(path) for role, path in paths.items() if path}
        replace(report, inputs={**report.inputs, **names}).save(options.output)
    elif options.complaints:
        write_table(report.complaints if report.complaints_by is None else report.complaints_by, options.output)
    else:
        write_table(report.table if report.table_by is None else report.table_by, options.output)


def run(options: Namespace) -> None:
    from seedlex.reports.pages import is_page

    shared.settle_lone_file(options)
    as_page = bool(options.output and is_page(options.output)) and not options.mentions
    if options.use_problems and not as_page:
        options.problems = True
    _check(options)
    if options.problems and options.lexicon:
        options.lexicon, options.use_problems = None, options.lexicon
    if options.problems and not as_page:
        _problems(options)
    elif options.mentions:
        _mentions(options)
    else:
        _report(options, as_page=as_page)
