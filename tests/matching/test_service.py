import json

import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from seedlex import InputError, Lexicon, Matcher
from seedlex.cli.main import main

FIRMS = Lexicon([{"term": "acme", "id": "Q1"}, {"term": "acme labs", "id": "Q2"}, {"term": "labs inc"}])


def test_replace_takes_a_template_or_a_function_and_one_text_or_many():
    matcher = Matcher(FIRMS)
    assert matcher.replace("É <b>ACME</b>\tand Acme-Labs!", "<{id}>") == "É <b><Q1></b>\tand <Q2>!"
    assert matcher.replace(["acme", None, ""], lambda match: "*" * len(match.text)) == ["****", None, ""]
    assert matcher.replace("labs inc", "{{{id}{text}}}") == "{labs inc}"


def test_a_column_is_named_in_any_case():
    matcher = Matcher(Lexicon([{"term": "acme", "ID": "Q1"}]))
    assert matcher.replace("acme", "{id}") == matcher.match(["acme"], show=["id"])["ID"].item() == "Q1"


def test_nothing_of_overlapping_matches_is_left():
    assert Matcher(FIRMS, overlap="all").replace("at acme labs inc.", "[{id}]") == "at [Q2]."


@given(st.lists(st.sampled_from(["acme", "ACME", " ", "labs", "é", "&amp;", "<i>", "\\n", "😀", "-"])).map("".join))
def test_replacing_each_match_by_itself_changes_nothing(text):
    assert Matcher(FIRMS).replace(text, "{text}") == text


@pytest.mark.parametrize("template", ["{name}", "{text.__class__}", "{", "{}"])
def test_a_wrong_template_is_refused_before_any_match(template):
    with pytest.raises(InputError, match="template"):
        Matcher(FIRMS).replace("nothing", template)


def test_the_command_replaces(tmp_path):
    FIRMS.save(tmp_path / "firms.csv")
    (tmp_path / "texts.csv").write_text("id,text\na,Acme rose\nb,None fell\n")
    paths = [str(tmp_path / name) for name in ("firms.csv", "texts.csv", "out.csv")]
    assert main(["match", *paths[:2], "--replace", "<{id}>", "-o", paths[2]]) == 0
    assert pl.read_csv(paths[2]).rows() == [(0, "a", "<Q1> rose"), (1, "b", "None fell")]


def test_a_pass_mark_makes_a_regression_test(tmp_path):
    FIRMS.save(tmp_path / "firms.csv")
    spans = [{"start": 0, "end": 4}, {"start": 9, "end": 13}]
    (tmp_path / "test.jsonl").write_text(json.dumps({"text": "Acme and Bolt", "spans": spans}))
    command = ["evaluate", str(tmp_path / "firms.csv"), "--spans", str(tmp_path / "test.jsonl"), "--pass-mark"]
    assert main([*command, "0.6"]) == 0
    with pytest.raises(SystemExit, match=r"F1 0\.6667"):
        main([*command, "0.9"])


def test_a_pandas_index_is_kept_and_the_text_column_named():
    frame = pd.DataFrame({"title": ["acme", "x"], "body": ["x", "acme acme"]}, index=pd.Index([7, 3], name="ticket"))
    matcher = Matcher(FIRMS)
    assert matcher.score(frame, text_column="title", keep=["ticket"])["ticket", "terms"].rows() == [(7, 1), (3, 0)]
    assert matcher.match(frame["body"], keep=["index"])["index"].to_list() == [3, 3]


def test_a_list_without_poles_gets_no_notices(caplog):
    caplog.set_level("INFO")
    texts = ["Hän sanoi että acme ei ole kovin hyvä yritys, mutta se on halpa ja nopea"] * 20
    assert len(Matcher(FIRMS).match(texts)) == 20
    assert not [record for record in caplog.records if "Compiling" not in record.message]


FILTER = Matcher(Lexicon.from_terms(["idiot", "ass", "BAC", "SBAC", "evil.com", "shut up"]), variants=True)


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        ("$BAC rose", ["BAC"]),
        ("my Galaxy A55", []),
        ("<!-- you idiot -->", ["idiot"]),
        ("a<!-- 1d10t -->b", ["idiot"]),
        ("<script>idiot</script>", ["idiot"]),
        ('<a title="idiot">x</a>', ["idiot"]),
        ("<idiot/>", ["idiot"]),
        ("hi @idiot and @you_idiot", ["idiot", "idiot"]),
        ("see idiot.com", ["idiot"]),
        ("see not-evil.com", []),
        ("id<b></b>iot", ["idiot"]),
        ('é id<span class="x"></span>i<!-- -->ot', ["idiot"]),
        ("id<br>iot", []),
        ('shut <a href="x">up</a>', ["shut up"]),
    ],
)
def test_nothing_hides_from_a_filter(text, terms):
    matches = FILTER.find(text)
    assert [match.term for match in matches] == terms
    assert FILTER.match(["é 1d10t", text]).filter(doc=1)["start", "end"].rows() == [match[:2] for match in matches]


def test_a_word_after_an_exclamation_mark_is_not_taken_into_a_wildcard():
    matcher = Matcher(Lexicon.from_terms(["idiot*"]), variants=True)
    assert matcher.replace("idiot!just go, id!ots", "*") == "*!just go, *"


def test_a_pass_mark_tests_disguises_and_ids(tmp_path):
    FIRMS.save(tmp_path / "firms.csv")

    def passes(text, label, *options):
        (tmp_path / "cases.jsonl").write_text(json.dumps({"text": text, "spans": [[0, 4, label]]}))
        command = ["evaluate", tmp_path / "firms.csv", "--spans", tmp_path / "cases.jsonl", "--pass-mark", 1, *options]
        try:
            return not main(list(map(str, command)))
        except SystemExit:
            return False

    assert passes("Acme rose", "Q1") and not passes("Acme rose", "Q2")
    assert passes("Acm3 rose", "Q1", "--variants") and not passes("Acm3 rose", "Q1")
