import numpy as np
import polars as pl
import pytest

from seedlex import Lexicon
from seedlex.workbench.spot_check import draws, estimate, of_matches, turns


def rows(*verdicts):
    """In the random order. A capital letter marks a verdict from the spot check."""
    states = {"a": "accepted", "r": "rejected", "d": "dropped", "o": "open"}
    return pl.DataFrame(
        {"category": "good", "state": states[mark.lower()], "sampled": mark.isupper(), "draw": draw}
        for draw, mark in enumerate(verdicts)
    )


@pytest.mark.parametrize(
    ("verdicts", "expected"),
    [
        ("aaroa", None),  # the queue alone is no sample
        ("ArAaoA", (2 / 3, 3, 6)),  # a queue verdict counts within the sample's reach, and nothing counts past a gap
        ("oAA", None),
        ("arda", (1 / 2, 4, 4)),
    ],
)
def test_only_a_random_sample_makes_an_estimate(verdicts, expected):
    overall, _ = estimate(rows(*verdicts))
    assert (overall and (overall.share, overall.judged, overall.proposed)) == expected


def test_a_fully_judged_lexicon_leaves_no_doubt():
    assert estimate(rows(*"aaar"))[0][:3] == (0.75, 0.75, 0.75)


def test_the_precision_of_matches_follows_the_common_terms():
    uses, held = 10_000 // np.arange(1, 401), []
    is_right = (np.arange(400) % 4 > 0) & (np.arange(400) > 1)
    truth = uses[is_right].sum() / uses.sum()
    for number in range(1, 201):
        terms = pl.DataFrame({"uses": uses, "draw": draws(map(str, range(400)), number), "is_right": is_right})
        sampled = turns().rank("ordinal") <= 40
        verdict = pl.when("is_right").then(pl.lit("accepted")).otherwise(pl.lit("rejected"))
        found = of_matches(
            terms.with_columns(sampled=sampled, state=pl.when(sampled).then(verdict).otherwise(pl.lit("open")))
        )
        held.append(found.low <= truth <= found.high)
    assert truth < is_right.mean() - 0.15
    assert np.mean(held) >= 0.92


def test_a_term_without_a_match_is_not_drawn(serve, connect, path):
    path.write_text("term\nclean\nzebra\n")
    assert [row["turn"] for row in connect(serve(path).url).load().values()] == [1, None]


def test_the_sample_outlives_the_server_and_leaves_out_the_users_own_terms(serve, connect, path):
    client = connect(serve(path).url)
    client.edit("add", term="soup", category="good", state="accepted")
    drawn = sorted((row for row in client.load().values() if row["draw"] is not None), key=lambda row: row["draw"])
    for row, state in zip(drawn, ["accepted", "rejected"], strict=False):
        client.edit("judge", ids=[row["id"]], state=state, sampled=True)
    overall = connect(serve(path).url).state["precision"]["overall"]
    assert (overall["share"], overall["judged"], overall["proposed"]) == (0.5, 2, 6)


def test_learning_again_starts_a_new_sample_and_keeps_the_old_estimate(serve, connect, path):
    client = connect(serve(path).url)
    drawn = sorted((row for row in client.load().values() if row["draw"] is not None), key=lambda row: row["draw"])
    client.edit("judge", ids=[drawn[0]["id"]], state="accepted", sampled=True)
    relearned = Lexicon.load(path).table.filter(pl.col("status") != "accepted").drop("verdict_from")
    Lexicon(relearned, run={"method": "pmi"}).save(path)
    rows, precision = client.load(), client.state["precision"]
    assert (precision["list"], precision["overall"]) == (2, None)
    assert [(check["list"], check["judged"], check["proposed"]) for check in precision["earlier"]] == [(1, 1, 6)]
    assert rows[drawn[0]["id"]]["draw"] is None
    assert rows[drawn[1]["id"]]["draw"] != drawn[1]["draw"]
