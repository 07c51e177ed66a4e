import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from seedlex import SeedlexError, agreement
from seedlex.validation.agreement import Estimate, correlation, f1_gain


def naive_average_precision(pairs):
    precisions = [np.mean([yes for yes, other in pairs if other >= chance]) for coded, chance in pairs if coded]
    return np.mean(precisions) if precisions else None


def test_a_worked_example():
    found = agreement([True] * 5 + [False] * 5 + [None], [0.9, 0.8, 0.5, 0.2, 0, 0.7, 0, 0, 0, 0, 1])
    assert found[:3] == (10, 5, 4)
    assert [figure.value for figure in found[3:7]] == pytest.approx([3 / 4, 3 / 5, 2 / 3, 0.4])
    assert found.ap.value == pytest.approx((1 + 1 + 3 / 4 + 4 / 5 + 5 / 10) / 5)


@settings(max_examples=40)
@given(st.lists(st.tuples(st.booleans(), st.sampled_from([0.0, 0.2, 0.5, 0.7, 1.0])), max_size=25))
def test_figures_lie_in_their_intervals_and_ties_share_a_rank(pairs):
    found = agreement([coded for coded, _ in pairs], [chance for _, chance in pairs])
    assert found.ap.value == pytest.approx(naive_average_precision(pairs))
    for value, low, high in found[3:]:
        assert value is None or -1 <= low <= value <= high <= 1


def test_five_right_of_five_is_no_certainty():
    assert agreement([True] * 5, [True] * 5).precision == pytest.approx((1, 0.5655, 1), abs=1e-4)


def test_nothing_flagged_has_no_precision():
    found = agreement([True, False], [0, 0])
    assert (found.precision, found.recall.value, found.f1.value) == (Estimate(), 0, 0)
    with pytest.raises(SeedlexError, match="one of each"):
        agreement([True], [])


def test_a_long_ranking_keeps_a_narrow_interval_around_its_value():
    random = np.random.default_rng(0)
    chances = random.random(20_000)
    value, low, high = agreement(random.random(20_000) < chances, chances).ap
    assert value == pytest.approx(5 / 6, abs=0.01)  # the integral of (1 + t) / 2 × 2t
    assert 0.005 < value - low < 0.015 and 0.005 < high - value < 0.015


def test_a_gain_is_judged_on_the_same_texts():
    coded = np.arange(200) < 100
    value, low, _ = f1_gain(coded, np.arange(200) < 60, np.arange(200) < 50)
    assert value == pytest.approx(120 / 160 - 100 / 150)
    assert low > 0  # though the two F1s' own intervals overlap


def test_correlations_agree_with_scipy():
    x, noise = np.random.default_rng(0).normal(size=(2, 300))
    expected = stats.pearsonr(x, x + noise)
    found = correlation(pl.Series([*x, None]), pl.Series([*(x + noise), 9.0]))
    assert found.value == pytest.approx(expected.statistic)
    assert found[1:] == pytest.approx(tuple(expected.confidence_interval()), abs=0.02)
    ranked = correlation(pl.Series(x.round()), pl.Series(x + noise), ranks=True)
    assert ranked.value == pytest.approx(stats.spearmanr(x.round(), x + noise).statistic)
    assert correlation(pl.Series(x), pl.Series([0.1] * 300)) == Estimate()
