"""Read HTML and written-out line ends in a scanner's copy of a text, in place, so that every offset stays what it was.

An entity becomes a long spelling of its character, which `unicode.decode` reads. A tag becomes white space.
"""

import html
from html.entities import html5

import numpy as np

from seedlex.runtime.arrays import Bytes
from seedlex.runtime.bits import equal_to, lowest_bit, without_lowest_bit
from seedlex.runtime.kernels import helper, inlined, int64
from seedlex.text import chars
from seedlex.text import unicode as u
from seedlex.text.static_sets import among, key_of, word_key, words
from seedlex.text.unicode import decode, place_in

_LONGEST_NAME = 32  # bytes, of an entity's or a tag's name
_REPLACEMENT = 0xFFFD

# Keys ignore case, so of &Eacute; and &eacute; the second stays.
_NAMED = {
    key_of(name[:-1].lower()): ord(character)
    for name, character in sorted(html5.items())
    if name.endswith(";") and len(character) == 1
}
_ENTITY_KEYS = np.array(sorted(_NAMED), np.int64)
_ENTITY_POINTS = np.array([_NAMED[key] for key in sorted(_NAMED)], np.int64)
_SEMICOLON_OPTIONAL = words("amp nbsp quot")
# HTML reads the numbers 128 to 159 as Windows-1252 does.
_WINDOWS_POINTS = np.array([ord(html.unescape(f"&#{number};")) for number in range(0x80, 0xA0)], np.int64)

_LINE_NAMES = "br dd dt li td th tr"
_BLOCK_NAMES = """
    article aside blockquote body caption center div dl figcaption figure footer form h1 h2 h3 h4 h5 h6 head header hr
    html main nav ol p pre section table tbody thead title ul
"""
PARTING_TAGS = [*_LINE_NAMES.split(), *_BLOCK_NAMES.split()]
"""A browser shows what stands on either side of these as two words."""
_LINE_TAGS = words(_LINE_NAMES)
_BLOCK_TAGS = words(_BLOCK_NAMES)
_INLINE_TAGS = words("a abbr b big cite code del em font i img ins mark q s small span strike strong sub sup tt u wbr")
_DOCTYPE = key_of("doctype")
_CODE_TAGS = words("script style")  # what they hold is no text either
_SCRIPT_KEY = key_of("script")
# Flags for what may be left open
_COMMENT = 1
_SCRIPT = 2
_STYLE = 4


@helper
def _is_letter(point: int) -> bool:
    return chars.LOWER_A <= point | 0x20 <= chars.LOWER_Z


@helper
def _is_alphanumeric(point: int) -> bool:
    return _is_letter(point) or chars.ZERO <= point <= chars.NINE


@helper
def _entity(text: Bytes, start: int) -> tuple[int, int]:
    """For what follows an ampersand: its code point and its end, or twice 0."""
    end = start + 1 if text[start] == chars.HASH else start
    while end - start < _LONGEST_NAME and _is_alphanumeric(text[end]):
        end += 1
    is_closed = text[end] == chars.SEMICOLON
    if text[start] != chars.HASH:
        key = word_key(text, start, end)
        place = place_in(_ENTITY_KEYS, key)
        if place < 0 or not (is_closed or among(key, _SEMICOLON_OPTIONAL)):
            return 0, 0
        return _ENTITY_POINTS[place], end + 1 if is_closed else end
    base, first = (16, start + 2) if text[start + 1] | 0x20 == chars.LOWER_X else (10, start + 1)
    number = 0
    for at in range(first, end):
        point = int64(text[at])
        digit = point - chars.ZERO if point <= chars.NINE else (point | 0x20) - chars.LOWER_A + 10
        if digit >= base:
            return 0, 0
        number = min(number * base + digit, u.LAST_IN_ENTITY + 1)
    if not is_closed or end == first:
        return 0, 0
    return _WINDOWS_POINTS[number - 0x80] if 0x80 <= number < 0xA0 else number, end + 1


@helper
def _read_entity(text: Bytes, at: int) -> None:
    point, end = chars.AMPERSAND, at + 1
    while point == chars.AMPERSAND:  # text that was escaped twice has &amp;quot;
        inner, inner_end = _entity(text, end)
        if not inner:
            break
        point, end = inner, inner_end
    if end == at + 1:
        return
    if 0xD800 <= point < 0xDC00 and text[end] == chars.AMPERSAND:  # JavaScript writes an emoji as a pair of surrogates
        low, low_end = _entity(text, end + 1)
        if 0xDC00 <= low < 0xE000:
            point, end = 0x10000 + (point - 0xD800 << 10) + (low - 0xDC00), low_end
    if point > u.LAST_IN_ENTITY or 0xD800 <= point < 0xE000:
        point = _REPLACEMENT
    u.write_entity(text, at, end, point)


@helper
def _name_end(text: Bytes, at: int) -> int:
    if _is_letter(text[at]):
        while _is_alphanumeric(text[at]) or text[at] == chars.HYPHEN or text[at] == chars.COLON:
            at += 1
    return at


@helper
def _tag_end(text: Bytes, at: int) -> tuple[int, bool]:
    """From the end of a tag's name: the end of the tag or 0, and whether it has an attribute or closes itself."""
    quote = 0
    has_value = has_words = False
    point, end = decode(text, at)
    if point != chars.GREATER_THAN and point != chars.SLASH and u.kind_of(point) != u.SPACE:
        return 0, False
    previous = point
    while point and point != chars.LESS_THAN:
        if quote:
            quote = 0 if point == quote else quote
        elif point == chars.GREATER_THAN:
            # Without a value, the words in "a<b and c>d" are prose.
            return (end if has_value or not has_words else 0), has_value or previous == chars.SLASH
        elif previous == chars.EQUALS and (point == chars.QUOTATION_MARK or point == chars.APOSTROPHE):
            quote = point
        elif point == chars.EQUALS:
            has_value = has_words
        elif point != chars.SLASH and u.kind_of(point) != u.SPACE:
            if not has_value and not (_is_alphanumeric(point) or point == chars.HYPHEN or point == chars.COLON):
                break
            has_words = True
        previous = point
        point, end = decode(text, end)
    return 0, False


@helper
def _closing(text: Bytes, at: int, size: int, key: int) -> int:
    """The end of the next closing tag with this name, or of the next comment for the key 0. Without one, 0."""
    while at < size:
        point, after = decode(text, at)
        if key == 0:
            if point == chars.GREATER_THAN and text[at - 1] == chars.HYPHEN and text[at - 2] == chars.HYPHEN:
                return after
        elif point == chars.LESS_THAN and text[after] == chars.SLASH:
            name_end = _name_end(text, after + 1)
            if word_key(text, after + 1, name_end) == key:
                return max(_tag_end(text, name_end)[0], name_end)
        at = after
    return 0


@helper
def _has_closing_tags(text: Bytes, size: int) -> bool:
    found = 0
    for block in range(0, size, 64):
        found |= equal_to(text, block, chars.LESS_THAN) & equal_to(text, block + 1, chars.SLASH)
    return found != 0


@helper
def _read_tag(text: Bytes, at: int, size: int, is_xml: bool, unclosed: int) -> int:
    """Blank the tag that begins here, if one does. A tag that ends a line or a block leaves that break behind.

    `unclosed` flags the kinds that close nowhere further on, so that each is sought only once. Returns it, updated.
    """
    start = decode(text, at)[1]
    if text[start] == chars.EXCLAMATION_MARK and text[start + 1] == chars.HYPHEN and text[start + 2] == chars.HYPHEN:
        end = 0 if unclosed & _COMMENT else _closing(text, start, size, 0)
        if not end:
            return unclosed | _COMMENT
        _blank(text, at, end)
        return unclosed
    is_closing = text[start] == chars.SLASH
    is_declaration = text[start] == chars.EXCLAMATION_MARK and _is_letter(text[start + 1])
    name_start = start + 1 if is_closing or is_declaration else start
    name_end = _name_end(text, name_start)
    key = word_key(text, name_start, name_end)
    if key == _DOCTYPE:
        end, is_evident = _name_end(text, name_end + 1) + 1, True
        end = end if text[end - 1] == chars.GREATER_THAN else 0
    else:
        end, is_evident = _tag_end(text, name_end)
    if name_end == name_start or not end:
        return unclosed
    is_line, is_block = among(key, _LINE_TAGS), among(key, _BLOCK_TAGS)
    if among(key, _CODE_TAGS) and is_xml and not is_closing:
        flag = _SCRIPT if key == _SCRIPT_KEY else _STYLE
        closing = 0 if unclosed & flag else _closing(text, end, size, key)
        if closing:
            end = closing
        else:
            unclosed |= flag
    elif not (is_evident or is_closing or is_xml or is_line or is_block or among(key, _INLINE_TAGS)):
        return unclosed  # <sigh>
    _blank(text, at, end)
    if is_block:
        text[at] = text[start] = chars.LINE_FEED
    elif is_line and not is_closing:
        text[at] = u.FORCED_LINE_END
        while (
            text[end] == chars.CARRIAGE_RETURN or text[end] == chars.LINE_FEED
        ):  # <br> often stands beside the line end that it shows
            text[end] = chars.BLANK
            end += 1
    return unclosed


@helper
def _blank(text: Bytes, start: int, end: int) -> None:
    """The later bytes of a character stay, so that characters still count right."""
    for at in range(start, end):
        if text[at] & 0xC0 != 0x80:
            text[at] = chars.BLANK


@inlined
def _read_escape(text: Bytes, at: int) -> None:
    r"""Exports write a line end as \n. Before a small letter, \r and \t are likelier a slash and a word: C:\temp."""
    letter = text[at + 1]
    if letter == chars.LOWER_N:
        text[at], text[at + 1] = chars.BLANK, chars.LINE_FEED
    elif (letter == chars.LOWER_R or letter == chars.LOWER_T) and not u.is_lower(decode(text, at + 2)[0]):
        text[at] = text[at + 1] = chars.BLANK


@helper
def read_markup(text: Bytes, size: int) -> None:
    for block in range(0, size, 64):
        pending = equal_to(text, block, chars.AMPERSAND) | equal_to(text, block, chars.BACKSLASH)
        while pending:
            at = block + lowest_bit(pending)
            pending = without_lowest_bit(pending)
            if text[at] == chars.AMPERSAND:
                _read_entity(text, at)
            elif text[at] == chars.BACKSLASH:
                _read_escape(text, at)
    is_xml = _has_closing_tags(text, size)
    unclosed = int64(0)
    for block in range(0, size, 64):
        pending = equal_to(text, block, chars.LESS_THAN) | equal_to(text, block, u.ENTITY_LEAD)
        while pending:
            at = block + lowest_bit(pending)
            pending = without_lowest_bit(pending)
            is_doubled = at > 0 and text[at - 1] == chars.LESS_THAN  # <<so>> is a quotation
            if decode(text, at)[0] == chars.LESS_THAN and not is_doubled:
                unclosed = _read_tag(text, at, size, is_xml, unclosed)
