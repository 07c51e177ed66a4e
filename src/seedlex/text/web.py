"""Mark the addresses of a text (URLs, e-mail addresses and mentions), and part its hashtags in camel case."""

from typing import Any

from seedlex.runtime.arrays import Bytes
from seedlex.runtime.bits import equal_to, flagged, lowest_bit, without_lowest_bit
from seedlex.runtime.kernels import helper, int64
from seedlex.text import chars
from seedlex.text import unicode as u
from seedlex.text.byte_roles import ADDRESS, HEAD, PIECE, WORD
from seedlex.text.static_sets import among, characters, key_of, word_key, words
from seedlex.text.unicode import decode, is_digit, is_lower, is_upper, kind_of

# These make a domain of a bare name. Those that are words too (it, in, de, es) would swallow "nice.it was".
_TOP_LEVELS = words("au biz br ch cn co com edu fr gov info io jp ly net nl org pl ru uk")
_WWW = key_of("www")
_LONGEST_COUNTRY = 2  # letters; before a path, any such ending makes a domain: youtu.be/x
_LEAST_LETTERS = 3  # before a digit parts a hashtag, or after one begins a mention: #b2b and @5pm do neither
_BEFORE_PATH = characters("/?#:")
_AFTER_URL = characters(".,;:!?'*(")  # at its end, these belong to the sentence
_NEVER_IN_URL = characters('"<>[]{}|')
_IN_MAILBOX = characters("._+-%")


@helper
def _in_name(point: int) -> bool:
    kind = kind_of(point)
    return (kind == u.LETTER or kind == u.MARK or point == chars.UNDERSCORE) and not u.is_hangul(point)


@helper
def _label_end(text: Bytes, at: int) -> int:
    """The end of a run of letters, digits, underscores and inner hyphens."""
    point, after = decode(text, at)
    while _in_name(point) or (point == chars.HYPHEN and _in_name(decode(text, after)[0])):
        at = after
        point, after = decode(text, at)
    return at


@helper
def _begins_sentence(text: Bytes, at: int) -> bool:
    """After a dot, a capitalised word is no part of a domain. The writer left out a blank."""
    first, after = decode(text, at)
    return is_upper(first) and is_lower(decode(text, after)[0])


@helper
def _host_end(text: Bytes, at: int) -> tuple[int, int]:
    """From a dot or a name's start: the end of the labels that dots join, and that of the domain among them, or 0."""
    at, domain_end = _label_end(text, at), 0
    while text[at] == chars.DOT and _in_name(decode(text, at + 1)[0]):
        start, end = at + 1, _label_end(text, at + 1)
        if _begins_sentence(text, start):
            if domain_end:
                break
        elif among(word_key(text, start, end), _TOP_LEVELS):
            domain_end = end
        elif end - start == _LONGEST_COUNTRY and text[end] == chars.SLASH and is_lower(int64(text[start])):
            domain_end = end if _in_name(decode(text, end + 1)[0]) else domain_end
        at = end
    return at, domain_end


@helper
def _path_end(text: Bytes, at: int) -> int:
    """The end of the port, path and query that follow a host."""
    point, after = decode(text, at)
    if not among(point, _BEFORE_PATH):
        return at
    end, brackets = at, 0
    while (chars.BLANK < point <= chars.TILDE and not among(point, _NEVER_IN_URL)) or _in_name(point):
        if point == chars.OPENING_BRACKET:
            brackets += 1
        elif point == chars.CLOSING_BRACKET:
            if not brackets:
                break
            brackets -= 1
        if not among(point, _AFTER_URL):
            end = after
        point, after = decode(text, after)
    return end


@helper
def _name_start(text: Bytes, roles: Bytes, at: int, limit: int, is_mailbox: bool) -> int:
    """The start of the words before a place, with the single marks that join them."""
    while at > limit:
        joins = (
            among(int64(text[at - 1]), _IN_MAILBOX)
            if is_mailbox
            else text[at - 1] == chars.DOT or text[at - 1] == chars.HYPHEN
        )
        if joins and at - 1 > limit and roles[at - 2] & WORD:
            at -= 1
        elif not roles[at - 1] & WORD:
            break
        at -= 1
        if roles[at] & HEAD:
            break
    return at


@helper
def _word_start(roles: Bytes, at: int) -> int:
    while at > 0 and roles[at - 1] & WORD:
        at -= 1
        if roles[at] & HEAD:
            break
    return at


@helper
def _mention_end(text: Bytes, start: int) -> int:
    """The end of the user's name that starts here, or `start`."""
    end = letters_from = _label_end(text, start) if _in_name(decode(text, start)[0]) else start
    while letters_from > start and not is_digit(text[letters_from - 1]):
        letters_from -= 1
    if is_digit(text[start]) and end - letters_from < _LEAST_LETTERS:
        return start
    while end > start and text[end] == chars.DOT and is_lower(decode(text, end + 1)[0]):
        end = max(_label_end(text, end + 1), end + 1)
    return end


@helper
def _address_at(text: Bytes, roles: Bytes, at: int, limit: int) -> tuple[int, int, int]:
    """For a mark: the start and end of its address, which are equal if there is none, and where to look on from."""
    point, after = decode(text, at)
    follows_word = at > 0 and roles[at - 1] & WORD
    if point == chars.AT and not follows_word:
        end = _mention_end(text, after)
        return (at if end > after else end), end, end
    if not follows_word:
        return at, at, after
    if point == chars.AT:
        end, domain_end = _host_end(text, after)
        if end > _label_end(text, after) and (domain_end or not is_digit(text[end - 1])):
            return _name_start(text, roles, at, limit, True), end, end
    elif point == chars.COLON:
        first, after_first = decode(text, after)
        second, host = decode(text, after_first)
        if first == chars.SLASH and second == chars.SLASH:
            end = _path_end(text, _host_end(text, host)[0])
            return _word_start(roles, at), end, end
    elif point == chars.DOT:
        if text[at - 1] | 0x20 != chars.LOWER_W and _begins_sentence(text, after):  # the commonest case by far
            return at, at, after
        end, domain_end = _host_end(text, at)
        start = _word_start(roles, at)
        if word_key(text, start, at) == _WWW and end > at:
            domain_end = end
        elif domain_end:
            start = _name_start(text, roles, at, limit, False)
        else:
            return at, at, max(end, after)
        if text[domain_end] != chars.AT:
            end = _path_end(text, domain_end)
            return start, end, end
        return at, at, domain_end
    return at, at, after


@helper
def _part_hashtag(text: Bytes, roles: Bytes, at: int, size: int) -> bool:
    """Begin a word at each hump of the hashtag whose letters start here. Returns whether it has any."""
    is_parted, letters = False, 1
    previous, at = decode(text, at)
    while at < size and roles[at] & WORD and not roles[at] & HEAD:
        point, after = decode(text, at)
        following, beyond = decode(text, after)
        if is_upper(point):
            is_plural = following == chars.LOWER_S and not is_lower(decode(text, beyond)[0])  # #DVDs
            begins = is_lower(previous) or (is_lower(following) and not is_plural and kind_of(previous) == u.LETTER)
        else:
            begins = is_digit(point) and not is_digit(previous) and letters >= _LEAST_LETTERS
        if begins:
            roles[at] |= HEAD | PIECE
            is_parted, letters = True, 0
        if kind_of(point) != u.MARK:
            previous, letters = point, letters + 1
        at = after
    return is_parted


@helper
def web_marks(text: Bytes, roles: Bytes, block: int) -> Any:
    """Of 64 bytes, those at which an address or a hashtag may show."""
    before_word = equal_to(text, block, chars.DOT) | equal_to(text, block, chars.HASH)
    scheme = equal_to(text, block, chars.COLON) & ~equal_to(text, block + 1, chars.BLANK)
    anywhere = equal_to(text, block, chars.AT) | equal_to(text, block, u.ENTITY_LEAD)
    return before_word & flagged(roles, block + 1, WORD) | scheme | anywhere


@helper
def mark_web_text(text: Bytes, roles: Bytes, size: int, first_block: int) -> int:
    """Returns which of the roles ADDRESS and PIECE it gave."""
    found = done = marked = 0
    for block in range(first_block, size, 64):
        pending = web_marks(text, roles, block)
        while pending:
            at = block + lowest_bit(pending)
            pending = without_lowest_bit(pending)
            if at < done:
                continue
            if text[at] == chars.HASH:
                found |= PIECE if _part_hashtag(text, roles, at + 1, size) else 0
                continue
            start, end, done = _address_at(text, roles, at, marked)
            for inner in range(start, min(end, size)):
                roles[inner] |= ADDRESS
                found, marked = found | ADDRESS, end
    return found
