from math import log

import numpy as np
import pytest

from seedlex.learning.polar import equations
from seedlex.learning.polar.equations import Association, Overlaps


def numbers(*values):
    return np.array(values, float)


def sides(*rows):
    """From a row `EDP, EMP, WNP, EDN, EMN, WNN` for each term."""
    columns = np.array(rows, float).T
    return Association(*columns[:3]), Association(*columns[3:])


def test_eq_1():
    assert equations.candidate_score(*sides([1, 0.7, 0.4, 0, 0.2, 0.1], [0, 0.3, 0, 1, 0.5, 0.25])) == pytest.approx(
        [1.8, -1.45]
    )


def test_eqs_2_and_3():
    # A term with all four overlaps, one with no antonyms, one with a single overlap, and one that WordNet lacks.
    overlaps = Overlaps(n1=numbers(3, 2, 1, 0), n2=numbers(1, 0, 0, 0), n3=numbers(2, 1, 0, 0), n4=numbers(2, 0, 0, 0))
    sizes = numbers(10, 4, 5, 0), numbers(4, 0, 2, 0)
    assert equations.wordnet_positive(overlaps, *sizes) == pytest.approx([0.8 * log(8), 0.5 * log(3), 0, 0])
    assert equations.wordnet_negative(overlaps, *sizes) == pytest.approx([0.45 * log(8), 0.25 * log(3), 0, 0])


def test_any_resource_can_object():
    rows = [0, 0.5, 0, 0, 0.5, 0], [0, 0.9, 1, 1, 0, 0], [1, 0.4, 1, 0, 0.5, 0], [1, 0.9, 0.1, 0, 0, 0.2]
    assert equations.no_resource_objects(*sides(*rows)).tolist() == [True, False, False, False]


def test_one_sure_resource_is_enough():
    rows = [1, 0, 0, 0, 0, 0], [0, 0.11, 0, 0, 0, 0], [0, 0, 0.21, 0, 0, 0], [1, 0.09, 0.19, 1, 0, 0]
    sure = equations.some_resource_is_sure(*sides(*rows), wordnet_margin=0.2, embedding_margin=0.1)
    assert sure.tolist() == [True, True, True, False]


def test_eq_4():
    weights = equations.pattern_weight(numbers(0.9, 0.1, 5), numbers(0.2, 0.4, 0), numbers(6, 3, 1))
    assert weights == pytest.approx([0.7 * log(6), -0.3 * log(3), 0])


def test_eq_5():
    # Of 100 matches, the pattern has 6, the term 8, and the two together 4.
    mi2 = equations.squared_mutual_information(numbers(4), numbers(6), numbers(8))
    assert mi2 == pytest.approx([0.04**2 / (0.06 * 0.08)])
    assert equations.pattern_score(numbers(1.5), mi2) == pytest.approx([log(1.5)])


def test_eq_6_with_footnote_5():
    weights = equations.term_weight(numbers(0.9, 0.9), numbers(0.2, 0.2), numbers(4, 3))
    assert weights == pytest.approx([0.7 * log(4), 0])


def test_eq_7():
    assert equations.term_score(numbers(1 / 3)) == pytest.approx([log(4 / 3)])
