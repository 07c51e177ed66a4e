import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from seedlex import Lexicon, Matcher, SeedlexError
from seedlex.text import batches

MATCHER = Matcher(Lexicon([{"term": "Weimar", "category": "town", "latitude": "50.98"}]))
TEXTS = ["Weimar", None, "to weimar"]


@pytest.mark.parametrize(
    "texts",
    [
        iter(TEXTS),
        ["Weimar", float("nan"), "to weimar"],
        pd.Series(TEXTS, index=[9, 4, 7]),
        pd.Series(TEXTS, dtype="category"),
        pd.Series(["Weimar", 5, "to weimar"]),
        pd.DataFrame({"Review": TEXTS}),
        pl.Series(TEXTS),
        pa.chunked_array([TEXTS[:1], TEXTS[1:]]),
        pa.table({"text": TEXTS}),
    ],
)
def test_any_column_comes_in(texts):
    assert MATCHER.match(texts).select("doc", "start").rows() == [(0, 0), (2, 3)]


def test_rows_stay_aligned_across_batches(monkeypatch):
    monkeypatch.setattr(batches, "_BATCH_BYTES", 100)
    frame = pl.DataFrame({"id": range(1000, 1600), "text": TEXTS * 200, "n": range(600)})
    for result in (MATCHER.match(frame, keep=["n"]), MATCHER.score(frame, keep=["n"])):
        assert result["doc"].to_list() == result["n"].to_list() == (result["id"] - 1000).to_list()
    assert MATCHER.score(TEXTS * 200)["town"].to_list() == [1, 0, 1] * 200


def test_window_and_lexicon_columns():
    table = MATCHER.match(
        ["First é", "Über Jena, nach Weimar: sehr schön, ja", "Weimar!", "last"], window=2, show=["latitude"]
    )
    assert table.select("before", "after", "latitude").rows() == [
        ("Jena, nach", ": sehr schön", "50.98"),
        ("", "!", "50.98"),
    ]
    with pytest.raises(SeedlexError, match="latitude"):
        MATCHER.match(TEXTS, show=["longitude"])


def test_notebook_display_keeps_text_as_text():
    page = MATCHER.find("<b>Weimar</b>")._repr_html_()
    assert "&lt;b&gt;<mark" in page
    assert "<small>town</small>" in page


def test_commands(cli, tmp_path):
    lexicon, corpus = tmp_path / "towns.csv", tmp_path / "texts.csv"
    MATCHER.lexicon.save(lexicon)
    corpus.write_text("id,text,group\n007,In Weimar,a\n008,,a\n")
    assert cli("match", lexicon, corpus).out.splitlines()[1].startswith("0,007,3,9,Weimar,Weimar,town,")
    assert cli("score", lexicon, corpus).out.splitlines()[1:] == ["0,007,2,1,0.5", "1,008,0,0,"]
    assert cli("score", lexicon, corpus, "--by", "group").out.splitlines()[1].startswith("a,1,2.0")
    assert cli("score", lexicon, corpus, "-o", corpus).code == 2
    assert corpus.read_text().startswith("id,text")
