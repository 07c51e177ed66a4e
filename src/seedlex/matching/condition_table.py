"""The entries' conditions as arrays that the search kernel reads."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from seedlex.lexicon.conditions import MATCH_CASE, NOT_NEAR, ONLY_NEAR, SENTENCE, TEXT, WITHIN, groups
from seedlex.runtime.arrays import Bytes, Int64s, Integers, Records
from seedlex.runtime.structs import Struct
from seedlex.text.arrow import buffers, to_arrow
from seedlex.text.terms import written_tokens

IN_WORDS = 0
IN_SENTENCE = 1
IN_TEXT = 2
SCOPES = 3
UNCASED = -1
_NAMED_SCOPES = {SENTENCE: IN_SENTENCE, TEXT: IN_TEXT}

# Its tests are tests[low:high]. `words` goes with the scope IN_WORDS.
# `written` is the place of the entry's first token in `written_bounds`, or UNCASED.
CONDITION = np.dtype([(name, "i8") for name in ("low", "high", "scope", "words", "written")])
# Whether one of members[low:high] must be near, or none may.
TEST = np.dtype([(name, "i8") for name in ("low", "high", "wanted")])


@dataclass(frozen=True)
class Conditions(Struct):
    """A context is an entry that a condition names. Contexts are numbered from 1."""

    records: Records  # record 0 is no condition
    tests: Records
    members: Int64s  # contexts
    longest: int  # the most tokens in a context
    written: Bytes  # the tokens of the entries that have conditions
    written_bounds: Int64s


class ConditionTable:
    """From a frame of entries that may have the columns of `conditions.stated`."""

    def __init__(self, rows: pl.DataFrame) -> None:
        self.numbers = np.zeros(len(rows), np.int32)
        """By entry, its place in the records."""
        self.terms: list[str] = []
        """The members of the tests, as they are written."""
        self._tests: list[tuple[int, int, bool]] = []
        self._records = [(0, 0, 0, 0, UNCASED)]
        self._written = to_arrow([])
        if MATCH_CASE in rows.columns:
            self._read(rows)

    def _read(self, rows: pl.DataFrame) -> None:
        chosen = rows.with_row_index("place").filter(pl.col(MATCH_CASE) | pl.col(WITHIN).is_not_null())
        self._written, first_tokens = written_tokens(chosen["term"])
        cells = chosen.select(MATCH_CASE, ONLY_NEAR, NOT_NEAR, WITHIN).iter_rows()
        tests_of: dict[tuple[str | None, str | None], tuple[int, int]] = {}
        for first_token, (is_cased, only_near, not_near, within) in zip(first_tokens.tolist(), cells, strict=True):
            if (only_near, not_near) not in tests_of:
                tests_of[only_near, not_near] = self._add_tests(only_near, not_near)
            scope = _NAMED_SCOPES.get(within, IN_WORDS)
            words = int(within) if within and scope == IN_WORDS else 0
            self._records.append((*tests_of[only_near, not_near], scope, words, first_token if is_cased else UNCASED))
        self.numbers[chosen["place"].to_numpy()] = np.arange(1, len(self._records))

    def _add_tests(self, only_near: str | None, not_near: str | None) -> tuple[int, int]:
        low = len(self._tests)
        for cell, wanted in ((only_near, True), (not_near, False)):
            for group in groups(cell):
                self._tests.append((len(self.terms), len(self.terms) + len(group), wanted))
                self.terms += group
        return low, len(self._tests)

    def compiled(self, contexts: Integers, sizes: Integers) -> Conditions:
        """Given the context and the number of tokens of each of `terms`."""
        (data, offsets), _ = buffers(self._written)
        return Conditions(
            records=np.array(self._records, CONDITION),
            tests=np.array(self._tests, TEST),
            members=contexts.astype(np.int64),
            longest=int(sizes.max(initial=0)),
            written=data.copy(),
            written_bounds=offsets.copy(),
        )
