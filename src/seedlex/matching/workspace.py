"""The memory that one thread searches in, and what it knows about each token of the text at hand."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from seedlex.matching.automaton import ALONE, FIRST, LONE_INTENSIFIER, LONE_MODIFIER, SECOND, Automaton, pair_slot
from seedlex.matching.cue_table import CLAUSE_END, ONLY_IN_HINTS, SENTENCE_END
from seedlex.matching.forms import MOST_LEMMAS, lemma_symbols
from seedlex.runtime.arrays import Bytes, Int32s, Int64s, Records
from seedlex.runtime.bits import count_bits, equal_to, flagged, lowest_bit
from seedlex.runtime.kernels import helper, routine
from seedlex.runtime.structs import Struct
from seedlex.text import breaks
from seedlex.text.tokeniser import (
    Scanner,
    append_positions,
    fold_token,
    forget,
    in_address,
    is_later_piece,
    is_word,
    names_address,
    new_scanner,
    recall,
    remember,
)
from seedlex.text.wildcards import fitting
from seedlex.text.wordtable import find_slot

HIT = np.dtype(
    [
        *[(name, "i4") for name in ("start", "end", "row")],
        *[(name, "?") for name in ("negated", "variant", "polar", "wished", "unreal", "doubted")],
        *[("sign", "i1"), ("emoticon", "?"), ("negative_form", "?")],  # of the entry, for the cues
        *[("counted", "?"), ("displaced", "?")],
        *[(name, "i4") for name in ("doc", "first_byte", "last_byte", "token", "end_token")],
        *[(name, "i4") for name in ("segment", "clause", "sentence")],  # how many breaks of each strength precede it
        ("factor", "f8"),
    ],
    align=True,
)
"""A match. `row` is its entry, and `factor` is what cues multiply its weight by. Bytes count from its text's start.

It is `wished` in a wish or shortfall, and `unreal` there or in a supposition. Neither makes it `negated`.
It is `doubted` if its text may be in another language than the cues.
Where entries include hints, it is `counted` if it is a match without them, and `displaced` if it is one only then.
A displaced hit follows the others of its text, and neither cues nor dimensions take it into account.
"""

# A cue in a text. `hits_before` counts the hits that begin no later, and `closer` is the token that closes its gap.
FOUND_CUE = np.dtype(
    [*[(name, "i4") for name in ("token", "end_token", "kinds", "hits_before", "closer")], ("factor", "f8")], align=True
)

# A token's traits are one integer. Bits such as ALONE and FIRST tell its symbols' places in entries and cues.
IS_WORD = 1
_ENDS_SHIFT = 4  # two bits for the break that it makes
_ENDS_MASK = 0b11 << _ENDS_SHIFT
_LEMMAS_SHIFT = 8  # two bits for how many of its symbols, the last ones, are its lemmas
POOL_SHIFT = 10  # where its symbols start in the pool
_UNKNOWN = 0xFF  # the low byte of -1

# Places in `counters`.
POOL_USED = 0
CLOCK = 1  # never runs back, so that marks left by earlier texts need no clearing


@dataclass(frozen=True)
class Workspace(Struct):
    scanner: Scanner
    traits: Int64s  # by token
    flags: Bytes  # the low byte of each token's traits
    openers: Int32s  # the tokens at which an entry or a cue may begin
    pool: Int32s  # lists of the symbols that fit a token, each led by its length
    visited: Int64s  # by node of the wildcard trie
    paths: Int32s  # rows of a node, the token after it and whether a lemma led there; open ones stand at the top
    lanes: Int64s  # by category: when it is free and who took it, without hints and with them, and when it was rejected
    counters: Int64s
    hits: Records
    displaced: Records  # of the text at hand
    cues: Records


def new_workspace(automaton: Automaton, longest_text: int, room: int) -> Workspace:
    """A workspace for `room` hits and as many pooled symbols. Pages that are never touched cost nothing."""
    scanner = new_scanner(longest_text, dotless_i=automaton.dotless_i)
    return Workspace(
        scanner,
        np.empty(len(scanner.text), np.int64),
        np.empty(len(scanner.text), np.uint8),
        np.empty(len(scanner.text), np.int32),
        np.zeros(room + 2 * len(automaton.wildcards.symbols), np.int32),
        np.zeros(len(automaton.wildcards.bounds), np.int64),
        np.empty((len(automaton.nodes) + 1, 3), np.int32),
        np.zeros((automaton.rules.categories + 1, 5), np.int64),
        np.ones(2, np.int64),
        np.empty(room, HIT),
        np.empty(room, HIT),
        np.empty(room, FOUND_CUE),
    )


@helper
def tick(work: Workspace, steps: int) -> Any:
    """Reserve some moments of the clock and return the first."""
    work.counters[CLOCK] += steps
    return work.counters[CLOCK] - steps


@routine
def _look_up(automaton: Automaton, work: Workspace, token: int) -> Any:
    """Work out a token's traits, or return -1 if the pool is full."""
    start = work.counters[POOL_USED]
    if start + len(automaton.wildcards.symbols) + MOST_LEMMAS + 2 > len(work.pool):
        return -1
    length = fold_token(work.scanner, token)
    word, symbols = work.scanner.folded[:length], work.pool[start + 1 :]
    symbols[0] = automaton.words.slots[find_slot(automaton.words, word, length)] - 1
    count, traits = int(symbols[0] >= 0), int(is_word(word[0]))
    if traits and len(automaton.wildcards.symbols):
        count += fitting(automaton.wildcards, automaton.words, word, work.visited, tick(work, 1), symbols[count:])
    ends = 0
    for symbol in symbols[:count]:
        ends = max(ends, automaton.symbols[symbol]["ends"])
    lemmas = lemma_symbols(automaton.forms, word, symbols[count:])
    count, traits = count + lemmas, traits | lemmas << _LEMMAS_SHIFT
    for symbol in symbols[:count]:
        traits |= automaton.symbols[symbol]["places"]
    if count:
        work.pool[start] = count
        work.counters[POOL_USED] += count + 1
        traits |= start << POOL_SHIFT
    traits |= ends << _ENDS_SHIFT
    remember(work.scanner, token, traits)
    return traits


@helper
def _phrase_starts(work: Workspace, block: int) -> Any:
    return flagged(work.flags, block, FIRST) & flagged(work.flags, block + 1, SECOND)


@helper
def _sift(automaton: Automaton, work: Workspace, tokens: int) -> None:
    """Rule out most false starts of phrases by their first two tokens, without the branches of a walk in the trie."""
    pool, starts = work.pool, 0
    for block in range(0, tokens, 64):
        starts = append_positions(work.openers, starts, block, _phrase_starts(work, block))
    for token in work.openers[:starts]:
        own, following = work.traits[token] >> POOL_SHIFT, work.traits[token + 1] >> POOL_SHIFT
        slot = pair_slot(pool[own + 1], pool[following + 1], len(automaton.pairs))
        possible = automaton.pairs[slot] | (pool[own] > 1) | (pool[following] > 1)
        work.flags[token] &= 0xFF if possible else ~FIRST


@helper
def _traits(automaton: Automaton, work: Workspace, token: int) -> Any:
    traits = recall(work.scanner, token)
    return traits if traits >= 0 else _look_up(automaton, work, token)


@helper
def _fill_traits(automaton: Automaton, work: Workspace, tokens: int) -> bool:
    """First all that the memo knows, so that its reads overlap. Returns whether the pool had room for the rest."""
    for token in range(tokens):
        work.traits[token] = work.flags[token] = recall(work.scanner, token)
    for block in range(0, tokens, 64):
        pending = equal_to(work.flags, block, _UNKNOWN)
        while pending and block + lowest_bit(pending) < tokens:
            token = block + lowest_bit(pending)
            pending &= pending - 1
            work.traits[token] = work.flags[token] = _traits(automaton, work, token)
            if work.traits[token] < 0:
                return False
    return True


@routine
def _fits_only_whole(automaton: Automaton, work: Workspace, whole: int, first: int, end: int) -> bool:
    """Whether the traits of a whole hashtag have a symbol that none of its words has. A hint's is none."""
    start = whole >> POOL_SHIFT
    for symbol in work.pool[start + 1 : start + 1 + work.pool[start]]:
        is_shared = False
        for piece in range(first, end):
            for place in pooled(work, piece):
                is_shared |= work.pool[place] == symbol
        if not is_shared and not automaton.symbols[symbol]["roles"] & ONLY_IN_HINTS:
            return True
    return False


@routine
def _read_web_text(automaton: Automaton, work: Workspace, tokens: int) -> int:
    """Unmake the words of addresses, and rejoin each hashtag that the lexicon has whole, so `#metoo` finds #MeToo.

    Returns the new number of tokens, or -1 if the pool is full.
    """
    scanner, kept, token = work.scanner, 0, 0
    while token < tokens:
        end = token + 1
        while end < tokens and is_later_piece(scanner, end) and not is_later_piece(scanner, token):
            end += 1
        traits, own_end, following = work.traits[token], scanner.ends[token], token + 1
        if in_address(scanner, token):
            traits &= ~(IS_WORD | ALONE | LONE_MODIFIER | LONE_INTENSIFIER | _ENDS_MASK)
        elif end > following:
            scanner.ends[token] = scanner.ends[end - 1]
            whole = _traits(automaton, work, token)
            if whole < 0:
                return -1
            if _fits_only_whole(automaton, work, whole, token, end):
                traits, own_end, following = whole, scanner.ends[token], end
        scanner.starts[kept], scanner.ends[kept] = scanner.starts[token], own_end
        work.traits[kept] = work.flags[kept] = traits
        kept, token = kept + 1, following
    return kept


@routine
def classify(
    automaton: Automaton, work: Workspace, tokens: int, is_web: bool, with_factors: bool
) -> tuple[int, int, int]:
    """Fill in traits and openers. Returns the number of tokens, of words, and of openers or -1 if the pool is full."""
    if work.counters[POOL_USED] > len(work.pool) // 2:
        work.counters[POOL_USED] = 1
        forget(work.scanner)
    if not _fill_traits(automaton, work, tokens):
        return 0, 0, -1
    words = openers = 0
    if is_web:
        parted, tokens = tokens, _read_web_text(automaton, work, tokens)
        if tokens < 0:
            return 0, 0, -1
        words = parted - tokens  # rejoined words still count, so that the count does not depend on the lexicon
    beyond = work.flags[tokens : tokens + 65]
    for token in range(65):
        beyond[token] = 0
    _sift(automaton, work, tokens)
    for block in range(0, tokens, 64):
        words += count_bits(flagged(work.flags, block, IS_WORD))
        opening = flagged(work.flags, block, ALONE) | _phrase_starts(work, block)
        if with_factors:
            may_precede_match = flagged(work.flags, block + 1, ALONE | FIRST)
            opening |= flagged(work.flags, block, LONE_MODIFIER)
            opening |= flagged(work.flags, block, LONE_INTENSIFIER) & may_precede_match
        openers = append_positions(work.openers, openers, block, opening)
    return tokens, words, openers


@helper
def pooled(work: Workspace, token: int) -> range:
    """The places in the pool of the symbols that fit a token."""
    start = work.traits[token] >> POOL_SHIFT
    return range(start + 1, start + 1 + work.pool[start])


@helper
def own_symbols(work: Workspace, token: int) -> range:
    """As `pooled`, but only the symbols that fit the token as it is written."""
    places = pooled(work, token)
    return range(places.start, places.stop - (work.traits[token] >> _LEMMAS_SHIFT & MOST_LEMMAS))


@helper
def may_match(work: Workspace, first: int, end: int) -> bool:
    """Whether an entry may match these tokens. In an address, only one that is a domain, URL or mention itself may."""
    if in_address(work.scanner, first) or in_address(work.scanner, end - 1):
        return names_address(work.scanner, first, end)
    return True


@helper
def _listed_break(work: Workspace, token: int) -> Any:
    """The break that the cues list a token under, or 0."""
    return (work.traits[token] & _ENDS_MASK) >> _ENDS_SHIFT


@routine
def _break_at_mark(work: Workspace, token: int) -> Any:
    scanner = work.scanner
    if breaks.line_break_before(scanner, token) >= breaks.NEW_LINE:
        return SENTENCE_END
    stop = breaks.stop_before(scanner, token)
    if stop != breaks.NO_STOP and _listed_break(work, stop) == SENTENCE_END:
        return SENTENCE_END
    ends = _listed_break(work, token - 1)
    if not ends or breaks.is_inner_mark(scanner, token - 1):
        return 0
    return min(ends, CLAUSE_END) if breaks.is_stop(scanner, token - 1) else ends


@helper
def break_before(work: Workspace, token: int) -> Any:
    """How strong a break lies between a token and the one before it: 0, or one of the three ends.

    The cues say which words and marks make breaks. `text.breaks` says where a stop or a line really ends a sentence.
    """
    if breaks.is_plain_gap(work.scanner, token):
        return _listed_break(work, token - 1)
    return _break_at_mark(work, token)
