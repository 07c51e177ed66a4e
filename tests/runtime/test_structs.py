import copy
import pickle
from dataclasses import dataclass, replace

import numba
import numpy as np
import pytest

from seedlex.runtime.structs import Struct

PAIR = np.dtype([("number", "i4"), ("share", "f8")], align=True)


@dataclass(frozen=True)
class Settings(Struct):
    doubles: bool
    step: int
    scale: float


@dataclass(frozen=True)
class Sheet(Struct):
    cells: np.ndarray
    settings: Settings
    pairs: np.ndarray
    flags: np.ndarray


def new_sheet():
    cells = np.arange(6, dtype=np.int32).reshape(2, 3)
    return Sheet(cells, Settings(True, -7, 0.5), np.array([(1, 0.25), (2, 0.75)], PAIR), np.zeros(3, bool))


@numba.njit(boundscheck=True)
def visit(sheet, row):
    sheet.cells[row, 2] += sheet.settings.step
    sheet.flags[1:][row] = sheet.settings.doubles
    total = 0.0
    for pair in sheet.pairs[row:]:
        total += pair["share"] * sheet.settings.scale
    return total, len(sheet.cells), sheet.cells.size


def test_a_kernel_reads_each_kind_of_field_and_writes_to_the_arrays():
    sheet = new_sheet()
    assert visit(sheet, 1) == (0.375, 2, 6)
    assert sheet.cells.tolist() == [[0, 1, 2], [3, 4, -2]]
    assert sheet.flags.tolist() == [False, False, True]


@pytest.mark.parametrize("copied", [copy.deepcopy, lambda sheet: pickle.loads(pickle.dumps(sheet))])
def test_a_copy_points_at_its_own_arrays(copied):
    sheet = new_sheet()
    visit(sheet, 0)
    other = copied(sheet)
    visit(other, 0)
    assert (sheet.cells[0, 2], other.cells[0, 2]) == (-5, -12)


def test_an_index_outside_an_array_is_caught():
    with pytest.raises(IndexError):
        visit(new_sheet(), 2)


def test_an_array_with_gaps_is_refused():
    with pytest.raises(TypeError, match="contiguous"):
        replace(new_sheet(), flags=np.zeros(6, bool)[::2])._address  # noqa: B018
