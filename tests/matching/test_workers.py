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
        with pytest.raises(SeedlexError, match="spawn"):
            pool.apply_async(matcher.score, [TEXTS]).get(60)


def redacted_with(path):
    matchers = Matcher(path, variants=True), Matcher(Lexicon.load(path)), Matcher(Lexicon.from_terms(["bolt"]))
    return [matcher.replace(["Bolt and b0lt"], "<{term}>")[0] for matcher in matchers]


@pytest.mark.skipif(sys.platform != "linux", reason="fork is the default only on Linux")
@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_worker_loads_a_changed_list(tmp_path):
    with multiprocessing.get_context("fork").Pool(1) as pool:
        (tmp_path / "list.csv").write_text("term,id\nbolt,Q1\n")
        found = pool.apply_async(redacted_with, [tmp_path / "list.csv"]).get(240)
        assert found == ["<bolt> and <bolt>", "<bolt> and b0lt", "<bolt> and b0lt"]
        with pytest.raises(SeedlexError, match="missing"):
            pool.apply_async(Matcher, [tmp_path / "missing.csv"]).get(60)
