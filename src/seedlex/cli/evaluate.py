"""`seedlex evaluate`"""

from __future__ import annotations

import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from seedlex.cli import options as shared
from seedlex.cli.options import add_vectors
from seedlex.errors import InputError, argument
from seedlex.runtime.progress import log

if TYPE_CHECKING:
    from seedlex.lexicon import Lexicon

ERRORS_SHOWN = 10  # of each kind, in the note on marked spans
# Options that mean nothing without one of certain others.
_NEEDS = {
    ("gold",): ("inflected", "at", "terms"),
    ("spans",): ("thresholds", "pass_mark", "variants"),
    ("texts",): (
        "labels",
        "by",
        "groups",
        "rule",
        "scale",
        "splits",
        "threshold",
        "vectors",
        "text_column",
        "read_as",
    ),
    ("labels",): ("corpus", "folds", "cluster", "held_out", "coders", "details"),
    ("gold", "labels"): ("against",),
    ("spans", "texts"): ("language", "lemmas"),
    ("spans", "labels"): ("errors",),
}


def _steps(value: str) -> list[int]:
    return [shared.positive(step) for step in shared.names(value)]


def _thresholds(value: str) -> list[float]:
    try:
        return [float(step) for step in shared.names(value)]
    except ValueError:
        raise ArgumentTypeError(f"{value!r} is not a list such as 0.2,0.5") from None


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("lexicons", metavar="LEXICON", type=Path, nargs="+", help="one or more lexicons to compare")
    truth = parser.add_mutually_exclusive_group(required=True)
    truth.add_argument("--texts", metavar="CORPUS", type=Path, help="a corpus, with codes for its texts or without")
    truth.add_argument("--gold", type=Path, help="the right terms: a table of term and category, or any dictionary")
    truth.add_argument("--spans", metavar="TEST", type=Path, help="texts with marked spans, in a format that fit reads")
    shared.add_against(parser, "codes or gold categories")
    parser.add_argument("--errors", metavar="FILE", type=Path, help="write the false hits and misses, with examples")
    parser.add_argument("--chart", metavar="FILE", type=Path, help="also draw the result as .png, .svg or .pdf")
    shared.add_lemmas(parser)
    shared.add_reading(parser, "the texts or the gold list")
    shared.add_lexicon_encoding(parser, "the lexicons")
    shared.add_output(parser, ".csv, .tsv, .jsonl, .parquet or .xlsx; with --texts also a page, .html")

    texts = parser.add_argument_group("with --texts")
    texts.add_argument("--labels", metavar="COLUMN", help="the texts' codes: categories, yes and no, or numbers")
    texts.add_argument("--corpus", type=Path, help="all the texts, if --texts holds just a coded random sample of them")
    texts.add_argument("--by", metavar="COLUMN", help="also compare the means of groups, such as parties or years")
    texts.add_argument("--groups", metavar="A,B", type=shared.names, help="the two whose gap should keep its sign")
    shared.add_cluster(texts)
    texts.add_argument("--coders", metavar="FILE", type=Path, help="write each coder's agreement, beside the lexicon's")
    texts.add_argument("--details", action="store_true", help="give all the columns of agreement")
    shared.add_held_out(texts)
    texts.add_argument(
        "--rule",
        choices=["chance", "match", "emotions"],
        help="a text is in a category if classify gives it 0.5 or more (default), if score counts a match, or if "
        "emotions finds that type",
    )
    texts.add_argument("--scale", choices=["mean", "per-word", "logit"], help="of a dimension, as in score")
    texts.add_argument(
        "--folds",
        metavar="K",
        type=shared.positive,
        help="for figures on new texts, learn again without the texts of each of K folds",
    )
    texts.add_argument(
        "--splits", metavar="N", type=int, help="how often to learn from two halves of the seeds (default: 3; 0: never)"
    )
    shared.add_match_rules(texts)
    add_vectors(texts)

    gold = parser.add_argument_group("with --gold")
    gold.add_argument("--inflected", action="store_true", help="count a term as right if its lemma is listed")
    rows = gold.add_mutually_exclusive_group()
    rows.add_argument("--at", metavar="N,N", type=_steps, help="throughputs to report (default: 10,25,50,100,…,1000)")
    rows.add_argument("--terms", action="store_true", help="give a row for every term")

    spans = parser.add_argument_group("with --spans")
    spans.add_argument("--thresholds", metavar="T,T", type=_thresholds, help="values of τ (default: 0.1 to 0.9)")
    spans.add_argument("--pass-mark", metavar="F1", type=float, help="exit with 1 if a lexicon's F1 is lower")
    shared.add_variants(spans)


def run(options: Namespace) -> None:
    from seedlex.reports.inputs import named
    from seedlex.tables import protect_inputs

    for needed, flags in _NEEDS.items():
        for flag in flags:
            if getattr(options, flag) and not any(getattr(options, other) for other in needed):
                raise InputError(f"{argument(flag)} goes with {' or '.join(map(argument, needed))}.")
    outputs = [path for path in (options.output, options.chart, options.errors, options.coders) if path]
    if len({path.resolve() for path in outputs}) < len(outputs):
        raise InputError(f"Each output needs a file of its own, but these are: {', '.join(map(str, outputs))}.")
    for output in outputs:
        protect_inputs(output, *options.lexicons, options.gold, options.spans, options.texts, options.corpus)
    if options.texts:
        _on_texts(options)
    elif options.gold:
        _against_gold(named(options.lexicons, encoding=options.lexicon_encoding), options)
    else:
        _against_spans(named(options.lexicons, encoding=options.lexicon_encoding), options)


def _on_texts(options: Namespace) -> None:
    from seedlex.reports.charts import check_chart
    from seedlex.reports.pages import is_page
    from seedlex.tables import write_table
    from seedlex.tables.code_table import is_codes_path
    from seedlex.tables.writing import table_format
    from seedlex.validation import evaluate_texts
    from seedlex.validation.robustness import SPLITS

    check_chart(options.chart)
    table_format(options.errors)
    table_format(options.coders)
    if options.output and not is_page(options.output):
        table_format(options.output)
    # The review page wrote its table of codes, so what is said of reading the user's own files does not hold for it.
    texts = options.texts if is_codes_path(options.texts) else shared.text_file(options.texts, options)
    result = evaluate_texts(
        options.lexicons,
        texts,
        labels=options.labels,
        corpus=shared.corpus(options) if options.corpus else None,
        against=shared.pairs(options),
        by=options.by,
        groups=options.groups,
        cluster=options.cluster,
        rule=options.rule or "chance",
        scale=options.scale or "mean",
        folds=options.folds,
        held_out=options.held_out,
        splits=SPLITS if options.splits is None else options.splits,
        threshold=options.threshold,
        overlap=options.overlap,
        lemmas=options.lemmas,
        language=options.language,
        vectors=options.vectors,
        encoding=options.lexicon_encoding,
        progress=options.progress,
    )
    if options.coders:
        write_table(result.coders, options.coders)
    if options.errors:
        write_table(result.errors, options.errors)
    if options.chart:
        result.save_chart(options.chart)
    if options.output and is_page(options.output):
        result.save(options.output)
    elif options.output or options.details or not sys.stdout.isatty():
        write_table(result.agreement if options.details else result.table, options.output)
        if result.gap_note:
            log.info(result.gap_note)
    else:
        print(result)
    if options.output:
        log.info(f"Wrote {options.output}.")


def _against_gold(lexicons: dict[str, Lexicon], options: Namespace) -> None:
    from seedlex.lexicon import Lexicon
    from seedlex.tables import write_table
    from seedlex.validation.gold import STEPS, evaluate

    table = evaluate(
        lexicons,
        Lexicon.load(options.gold, encoding=options.encoding),
        against=shared.pairs(options),
        inflected=options.inflected,
        at=None if options.terms else options.at or STEPS,
        chart=options.chart,
    )
    write_table(table, options.output)


def _against_spans(lexicons: dict[str, Lexicon], options: Namespace) -> None:
    from seedlex.extraction.fitting import LECTURE_THRESHOLDS
    from seedlex.tables import write_table
    from seedlex.validation.spans import BelowPassMark, evaluate_spans

    thresholds = options.thresholds or LECTURE_THRESHOLDS
    failure = None
    try:
        result = evaluate_spans(
            lexicons,
            options.spans,
            thresholds=thresholds,
            pass_mark=options.pass_mark,
            variants=options.variants,
            lemmas=options.lemmas,
            chart=options.chart,
            language=options.language,
            encoding=options.encoding,
        )
    except BelowPassMark as below:
        result, failure = below.evaluation, f"seedlex: {below}"
    write_table(result.scores, options.output)
    if options.errors:
        write_table(result.errors, options.errors)
    for (name, kind), rows in result.errors.group_by("lexicon", "kind", maintain_order=True):
        terms = ", ".join(f"{term} ({count})" for term, count in rows.select("term", "count")[:ERRORS_SHOWN].rows())
        log.info(f"Commonest {'misses' if kind == 'miss' else 'false hits'} of {name}: {terms}")
    if failure:
        raise SystemExit(failure)
