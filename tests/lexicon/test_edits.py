import pytest

from seedlex.errors import InputError
from seedlex.lexicon import Lexicon
from seedlex.lexicon.edits import keep_edits, save_keeping_edits


def learned(run=None, **categories):
    rows = [
        {"term": term, "category": name, "dimension": "tone", "status": "learned", "count": 5}
        for name, terms in categories.items()
        for term in terms.split()
    ]
    return Lexicon(rows, run=run)


def test_verdicts_and_notes_survive_learning_again(tmp_path):
    path = tmp_path / "a.csv"
    path.write_text(
        "term,category,dimension,status,weight,count,note\n"
        "Kind,warm,tone,accepted,2,1,\n"
        "very,warm,tone,rejected,,1,\n"
        "nice,warm,tone,learned,,1,check\n"
        "stale,warm,tone,learned,,1,\n"
        "noted,warm,tone,learned,,1,ask\n"
        "typed,warm,,,,,\n"
        "cool,cold,tone,accepted,,1,\n"
        "the,,,rejected,,,\n"
    )
    for _ in range(2):
        save_keeping_edits(learned(warm="nice kind very cool the", cold="rude very"), path)
        assert Lexicon.load(path).table.select("term", "category", "status", "weight", "note").rows() == [
            ("nice", "warm", "learned", None, "check"),
            ("kind", "warm", "accepted", 2, None),
            ("very", "warm", "rejected", None, None),
            ("noted", "warm", "pruned", None, "ask"),
            ("typed", "warm", None, None, None),
            ("rude", "cold", "learned", None, None),
            ("very", "cold", "learned", None, None),
            ("cool", "cold", "accepted", None, None),
            ("the", None, "rejected", None, None),
        ]


def test_the_last_runs_seeds_go_and_those_marked_by_hand_stay():
    rows = [{"term": term, "category": "warm", "status": "seed", "count": 5} for term in ("old", "marked")]
    old = Lexicon(rows, run={"seeds": {"warm": {"terms": ["old"]}}})
    assert keep_edits(learned(warm="new"), old).table["term"].to_list() == ["new", "marked"]


def test_a_dropped_term_stays_out():
    rows = [("dropped", 0.0), ("weak", 0.1)]
    old = Lexicon({"term": term, "category": "warm", "status": "pruned", "confidence": value} for term, value in rows)
    assert keep_edits(learned(warm="dropped weak"), old).table["status"].to_list() == ["pruned", "learned"]


@pytest.mark.parametrize("content", ["term,status\na,rejectd\n", "Wort,status\na,rejected\n"])
def test_a_file_that_cannot_be_read_is_not_written_over(tmp_path, content):
    (tmp_path / "a.csv").write_text(content)
    with pytest.raises(InputError, match="another name"):
        save_keeping_edits(learned(warm="kind"), tmp_path / "a.csv")
    assert (tmp_path / "a.csv").read_text() == content
