"""Learning again keeps what a person did to the earlier lexicon."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import polars as pl

from seedlex.errors import first_few, warn
from seedlex.lexicon import proposals, verdicts
from seedlex.lexicon.columns import (
    COLUMNS,
    LANGUAGE,
    LOG_ODDS,
    PROPOSED_AS,
    VERDICT_FROM,
    by_category,
    entry_keys,
    is_number_column,
    language_of,
    set_aside,
    standardise,
    with_language,
)
from seedlex.lexicon.poles import pole_signs, resolve
from seedlex.lexicon.proposals import NUMBERS
from seedlex.lexicon.run_record import SPOT_CHECKS

_ENTRY = ["#key", "#category"]
_EDITS = ("status", "entry", *NUMBERS)
_status = pl.col("status")
_is_edited = pl.any_horizontal(f"#own {name}" for name in _EDITS)


class LexiconData(NamedTuple):
    """What a `Lexicon` holds and its files store: a standard table, and a run record."""

    table: pl.DataFrame
    run: dict[str, Any] | None


def keep_edits(
    new: LexiconData, old: LexiconData, *, among: pl.Series | None = None, seeds_were_given: bool = False
) -> LexiconData:
    """`new` with the verdicts, the changes by hand and the user's columns of `old`.

    A row that holds only a user's note, and was not learned again, stays as `pruned`. With `seeds_were_given`, the
    seeds of a plain list are the run's input, which a later run may replace. `among` marks the rows of `old` that `new`
    is to replace, if not all.
    """
    old = old._replace(table=_without_clashes(verdicts.close_list(old.table), new.table))
    # What another learner wrote in a column that this one does not fill is kept like a note.
    unfilled = [name for name in own_columns(old.table) if name not in new.table.columns]
    work = persons_work(old, seeds_were_given=seeds_were_given, as_notes=unfilled)
    own = [*own_columns(old.table), *{VERDICT_FROM} & set(old.table.columns)]
    if not own and work.is_empty():
        return new
    rows = _without_overruled(_keyed(new.table), work)

    # Where an entry was edited twice, a rejection counts first, then any other verdict.
    ranked = work.sort(_status.ne_missing("rejected"), ~pl.col("#own status"), maintain_order=True)
    first = ranked.unique(_ENTRY, keep="first", maintain_order=True)
    was = rows.select(_ENTRY).join(first, on=_ENTRY, how="left", nulls_equal=True, maintain_order="left")
    refused = rows.filter(_status == "seed", was["status"] == "rejected")["term"].to_list()
    if refused and (new.run or {}).get("seeds"):
        warn("These seeds were rejected in the earlier lexicon, and stay rejected there:", first_few(refused))

    left = work.filter(~pl.col("#row").is_in(was["#row"].drop_nulls().to_list()))
    carried = _withdrawn(left if among is None else left.filter(among.gather(left["#row"])))
    merged = pl.concat([_with_edits(rows, was, own), carried], how="diagonal")
    merged = by_category(_recorded_again(merged, new), "#category")
    kept = dict.fromkeys([*new.table.columns, *old.table.columns])
    run = new.run
    if run is not None and old.run and SPOT_CHECKS in old.run:
        run = run | {SPOT_CHECKS: old.run[SPOT_CHECKS]}
    table = standardise(merged[[name for name in kept if name in merged.columns]])
    language = language_of(new.table) or language_of(old.table)
    return LexiconData(with_language(table, language) if language else table, run)


def own_columns(table: pl.DataFrame) -> list[str]:
    """The names of the user's own columns."""
    ours = {*COLUMNS, PROPOSED_AS, VERDICT_FROM}
    if language_of(table):
        ours.add(LANGUAGE)
    if is_number_column(table, LOG_ODDS):
        ours.add(LOG_ODDS)
    return [name for name in table.columns if name not in ours]


def persons_work(lexicon: LexiconData, *, seeds_were_given: bool = False, as_notes: Sequence[str] = ()) -> pl.DataFrame:
    """The rows that a person judged, typed, changed or wrote a note on. Columns such as `#own weight` say which.

    In the columns `as_notes`, every filled cell counts as a note.
    """
    table = lexicon.table
    is_recorded, edits = proposals.is_recorded(table), proposals.edited(table)
    if 2 * table.with_columns(is_recorded.alias("#recorded"))["#recorded"].sum() > table.height:
        is_typed = ~is_recorded & (_status.eq_missing("seed") | pl.col("evidence").is_null())
    else:
        is_typed = pl.lit(False) if seeds_were_given else ~is_recorded & _is_typed_seed(lexicon)
    edits["weight"] |= ~is_recorded & _is_unlikely_weight(table)
    edits["status"] |= is_typed | _status.is_in(verdicts.VERDICTS).fill_null(True)
    edits[LOG_ODDS] |= ~is_recorded & proposals.number(table, LOG_ODDS).is_not_null()
    notes = [proposals.is_note(table, name) for name in own_columns(table)]
    has_note = pl.any_horizontal(False, *notes, *(table[name].alias("note").is_not_null() for name in as_notes))
    rows = _keyed(table).with_columns(
        *(edits[name].fill_null(False).alias(f"#own {name}") for name in _EDITS),
        verdicts.proposed_status(table).alias("#proposed"),
        has_note.alias("#noted"),
    )
    return rows.filter(_is_edited | pl.col("#noted"))


def _is_typed_seed(lexicon: LexiconData) -> pl.Expr:
    """Where rows have no record of their own: the seeds that the run record does not list, and that were not fitted."""
    used = (lexicon.run or {}).get("seeds")
    groups = [group for group in used.values() if isinstance(group, dict)] if isinstance(used, dict) else []
    terms = [str(term).lower() for group in groups for term in group.get("terms", [])]
    was_used = pl.col("term").str.to_lowercase().is_in(terms)
    was_fitted = verdicts.is_fitted(lexicon.table) & pl.lit(not groups)
    return _status.eq_missing("seed") & ~was_used & ~was_fitted


def _is_unlikely_weight(table: pl.DataFrame) -> pl.Expr:
    """Where rows have no record of their own: the weights that no learner would have written.

    A learner gives a category either its sign throughout, or grades of that sign with three decimals.
    """
    signs = {category: sign for (_, category), sign in pole_signs(resolve(table)).items()}
    sign = pl.col("category").replace_strict(signs, default=1, return_dtype=pl.Float64)
    weight = pl.col("weight")
    is_round = weight == weight.round(1)
    is_graded = is_round.filter(_status != "seed").mean().over("category") < 0.5
    is_unlikely = pl.when(is_graded).then(is_round | (weight * sign < 0)).otherwise(weight != sign)
    return is_unlikely & (_status.is_in(["learned", "pruned"]) | verdicts.is_fitted(table))


def _without_clashes(old: pl.DataFrame, new: pl.DataFrame) -> pl.DataFrame:
    """Rename a user's `language` or `log_odds` column where one lexicon needs that name for its standard meaning."""
    table = old
    for name in LANGUAGE, LOG_ODDS:
        if name in new.columns and name not in own_columns(new) and name in own_columns(old):
            table = set_aside(table, name)
        elif name in own_columns(new) and name in table.columns and name not in own_columns(old):
            table = table.drop(name)
    return table


def _keyed(table: pl.DataFrame) -> pl.DataFrame:
    rows = resolve(table)
    keys = [entry_keys(table).alias("#key"), rows["category"].alias("#category"), rows["dimension"].alias("#dimension")]
    return table.with_columns(keys).with_row_index("#row")


def _without_overruled(rows: pl.DataFrame, work: pl.DataFrame) -> pl.DataFrame:
    """Drop the proposals of a term that was rejected for all categories, or that a person put elsewhere."""
    banned = work.filter(_status == "rejected", pl.col("#category").is_null())["#key"].to_list()
    placed = work.filter(_is_edited, ~_status.is_in(["rejected", "dropped", "pruned", "excluded"]).fill_null(False))
    overruled = pl.concat(
        [
            rows.join(placed, on=["#key", "#dimension"], how="semi"),
            rows.join(placed.filter("#own entry"), on=["#key", "#dimension"], how="semi", nulls_equal=True),
        ]
    ).join(work.filter(_is_edited), on=_ENTRY, how="anti")
    is_overruled = pl.col("#key").is_in(banned) | pl.col("#row").is_in(overruled["#row"].to_list())
    is_proposal = _status.is_in(["learned", "pruned", "suggested", "excluded", "hint"]).fill_null(False)
    return rows.filter(~(is_overruled & is_proposal))


def _with_edits(rows: pl.DataFrame, was: pl.DataFrame, own: list[str]) -> pl.DataFrame:
    """Each new row with what a person did to it. `was` holds the earlier rows in the same order, or nulls."""
    flags = {name: was[f"#own {name}"].fill_null(False) for name in _EDITS}
    is_judged = pl.lit(flags["status"])
    # A blank status is `accepted`, unless the row has a confidence for thresholds to go by.
    blank = pl.when(pl.lit(was["confidence"].fill_null(1) == 1) & _status.is_not_null()).then(pl.lit("accepted"))
    cells = {"status": pl.when(is_judged).then(pl.coalesce(was["status"], blank)).otherwise(_status)}
    for name in NUMBERS:
        if is_number_column(was, name):
            stays = flags[name] if name == LOG_ODDS else flags[name] | (flags["status"] & was[name].is_not_null())
            cells[name] = pl.when(pl.lit(stays)).then(was[name]).otherwise(proposals.number(rows, name))
    for name in own:
        old = was[name].alias("old")  # polars would take a name such as `*` for a pattern
        cells[name] = pl.lit(old)
        if name in rows.columns:
            cells[name] = pl.when(proposals.is_note(was, name)).then(old).otherwise(rows[name].alias("new"))
    proposed = pl.when(is_judged).then(was["#proposed"]).otherwise(_status)
    marks = [was[f"#own {name}"] for name in _EDITS]
    return rows.with_columns(*marks, proposed.alias("#proposed"), **cells)


def _withdrawn(rows: pl.DataFrame) -> pl.DataFrame:
    """Earlier rows that were not learned again. Those that stay only for a note stop counting."""
    fades = ~_is_edited & _status.is_in(["seed", "learned"])
    status = pl.when(fades).then(pl.lit("pruned")).otherwise(_status)
    rows = rows.with_columns(
        pl.when("#own status").then("#proposed").otherwise(status).alias("#proposed"), status=status
    )
    if is_number_column(rows, LOG_ODDS):  # They belonged to the earlier model.
        rows = rows.with_columns(pl.when(f"#own {LOG_ODDS}").then(LOG_ODDS).alias(LOG_ODDS))
    return rows


def _recorded_again(rows: pl.DataFrame, new: LexiconData) -> pl.DataFrame:
    """Bring the records of the merged rows up to date, so that the same cells count as a person's next time."""
    if PROPOSED_AS not in new.table.columns:
        return rows
    edits = {name: pl.col(f"#own {name}") for name in ("entry", *NUMBERS)}
    record = proposals.recorded_again(rows, pl.col("#proposed"), edits)
    return rows.with_columns(pl.when(pl.col("#own status").is_not_null()).then(record).otherwise(PROPOSED_AS))
