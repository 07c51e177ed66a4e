import pytest

from seedlex.errors import InputError
from seedlex.lexicon import Lexicon
from seedlex.lexicon.regrowing import finish_learning, with_edits

RUN = {"method": "pmi"}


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
        learned(RUN, warm="nice kind very cool the", cold="rude very").save(path)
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
    assert with_edits(learned(warm="new"), old).table["term"].to_list() == ["new", "marked"]


def test_a_dropped_term_stays_out():
    rows = [("dropped", 0.0), ("weak", 0.1)]
    old = Lexicon({"term": term, "category": "warm", "status": "pruned", "confidence": value} for term, value in rows)
    assert with_edits(learned(warm="dropped weak"), old).table["status"].to_list() == ["dropped", "learned"]


@pytest.mark.parametrize("content", ["term,status\na,rejectd\n", "Wort,status\na,rejected\n"])
def test_a_file_that_cannot_be_read_is_not_written_over(tmp_path, content):
    (tmp_path / "a.csv").write_text(content)
    with pytest.raises(InputError, match="another name"):
        learned(RUN, warm="kind").save(tmp_path / "a.csv")
    assert (tmp_path / "a.csv").read_text() == content


def relearned(weight, terms="kind nice warm cool fair"):
    shared = {"category": "warm", "dimension": "tone", "weight": weight, "log_odds": weight, "status": "learned"}
    rows = [{"term": term, "evidence": "near kind", **shared} for term in terms.split()]
    rows.append({"term": "rude", "category": "cold", "dimension": "tone", "weight": -1, "status": "seed"})
    return finish_learning(Lexicon(rows).with_language("en"), Lexicon([]))


def changed(lexicon, term, /, **cells):
    return Lexicon((row | cells if row["term"] == term else row for row in lexicon.table.to_dicts()), run=lexicon.run)


def test_changes_by_hand_survive_every_later_run_and_other_cells_are_renewed():
    lexicon = changed(relearned(0.5), "kind", weight=2.0)
    lexicon = changed(lexicon, "nice", log_odds=0.0)
    lexicon = changed(lexicon, "cool", category="cold", weight=-0.5)
    lexicon = changed(lexicon, "warm", term="warm*")
    typed = {"term": "curt", "category": "cold", "status": "seed", "count": 3}
    lexicon = Lexicon([*lexicon.table.to_dicts(), typed], run=lexicon.run)
    for weight in 0.6, 0.7, 0.8:
        lexicon = with_edits(relearned(weight, "kind nice cool new"), lexicon)
        assert lexicon.table.select("term", "category", "status", "weight", "log_odds").rows() == [
            ("kind", "warm", "learned", 2, weight),
            ("nice", "warm", "learned", weight, 0),
            ("new", "warm", "learned", weight, weight),
            ("warm*", "warm", "learned", 0.5, None),
            ("rude", "cold", "seed", -1, None),
            ("cool", "cold", "learned", -0.5, None),
            ("curt", "cold", "seed", None, None),
        ]
        assert lexicon.table["language"].to_list() == ["en"] * 7


def test_an_untouched_lexicon_is_replaced_whole():
    new = relearned(0.6, "other")
    assert with_edits(new, relearned(1 / 3)).table.equals(new.table)


def test_a_users_columns_give_way_to_the_standard_ones_under_another_name():
    old = Lexicon([{"term": "kind", "category": "warm", "language": "English", "log_odds": "high"}])
    row = with_edits(relearned(0.5), old).table.row(0, named=True)
    assert [row[name] for name in ("language", "own language", "log_odds", "own log_odds")] == [
        "en",
        "English",
        0.5,
        "high",
    ]
