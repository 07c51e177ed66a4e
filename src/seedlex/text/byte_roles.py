"""The role of each byte of a text: whether it lies in a token, and whether it begins one."""

from typing import Any

import numpy as np

from seedlex.runtime.arrays import Bytes
from seedlex.runtime.bits import flagged, lowest_bit, without_lowest_bit
from seedlex.runtime.kernels import helper, inlined
from seedlex.text import chars
from seedlex.text import unicode as u
from seedlex.text.static_sets import among, characters, word_key, words
from seedlex.text.unicode import decode, kind_of

# A byte without a role lies between tokens.
WORD = 1  # continues a word, or begins one
HEAD = 2  # always begins a token
TAIL = 4  # continues a token that is no word
INSIDE = WORD | HEAD | TAIL
_UNSETTLED = 8  # its role depends on its neighbours or on Unicode tables
_EMOJI = 16  # a joiner may tie the next picture to it
HANGUL = 32  # more Hangul continues its word
ADDRESS = 64  # lies in a URL, an e-mail address or a mention
PIECE = 128  # begins a later word of a hashtag in camel case

_JOINER = 0x200D
# The words of French, Italian and Catalan that lose their vowel before another.
_ELIDED = words("""
    c d j l m n s t v qu jusqu lorsqu puisqu quoiqu
    alcun all anch bell brav buon ch coll com cos dall degl dell dov gl grand mezz nell nessun nient quand quant quell
    quest sant senz sull tant trent tutt un vent
""")
_LONGEST_ELIDED = 6  # letters
_SHORT_ELIDED = 2  # letters; only these are told from a word in quotes when a blank follows: l' eau
_AFTER_ELISION = characters("aeiouhyAEIOUHY0123456789")


@helper
def ascii_role(byte: Any) -> Any:
    """Written without branches, so that the compiler handles many bytes at once."""
    in_word = (np.uint8((byte | 0x20) - chars.LOWER_A) < 26) | (np.uint8(byte - chars.ZERO) < 10)
    unsettled = (
        (byte >= 0xC0)
        | (byte == chars.APOSTROPHE)
        | (byte == chars.GRAVE)
        | (byte == chars.HYPHEN)
        | (byte == chars.COLON)
    )
    visible = np.uint8(byte - chars.EXCLAMATION_MARK) <= chars.TILDE - chars.EXCLAMATION_MARK
    return WORD if in_word else _UNSETTLED if unsettled else HEAD if visible else 0


@helper
def leads_han(byte: Any) -> Any:
    return np.uint8(byte - 0xE4) <= 0xE9 - 0xE4  # U+4000 to U+9FFF


@helper
def _leads_cyrillic(byte: Any) -> Any:
    return np.uint8(byte & 0xFE) == 0xD0  # U+0400 to U+047F


@helper
def settle_common_scripts(text: Bytes, roles: Bytes, size: int) -> None:
    """Han and Cyrillic letters tell their role by their first byte, so they too need no branch."""
    two_before, one_before, own, later_roles = text, text[1:], text[2:], roles[2:]
    for at in range(size):
        goes_on = np.uint8(own[at] & 0xC0) == 0x80
        in_han = goes_on & (leads_han(one_before[at]) | leads_han(two_before[at]))
        in_cyrillic = _leads_cyrillic(own[at]) | (goes_on & _leads_cyrillic(one_before[at]))
        role = np.uint8(TAIL) if in_han else later_roles[at]
        role = np.uint8(HEAD) if leads_han(own[at]) else role
        later_roles[at] = np.uint8(WORD) if in_cyrillic else role


@helper
def _is_final_s(text: Bytes, at: int) -> bool:
    following = kind_of(decode(text, at + 1)[0])
    return bool(text[at] | 0x20 == chars.LOWER_S and following != u.LETTER and following != u.MARK)


@helper
def _is_elision(text: Bytes, roles: Bytes, at: int, end: int, in_entry: bool) -> bool:
    """Whether the apostrophe `text[at:end]` closes an elided word. In an entry, nothing need follow it."""
    is_spaced = text[end] == chars.BLANK
    following = decode(text, end + 1 if is_spaced else end)[0]
    before_vowel = among(following, _AFTER_ELISION) or (following > 0x7F and kind_of(following) == u.LETTER)
    if not (before_vowel or (in_entry and (is_spaced or following == 0))):
        return False
    start = at - 1
    while start > 0 and at - start <= _LONGEST_ELIDED and roles[start - 1] & WORD and not roles[start] & HEAD:
        start -= 1
    return among(word_key(text, start, at), _ELIDED) and (in_entry or not is_spaced or at - start <= _SHORT_ELIDED)


@helper
def _role_in_context(text: Bytes, roles: Bytes, at: int, in_entry: bool) -> tuple[int, int, int]:
    """For the character at a byte offset: the role of its first byte, that of the others, and where they end.

    One that closes its word also marks the next character as a head.
    """
    before = roles[at - 1] if at else 0
    point, end = decode(text, at)
    kind = kind_of(point)
    if kind == u.LETTER:
        if point == u.WILDCARD:
            return WORD | HANGUL, WORD | HANGUL, end
        if not u.is_hangul(point):
            return WORD, WORD, end
        following = decode(text, end)[0]
        if kind_of(following) == u.LETTER and not u.is_hangul(following) and following != u.WILDCARD:
            roles[end] |= HEAD
        return WORD | HANGUL | (0 if before & HANGUL else HEAD), WORD | HANGUL, end
    if kind == u.UNSPACED:
        return HEAD, TAIL, end
    if kind == u.MARK or kind == u.MODIFIER:
        if before & INSIDE and not before & WORD:
            return TAIL | before & _EMOJI, TAIL | before & _EMOJI, end
        is_skin_tone = 0x1F3FB <= point <= 0x1F3FF  # it shows on its own
        if kind == u.MARK or (before & WORD and not is_skin_tone):
            return WORD, WORD, end
        return (HEAD, TAIL, end) if is_skin_tone else (0, 0, end)
    if kind == u.SPACE:
        return 0, 0, end
    if kind == u.PICTURE:
        return HEAD | _EMOJI, TAIL | _EMOJI, end
    following, beyond = decode(text, end)
    if kind == u.INVISIBLE:
        if point == _JOINER and before & _EMOJI and kind_of(following) == u.PICTURE:
            return TAIL | _EMOJI, TAIL | _EMOJI, beyond
        while kind_of(following) == u.INVISIBLE:
            end = beyond
            following, beyond = decode(text, end)
        in_word = before & WORD and (kind_of(following) == u.LETTER or kind_of(following) == u.MARK)
        return (WORD, WORD, end) if in_word else (0, 0, end)
    before_letter = kind_of(following) == u.LETTER
    if before & WORD and kind == u.APOSTROPHE:
        if _is_elision(text, roles, at, end, in_entry):
            if before_letter:
                roles[end] |= HEAD
            return WORD, WORD, end
        if before_letter:
            return WORD | HEAD if _is_final_s(text, end) else WORD, WORD, end
    if before & WORD and kind == u.HYPHEN and before_letter:
        return 0, 0, end
    if kind == u.HALF_FLAG and kind_of(following) == u.HALF_FLAG:
        return HEAD, TAIL, beyond
    if point == chars.COLON and following == chars.SLASH:
        third, last = decode(text, beyond)
        if third == chars.SLASH:  # "://" is one token, so a URL holds no ":/"
            return HEAD, TAIL, last
    return HEAD, TAIL, end


@inlined
def settle(text: Bytes, roles: Bytes, size: int, in_entry: bool) -> None:
    """Give their roles to the characters that need a closer look."""
    done = 0
    for block in range(0, size, 64):
        pending = flagged(roles, block, _UNSETTLED)
        while pending:
            at = block + lowest_bit(pending)
            pending = without_lowest_bit(pending)
            if at >= done:
                first, rest, done = _role_in_context(text, roles, at, in_entry)
                done = min(done, size)
                roles[at] = first | roles[at] & HEAD
                for inner in range(at + 1, done):
                    roles[inner] = rest
