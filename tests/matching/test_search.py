import pickle
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from fnmatch import fnmatchcase

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from seedlex import Lexicon, Matcher, SeedlexError, tokenize
from seedlex.matching import engine
from seedlex.text import encoding


def found(terms, text, **options):
    return [match.text for match in Matcher(Lexicon.from_terms(terms), **options).find(text)]


def rows(*entries):
    return Lexicon(dict(zip(["term", "category", "status", "confidence"], entry, strict=False)) for entry in entries)


@pytest.mark.parametrize(
    ("terms", "text", "expected"),
    [
        (["bar"], "İİ bar, barn, bár", ["bar"]),
        (["hot tub"], "Hot-tub, hot\n tub, hot. Tub, hot - tub", ["Hot-tub", "hot\n tub"]),
        ([":(", ":/", ":*"], "Note: (sad) :( at http://x :/ :*", [":(", ":/", ":*"]),
        (["st. ives"], "St.Ives", ["St.Ives"]),
        (["早餐", "東京*"], "早餐在東京都", ["早餐", "東京"]),
        (["an*"], "año anexo an", ["anexo", "an"]),
        (["*ish", "*oo*", "w*n"], "Reddish moon women wine", ["Reddish", "moon", "women"]),
        (["as * as"], "as good as, as , as", ["as good as"]),
        ([r"sh\*t"], "shirt sh*t", ["sh*t"]),
        (["chef"], "chef's chefs", ["chef"]),
        (["*a*a*a*b"], "a" * 200_000, []),
        ([], "anything", []),
    ],
    ids=lambda value: str(value)[:20],
)
def test_what_a_match_is(terms, text, expected):
    assert found(terms, text) == expected


@pytest.mark.parametrize("order", [1, -1])
def test_the_most_specific_entry_wins_in_any_order(order):
    matcher = Matcher(Lexicon.from_terms(["k*", "*s", "kin*", "kind*", "kind"][::order]))
    assert [match.term for match in matcher.find("kind kindly king keys")] == ["kind", "kind*", "kin*", "*s"]


@pytest.mark.parametrize(
    ("overlap", "expected"),
    [
        ("longest", ["ice cream:food", "ice cream:treat"]),
        ("per-category", ["ice cream:food", "ice cream:treat", "ice:cold"]),
        ("all", ["ice cream:food", "ice cream:treat", "ice:cold", "ic*:cold", "cream:food"]),
    ],
)
def test_overlap_rules(overlap, expected):
    lexicon = Lexicon.from_terms({"food": ["ice cream", "cream"], "treat": ["Ice-Cream"], "cold": ["ic*", "ice"]})
    matches = Matcher(lexicon, overlap=overlap).find("ice cream")
    assert [f"{match.term.lower().replace('-', ' ')}:{match.category}" for match in matches] == expected


@pytest.mark.parametrize("overlap", ["longest", "per-category", "all"])
def test_rejected_rows_shield(overlap):
    lexicon = rows(
        ("service", "staff"),
        ("secret", "staff"),
        ("secret service", "staff", "rejected"),
        ("secret service agent", "job"),
        ("order*", "law"),
        ("ordered", "law", "rejected"),
        ("order*", "food"),
        ("orderly", None, "rejected"),
    )
    matches = Matcher(lexicon, overlap=overlap).find("secret service, service, ordered, orderly; secret service agent")
    assert [(match.start, match.category) for match in matches] == [(16, "staff"), (25, "food"), (43, "job")]


@pytest.mark.parametrize(("threshold", "expected"), [(None, ["a", "b"]), (0.2, ["a", "c"]), (0.95, [])])
def test_threshold_and_pruned_rows(threshold, expected):
    lexicon = rows(
        ("a", "x", "seed", 0.9), ("b", "x", "learned", 0.1), ("c", "x", "pruned", 0.2), ("d", "x", "rejected", 1)
    )
    assert [match.term for match in Matcher(lexicon, threshold=threshold).find("a b c d")] == expected


def extract_attributes(text, lexicon, threshold):
    """The lecture's pseudocode."""
    tokens, spans, i = tokenize(text), [], 0
    entries = [term.casefold().split() for term, confidence in lexicon.items() if confidence >= threshold]
    while i < len(tokens):
        for j in range(len(tokens) - 1, i - 1, -1):
            words = [token.text for token in tokens[i : j + 1]]
            if any(len(entry) == len(words) and all(map(fnmatchcase, words, entry)) for entry in entries):
                spans.append((tokens[i].start, tokens[j].end))
                i = j
                break
        i += 1
    return spans


WORDS = ["a", "ab", "Ab", "bé", "bab", "жук", "酒", "😡", ".", "internationalisation"]
PHRASES = st.lists(st.sampled_from([*WORDS, "a*", "*b", "b*b", "*у*"]), min_size=1, max_size=3).map(" ".join)
TEXTS = st.lists(st.sampled_from([*WORDS, "be\u0301", "ЖУК", *"     -\n"]), max_size=40).map("".join)


@settings(max_examples=200)
@given(st.dictionaries(PHRASES, st.sampled_from([0.2, 0.5, 0.9]), max_size=8), st.lists(TEXTS, max_size=3))
def test_agrees_with_the_lecture(lexicon, texts):
    matcher = Matcher(Lexicon({"term": term, "confidence": value} for term, value in lexicon.items()), threshold=0.5)
    table = matcher.match(texts)
    for doc, text in enumerate(texts):
        expected = [(start, end, text[start:end]) for start, end in extract_attributes(text, lexicon, 0.5)]
        assert [match[:3] for match in matcher.find(text)] == expected
        assert table.filter(doc=doc).select("start", "end", "text").rows() == expected


def test_colliding_words_do_not_match(monkeypatch):
    # With a table that is nearly full, and more distinct words than the memo has rows, collisions are certain.
    roomy = encoding.new_word_table
    monkeypatch.setattr(
        encoding, "new_word_table", lambda words, points: replace(roomy(words, points), slots=np.zeros(512, np.int32))
    )
    terms = [f"w{number}" for number in range(0, 100_000, 220)]
    assert found(terms, " ".join(f"w{number}" for number in range(100_000)), cues="none") == terms


def test_a_full_workspace_grows(monkeypatch):
    monkeypatch.setattr(engine, "_USUAL_ROOM", 4)
    words = [f"w{number}" for number in range(300)]
    assert found(["w*"], " ".join(words)) == words


def test_pickles_and_is_safe_across_threads():
    matcher = pickle.loads(pickle.dumps(Matcher(Lexicon.from_terms(["w1*"]), variants=False)))
    texts = [f"w{number} " * number for number in range(200)]
    with ThreadPoolExecutor(4) as pool:
        counts = [len(matches) for matches in pool.map(matcher.find, texts * 5)]
    assert counts == [number * str(number).startswith("1") for number in range(200)] * 5


@pytest.mark.parametrize(
    ("terms", "options", "message"),
    [
        (["a " * 101], {}, "limit is 100"),
        (["a"], {"threshold": 50}, "from 0 to 1"),
        (["a"], {"overlap": "first"}, "per-category"),
    ],
)
def test_bad_settings(terms, options, message):
    with pytest.raises(SeedlexError, match=message):
        found(terms, "a", **options)
