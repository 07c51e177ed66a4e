import numpy as np
import polars as pl

from seedlex.text import batches, corpus, sample
from seedlex.text.corpus import UNKNOWN, Corpus

TEXTS = ["The soup, the bread.", None, "See https://x.example/a-b?q=1 or www.example.org for the Soup", ""]


def pairs(tokens):
    frame = pl.DataFrame({"id": tokens.ids}).group_by("id").len("count")
    return frame, np.bincount(np.diff(tokens.bounds), minlength=10)


def test_vocabulary_is_by_count_then_alphabet_and_skips_urls():
    vocabulary = Corpus.from_texts(TEXTS).vocabulary
    assert vocabulary.tokens == ["", "the", "soup", ",", ".", "bread", "for", "or", "see"]
    assert vocabulary.counts[:3].tolist() == [0, 3, 2]
    assert vocabulary.capitalised[:3].tolist() == [0, 1, 1]
    assert vocabulary.ids(["The stew", "the"]) == [(1, UNKNOWN), (1,)]


def test_counts_do_not_depend_on_batches_shards_or_order(monkeypatch):
    whole = Corpus.from_texts(TEXTS * 20)
    monkeypatch.setattr(batches, "_BATCH_BYTES", 100)
    monkeypatch.setattr(corpus, "SHARD_TOKENS", 30)
    split = Corpus.from_texts(pl.Series(TEXTS[::-1] * 20))
    assert split.size == 80
    assert split.digest == whole.digest != Corpus.from_texts(TEXTS).digest
    assert split.total(pairs)[0].equals(whole.total(pairs)[0])
    assert split.total(pairs)[1].tolist() == whole.total(pairs)[1].tolist()


def test_tokens_past_the_vocabulary_are_unknown(monkeypatch):
    monkeypatch.setattr(corpus, "LARGEST_VOCABULARY", 1)
    assert Corpus.from_texts(["b a b"]).total(pairs)[0].rows() == [(UNKNOWN, 1), (1, 2)]


def test_a_corpus_carries_columns_beside_its_tokens(monkeypatch):
    def tokens_by_party(shard):
        sizes = shard.columns.select("party", count=np.diff(shard.tokens.bounds))
        return sizes.group_by("party").sum()

    monkeypatch.setattr(corpus, "SMALL_CORPUS", 0)
    monkeypatch.setattr(corpus, "SHARD_TOKENS", 4)
    table = pl.DataFrame({"text": ["a b", "c", None, "d e f"] * 3, "party": ["x", "y", "y", "x"] * 3})
    assert Corpus.from_texts(table, keep="party").total_with_columns(tokens_by_party).rows() == [("x", 15), ("y", 3)]


def test_the_sample_is_bounded_ignores_order_and_holds_the_coded_texts(monkeypatch):
    monkeypatch.setattr(sample, "SAMPLE_BYTES", 200)
    table = pl.DataFrame({"text": [f"text {n:05}" for n in range(500)], "code": [["a"], [], *[None] * 498]})
    whole = Corpus.from_texts(table, keep="code").sample
    monkeypatch.setattr(batches, "_BATCH_BYTES", 300)
    monkeypatch.setattr(corpus, "SAMPLE_BYTES", 200)
    assert Corpus.from_texts(pl.concat([table.reverse()] * 2), keep="code").sample.equals(whole)
    assert len(whole) == 20
    assert set(whole[sample.TEXT][:2]) == {"text 00000", "text 00001"}


def test_a_text_keeps_its_hash():
    """Run records store them."""
    assert sample.text_hashes(pl.Series(["café", ""])).tolist() == [-2744688357299253617, 1]
