import json
import pickle
import re
from pathlib import Path

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import seedlex
from seedlex import InputError, Lexicon, Matcher, SeedlexWarning, convert
from seedlex.auditing.applied_lexicon import AppliedLexicon
from seedlex.matching.searcher import Searcher

REVIEWS = Path(__file__).parents[2] / "examples/reviews.csv"


def found(rows, text, **settings):
    matcher = Matcher(Lexicon(rows), **settings)
    spans = [match.text for match in matcher.find(text)]
    assert matcher.match(["other", text])["text"].to_list() == spans
    return spans


@pytest.mark.parametrize(
    ("term", "text", "expected"),
    [
        ("ALL", "All in all, ALL rose", ["ALL"]),
        ("Apple", "apple APPLE Apple's", ["Apple"]),
        ("iPhone 15", "iphone 15, iPhone-15", ["iPhone-15"]),
        ("Mc*", "McDonald mcdonald MCD", ["McDonald"]),
        ("*Corp", "MegaCorp megacorp MEGACORP Corp", ["MegaCorp", "Corp"]),
        ("ÉDF", "E\u0301DF Édf", ["E\u0301DF"]),
        ("ВОЗ", "воз и ВОЗ", ["ВОЗ"]),
        ("AT&T", "at&t AT&amp;T", ["AT&amp;T"]),
    ],
)
def test_match_case(term, text, expected):
    assert found([{"term": term, "match_case": "yes"}, {"term": "zz"}], text) == expected


@pytest.mark.parametrize(
    ("cells", "text", "count"),
    [
        ({"only_near": "engine* | dealer"}, "The Jaguar's engines roar. A jaguar sleeps.", 1),
        ({"only_near": "engine", "within": "text"}, "The engine roars. A jaguar sleeps.", 1),
        ({"only_near": "engine", "within": 2}, "jaguar, with engine; and then a jaguar", 1),
        ({"only_near": "car dealer", "within": 1}, "a car dealer jaguar", 1),
        ({"only_near": "engine; dealer | garage"}, "Jaguar engine. Jaguar engine at the garage.", 1),
        ({"not_near": "zoo | wild"}, "A jaguar in the zoo. A jaguar in the street.", 1),
        ({"not_near": "jaguar cub", "within": 1}, "jaguar cub, and a jaguar", 1),
        ({"only_near": "jag*"}, "One jaguar. A jaguar and a jag.", 1),
        ({"only_near": "dealer"}, "jaguar at dealer.com/x", 0),
        ({"only_near": "dealer", "not_near": "zoo"}, "Dr. Jaguar dealer. Jaguar dealer zoo.", 1),
    ],
)
def test_nearness(cells, text, count):
    assert len(found([{"term": "jaguar", **cells}], text)) == count


def test_an_entry_that_does_not_count_is_in_no_other_entry_s_way():
    rows = [{"term": "interest rate", "only_near": "bank"}, {"term": "rate"}]
    assert found(rows, "The bank's interest rate. The interest rate.") == ["interest rate", "rate"]


def test_a_rejection_may_have_conditions():
    rows = [{"term": "kill*"}, {"term": "killed", "status": "rejected", "only_near": "process"}]
    assert found(rows, "It killed the process. It killed him.") == ["killed"]


def test_context_is_inflected_and_undisguised_too():
    rows = [{"term": "jobs", "only_near": "fall"}]
    assert found(rows, "Jobs fell", lemmas=True) == ["Jobs"]
    assert found(rows, "Jobs f4ll", variants=True) == ["Jobs"]


WORDS = ["aa", "bb", "cc", "Aa", "dd", "!"]
GROUP = st.lists(st.sampled_from(["aa", "bb", "cc", "dd"]), min_size=1, max_size=2)


@given(
    texts=st.lists(st.lists(st.sampled_from(WORDS), max_size=14), min_size=1, max_size=3),
    needed=st.lists(GROUP, max_size=2),
    barred=st.lists(GROUP, max_size=1),
    within=st.sampled_from([1, 3, "sentence", "text"]),
    is_cased=st.booleans(),
)
def test_conditions_agree_with_a_naive_reading(texts, needed, barred, within, is_cased):
    only_near, not_near = (";".join(map("|".join, groups)) for groups in (needed, barred))
    row = {"term": "aa", "only_near": only_near, "not_near": not_near, "within": str(within), "match_case": is_cased}
    written = [" ".join(words).replace("!", "\n\n") for words in texts]
    expected = []
    for doc, text in enumerate(written):
        words = list(re.finditer(r"\w+", text))
        for place, word in enumerate(words):
            near = {
                other[0].lower()
                for number, other in enumerate(words)
                if number != place
                and (
                    within == "text"
                    or (within == "sentence" and "\n" not in text[slice(*sorted([word.start(), other.start()]))])
                    or (isinstance(within, int) and abs(number - place) <= within)
                )
            }
            holds = all(near & set(group) for group in needed) and not any(near & set(group) for group in barred)
            if holds and (word[0] if is_cased else word[0].lower()) == "aa":
                expected.append((doc, word.start()))
    assert Matcher(Lexicon([row]), language="en").match(written).select("doc", "start").rows() == expected


PLACES = Lexicon(
    [
        {"term": "Springfield", "category": "city", "id": "IL", "not_near": "Boston"},
        {"term": "Springfield", "category": "city", "id": "MA"},
        {"term": "Springfield", "category": "city", "id": "MA", "only_near": "Boston"},
    ]
)


def test_every_id_comes_back_and_the_words_count_once():
    matcher, texts = Matcher(PLACES), ["Springfield", "Springfield near Boston"]
    assert [[match.entry["id"] for match in matcher.find(text)] for text in texts] == [["IL", "MA"], ["MA"]]
    assert matcher.match(texts, show=["id"])["id"].to_list() == ["IL", "MA", "MA"]
    assert matcher.score(texts)["city"].to_list() == [1, 1]
    assert len(matcher.evidence(texts)) == 2
    assert pickle.loads(pickle.dumps(matcher.find(texts[0])))[0].entry["id"] == "IL"


def test_ids_and_conditions_survive_files_and_merging(tmp_path):
    PLACES.save(tmp_path / "places.csv")
    assert convert([tmp_path / "places.csv", PLACES]).table["id"].to_list() == ["IL", "MA", "MA"]


def test_classify_honours_conditions_beside_log_odds():
    shared = {"term": "rate", "log_odds": 6.0}
    lexicon = Lexicon([{**shared, "category": "money", "only_near": "bank"}, {**shared, "category": "any"}])
    chances = Matcher(lexicon).classify(["the bank rate", "the heart rate"])
    assert chances.select(pl.col("money", "any") > 0.5).rows() == [(True, True), (False, True)]


@pytest.mark.parametrize("header", ["term,Match Case,Only near,WITHIN", "Word,match_case,only_near,within"])
def test_the_columns_are_known_however_they_are_written(tmp_path, header):
    (tmp_path / "list.csv").write_text(f"{header}\nWHO,TRUE,,\nbank,no,loan,2.0\n")
    matcher = Matcher(tmp_path / "list.csv")
    assert [match.start for match in matcher.find("who WHO bank x loan x x bank")] == [4, 8]


def test_a_column_named_within_is_the_user_s_without_a_context():
    assert found([{"term": "Lyon", "within": "France"}], "Lyon") == ["Lyon"]


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ({"match_case": "maybe"}, "neither yes nor no"),
        ({"only_near": "a", "within": "paragraph"}, "not sentence, text or"),
        ({"only_near": "a", "within": "0"}, "not sentence, text or"),
        ({"only_near": "engine, dealer"}, "Part them with"),
        ({"only_near": "(engine | dealer)"}, "Part them with"),
        ({"not_near": "engine OR dealer"}, "Part them with"),
    ],
)
def test_a_wrong_cell_is_named(cells, message):
    with pytest.raises(InputError, match=message):
        Lexicon([{"term": "jaguar", **cells}])


def test_a_query_gets_a_message():
    with pytest.warns(SeedlexWarning, match=r"(?s)only_near.*apple NEAR/5 stock\n  cats AND dogs$"):
        Matcher(Lexicon.from_terms(["apple NEAR/5 stock", "cats AND dogs", "BLACK AND WHITE", "w/o salt"]))


def test_spacy_patterns_keep_case_and_ids(tmp_path):
    patterns = [
        {"label": "GPE", "pattern": [{"ORTH": "US"}], "id": "usa"},
        {"label": "ORG", "pattern": "Apple", "id": "aapl"},
        {"label": "GPE", "pattern": [{"LOWER": "paris"}], "id": "fr"},
        {"label": "GPE", "pattern": [{"LOWER": "paris"}], "id": "tx"},
    ]
    (tmp_path / "in.jsonl").write_text("\n".join(map(json.dumps, patterns)))
    convert(tmp_path / "in.jsonl", tmp_path / "out.jsonl", form="spacy")
    for name in ("in.jsonl", "out.jsonl"):
        matches = Matcher(tmp_path / name).find("us US apple Apple PARIS")
        assert [(match.start, match.entry["id"]) for match in matches] == [
            (3, "usa"),
            (12, "aapl"),
            (18, "fr"),
            (18, "tx"),
        ]


def test_wordstat_rules_become_conditions(tmp_path):
    (tmp_path / "a.cat").write_text(
        "CASH\n\tLOAN* (1)\n\tMONEY (1)\nFINANCE\n"
        "\t@BANK [BANK NEAR #CASH /S 3 & BANK NOT NEAR RIVER /S 3] (1)\n\t@FED [FED AND RATE_CUT /D] (1)\n"
    )
    with pytest.warns(SeedlexWarning, match="past the end of a sentence"):
        rows = Lexicon.load(tmp_path / "a.cat").table.filter(category="FINANCE")
    assert rows.select("term", "only_near", "not_near", "within").rows() == [
        ("BANK", "LOAN* | MONEY", "RIVER", "3"),
        ("FED", "RATE CUT", None, "text"),
    ]


def test_an_export_names_the_conditions_that_it_loses(tmp_path):
    lexicon = Lexicon([{"term": "WHO", "match_case": "yes"}, {"term": "bank", "only_near": "loan"}])
    with pytest.warns(SeedlexWarning, match="conditions of 2 terms.*WHO  bank"):
        lexicon.save(tmp_path / "a.dic")
    with pytest.warns(SeedlexWarning, match="conditions of 1 term.*: bank"):
        lexicon.save(tmp_path / "a.jsonl", form="spacy")


def test_blanks_as_r_writes_them_and_lines_in_a_cell():
    rows = [{"term": "WHO", "onlyNear": "NA"}, {"term": "bank", "onlyNear": "loan\ncash"}]
    assert found(rows, "WHO has a bank. Cash at the bank.") == ["WHO", "bank"]


def test_rejecting_one_id_leaves_the_others():
    rows = [{"term": "Paris", "id": 1.0, "status": "rejected"}, {"term": "Paris", "id": 2.0}]
    assert Matcher(Lexicon({"category": "city", **row} for row in rows)).replace("Paris", "{id}") == "2"


def test_audit_counts_every_row_of_a_term_and_sees_changed_conditions():
    rows = [{"term": "rate", "only_near": "bank", "id": "1"}, {"term": "rate", "only_near": "jobless", "id": "2"}]
    texts = ["the bank rate", "the jobless rate", "the jobless bank rate", "a rate"]
    page = str(seedlex.audit(Lexicon(rows), texts, against=Lexicon.from_terms(["rate"])))
    assert "same entries" not in page
    assert AppliedLexicon(Searcher(Lexicon(rows)), pl.Series(texts), None).entries["matches"].to_list() == [3]


def test_learning_again_takes_the_conditions_of_the_new_seeds(tmp_path):
    for near in ("dirty", "noisy"):
        rows = [{"term": "room", "only_near": near}, {"term": "room", "only_near": "small"}, {"term": "bed"}]
        seeds = Lexicon({"category": "room", **row} for row in rows)
        seedlex.learn(REVIEWS, seeds, vectors="corpus").save(tmp_path / "room.csv")
    learned = Lexicon.load(tmp_path / "room.csv").table.filter(term="room")
    assert learned["only_near"].to_list() == ["noisy", "small"]
    assert learned["log_odds"].n_unique() == 1
