import io
import os
import shutil
import sys
import zipfile

import polars as pl
import pytest

from seedlex.errors import InputError, ResourceError, SeedlexWarning
from seedlex.tables import read_corpus
from seedlex.text.sentences import paragraphs_of

REVIEWS = "id,text\n1,Hard bed\n2,Fine soup\n"
ROWS = [("Hard bed", "1"), ("Fine soup", "2")]


def rows(path, **options):
    return [row for batch in read_corpus(path, split_paragraphs=paragraphs_of, **options) for row in batch.rows()]


@pytest.fixture(params=["folder", "zip"])
def corpus(request, tmp_path):
    """Makes a folder of the given files, or an archive of that folder."""

    def make(files):
        for name, content in files.items():
            (tmp_path / "data" / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / "data" / name).write_bytes(content.encode() if isinstance(content, str) else content)
        folder = tmp_path / "data"
        return folder if request.param == "folder" else shutil.make_archive(folder, "zip", folder)

    return make


def test_a_folder_of_texts(corpus):
    folder = corpus({"b.txt": "two\nlines", "sub/a.md": "", ".hidden.txt": "no", "photo.png": "no", "LICENSE": "no"})
    with pytest.warns(SeedlexWarning, match="LICENSE\n  photo.png"):
        assert rows(folder) == [("two\nlines", "b.txt"), ("", "sub/a.md")]


def test_documents_may_be_split(corpus):
    folder = corpus({"a.txt": "one\ntwo\n\nthree", "b.txt": "four"})
    assert rows(folder, read_as="paragraphs") == [("one\ntwo", "a.txt"), ("three", "a.txt"), ("four", "b.txt")]


def test_a_folder_of_tables(corpus):
    parts = {}
    for name in "ab":
        pl.DataFrame({"text": [name]}).write_parquet(buffer := io.BytesIO())
        parts[f"part-{name}.parquet"] = buffer.getvalue()
    assert rows(corpus({**parts, "_SUCCESS": ""})) == [("a",), ("b",)]


@pytest.mark.parametrize("name", ["README.md", "ReadMe", "00_readme.txt", "Codebook.pdf"])
def test_a_readme_displaces_no_table(corpus, name):
    with pytest.warns(SeedlexWarning, match=name):
        assert rows(corpus({name: "About the data", "reviews.csv": REVIEWS})) == ROWS


def test_texts_in_both_tables_and_documents_are_a_question(corpus):
    folder = corpus({"notes.txt": "Ask Bo", "plan.txt": "Wait", "reviews.csv": REVIEWS})
    with pytest.raises(InputError, match="both in tables"):
        rows(folder)
    with pytest.warns(SeedlexWarning, match="Left out"):
        assert rows(folder, read_as="table") == ROWS
        assert rows(folder, read_as="whole") == [("Ask Bo", "notes.txt"), ("Wait", "plan.txt")]


def test_a_table_about_the_documents_is_left_out(corpus):
    folder = corpus({"a.txt": "one", "b.txt": "two", "about.csv": "document,year\na.txt,1990\nb.txt,1991\n"})
    with pytest.warns(SeedlexWarning, match="about.csv"):
        assert rows(folder) == [("one", "a.txt"), ("two", "b.txt")]


@pytest.mark.parametrize("output", ["out.csv", "out.jsonl", "out.xlsx", "out.parquet", "out"])
@pytest.mark.parametrize(
    "command", [["match"], ["score", "--keep", "text"], ["classify", "--keep", "text", "--explain", "1"]]
)
def test_our_own_results_are_no_texts(cli, tmp_path, command, output):
    (tmp_path / "reviews.csv").write_text(REVIEWS)
    (tmp_path / "lexicon.csv").write_text("term,category\nsoup,food\n")
    for _ in range(2):
        assert cli(*command, tmp_path / "lexicon.csv", tmp_path, "-o", tmp_path / output).code == 0
    with pytest.warns(SeedlexWarning, match=output):
        assert rows(tmp_path) == ROWS


def test_a_column_that_is_asked_for_marks_no_result(corpus):
    assert rows(corpus({"a.csv": "term,blurb\nspring,Hard bed\n"}), text_column="blurb") == [("Hard bed",)]


def test_a_folder_without_texts_says_what_it_holds(corpus):
    with pytest.raises(InputError, match=r"no texts.*talk\.mp3"):
        rows(corpus({"talk.mp3": "…"}))


@pytest.mark.skipif(sys.platform != "linux", reason="other systems allow no such names")
def test_names_that_are_not_utf8(tmp_path):
    for name in b"caf\xe9.txt", b"caf\xe8.txt":
        (tmp_path / os.fsdecode(name)).write_text("fine")
    assert rows(tmp_path) == [("fine", "caf\\xe8.txt"), ("fine", "caf\\xe9.txt")]


def test_an_archive_of_one_file_is_that_file(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("lines.txt", "one\ntwo\n")
    assert rows(tmp_path / "a.zip") == [("one",), ("two",)]


@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_two_members_of_one_name_are_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("note.txt", "one")
        archive.writestr("note.txt", "two")
    with pytest.raises(InputError, match=r"2 files named 'note\.txt'"):
        rows(tmp_path / "a.zip")


def test_a_folder_of_subtitles(corpus):
    folder = corpus(
        {"a.srt": "1\n00:00:01,000 --> 00:00:02,000\nHi\n", "b.vtt": "WEBVTT\n\n00:01.000 --> 00:02.000\nBye"}
    )
    assert rows(folder) == [("Hi", "a.srt"), ("Bye", "b.vtt")]


@pytest.mark.extras("striprtf")
def test_rtf_loses_its_tracked_deletions(tmp_path):
    rtf = rb"{\rtf1 a {\b\deleted\revauthdel1 b \} {\i c}}{\revised d} \deleted e\deleted0 f \deleted g\plain h}"
    (tmp_path / "a.rtf").write_bytes(rtf)
    assert rows(tmp_path / "a.rtf") == [("a d f h",)]


@pytest.mark.extras("docx", "pypdfium2", "striprtf")
def test_word_pdf_and_rtf(corpus):
    import docx
    from matplotlib.figure import Figure

    word, pdf = io.BytesIO(), io.BytesIO()
    document = docx.Document()
    paragraph = document.add_paragraph("A fine ca")
    paragraph.add_run("fé").bold = True
    document.add_table(1, 1).cell(0, 0).text = "in a table"
    document.save(word)
    figure = Figure()
    figure.text(0.1, 0.5, "Hard bed")
    figure.savefig(pdf, format="pdf")
    rtf = rb"{\rtf1\ansi{\fonttbl{\f0 Friendly Sans;}}caf\'e9 \u-10179?\u-8704?\par loud}"
    folder = corpus({"a.docx": word.getvalue(), "b.pdf": pdf.getvalue(), "c.rtf": rtf, "d.txt": rtf})
    assert [text for text, _ in rows(folder)] == ["A fine café\n\nin a table", "Hard bed", *["café 😀\n\nloud"] * 2]


def test_documents_name_their_extra(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "pypdfium2", None)
    (tmp_path / "a.pdf").write_bytes(b"%PDF-1.4")
    with pytest.raises(ResourceError, match=r"\[documents\]"):
        rows(tmp_path / "a.pdf")
