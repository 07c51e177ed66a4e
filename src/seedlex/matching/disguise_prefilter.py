"""Find the few stretches of a batch that may hold a disguise, so that Python need look at no others."""

from typing import Any

import numpy as np

from seedlex.runtime.arrays import Bytes, Int64s
from seedlex.runtime.bits import flagged, lowest_bit, without_lowest_bit
from seedlex.runtime.kernels import helper, kernel
from seedlex.text import chars

_PADDING = 128  # bytes after the text, for looking ahead and for whole blocks
_AHEAD = 8  # bytes that a sign of a disguise reaches past its first


@helper
def _is_letter(byte: Any) -> Any:
    return np.uint8((byte | 0x20) - chars.LOWER_A) < 26


@helper
def _is_stand_in(byte: Any) -> Any:
    return (np.uint8(byte - chars.ZERO) < 10) | (byte == chars.AT) | (byte == chars.DOLLAR)


@helper
def _is_separator(byte: Any) -> Any:
    return (byte == chars.DOT) | (byte == chars.HYPHEN) | (byte == chars.UNDERSCORE)


@helper
def _is_accented(byte: Any) -> Any:
    """The first byte of a Latin letter of Europe. One such letter in a word is no disguise."""
    return np.uint8(byte - 0xC3) <= 0xC5 - 0xC3


@helper
def _is_ordinary_script(byte: Any) -> Any:
    """The first byte of Greek to Arabic, of the scripts of India, or of those of East Asia."""
    return (np.uint8(byte - 0xCE) <= 0xE0 - 0xCE) | (np.uint8(byte - 0xE3) <= 0xED - 0xE3)


@helper
def _is_suspect(text: Bytes, at: int) -> Any:
    """Written without branches, so that the compiler handles many bytes at once."""
    first, second, third, fourth = text[at], text[at + 1], text[at + 2], text[at + 3]
    leet = (_is_letter(first) & _is_stand_in(second)) | (_is_stand_in(first) & (_is_letter(second) | (second >= 0xC0)))
    leet |= (first >= 0x80) & _is_stand_in(second)
    sign = ((first == chars.EXCLAMATION_MARK) | (first == chars.BAR) | (first == chars.PLUS)) & (second > chars.SLASH)
    sign |= (first == chars.STAR) | ((first == chars.HASH) & (second > chars.AT))
    stretched = _is_letter(first) & (np.uint8((first ^ second) | (first ^ third)) & 0xDF == 0)
    stretched |= (first >= 0xC0) & (first == third) & (second == fourth) & (second == text[at + 5])
    stretched |= (first >= 0xE0) & (second == text[at + 4]) & (third == text[at + 5]) & (third == text[at + 8])
    spelled = _is_separator(first) & (second > chars.SLASH) & (_is_separator(third) | (second >= 0xC0))
    mixed = (_is_letter(first) & _is_ordinary_script(second)) | (_is_ordinary_script(first) & _is_letter(third))
    is_punctuation = (first == 0xE2) & (second == 0x80) & (np.uint8(third - 0x90) <= 0xA7 - 0x90)  # dashes and quotes
    return leet | sign | stretched | spelled | mixed | ((first >= 0xC0) & ~is_punctuation & ~_is_ordinary_script(first))


@helper
def _parts_stretches(byte: Any) -> Any:
    return (
        byte <= chars.BLANK
        or byte == chars.COMMA
        or byte == chars.QUOTATION_MARK
        or byte == chars.OPENING_BRACKET
        or byte == chars.CLOSING_BRACKET
    )


@kernel
def _find(text: Bytes, offsets: Int64s, flags: Bytes, found: Int64s) -> int:
    for at in range(len(text) - _AHEAD):
        flags[at] = _is_suspect(text, at)
    count = doc = done = 0
    for block in range(0, offsets[-1], 64):
        pending = flagged(flags, block, 1)
        while pending:
            start = end = block + lowest_bit(pending)
            pending = without_lowest_bit(pending)
            if start < done:
                continue
            while offsets[doc + 1] <= start:
                doc += 1
            while start > offsets[doc] and not _parts_stretches(text[start - 1]):
                start -= 1
            while end < offsets[doc + 1] and not _parts_stretches(text[end]):
                end += 1
            signs = 0
            for at in range(start, end):
                if flags[at]:
                    signs += 1 if _is_accented(text[at]) else 2
            if signs > 1:
                found[count, 0], found[count, 1], found[count, 2] = doc, start, end
                count += 1
            done = end
    return count


def suspect_stretches(data: Bytes, offsets: Int64s) -> tuple[Int64s, Int64s, Int64s]:
    """The text, first byte and end in `data` of each stretch between blanks that has a sign of a disguise."""
    text = np.concatenate([data[offsets[0] : offsets[-1]], np.zeros(_PADDING, np.uint8)])
    found = np.empty((len(text), 3), np.int64)  # pages that are never touched cost nothing
    docs, starts, ends = found[: _find(text, offsets - offsets[0], np.empty_like(text), found)].T
    return docs, starts + offsets[0], ends + offsets[0]
