import pytest

from seedlex import Lexicon, Matcher, SeedlexError

ROWS = [("kind of", 0.5), ("sort* of thing", 2), ("maybe", 3), (":/", 1), (r"f\*\*k", 1)]
LEXICON = Lexicon([{"term": term, "category": "hedge", "weight": weight} for term, weight in ROWS])


@pytest.mark.parametrize(("count", "total"), [("matches", 5), ("words", 8), ("weights", 7.5), ("weighted-words", 12)])
def test_what_a_category_adds_up(count, total):
    scores = Matcher(LEXICON).score(["Kind of, maybe, those sorts of thing :/ f**k", "none"], count=count)
    assert scores["hedge"].to_list() == [total, 0]


def test_words_give_liwcs_percentage(cli, tmp_path):
    LEXICON.save(tmp_path / "a.csv")
    (tmp_path / "texts.csv").write_text("text\nIt is kind of\n")
    result = cli("score", tmp_path / "a.csv", tmp_path / "texts.csv", "--count", "words", "--rate")
    assert result.out.splitlines()[1].startswith("0,4,50")


def test_an_unknown_count_is_refused():
    with pytest.raises(SeedlexError, match="count='types' is not one of"):
        Matcher(LEXICON).score(["a"], count="types")
