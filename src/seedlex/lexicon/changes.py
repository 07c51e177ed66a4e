"""What a person changed in a lexicon: a comparison with the rows that its learner proposed."""

from functools import cached_property
from pathlib import Path

import polars as pl

from seedlex.errors import InputError, first_few
from seedlex.lexicon import conditions, verdicts
from seedlex.lexicon.columns import entry_keys, is_number_column, language_of
from seedlex.lexicon.poles import pole_signs, resolve
from seedlex.lexicon.proposals import DELETED, NUMBERS, LexiconData, proposed, with_proposed

ENTRY = ["#key", "#category"]
_TOLERANCE = 0.00501  # what rounding to two decimals can move a number
_MOST_BY_HAND = 100  # changes in one column; more than this, in most rows of a category, are a program's


def _row_keys(table: pl.DataFrame) -> pl.Series:
    """`#key`. Of a term's rows in one category that differ in conditions or id, the later ones are numbered."""
    rows = pl.DataFrame([entry_keys(table), table["category"], conditions.identities(table)])
    number = pl.col("identity").is_first_distinct().cum_sum().over("key", "category")
    key = pl.when(number > 1).then(pl.format("{}\n{}", "key", number)).otherwise("key")
    return rows.select(key.alias("#key")).to_series() if rows["identity"].n_unique() > 1 else rows["key"].alias("#key")


def keyed(table: pl.DataFrame) -> pl.DataFrame:
    rows = resolve(table)
    keys = [_row_keys(table), rows["category"].alias("#category"), rows["dimension"].alias("#dimension")]
    return table.with_columns(keys).with_row_index("#row")


def keyed_proposals(lexicon: LexiconData) -> pl.DataFrame:
    rows = proposed(lexicon.run)
    category = verdicts.stated_category()
    return rows.with_columns(_row_keys(rows), category.alias("#category"))


class Changes:
    def __init__(self, lexicon: LexiconData) -> None:
        self._table = lexicon.table
        self.rows = keyed(lexicon.table)
        record = keyed_proposals(lexicon)
        self.renamed = _renamed(record, self.rows)
        """The new name of each category that was renamed, or merged into another."""
        self.record = record.with_columns(pl.col("category", "#category").replace(self.renamed))
        self.was = _paired(self.rows, self.record.filter(pl.col("status").ne_missing(DELETED)))
        """Each row as it was proposed, or nulls."""
        self.is_recorded = self.was["term"].is_not_null()
        self.has_known_term = self.rows["#key"].is_in(self.record["#key"].implode())

    @cached_property
    def is_unaccounted(self) -> pl.Series:
        """The rows of categories that a learner filled, and whose record is lost or is that of another run."""
        is_learners = verdicts.is_proposal() | verdicts.is_fitted(self._table)
        known_share = pl.col("#known").filter(is_learners).mean().over("#category")
        rows = self.rows.with_columns(self.has_known_term.alias("#known"))
        return rows.select((known_share < 0.5).fill_null(False)).to_series()

    @property
    def has_record(self) -> bool:
        return bool((self.is_recorded & ~self.is_unaccounted).any())

    @cached_property
    def deleted(self) -> pl.DataFrame:
        """The proposals that are gone."""
        unaccounted = self.rows["#category"].filter(self.is_unaccounted)
        rows = self.record.filter(
            ~pl.col("#category").is_in(unaccounted.implode()), verdicts.is_term(), self.has_record
        )
        return rows.join(self.rows, on=ENTRY, how="anti", nulls_equal=True, maintain_order="left")

    def _differs(self, name: str) -> pl.Series:
        if not is_number_column(self._table, name):  # Deleting a column says nothing about any one term.
            return self.is_recorded & False
        now, was = self._table[name], self.was[name]
        is_same = ((now - was).abs() < _TOLERANCE).fill_null(now.is_null() & was.is_null())
        return self.is_recorded & ~self.is_unaccounted & ~is_same & (now.count() > 0)

    def _is_rewritten(self, name: str) -> pl.Series:
        rows = pl.DataFrame({"differs": self._differs(name), "category": self.rows["#category"]})
        differs = pl.col("differs")
        return rows.select((differs.sum() > _MOST_BY_HAND) & (differs.mean().over("category") > 0.5)).to_series()

    def is_edited(self, name: str) -> pl.Series:
        """For the status or one of NUMBERS."""
        if name == "status":
            return self.is_recorded & ~self.is_unaccounted & self._table[name].ne_missing(self.was[name])
        return self._differs(name) & ~self._is_rewritten(name)

    def is_note(self, name: str) -> pl.Series:
        """In a column that is no standard one: the cells that a person filled, changed or cleared."""
        cells = self._table[name].alias("cell")
        return cells.ne_missing(self.was[name].alias("was")) if name in self.was.columns else cells.is_not_null()

    def doubt(self) -> str:
        """Why some edits cannot be told from the learner's own work, if that is so."""
        if self.is_unaccounted.any():
            return (
                "No run record (.run.json) says what was proposed, so changed numbers and deleted rows cannot be told"
            )
        if names := [name for name in NUMBERS if self._is_rewritten(name).any()]:
            return f"Most cells of {' and '.join(names)} were changed, so those changed by hand cannot be told"
        return ""


def _renamed(record: pl.DataFrame, rows: pl.DataFrame) -> dict[str, str]:
    """A category that is gone was renamed if most of its remaining terms share a new name.

    It was merged into one of the others if most of all its terms have come there.
    """
    gone = record.filter(~pl.col("#category").is_in(rows["#category"].implode()), verdicts.is_term())
    gone = gone.select("#key", old="#category", size=pl.len().over("#category"))
    come = rows.join(record, on=ENTRY, how="anti").select("#key", new="#category")
    pairs = gone.join(come, on="#key").group_by("old", "size", "new").len()
    whole = (
        pl.when(pl.col("new").is_in(record["#category"].implode())).then("size").otherwise(pl.sum("len").over("old"))
    )
    return dict(pairs.filter(2 * pl.col("len") > whole).select("old", "new").drop_nulls().iter_rows())


def _paired(rows: pl.DataFrame, record: pl.DataFrame) -> pl.DataFrame:
    """For each row, the proposal of its entry. Where a merge left several of one entry, they pair off by status."""
    closely = [*ENTRY, "status", "#repeat"]
    rows, record = (
        each.with_columns(pl.int_range(pl.len()).over(closely[:-1]).alias("#repeat")) for each in (rows, record)
    )
    places = record.with_row_index("#place")
    close, loose = (
        rows[keys].join(places.unique(keys, keep="first"), on=keys, how="left", nulls_equal=True, maintain_order="left")
        for keys in (closely, ENTRY)
    )
    return record.select(pl.all().gather(close["#place"].fill_null(loose["#place"])))


def _is_opposed(lexicon: LexiconData) -> pl.Series:
    """The rows that count, and whose weight has the sign of the other pole."""
    table = lexicon.table
    if table["dimension"].count() == 0 or table["evidence"].count() == 0:
        return pl.repeat(False, table.height, eager=True)
    rows = resolve(table)
    signs = {category: sign for (_, category), sign in pole_signs(rows).items()}
    # In a small pole, the rows that were moved there may outweigh its own.
    recorded = proposed(lexicon.run).group_by("category").agg(pl.mean("weight").sign().cast(pl.Int64))
    signs |= dict(recorded.drop_nulls().iter_rows())
    sign = pl.col("category").replace_strict(signs, default=0, return_dtype=pl.Float64)
    counts = verdicts.matches(0) | verdicts.weighs_without_matching()
    return rows.select((pl.col("weight") * sign < 0) & pl.col("dimension").is_not_null() & counts).to_series()


def with_signs_of_poles(lexicon: LexiconData) -> LexiconData:
    """The lexicon, where a learned term that was moved to the other pole has that pole's sign."""
    table = lexicon.table
    if lexicon.run is None or not (is_opposed := _is_opposed(lexicon)).any():
        return lexicon
    changes = Changes(lexicon)
    was_moved = is_opposed & changes.has_known_term & ~changes.is_recorded
    if not was_moved.any():
        return lexicon
    # Its first place is marked, so that moving it back is a move too, and no turned weight.
    left = changes.deleted.join(changes.rows.filter(was_moved), on="#key", how="semi")
    record = proposed(lexicon.run).with_columns(marked_deleted(changes.record, left)["status"])
    weights = (-table["weight"]).zip_with(was_moved, table["weight"])
    return LexiconData(table.with_columns(weights), with_proposed(lexicon.run, record))


def marked_deleted(record: pl.DataFrame, entries: pl.DataFrame) -> pl.DataFrame:
    is_gone = pl.struct(ENTRY).is_in(entries[ENTRY].to_struct().implode())
    return record.with_columns(status=pl.when(is_gone).then(pl.lit(DELETED)).otherwise("status"))


def check_signs(lexicon: LexiconData, path: Path) -> None:
    """Without its record, a row that was moved looks just like one whose weight was turned round."""
    table = lexicon.table
    # Lexicons of version 0.1 name no language, and in them the weight has always counted.
    if not language_of(table) or not (is_opposed := _is_opposed(lexicon)).any():
        return
    is_unclear = is_opposed & Changes(lexicon).is_unaccounted & table["evidence"].is_not_null()
    if terms := table["term"].filter(is_unclear).to_list():
        raise InputError(
            f"In {path}, these terms stand in one pole with the sign of the other: {', '.join(first_few(terms))}. "
            "No run record (.run.json) tells which of the two you changed. "
            "Give each the category and the sign of one pole."
        )
