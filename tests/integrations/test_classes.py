"""How `LexiconClassifier` pairs the classes of `y` with categories."""

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array

from seedlex import Lexicon
from seedlex.errors import InputError

pytestmark = pytest.mark.extras("sklearn")

TONE = Lexicon.from_terms({"good": 1, "bad": -1})
TOPICS = Lexicon.from_terms({"food": ["soup"], "room": ["bed"]})
TEXTS = ["good soup", "bad bed"]


def fitted(lexicon, y):
    from seedlex.integrations.sklearn import LexiconClassifier

    return LexiconClassifier(lexicon, language="en").fit(TEXTS, y)


@pytest.mark.parametrize(
    "y", [["Positive", "negative"], ["pos", "neg"], [1, 0], [5, 1], [1.0, -1.0], [True, False], ["yes", "no"]]
)
def test_two_classes_are_the_poles(y):
    assert fitted(TONE, y).predict(TEXTS).tolist() == y


@pytest.mark.parametrize(("lexicon", "y"), [(TONE, ["fresh", "rotten"]), (TOPICS, [0, 1])])
def test_classes_that_do_not_say_which_is_which_are_refused(lexicon, y):
    with pytest.raises(InputError, match="No class of y"):
        fitted(lexicon, y)


def test_a_frames_columns_go_by_name():
    y = pd.DataFrame({"Room": [0, 1], "food": [1, 0]})
    assert fitted(TOPICS, y).predict(TEXTS).tolist() == y.to_numpy().tolist()
    with pytest.raises(InputError, match="'hotel' of y"):
        fitted(TOPICS, y.rename(columns={"Room": "hotel"}))


def test_sparse_rows_are_read_and_missing_ones_are_uncoded():
    from seedlex.integrations.sklearn import _ticked

    assert fitted(TOPICS, csr_array(np.eye(2))).predict(TEXTS).tolist() == [[1, 0], [0, 1]]
    assert _ticked(np.array([[1, 0], [np.nan, np.nan], [0, 0]]), ["a", "b"]).to_list() == [["a"], None, []]
    with pytest.raises(InputError, match="Row 1"):
        fitted(TOPICS, np.array([[1, 0], [np.nan, 1]]))


def test_a_class_of_several_categories_is_refused():
    with pytest.raises(InputError, match="several categories"):
        fitted(TOPICS, ["food", "food; room"])
