"""Compiled code and Python must agree."""

import numba
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from seedlex.runtime import bits


def operations(array, at, byte):
    mask = bits.flagged(array, at, byte)
    target = np.zeros(20, np.uint8)
    bits.copy_sixteen(array, at, target, 3)
    return (
        mask,
        bits.equal_to(array, at, byte),
        bits.count_bits(mask),
        bits.lowest_bit(mask),
        bits.without_lowest_bit(mask),
        bits.multiplicative_hash(bits.eight_bytes(array, at)),
        list(target),
    )


compiled = numba.njit(operations)


@given(st.lists(st.sampled_from([0, 1, 128, 255]), min_size=70, max_size=70), st.integers(0, 6), st.integers(0, 255))
def test_any_block(values, at, byte):
    array = np.array(values, np.uint8)
    with np.errstate(over="ignore"):
        assert compiled(array, at, byte) == operations(array, at, byte)


@pytest.mark.parametrize("place", [0, 63])
def test_a_single_bit(place):
    array = np.zeros(64, np.uint8)
    array[place] = 1
    assert compiled(array, 0, 1)[2:5] == (1, place, 0)
