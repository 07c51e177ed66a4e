"""What each entry finds, given the verdicts on the others: its forms, its sentences, and the texts that it adds."""

from typing import Any

import polars as pl

from seedlex.reports.concordance import EXAMPLES, sentences
from seedlex.text.terms import without_wildcards
from seedlex.text.words import term_keys
from seedlex.workbench.index import Occurrences, TermIndex

_FORMS_SHOWN = 40  # more would push the sentences out of sight


def excluded(rows: pl.DataFrame, forms: pl.DataFrame) -> pl.DataFrame:
    """The forms that a more specific, rejected entry takes from a wildcard: `id, use, count`.

    `rows` has `id, key, category, state`.
    """
    if not rows["key"].str.contains("*", literal=True).any():
        return pl.DataFrame(schema={"id": pl.String, "use": pl.UInt32, "count": pl.Int64})
    stems = without_wildcards(pl.col("key"))
    entries = rows.select(
        "id", "key", "category", "state", letters=stems.str.len_chars(), is_plain=stems == pl.col("key")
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
    """For one state of the lexicon. `rows` has `id, key, category, state, matches`."""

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
        found = self._index.occurrences(key)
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
        rows = self._rows.filter(category=category).select("id", "key", "matches").with_row_index("entry")
        uses = rows.join(self._known.forms, on="key").join(self._excluded, on=["id", "use"], how="anti")
        pairs = self._known.places.join(uses.select("use", "entry", "matches"), on="use")
        pairs = pairs.select("entry", "matches", "doc").unique(["entry", "doc"])
        others = pl.col("matches").sum().over("doc") - pl.col("matches").cast(pl.UInt32)
        return rows, pairs.filter(others == 0).select("entry", "doc")
