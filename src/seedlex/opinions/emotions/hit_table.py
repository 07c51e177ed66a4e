"""The appraising words of a batch of texts, and ways to look at what stands around each."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from seedlex.opinions.emotions.rules import TYPES
from seedlex.opinions.emotions.terms import APPRAISING, CONDUCTS, EVENTS, Mark, Role
from seedlex.runtime.arrays import Flags, Int64s, Integers, Records
from seedlex.text.arrow import buffers
from seedlex.text.excerpts import DOC_SHIFT

Column = NDArray[Any]  # of the table of terms, which has flags and numbers

NONE = -1  # in place of a hit
REACH = 50  # tokens; no search goes further, even in a text without punctuation


def _numbered(is_new: Flags) -> Int64s:
    """Number the runs that begin where a flag is set. A last entry, for NONE, is in no run."""
    return np.append(is_new.cumsum(), NONE)


def _changes(values: Integers) -> Flags:
    return np.asarray(np.diff(values, prepend=NONE) != 0)


def _among(values: Integers, wanted: Sequence[int]) -> Flags:
    """For a few wanted values, this is much faster than `np.isin`."""
    return np.asarray(np.logical_or.reduce([values == value for value in map(int, wanted)]))


class NearbyValences(NamedTuple):
    alike: Flags
    opposite: Flags


class HitTable:
    """A batch's hits, of the lexicon and of the grammar. `words` are the places of those that appraise or name.

    Arrays with plural names, such as `roles`, have a value for each hit and a last one for NONE, which a search gives
    if it finds nothing. Those with singular names, and most methods, have a value for each word.
    """

    def __init__(
        self, texts: pa.LargeStringArray, hits: Records, terms: Mapping[str, Column], *, has_grammar: bool
    ) -> None:
        self.hits, self.has_grammar, self._terms = hits, has_grammar, terms
        (self.data, self._offsets), _ = buffers(texts)
        rows, doc = hits["row"].astype(np.int64), hits["doc"].astype(np.int64)
        self.roles, self.signs, self._marks = (
            np.append(terms[name][rows], np.int8(0)) for name in ("role", "sign", "marks")
        )
        self._starts, self._ends = (np.append((doc << DOC_SHIFT) + hits[name], NONE) for name in ("token", "end_token"))
        self.persons = self.marked(Mark.OTHER) | (self.roles == Role.LIKING)  # other than the writer

        new_text = _changes(doc)
        new_sentence = new_text | _changes(hits["sentence"])
        self.texts = _numbered(new_text)
        self.sentences = _numbered(new_sentence)
        self.statements = _numbered(new_sentence | self.marked(Mark.CONTRAST)[:-1])  # a sentence, parted at "but"
        self.clauses = _numbered(new_text | _changes(hits["clause"]))
        self.segments = _numbered(new_text | _changes(hits["segment"]))  # a clause, parted at "and"

        self.words = np.flatnonzero(_among(self.roles, APPRAISING))
        self._row, self._start = rows[self.words], self._starts[self.words]
        self.role, self.sign, self.factor = self.roles[self.words], self.signs[self.words], hits["factor"][self.words]
        self.is_name, self.is_quality = self.role == Role.NAME, self.role == Role.QUALITY
        self.is_event, self.is_conduct = _among(self.role, EVENTS), _among(self.role, CONDUCTS)
        self.is_outcome = self.is_event | self.is_quality
        self.is_deed: Flags = self.term("is_deed")
        self.is_firm: Flags = self.term("is_firm")  # sure enough to overrule other words
        is_granted = self.is_quality & self.near(self.before(self.marked(Mark.GIVEN), self.clauses), self.words, 0)
        self.is_fixed: Flags = is_granted | self.term("is_outburst")  # no word before it changes it
        self.is_negated: Flags = hits["negated"][self.words] & ~self.is_fixed
        self.is_past: Flags = self.around(self.marked(Mark.PAST), self.clauses) != NONE  # by its clause's auxiliary
        self.is_spared = self.is_event & (self.sign < 0) & self.is_negated & self.is_past  # "I wasn't hurt"
        self.is_wished: Flags = hits["wished"][self.words] & ~self.is_fixed
        self.is_unreal: Flags = hits["unreal"][self.words] & ~self.is_fixed

    def marked(self, marks: Mark) -> Flags:
        """For every hit, whether it has one of these marks."""
        return np.asarray(self._marks & int(marks) != 0)

    def has(self, places: Int64s, marks: Mark) -> Flags:
        return np.asarray(self._marks[places] & int(marks) != 0)

    def term(self, column: str) -> Column:
        """A column of each word's term."""
        return np.asarray(self._terms[column][self._row])

    def names(self, *types: str) -> Flags:
        """Whether each word names one of these types."""
        return _among(self.term("named"), [TYPES.index(name) for name in types])

    def _within(self, found: Int64s, unit: Int64s) -> Int64s:
        is_in_reach = abs(self._starts[found] - self._start) <= REACH
        return np.where(is_in_reach & (unit[found] == unit[self.words]), found, NONE)

    def before(self, wanted: Flags, unit: Int64s) -> Int64s:
        """The last wanted hit before each word in its unit, which is `clauses`, `sentences` or the like."""
        places = np.flatnonzero(wanted)
        passed = np.searchsorted(self._starts[places], self._start)
        return self._within(np.append(places, NONE)[passed - 1], unit)

    def after(self, wanted: Flags, unit: Int64s) -> Int64s:
        """The first wanted hit that begins later than each word in its unit."""
        places = np.flatnonzero(wanted)
        return self._within(np.append(places, NONE)[np.searchsorted(self._starts[places], self._start, "right")], unit)

    def around(self, wanted: Flags, unit: Int64s) -> Int64s:
        """A wanted hit in each word's unit, before it if there is one."""
        before = self.before(wanted, unit)
        return np.where(before != NONE, before, self.after(wanted, unit))

    def in_order(self, first: Int64s, second: Int64s) -> Flags:
        """Whether both hits exist, and the first begins no later."""
        return np.asarray((first != NONE) & (second != NONE) & (self._starts[first] <= self._starts[second]))

    def near(self, first: Int64s, second: Int64s, most: int) -> Flags:
        """Whether two hits are in order, with at most so many tokens between them."""
        return np.asarray(self.in_order(first, second) & (self._starts[second] - self._ends[first] <= most))

    def among_hits(self, chosen: Flags) -> Flags:
        """Flags of words as flags of all hits."""
        flags = np.zeros(len(self.roles), bool)
        flags[self.words[chosen]] = True
        return flags

    def shares(self, chosen: Flags, unit: Int64s) -> Flags:
        """Whether each word's unit holds one of the chosen words, which may be the word itself."""
        own = unit[self.words]
        holds = np.zeros(len(unit), bool)
        holds[own[chosen]] = True
        return np.asarray(holds[own])

    def valences_in(self, unit: Int64s, valence: Integers, chosen: Flags) -> NearbyValences:
        """Whether each word's unit holds a chosen word of its own valence, and one of the other."""
        good, bad = (self.shares(chosen & (valence == sign), unit) for sign in (1, -1))
        return NearbyValences(alike=np.where(valence > 0, good, bad), opposite=np.where(valence > 0, bad, good))

    def byte_span(self, places: Int64s) -> tuple[Int64s, Int64s]:
        """Where some hits begin and end in `data`."""
        text = self._offsets[self.hits["doc"][places]]
        return text + self.hits["first_byte"][places], text + self.hits["last_byte"][places]

    def _letter(self, at: Int64s, first: str, last: str) -> Flags:
        byte = self.data.take(at, mode="clip")
        return np.asarray((byte >= ord(first)) & (byte <= ord(last)))

    def look_like_names(self, places: Int64s) -> Flags:
        """Whether some hits are capitalised though they follow a word in lower case."""
        start, _ = self.byte_span(places)
        follows_word = (
            (self.hits["token"][places] > 0) & self._letter(start - 1, " ", " ") & self._letter(start - 2, "a", "z")
        )
        return follows_word & self.are_capitalised(places)

    def are_capitalised(self, places: Int64s) -> Flags:
        start, _ = self.byte_span(places)
        return self._letter(start, "A", "Z") & self._letter(start + 1, "a", "z")

    def close_phrase(self, places: Int64s) -> Flags:
        """Whether a punctuation mark or the text's end directly follows some hits."""
        _, end = self.byte_span(places)
        is_last = end == self._offsets[self.hits["doc"][places] + 1]
        return np.asarray(is_last | np.isin(self.data.take(end, mode="clip"), list(b".,;!\n")))
