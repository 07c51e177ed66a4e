import polars as pl
import pytest

from seedlex.errors import InputError
from seedlex.tables.codes import CodeKind, read_codes
from seedlex.tables.ratings import RatingScale


def read(cells, *categories):
    return read_codes(pl.Series("code", cells), categories)


def members(cells, *categories):
    return read(cells, *categories).members.to_dict(as_series=False)


@pytest.mark.parametrize(
    "cells",
    [
        ["hotel", "other", None],
        [" HOTEL", "none", "NA"],
        ["hotel, other", "other", "?"],
        ["other|hotel", "[]", "#N/A"],
        ["hotel", "0", "."],
        [["hotel"], [], None],
        [1, 0, None],
        [1.0, 0.0, float("nan")],
        ["1.0", "0.0", ""],
        ["1,00", ",00", ""],
        ["1e0", "0.000", ""],
        [True, False, None],
        ["Yes", "no", "?"],
        ["x", "none", ""],
    ],
)
def test_one_category_however_it_is_coded(cells):
    assert members(cells, "hotel") == {"hotel": [True, False, None]}


@pytest.mark.parametrize("nothing", ["none", "None", "no", "0", "-", "[]"])
def test_none_is_no_category(nothing):
    assert members(["Joy", "joy", "joy", nothing]) == {"joy": [True, True, True, False]}


def test_names_are_equal_in_any_case_and_composition():
    assert members(["qualite\u0301", "Front_desk"], "Qualité", "front desk") == {
        "Qualité": [True, False],
        "front desk": [False, True],
    }


@pytest.mark.parametrize("name", ["NA", "none", "1", "no", "a, b"])
def test_a_categorys_own_name_means_that_category(name):
    assert members([name, "2", "b"], name)[name] == [True, False, False]


def test_commas_part_only_names_that_are_known():
    found = members(["joy", "fear", "joy, fear", "law, crime"])
    assert {name: sum(column) for name, column in found.items()} == {"joy": 2, "fear": 2, "law, crime": 1}


def test_yes_and_no_speak_of_the_category_that_names_the_column():
    assert read(["y", "n"], "spam", "Code").members_of(["spam", "Code"]).rows() == [(None, True), (None, False)]


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["４", "2,5", "?"], [4, 2.5, None]),
        (["8/10", "4/5", "3 out of 10"], [8, 8, 3]),
        (["4 stars", "1 star", "2/5"], [4, 1, 2]),
        (["0", "1", "1", "−1"], [0, 1, 1, -1]),
    ],
)
def test_ratings(cells, values):
    codes = read(cells, "positive", "negative")
    assert (codes.kind, codes.ratings.to_list()) == (CodeKind.RATINGS, values)


def test_the_first_scale_holds_for_later_batches():
    scale = RatingScale()
    assert [scale.values(pl.Series([cell])).item() for cell in ("4/5", "8/10")] == [4, 4]


@pytest.mark.parametrize(
    ("cells", "categories", "cause"),
    [
        (["hotels", "other"], ["hotel"], "'hotels', which is much like"),
        (["hotel", "hotle", "other"], ["hotel"], "'hotle'"),
        (["economic", "economy", "other"], ["economic"], "'economy'"),
        (["qualite", "qualité"], ["qualité"], "'qualite'"),
        (["pos", "negative"], ["positive", "negative"], "'pos'"),
        (["hotel", "hotel", "hotels"], [], "'hotels'"),
        (["hotel", "hotel", "hotel, other"], [], "'hotel, other'"),
        (["yes", "no", "unsure", "unsure", "unsure"], [], "yes or no, but also 'unsure' in 3 texts"),
        (["1", "5", "4", "good"], [], "ratings, but also 'good'"),
        (["1", "5", "4", "none"], [], "ratings, but also 'none'"),
        (["4", "4/5", "8/10"], [], "bare numbers"),
        ([{"name": "hotel"}], [], "holds objects"),
        (["1", "3", "1,3"], [], "rating or two codes"),
        (["1", "5", "99"], [], "some are 99"),
        (["late", "late/bags"], ["late", "bags"], "'late/bags'"),
        (["1,200", "850"], [], "thousands"),
        (["x", None, "x"], ["hotel"], "all coded texts are alike"),
        (["hotel", None], [], "all coded texts are alike"),
    ],
)
def test_what_is_not_evident_is_refused(cells, categories, cause):
    with pytest.raises(InputError, match=cause):
        read(cells, *categories).check_contrast()


@pytest.mark.parametrize("pair", ["policy police", "tax taxi", "moral amoral", "topic1 topic12", "tax+ tax-"])
def test_close_names_that_plainly_differ_are_read(pair):
    category, other = pair.split()
    assert members([category, other], category) == {category: [True, False]}


def test_the_summary_says_what_was_read():
    summary = read(["joy", "joy;fear", "other", "none", None], "joy", "fear").summary()
    assert summary == "Read 'code' as categories: joy 2, fear 1, none 2 (other), uncoded 1."
    assert read(["y", "n", "n"]).summary() == "Read 'code' as yes or no: yes 1, no 2, uncoded 0."
    assert read([1, 5, None]).summary() == "Read 'code' as ratings: 2 from 1 to 5, uncoded 1."


def test_a_letter_among_letters_is_a_name():
    assert list(members(["M", "F", "M"])) == ["M", "F"]
    assert list(members(["+", "+", "-"])) == ["+", "-"]
