import shutil
import subprocess

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from seedlex.errors import InputError, SeedlexWarning
from seedlex.lexicon import Lexicon
from seedlex.lexicon.columns import COLUMNS

ODD_TERMS = [
    "=)",
    "+1",
    "-_-",
    "'tis",
    "@ann",
    "null",
    "NA",
    "007",
    "24/7",
    "50%",
    "1e5",
    "4.0",
    "911",
    "café",
    'a "b"',
]


def load(tmp_path, content, name="lexicon.csv"):
    (tmp_path / name).write_text(content, encoding="utf-8")
    return Lexicon.load(tmp_path / name)


@pytest.fixture
def odd():
    shared = {"category": "+state+", "weight": -0.25, "confidence": 0.5, "status": "learned", "count": 1234}
    return Lexicon({"term": term, **shared, "evidence": "- near a, b", "My note": "two\nlines"} for term in ODD_TERMS)


@pytest.mark.parametrize("suffix", ["csv", "tsv", "xlsx", "jsonl", "parquet", "csv.gz"])
def test_a_saved_lexicon_comes_back_whole(tmp_path, odd, suffix):
    odd.save(tmp_path / f"a.{suffix}")
    assert Lexicon.load(tmp_path / f"a.{suffix}").table.equals(odd.table)
    assert odd.table.columns == [*COLUMNS, "My note"]


@given(st.lists(st.text(st.sampled_from("'=+-01./e,;\" a\t"), max_size=5).filter(str.strip), min_size=1, max_size=5))
def test_any_term_comes_back(tmp_path_factory, terms):
    path, lexicon = tmp_path_factory.getbasetemp() / "terms.csv", Lexicon.from_terms(terms)
    lexicon.save(path)
    assert Lexicon.load(path).table.equals(lexicon.table)


@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
def test_libreoffice_round_trip(tmp_path, odd):
    odd.save(tmp_path / "a.csv")
    command = ["soffice", f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}", "--headless"]
    options = ["--infilter=CSV:44,34,76", "--convert-to", "csv:Text - txt - csv (StarCalc):59,34,76"]
    subprocess.run([*command, *options, "--outdir", tmp_path / "saved", tmp_path / "a.csv"], check=True)
    assert Lexicon.load(tmp_path / "saved" / "a.csv").table.equals(odd.table)


def test_semicolons_and_decimal_commas(tmp_path):
    lexicon = load(tmp_path, "Our list;;;\n Term ;WEIGHT;Status;Count\nnull;−0,5;Accepted;1.234\n;;;\n")
    assert lexicon.table.select("term", "weight", "status", "count").rows() == [("null", -0.5, "accepted", 1234)]


def test_bad_cells_are_gathered_with_their_lines(tmp_path):
    with pytest.raises(InputError) as error:
        load(tmp_path, "term,weight,confidence,status\na,much,,\n\nb,,1.5,\nc,,,okay\n,1,,\n")
    problems = ["line 2: the weight 'much'", "line 4: the confidence", "line 5: the status", "line 6: the term"]
    assert all(problem in str(error.value) for problem in problems)


def test_defaults():
    lexicon = Lexicon([{"term": "a"}, {"term": "b", "status": "rejected"}])
    assert lexicon.resolved().select("category", "weight", "confidence", "status").rows() == [
        ("terms", 1, 1, "accepted"),
        (None, 1, 1, "rejected"),
    ]


@pytest.mark.parametrize(
    ("content", "weights"),
    [
        ("term,category,dimension\nbad,negative,tone\ngood,positive,tone", [-1, 1]),
        ("term,category\nbad,Negative\ngood,Positive", [-1, 1]),
        ("term,category,weight\nbad,negative,2\ngood,positive,3", [-2, 3]),
        ("term,category,dimension\nkind,warm,tone\nrude,cold,tone", [1, -1]),
        ("term,category,dimension,weight\nrude,cold,tone,\nkind,warm,tone,2\ncurt,cold,,", [-1, 2, -1]),
        ("term,weight\nbad,-2\ngood,3", [-2, 3]),
    ],
)
def test_poles_get_their_signs(tmp_path, content, weights):
    lexicon = load(tmp_path, content)
    rows = lexicon.resolved()
    assert rows["weight"].to_list() == weights
    [poles] = lexicon.dimensions.values()
    assert poles == rows.sort("weight", descending=True)["category"].unique(maintain_order=True).to_list()


def test_lists_named_positive_and_negative_are_a_dimension():
    lexicon = Lexicon.from_terms({"negative": ["bad"], "positive": ["good"], "food": ["soup"]})
    assert lexicon.dimensions == {"sentiment": ["positive", "negative"]}
    assert lexicon.resolved()["weight"].to_list() == [-1, 1, 1]


def test_a_category_typed_in_another_case_is_the_same(tmp_path):
    with pytest.warns(SeedlexWarning, match="line 2: the category 'Food' is read as 'food'"):
        assert load(tmp_path, "term,category\na,Food\nb,food\nc,food").categories == ["food"]


def test_conflicts_in_our_own_file_are_reported_and_no_row_is_lost(tmp_path):
    with pytest.warns(SeedlexWarning, match="line 3: 'Check-In' has another weight on line 2"):
        assert len(load(tmp_path, "term,weight\ncheck in,1\nCheck-In,2")) == 2


def test_look_up():
    rows = [("check-in", None), ("hotel*", None), ("hotels", "rejected"), (r"f\*\*k", None), ("rare", "pruned")]
    lexicon = Lexicon(pl.DataFrame(rows, ["term", "status"], orient="row"))
    assert all(term in lexicon for term in ["Check In", "hotelier", "hotel*", "f**k"])
    assert not any(term in lexicon for term in ["check", "hotels", "hotel room", "fork", "rare", 5])
    assert lexicon.entries("HOTELS")["term"].to_list() == ["hotels", "hotel*"]
    assert lexicon.entries("none").is_empty()
    assert "a" * 50_000 not in Lexicon.from_terms(["*a*a*a*b"])


def test_the_run_record_travels_beside_the_lexicon(tmp_path):
    path, record = tmp_path / "a.csv", tmp_path / "a.csv.run.json"
    Lexicon([{"term": "a"}], run={"method": "pmi"}).save(path)
    assert Lexicon.load(path).run == {"method": "pmi"}
    record.write_text("{")
    with pytest.warns(SeedlexWarning, match="damaged"):
        Lexicon.load(path).save(path)
    assert not record.exists()


def test_a_notebook_shows_each_category_as_text():
    page = Lexicon.from_terms({"many": [f"w{n}" for n in range(100)], "few": ["<script>"]})._repr_html_()
    assert "&lt;script&gt;" in page
    assert "101 entries in many, few; 16 shown" in page


@pytest.mark.parametrize("make", [lambda: Lexicon(["good"]), lambda: Lexicon.from_terms({"a": "good"})])
def test_a_slip_names_the_right_call(make):
    with pytest.raises(InputError, match=r"from_terms|list"):
        make()
