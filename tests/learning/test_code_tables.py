import polars as pl

from seedlex.learning.codes import coded_table


def test_a_settled_code_outranks_the_coders_own():
    table = pl.DataFrame({"text": "cold soup", "train": ["food", "none", "food"], "coder": ["a", "b", "settled"]})
    assert coded_table(table)[1].to_list() == ["food"]
