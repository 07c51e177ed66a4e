import csv
import errno
import sys

import polars as pl
import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from seedlex.errors import InputError, LimitError, OutputError
from seedlex.tables import LINE, atomic_write, protect_inputs, read_table, read_terms, write_table


def test_rows_know_their_lines(tmp_path):
    (tmp_path / "a.csv").write_text('My list\n\nTERM;Note\na;"two\nlines"\n;\nb\n')
    table = read_table(tmp_path / "a.csv", expect=["term"], numbered=True)
    assert table.to_dict(as_series=False) == {"term": ["a", "b"], "Note": ["two\nlines", None], LINE: [4, 7]}


@pytest.mark.parametrize("content", ["", "\n\n", "\n \n"])
def test_an_empty_table(tmp_path, content):
    (tmp_path / "a.csv").write_text(content)
    assert read_table(tmp_path / "a.csv").is_empty()


def test_formulas_are_guarded_and_words_and_numbers_are_not(tmp_path):
    terms = ["=)", "+1", "-_-", "@ann", "'=x", "'tis", "front desk", "-1.5"]
    write_table(pl.DataFrame({"=name": terms, "weight": -1.0}), tmp_path / "a.csv")
    with (tmp_path / "a.csv").open(newline="") as file:
        first, second = zip(*csv.reader(file), strict=True)
    assert first == ("'=name", "'=)", "'+1", "-_-", "@ann", "''=x", "'tis", "front desk", "-1.5")
    assert second[1] == "-1.0"
    assert read_table(tmp_path / "a.csv")["=name"].to_list() == terms


@pytest.mark.parametrize("suffix", ["csv", "tsv"])
@given(st.lists(st.text(st.sampled_from("'=+-@ \t\n\",;a1"), max_size=6).filter(str.strip), min_size=1, max_size=6))
def test_any_cell_comes_back(tmp_path_factory, suffix, cells):
    path = tmp_path_factory.getbasetemp() / f"cells.{suffix}"
    table = pl.DataFrame({"term": cells, "note": cells})
    path.unlink(missing_ok=True)
    write_table(table, path)
    assert read_table(path, expect=["term", "note"]).equals(table)


def test_a_workbook_holds_text_and_no_formulas(tmp_path):
    table = pl.DataFrame({"term": ["=1+1", "{=A1}", "007", "TRUE", "null", "http://a.b"]})
    write_table(table, tmp_path / "a.xlsx")
    assert read_table(tmp_path / "a.xlsx").equals(table)


@pytest.mark.parametrize("dtype", [pl.Int64, pl.UInt64, pl.Decimal(20, 0)])
def test_a_workbook_rounds_no_long_id(tmp_path, dtype):
    write_table(pl.DataFrame({"id": pl.Series([1234567890123456789, 7], dtype=dtype), "n": 3}), tmp_path / "a.xlsx")
    assert pl.read_excel(tmp_path / "a.xlsx").rows() == [("1234567890123456789", 3), ("7", 3)]


def test_a_workbook_refuses_what_it_would_cut(tmp_path):
    with pytest.raises(LimitError, match="32,767"):
        write_table(pl.DataFrame({"text": ["a" * 40_000]}), tmp_path / "a.xlsx")
    assert not list(tmp_path.iterdir())


def test_a_workbook_with_a_piece_missing(tmp_path):
    path = tmp_path / "a.xlsx"
    write_table(pl.DataFrame({"term": ["a"]}), path)
    path.write_bytes(path.read_bytes()[:100] + path.read_bytes()[3000:])
    with pytest.raises(InputError, match="damaged"):
        read_table(path)


def test_a_far_cell_in_a_workbook_is_refused(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write(0, 0, "term")
        sheet.write(100_000, 16_000, "stray")
    with pytest.raises(LimitError, match="cells"):
        read_table(tmp_path / "a.xlsx")


def test_a_workbook_of_one_long_string_many_times_is_refused(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        book.add_worksheet().write_column(0, 0, ["a" * 32_000] * 20_000)
    with pytest.raises(LimitError, match="unpacks"):
        read_table(tmp_path / "a.xlsx")


def test_batches_share_one_header(capfd):
    write_table((pl.DataFrame({"doc": [number], "tags": [["a"]]}) for number in range(2)), None)
    assert capfd.readouterr().out == 'doc,tags\n0,"[""a""]"\n1,"[""a""]"\n'


def test_a_terminal_gets_a_table_without_control_characters(capsys, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    write_table(pl.DataFrame({"text": ["[red]a\x1b]0;title"] * 300}), None)
    shown = capsys.readouterr().out
    assert "[red]a ]0;title" in shown
    assert "200 of 300 rows" in shown


def test_a_narrow_terminal_cuts_no_number(capsys, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("COLUMNS", "60")
    figures = {
        f"{name}{end}": [value, None] for name in "abc" for end, value in {"": 2.0, "_low": 1.0, "_high": 3.0}.items()
    }
    write_table(pl.DataFrame({"party": ["D", "R"], "year": "1999", "texts": 123456, **figures}), None)
    lines = capsys.readouterr().out.splitlines()
    assert max(map(len, lines)) <= 60
    assert [" ".join(line.split()) for line in lines if line.startswith("D")] == [
        "D 1999 123456 2.000 (1.000, 3.000)",
        "D 1999 2.000 (1.000, 3.000) 2.000 (1.000, 3.000)",
    ]


@pytest.mark.parametrize("suffix", ["csv", "parquet", "xlsx"])
@pytest.mark.parametrize(
    ("failure", "raised"), [(KeyboardInterrupt(), KeyboardInterrupt), (OSError(errno.ENOSPC, "No space"), OutputError)]
)
def test_a_failed_write_leaves_the_old_file(tmp_path, suffix, failure, raised):
    def frames():
        yield pl.DataFrame({"a": [1]})
        raise failure

    path = tmp_path / f"a.{suffix}"
    path.write_text("old")
    with pytest.raises(raised):
        write_table(frames(), path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_writing_keeps_links_and_permissions(tmp_path):
    real, link = tmp_path / "real.csv", tmp_path / "link.csv"
    real.touch(0o600)
    link.symlink_to(real)
    with atomic_write(link) as temporary:
        temporary.write_text("new")
    assert (link.is_symlink(), real.read_text(), real.stat().st_mode & 0o777) == (True, "new", 0o600)


def test_an_output_never_replaces_an_input(tmp_path):
    source = tmp_path / "a.csv"
    source.touch()
    (tmp_path / "link.csv").symlink_to(source)
    for output, given_as in [(source, source), (tmp_path / "link.csv", source), (source, tmp_path)]:
        with pytest.raises(InputError, match="would replace"):
            protect_inputs(output, None, "occ", given_as)
    with pytest.raises(OutputError, match="does not exist"):
        protect_inputs(tmp_path / "missing" / "b.csv", source)


@pytest.mark.parametrize(
    ("name", "header"), [("a.txt", ""), ("a.csv", ""), ("a.csv", "Word\n"), ("a.csv", "My terms\n\nterm\n")]
)
def test_every_line_is_a_term(tmp_path, name, header):
    terms = ["good", "null", "word", "#metoo", "; x", "NA", "well, fine"]
    (tmp_path / name).write_text(header + "\n".join(terms) + "\n\n")
    assert read_terms(tmp_path / name) == terms


def test_ids_that_can_run_nothing_are_written_as_they_are(tmp_path):
    ids = ["-_Gnw3", "@änn.b", "-cmd|' /c x'!A1", "@SUM(1)", "-a\n"]
    write_table(pl.DataFrame({"id": ids, "term": "-_-"}), tmp_path / "a.csv")
    written = pl.read_csv(tmp_path / "a.csv")
    assert written["id"].to_list() == [*ids[:2], *(f"'{risky}" for risky in ids[2:])]
    assert written["term"][0] == "'-_-"


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX permissions")
def test_an_output_is_private_until_it_is_whole(tmp_path):
    (tmp_path / "usual").touch()
    with atomic_write(tmp_path / "a.csv") as temporary:
        temporary.write_text("rare surnames")
        assert temporary.stat().st_mode & 0o077 == 0
    assert (tmp_path / "a.csv").stat().st_mode == (tmp_path / "usual").stat().st_mode


def test_a_read_only_folder_is_refused_before_any_work(tmp_path, monkeypatch):
    def refuse(**_):  # Permissions would not stop root, as whom tests may run.
        raise PermissionError(errno.EACCES, "Permission denied")

    monkeypatch.setattr("tempfile.TemporaryFile", refuse)
    with pytest.raises(OutputError, match="Permission denied"):
        protect_inputs(tmp_path / "a.csv")
