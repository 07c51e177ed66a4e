"""The shares of proposed terms and of their matches that are right, from the spot check of one list of terms."""

from collections.abc import Iterable
from datetime import date
from hashlib import blake2b
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from seedlex.lexicon import Lexicon
from seedlex.lexicon.run_record import SPOT_CHECKS
from seedlex.lexicon.verdicts import list_number
from seedlex.scoring.intervals import effective_size, wilson_interval

_DRAW_BYTES = 6
_DRAWS = 256**_DRAW_BYTES


class PrecisionEstimate(NamedTuple):
    share: float
    low: float
    high: float
    judged: int
    proposed: int


def draws(entries: Iterable[str], number: int) -> list[int]:
    """Each entry's place in a list's random order. It is the same in every session, so that a sample can go on.

    Each list has an order of its own. In the old order, the terms left over from the last sample would all come late.
    """
    salt = b"" if number == 1 else str(number).encode()
    return [int.from_bytes(blake2b(entry.encode(), digest_size=_DRAW_BYTES, salt=salt).digest()) for entry in entries]


def _arrivals() -> pl.Expr:
    """When each term would first come up if matches were drawn at random, each at the rate 1. From `draw, uses`."""
    return (pl.col("draw") + 1).truediv(_DRAWS).log().neg() / pl.col("uses")


def turns() -> pl.Expr:
    """The order of the spot check, which takes turns: a random term, and then the term of a random match."""
    return pl.min_horizontal(2 * pl.col("draw").rank("ordinal") - 1, 2 * _arrivals().rank("ordinal"))


def _reached() -> pl.Expr:
    """The start of a random order, as far as the spot check has gone without a gap.

    A term in it that was judged in the queue counts too: leaving it out would leave out those that the queue favours.
    """
    gap = pl.col("state") == "open"
    return (pl.col("sampled") & ~gap.cum_max()).cum_max(reverse=True) | ~gap.any()


def of_matches(rows: pl.DataFrame) -> PrecisionEstimate | None:
    """The share of the proposed terms' matches whose term is right, by Hájek's estimator. The counts are of matches."""
    ordered = rows.drop_nulls("draw").with_columns(arrival=_arrivals()).sort("arrival").with_columns(judged=_reached())
    sample, rest = ordered.filter("judged"), ordered.filter(~pl.col("judged"))
    if sample.is_empty():
        return None
    uses, is_right = sample["uses"].to_numpy(), (sample["state"] == "accepted").to_numpy()
    missed = np.exp(-uses * (rest["arrival"][0] if len(rest) else np.inf))  # the chance that a term was not drawn
    weights = uses / (1 - missed)
    share = float(weights @ is_right / weights.sum())
    # Only the weight that stands for unjudged terms is in doubt.
    doubt = missed @ weights**2
    low, high = wilson_interval(share, weights.sum() ** 2 / doubt if doubt else np.inf)
    return PrecisionEstimate(share, float(low), float(high), int(uses.sum()), int(ordered["uses"].sum()))


def _of_sample(right: int, judged: int, proposed: int) -> PrecisionEstimate:
    low, high = wilson_interval(right / judged, effective_size(judged, proposed))
    return PrecisionEstimate(right / judged, float(low), float(high), judged, proposed)


def estimate(rows: pl.DataFrame) -> tuple[PrecisionEstimate | None, dict[str, PrecisionEstimate]]:
    """Overall and by category, from `category, state, draw, sampled`. Rows without a draw were not proposed."""
    reached = _reached()
    tallies = (
        rows.drop_nulls("draw")
        .sort("draw")
        .with_columns(judged=reached, right=reached & (pl.col("state") == "accepted"))
        .group_by("category")
        .agg(pl.sum("right", "judged"), proposed=pl.len())
    )
    right, judged, proposed = tallies.drop("category").sum().row(0)
    by_category = {name: _of_sample(*tally) for name, *tally in tallies.filter(pl.col("judged") > 0).iter_rows()}
    return _of_sample(right, judged, proposed) if judged else None, by_category


def _record(overall: PrecisionEstimate, matches: PrecisionEstimate | None, number: int) -> dict[str, Any]:
    """An estimate for the run record, with a sentence for a methods section."""
    share, low, high, judged, proposed = overall
    terms = f"{proposed:,} proposed terms that occur in the corpus"
    if number > 1:
        terms += f" and awaited a verdict after the lexicon was grown (list {number})"
    if judged == proposed:
        statement = f"All {terms} were judged, and {share:.0%} were accepted."
    else:
        statement = (
            f"In a simple random sample of {judged:,} of the {terms}, {share:.0%} were accepted (95% Wilson score "
            f"interval with finite population correction: {low:.0%} to {high:.0%})."
        )
    record = {"list": number, "date": date.today().isoformat(), **overall._asdict()}
    if matches:
        record["matches"] = matches._asdict()
        statement += f" Of their {matches.proposed:,} matches, {matches.share:.0%} are those of an accepted term"
        estimated = f" (estimated from terms drawn by their matches: {matches.low:.0%} to {matches.high:.0%})"
        statement += f"{estimated if matches.judged < matches.proposed else ''}."
    return record | {"statement": statement}


def summary(lexicon: Lexicon, rows: pl.DataFrame) -> dict[str, Any]:
    """The estimates for the present list, and those of earlier lists from the run record."""
    number, (overall, by_category) = list_number(lexicon.table), estimate(rows)
    stored = (lexicon.run or {}).get(SPOT_CHECKS)
    checks = [check for check in stored if isinstance(check, dict)] if isinstance(stored, list) else []
    return {
        "list": number,
        "overall": overall and _record(overall, of_matches(rows), number),
        "categories": [{"category": name, **own._asdict()} for name, own in by_category.items()],
        "earlier": [check for check in checks if check.get("list") in range(number)],
    }


def with_spot_checks(run: dict[str, Any] | None, estimates: dict[str, Any]) -> dict[str, Any] | None:
    """A run record with the estimates of a `summary`, which stay there when the lexicon is learned again."""
    record = {name: value for name, value in (run or {}).items() if name != SPOT_CHECKS}
    if checks := [check for check in (*estimates["earlier"], estimates["overall"]) if check]:
        record[SPOT_CHECKS] = checks
    return record or None
