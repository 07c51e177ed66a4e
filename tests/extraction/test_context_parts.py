"""The tagger's mathematics against naive references, and its windows."""

from itertools import pairwise, product

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from seedlex.evidence.token_vectors import LONGEST_SENTENCE
from seedlex.extraction.context import crf
from seedlex.extraction.context.network import ForwardPass, Inputs, new_weights
from seedlex.extraction.context.windows import TokenTable, Windows
from seedlex.text.arrow import to_arrow

NO_TERMS = pl.DataFrame(schema={"first": pl.Int64, "last": pl.Int64})


def segmentations(length, categories, start=0):
    """Every set of disjoint (first, last, category) spans."""
    if start == length:
        yield []
        return
    yield from segmentations(length, categories, start + 1)
    for last, category in product(range(start, length), range(categories)):
        for rest in segmentations(length, categories, last + 1):
            yield [(start, last, category), *rest]


def tags_for(spans, length):
    tags = np.zeros(length, np.int64)
    tokens, given_tags, _ = crf.span_tags(*np.array(spans, np.int64).reshape(-1, 3).T)
    tags[tokens] = given_tags
    return tags


def distribution(scores, transitions):
    every = list(segmentations(len(scores), len(transitions) // 4))
    paths = [tags_for(spans, len(scores)) for spans in every]
    totals = np.exp([scores[range(len(path)), path].sum() + transitions[[0, *path[:-1]], path].sum() for path in paths])
    return list(zip(every, totals / totals.sum(), strict=True))


def test_span_probabilities_equal_a_sum_over_all_segmentations():
    random = np.random.default_rng(0)
    scores, transitions, bounds = random.normal(size=(7, 9)), random.normal(size=(9, 9)), np.array([0, 4, 5, 7])
    expected = {}
    for start, end in pairwise(bounds):
        for spans, probability in distribution(scores[start:end], transitions):
            for first, last, category in spans:
                key = (start + first, start + last, category)
                expected[key] = expected.get(key, 0) + probability
    found = {row[:3]: row[3] for row in crf.likely_spans(scores, transitions, bounds).rows()}
    assert found == pytest.approx({key: p for key, p in expected.items() if p >= crf.LEAST_PROBABILITY}, abs=1e-4)


def test_gradients_equal_finite_differences():
    random = np.random.default_rng(0)
    inputs = Inputs(random.normal(size=(7, 6)), random.random((7, 2)), np.array([0, 5, 7]))
    weights = {
        name: values + random.normal(0, 0.05, values.shape) for name, values in new_weights(8, 5, random).items()
    }
    truth = [[(1, 3, 0)], [(0, 0, 0)]]

    def loss(weights):
        windows = zip(np.split(ForwardPass(weights, inputs).scores, [5]), truth, strict=True)
        return -sum(
            np.log(probability)
            for scores, marked in windows
            for spans, probability in distribution(scores, weights["transitions"])
            if spans == marked
        )

    forward, tags = ForwardPass(weights, inputs), tags_for([(1, 3, 0), (5, 5, 0)], 7)
    by_scores, by_transitions = crf.gradients(forward.scores, weights["transitions"], inputs.bounds, tags)
    gradients = forward.gradients(by_scores) | {"transitions": by_transitions}
    for name, values in weights.items():
        step = random.normal(0, 1e-5, values.shape)  # small enough to cross no kink of a rectifier
        change = loss(weights | {name: values + step}) - loss(weights | {name: values - step})
        assert change == pytest.approx(2 * (gradients[name] * step).sum(), rel=0.02), name


def test_the_likelier_of_overlapping_spans_wins():
    spans = pl.DataFrame({"first": [0, 1, 2, 3], "last": [1, 2, 3, 3], "category_id": 0, "p": [0.5, 0.9, 0.8, 0.1]})
    assert crf.without_overlaps(spans, pl.col("p")).select("first", "last").rows() == [(1, 2), (3, 3)]


@pytest.mark.parametrize(
    ("text", "openers"),
    [
        ("Good soup. bad tea!! Why?", ["Good", "bad", "Why"]),
        ("St. Louis, the U.S. way, 3.5 stars at example.com", ["St"]),
        ("Title\nA line that was\nwrapped", ["Title", "A"]),
        ("很好。房间小", ["很", "房"]),
    ],
)
def test_sentences(text, openers):
    tokens = TokenTable(to_arrow([text]))
    assert tokens.table["spelling"].gather(tokens.sentence_starts(NO_TERMS)).to_list() == openers


def test_no_sentence_starts_inside_a_term():
    tokens = TokenTable(to_arrow(["Try Mrs. Lee"]))
    assert tokens.sentence_starts(pl.DataFrame({"first": [1], "last": [3]})).tolist() == [0]


@given(st.lists(st.lists(st.integers(0, 300), max_size=3), max_size=3))
def test_every_token_lies_in_one_core_and_no_window_crosses_a_text(lengths):
    tokens = TokenTable(to_arrow(["".join("word " * length + ". " for length in text) for text in lengths]))
    windows, docs = Windows.over(tokens, NO_TERMS), tokens.table["doc"].to_numpy()
    cores = [token for core in zip(windows.core_starts, windows.core_ends, strict=True) for token in range(*core)]
    assert cores == list(range(len(docs)))
    assert (windows.sizes <= LONGEST_SENTENCE).all()
    assert (docs[windows.starts] == docs[windows.starts + windows.sizes - 1]).all()
