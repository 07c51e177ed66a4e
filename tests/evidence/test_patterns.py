from collections import defaultdict
from itertools import product

from hypothesis import given
from hypothesis import strategies as st

from seedlex.evidence.patterns import find_patterns
from seedlex.text.corpus import Corpus


def patterns(texts, terms):
    corpus = Corpus.from_texts(texts)
    found = find_patterns(corpus, [corpus.vocabulary.index[term] for term in terms])
    counts = {found.text(n): column.tolist() for n, column in enumerate(found.counts.T.toarray())}
    return counts, found.term_totals.tolist()


def test_the_three_shapes():
    texts = ["staff was kind and quick", "staff was rude and quick", "staff was kind and slow"]
    counts, totals = patterns(texts, ["kind", "rude"])
    assert counts == {"staff was _ and quick": [1, 1], "staff was _ and": [2, 1], "was _ and quick": [1, 1]}
    assert totals == [6, 3]


def test_no_pattern_crosses_a_text_or_holds_a_url():
    texts = ["staff", "was kind .", "staff", "was rude .", "see http://a.org kind of it", "see http://b.org rude of it"]
    assert patterns(texts, ["kind", "rude"]) == ({}, [0, 0])


@given(st.lists(st.lists(st.sampled_from(["kind", "rude", "so"]), max_size=10)))
def test_agrees_with_a_naive_count(texts):
    texts, terms = [["kind", "rude"], *texts], ["kind", "rude"]
    expected = defaultdict(lambda: [0, 0])
    for text, (before, after) in product(texts, [(2, 2), (2, 1), (1, 2)]):
        for at in range(before, len(text) - after):
            if text[at] in terms:
                pattern = " ".join([*text[at - before : at], "_", *text[at + 1 : at + 1 + after]])
                expected[pattern][terms.index(text[at])] += 1
    counts, totals = patterns([" ".join(text) for text in texts], terms)
    assert counts == {pattern: both for pattern, both in expected.items() if all(both)}
    assert totals == [sum(both[n] for both in expected.values()) for n in (0, 1)]
