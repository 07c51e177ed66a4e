"""What the corpus and the tokeniser say about each term. Verdicts change none of it, so it is worked out once."""

from collections.abc import Sequence
from typing import NamedTuple

import polars as pl

from seedlex.language import identify_texts, lemmas
from seedlex.lexicon import Lexicon
from seedlex.matcher import Matcher
from seedlex.runtime.progress import Progress, silent
from seedlex.text.terms import without_wildcards
from seedlex.text.words import term_keys

_ENTRY = ["category", "term"]


class Occurrences(NamedTuple):
    """What some terms would match if each stood alone."""

    forms: pl.DataFrame
    """`key, form, count`, and a number for each row: `use`."""
    places: pl.DataFrame
    """`use, doc, start, end`: 16 bytes a match."""


def occurrences(texts: pl.Series, matcher: Matcher, first_use: int = 0, progress: Progress = silent) -> Occurrences:
    columns = pl.col("doc", "start", "end").cast(pl.UInt32), pl.col("term", "text").cast(pl.Categorical)
    found = pl.concat(batch.select(columns) for batch in matcher.match_batches(texts, progress=progress))
    spellings = found.group_by("term", "text").agg(count=pl.len().cast(pl.Int64))
    form = pl.Series(term_keys(spellings["text"].cast(pl.String)), dtype=pl.String)
    spellings = spellings.with_columns(key=pl.col("term").cast(pl.String), form=form)
    forms = spellings.group_by("key", "form").agg(pl.sum("count")).sort(-pl.col("count"), "form", "key")
    forms = forms.with_row_index("use", first_use)
    uses = spellings.join(forms, on=["key", "form"]).select("term", "text", "use")
    return Occurrences(forms, found.join(uses, on=["term", "text"], maintain_order="left").drop("term", "text"))


def _inside(keys: pl.Series, matcher: Matcher) -> pl.DataFrame:
    """For each `key`, the other keys that match a part of it."""
    stems = without_wildcards(keys).str.replace_all(r"\*", "*", literal=True)
    found = matcher.match(stems)
    parts = found.with_columns(key=keys.gather(found["doc"])).filter(pl.col("text") != stems.gather(found["doc"]))
    return parts.group_by("key").agg(inside=pl.col("term").unique(maintain_order=True))


class TermIndex:
    def __init__(
        self,
        texts: pl.Series,
        lexicon: Lexicon,
        *,
        lemmas: bool = False,
        language: str | None = None,
        progress: Progress = silent,
    ) -> None:
        self.texts = texts
        self.lemmas = lemmas
        self.given_language = language
        self.language = language or lexicon.language or identify_texts(texts)
        self.known = occurrences(texts.clear(), self._matcher([]))
        self._searched: set[str] = set()
        self._build(lexicon.table.select(_ENTRY), progress)

    def _matcher(self, keys: Sequence[str]) -> Matcher:
        return Matcher(Lexicon.from_terms(keys), overlap="all", lemmas=self.lemmas, language=self.language, cues="none")

    def occurrences(self, key: str) -> Occurrences:
        """For any term, in the lexicon or not."""
        known = self.known
        if key and key not in self._searched:
            return occurrences(self.texts, self._matcher([key]))
        forms = known.forms.filter(key=key)
        return Occurrences(forms, known.places.filter(pl.col("use").is_in(forms["use"].implode())))

    def facts(self, table: pl.DataFrame) -> pl.DataFrame:
        """For each row: `id` (rows that share one are one entry), `key, family, count, inside`."""
        entries = table.select(_ENTRY)
        facts = entries.join(self._facts, on=_ENTRY, how="left", nulls_equal=True, maintain_order="left")
        if facts["id"].has_nulls():
            self._build(pl.concat([self._facts.select(_ENTRY), entries]))
            return self.facts(table)
        return facts.drop(_ENTRY)

    def ids(self, table: pl.DataFrame) -> pl.Series:
        return self.facts(table)["id"]

    def _build(self, entries: pl.DataFrame, progress: Progress = silent) -> None:
        entries = entries.unique(maintain_order=True)
        keys = pl.Series("key", term_keys(entries["term"]), pl.String)
        if new := sorted(set(keys) - self._searched - {""}):
            found = occurrences(self.texts, self._matcher(new), self.known.forms.height, progress)
            self.known = Occurrences(*(pl.concat(pair) for pair in zip(self.known, found, strict=True)))
            self._searched.update(new)
        category = entries["category"].fill_null("") + "\t"
        family = category + pl.Series(lemmas(keys.to_list(), self.language), dtype=pl.String)
        distinct = keys.filter(keys != "").unique(maintain_order=True)
        self._facts = (
            entries.with_columns(key=keys, id=category + keys, family=family)
            .join(self.known.forms.group_by("key").agg(pl.sum("count")), on="key", how="left")
            .join(_inside(distinct, self._matcher(distinct.to_list())), on="key", how="left")
            .with_columns(pl.col("count").fill_null(0), pl.col("inside").fill_null([]))
        )
