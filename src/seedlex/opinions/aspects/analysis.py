"""The two ways to analyse reviews: a report on aspects and complaints, and a row for each mention."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl

from seedlex.language import Cues
from seedlex.lexicon import Lexicon, as_lexicon
from seedlex.matching.searcher import with_carried
from seedlex.opinions.aspects.attribution import BASES, NOBODY, SENTENCE
from seedlex.opinions.aspects.lexicons import AspectLexicons, AspectOptions, corpus_and_lexicon, prepare, rating_column
from seedlex.opinions.aspects.quotes import KEYS
from seedlex.opinions.aspects.reader import VIEWS, AspectReader, AttributedBatch
from seedlex.opinions.aspects.report import AspectReport
from seedlex.opinions.aspects.spotting import SUBJECT, check_per
from seedlex.opinions.aspects.tally import (
    Tally,
    add_up,
    aspect_figures,
    chosen_quotes,
    complaint_figures,
    complaint_names,
    count_batch,
    named,
    with_examples,
)
from seedlex.opinions.problems.analysis import Namer, problem_lexicon
from seedlex.opinions.problems.finding import ProblemFinder, tone_of
from seedlex.opinions.problems.report import ProblemBatch, problem_report, read_batch
from seedlex.opinions.review_columns import RATING, settled_language, with_ratings, with_unified_groups
from seedlex.reports.inputs import LexiconSource
from seedlex.reports.pages import source_name
from seedlex.runtime.progress import Progress, silent
from seedlex.runtime.threads import ordered_map
from seedlex.scoring.groups import natural_order
from seedlex.tables.headers import free_name
from seedlex.text import sentences
from seedlex.text.batches import Batch, Texts, as_list, text_batches

_QUOTE_COLUMNS = ("aspect", "sign", "doc", "before", "text", "after", "complaint", "id", "rating", "sure")


def _in_order(table: pl.DataFrame, reader: AspectReader) -> pl.DataFrame:
    """Named, and within each group the rows with most reviews first."""
    groups = natural_order(["group"]) if "group" in table.columns else []
    keys = [*groups, -pl.col("reviews"), *(name for name in KEYS if name in table.columns)]
    return named(table, reader).sort(keys, nulls_last=True)


def _complaints(tally: Tally, names: pl.DataFrame, groups: list[str]) -> pl.DataFrame:
    """A fault without an aspect counts only if it says what is wrong."""
    table = complaint_figures(tally, groups).join(names, KEYS)
    return table.filter(pl.col("specific") | (pl.col("aspect") != SUBJECT))


def _report(
    reader: AspectReader,
    tally: Tally,
    lexicons: AspectLexicons,
    inputs: Mapping[str, str],
    by: str | None,
    *,
    rated: bool,
) -> AspectReport:
    names = complaint_names(reader, tally)
    table = aspect_figures(tally, [], rated=rated).sort("aspect")
    complaints = _complaints(tally, names, []).sort(-pl.col("reviews"), *KEYS)
    quoted = chosen_quotes(reader, tally, table, complaints)
    table = with_examples(table, reader, tally, quoted)
    quoted = quoted.join(names, KEYS, "left", maintain_order="left").with_columns(complaint="name")

    def finished(made: pl.DataFrame) -> pl.DataFrame:
        made = made.with_columns(complaint="name").drop("name")
        return _in_order(made if rated else made.drop("mean_rating", "cost"), reader)

    grouped: list[pl.DataFrame | None] = [None, None, None]
    if by is not None:
        tables = [
            tally.texts.group_by("group").agg(texts=pl.sum("count")).sort(natural_order(["group"]), nulls_last=True),
            _in_order(aspect_figures(tally, ["group"], rated=rated), reader),
            finished(_complaints(tally, names, ["group"]).drop("words")),
        ]
        name = free_name(by, [column for each in tables for column in each.columns if column != "group"], "_corpus")
        grouped = [each.rename({"group": name}) for each in tables]
    return AspectReport(
        table=_in_order(table, reader),
        complaints=finished(complaints),
        quotes=named(quoted, reader).select(*_QUOTE_COLUMNS, "opinion_start", "opinion_end"),
        texts=int(tally.texts["count"].sum()),
        lexicons=lexicons,
        groups=grouped[0],
        table_by=grouped[1],
        complaints_by=grouped[2],
        inputs=inputs,
    )


def _inputs(texts: Texts, options: AspectOptions, problems: LexiconSource | bool) -> dict[str, str]:
    guide = f", guided by {options.rating}" if options.rating else ""
    return {
        "Corpus": source_name(texts),
        **(
            {}
            if problems is False
            else {"Problems": "found in the corpus" if problems is True else source_name(problems)}
        ),
        "Aspects": "found in the corpus" if options.lexicon is None else source_name(options.lexicon),
        "Opinions": f"learned from the corpus{guide}" if options.opinions is None else source_name(options.opinions),
        **({"Ratings": options.rating} if options.rating else {}),
    }


def aspects(
    lexicon: "LexiconSource | Texts | None" = None,
    texts: Texts | None = None,
    *,
    opinions: LexiconSource | None = None,
    problems: LexiconSource | bool | None = None,
    rating: str | None = None,
    labels: str | None = None,
    by: str | None = None,
    coder: Namer | None = None,
    url: str | None = None,
    per: str | None = None,
    dimension: str | None = None,
    lemmas: bool = False,
    language: str | None = None,
    cues: Cues | str | Path | None = None,
    progress: Progress = silent,
) -> AspectReport:
    """Report what the texts complain about, and how they see each aspect. `aspects(texts)` finds the aspects too.

    Args:
        opinions: a lexicon with a dimension. Without one, opinion words are learned from the texts.
        problems: a lexicon of problems, or whether to find them. By default they are found unless both other
            lexicons are given.
        rating: a column of numbers, or of words such as positive and negative. It also guides what is learned.
        labels: another name for `rating`.
        by: a column whose groups to compare. Dates are compared by month, or as in `"date:week"`.
        coder, url: as in `problems`.
        per: an aspect is a `"category"` or a `"term"`. By default it is a category, where one groups terms.
        dimension: the one to take opinions from. By default, the first.
        lemmas, language, cues: as in `Matcher`.
    """
    corpus, given = corpus_and_lexicon(lexicon, texts)
    rating = rating_column(rating, labels)
    check_per(per)
    options = AspectOptions(given, opinions, rating, per, dimension, lemmas, language, cues, progress)
    problems = (given is None or opinions is None) if problems is None else problems
    inputs = _inputs(corpus, options, problems)
    known = [
        None if each is None or isinstance(each, bool) else as_lexicon(each) for each in (opinions, given, problems)
    ]
    batches = with_ratings(text_batches(corpus, keep=list(filter(None, (rating, by))), progress=progress), rating)
    code, batches = settled_language(language, known, batches)
    batches = with_unified_groups(batches, by) if by else batches
    chosen: Lexicon | None = None
    if problems is not False:
        chosen, batches = problem_lexicon(known[2], batches, code, coder=coder, url=url, progress=progress)
    options = options._replace(opinions=known[0], lexicon=known[1], language=code)
    lexicons, reader, batches = prepare(options, batches, None if chosen is None else tone_of(chosen))
    found: list[ProblemBatch] = []
    tally = add_up(_tallies(reader, None if chosen is None else ProblemFinder(chosen, code), by, batches, found))
    report = _report(reader, tally, lexicons, inputs, by, rated=rating is not None)
    return report if chosen is None else replace(report, problems=problem_report(found, chosen, by))


def _tallies(
    reader: AspectReader,
    finder: ProblemFinder | None,
    by: str | None,
    batches: Iterator[Batch],
    found: list[ProblemBatch],
) -> Iterator[Tally]:
    """Each batch's problems are added to `found`, so that a stream is read once."""

    def read(batch: Batch) -> tuple[Tally, list[ProblemBatch]]:
        return count_batch(reader, by, batch), [read_batch(finder, by, batch)] if finder else []

    for tally, problems in ordered_map(read, batches):
        found += problems
        yield tally


def _words(reader: AspectReader, attributed: AttributedBatch) -> pl.Series:
    """By mention: its own opinions, those of its list, or the word that did most to set the tone of its sentence."""
    _, hits, found = attributed
    labels, owned, absent = reader.words.labels(hits), np.flatnonzero(found.owner != NOBODY), np.flatnonzero(found.lack)
    places = np.append(labels[owned], np.full(len(absent), reader.words.weights.absence))
    said = pl.DataFrame(
        {"mention": np.append(found.owner[owned], absent), "word": reader.labels["label"].gather(places)}
    )
    said = said.group_by("mention").agg(pl.col("word").str.join(", "))
    words = pl.DataFrame({"mention": found.source}).join(said, "mention", "left", maintain_order="left")["word"]
    toned = np.flatnonzero(found.basis == SENTENCE)
    return words.fill_null("").scatter(toned, reader.labels["label"].gather(labels[found.loudest[toned]]))


def _rows(reader: AspectReader, batch: Batch) -> pl.DataFrame:
    attributed = reader.read(batch.texts)
    spots, _, found = attributed
    named = np.flatnonzero(spots.aspect != SUBJECT)
    mentions, praise, blame = spots.mentions.take(named), found.praise[named], found.blame[named]
    quoted = sentences.quotes(batch.texts, mentions["doc"], mentions["start"], mentions["end"])
    columns = {
        "start": mentions["start"].astype(np.int64),
        "end": mentions["end"].astype(np.int64),
        "text": quoted["text"],
        "aspect": reader.names.gather(spots.aspect[named]),
        "seen": VIEWS.gather(reader.views(praise, blame)),
        "value": (praise - blame).round(4),
        "opinions": _words(reader, attributed).gather(named),
        "quote": quoted["before"] + quoted["text"] + quoted["after"],
        "basis": pl.Series(BASES).gather(found.basis[named]),
    }
    return with_carried(pl.DataFrame(columns), batch._replace(columns=batch.columns.drop(RATING)), mentions["doc"])


def mention_batches(
    options: AspectOptions, texts: Texts, keep: Sequence[str]
) -> tuple[AspectLexicons, Iterator[pl.DataFrame]]:
    """The lexicons, and `aspect_mentions` as a stream of frames."""
    kept = [*as_list(keep), options.rating] if options.rating else keep
    check_per(options.per)
    batches = with_ratings(text_batches(texts, keep=kept, progress=options.progress), options.rating)
    lexicons, reader, batches = prepare(options, batches)
    return lexicons, ordered_map(partial(_rows, reader), batches)


def aspect_mentions(
    lexicon: "LexiconSource | Texts | None" = None,
    texts: Texts | None = None,
    *,
    opinions: LexiconSource | None = None,
    keep: Sequence[str] = (),
    rating: str | None = None,
    labels: str | None = None,
    per: str | None = None,
    dimension: str | None = None,
    lemmas: bool = False,
    language: str | None = None,
    cues: Cues | str | Path | None = None,
    progress: Progress = silent,
) -> pl.DataFrame:
    """The evidence behind `aspects`: `doc, start, end, text, aspect, seen, value, opinions, quote, basis`.

    It has a row per mention, and takes the options of `aspects`, with `keep` (corpus columns to carry along) for `by`.
    """
    corpus, given = corpus_and_lexicon(lexicon, texts)
    options = AspectOptions(
        given, opinions, rating_column(rating, labels), per, dimension, lemmas, language, cues, progress
    )
    return pl.concat(mention_batches(options, corpus, keep)[1])
