"""A language's cues as rows to compile: what each phrase does, and the roles that single words play around it."""

from typing import NamedTuple

import numpy as np

from seedlex.errors import InputError, LimitError
from seedlex.language import Cues
from seedlex.language.identification import marker_words
from seedlex.runtime.arrays import Int64s, Integers, Records

# What a cue does. One phrase may be of several kinds.
NEGATOR = 1
CLOSE_NEGATOR = 2
TRAILING_NEGATOR = 4
NEGATED_FORM = 8
WISH = 16
SHORTFALL = 32
SUPPOSITION = 64
IDIOM = 128
CONTRAST = 256
INTENSIFIER = 512
CLAUSE_NEGATOR = 1024
NEGATING_SUFFIX = 2048
NEGATING = NEGATOR | CLOSE_NEGATOR | CLAUSE_NEGATOR | TRAILING_NEGATOR | NEGATING_SUFFIX | NEGATED_FORM
UNREAL = WISH | SHORTFALL | SUPPOSITION
BEARING_ON_NEGATION = NEGATING | IDIOM | CONTRAST
_KINDS = {
    "negators": NEGATOR,
    "close_negators": CLOSE_NEGATOR,
    "clause_negators": CLAUSE_NEGATOR,
    "trailing_negators": TRAILING_NEGATOR,
    "negating_suffixes": NEGATING_SUFFIX,
    "negated_forms": NEGATED_FORM,
    "wishes": WISH,
    "shortfalls": SHORTFALL,
    "suppositions": SUPPOSITION,
    "idioms": IDIOM,
    "contrasts": CONTRAST,
}

# The breaks that a word or mark makes, from the weakest.
NEGATION_END = 1
CLAUSE_END = 2
SENTENCE_END = 3

# The roles of single words.
MARKER = 1
FUNCTION_WORD = 2
FILLER = 4
OPENS_OBJECT = 8
CLAUSE_WORD = 16
DEFINITE = 32
COORDINATOR = 64
ALTERNATIVE = 128
COMMA = 256
FOREIGN_MARKER = 512
IN_ENTRY = 1024
ONLY_IN_HINTS = 2048
OPENS_ASIDE = 4096
BRACKET = 8192
_ROLES = {
    "function": FUNCTION_WORD,
    "fillers": FILLER,
    "open_objects": OPENS_OBJECT,
    "clause": CLAUSE_WORD,
    "definite": DEFINITE,
    "coordinators": COORDINATOR,
    "alternatives": ALTERNATIVE,
    "asides": OPENS_ASIDE,
}
_COMMAS = ",，、،"
_BRACKETS = "()-–—"
_FIRST_CLOSER = 16384  # each set of words that can close a gap is a further role
_MOST_CLOSER_SETS = 49  # roles are the bits of one integer

# A phrase is of its `gapped_kinds` where a word with a role among its `closers` follows, and else of its `kinds`.
CUE = np.dtype([("kinds", "i4"), ("gapped_kinds", "i4"), ("closers", "i8"), ("factor", "f8")])


class CueRow(NamedTuple):
    term: str
    kinds: int = 0
    gapped_kinds: int = 0
    closers: int = 0
    factor: float = 1.0
    ends: int = 0
    roles: int = 0


class CueTable(NamedTuple):
    """A column for each field of `CueRow`."""

    terms: list[str]
    cues: Records
    ends: Int64s
    roles: Int64s


def _phrase_rows(cues: Cues) -> list[CueRow]:
    rows = []
    closer_roles: dict[tuple[str, ...], int] = {}
    gapped_kinds: dict[str, int] = {}
    for key, kind in _KINDS.items():
        for text, closers in cues.phrases(key):
            if not closers:
                rows.append(CueRow(text, kind))
                continue
            if gapped_kinds.setdefault(text, kind) != kind:
                raise InputError(f"In the cues, {text!r} opens a gap in {key} and in another list. Keep it in one.")
            role = closer_roles.setdefault(closers, _FIRST_CLOSER << len(closer_roles))
            rows.append(CueRow(text, gapped_kinds=kind, closers=role))
    if len(closer_roles) > _MOST_CLOSER_SETS:
        raise LimitError(f"The cues close their gaps in {len(closer_roles)} ways; the limit is {_MOST_CLOSER_SETS}.")
    rows += [CueRow(phrase.text, SUPPOSITION) for phrase in cues.listed_phrases("hearsay")]
    rows += [CueRow(text, INTENSIFIER, factor=factor) for text, factor in cues.intensities().items()]
    return rows + [CueRow(word, roles=role) for closers, role in closer_roles.items() for word in closers]


def cue_table(cues: Cues, language: str | None) -> CueTable:
    breaks = {NEGATION_END: cues.negation_ends, CLAUSE_END: cues.clause_ends, SENTENCE_END: cues.sentence_ends}
    rows = _phrase_rows(cues)
    rows += [CueRow(word, ends=level) for level, words in breaks.items() for word in words]
    rows += [CueRow(word, roles=role) for name, role in _ROLES.items() for word in cues.word_list(name)]
    rows += [CueRow(comma, roles=COMMA) for comma in _COMMAS]
    rows += [CueRow(mark, roles=BRACKET) for mark in _BRACKETS]
    if language in marker_words():
        for code, words in marker_words().items():
            rows += [CueRow(word, roles=MARKER if code == language else FOREIGN_MARKER) for word in sorted(words)]
    columns = dict(zip(CueRow._fields, zip(*rows, strict=True), strict=True))
    records = np.zeros(len(rows), CUE)
    for name in CUE.names or ():
        records[name] = columns[name]
    return CueTable(list(columns["term"]), records, np.array(columns["ends"]), np.array(columns["roles"]))


def merged_cues(table: CueTable, leaves: Integers) -> tuple[Integers, Records]:
    """The trie's nodes at which cues end, and for each all that its phrase does. Record 0 is no cue."""
    chosen = np.flatnonzero(table.cues["kinds"] | table.cues["gapped_kinds"])
    nodes, numbers = np.unique(leaves[chosen], return_inverse=True)
    listed, merged = table.cues[chosen], np.zeros(len(nodes) + 1, CUE)
    for name in ("kinds", "gapped_kinds", "closers"):
        np.bitwise_or.at(merged[name], numbers + 1, listed[name])
    merged["factor"][numbers + 1] = listed["factor"]  # intensifiers are listed last, so theirs stay
    return nodes, merged
