"""Compile entries and cues into the arrays that the search kernel reads."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from seedlex.errors import InputError, LimitError, warn
from seedlex.language import Cues
from seedlex.lexicon import conditions
from seedlex.matching.condition_table import Conditions, ConditionTable
from seedlex.matching.cue_table import (
    BEARING_ON_NEGATION,
    CONTRAST,
    IN_ENTRY,
    INTENSIFIER,
    MARKER,
    ONLY_IN_HINTS,
    CueTable,
    cue_table,
    merged_cues,
)
from seedlex.matching.forms import Forms, index_forms
from seedlex.runtime.arrays import Flags, Int64s, Integers, Records
from seedlex.runtime.kernels import helper
from seedlex.runtime.structs import Struct
from seedlex.text.terms import Terms, encode_terms
from seedlex.text.tokeniser import has_dotless_i
from seedlex.text.trie import build_trie
from seedlex.text.wildcards import Wildcards, count_wildcards, index_wildcards
from seedlex.text.wordtable import WordTable

LONGEST_PHRASE = 100
"""In tokens."""

OVERLAPS = ("longest", "per-category", "all")
LONGEST = OVERLAPS.index("longest")
PER_CATEGORY = OVERLAPS.index("per-category")
ALL = OVERLAPS.index("all")

# A symbol is a distinct word or wildcard word of the entries. `first` is the node that it leads to from the root.
SYMBOL = np.dtype([("first", "u4"), ("ends", "i2"), ("places", "i2"), ("roles", "i8")])
# Where a symbol stands in entries and cues.
ALONE = 2  # as an entry, or as a cue that bears on negation
FIRST = 4  # in a phrase
SECOND = 8
LONE_MODIFIER = 64  # alone, as a cue that only changes factors
LONE_INTENSIFIER = 128  # alone, as a cue that only changes the factor of a match that directly follows
OPENS_CONTEXT = 256  # first in an entry that a condition names
# A node's entries are entries[low:high], and `cue` is its place in `cues`.
# Of two nodes that fit one span, the one with the higher rank is more specific.
# Its `context` is 0 unless a condition names it.
NODE = np.dtype(
    [("low", "u4"), ("high", "u4"), ("rank", "i4"), ("cue", "u4"), ("context", "u4"), ("goes_on", "i1")], align=True
)
# The edges by which a node `goes_on`.
LOOSE = 1
TIGHT = 2  # the next token must touch this one
LITERAL = 1 << 28  # in the rank of an entry without wildcards
_PER_CHARACTER = 1 << 12  # in a rank; below it is room to count an entry's stars
# `row` counts the frame that was compiled. `sign` is 0 outside dimensions. A category of -1 means all.
# `condition` is a place in the conditions' records, and `id` is equal for entries with one id.
ENTRY = np.dtype(
    [
        ("row", "i4"),
        ("category", "i4"),
        ("condition", "i4"),
        ("id", "i4"),
        ("sign", "i1"),
        *[(name, "?") for name in ("rejected", "hint", "emoticon", "negative_form")],
    ]
)


@dataclass(frozen=True)
class Rules(Struct):
    overlap: int
    categories: int
    flags_foreign: bool
    looks_in_addresses: bool
    unspaced: bool
    reach: int
    reach_back: int
    clause_reach: int
    wish_reach: int
    wished: float
    negated_positive: float
    negated_negative: float
    before_contrast: float
    after_contrast: float


@dataclass(frozen=True)
class Automaton(Struct):
    words: WordTable
    wildcards: Wildcards
    forms: Forms
    symbols: Records
    edges: Records  # labelled with twice a symbol, plus 1 if its token must touch the one before
    pairs: Flags  # at `pair_slot`: whether a phrase may begin with these two symbols
    nodes: Records
    entries: Records
    cues: Records
    conditions: Conditions
    rules: Rules
    dotless_i: bool


@helper
def pair_slot(first: Any, second: Any, slots: int) -> Any:
    return (first * np.int64(40_503) + second * np.int64(97)) & (slots - 1)


def _specificity(terms: Terms, stars: Integers) -> Int64s:
    """An entry without wildcards beats any with; then more literal characters win, then fewer stars."""

    def per_term(per_token: Integers) -> Int64s:
        return np.diff(np.concatenate([[0], per_token.cumsum()])[terms.bounds])

    literals = per_term((np.diff(terms.table.offsets) - 1 - stars)[terms.ids] + terms.tight)
    wild = per_term(stars[terms.ids])
    return np.where(wild == 0, LITERAL, 0) + literals * _PER_CHARACTER + (_PER_CHARACTER - 1 - wild)


def _ranks(terms: pl.Series, specificity: Int64s) -> Int64s:
    """Spelling settles ties between wildcards, so the order of a file never matters."""
    ranks = specificity.copy()
    wild = np.flatnonzero(specificity < LITERAL)
    tied = pl.DataFrame({"specificity": specificity[wild], "term": terms.gather(wild).str.to_lowercase()})
    order = tied.select(pl.arg_sort_by("specificity", "term", descending=[False, True])).to_series()
    ranks[wild[order]] = np.arange(len(wild))
    return ranks


def _entries(rows: pl.DataFrame, leaves: Int64s, numbers: Integers, cues: Cues) -> tuple[Records, Int64s]:
    """Records by node and category, rejections first, and each one's node. `numbers` are those of their conditions.

    Of duplicates, the first stays. Entries of one id stand together.
    """
    category, rejected = rows["category_id"].to_numpy(), rows["rejected"].to_numpy()
    key = leaves << 32 | ~rejected << np.int64(31) | category + 1
    ids = np.zeros(len(rows), np.int64)
    if conditions.ID in rows.columns:
        places = pl.DataFrame({"key": key, "id": rows[conditions.ID]}).with_row_index("place")
        ids = places.select(pl.col("place").first().over("key", "id")).to_series().to_numpy()
    order = np.lexsort((numbers, ids, key))
    is_new = (np.diff(key[order], prepend=-1) != 0) | (np.diff(ids[order], prepend=-1) != 0) | (numbers[order] != 0)
    order = order[is_new & (leaves[order] != 0)]
    entries = np.zeros(len(order), ENTRY)
    entries["row"], entries["category"], entries["rejected"] = order, category[order], rejected[order]
    entries["condition"], entries["id"] = numbers[order], ids[order]
    entries["sign"], entries["hint"] = rows["sign"].to_numpy()[order], rows["hint"].to_numpy()[order]
    entries["emoticon"] = ~rows["term"].str.contains(r"\p{L}[\p{L}\p{M}]|\p{Lo}|^\p{L}+\*?$").to_numpy()[order]
    if endings := [phrase.text.strip("*") for phrase in cues.phrases("negated_forms")]:
        entries["negative_form"] = rows["term"].str.to_lowercase().str.contains_any(endings).to_numpy()[order]
    return entries, leaves[order]


def _word_symbols(terms: Terms, table: CueTable) -> tuple[Integers, Flags]:
    """By row of the cue table, whose terms come last: its first symbol, and whether that is its only one."""
    bounds = terms.bounds[-len(table.terms) - 1 :]
    is_single = np.diff(bounds) == 1
    for row in np.flatnonzero(~is_single & (table.ends != 0)):
        raise InputError(f"In the cues, a break is one word or mark, and {table.terms[row]!r} is not.")
    return terms.ids[bounds[:-1]], is_single


def _rules(
    overlap: str, categories: int, cues: Cues, language: str | None, *, flags_foreign: bool, looks_in_addresses: bool
) -> Rules:
    return Rules(
        overlap=OVERLAPS.index(overlap),
        categories=categories,
        flags_foreign=flags_foreign,
        looks_in_addresses=looks_in_addresses,
        unspaced=language in ("zh", "ja"),
        reach=int(cues.reach),
        reach_back=int(cues.reach_back),
        clause_reach=int(cues.clause_reach),
        wish_reach=int(cues.wish_reach),
        wished=float(cues.wished),
        negated_positive=float(cues.negated_positive),
        negated_negative=float(cues.negated_negative),
        before_contrast=float(cues.before_contrast),
        after_contrast=float(cues.after_contrast),
    )


def compile_automaton(
    rows: pl.DataFrame,
    categories: int,
    overlap: str,
    cues: Cues,
    language: str | None = None,
    *,
    flags_foreign: bool = False,
    looks_in_addresses: bool = False,
) -> Automaton:
    """From a frame of `term, category_id, sign, rejected`, and perhaps `hint`, `id` and conditions. Hints come last.

    With `flags_foreign`, texts that may be foreign are flagged.
    """
    rows = rows if "hint" in rows.columns else rows.with_columns(hint=False)
    if overlap not in OVERLAPS:
        raise InputError(f"The overlap rule {overlap!r} is unknown. Choose from: {', '.join(OVERLAPS)}.")
    table = cue_table(cues, language if flags_foreign else None)
    condition_table = ConditionTable(rows)
    contexts = slice(len(rows), len(rows) + len(condition_table.terms))
    spelled = pl.concat([rows["term"], pl.Series([*condition_table.terms, *table.terms])])
    terms = encode_terms(spelled, language=language)
    sizes = np.diff(terms.bounds)
    if sizes.max(initial=0) > LONGEST_PHRASE:
        longest = spelled[int(sizes.argmax())]
        raise LimitError(f"The entry {longest[:40]!r}… has {sizes.max()} tokens, and the limit is {LONGEST_PHRASE}.")
    if len(blank := np.flatnonzero(sizes == 0)):
        warn("These entries have no visible character and never match:", [ascii(term) for term in spelled[blank]])

    words = terms.table
    stars = count_wildcards(words)
    edges, leaves, node_count = build_trie(terms.ids * 2 + terms.tight, terms.bounds)
    used = edges[edges["child"] != 0]
    parents, labels, children = used["parent"], used["label"], used["child"]

    nodes = np.zeros(node_count, NODE)
    entries, entry_nodes = _entries(rows, leaves[: len(rows)], condition_table.numbers, cues)
    counts = np.bincount(entry_nodes, minlength=node_count)
    nodes["high"] = counts.cumsum()
    nodes["low"] = nodes["high"] - counts
    nodes["rank"][leaves] = _ranks(spelled, _specificity(terms, stars))
    nodes["goes_on"][parents[labels % 2 == 0]] = LOOSE
    nodes["goes_on"][parents[labels % 2 == 1]] |= TIGHT
    named = np.unique(leaves[contexts][sizes[contexts] > 0])
    nodes["context"][named] = np.arange(1, len(named) + 1)
    cue_nodes, cue_records = merged_cues(table, leaves[contexts.stop :])
    nodes["cue"][cue_nodes] = np.arange(1, len(cue_records))

    symbols = np.zeros(len(stars), SYMBOL)
    from_root = parents == 0
    symbols["first"][labels[from_root] // 2] = children[from_root]
    is_first = np.zeros(node_count, bool)
    is_first[children[from_root]] = True
    word_symbols, is_single = _word_symbols(terms, table)
    np.maximum.at(symbols["ends"], word_symbols, table.ends.astype(np.int16))
    kinds = (cue_records["kinds"] | cue_records["gapped_kinds"])[nodes["cue"][children]]
    # A contrast that is a break ends a negation without being read as a cue.
    negation_kinds = np.where(symbols["ends"][labels // 2] > 0, BEARING_ON_NEGATION & ~CONTRAST, BEARING_ON_NEGATION)
    places = {
        ALONE: from_root & ((counts[children] > 0) | (kinds & negation_kinds != 0)),
        LONE_MODIFIER: from_root & (kinds & ~INTENSIFIER != 0),
        LONE_INTENSIFIER: from_root & (kinds == INTENSIFIER),
        FIRST: from_root & (nodes["goes_on"][children] != 0),
        SECOND: is_first[parents],
    }
    for place, chosen in places.items():
        symbols["places"][labels[chosen] // 2] |= place
    symbols["places"][terms.ids[terms.bounds[contexts][sizes[contexts] > 0]]] |= OPENS_CONTEXT
    phrases = terms.bounds[:-1][sizes > 1]
    pairs = np.zeros(1 << (16 * len(phrases)).bit_length(), bool)
    pairs[pair_slot(terms.ids[phrases], terms.ids[phrases + 1], len(pairs))] = True
    roles = symbols["roles"]
    np.bitwise_or.at(roles, word_symbols[is_single], table.roles[is_single])
    roles[terms.ids[: terms.bounds[contexts.stop]]] |= IN_ENTRY
    hints = slice(terms.bounds[len(rows) - int(rows["hint"].sum())], terms.bounds[len(rows)])
    roles[terms.ids[hints]] |= ONLY_IN_HINTS
    roles[np.delete(terms.ids, hints)] &= ~ONLY_IN_HINTS

    return Automaton(
        words=words,
        wildcards=index_wildcards(words, stars),
        forms=index_forms({}),
        symbols=symbols,
        edges=edges,
        pairs=pairs,
        nodes=nodes,
        entries=entries,
        cues=cue_records,
        conditions=condition_table.compiled(nodes["context"][leaves[contexts]], sizes[contexts]),
        rules=_rules(
            overlap,
            categories,
            cues,
            language,
            flags_foreign=bool((roles & MARKER).any()),
            looks_in_addresses=looks_in_addresses,
        ),
        dotless_i=has_dotless_i(language),
    )
