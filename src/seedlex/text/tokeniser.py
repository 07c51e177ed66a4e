"""The one tokeniser. It gives each byte of a text a role, then reads token bounds off the roles, 64 bytes at a time."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from seedlex.runtime.arrays import Bytes, CodePoints, Int64s, Positions, Records
from seedlex.runtime.bits import (
    count_bits,
    eight_bytes,
    equal_to,
    flagged,
    lowest_bit,
    multiplicative_hash,
    without_lowest_bit,
)
from seedlex.runtime.kernels import helper, inlined, int64
from seedlex.runtime.structs import Struct
from seedlex.text import chars
from seedlex.text import unicode as u
from seedlex.text.byte_roles import ADDRESS, HEAD, INSIDE, PIECE, WORD, ascii_role, settle, settle_common_scripts
from seedlex.text.markup import read_markup
from seedlex.text.unicode import decode, kind_of
from seedlex.text.web import mark_web_text, web_marks

_DOTLESS_LANGUAGES = ("tr", "az")  # their I is the capital of ı
_PADDING = 128  # bytes; lets loops read whole blocks and look ahead without testing for the end
_SCHEME_MARK_BYTES = len("://")
_MEMO_BITS = 17  # of a token's hash; few of the common tokens then share a slot
_MEMO_ROWS = 1 << 16  # as many as a slot can number
_MEMO_ROW = np.dtype([("low", "i8"), ("high", "i8"), ("value", "i8")])
_KEY_BYTES = 16  # of a token in the memo; longer ones are rare
# Row n keeps the first n bytes of two integers.
_KEY_MASKS = np.tril(np.full((_KEY_BYTES + 1, _KEY_BYTES), 255, np.uint8), -1).view(np.int64)


@dataclass(frozen=True)
class Scanner(Struct):
    """One thread's working memory, holding one text at a time."""

    longest_text: int
    dotless_i: bool
    reads_entries: bool  # an entry has no addresses, its hashtags stay whole, and it may end in an elided word
    text: Bytes
    roles: Bytes
    starts: Positions  # of each token, in bytes
    ends: Positions
    folded: CodePoints  # of one token, with room for its written form too
    # Rows of a token's bytes (two integers) and what the caller made of that token. They fill in order, so the common
    # tokens lie together and stay in the processor's cache. Row 0 stands for all unknown tokens.
    memo: Records
    memo_rows: Int64s  # holds the number of rows in use
    memo_slots: NDArray[np.uint16]  # by hash: a row


def has_dotless_i(language: str | None) -> bool:
    """All that the tokeniser asks of a language, which is an ISO 639-1 code."""
    return language in _DOTLESS_LANGUAGES


def new_scanner(longest_text: int, *, dotless_i: bool = False, reads_entries: bool = False) -> Scanner:
    size = longest_text + _PADDING
    memo = np.zeros(_MEMO_ROWS, _MEMO_ROW)
    memo["value"][0] = -1
    return Scanner(
        longest_text,
        dotless_i,
        reads_entries,
        np.empty(size, np.uint8),
        np.empty(size, np.uint8),
        np.empty(size, np.uint32),
        np.empty(size, np.uint32),
        np.empty(size * (u.FOLD_GROWTH + 1), np.uint32),
        memo,
        np.ones(1, np.int64),
        np.zeros(1 << _MEMO_BITS, np.uint16),
    )


@inlined
def append_positions(positions: Positions, count: int, block: int, mask: int) -> int:
    """Write sixteen at a time, overshooting: a loop that stopped at the right place would be mispredicted."""
    total: int = count + count_bits(mask)
    while mask:
        for step in range(16):
            positions[np.uint64(count + step)] = block + lowest_bit(mask)
            mask = without_lowest_bit(mask)
        count += 16
    return total


@helper
def scan(scanner: Scanner, data: Bytes, begin: int, end: int) -> tuple[int, bool, int]:
    """Tokenise `data[begin:end]` into the scanner.

    Returns the number of tokens, whether the text is ASCII, and which of the roles ADDRESS and PIECE it has.
    """
    text, roles, source, size = scanner.text, scanner.roles, data[begin:end], end - begin
    for at in range(size):
        text[at] = source[at]
    padding = text[size : size + _PADDING]
    for at in range(_PADDING):
        padding[at] = 0
    markup = beyond_ascii = 0
    for block in range(0, size, 64):
        markup |= equal_to(text, block, chars.AMPERSAND) | equal_to(text, block, chars.LESS_THAN)
        markup |= equal_to(text, block, chars.BACKSLASH)
        beyond_ascii |= flagged(text, block, 0x80)
    if markup:
        read_markup(text, size)
    for at in range((size + 64) & -64):
        roles[at] = ascii_role(text[at])
    if beyond_ascii:
        settle_common_scripts(text, roles, size)
    settle(text, roles, size, scanner.reads_entries)
    web_roles = 0
    for block in range(0, 0 if scanner.reads_entries else size, 64):
        if web_marks(text, roles, block):
            web_roles = mark_web_text(text, roles, size, block)
            break
    started = ended = word_carry = inside_carry = 0
    for block in range(0, size + 1, 64):
        word, inside = flagged(roles, block, WORD), flagged(roles, block, INSIDE)
        starts = flagged(roles, block, HEAD) | word & ~(word << 1 | word_carry)
        ends = (inside << 1 | inside_carry) & (~inside | starts)
        word_carry, inside_carry = word >> 63 & 1, inside >> 63 & 1
        started = append_positions(scanner.starts, started, block, starts)
        ended = append_positions(scanner.ends, ended, block, ends)
    return started, beyond_ascii == 0, web_roles


@helper
def in_address(scanner: Scanner, token: int) -> bool:
    """Whether a token lies in a URL, an e-mail address or a mention."""
    return bool(scanner.roles[scanner.starts[token]] & ADDRESS)


@helper
def is_later_piece(scanner: Scanner, token: int) -> bool:
    """Whether a token is a word of a parted hashtag, and not its first."""
    return bool(scanner.roles[scanner.starts[token]] & PIECE)


@helper
def start_of(scanner: Scanner, token: int) -> int:
    return int64(scanner.starts[token])


@helper
def end_of(scanner: Scanner, token: int) -> int:
    return int64(scanner.ends[token])


@helper
def first_point(scanner: Scanner, token: int) -> int:
    return decode(scanner.text, start_of(scanner, token))[0]


@helper
def is_tight(scanner: Scanner, token: int) -> bool:
    """Whether a token touches the one before it, or is joined to it by a hyphen."""
    if token == 0:
        return False
    end = end_of(scanner, token - 1)
    if scanner.starts[token] == end or scanner.text[end] == chars.HYPHEN:
        return True
    return bool(scanner.text[end] >= 0x80 and kind_of(decode(scanner.text, end)[0]) == u.HYPHEN)


@helper
def names_address(scanner: Scanner, first: int, end: int) -> bool:
    """Whether some tokens hold a mark that makes an address, and cut none of its names short."""
    text, start, stop = scanner.text, start_of(scanner, first), end_of(scanner, end - 1)
    for edge in (start - 1, stop):
        if (
            edge >= 0
            and scanner.roles[edge] & ADDRESS
            and (text[edge] == chars.HYPHEN or text[edge] == chars.UNDERSCORE)
        ):
            return False
    for token in range(first, end - 1):
        point = first_point(scanner, token)
        is_scheme = point == chars.COLON and end_of(scanner, token) - start_of(scanner, token) >= _SCHEME_MARK_BYTES
        if in_address(scanner, token) and (point == chars.DOT or point == chars.AT or is_scheme):
            return True
    return False


@helper
def fold_token(scanner: Scanner, token: int) -> int:
    """Put a token's folded code points in `scanner.folded` and return their number."""
    return u.fold(scanner.text, start_of(scanner, token), end_of(scanner, token), scanner.folded, scanner.dotless_i)


@helper
def is_word(point: int) -> Any:
    """Whether a token that begins so counts as a word. Punctuation, emoji and a final 's do not."""
    kind = kind_of(point)
    return kind == u.LETTER or kind == u.UNSPACED or kind == u.MARK


@helper
def _memo_key(scanner: Scanner, token: int) -> tuple[Any, Any, Any, Any]:
    start = start_of(scanner, token)
    size = end_of(scanner, token) - start
    kept = np.uint8(size if size < _KEY_BYTES else _KEY_BYTES)
    low = eight_bytes(scanner.text, start) & _KEY_MASKS[kept, 0]
    high = eight_bytes(scanner.text, start + 8) & _KEY_MASKS[kept, 1]
    slot = multiplicative_hash(np.uint64(low) + np.uint64(high) * np.uint64(31)) >> np.uint64(64 - _MEMO_BITS)
    return slot, low, high, size <= _KEY_BYTES


@helper
def recall(scanner: Scanner, token: int) -> Any:
    """What `remember` stored for these very bytes, or -1. Most tokens are thus never folded or looked up."""
    slot, low, high, fits = _memo_key(scanner, token)
    row = scanner.memo_slots[slot]
    is_known = fits & (scanner.memo[row]["low"] == low) & (scanner.memo[row]["high"] == high)
    return scanner.memo[row * is_known]["value"]  # without a branch, so that the next token need not wait for memory


@helper
def forget(scanner: Scanner) -> None:
    scanner.memo_rows[0] = 1
    for slot in range(len(scanner.memo_slots)):
        scanner.memo_slots[slot] = 0


@helper
def remember(scanner: Scanner, token: int, value: int) -> None:
    slot, low, high, fits = _memo_key(scanner, token)
    if not fits:
        return
    if not scanner.memo_slots[slot]:
        if scanner.memo_rows[0] == len(scanner.memo):
            forget(scanner)
        scanner.memo_slots[slot] = scanner.memo_rows[0]
        scanner.memo_rows[0] += 1
    row = scanner.memo[scanner.memo_slots[slot]]
    row["low"], row["high"], row["value"] = low, high, value
