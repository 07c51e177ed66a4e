import multiprocessing
import sys

import pytest

from seedlex import Lexicon, Matcher, SeedlexError

LEXICON = Lexicon([{"term": "good", "category": "positive", "dimension": "mood"}])
TEXTS = ["not good", "so g00d é"]


def test_a_spawned_worker_gives_the_same_tables():
    matcher = Matcher(LEXICON, variants=True)
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        for call in (matcher.match, matcher.score):
            assert pool.apply_async(call, [TEXTS]).get(120).equals(call(TEXTS))


@pytest.mark.skipif(sys.platform != "linux", reason="fork is the default only on Linux")
@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_worker_finds_and_never_hangs():
    matcher = Matcher(LEXICON, variants=True)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.map_async(matcher.find, TEXTS).get(60) == [matcher.find(text) for text in TEXTS]
        for call, argument in ((matcher.score, TEXTS), (Matcher, LEXICON)):
            with pytest.raises(SeedlexError, match="spawn"):
                pool.apply_async(call, [argument]).get(60)
