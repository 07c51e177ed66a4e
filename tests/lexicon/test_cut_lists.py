"""Lists and sheets that people cut from dictionaries, or tick in their own way."""

import pytest

from seedlex import InputError, Lexicon


def entries(tmp_path, name, content, **options):
    (tmp_path / name).write_text(content, "utf-8")
    return sorted(Lexicon.load(tmp_path / name, **options).resolved().select("term", "category").rows())


@pytest.mark.parametrize("marks", ["✓x", "✅❌", "TF"])
def test_ticks_beside_crosses(tmp_path, marks):
    yes, no = marks
    found = entries(tmp_path, "a.csv", f"word,food,service\nsoup,{yes},{no}\nwaiter,{no},{yes}\n")
    assert found == [("soup", "food"), ("waiter", "service")]


def test_unknown_marks_are_no_names_of_categories(tmp_path):
    with pytest.raises(InputError, match="Write ticks as x"):
        entries(tmp_path, "a.csv", "word,food,service\nsoup,*,\nwaiter,,*\n", category_column=["food", "service"])


def test_a_list_of_unsigned_weights_is_not_one_of_phrases(tmp_path):
    with pytest.raises(InputError, match="scale is not evident"):
        entries(tmp_path, "a.txt", "good 3\ngreat 4\n")


def test_sense_marks_are_left_off(tmp_path):
    found = entries(tmp_path, "a.txt", "accord#2\nable#a#1\nC#\n")
    assert [term for term, _ in found] == ["C#", "able", "accord"]
