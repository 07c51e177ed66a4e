import polars as pl
import pytest

from seedlex.tables.labels import label_cells, label_lists


@pytest.mark.parametrize(
    "cells",
    [
        [["joy"], ["joy", "fear"], [], None],
        ["joy", "joy; fear", "[]", ""],
        [" joy ", "joy|fear", ";", None],
        ["['joy']", "['joy', 'fear']", "[]", None],
        ['["joy"]', '["joy","fear"]', "[ ]", " "],
        ["[joy]", "['joy' 'fear']", "[]", None],
        ["joy", 'c("joy", "fear")', "character(0)", None],
        ["('joy',)", "('joy', 'fear')", "()", None],
        ["{'joy'}", "joy\r\nfear", "set()", None],
        ["[joy]", "[joy, fear]", "[]", None],
    ],
)
def test_a_cell_holds_several_names_none_or_no_code(cells):
    assert label_lists(pl.Series(cells)).to_list() == [["joy"], ["joy", "fear"], [], None]


def test_names_are_parted_inside_a_list_too():
    assert label_lists(pl.Series([["a;b"], [], None])).to_list() == [["a", "b"], [], None]


def test_a_name_stays_whole():
    cells = label_cells(["Industry 4.0", ["Web 2.0"], "['Law, Crime']"])
    assert label_lists(cells).to_list() == [["Industry 4.0"], ["Web 2.0"], ["Law, Crime"]]
