"""Run the search kernel: lend it a workspace, and a larger one if that fills up."""

from collections.abc import Callable
from typing import TypeVar

import numpy as np
import polars as pl
import pyarrow as pa

from seedlex.matching.automaton import Automaton, compile_automaton
from seedlex.matching.cues import Cues
from seedlex.matching.search import NO_ROOM, search
from seedlex.matching.workspace import HIT, Workspace, new_workspace
from seedlex.text.batches import Buffers, buffers, check_size, read_only, without_surrogates
from seedlex.text.unicode import Array

Result = TypeVar("Result")

Found = tuple[int, int, int, bool, bool]
_FOUND = HIT[["start", "end", "row", "negated", "variant"]]

_USUAL_TEXT = 1 << 16
_USUAL_ROOM = 1 << 18


def as_found(hits: Array) -> list[Found]:
    found: list[Found] = hits.view(_FOUND).tolist()
    return found


class Engine:
    """Safe across threads: each call takes a workspace of its own from the idle ones."""

    def __init__(self, automaton: Automaton) -> None:
        self._automaton = automaton
        self._idle: list[Workspace] = []

    def __reduce__(self) -> tuple[type["Engine"], tuple[Automaton]]:
        return Engine, (self._automaton,)

    @classmethod
    def for_terms(cls, terms: list[str]) -> "Engine":
        """An engine that only tells where bare terms occur."""
        rows = pl.DataFrame({"term": terms}, {"term": pl.String})
        rows = rows.with_columns(category_id=0, sign=0, rejected=False)
        return cls(compile_automaton(rows, 1, "longest", Cues()))

    def _search(
        self, texts: Buffers, longest: int, tallies: Array, clauses: bool, take: Callable[[Array], Result]
    ) -> Result:
        try:
            work = self._idle.pop()
        except IndexError:
            work = new_workspace(self._automaton, max(longest, _USUAL_TEXT), _USUAL_ROOM)
        if work.scanner.longest_text < longest:
            work = new_workspace(self._automaton, max(longest, 2 * work.scanner.longest_text), len(work.hits))
        while (count := search(self._automaton, work, texts, tallies, clauses)) == NO_ROOM:
            work = new_workspace(self._automaton, work.scanner.longest_text, 4 * len(work.hits))
        result = take(work.hits[:count])
        self._idle.append(work)
        return result

    def search_batch(self, texts: pa.LargeStringArray, *, clauses: bool = False) -> tuple[Array, Array]:
        """The hits, and for each text the number of its words and of those that the hits cover."""
        tallies = np.empty((len(texts), 2), np.int64)
        return self._search(*buffers(texts), tallies, clauses, np.copy), tallies

    def search_text(self, text: str, take: Callable[[Array], list[Found]] = as_found) -> list[Found]:
        try:
            data = text.encode()
        except UnicodeEncodeError:
            data = without_surrogates(text).encode()
        check_size(len(data))
        texts = Buffers(np.frombuffer(data, np.uint8), read_only(np.array((0, len(data)), np.int64)))
        return self._search(texts, len(data), np.empty((1, 2), np.int64), False, take)
