import polars as pl
import pytest
from scipy.stats import binomtest

from seedlex import Lexicon, Matcher, agreement
from seedlex.scoring.intervals import effective_size, wilson_interval
from seedlex.workbench.spot_check import estimate


@pytest.mark.parametrize(("right", "trials"), [(0, 1), (0, 7), (5, 5), (17, 20), (3, 1000)])
def test_the_interval_is_scipys(right, trials):
    expected = binomtest(right, trials).proportion_ci(method="wilson")
    assert wilson_interval(right / trials, trials) == pytest.approx(tuple(expected))


def test_a_whole_population_leaves_no_doubt():
    assert wilson_interval(0.75, effective_size(4, 4)) == (0.75, 0.75)


def test_five_of_five_has_one_lower_bound():
    found = agreement([True] * 5, [True] * 5)
    texts = pl.DataFrame({"text": ["soup"] * 5, "group": "a"})
    coverage = Matcher(Lexicon.from_terms(["soup"])).score(texts, by="group")["coverage_low"].item()
    terms = pl.DataFrame({"draw": range(100_000)}).with_columns(category=pl.lit("a"), sampled=pl.col("draw") < 5)
    spot_check, _ = estimate(
        terms.with_columns(state=pl.when("sampled").then(pl.lit("accepted")).otherwise(pl.lit("open")))
    )
    assert [found.precision.low, found.recall.low, coverage, spot_check.low] == pytest.approx([0.5655] * 4, abs=1e-4)
