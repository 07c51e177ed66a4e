"""Each text's chance of belonging to each category, from the lexicon's rows alone.

log odds = the category's base + the sum of the log odds of the text's terms, which a long text dilutes
"""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, TypeVar

import numpy as np
import polars as pl
import pyarrow as pa

from seedlex.errors import counted
from seedlex.lexicon import Lexicon, conditions, verdicts
from seedlex.lexicon.columns import LOG_ODDS
from seedlex.lexicon.poles import pole_signs
from seedlex.matching.searcher import Searcher
from seedlex.runtime.arrays import Doubles, Flags, Int64s, Records
from seedlex.runtime.kernels import kernel
from seedlex.runtime.progress import Progress, log
from seedlex.runtime.threads import ordered_map
from seedlex.scoring.scores import Figure, Range, column_names
from seedlex.scoring.units import Grouping, Passages, Scored, cut_into, portions
from seedlex.tables.headers import free_name
from seedlex.text.arrow import missing_texts
from seedlex.text.batches import Batch, Texts
from seedlex.text.terms import HAS_WILDCARD

YES_FROM = 0.5  # the least chance that is a yes
DEFAULT_WORDS = 20  # in a category that states no usual length, a term adds its own log odds to a text of this length
PADDING_WORDS = 10  # added to every length, so that a very short text is not all evidence
LENGTH_SLOPE = 0.1  # log odds for a factor of e in length: a longer text has more room for signs that are not listed
NEGATED_SHARE = 0.5  # of a term's log odds. In a dimension, it goes to the opposite pole
DEFAULT_BASE = -3.5  # a chance of 3%
DEFAULT_LEAD = 4.5  # how far past an even chance a term without log odds takes a text of usual length
SENTENCE_WORDS = 50  # up to this usual length, a lexicon was learned on sentences or on texts like them
DOCUMENT_LENGTH = 10  # times the usual length; such a lexicon cannot judge a longer text as a whole
DECIMALS = 6

Result = TypeVar("Result")

_status = pl.col("status")


def _relative_lengths(words: Int64s, usual: int) -> Doubles:
    return (words + PADDING_WORDS) / (usual + PADDING_WORDS)


def length_factors(words: Int64s, usual: int) -> Doubles:
    """What a term's log odds count in texts of so many words. `usual` is 0 for a category that states no length."""
    if not usual:
        return 1 / _relative_lengths(words, DEFAULT_WORDS)
    return 1 / np.maximum(_relative_lengths(words, usual), 1)


def _bases(lexicon: Lexicon) -> tuple[Doubles, Int64s]:
    """By category: its starting log odds, and the usual length of the texts that it was learned on, or 0."""
    rows = lexicon.resolved().with_columns(lexicon.log_odds.alias(LOG_ODDS)).filter(~verdicts.is_term())
    odds, words = (dict(rows.select("category", name).drop_nulls().iter_rows()) for name in (LOG_ODDS, "count"))
    return (
        np.array([odds.get(category, DEFAULT_BASE) for category in lexicon.categories], float),
        np.array([words.get(category, 0) for category in lexicon.categories], np.int64),
    )


def _opposite_poles(lexicon: Lexicon) -> dict[int, int]:
    """For each pole that has just one opposite, the place of that among the categories."""
    signs, opposite = pole_signs(lexicon.resolved()), {}
    for (dimension, pole), sign in signs.items():
        facing = [other for (own, other), other_sign in signs.items() if own == dimension and other_sign == -sign]
        if sign and len(facing) == 1:
            opposite[lexicon.categories.index(pole)] = lexicon.categories.index(facing[0])
    return opposite


def text_log_odds(sums: Doubles, words: Int64s, bases: Doubles, usual: Int64s, opposite: dict[int, int]) -> Doubles:
    """Categories × texts, from the `sums` of the terms' log odds, which it overwrites."""
    for length in np.unique(usual).tolist():
        factors = length_factors(words, length)
        for_length = LENGTH_SLOPE * np.log(_relative_lengths(words, length)) if length else 0
        for category in np.flatnonzero(usual == length):
            sums[category] = bases[category] + sums[category] * factors + for_length
    # Learned poles exclude each other, as in a multinomial logit of one pole, the other and neither.
    against = {pole: np.logaddexp(0, sums[other]) for pole, other in opposite.items() if usual[pole]}
    for pole, loss in against.items():
        sums[pole] -= loss
    return sums


def _counting_rows(lexicon: Lexicon, threshold: float | None, bases: Doubles) -> pl.DataFrame:
    """The rows that count or shield, with `row`, `key`, `category_id` and their log odds filled in."""
    table = lexicon.resolved().select(
        "term",
        "category",
        "weight",
        "confidence",
        "status",
        "evidence",
        *conditions.stated(lexicon.table),
        key=lexicon.keys,
        condition=conditions.signatures(lexicon.table),
    )
    table = table.with_row_index("row").with_columns(
        lexicon.log_odds.alias(LOG_ODDS),
        category_id=pl.col("category").cast(pl.Enum(lexicon.categories)).to_physical().cast(pl.Int32).fill_null(-1),
    )
    matches = verdicts.matches(threshold)
    table = table.filter(matches | verdicts.shields() | ((_status == "hint") & pl.col(LOG_ODDS).is_not_null()))
    # Only a hint speaks against its category. Once a person makes it a term, it counts like one that was typed in.
    table = table.with_columns(
        pl.when(~matches | (pl.col(LOG_ODDS) >= 0) | pl.col("evidence").is_null()).then(LOG_ODDS)
    )
    # A term that somebody typed in counts at least as much as its category's usual seed.
    enough = DEFAULT_LEAD - pl.lit(np.append(bases, DEFAULT_BASE)[table["category_id"].to_numpy()]).clip(upper_bound=0)
    usual = pl.max_horizontal(enough, pl.col(LOG_ODDS).filter(_status == "seed").median().over("category"))
    size, is_default = pl.col("weight").abs(), matches & pl.col(LOG_ODDS).is_null()
    relative = (size / size.filter(is_default).mean().over("category")).fill_nan(1).sqrt()
    return table.with_columns(pl.col(LOG_ODDS).fill_null(usual * relative * pl.col("confidence")))


def _shared_entries(rows: pl.DataFrame, categories: int) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Entries that find each plain term once for all its categories, and the counting rows with their `entry`."""
    shields, entry = rows.filter(verdicts.shields()), ["key", "condition"]
    # A wildcard or a condition stays in its category, where a rejected word may make an exception to it.
    is_vague = pl.col("key").str.contains(HAS_WILDCARD) | (pl.col("condition") != "").any().over("key")
    counting = (
        rows.with_columns(lane=pl.when(is_vague).then("category_id").otherwise(categories))
        .filter(~verdicts.shields())
        .join(shields, on=[*entry, "category_id"], how="anti", maintain_order="left")
        .unique([*entry, "category_id"], keep="first", maintain_order=True)
    )
    entries = counting.unique([*entry, "lane"], keep="first", maintain_order=True).with_row_index("entry")
    counting = counting.join(entries[*entry, "lane", "entry"], on=[*entry, "lane"], maintain_order="left")
    stated = [name for name in conditions.CONDITIONS if name in rows.columns]
    compiled = [
        entries.select("term", *stated, category_id=pl.col("lane").cast(pl.Int32), rejected=False),
        shields.select("term", *stated, "category_id", rejected=True),
    ]
    return pl.concat(compiled).with_columns(sign=0), counting


@kernel
def _add_up(hits: Records, bounds: Int64s, columns: Int64s, values: Doubles, sums: Doubles) -> None:
    """Add to `sums`, categories × texts. An entry's cells are at twice its row, and after those when it is negated."""
    for hit in hits:
        use = 2 * hit["row"] + hit["negated"]
        for cell in range(bounds[use], bounds[use + 1]):
            sums[columns[cell], hit["doc"]] += values[cell]


class _Chances(NamedTuple):
    values: Doubles  # categories × texts
    is_share: Flags  # likewise: the value is the share of a document's sentences that are a yes
    hits: Records
    words: Int64s


class Classifier:
    """A learned lexicon's terms all count, also where they overlap. Any other's count where they match."""

    def __init__(self, searcher: Searcher) -> None:
        lexicon = searcher.lexicon
        self._categories, self._opposite = lexicon.categories, _opposite_poles(lexicon)
        self._bases, self._usual_words = _bases(lexicon)
        is_for_sentences = (self._usual_words > 0) & (self._usual_words <= SENTENCE_WORDS)
        longest = DOCUMENT_LENGTH * (self._usual_words + PADDING_WORDS) - PADDING_WORDS
        self._longest_words = np.where(is_for_sentences, longest, np.inf)
        self.columns = column_names(self._categories, {"doc", "id"}, "_chance")
        rows = _counting_rows(lexicon, searcher.threshold, self._bases)
        if lexicon.log_odds.count():
            entries, rows = _shared_entries(rows, len(self._categories))
            self._searcher = searcher.with_entries(entries, len(self._categories) + 1, "all")
        else:
            self._searcher = searcher
            rows = rows.join(searcher.entries.select("row").with_row_index("entry"), on="row").filter(
                ~verdicts.shields()
            )
        uses = pl.col("entry").cast(pl.Int64) * 2
        affirmed = rows.select("term", "category_id", LOG_ODDS, use=uses)
        when_negated = pl.col("category_id").replace(self._opposite)
        negated = rows.select("term", when_negated, pl.col(LOG_ODDS) * NEGATED_SHARE, use=uses + 1)
        self._cells = pl.concat([affirmed, negated]).sort("use", "category_id", maintain_order=True)
        self._bounds = np.searchsorted(self._cells["use"], np.arange(2 * len(self._searcher.entries) + 1))
        self._places = self._cells["category_id"].to_numpy().astype(np.int64)
        self._values = self._cells[LOG_ODDS].to_numpy().copy()

    def chance_batches(
        self, texts: Texts, *, keep: Sequence[str], explain: int, unit: str, progress: Progress
    ) -> Iterator[pl.DataFrame]:
        def rows_of(passages: Passages, chances: _Chances) -> pl.DataFrame:
            if has_missing := bool(passages.texts.null_count):
                chances.values[:, missing_texts(passages.texts)] = np.nan
            rows = pl.DataFrame(dict(zip(self.columns, chances.values, strict=True)), nan_to_null=has_missing)
            if explain:
                evidence = self._evidence(chances.hits, chances.words)
                rows = rows.with_columns(self._deciding_terms(evidence, len(rows), explain))
            return passages.leading(rows, keep)

        return self._results(rows_of, texts, keep, unit, progress)

    def shares(self, texts: Texts, grouping: Grouping, *, progress: Progress) -> pl.DataFrame:
        """Of each group's texts, those that are a yes."""

        def flags(passages: Passages, chances: _Chances) -> Scored:
            values = np.where(chances.is_share, chances.values, chances.values >= YES_FROM)
            figures = [Figure(name, Range.SHARE, own) for name, own in zip(self._categories, values, strict=True)]
            return Scored(passages, figures, missing_texts(passages.texts))

        return grouping.table(self._results(flags, texts, grouping.columns, grouping.unit, progress))

    def _results(
        self,
        result: Callable[[Passages, _Chances], Result],
        texts: Texts,
        keep: Sequence[str],
        unit: str,
        progress: Progress,
    ) -> Iterator[Result]:
        searcher, batches = self._searcher.for_corpus(self._searcher.batches(texts, keep, progress))

        def run(passages: Passages) -> tuple[Result, int]:
            chances = self._chances(searcher, passages.texts)
            return result(passages, chances), int(chances.is_share.any(axis=0).sum())

        documents = 0
        for own, count in ordered_map(run, portions(batches, unit, len(self._categories))):
            documents += count
            yield own
        if documents:
            log.info(
                f"The lexicon was learned on texts of about {self._usual_words.max():,} words. For "
                f"{counted(documents, 'far longer text')}, it gives the share of sentences that are a yes. To test "
                "it there, code sentences."
            )

    def evidence(self, texts: Texts, *, progress: Progress) -> pl.DataFrame:
        searcher, batches = self._searcher.for_corpus(self._searcher.batches(texts, (), progress))

        def run(batch: Batch) -> pl.DataFrame:
            hits, tallies = searcher.search(batch.texts, factors=False)
            return self._evidence(hits, tallies[:, 0]).with_columns(pl.col("doc") + batch.first)

        return pl.concat(ordered_map(run, batches))

    def _of_whole_texts(self, hits: Records, words: Int64s) -> Doubles:
        sums = np.zeros((len(self._categories), len(words)))
        _add_up(hits, self._bounds, self._places, self._values, sums)
        log_odds = text_log_odds(sums, words, self._bases, self._usual_words, self._opposite)
        return np.asarray(((1 + np.tanh(log_odds / 2)) / 2).round(DECIMALS))

    def _chances(self, searcher: Searcher, texts: pa.LargeStringArray) -> _Chances:
        hits, tallies = searcher.search(texts, factors=False)
        words = tallies[:, 0]
        values, is_share = self._of_whole_texts(hits, words), words > self._longest_words[:, None]
        if len(documents := np.flatnonzero(is_share.any(axis=0))):
            docs, sentences, _ = cut_into(texts.take(documents), "sentence")
            own_hits, own_tallies = searcher.search(sentences, factors=False)
            is_yes = self._of_whole_texts(own_hits, own_tallies[:, 0]) >= YES_FROM
            shares = np.array([np.bincount(docs, own) for own in is_yes]) / np.bincount(docs)
            # Without punctuation, its sentences are no shorter than it is.
            is_share[:, documents] &= words[documents] / np.bincount(docs) <= self._longest_words[:, None]
            values[:, documents] = np.where(is_share[:, documents], shares.round(DECIMALS), values[:, documents])
        return _Chances(values, is_share, hits, words)

    def _evidence(self, hits: Records, words: Int64s) -> pl.DataFrame:
        """A row for each use of a term and category: `doc, start, end, term, category, negated, log_odds`."""
        found = pl.DataFrame({name: hits[name].astype(np.int64) for name in ("doc", "start", "end")})
        found = found.with_columns(
            negated=hits["negated"].copy(), use=2 * hits["row"].astype(np.int64) + hits["negated"]
        )
        found = found.join(self._cells, on="use", maintain_order="left_right")
        lengths, which = np.unique(self._usual_words, return_inverse=True)
        factors = np.array([length_factors(words, length) for length in lengths]).reshape(len(lengths), len(words))
        return found.select(
            "doc",
            "start",
            "end",
            "term",
            category=pl.lit(pl.Series(self._categories, dtype=pl.String)).gather("category_id"),
            negated="negated",
            log_odds=pl.col(LOG_ODDS) * factors[which[found["category_id"].to_numpy()], found["doc"].to_numpy()],
        )

    def _deciding_terms(self, evidence: pl.DataFrame, texts: int, count: int) -> Iterator[pl.Series]:
        """For each category, a column with the terms that moved each text's log odds most."""
        term = pl.when("negated").then("not " + pl.col("term")).otherwise("term").alias("term")
        sums = (
            evidence.group_by("category", "doc", term).agg(pl.sum("log_odds").round(1)).filter(pl.col("log_odds") != 0)
        )
        ranked = sums.sort(pl.col("log_odds").abs(), "term", descending=[True, False])
        sign = pl.when(pl.col("log_odds") > 0).then(pl.lit("+")).otherwise(pl.lit(""))
        said = pl.format("{} ({}{})", "term", sign, "log_odds").head(count).str.join("; ").alias("terms")
        lines = ranked.group_by("category", "doc").agg(said)
        taken: Sequence[str] = self.columns
        for category, column in zip(self._categories, self.columns, strict=True):
            own = lines.filter(category=category)
            blank = pl.Series(free_name(f"{column}_terms", taken, "_"), [None] * texts, pl.String)
            yield blank.scatter(own["doc"], own["terms"]) if len(own) else blank
