from collections import Counter
from itertools import permutations
from math import inf, log2

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array

import seedlex
from seedlex.errors import InputError
from seedlex.evidence.cooccurrence import ppmi_matrix

TERMS, CONTEXTS = ["room", "location", "service", "trip"], ["front desk", "towels", "people", "minibar", "parking"]
MATRIX = np.array([[1, 6, 0, 4, 0], [0, 0, 1, 0, 1], [2, 1, 0, 1, 0], [0, 0, 1, 0, 1]])


def pairs(table, column):
    return {(term, context): value for term, context, value in table.select("term", "context", column).rows()}


def test_the_lectures_matrix_from_text():
    texts = [f"The {TERMS[i]} and its {CONTEXTS[j]}." for (i, j), count in np.ndenumerate(MATRIX) for _ in range(count)]
    counts = seedlex.cooccurrence(texts, TERMS, CONTEXTS)
    assert pairs(counts, "count") == {(TERMS[i], CONTEXTS[j]): n for (i, j), n in np.ndenumerate(MATRIX) if n}
    pmi, ppmi = pairs(seedlex.pmi(counts), "pmi"), pairs(seedlex.ppmi(counts), "ppmi")
    assert ppmi["room", "towels"] == pytest.approx(log2(6 * 19 / (11 * 7))) == pytest.approx(0.566, abs=1e-3)
    assert pmi["service", "towels"] == pytest.approx(log2(19 / 28))
    assert ppmi["service", "towels"] == 0


def test_sparse_ppmi():
    values = ppmi_matrix(csr_array(MATRIX))
    assert (values[0, 1], values[2, 1]) == pytest.approx((0.566, 0), abs=1e-3)
    smoothed = ppmi_matrix(csr_array(np.array([[9, 0], [7, 1]])), smoothing=0.5)
    assert smoothed[1, 1] == 0  # log2((1/8) / (1/5)) < 0, where plain PMI is log2(17/8)
    assert smoothed[0, 0] == pytest.approx(log2(5 / 4))


def test_a_pair_that_never_occurs():
    counts = pl.DataFrame({"term": ["a", "b"], "context": ["x", "y"], "count": [3, 0]})
    assert seedlex.pmi(counts)["pmi"].to_list() == [0, -inf]
    assert seedlex.ppmi(counts)["ppmi"].to_list() == [0, 0]


@given(st.lists(st.lists(st.sampled_from(["soup", "cold", "tea", "the"]), max_size=9)), st.integers(2, 6))
def test_windows_agree_with_a_naive_count(texts, window):
    texts = [["soup", "cold", "tea"], *texts]
    expected = Counter(
        (first, second)
        for text in texts
        for (i, first), (j, second) in permutations(enumerate(text), 2)
        if abs(i - j) < window and "the" not in (first, second)
    )
    assert pairs(seedlex.cooccurrence([" ".join(text) for text in texts], window=window), "count") == expected


def test_a_phrase_is_one_token_and_crosses_no_text():
    texts = ["kind front", "desk staff", "kind Front-Desk staff"]
    counts = seedlex.cooccurrence(texts, ["front desk", "desk"], ["kind", "staff"], window=2)
    assert pairs(counts, "count") == {("front desk", "kind"): 1, ("front desk", "staff"): 1, ("desk", "staff"): 1}


def test_bad_input():
    with pytest.warns(seedlex.SeedlexWarning, match="sauna"):
        assert seedlex.cooccurrence(["clean room"], "sauna").is_empty()
    with pytest.raises(InputError, match="2 to 200"):
        seedlex.cooccurrence(["clean room"], window=1)
    with pytest.raises(InputError, match="context"):
        seedlex.pmi(pl.DataFrame({"term": ["a"], "count": [1]}))
