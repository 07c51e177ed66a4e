import json

import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from seedlex.errors import InputError, SeedlexWarning
from seedlex.tables import kept, read_corpus, streams

RECORDS = [{"id": "007", "text": "Café, fine"}, {"id": "008", "text": None}, {"id": "009", "text": "[deleted]"}]
ROWS = [(record["text"], record["id"]) for record in RECORDS]


def read(path, content=None, **options):
    if content is not None:
        path.write_text(content if isinstance(content, str) else "\n".join(map(json.dumps, content)), "utf-8")
    return pl.concat(read_corpus(path, **options))


@pytest.mark.parametrize("name", ["a.json", "a.jsonl", "a.txt"])
@pytest.mark.parametrize(
    "content",
    [
        json.dumps(RECORDS),
        json.dumps(RECORDS, indent=2),
        "\n".join(json.dumps(record, indent=2) for record in RECORDS),
        json.dumps({"count": 3, "links": [{"next": None}], "results": RECORDS}),
        json.dumps({record["id"]: record["text"] for record in RECORDS}),
        json.dumps({record["id"]: {"text": record["text"]} for record in RECORDS}),
        json.dumps(pd.DataFrame(RECORDS).to_dict("list")).replace("NaN", "null"),
        pd.DataFrame(RECORDS).set_index("id").to_json(),
        *(pd.DataFrame(RECORDS).to_json(orient=orient) for orient in ("columns", "index", "split", "table")),
    ],
)
def test_every_shape_of_document_gives_the_same_rows(tmp_path, name, content):
    assert read(tmp_path / name, content).rows() == ROWS


def test_rows_with_the_same_label_all_stay(tmp_path):
    content = pd.DataFrame({"text": ["fine", "loud"]}, index=[0, 0]).to_json(orient="split")
    assert read(tmp_path / "a.json", content).rows() == [("fine", "0"), ("loud", "0")]


def test_an_array_of_strings(tmp_path):
    assert read(tmp_path / "a.json", '["fine", null, "loud"]').rows() == [("fine",), (None,), ("loud",)]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('[\n{"text": "a"},\n{"text": "b"', "line 3: broken JSON"),
        ('[["a", 1], ["b", 2]]', "record 1: this is no JSON object"),
        ('[{"text": "a"}, {"text": {"rendered": "b"}}]', "record 2: the field 'text' holds a list or an object"),
        ('{"text": "a"}\n\n{"text": ["b", "c"]}', "line 3: the field 'text' holds a list"),
        ('{"text": "a"}\n{"text": "b"} {"text": null}\n{"text": null}', "line 2"),
    ],
)
def test_what_is_no_text_is_refused(tmp_path, content, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path / "a.json", content)


NESTED = [{"data": {"text": "a", "by": {"tags": ["x"]}}}, {"data": {"text": "no"}, "data.text": "b"}]


@pytest.mark.parametrize("content", [NESTED, json.dumps(NESTED), json.dumps({"links": [{"a": 1}], "items": NESTED})])
def test_a_nested_field_is_named_with_dots(tmp_path, content):
    found = read(tmp_path / "a.json", content, text_column="data.text", keep=["data.by.tags"])
    assert found.rows() == [("a", ["x"]), ("b", None)]


def test_a_lone_record_with_a_nested_text(tmp_path):
    assert read(tmp_path / "a.json", NESTED[:1], text_column="data.text").rows() == [("a",)]


@pytest.mark.parametrize("outer", ["data", "comment"])
def test_nested_names_are_offered(tmp_path, outer):
    with pytest.raises(InputError, match=rf"'{outer}\.text'.*text_column"):
        read(tmp_path / "a.jsonl", [{"id": 1, outer: {"text": "a"}}] * 2)


def test_a_field_in_another_case_is_the_same_field(tmp_path):
    records = [{"id": 1, "text": "a", "star_count": 4}] * 200 + [{"ID": 2, "Text": "b", "Star Count": 5}]
    assert read(tmp_path / "a.jsonl", records, keep=["star_count"]).row(-1) == ("b", "2", "5")


@pytest.mark.parametrize(("name", "text"), [("full_text", "loud"), ("inhalt", "viel zu laut")])
def test_a_renamed_field_is_a_question(tmp_path, name, text):
    with pytest.raises(InputError, match=rf"line 201: .*text\|{name}"):
        read(tmp_path / "a.jsonl", [{"text": "a"}] * 200 + [{name: text}])
    assert read(tmp_path / "a.jsonl", text_column=f"text|{name}")["text"][-2:].to_list() == ["a", text]
    with pytest.warns(SeedlexWarning, match="line 201"):
        assert read(tmp_path / "a.jsonl", text_column="text")["text"][-1] is None


def test_a_record_that_leaves_its_text_out_is_a_missing_text(tmp_path):
    with pytest.warns(SeedlexWarning, match="missing"):
        found = read(tmp_path / "a.jsonl", [{"title": "A long stay", "text": "a"}, {"title": "A short stay"}])
    assert found["text"].to_list() == ["a", None]


@pytest.mark.parametrize("first", [{"labels": None}, {"labels": []}, {}])
def test_lists_come_whole_after_thousands_of_rows_without_any(tmp_path, monkeypatch, first):
    monkeypatch.setattr(streams, "BLOCK_BYTES", 10_000)
    monkeypatch.setattr(kept, "_HELD_BYTES", 1_000)
    cells = [["joy", "a;b"], [], None] * 500
    records = [{"text": "a", **first}] * 3000 + [{"text": "b", "labels": cell} for cell in cells]
    found = read(tmp_path / "a.jsonl", records, keep=["labels"])["labels"]
    assert found.to_list() == [first.get("labels")] * 3000 + cells


@given(
    st.lists(st.none() | st.lists(st.text(st.sampled_from('a"\\[]{},\n\x01é😡'), max_size=4), max_size=3), min_size=1)
)
def test_any_lists_come_back_at_any_block_size(tmp_path_factory, cells):
    path = tmp_path_factory.getbasetemp() / "lists.jsonl"
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(streams, "BLOCK_BYTES", 100)
        patch.setattr("seedlex.tables.json_corpus._SAMPLE_RECORDS", 1)
        found = read(path, [{"text": "a", "labels": cell} for cell in cells], keep=["labels"])
    assert found["labels"].to_list() == cells


def test_a_lone_value_after_lists_is_a_list_of_one(tmp_path, monkeypatch):
    monkeypatch.setattr(streams, "BLOCK_BYTES", 100)
    records = [{"text": "a", "labels": cell} for cell in [["x"]] * 200 + ["y", ["x", "z"]]]
    assert read(tmp_path / "a.jsonl", records, keep=["labels"])["labels"][-2:].to_list() == [["y"], ["x", "z"]]


def test_a_field_that_no_record_has(tmp_path):
    with pytest.raises(InputError, match="no column 'party'"):
        read(tmp_path / "a.jsonl", RECORDS, keep=["party"])


@pytest.mark.parametrize("suffix", ["parquet", "jsonl"])
def test_parts_agree_on_a_column_of_lists(tmp_path, suffix):
    parts = [[None, None], [[], []], [["joy"], None], [None, None]]
    for number, cells in enumerate(parts):
        write = getattr(pl.DataFrame({"text": "a", "labels": cells}), f"write_{suffix.replace('jsonl', 'ndjson')}")
        write(tmp_path / f"part-{number}.{suffix}")
    assert read(tmp_path, keep=["labels"])["labels"].to_list() == [cell for cells in parts for cell in cells]


def test_lists_stay_lists_in_results(cli, tmp_path):
    cells = [["b", "a"], [], None, ["b", "a"]]
    read(tmp_path / "a.jsonl", [{"text": "soup", "labels": cell} for cell in cells])
    (tmp_path / "terms.txt").write_text("soup\n")
    score = ["score", tmp_path / "terms.txt", tmp_path / "a.jsonl", "-o", tmp_path / "out.jsonl"]
    assert cli(*score, "--keep", "labels").code == 0
    assert pl.read_ndjson(tmp_path / "out.jsonl")["labels"].to_list() == cells
    assert cli(*score, "--by", "labels").code == 0
    assert pl.read_ndjson(tmp_path / "out.jsonl")["labels", "texts"].rows() == [([], 1), (["b", "a"], 2), (None, 1)]
