"""Run the search kernel: lend it a workspace, and a larger one if that fills up."""

import struct
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from typing import Any, TypeVar

import numpy as np
import polars as pl
import pyarrow as pa

from seedlex.language import Cues
from seedlex.matching.automaton import Automaton, compile_automaton
from seedlex.matching.search import NO_ROOM, search
from seedlex.matching.workspace import HIT, Workspace, new_workspace
from seedlex.runtime.arrays import Bytes, Int64s, Records
from seedlex.tables.values import without_surrogates
from seedlex.text.arrow import buffers, check_size, read_only

Result = TypeVar("Result")
Found = tuple[int, int, int, bool, bool, bool]

_USUAL_TEXT = 1 << 16  # bytes
_USUAL_ROOM = 1 << 18  # hits
_UNREAD_TALLIES = np.empty((1, 2), np.int64)
_BYTE = np.dtype(np.uint8)


def _layout(*names: str) -> struct.Struct:
    """Of some fields of a hit. It unpacks a few hits in half the time that numpy takes."""
    layout = "="
    for name in names:
        kind, offset = HIT.fields[name][:2]  # type: ignore[index]
        layout += f"{offset - struct.calcsize(layout)}x{kind.char}"
    return struct.Struct(f"{layout}{HIT.itemsize - struct.calcsize(layout)}x")


_FOUND = _layout("start", "end", "row", "negated", "variant", "maybe_foreign")


def _copied(hits: Records) -> Records:
    """As bytes, since numpy copies records field by field."""
    return hits.view(np.uint8).copy().view(HIT)


def as_found(hits: Records) -> list[Found]:
    return [*_FOUND.iter_unpack(hits)]  # type: ignore[arg-type]


@lru_cache(maxsize=1024)
def _offsets_of_one(size: int) -> Int64s:
    check_size(size)
    return read_only(np.array((0, size), np.int64))


class Engine:
    """Safe across threads: each call takes a workspace of its own from the idle ones."""

    def __init__(self, automaton: Automaton) -> None:
        self._automaton = automaton
        self._idle: list[Workspace] = []

    def __reduce__(self) -> tuple[Any, ...]:
        return Engine, (self._automaton,)

    @classmethod
    def for_terms(cls, terms: list[str]) -> "Engine":
        """An engine that only tells where bare terms occur."""
        rows = pl.DataFrame({"term": terms}, {"term": pl.String})
        rows = rows.with_columns(category_id=0, sign=0, rejected=False)
        return cls(compile_automaton(rows, 1, "longest", Cues()))

    def _search(
        self,
        data: Bytes,
        offsets: Int64s,
        longest: int,
        tallies: Int64s,
        clauses: bool,
        factors: bool,
        take: Callable[[Records], Result],
    ) -> Result:
        try:
            work = self._idle.pop()
        except IndexError:
            work = new_workspace(self._automaton, max(longest, _USUAL_TEXT), _USUAL_ROOM)
        if work.automaton is not self._automaton:  # it has learned more forms
            work = replace(work, automaton=self._automaton)
        if work.scanner.longest_text < longest:
            work = new_workspace(self._automaton, max(longest, 2 * work.scanner.longest_text), len(work.hits))
        while (count := search(work, data, offsets, tallies, clauses, factors)) == NO_ROOM:
            work = new_workspace(self._automaton, work.scanner.longest_text, 4 * len(work.hits))
        result = take(work.hits[:count])
        self._idle.append(work)
        return result

    def search_batch(
        self, texts: pa.LargeStringArray, *, clauses: bool = False, factors: bool = True
    ) -> tuple[Records, Int64s]:
        """The hits, and for each text the number of its words and of those that the hits cover.

        Without `factors`, cues set only `negated`, which is faster. With `clauses`, hits get the numbers of theirs.
        """
        (data, offsets), longest = buffers(texts)
        tallies = np.empty((len(texts), 2), np.int64)
        return self._search(data, offsets, longest, tallies, clauses, factors, _copied), tallies

    def search_text(self, text: str, take: Callable[[Records], list[Found]] = as_found) -> list[Found]:
        try:
            data = text.encode()
        except UnicodeEncodeError:
            data = without_surrogates(text).encode()
        size = len(data)
        return self._search(
            np.frombuffer(data, _BYTE), _offsets_of_one(size), size, _UNREAD_TALLIES, False, False, take
        )
