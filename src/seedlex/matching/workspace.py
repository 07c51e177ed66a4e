"""The memory that one thread searches in, and what it knows about each token of the text at hand."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from seedlex.matching.automaton import ALONE, FIRST, LONE_INTENSIFIER, LONE_MODIFIER, SECOND, Automaton, pair_slot
from seedlex.matching.condition_table import SCOPES
from seedlex.matching.cue_table import CLAUSE_END, ONLY_IN_HINTS, SENTENCE_END
from seedlex.matching.forms import MOST_LEMMAS, lemma_symbols
from seedlex.runtime.arrays import Bytes, Int32s, Int64s, Positions, Records
from seedlex.runtime.bits import count_bits, equal_to, flagged, lowest_bit, without_lowest_bit
from seedlex.runtime.kernels import helper, inlined, int64
from seedlex.runtime.structs import Struct
from seedlex.text import breaks
from seedlex.text.byte_roles import ADDRESS, PIECE
from seedlex.text.tokeniser import (
    Scanner,
    append_positions,
    first_point,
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
        *[(name, "?") for name in ("negated", "variant", "polar", "wished", "unreal", "maybe_foreign")],
        *[("sign", "i1"), ("emoticon", "?"), ("negative_form", "?")],  # of the entry, for the cues
        *[("counted", "?"), ("displaced", "?"), ("repeats", "?")],
        *[(name, "i4") for name in ("doc", "first_byte", "last_byte", "token", "end_token")],
        *[(name, "i4") for name in ("segment", "clause", "sentence")],  # how many breaks of each strength precede it
        ("factor", "f8"),
    ],
    align=True,
)
"""A match. `row` is its entry, and `factor` is what cues multiply its weight by. Bytes count from its text's start.

It is `wished` in a wish or shortfall, and `unreal` there or in a supposition. Neither makes it `negated`.
It is `maybe_foreign` if its text may be in another language than the cues.
Where entries include hints, it is `counted` if it is a match without them, and `displaced` if it is one only then.
A displaced hit follows the others of its text, and neither cues nor dimensions take it into account.
A hit `repeats` the one before it if only their ids differ.
"""

# A cue in a text. `hits_before` counts the hits that begin no later, and `closer` is the token that closes its gap.
FOUND_CUE = np.dtype(
    [
        *[(name, "i8") for name in ("token", "end_token", "kinds", "hits_before", "closer")],
        ("factor", "f8"),
    ]
)

# A way through the trie: its last node, the token after it, and whether a lemma led there.
_PATH = np.dtype([("node", "u4"), ("end", "u4"), ("inflected", "?")], align=True)

# The match that holds a category against those that overlap it. Times are generations: see `advance_generation`.
_CLAIM = np.dtype([("until", "i8"), ("node", "i8")])
_LANE = np.dtype([("without_hints", _CLAIM), ("with_hints", _CLAIM), ("rejected_at", "i8")])

# The tokens that were last searched for contexts, in generations, and where a context was found in such a window.
_WINDOW = np.dtype([("number", "i8"), ("low", "i8"), ("high", "i8"), ("is_one_sentence", "?")], align=True)
_CONTEXT = np.dtype([(name, "i8") for name in ("window", "start", "end")])

# A token's traits are one integer. Bits such as ALONE and FIRST tell its symbols' places in entries and cues.
IS_WORD = 1
_ENDS_SHIFT = 4  # two bits for the break that it makes
_ENDS_MASK = 0b11 << _ENDS_SHIFT
_NOT_IN_ADDRESS = IS_WORD | ALONE | LONE_MODIFIER | LONE_INTENSIFIER | _ENDS_MASK
_LEMMAS_SHIFT = 9  # two bits for how many of its symbols, the last ones, are its lemmas
_POOL_SHIFT = 11  # where its symbols start in the pool
_POOL_MASK = 0xFFFF_FFFF  # shows the compiler that a place is not negative
_UNKNOWN = 0xFF  # the low byte of -1

# Places in `counters`.
_POOL_USED = 0
_GENERATION = 1


@dataclass(frozen=True)
class Workspace(Struct):
    automaton: Automaton  # here, since numba spends microseconds on each struct that Python passes
    scanner: Scanner
    traits: Int64s  # by token
    flags: Bytes  # the low byte of each token's traits
    openers: Positions  # the tokens at which an entry or a cue may begin
    pool: Int32s  # lists of the symbols that fit a token, each led by its length
    visited: Int64s  # by node of the wildcard trie
    paths: Records
    context_paths: Records
    windows: Records  # by scope
    contexts: Records  # by context and scope
    lanes: Records  # one for all categories, then one for each
    counters: Int64s
    hits: Records
    displaced: Records  # of the text at hand
    cues: Records


def new_workspace(automaton: Automaton, longest_text: int, room: int) -> Workspace:
    """A workspace for `room` hits and as many pooled symbols. Pages that are never touched cost nothing."""
    scanner = new_scanner(longest_text, dotless_i=automaton.dotless_i)
    return Workspace(
        automaton,
        scanner,
        np.empty(len(scanner.text), np.int64),
        np.empty(len(scanner.text), np.uint8),
        np.empty(len(scanner.text), np.uint32),
        np.zeros(room + 2 * len(automaton.wildcards.symbols), np.int32),
        np.zeros(len(automaton.wildcards.bounds), np.int64),
        np.empty(len(automaton.nodes) + 1, _PATH),
        np.empty(len(automaton.nodes) + 1, _PATH),
        np.zeros(SCOPES, _WINDOW),
        np.zeros((len(automaton.conditions.members) + 1) * SCOPES, _CONTEXT),
        np.zeros(automaton.rules.categories + 1, _LANE),
        np.ones(2, np.int64),
        np.empty(room, HIT),
        np.empty(room, HIT),
        np.empty(room, FOUND_CUE),
    )


@helper
def advance_generation(work: Workspace, steps: int) -> Any:
    """Returns the generation counter from before. It only grows, so marks left by earlier texts need no clearing."""
    work.counters[_GENERATION] += steps
    return work.counters[_GENERATION] - steps


@helper
def _look_up(automaton: Automaton, work: Workspace, token: int) -> Any:
    """Work out a token's traits, or return -1 if the pool is full."""
    start = work.counters[_POOL_USED]
    if start + len(automaton.wildcards.symbols) + MOST_LEMMAS + 2 > len(work.pool):
        return -1
    length = fold_token(work.scanner, token)
    word, symbols = work.scanner.folded[:length], work.pool[start + 1 :]
    symbols[0] = automaton.words.slots[find_slot(automaton.words, word, length)] - 1
    count, traits = 1 if symbols[0] >= 0 else 0, IS_WORD if is_word(int64(word[0])) else 0
    if traits and len(automaton.wildcards.symbols):
        count += fitting(
            automaton.wildcards, automaton.words, word, work.visited, advance_generation(work, 1), symbols[count:]
        )
    ends = 0
    for symbol in symbols[:count]:
        ends = max(ends, int64(automaton.symbols[symbol]["ends"]))
    lemmas = lemma_symbols(automaton.forms, word, symbols[count:])
    count, traits = count + lemmas, traits | lemmas << _LEMMAS_SHIFT
    for symbol in symbols[:count]:
        traits |= int64(automaton.symbols[symbol]["places"])
    if count:
        work.pool[start] = count
        work.counters[_POOL_USED] += count + 1
        traits |= start << _POOL_SHIFT
    traits |= ends << _ENDS_SHIFT
    remember(work.scanner, token, traits)
    return traits


@helper
def _phrase_starts(work: Workspace, block: int) -> Any:
    return flagged(work.flags, block, FIRST) & flagged(work.flags, block + 1, SECOND)


@inlined
def _filter_phrase_starts(automaton: Automaton, work: Workspace, tokens: int) -> None:
    """Rule out most false starts of phrases by their first two tokens, without the branches of a walk in the trie."""
    pool, starts = work.pool, 0
    for block in range(0, tokens, 64):
        starts = append_positions(work.openers, starts, block, _phrase_starts(work, block))
    for place in range(starts):
        token = int64(work.openers[place])
        own, following = symbols_start(work, token), symbols_start(work, token + 1)
        slot = pair_slot(pool[own], pool[following], len(automaton.pairs))
        possible = automaton.pairs[slot] | (pool[own - 1] > 1) | (pool[following - 1] > 1)
        work.flags[token] &= 0xFF if possible else 0xFF & ~FIRST


@helper
def _traits(automaton: Automaton, work: Workspace, token: int) -> Any:
    traits = recall(work.scanner, token)
    return traits if traits >= 0 else _look_up(automaton, work, token)


@helper
def _set_traits(work: Workspace, token: int, traits: int) -> None:
    work.traits[token], work.flags[token] = traits, traits & 0xFF


@inlined
def _fill_traits(automaton: Automaton, work: Workspace, tokens: int) -> bool:
    """First all that the memo knows, so that its reads overlap. Returns whether the pool had room for the rest."""
    for token in range(tokens):
        _set_traits(work, token, recall(work.scanner, token))
    for block in range(0, tokens, 64):
        pending = equal_to(work.flags, block, _UNKNOWN)
        while pending and block + lowest_bit(pending) < tokens:
            token = block + lowest_bit(pending)
            pending = without_lowest_bit(pending)
            _set_traits(work, token, _traits(automaton, work, token))
            if work.traits[token] < 0:
                return False
    return True


@helper
def _fits_only_whole(automaton: Automaton, work: Workspace, whole: int, first: int, end: int) -> bool:
    """Whether the traits of a whole hashtag have a symbol that none of its words has. A hint's is none."""
    start = whole >> _POOL_SHIFT
    for symbol in work.pool[start + 1 : start + 1 + work.pool[start]]:
        is_shared = False
        for piece in range(first, end):
            for place in range(symbols_start(work, piece), symbols_end(work, piece)):
                is_shared |= work.pool[place] == symbol
        if not is_shared and not automaton.symbols[symbol]["roles"] & ONLY_IN_HINTS:
            return True
    return False


@inlined
def _mask_addresses(automaton: Automaton, work: Workspace, tokens: int) -> None:
    """The tokens of an address are no words, and begin nothing on their own unless the search looks in addresses."""
    for token in range(tokens):
        if in_address(work.scanner, token):
            is_sought = automaton.rules.looks_in_addresses and work.traits[token] & IS_WORD
            _set_traits(work, token, work.traits[token] & (~_NOT_IN_ADDRESS | (ALONE if is_sought else 0)))


@helper
def _rejoin_hashtags(automaton: Automaton, work: Workspace, tokens: int) -> int:
    """Make one token of each hashtag that the lexicon has whole, so `#metoo` finds #MeToo.

    Returns the new number of tokens, or -1 if the pool is full.
    """
    scanner, kept, token = work.scanner, 0, 0
    while token < tokens:
        end = token + 1
        while end < tokens and is_later_piece(scanner, end) and not is_later_piece(scanner, token):
            end += 1
        traits, own_end, following = work.traits[token], scanner.ends[token], token + 1
        if end > following and not in_address(scanner, token):
            scanner.ends[token] = scanner.ends[end - 1]
            whole = _traits(automaton, work, token)
            if whole < 0:
                return -1
            if _fits_only_whole(automaton, work, whole, token, end):
                traits, own_end, following = whole, scanner.ends[token], end
        scanner.starts[kept], scanner.ends[kept] = scanner.starts[token], own_end
        _set_traits(work, kept, traits)
        kept, token = kept + 1, following
    return kept


@helper
def look_up_tokens(
    automaton: Automaton, work: Workspace, tokens: int, web_roles: int, with_factors: bool
) -> tuple[int, int, int]:
    """Fill in traits and openers. Returns the number of tokens, of words, and of openers or -1 if the pool is full."""
    if work.counters[_POOL_USED] > len(work.pool) // 2:
        work.counters[_POOL_USED] = 1
        forget(work.scanner)
    if not _fill_traits(automaton, work, tokens):
        return 0, 0, -1
    words = openers = 0
    if web_roles & ADDRESS:
        _mask_addresses(automaton, work, tokens)
    if web_roles & PIECE:
        parted, tokens = tokens, _rejoin_hashtags(automaton, work, tokens)
        if tokens < 0:
            return 0, 0, -1
        words = parted - tokens  # rejoined words still count, so that the count does not depend on the lexicon
    beyond = work.flags[tokens : tokens + 65]
    for token in range(65):
        beyond[token] = 0
    _filter_phrase_starts(automaton, work, tokens)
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
def symbols_start(work: Workspace, token: int) -> Any:
    """The place in the pool of the first symbol that fits a token."""
    return (work.traits[token] >> _POOL_SHIFT & _POOL_MASK) + 1


@helper
def symbols_end(work: Workspace, token: int) -> Any:
    start = symbols_start(work, token)
    return start + work.pool[start - 1]


@helper
def own_symbols_end(work: Workspace, token: int) -> Any:
    """The end of the symbols that fit a token as it is written. Those of its lemmas follow."""
    return symbols_end(work, token) - (work.traits[token] >> _LEMMAS_SHIFT & MOST_LEMMAS)


@helper
def may_match(automaton: Automaton, work: Workspace, first: int, end: int) -> bool:
    """Whether an entry may match these tokens. In an address, one that is a domain, URL or mention itself may.

    A word or phrase may if the search looks in addresses.
    """
    if not (in_address(work.scanner, first) or in_address(work.scanner, end - 1)):
        return True
    is_sought = automaton.rules.looks_in_addresses
    for token in range(first, end):
        is_sought &= is_word(first_point(work.scanner, token))
    return is_sought or names_address(work.scanner, first, end)


@helper
def _listed_break(work: Workspace, token: int) -> Any:
    """The break that the cues list a token under, or 0."""
    return (work.traits[token] & _ENDS_MASK) >> _ENDS_SHIFT


@helper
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


@inlined
def break_before(work: Workspace, token: int) -> Any:
    """How strong a break lies between a token and the one before it: 0, or one of the three ends.

    The cues say which words and marks make breaks. `text.breaks` says where a stop or a line really ends a sentence.
    """
    if breaks.is_plain_gap(work.scanner, token):
        return _listed_break(work, token - 1)
    return _break_at_mark(work, token)
