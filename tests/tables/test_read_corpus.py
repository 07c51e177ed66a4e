import csv
import gzip
import io
import json
import sys
import textwrap

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from seedlex.errors import InputError, LimitError
from seedlex.tables import read_corpus, read_records, read_table, streams, write_table
from seedlex.text.sentences import paragraphs_of

CLEAN = [("Café was fine, really", "007"), ('Rude.\n"Never" again', "008"), (None, "009"), ("null", "010")]
CSV = 'id,text\n007,"Café was fine, really"\n008,"Rude.\n""Never"" again"\n009,\n010,null\n'


def rows(path, content=None, **options):
    if content is not None:
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    return [row for batch in read_corpus(path, split_paragraphs=paragraphs_of, **options) for row in batch.rows()]


@pytest.fixture
def small_blocks(monkeypatch):
    monkeypatch.setattr(streams, "BLOCK_BYTES", 64)


@pytest.mark.parametrize("suffix", ["csv", "tsv", "jsonl", "parquet", "xlsx", "csv.gz", "JSONL.GZ"])
def test_every_format_gives_the_same_rows(tmp_path, suffix):
    path = tmp_path / f"mes données.{suffix}"
    write_table(pl.DataFrame(CLEAN, ["text", "id"], orient="row"), path)
    assert rows(path) == CLEAN


@pytest.mark.parametrize(
    "content",
    [
        "\ufeff" + CSV,
        CSV.replace("text\n", "text\r\n").replace("009,\n", "009,\r\n"),
        "Guest reviews, spring\n\n" + CSV,
        "Guest reviews\n" + CSV,
        CSV.replace("id,text", " ID , Text "),
        CSV.replace("009,", "\n,\n   \n009,") + "\n\n",
        CSV.rstrip(),
        CSV.replace("null", "null,,"),
        CSV.replace("id,", "id, ").replace(',"', ', "'),
        CSV.replace("text\n", "text\r\r\n").replace("009,\n", "009,\r\r\n"),
        'sep=;\nid;text\n007;Café was fine, really\n008;"Rude.\n""Never"" again"\n009;\n010;null\n',
        'id;text\r007;Café was fine, really\r008;"Rude.\n""Never"" again"\r009;\r010;null\r',
    ],
)
def test_csv_as_people_save_it(tmp_path, content):
    assert rows(tmp_path / "a.csv", content) == CLEAN


@pytest.mark.parametrize("encoding", ["cp1252", "utf-32", "utf-16-le"])
def test_another_encoding_is_refused_until_it_is_named(tmp_path, encoding):
    with pytest.raises(InputError, match="encoding="):
        rows(tmp_path / "a.csv", CSV.encode(encoding))
    assert rows(tmp_path / "a.csv", encoding=encoding) == CLEAN


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("named", [None, "cp1252"])
def test_a_byte_order_mark_tells_the_encoding(tmp_path, small_blocks, encoding, named):
    assert rows(tmp_path / "a.csv", f"\ufeff{CSV}".encode(encoding), encoding=named) == CLEAN


def test_the_corpus_and_the_lexicon_each_have_their_own_encoding(cli, tmp_path):
    for name, encoding in ("utf8.txt", "utf-8"), ("legacy.txt", "cp1252"):
        (tmp_path / name).write_bytes("café\n".encode(encoding))
    utf8, legacy = tmp_path / "utf8.txt", tmp_path / "legacy.txt"
    assert ",café,café," in cli("match", utf8, legacy, "--encoding", "cp1252").out
    assert ",café,café," in cli("match", legacy, utf8, "--lexicon-encoding", "cp1252").out
    assert "--lexicon-encoding" in cli("match", legacy, utf8, "--encoding", "cp1252").err


def test_a_wrong_encoding_is_refused(tmp_path):
    with pytest.raises(InputError, match="not cp1252"):
        rows(tmp_path / "a.csv", CSV.encode("utf-16-le"), encoding="cp1252")
    with pytest.raises(InputError, match="unknown"):
        rows(tmp_path / "a.csv", encoding="klingon")


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("3,one,two", "3 cells"),
        ('3, "one,two"', "3 cells"),
        ("3", "1 cell,"),
        ('3,"never closed', "quotation"),
        ('3,"never closed\n4,"fine"', "quotation"),
        ('3,"Hi" she said', "quotation"),
    ],
)
def test_a_broken_row_is_named_with_its_line(tmp_path, small_blocks, row, cause):
    content = "Title\nid,text\n" + '1,"two\nlines"\n' * 20 + row + "\n4,fine\n"
    with pytest.raises(InputError, match=f"line 43: .*{cause}") as error:
        rows(tmp_path / "a.csv", content)
    assert "unquoted" not in str(error.value)


@given(st.lists(st.text(st.sampled_from("ab ,;\t\"\n\r'é😡"), max_size=30), max_size=12), st.sampled_from(",;"))
def test_csv_agrees_with_the_standard_writer_at_any_block_size(tmp_path_factory, texts, delimiter):
    content = io.StringIO()
    csv.writer(content, delimiter=delimiter).writerows([("id", "text"), *enumerate(texts)])
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(streams, "BLOCK_BYTES", 16)
        found = rows(tmp_path_factory.getbasetemp() / "generated.csv", content.getvalue())
    assert found == [(text or None, str(number)) for number, text in enumerate(texts)]


@pytest.mark.parametrize("texts", [['"Great" she said'], ['"never closed'], ['"Never again', "loud", 'a screen of 5"']])
def test_tsv_without_quoting_keeps_its_quotation_marks(tmp_path, texts):
    path, expected = tmp_path / "a.tsv", [(text,) for text in texts]
    lines = "".join(f"ham\t{text}\n" for text in texts)
    for content in "kind\ttext\n" + lines, "\n".join(["text", *texts]):
        with pytest.raises(InputError, match=r"line 2: .*unquoted"):
            rows(path, content)
        assert rows(path, read_as="unquoted") == expected
    path.write_text("kind\ttext\n" + lines)
    assert read_table(path)["text"].to_list() == texts
    assert rows(path, "ham\tfine\n" + lines, read_as="headless", text_column="column 2") == [("fine",), *expected]


def test_tsv_with_quoting_may_have_texts_of_several_lines(tmp_path, small_blocks):
    assert rows(tmp_path / "a.tsv", "id\ttext\n" + '1\t"two\nlines"\n' * 40) == [("two\nlines", "1")] * 40
    assert rows(tmp_path / "a.tsv", 'text\n"two\nlines"\n', read_as="table") == [("two\nlines",)]


def test_a_lone_carriage_return_ends_no_row(tmp_path):
    assert rows(tmp_path / "a.csv", "text\nfine\rreally\nbad\n") == [("fine\rreally",), ("bad",)]


def test_one_column_keeps_commas_and_empty_rows(tmp_path):
    assert rows(tmp_path / "a.csv", "text\nfine, really\n\nbad\n") == [("fine, really",), (None,), ("bad",)]


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
@pytest.mark.parametrize("first", ["The room was fine.", "Cold soup", "filthy", "No comment", "Great review"])
def test_a_first_text_is_not_taken_for_a_header(tmp_path, suffix, first):
    path = tmp_path / f"a.{suffix}"
    write_table(pl.DataFrame({first: ["Hard bed, thin walls"]}), path)
    with pytest.raises(InputError, match="header row, or the first text"):
        rows(path)
    assert rows(path, read_as="headless") == [(first,), ("Hard bed, thin walls",)]
    assert rows(path, read_as="table") == rows(path, text_column=first) == [("Hard bed, thin walls",)]


@pytest.mark.parametrize("header", ["Answer", "Customer feedback", "reviewText", "Q12", "why_left", "Comments"])
def test_a_lone_header_that_is_worded_as_one(tmp_path, header):
    assert rows(tmp_path / "a.csv", f"{header}\nHard bed\n") == [("Hard bed",)]


def test_a_headless_table_keeps_a_first_row_with_gaps(tmp_path):
    content = ",Hard bed\n4,Fine\n5,Superb\n"
    found = rows(tmp_path / "a.csv", content, read_as="headless", text_column="column 2")
    assert found == [("Hard bed",), ("Fine",), ("Superb",)]


@pytest.mark.parametrize("suffix", ["csv", "jsonl", "parquet", "xlsx"])
@pytest.mark.parametrize(
    "column",
    [{"stars": [5, 3] * 5}, {"review": [4.5, None] * 5}, {"day": ["2024-05-01"] * 10}, {"tone": ["good"] * 10}],
)
def test_figures_and_labels_are_not_taken_for_texts(tmp_path, suffix, column):
    write_table(pl.DataFrame({"id": range(10), **column}), tmp_path / f"a.{suffix}")
    with pytest.raises(InputError, match="Which column"):
        rows(tmp_path / f"a.{suffix}")


def test_a_column_of_numbers_does_not_rival_the_texts(tmp_path):
    assert rows(tmp_path / "a.csv", "document,sentence\n1,Hard bed\n") == [("Hard bed",)]


def test_a_very_long_cell(tmp_path):
    text = "word, and\n" * 600_000
    assert rows(tmp_path / "a.csv", f'id,text\n1,"{text}"\n2,b\n') == [(text, "1"), ("b", "2")]


def test_an_apostrophe_is_a_guard_only_in_our_own_outputs(tmp_path):
    assert rows(tmp_path / "a.csv", "text\n'@ann hi'\n") == [("'@ann hi'",)]
    write_table(pl.DataFrame({"doc": [0, 1], "text": ["=1+1", "'@ann hi'"]}), tmp_path / "a.csv")
    assert rows(tmp_path / "a.csv") == [("=1+1",), ("'@ann hi'",)]


def test_a_column_may_change_its_type(tmp_path, small_blocks):
    records = [{"text": "a", "n": 1}] * 50 + [
        {"text": 5, "n": "x"},
        {"text": None, "n": 1.5},
        {"text": float("nan"), "n": [1]},
    ]
    found = rows(tmp_path / "a.jsonl", "\n".join(map(json.dumps, records)), keep=["N"])
    assert found[-4:] == [("a", "1"), ("5", "x"), (None, "1.5"), (None, "[1]")]


@given(st.lists(st.sampled_from(["\ud83d", "\ude00", "\\", "ud83d", "\ue000", "a"]), max_size=8).map("".join))
def test_lone_surrogates_keep_their_place(tmp_path_factory, text):
    path, line = tmp_path_factory.getbasetemp() / "surrogates.jsonl", json.dumps({"text": text})
    expected = "".join("\ufffd" if "\ud800" <= letter <= "\udfff" else letter for letter in json.loads(line)["text"])
    assert rows(path, line) == [(expected,)]
    assert list(read_records(path)) == [(1, {"text": expected})]


@pytest.mark.parametrize("line", ['{"text": "a"', "[1]", '{"text": ' + "[" * 5000])
def test_broken_json_is_named_with_its_line(tmp_path, small_blocks, line):
    with pytest.raises(InputError, match="line 32"):
        rows(tmp_path / "a.jsonl", '{"text": "a"}\n' * 30 + "\n" + line)


def test_an_empty_line_before_a_long_record(tmp_path, small_blocks):
    assert rows(tmp_path / "a.jsonl", "\n" + json.dumps({"text": "a" * 500})) == [("a" * 500,)]


def test_plain_text_has_a_row_for_each_line(tmp_path):
    assert rows(tmp_path / "a.txt", 'text\r\n\r\n"a, b"') == [("text",), ("",), ('"a, b"',)]


def test_a_spreadsheets_text_export_is_a_table(tmp_path):
    assert rows(tmp_path / "a.txt", "id\ttext\n1\tfine\n") == [("fine", "1")]


@pytest.mark.parametrize(
    "content", ["Name\tWhy\nann\tloud\n", "ham\tSee you, Bo.\nspam\tWin!\n", "Name;Why\na;b\nc;d\n"]
)
def test_a_text_file_with_columns_is_not_read_by_lines(tmp_path, content):
    with pytest.raises(InputError, match="Which column"):
        rows(tmp_path / "a.txt", content)
    assert rows(tmp_path / "a.txt", read_as="lines") == [(line,) for line in content.splitlines()]


def test_indented_paragraphs_are_no_columns(tmp_path):
    assert len(rows(tmp_path / "a.txt", "\tFirst we came.\n\tThen we left.\n\tNever again.\n")) == 3


SPEECH = [
    "Friends, we meet tonight at the end of a hard year for the harbour and for all who work in it. The boats came "
    "back half empty, and the price of fuel rose with every month that passed.",
    "And yet I see no cause for despair. We have mended worse nets than these, and we shall mend these too, if only "
    "we keep faith with one another through the winter.",
]


@pytest.mark.parametrize("width", [45, 72, 80])
def test_a_wrapped_document_is_one_text(tmp_path, caplog, small_blocks, width):
    paragraphs = [textwrap.fill(paragraph, width) for paragraph in SPEECH]
    content = "\n\n".join(paragraphs) + "\n"
    with caplog.at_level("INFO", "seedlex"):
        assert rows(tmp_path / "a.txt", content) == [(content,)]
    assert "as one text. " in caplog.text
    assert rows(tmp_path / "a.txt", read_as="paragraphs") == [(paragraph,) for paragraph in paragraphs]
    assert rows(tmp_path / "a.txt", read_as="lines") == [(line,) for line in content.splitlines()]


def test_lines_of_one_length_stay_lines(cli, tmp_path):
    (tmp_path / "terms.txt").write_text("soup\n")
    (tmp_path / "a.txt").write_text(
        "".join(f"the soup at table {n} was cold and the wait was long\n" for n in range(9))
    )
    result = cli("score", tmp_path / "terms.txt", tmp_path / "a.txt")
    assert result.out.count("\n") == 10
    assert "one text per line" in result.err and "--read-as whole" in result.err
    assert cli("score", tmp_path / "terms.txt", tmp_path / "a.txt", "--read-as", "whole").out.count("\n") == 2


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (CSV.encode(), CLEAN),
        (gzip.compress(CSV.encode(), mtime=0), CLEAN),
        (b'{"text": "a"}\n', [("a",)]),
        (b"Fine, thanks\nBad, sorry\nSo, so\n", [("Fine, thanks",), ("Bad, sorry",), ("So, so",)]),
        (b"", []),
    ],
)
def test_standard_input(monkeypatch, content, expected):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content)))
    assert rows("-") == expected


def test_column_errors_list_the_columns(tmp_path):
    with pytest.raises(InputError, match=r"'title', 'blurb'.*text_column="):
        rows(tmp_path / "a.csv", "title,blurb\na,b\n")
    with pytest.raises(InputError, match="Did you mean 'blurb'"):
        rows(tmp_path / "a.csv", text_column="blurp")
    assert rows(tmp_path / "a.csv", text_column="Blurb", keep=["title"]) == [("b", "a")]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv.gz", gzip.compress(CSV.encode(), mtime=0)[:-12], "truncated"),
        ("a.xlsx", b"PK\x03\x04 cut short", "damaged"),
        ("a.parquet", b"PAR1 cut short", "Parquet"),
        ("a.zip", b"PK\x03\x04", "damaged zip"),
        ("a.odt", b"PK\x03\x04", "not a text file"),
        pytest.param("a.docx", b"PK\x03\x04", "as .docx", marks=pytest.mark.extras("docx")),
        pytest.param("a.pdf", b"%PDF-1.4 cut short", "as .pdf", marks=pytest.mark.extras("pypdfium2")),
        ("a.txt", b"<!DOCTYPE html><p>Fine</p>", "markup"),
    ],
)
def test_damaged_files(tmp_path, name, content, cause):
    with pytest.raises(InputError, match=cause):
        rows(tmp_path / name, content)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", b"a" * 20_000, "line 1: this record"),
        ("a.csv", b'id,text\n1,"' + b"open\n" * 4000, "line 2: this record"),
        ("a.txt.gz", gzip.compress(b"a\n" * 2_000_000, mtime=0), "expands"),
    ],
)
def test_limits(tmp_path, monkeypatch, name, content, cause):
    monkeypatch.setattr(streams, "MAX_RECORD_BYTES", 10_000)
    with pytest.raises(LimitError, match=cause):
        rows(tmp_path / name, content)
