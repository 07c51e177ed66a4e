"""What each entry finds in the corpus: alone, which is worked out once, and given the verdicts on the others."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import polars as pl

from seedlex.language import identify_language, lemmas
from seedlex.lexicon import Lexicon, conditions
from seedlex.matcher import Matcher
from seedlex.reports.concordance import EXAMPLES, sentences
from seedlex.runtime.progress import Progress, silent
from seedlex.text.terms import without_wildcards
from seedlex.text.words import term_keys

_ENTRY = ["category", "term"]

_FORMS_SHOWN = 40  # more would push the sentences out of sight


class Occurrences(NamedTuple):
    """What some terms would match if each stood alone."""

    forms: pl.DataFrame
    """`key, form, count`, and a number for each row: `use`."""
    places: pl.DataFrame
    """`use, doc, start, end`: 16 bytes a match."""


def occurrences(texts: pl.Series, matcher: Matcher, first_use: int = 0, progress: Progress = silent) -> Occurrences:
    """The `id` of the matcher's rows is the key that their matches are filed under."""
    places, words = pl.col("doc", "start", "end").cast(pl.UInt32), pl.col("term", "text").cast(pl.Categorical)
    batches = matcher.match_batches(texts, show=["id"], progress=progress)
    found = pl.concat(batch.with_columns(term="id").select(places, words) for batch in batches)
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


def _conditional_entries(table: pl.DataFrame) -> pl.DataFrame:
    """The rows of the entries that have conditions, with the entry's `id`, its `condition` in words, and `sought`.

    The rows of one term and category are one entry, which matches where any of them does.
    """
    rows = table.select(
        *_ENTRY,
        *(pl.col(name) if name in table else pl.lit(None, pl.String).alias(name) for name in conditions.CONDITIONS),
    )
    signatures = conditions.signatures(rows)
    rows = rows.with_columns(signatures.alias("signature"), condition=conditions.described(rows))
    rows = rows if (signatures != "").any() else rows.clear()
    rows = rows.with_columns(
        id=pl.col("category").fill_null("") + "\t" + pl.Series(term_keys(rows["term"]), dtype=pl.String)
    )
    return rows.filter((pl.col("signature") != "").all().over("id")).with_columns(
        sought=pl.col("id") + "\t" + pl.col("signature").str.join("\n").over("id"),
        condition=pl.col("condition").unique(maintain_order=True).str.join("; or ").over("id"),
    )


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
        self.language = language or lexicon.language or identify_language(texts)
        self.known = occurrences(texts.clear(), self._matcher([]))
        self._searched: set[str] = set()
        self._conditional = _conditional_entries(lexicon.table)
        self._build(lexicon.table.select(_ENTRY), progress)

    def _matcher(self, keys: Sequence[str], conditional: pl.DataFrame | None = None) -> Matcher:
        rows = pl.DataFrame({"term": keys, "id": keys}, dict.fromkeys(["term", "id"], pl.String))
        if conditional is not None:
            rows = pl.concat([rows, conditional.select("term", *conditions.CONDITIONS, id="sought")], how="diagonal")
        return Matcher(Lexicon(rows), overlap="all", lemmas=self.lemmas, language=self.language, cues="none")

    def follow(self, table: pl.DataFrame) -> None:
        """Take up the conditions that the lexicon has now."""
        if not (conditional := _conditional_entries(table)).equals(self._conditional):
            self._conditional = conditional
            self._build(self._facts.select(_ENTRY))

    def occurrences(self, key: str) -> Occurrences:
        """For any term, in the lexicon or not."""
        known = self.known
        if key and key not in self._searched:
            return occurrences(self.texts, self._matcher([key]))
        forms = known.forms.filter(key=key)
        return Occurrences(forms, known.places.filter(pl.col("use").is_in(forms["use"].implode())))

    def facts(self, table: pl.DataFrame) -> pl.DataFrame:
        """For each row: `id` (rows that share one are one entry), `key, family, count, inside, condition`.

        Its occurrences are filed under `sought`, which is its key unless it has conditions.
        """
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
        conditional = self._conditional.filter(~pl.col("sought").is_in(list(self._searched)))
        if (new := sorted(set(keys) - self._searched - {""})) or len(conditional):
            found = occurrences(self.texts, self._matcher(new, conditional), self.known.forms.height, progress)
            self.known = Occurrences(*(pl.concat(pair) for pair in zip(self.known, found, strict=True)))
            self._searched.update(new, conditional["sought"])
        category = entries["category"].fill_null("") + "\t"
        family = category + pl.Series(lemmas(keys.to_list(), self.language), dtype=pl.String)
        distinct = keys.filter(keys != "").unique(maintain_order=True)
        self._facts = (
            entries.with_columns(key=keys, id=category + keys, family=family)
            .join(self._conditional.select("id", "sought", "condition").unique(), on="id", how="left")
            .with_columns(pl.col("sought").fill_null(pl.col("key")))
            .join(self.known.forms.group_by(sought="key").agg(pl.sum("count")), on="sought", how="left")
            .join(_inside(distinct, self._matcher(distinct.to_list())), on="key", how="left")
            .with_columns(pl.col("count").fill_null(0), pl.col("inside").fill_null([]))
        )


def excluded(rows: pl.DataFrame, forms: pl.DataFrame) -> pl.DataFrame:
    """The forms that a more specific, rejected entry takes from a wildcard: `id, use, count`.

    `rows` has `id, key, sought, category, state`.
    """
    if not rows["key"].str.contains("*", literal=True).any():
        return pl.DataFrame(schema={"id": pl.String, "use": pl.UInt32, "count": pl.Int64})
    stems = without_wildcards(pl.col("key"))
    entries = rows.select(
        "id", "category", "state", key="sought", letters=stems.str.len_chars(), is_plain=stems == pl.col("key")
    )
    caught = entries.filter(~pl.col("is_plain")).join(forms, on="key")
    refused = entries.filter(pl.col("state").is_in(["rejected", "excluded"])).join(
        forms.select("key", "form"), on="key"
    )
    pairs = caught.join(refused, on="form", suffix="_refused").filter(
        pl.col("category_refused").fill_null(pl.col("category")) == pl.col("category"),
        pl.col("is_plain_refused") | (pl.col("letters_refused") > pl.col("letters")),
    )
    return pairs.select("id", "use", "count").unique()


class EntryMatches:
    """For one state of the lexicon. `rows` has `id, key, sought, category, state, matches`."""

    def __init__(self, index: TermIndex, rows: pl.DataFrame) -> None:
        self._index = index
        self._rows = rows
        self._known = index.known
        self._excluded = excluded(rows, self._known.forms)

    def counts(self) -> pl.Series:
        """Each row's `count`, less what is excluded from it."""
        lost = self._excluded.group_by("id").agg(lost=pl.sum("count"))
        rows = self._rows.select("id", "count").join(lost, on="id", how="left", maintain_order="left")
        return rows["count"] - rows["lost"].fill_null(0)

    def adds(self, category: str) -> dict[str, int]:
        """For each entry, the number of texts in which it is, or would be, the category's only match."""
        rows, alone = self._alone(category)
        counted = rows.join(alone.group_by("entry").len(), on="entry", how="left")
        return dict(counted.select("id", pl.col("len").fill_null(0)).iter_rows())

    def uses(self, term: str, entry: str | None = None, *, alone: bool = False) -> dict[str, Any]:
        """The count, forms and sentences of any term. With `alone`, the sentences are from the texts that it adds."""
        [key] = term_keys([term])
        found = self._index.occurrences(next(iter(self._rows.filter(pl.col("id").eq_missing(entry))["sought"]), key))
        is_lost = pl.col("use").is_in(self._excluded.filter(pl.col("id").eq_missing(entry))["use"].implode())
        forms, places = Occurrences(*(table.filter(~is_lost) for table in found))
        if alone and entry:
            rows, texts = self._alone(entry.partition("\t")[0])
            places = places.join(texts.join(rows.filter(id=entry), on="entry"), on="doc", how="semi")
        lucky = places.bottom_k(EXAMPLES, by=pl.struct("doc", "start").hash()).sort(pl.struct("doc", "start").hash())
        quoted = sentences(self._index.texts, lucky.cast(pl.Int64))
        return {
            "key": key,
            "count": forms["count"].sum(),
            "forms": forms.head(_FORMS_SHOWN).select("form", "count").to_dicts(),
            "excluded": found.forms.filter(is_lost).head(_FORMS_SHOWN)["form"].to_list(),
            "examples": [sentence._asdict() for sentence in dict.fromkeys(quoted)],
        }

    def _alone(self, category: str) -> tuple[pl.DataFrame, pl.DataFrame]:
        """A category's rows, numbered as `entry`, and each `entry, doc` where no other entry of it matches."""
        rows = self._rows.filter(category=category).select("id", "matches", key="sought").with_row_index("entry")
        uses = rows.join(self._known.forms, on="key").join(self._excluded, on=["id", "use"], how="anti")
        pairs = self._known.places.join(uses.select("use", "entry", "matches"), on="use")
        pairs = pairs.select("entry", "matches", "doc").unique(["entry", "doc"])
        others = pl.col("matches").sum().over("doc") - pl.col("matches").cast(pl.UInt32)
        return rows, pairs.filter(others == 0).select("entry", "doc")
