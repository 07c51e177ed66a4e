"""Write a lexicon for another program, and say what that program's format cannot hold."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import polars as pl

from seedlex.errors import counted, first_few, warn
from seedlex.lexicon import conditions, verdicts
from seedlex.lexicon.columns import COLUMNS, standardise
from seedlex.lexicon.conditions import CONDITIONS, ID, MATCH_CASE, WITHIN
from seedlex.lexicon.formats import liwc, quanteda, spacy_patterns
from seedlex.lexicon.poles import resolve, with_sentiment
from seedlex.tables.writing import write_bytes
from seedlex.text.terms import HAS_WILDCARD, term_keys, without_wildcards
from seedlex.text.wildcards import EntryIndex

_MOST_WORDS = 8  # of an entry that is looked for inside a rejected phrase


def exclusions(entries: pl.DataFrame, rejected: pl.DataFrame) -> pl.DataFrame:
    """A row per `rejected` term and `entry` that it hides, with that entry's `term` and `category`.

    It hides a wildcard of its own category, and any entry that lies inside it. These would match it once the rejected
    row is left out. `is_one_word` tells that a plain word is hidden from a wildcard.
    """
    stretches = pl.DataFrame(
        [
            (place, " ".join(words[start:end]), end - start == len(words))
            for place, words in enumerate(without_wildcards(rejected["key"]).str.split(" ").to_list())
            for start in range(len(words))
            for end in range(start + 1, min(start + _MOST_WORDS, len(words)) + 1)
        ],
        {"place": pl.UInt32, "words": pl.String, "is_whole": pl.Boolean},
        orient="row",
    )
    fits = EntryIndex(entries["term"]).fitting(stretches["words"].str.replace_all(r"\*", "*", literal=True))
    found = stretches[fits["text"]].with_columns(entries.select("entry", "term", "category")[fits["entry"]])
    hiding = rejected[found["place"]].select(rejected="term", scope="category", key="key")
    is_in_scope = pl.col("scope").is_null() | (pl.col("scope") == pl.col("category"))
    is_plain_word = ~pl.col("key").str.contains(" ") & ~pl.col("key").str.contains(HAS_WILDCARD)
    # A rejected wildcard hides no plain word of its own length, which is the more specific.
    is_vaguer = pl.lit(entries["key"].gather(fits["entry"]).str.contains(HAS_WILDCARD))
    return (
        found.with_columns(hiding)
        .filter(~pl.col("is_whole") | (is_in_scope & is_vaguer))
        .select("rejected", "entry", "term", "category", is_one_word=pl.col("is_whole") & is_plain_word)
        .unique(maintain_order=True)
    )


class _Format(NamedTuple):
    name: str
    write: Callable[[pl.DataFrame], str]
    """From `term, key, category, weight, match_case, id` and `excluded`: rejected words that the term would match."""
    can_hold: Callable[[str], bool] = bool
    has_weights: bool = False
    has_literal_stars: bool = False
    has_exclusions: bool = False
    has_case_and_ids: bool = False


_FORMATS = {
    "dic": _Format("LIWC .dic", liwc.write, liwc.can_hold),
    "dicx": _Format("LIWC .dicx", liwc.write_dicx, liwc.can_hold, has_weights=True),
    "yaml": _Format("quanteda YAML", quanteda.write, quanteda.can_hold),
    "spacy": _Format(
        "spaCy patterns", spacy_patterns.write, has_literal_stars=True, has_exclusions=True, has_case_and_ids=True
    ),
}
_KEY = "#key"


def export(table: pl.DataFrame, path: Path | None, form: str) -> None:
    target = _FORMATS[form]
    rows = resolve(table).filter(verdicts.is_term())
    rows = rows.with_columns(
        pl.col("term").str.replace_all(r"\s+", " "), pl.Series(_KEY, term_keys(rows["term"]), pl.String)
    )
    silent = rows.filter(~verdicts.matches()).group_by("status", maintain_order=True).len()
    losses = [f"{count:,} {status} rows, which are left out" for status, count in silent.iter_rows()]
    rejected = rows.filter(verdicts.shields(), conditions.signatures(rows) == "").select("term", "category", key=_KEY)
    rows = _without_rejected(rows.filter(verdicts.matches()), rejected)

    held = _held(rows, target)
    if left_out := rows["term"].filter(~held).unique(maintain_order=True).to_list():
        losses.append(f"{len(left_out):,} terms that it would read as other patterns: {'  '.join(first_few(left_out))}")
    rows = rows.filter(held)
    if columns := _lost_columns(rows.drop(_KEY), target):
        losses.append(f"the columns {', '.join(columns)}")

    stated = conditions.stated(rows)
    is_cased = stated[MATCH_CASE] if len(stated) else pl.repeat(False, len(rows), eager=True).alias(MATCH_CASE)
    is_lost = (is_cased & (not target.has_case_and_ids)) | (len(stated) > 0 and stated[WITHIN].is_not_null())
    if freed := rows["term"].filter(is_lost).unique(maintain_order=True).to_list():
        named = "  ".join(first_few(freed))
        losses.append(f"the conditions of {counted(len(freed), 'term')}, which will match without them: {named}")

    distinct = ["term", "category", *([MATCH_CASE, ID] if target.has_case_and_ids else [])]
    entries = rows.select("term", "category", "weight", is_cased, conditions.ids(rows), key=_KEY)
    entries = entries.unique(distinct, keep="first", maintain_order=True)
    entries = entries.with_row_index("entry")
    hidden = exclusions(entries, rejected)
    is_kept_out = pl.col("is_one_word") & target.has_exclusions
    excluded = hidden.filter(is_kept_out).group_by("entry").agg(excluded="rejected")
    entries = entries.join(excluded, on="entry", how="left", maintain_order="left").drop("entry")
    returning = hidden.filter(~is_kept_out).select("rejected", "term", "category").iter_rows()
    losses += first_few(
        [f"the exclusion of {word!r}: {term!r} will count it as {category} again" for word, term, category in returning]
    )
    write_bytes([target.write(entries).encode()], path)
    if losses:
        warn(f"{target.name} cannot hold:", losses)


def _without_rejected(rows: pl.DataFrame, rejected: pl.DataFrame) -> pl.DataFrame:
    """A rejection overrules another row of the same term, in its category or, without one, in all."""
    everywhere = rejected.filter(pl.col("category").is_null())["key"]
    rows = rows.join(
        rejected, left_on=[_KEY, "category"], right_on=["key", "category"], how="anti", maintain_order="left"
    )
    return rows.filter(~pl.col(_KEY).is_in(everywhere.implode()))


def _held(rows: pl.DataFrame, target: _Format) -> pl.Series:
    has_star = rows[_KEY].str.contains(r"\*", literal=True)
    is_confusable = has_star & rows[_KEY].str.contains(HAS_WILDCARD) if target.has_literal_stars else has_star
    return ~is_confusable & pl.Series([target.can_hold(term) for term in rows["term"]], dtype=pl.Boolean)


def _lost_columns(rows: pl.DataFrame, target: _Format) -> list[str]:
    """The columns that would not come back from the file."""
    written = rows.select("term", "category")
    if target.has_weights:
        written = written.with_columns(liwc.written_weights(rows))
    reloaded = resolve(standardise(with_sentiment(written)))
    changed = [name for name in COLUMNS if rows[name].ne_missing(reloaded[name]).any()]
    told = [*COLUMNS, *CONDITIONS, *([ID, ID.upper()] if target.has_case_and_ids else [])]
    return changed + [name for name in rows.columns if name not in told and rows[name].count()]
