"""Exports, against what the other programs do with them."""

import json
import warnings

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from seedlex import Lexicon, convert
from seedlex.errors import SeedlexWarning

pytestmark = pytest.mark.filterwarnings("error::seedlex.errors.SeedlexWarning")

KIND = [{"term": "kind*", "category": "care"}, {"term": "kindle", "category": "care", "status": "rejected"}]


def exported(tmp_path, rows, suffix):
    path = tmp_path / f"a.{suffix}"
    convert(rows if isinstance(rows, Lexicon) else Lexicon(rows), path)
    return path.read_text(encoding="utf-8")


def test_yaml_keeps_a_parents_terms_beside_its_subcategories(tmp_path):
    text = exported(tmp_path, Lexicon.from_terms({"y": ["n", "1,000"], "y.hot": ["soup"]}), "yml")
    assert yaml.safe_load(text) == {"y": {"": ["n", "1,000"], "hot": ["soup"]}}
    assert all(f'"{scalar}"' in text for scalar in ("y", "n", "1,000"))


@pytest.mark.parametrize("key", ["__", "''"])
def test_yaml_from_quanteda(tmp_path, key):
    (tmp_path / "a.yml").write_text(f"food:\n  hot: soup\n  {key}:\n    - rice\n")
    assert Lexicon.load(tmp_path / "a.yml").table.select("term", "category").rows() == [
        ("soup", "food.hot"),
        ("rice", "food"),
    ]


def test_yaml_spells_terms_as_quanteda_cuts_texts(tmp_path):
    text = exported(tmp_path, Lexicon.from_terms(["check-in", "can't", "24/7", "#metoo"]), "yml")
    assert yaml.safe_load(text)["terms"] == [
        *("check-in", "check in", "check - in"),
        *("can't", "can’t", "24/7", "24 / 7", "#metoo"),
    ]


def test_dic_has_one_line_for_each_spelling(tmp_path):
    text = exported(tmp_path, Lexicon.from_terms({"a": ["Rip-off", "won’t"], "b": ["rip-off"]}), "dic")
    assert text.splitlines()[4:] == ["Rip-off\t1\t2", "Rip off\t1\t2", "won't\t1"]


def test_dicx_holds_weights(tmp_path):
    rows = [("good", "positive", 2), ("nice", "positive", 0.5), ("bad", "negative", -1), ("good", "food", 1)]
    lexicon = Lexicon(
        [{"term": t, "category": c, "weight": w, "dimension": None if c == "food" else "sentiment"} for t, c, w in rows]
    )
    assert exported(tmp_path, lexicon, "dicx") == "DicTerm,positive,negative,food\ngood,2,,X\nnice,0.5,,\nbad,,X,\n"
    assert Lexicon.load(tmp_path / "a.dicx").resolved().equals(lexicon.resolved())


@pytest.mark.parametrize("suffix", ["dic", "dicx", "yml"])
def test_it_names_the_rejected_words_that_come_back(tmp_path, suffix):
    rows = [
        *KIND,
        {"term": "kind of", "status": "rejected"},
        {"term": "kindred", "category": "x", "status": "rejected"},
    ]
    with pytest.warns(SeedlexWarning) as caught:
        exported(tmp_path, rows, suffix)
    assert [line.strip() for line in str(caught[0].message).splitlines() if "exclusion" in line] == [
        "the exclusion of 'kindle': 'kind*' will count it as care again",
        "the exclusion of 'kind of': 'kind*' will count it as care again",
    ]


def test_a_rejection_overrules_a_second_row(tmp_path):
    with pytest.warns(SeedlexWarning, match="1 rejected"):
        text = exported(tmp_path, [{"term": "a"}, {"term": "b"}, {"term": "B", "status": "rejected"}], "dic")
    assert text.splitlines()[3:] == ["a\t1"]


def found_by_spacy(patterns, text, language="en"):
    import spacy

    nlp = spacy.blank(language)
    nlp.add_pipe("span_ruler", config={"validate": True}).add_patterns(list(map(json.loads, patterns.splitlines())))
    doc = nlp(text)
    return [span.text for span in doc.spans["ruler"]]


@pytest.mark.parametrize(("language", "term", "text"), [("de", "E-Mail", "e-mail"), ("it", "d'oro", "D’oro")])
@pytest.mark.extras("spacy")
def test_spacy_finds_terms_in_other_languages(tmp_path, language, term, text):
    assert found_by_spacy(exported(tmp_path, [{"term": term}], "jsonl"), text, language) == [text]


@pytest.mark.extras("spacy")
def test_spacy_finds_each_spelling(tmp_path):
    spellings = {
        "COVID-19": ["covid-19", "Covid 19"],
        "flu 20": ["FLU-20"],
        "cannot": ["Cannot"],
        "can't": ["can't", "can’t"],
        "dont": ["dont"],
        "rip-off": ["Rip-off", "rip off", "rip\noff"],
        "soup*": ["Soups"],
        "well-*": ["well-known"],
        "u.s.": ["U.S."],
        "#metoo": ["#MeToo"],
        "=)": ["=)"],
        r"f\*\*k": ["F**k"],
    }
    expected = [spelling for group in spellings.values() for spelling in group]
    patterns = exported(tmp_path, Lexicon.from_terms(list(spellings)), "jsonl")
    assert found_by_spacy(patterns, " and ".join([*expected, "can not", "well known", "fork"])) == expected


@pytest.mark.extras("spacy")
def test_spacy_keeps_a_rejected_word_out(tmp_path):
    with pytest.warns(SeedlexWarning, match="1 rejected") as caught:
        patterns = exported(tmp_path, KIND, "jsonl")
    assert "exclusion" not in str(caught[0].message)
    assert found_by_spacy(patterns, "Kindle, kindly") == ["kindly"]
    assert "kindle" not in Lexicon.load(tmp_path / "a.jsonl")


WORDS = st.sampled_from(["no", "Y", "can't", "cannot", "joe’s", "19", "1,000", "soup*", "*ing", "é", ":)", "#x", "a.b"])
TERMS = st.builds(str.join, st.sampled_from(" -"), st.lists(WORDS, min_size=1, max_size=3))


@settings(max_examples=60)
@given(st.lists(TERMS, min_size=1, max_size=4), st.sampled_from(["dic", "dicx", "yml", "jsonl"]))
def test_every_entry_comes_back(tmp_path_factory, terms, suffix):
    folder, lexicon = tmp_path_factory.mktemp("export"), Lexicon.from_terms({"a.b": terms, "a": terms[:1]})
    with warnings.catch_warnings():
        warnings.simplefilter("error", SeedlexWarning)
        exported(folder, lexicon, suffix)
    back = Lexicon.load(folder / f"a.{suffix}")
    assert set(zip(back.keys, back.table["category"], strict=True)) == set(
        zip(lexicon.keys, lexicon.table["category"], strict=True)
    )
