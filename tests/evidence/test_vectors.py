import gzip
import os
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from seedlex.errors import InputError, SeedlexWarning
from seedlex.evidence.encoder import Encoder
from seedlex.evidence.phrases import PhraseIndex
from seedlex.evidence.vector_cache import VectorCache
from seedlex.evidence.vectors import load_vectors
from seedlex.text.corpus import Corpus, Tokens

ROWS = {"Good": [9.0, 9.0], "good": [3.0, 4.0], "front_desk": [0.0, 2.0], "café": [1.0, 0.0]}
GLOVE = "".join(f"{word} {x} {y}\n" for word, (x, y) in ROWS.items()).encode()
BINARY = b"4 2\n" + b"".join(f"{word} ".encode() + np.array(row, "<f4").tobytes() + b"\n" for word, row in ROWS.items())


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("glove.txt", GLOVE),
        ("saved.vec", b"\xef\xbb\xbf4 2\r\n" + GLOVE.replace(b"\n", b" \r\n") + b"\r\n"),
        ("word2vec.bin", BINARY),
        ("binary.gz", gzip.compress(BINARY, mtime=0)),
        ("text.bin", b"4 2\n" + GLOVE),
        ("word2vec.bin.gz", gzip.compress(BINARY, mtime=0)),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_vector_files_agree(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    vectors = load_vectors(tmp_path / name, None).embed(["good", "front desk", "café", "absent", "café café"])
    np.testing.assert_allclose(vectors, [[0.6, 0.8], [0, 1], [1, 0], [0, 0], [1, 0]], atol=1e-6)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", b"", "first line"),
        ("a.txt", b"\x80\x04 \x95\xff \x00\x01\n", "first line"),
        ("a.txt", b"good 1 2\nbad 1\n", "does not have 2 numbers"),
        ("a.txt", b"good 1 nan\n", "not finite"),
        ("a.bin", BINARY[:-9], "ends after 3 of its 4"),
        ("a.bin", (793712314).to_bytes(4, "little") + b"\n", "whole fastText model"),
        ("a.txt.gz", gzip.compress(GLOVE, mtime=0)[:-12], "Can't read"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_broken_vector_files_name_the_cause(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=cause):
        load_vectors(tmp_path / name, None)


def test_a_missing_file_is_not_taken_for_a_model():
    with pytest.raises(InputError, match="no vector file"):
        load_vectors("data/glove.txt", None)


def test_a_cased_file_gives_a_word_its_own_row(tmp_path):
    (tmp_path / "a.txt").write_text("Polish 1 0\nParis 1 0\nPARIS 0 1\npolish 0 1\n")
    assert load_vectors(tmp_path / "a.txt", None).embed(["polish", "paris"]).tolist() == [[0, 1], [1, 0]]


def test_the_cut_keeps_the_words_of_the_corpus(tmp_path, monkeypatch):
    monkeypatch.setattr("seedlex.evidence.vector_files.MOST_WORDS", 2)
    (tmp_path / "a.txt").write_text("the 1 0\nof 1 0\nquark 0 1\nSoggy 0 1\n")
    assert load_vectors(tmp_path / "a.txt", None).words == ["the", "of"]
    assert load_vectors(tmp_path / "a.txt", Corpus.from_texts(["soggy fries"] * 3)).words == ["the", "of", "soggy"]


def test_corpus_vectors_join_words_with_like_contexts():
    texts = [f"we ate {food} today" for food in ("soup", "rice")] + [f"a {pet} barked" for pet in ("dog", "pup")]
    soup, rice, dog = load_vectors("corpus", Corpus.from_texts(texts * 3)).embed(["soup", "rice", "dog"])
    assert soup @ rice > 0.9 > 0.5 > soup @ dog


def test_the_encoder_gives_a_term_the_same_bits_in_any_company():
    encoder, texts = Encoder(), ["superb", "excellent", "a wet carpet", *(f"room {number}" for number in range(200))]
    together = encoder.encode(texts)
    assert all(np.array_equal(encoder.encode([texts[row]])[0], together[row]) for row in (0, 2, 150))
    assert together[0] @ together[1] > 2 * together[0] @ together[2]


class TestCache:
    TEXTS = tuple(f"term {'x' * length}" for length in range(50))

    @pytest.fixture(autouse=True)
    def _own_folder(self, tmp_path, monkeypatch):
        monkeypatch.setenv("SEEDLEX_CACHE", str(tmp_path / "cache"))
        self.encoded = []

    def cache(self, model="model"):
        def encode(texts):
            self.encoded += texts
            return np.array([[len(text) / 7, 1] for text in texts], np.float32)

        return VectorCache(encode, model)

    def test_a_stored_vector_equals_a_fresh_one_and_is_not_encoded_again(self):
        assert np.array_equal(self.cache()(self.TEXTS), self.cache()(self.TEXTS))
        assert len(self.encoded) == 50
        self.cache("another")(self.TEXTS)
        assert len(self.encoded) == 100

    @pytest.mark.skipif(os.name != "posix", reason="checks POSIX modes")
    def test_only_its_user_can_read_it(self, tmp_path):
        first = self.cache()
        first(self.TEXTS)
        first.path.chmod(0o644)  # as the first release left it
        self.cache("another")(self.TEXTS)
        paths = [tmp_path / "cache", *(tmp_path / "cache").iterdir()]
        assert [path.stat().st_mode & 0o777 for path in paths] == [0o700, 0o600, 0o600]

    def test_a_damaged_row_is_encoded_again(self):
        cache = self.cache()
        expected = cache(self.TEXTS)
        with closing(sqlite3.connect(cache.path)) as database, database:
            database.execute("UPDATE vectors SET vector = x'00000000' WHERE text = 'term x'")
        assert np.array_equal(self.cache()(self.TEXTS), expected)
        assert self.encoded[50:] == ["term x"]

    def test_a_damaged_file_is_rebuilt(self):
        cache = self.cache()
        expected = cache(self.TEXTS)
        cache.path.write_bytes(b"rubbish" * 1000)
        with pytest.warns(SeedlexWarning, match="damaged"):
            assert np.array_equal(self.cache()(self.TEXTS), expected)
        self.cache()(self.TEXTS)
        assert len(self.encoded) == 100

    def test_a_folder_that_cannot_be_made_only_warns(self, tmp_path):
        (tmp_path / "cache").touch()
        with pytest.warns(SeedlexWarning, match="SEEDLEX_CACHE"):
            assert self.cache()(self.TEXTS).shape == (50, 2)

    @pytest.mark.filterwarnings("error")
    def test_runs_share_one_file(self):
        with ThreadPoolExecutor(4) as pool:
            first, *others = pool.map(lambda _: self.cache()(self.TEXTS), range(8))
        assert all(np.array_equal(first, other) for other in others)


@given(
    st.lists(st.lists(st.integers(0, 3), max_size=8), min_size=1, max_size=5),
    st.lists(st.lists(st.integers(1, 3), min_size=2, max_size=4).map(tuple), min_size=1, max_size=6, unique=True),
)
def test_phrase_index_finds_what_a_naive_search_does(texts, phrases):
    bounds = np.cumsum([0, *map(len, texts)])
    starts, numbers = PhraseIndex(phrases, 4).find(Tokens(np.array([t for text in texts for t in text], "i"), bounds))
    assert sorted(zip(starts, numbers, strict=True)) == [
        (first + start, number)
        for first, text in zip(bounds, texts, strict=False)
        for start in range(len(text))
        for number, phrase in enumerate(phrases)
        if tuple(text[start : start + len(phrase)]) == phrase
    ]
