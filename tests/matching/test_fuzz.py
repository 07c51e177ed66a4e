"""Arbitrary input for the kernels. `.ci/run` turns numba's bounds checks on."""

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import seedlex
from seedlex import Lexicon, Matcher
from seedlex.matching.searcher import Searcher
from seedlex.text.corpus import Corpus

AWKWARD = [
    *"aab  *'’s-:/.,\n\x00\\é\u0301\u0323\u200d\ufe0f\xad酒😡🇩🏽ΐİ\ufdd0",
    "not ",
    "but ",
    "very ",
    "www.",
    "://",
    "4.5",
    *["&amp;", "&#39;", "<b>", "<br>", "</", "<!--", "@", "#aB", ".com", "l'", "한", "ـ", "St"],
]
TEXT = st.lists(st.sampled_from([*AWKWARD, "\ud83d", "a" * 61]) | st.characters(), max_size=40).map("".join)
TERM = st.lists(st.sampled_from(AWKWARD), min_size=1, max_size=4).map("".join).filter(str.strip)
ROW = st.fixed_dictionaries(
    {
        "term": TERM,
        "category": st.sampled_from(["up", "down"]),
        "dimension": st.just("way"),
        "status": st.sampled_from(["seed", "seed", "rejected"]),
    }
)


@pytest.mark.filterwarnings("ignore:These entries have no visible character")
@settings(max_examples=75)
@given(
    st.lists(ROW, min_size=1, max_size=6),
    st.lists(TEXT | st.none(), max_size=4),
    st.sampled_from(["longest", "per-category", "all"]),
    st.booleans(),
)
def test_any_lexicon_on_any_text(rows, texts, overlap, variants):
    matcher = Matcher(Lexicon(rows), overlap=overlap, variants=variants)
    table, scores = matcher.match(texts, window=2, show=["clause"]), matcher.score(texts)
    assert scores["coverage"].is_between(0, 1).all()
    for doc, text in enumerate(texts):
        found = matcher.find(text or "")
        assert table.filter(doc=doc).select("start", "end").rows() == [match[:2] for match in found]
        assert all(0 <= match.start < match.end <= len(text) for match in found)
    assert Corpus.from_texts(texts).size == len(texts)
    assert seedlex.aspects(
        matcher.lexicon, texts, opinions=Lexicon.from_terms({"positive": ["a"], "negative": ["b"]})
    ).texts == len(texts)


@given(st.binary(max_size=200))
def test_broken_utf8_stays_inside_the_buffers(data):
    offsets = pa.py_buffer(np.array([0, len(data)], np.int64))
    texts = pa.LargeStringArray.from_buffers(1, offsets, pa.py_buffer(data))
    assert (SEARCHER.hits(texts)["last_byte"] <= len(data)).all()


SEARCHER = Searcher(Lexicon.from_terms(["*"]))
