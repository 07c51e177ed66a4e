import numpy as np
import pandas as pd
import polars as pl
import pytest

from seedlex import InputError, corrected_shares, group_gaps

TEXTS = 4000


def corpus(seed=0):
    """The classifier flags far more of group b, where coders find slightly less."""
    random = np.random.default_rng(seed)
    groups = np.where(np.arange(TEXTS) % 2, "b", "a")
    truth = random.random(TEXTS) < np.where(groups == "a", 0.2, 0.15)
    log_odds = random.normal(np.where(truth, 1, -2) + 1.5 * (groups == "b"))
    return groups, truth, 1 / (1 + np.exp(-log_odds))


def sampled(truth, rows):
    return pl.Series([None] * len(truth), dtype=pl.Boolean).scatter(np.sort(rows), truth[np.sort(rows)])


def test_shares_and_gaps_hold_the_truth_and_beat_the_sample_alone():
    (groups, truth, chances), random = corpus(), np.random.default_rng(1)
    shares = np.array([truth[groups == name].mean() for name in "ab"])
    held, gaps_held, errors, plain_errors = [], [], [], []
    for _ in range(200):
        rows = random.choice(TEXTS, 300, replace=False)
        table = corrected_shares(chances, sampled(truth, rows), groups=groups)
        held += [*((table["share_low"] <= shares) & (table["share_high"] >= shares))]
        gap = group_gaps(table, "a").row(0, named=True)
        gaps_held.append(gap["share_low"] <= shares[1] - shares[0] <= gap["share_high"])
        errors.append(table["share"][0] - shares[0])
        plain_errors.append(truth[rows][groups[rows] == "a"].mean() - shares[0])
    assert 0.92 <= np.mean(held) <= 0.985
    assert 0.92 <= np.mean(gaps_held) <= 0.99
    assert np.mean(np.square(plain_errors)) > 1.5 * np.mean(np.square(errors))


def test_with_every_text_coded_it_is_wilsons_interval():
    row = corrected_shares([0.2] * 5, [True] * 5).row(0)
    assert row == pytest.approx((5, 5, 1, 0.5655, 1), abs=1e-4)


@pytest.mark.parametrize("draws_rows", [True, False])
def test_repeated_texts_count_for_all_their_copies_however_the_sample_was_drawn(draws_rows):
    _, truth, _ = corpus()
    texts = np.repeat(np.arange(TEXTS), np.where(truth, 4, 1))
    random, truth = np.random.default_rng(2), truth[texts]
    pool = np.arange(len(texts)) if draws_rows else np.unique(texts, return_index=True)[1]
    codes = sampled(truth, random.choice(pool, 300, replace=False))
    row = corrected_shares(random.random(TEXTS)[texts], codes, texts=texts).row(0, named=True)
    assert row["share"] == pytest.approx(truth.mean(), abs=0.03)


def test_an_uncoded_text_with_many_copies_widens_the_interval():
    _, truth, chances = corpus()
    texts = np.append(np.arange(TEXTS), [TEXTS] * 1000)
    truth, chances = np.append(truth, [True] * 1000), np.append(chances, [0.5] * 1000)
    row = corrected_shares(chances, sampled(truth, np.arange(300)), texts=texts).row(0, named=True)
    assert row["share_low"] < truth[:TEXTS].sum() / len(truth) < truth.mean() < row["share_high"]


def test_clusters_widen_the_interval():
    random, speakers = np.random.default_rng(0), np.arange(TEXTS) // 400
    truth = random.random(TEXTS) < np.linspace(0.02, 0.8, 10)[speakers]
    codes = sampled(truth, random.choice(TEXTS, 1000, replace=False))
    plain, clustered = (corrected_shares(truth, codes, clusters=own) for own in (None, speakers))
    widths = [(table["share_high"] - table["share_low"]).item() for table in (plain, clustered)]
    assert widths[1] > 5 * widths[0]


def test_groups_may_be_sampled_at_their_own_rates_and_one_without_codes_has_no_share():
    groups, truth, chances = corpus()
    groups[:10] = "c"
    rows = np.append(np.flatnonzero(groups == "a")[:50], np.flatnonzero(groups == "b")[:600])
    table = corrected_shares(chances, sampled(truth, rows), groups=groups)
    assert table.select("group", "coded", pl.col("share").is_null()).rows() == [
        ("a", 50, False),
        ("b", 600, False),
        ("c", 0, True),
    ]


def test_the_least_sure_texts_are_refused():
    _, truth, chances = corpus()
    with pytest.raises(InputError, match="no random sample"):
        corrected_shares(chances, sampled(truth, np.argsort(np.abs(chances - 0.5))[:100]))


def test_pandas_and_lists_give_the_same():
    chances, codes, party = [0.9, 0.2, 0.6, 0.1, None, 0.8], [True, False, None, None, True, False], list("DRDRDR")
    frame = pd.DataFrame({"x": chances, "code": codes, "party": party})
    expected = corrected_shares({"x": chances}, {"x": codes}, groups={"party": party})
    assert expected["texts"].to_list() == [2, 3]
    assert corrected_shares(frame[["x"]], frame["code"], groups=frame[["party"]]).equals(expected)


@pytest.mark.parametrize(
    ("chances", "codes", "message"),
    [
        ([0.5], [True, None], "one for each"),
        ([7, 0], [True, None], "from 0 to 1"),
        ([1, 0], ["tax", None], "from 0 to 1"),
        ([1, 0], [None, None], "needs texts with a code"),
        ({"a": [1], "b": [0]}, {"c": [1]}, "no chances"),
    ],
)
def test_mistakes_get_one_message(chances, codes, message):
    with pytest.raises(InputError, match=message):
        corrected_shares(chances, codes)


def test_a_gap_is_newcombes():
    """His first example: 56 of 70 against 48 of 80."""
    codes = [True] * 56 + [False] * 14 + [True] * 48 + [False] * 32
    table = corrected_shares([0.5] * 150, codes, groups=["first"] * 70 + ["second"] * 80)
    assert group_gaps(table, "Second").row(0)[3:] == pytest.approx((0.2, 0.0524, 0.3339), abs=1e-4)
    with pytest.raises(InputError, match="It has: first, second"):
        group_gaps(table, "third")
