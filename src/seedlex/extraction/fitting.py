"""A confidence lexicon from marked spans, as in Wachsmuth's lecture, and its threshold τ, tuned by exact-span F1."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import polars as pl

from seedlex import __version__
from seedlex.errors import InputError
from seedlex.extraction.marked import MarkedCorpus, MarkedSource, read_marked
from seedlex.language import language_code
from seedlex.lexicon import Lexicon
from seedlex.lexicon.conditions import ID
from seedlex.lexicon.regrowing import as_proposed
from seedlex.matcher import Matcher
from seedlex.matching.searcher import check_threshold
from seedlex.runtime.progress import log
from seedlex.text.terms import literal
from seedlex.text.words import term_keys

LECTURE_THRESHOLDS: tuple[float, ...] = tuple(tenth / 10 for tenth in range(1, 10))
TUNING_THRESHOLDS = tuple(step / 20 for step in range(1, 20))


class SpanComparison(NamedTuple):
    hits: pl.DataFrame
    false_hits: pl.DataFrame
    misses: pl.DataFrame

    def scores(self) -> dict[str, float]:
        right = len(self.hits)
        found, marked = right + len(self.false_hits), right + len(self.misses)
        return {
            "precision": right / max(found, 1),
            "recall": right / max(marked, 1),
            "f1": 2 * right / max(found + marked, 1),
            "found": found,
            "right": right,
        }


def compare(matches: pl.DataFrame, spans: pl.DataFrame, *, by_label: bool) -> SpanComparison:
    """A match is right if a span has the same `doc`, `start`, `end` and, with `by_label`, `category`."""
    keys = ["doc", "start", "end", *(["category"] if by_label else [])]
    types = {key: spans.schema[key] for key in keys}
    matches = matches.cast(pl.Schema(types)).unique(keys, keep="first", maintain_order=True)
    spans = spans.unique(keys, keep="first", maintain_order=True)
    return SpanComparison(
        matches.join(spans, on=keys, how="semi", maintain_order="left"),
        matches.join(spans, on=keys, how="anti", maintain_order="left"),
        spans.join(matches, on=keys, how="anti", maintain_order="left"),
    )


def compare_lexicon(lexicon: Lexicon, marked: MarkedCorpus, **settings: Any) -> SpanComparison:
    """Labels are compared with its categories or else its ids. If they are neither, only places are."""
    labels = set(marked.categories) if marked.labelled else set()
    matcher = Matcher(lexicon, cues="none", **settings)
    is_category = not labels.isdisjoint(lexicon.categories)
    ids = lexicon.table.get_column(ID, default=pl.Series([])).cast(pl.String)
    if is_category or labels.isdisjoint(ids):
        return compare(matcher.match(marked.texts), marked.spans, by_label=is_category)
    matches = matcher.match(marked.texts, show=[ID]).with_columns(category=pl.col(ID).cast(pl.String))
    return compare(matches, marked.spans, by_label=True)


def by_threshold(
    lexicon: Lexicon, marked: MarkedCorpus, thresholds: Iterable[float] = LECTURE_THRESHOLDS, **settings: Any
) -> pl.DataFrame:
    """The lecture's table: `threshold, precision, recall, f1, found, right`."""
    # Each threshold needs its own pass: where a phrase drops out, a word inside it may match.
    return pl.DataFrame(
        {"threshold": threshold, **compare_lexicon(lexicon, marked, threshold=threshold, **settings).scores()}
        for threshold in thresholds
    )


def best_row(table: pl.DataFrame) -> dict[str, float]:
    """The row with the highest F1. Of tied rows it is the middle one, which is furthest from a worse threshold."""
    tied = table.filter(pl.col("f1") == pl.col("f1").max())
    return tied.row((len(tied) - 1) // 2, named=True)


def fit(
    train: MarkedSource,
    *,
    dev: "MarkedSource | None" = None,
    threshold: float | None = None,
    language: str | None = None,
    encoding: str | None = None,
) -> Lexicon:
    """Make a term of every marked word or phrase. Its confidence is the share of its occurrences that are marked.

    Each label becomes a category. Terms below `threshold`, or below the threshold with the best F1 on `dev`, get the
    status `pruned`. The others are `seed`, so that the result can be grown with `learn`. It remembers a
    given `language`.
    """
    check_threshold(threshold)
    train = read_marked(train, encoding=encoding)
    language = None if language is None else language_code(language)
    table = confidences(train, language)
    run: dict[str, Any] = {"seedlex": __version__, "method": "fit", "train": train.record()}
    if dev is not None:
        dev = read_dev(dev, train, encoding=encoding)
        best = best_row(
            by_threshold(
                Lexicon(table).with_language(language), dev, TUNING_THRESHOLDS if threshold is None else [threshold]
            )
        )
        threshold = best["threshold"]
        run["dev"] = dev.record() | {name: best[name] for name in ("precision", "recall", "f1")}
        log.info(
            "At threshold {threshold:g}, dev has precision {precision:.3f}, recall {recall:.3f}, F1 {f1:.3f}.".format(
                **best
            )
        )
    status = pl.when(pl.col("confidence") >= (threshold or 0)).then(pl.lit("seed")).otherwise(pl.lit("pruned"))
    fitted = Lexicon(table.with_columns(status=status), run=run | {"threshold": threshold})
    return as_proposed(fitted.with_language(language))


def read_dev(dev: MarkedSource, train: MarkedCorpus, *, encoding: str | None = None) -> MarkedCorpus:
    """Read tuning data, and check that it is labelled as the training data is."""
    dev = read_marked(dev, encoding=encoding)
    if set(dev.categories).isdisjoint(train.categories):
        raise InputError(
            f"The training spans are labelled {', '.join(train.categories)}, but the dev spans "
            f"{', '.join(dev.categories)}. Use the same labels in both."
        )
    return dev


def confidences(marked: MarkedCorpus, language: str | None = None) -> pl.DataFrame:
    """A row per term and category, best first: `term, category, confidence, count, evidence`."""
    terms = marked_terms(marked)
    counts = occurrences(terms, marked, language).group_by("row").agg(count=pl.len(), marked=pl.col("marked").sum())
    return (
        terms.with_row_index("row")
        .join(counts, on="row")
        .with_columns(
            confidence=pl.col("marked") / pl.col("count"), evidence=pl.format("marked {} of {}", "marked", "count")
        )
        .sort("category", "confidence", "count", "term", descending=[False, True, True, False])
        .drop("row", "marked")
    )


def marked_terms(marked: MarkedCorpus) -> pl.DataFrame:
    """The distinct marked terms of each category, each in its commonest spelling."""
    spans = marked.spans.filter("whole").select("category", term=as_term(pl.col("text")))
    spellings = spans.group_by("category", "term").len().sort("len", "term", "category", descending=True)
    keys = pl.Series(term_keys(spellings["term"]), dtype=pl.String)
    distinct = spellings.with_columns(key=keys).unique(["category", "key"], keep="first", maintain_order=True)
    return distinct.select("term", "category")


def as_term(text: pl.Expr) -> pl.Expr:
    """The lexicon entry that matches a stretch of text, in which a star is no wildcard."""
    return literal(text.str.replace_all(r"\s+", " "))


def occurrences(terms: pl.DataFrame, marked: MarkedCorpus, language: str | None = None) -> pl.DataFrame:
    """Every occurrence of every term, also inside a longer one, with its `row` and whether it is `marked`."""
    place = ["doc", "start", "end", "category"]
    matcher = Matcher(Lexicon(terms), overlap="all", language=language, cues="none")
    found = matcher.match(marked.texts, show=["row"]).select(*place, "row")
    spans = marked.spans.select(*place, marked=True)
    found = found.cast({"row": pl.UInt32, **{name: spans.schema[name] for name in place}})
    return found.join(spans, on=place, how="left", maintain_order="left").fill_null(False)
