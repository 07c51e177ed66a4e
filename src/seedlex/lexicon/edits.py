"""Learning again keeps what a person did to the earlier lexicon."""

from pathlib import Path

import polars as pl

from seedlex.errors import InputError, warn
from seedlex.lexicon.columns import COLUMNS, by_category
from seedlex.lexicon.formats import form_of_output
from seedlex.lexicon.lexicon import Lexicon
from seedlex.progress import log
from seedlex.tables import read_table

_ENTRY = ["#key", "#category"]


def existing(path: str | Path) -> Lexicon | None:
    """The lexicon that stands at an output path, if any. Call it before long work, so that a problem shows at once."""
    path = Path(path)
    if form_of_output(path) != "table" or not path.is_file() or path.stat().st_size == 0:
        return None
    try:
        names = read_table(path, expect=["term", "status"]).columns
        return Lexicon.load(path) if {"term", "status"} & set(names) else None
    except InputError as error:
        raise InputError(
            f"{path} exists and may hold verdicts, so mend it (as UTF-8) or give -o another name. {error}"
        ) from error


def save_keeping_edits(lexicon: Lexicon, path: str | Path) -> Lexicon:
    """Save `lexicon` with the verdicts and user columns of the file that it replaces, and return what was saved."""
    if (old := existing(path)) is not None:
        lexicon = keep_edits(lexicon, old)
        if verdicts := _verdicts(old).sum():
            log.info(f"Kept the {verdicts:,} verdicts in {path}.")
    lexicon.save(path)
    return lexicon


def keep_edits(new: Lexicon, old: Lexicon) -> Lexicon:
    """`new` with the verdicts and the user's columns of `old`.

    A verdict replaces what was learned about its term. A row that holds only a user's note, and was not learned again,
    stays as `pruned`.
    """
    own = [name for name in old.table.columns if name not in COLUMNS]
    verdicts = _verdicts(old)
    if not own and not verdicts.any():
        return new
    noted = pl.any_horizontal(False, *(pl.lit(old.table[name].is_not_null()) for name in own))
    edited = _keyed(old).with_columns(verdicts.alias("#verdict")).filter(pl.col("#verdict") | noted)
    rows = _without_overruled(_keyed(new), edited.filter("#verdict"))

    # Where an entry was edited twice, a rejection counts first, then any other verdict.
    ranked = edited.sort(pl.col("status").ne_missing("rejected"), ~pl.col("#verdict"), maintain_order=True)
    first = ranked.unique(_ENTRY, keep="first", maintain_order=True)
    was = rows.select(_ENTRY).join(first, on=_ENTRY, how="left", nulls_equal=True, maintain_order="left")
    judged = pl.lit(was["#verdict"].fill_null(False))
    refused = rows.filter(pl.col("status") == "seed", was["status"] == "rejected")["term"].to_list()
    if refused and (new.run or {}).get("seeds"):
        warn("These seeds were rejected in the earlier lexicon, and stay rejected there:", refused)
    rows = rows.with_columns(
        pl.when(judged).then(was["status"].fill_null("accepted")).otherwise("status").alias("status"),
        *(pl.coalesce(pl.when(judged).then(was[name]), name).alias(name) for name in ("weight", "confidence")),
        *(was[name].fill_null(rows[name]) if name in rows.columns else was[name] for name in own),
    )

    carried = edited.filter(~pl.col("#row").is_in(was["#row"].drop_nulls().to_list()))
    carried = carried.with_columns(status=pl.when("#verdict").then("status").otherwise(pl.lit("pruned")))
    merged = by_category(pl.concat([rows, carried], how="diagonal"), "#category")
    return Lexicon(merged.drop(*_ENTRY, "#row", "#dimension", "#verdict"), run=new.run)


def _verdicts(lexicon: Lexicon) -> pl.Series:
    """Which rows a person decided: accepted, rejected, dropped or typed in, or marked as a seed after the run."""
    status = lexicon.resolved()["status"]
    used = (lexicon.run or {}).get("seeds")
    if isinstance(used, dict) and all(isinstance(group, dict) for group in used.values()):
        terms = [str(term).lower() for group in used.values() for term in group.get("terms", [])]
        by_hand = ~lexicon.table["term"].str.to_lowercase().is_in(terms)
    else:
        by_hand = lexicon.table["count"].is_null()
    dropped = (status == "pruned") & lexicon.table["confidence"].eq_missing(0.0)  # As the review page records it.
    return status.is_in(["accepted", "rejected"]) | dropped | ((status == "seed") & by_hand)


def _keyed(lexicon: Lexicon) -> pl.DataFrame:
    rows = lexicon.resolved()
    keys = [lexicon.keys.alias("#key"), rows["category"].alias("#category"), rows["dimension"].alias("#dimension")]
    return lexicon.table.with_columns(keys).with_row_index("#row")


def _without_overruled(rows: pl.DataFrame, verdicts: pl.DataFrame) -> pl.DataFrame:
    """Drop the learned rows of a term that was rejected for all categories, or accepted in the opposite pole."""
    is_rejection = pl.col("status").eq_missing("rejected")
    banned = verdicts.filter(is_rejection, pl.col("#category").is_null())["#key"].to_list()
    placed = verdicts.filter(~is_rejection, pl.col("status").ne_missing("pruned")).drop_nulls("#dimension")
    overruled = rows.join(placed, on=["#key", "#dimension"], how="semi").join(verdicts, on=_ENTRY, how="anti")
    is_overruled = pl.col("#key").is_in(banned) | pl.col("#row").is_in(overruled["#row"].to_list())
    return rows.filter(~(is_overruled & pl.col("status").is_in(["learned", "pruned"]).fill_null(False)))
