import polars as pl
import pytest

from seedlex.learning.passages import cut


@pytest.mark.parametrize("piece", ["so we went on ", "我们继续走", "We went on. "])
def test_a_text_is_cut_to_size_with_or_without_punctuation_and_nothing_is_lost(piece):
    runs = cut(pl.Series(["Short.", piece * 400]), 100)
    assert runs["text"].str.len_chars().max() <= 200
    assert "".join(runs.filter(doc=1)["text"]).replace(" ", "") == (piece * 400).replace(" ", "")
