"""A learned lexicon that went through a spreadsheet, pandas or R, and is used or learned again."""

import shutil

import pandas as pd
import polars as pl
import pytest

from seedlex import Lexicon, Matcher
from seedlex.errors import InputError, SeedlexWarning
from seedlex.lexicon.regrowing import finish_learning


def learned(shift=0.0):
    def row(term, category, weight, status="learned", log_odds=1.234):
        cells = {"weight": weight, "confidence": 0.567, "log_odds": log_odds + shift, "count": 3, "evidence": "seen"}
        return {"term": term, "category": category, "dimension": "tone", "status": status, **cells}

    rows = [row(f"good{number}", "warm", 1.111 + shift + number / 7) for number in range(150)]
    rows += [row("staff", "warm", 0.123, "hint", -2.5), row("rude", "cold", -1.234), row("curt", "cold", -0.777)]
    rows.append({"term": "(any text)", "category": "warm", "status": "base", "log_odds": -2.0})
    return finish_learning(Lexicon(rows, run={"method": "fusion"}).with_language("en"), Lexicon([]))


@pytest.fixture
def path(tmp_path):
    learned().save(tmp_path / "a.csv")
    return tmp_path / "a.csv"


def edit(path, change, **options):
    change(pd.read_csv(path)).to_csv(path, **{"index": False} | options)


def with_cells(term, **cells):
    return lambda rows: rows.assign(**{name: rows[name].mask(rows.term == term, cell) for name, cell in cells.items()})


def typed(**cells):
    return lambda rows: pd.concat([rows, pd.DataFrame([cells])])


def upper_case(rows):
    return rows.rename(columns=lambda name: name.replace("_", " ").upper())


@pytest.mark.parametrize(
    ("change", "options"),
    [
        (lambda rows: rows.round(2), {}),
        (lambda rows: rows.sort_values("count", kind="stable"), {"index": True}),
        (lambda rows: rows, {"na_rep": "NA"}),
        (upper_case, {"sep": ";", "decimal": ","}),
    ],
)
def test_saving_again_is_no_edit(path, change, options):
    edit(path, change, **options)
    assert Lexicon.load(path).table.columns == learned().table.columns
    assert learned(0.5).save(path).table.equals(learned(0.5).table)
    assert len(list(path.parent.glob("*.csv"))) == 1


def test_an_edit_among_rounded_numbers_stays(path):
    edit(path, lambda rows: with_cells("rude", weight=-3)(rows.round(2)))
    table = learned(0.5).save(path).table
    assert table.join(learned(0.5).table, on=["term", "weight"], how="anti", nulls_equal=True)["weight"].to_list() == [
        -3
    ]


def test_a_deleted_row_stays_away_until_it_is_typed(path):
    edit(path, lambda rows: rows[rows.term != "curt"])
    for shift in 0.1, 0.2:
        assert "curt" not in learned(shift).save(path).table["term"]
    edit(path, typed(term="curt", category="cold"))
    assert "curt" in learned().save(path)


def test_a_table_that_was_edited_in_python_keeps_the_record(path):
    Lexicon(Lexicon.load(path).table.filter(pl.col("term") != "curt")).save(path)
    assert "curt" not in learned(0.1).save(path).table["term"]


def test_a_renamed_category_keeps_its_name_and_its_deletions_and_is_learned_again(path):
    edit(path, lambda rows: rows[rows.term != "good3"].replace({"category": {"warm": "kind"}}))
    for shift in 0.3, 0.5:
        lexicon = learned(shift).save(path)
        assert (lexicon.categories, "good3" in lexicon) == (["kind", "cold"], False)
    assert lexicon.entries("good0")["weight"].to_list() == [1.611]


def test_a_deleted_category_without_seeds_stays_away(path):
    edit(path, lambda rows: rows[rows.category != "cold"])
    assert [learned(shift).save(path).categories for shift in (0.3, 0.5)] == [["warm"], ["warm"]]


def plain(rows):
    table = pl.DataFrame(rows, ["term", "category", "status"], orient="row").with_columns(evidence=pl.lit("seen"))
    return finish_learning(Lexicon(table, run={"seeds": {}}), Lexicon([]))


def test_merging_categories_freezes_no_row_and_demotes_no_seed(tmp_path):
    food = [("soup", "food", "seed"), ("rice", "food", "learned")]
    drink = [("tea", "drink", "seed"), ("soup", "drink", "hint"), ("cup", "drink", "learned")]
    plain(food + drink).save(path := tmp_path / "a.csv")
    edit(path, lambda rows: rows.assign(category="food"))
    again = [("soup", "food", "seed"), ("tea", "food", "seed"), ("bowl", "food", "learned")]
    for _ in range(2):
        assert plain(again).save(path).table.select("term", "category", "status").rows() == again


def test_a_seed_that_was_moved_stays_out_of_its_first_pole(tmp_path):
    def seeded():
        rows = [{"term": term, "category": pole, "dimension": "tone", "status": "seed"} for term, pole in seeds]
        return finish_learning(Lexicon(rows, run={"seeds": {}}), Lexicon([]))

    seeds = [("kind", "warm"), ("cool", "warm"), ("rude", "cold")]
    seeded().save(path := tmp_path / "a.csv")
    edit(path, with_cells("cool", category="cold"))
    with pytest.warns(SeedlexWarning, match="other pole"):
        assert seeded().save(path).entries("cool")["category"].to_list() == ["cold"]


@pytest.mark.parametrize("has_record", [True, False])
def test_where_edits_cannot_be_told_a_copy_is_kept(path, has_record):
    edit(path, lambda rows: with_cells("curt", status="rejected")(rows.round(1) if has_record else rows))
    if not has_record:
        path.with_name("a.csv.run.json").unlink()
    before = path.read_bytes()
    with pytest.warns(SeedlexWarning, match=r"cannot be told.*a\.old-1\.csv"):
        table = learned(0.5).save(path).table
    assert path.with_name("a.old-1.csv").read_bytes() == before
    assert table.filter(term="curt")["status"].item() == "rejected"
    assert table.filter(term="good0")["weight"].item() == 1.611


def test_a_moved_term_takes_the_sign_of_its_pole(path):
    edit(path, with_cells("rude", category="warm"))
    assert Matcher(path).score(["rude"])["tone"].item() == 1.234
    assert learned(0.5).save(path).entries("rude").select("category", "weight").rows() == [("warm", 1.234)]


def test_a_turned_weight_counts_and_needs_the_record(path):
    edit(path, with_cells("good3", weight=-1))
    assert Matcher(path).score(["good3"])["tone"].item() == -1
    with pytest.raises(InputError, match="sign of the other: good3"):
        Lexicon.load(shutil.copy(path, path.with_name("b.csv")))


@pytest.mark.parametrize(("category", "sign"), [("warm", 1), ("cold", -1)])
def test_a_typed_row_outranks_a_hint(path, category, sign):
    edit(path, typed(term="Staff", category=category))
    assert Matcher(path).score(["staff"])["tone"].item() == sign
    assert Matcher(path).classify(["staff"])[category].item() > 0.5


def test_an_accepted_hint_counts_for_its_category(path):
    edit(path, with_cells("staff", status="accepted"))
    assert Matcher(path).classify(["staff"])["warm"].item() > 0.5


@pytest.mark.parametrize("kept", ["term == term", "status != 'base'"])
def test_hints_without_a_status_are_refused(path, kept):
    edit(path, lambda rows: rows.query(kept).drop(columns="status"))
    with pytest.raises(InputError, match="lost its column 'status'"):
        Lexicon.load(path)


@pytest.mark.parametrize("saved", [learned, lambda: None])
def test_a_term_can_be_moved_back(path, saved):
    edit(path, with_cells("rude", category="warm"))
    (saved() or Lexicon.load(path)).save(path)
    edit(path, with_cells("rude", category="cold"))
    assert Matcher(path).score(["rude"])["tone"].item() == -1.234


def test_any_matching_row_outranks_a_hint(path):
    edit(path, typed(term="staff", category="warm", status="learned", weight=2, log_odds=5))
    assert Matcher(path).score(["staff"])["tone"].item() == 2
    assert Matcher(path).classify(["staff"])["warm"].item() > 0.5
