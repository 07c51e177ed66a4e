"""The one rule for where a sentence ends, for kernels. It judges the place before a token of a scanned text."""

from seedlex.runtime.arrays import Bytes
from seedlex.runtime.kernels import helper, int64
from seedlex.text import abbreviations as listed
from seedlex.text import chars
from seedlex.text import unicode as u
from seedlex.text.byte_roles import WORD, leads_han
from seedlex.text.static_sets import among, characters, word_key
from seedlex.text.tokeniser import Scanner, end_of, first_point, in_address, is_tight, is_word, start_of
from seedlex.text.unicode import decode, is_digit, is_lower, is_upper, kind_of

STOPS = ".!?…。！？｡．؟۔।॥։።။។"
"""The marks that can end a sentence."""

# What lies between two tokens. The last two end a sentence.
SAME_LINE = 0
WRAP = 1  # the line was merely full
NEW_LINE = 2
BLANK_LINE = 3

NO_STOP = -1
WIDEST_WRAP = 100  # columns; nobody wraps text at more
_NARROWEST_WRAP = 50  # columns
_NARROWEST_COLUMN = 25  # columns, where a line nearby begins in lower case and so shows that the text is wrapped
_RAGGED_EDGE = 15  # columns by which neighbouring lines of wrapped text differ at most
_LONGEST_ITEM = 3  # words in a capitalised line that is taken for an item of a list
_LOOK_AHEAD = 400  # bytes in which a wrapped sentence is expected to end
_WIDE_FROM = 0x2E80  # characters from here on take two columns

_STOPS = characters(STOPS)
_CLOSERS = characters(")]}”’」』）】》")
_QUOTES = characters("\"'“‘«»‹›")  # these open in one language or place, and close in another
_PAUSES = characters(",;:，、،")
_BULLETS = characters("-*+>#•·‣◦▪●■–—✓✔→・")


@helper
def is_stop(scanner: Scanner, token: int) -> bool:
    return among(first_point(scanner, token), _STOPS)


@helper
def _key(scanner: Scanner, token: int) -> int:
    return word_key(scanner.text, start_of(scanner, token), end_of(scanner, token))


@helper
def _line_end(scanner: Scanner, token: int) -> int:
    """What the white space before a token holds. WRAP stands for a single line feed, which may be one."""
    found, at = SAME_LINE, end_of(scanner, token - 1)
    while at < scanner.starts[token]:
        point, at = decode(scanner.text, at)
        is_feed = point == chars.LINE_FEED or (
            point == chars.CARRIAGE_RETURN and decode(scanner.text, at)[0] != chars.LINE_FEED
        )
        is_forced = point == u.FORCED_LINE_END or point == u.LINE_SEPARATOR
        if point == u.PARAGRAPH_SEPARATOR or (found != SAME_LINE and (is_feed or is_forced)):
            return BLANK_LINE
        if is_feed or is_forced:
            found = WRAP if is_feed else NEW_LINE
    return found


@helper
def _is_letter(scanner: Scanner, token: int) -> bool:
    """Whether a token is a single letter of a script that has case."""
    point, end = decode(scanner.text, start_of(scanner, token))
    return end == end_of(scanner, token) and (is_upper(point) or is_lower(point))


@helper
def _byte_after(scanner: Scanner, token: int) -> int:
    return int64(scanner.text[scanner.ends[token]])


@helper
def _is_opener(scanner: Scanner, token: int) -> bool:
    is_initial = _byte_after(scanner, token) == chars.DOT
    return is_upper(first_point(scanner, token)) and not is_initial and among(_key(scanner, token), listed.OPENERS)


@helper
def _is_small_number(scanner: Scanner, token: int) -> bool:
    start, end = start_of(scanner, token), end_of(scanner, token)
    return end - start <= 2 and is_digit(scanner.text[start]) and is_digit(scanner.text[end - 1])


@helper
def _follows_stop(scanner: Scanner, token: int) -> bool:
    """Whether a word and its stop lie before a token, as they do not in 4.5 and No. 5."""
    if token < 2 or not is_stop(scanner, token - 1) or is_digit(first_point(scanner, token - 2)):
        return False
    key = _key(scanner, token - 2)
    return not (among(key, listed.NUMBERED) or among(key, listed.OTHERS) or among(key, listed.LEADERS))


@helper
def _is_inner_dot(scanner: Scanner, dot: int) -> bool:
    """Whether the dot after a word belongs to an abbreviation, an initial, an ordinal or a file's name."""
    word, after = dot - 1, dot + 1
    key, initial, following = _key(scanner, word), first_point(scanner, word), first_point(scanner, after)
    if is_tight(scanner, after) and among(_key(scanner, after), listed.NAME_ENDINGS):
        return True
    if _is_small_number(scanner, word):
        if word == 0 or _line_end(scanner, word) or _follows_stop(scanner, word):  # it numbers an item
            return not _line_end(scanner, after)
        return among(_key(scanner, word - 1), listed.BEFORE_ORDINAL) and not _is_opener(scanner, after)
    is_letter = _is_letter(scanner, word)
    if (
        _is_letter(scanner, after)
        and _byte_after(scanner, after) == chars.DOT
        and (is_letter or is_tight(scanner, after))
    ):
        return True  # z. B. and Ph.D.
    if is_digit(following) and among(key, listed.NUMBERED):
        return True
    if is_letter and word > 1 and is_tight(scanner, word):
        if first_point(scanner, word - 1) != chars.DOT:  # a/c
            return False
        key = word_key(scanner.text, start_of(scanner, word - 2), end_of(scanner, word))
    elif is_letter and (initial == chars.UPPER_I or initial == chars.LOWER_I):
        return False
    if among(key, listed.LEADERS) or (is_upper(initial) and (is_letter or among(key, listed.TITLES))):
        return not _is_opener(scanner, after)
    if following == chars.CLOSING_BRACKET and _byte_after(scanner, after) == chars.BLANK:
        following = decode(scanner.text, end_of(scanner, after) + 1)[0]
    return (is_letter or among(key, listed.OTHERS)) and not is_upper(following)


@helper
def is_inner_mark(scanner: Scanner, mark: int) -> bool:
    """Whether a token, which is not the last, parts nothing: it lies in a number, an abbreviation or an address."""
    point = first_point(scanner, mark)
    if in_address(scanner, mark):
        return True
    if is_word(point):
        return False
    before_digit = is_tight(scanner, mark + 1) and is_digit(first_point(scanner, mark + 1))
    if not is_tight(scanner, mark):
        return before_digit and point == chars.DOT  # .5
    previous = first_point(scanner, mark - 1)
    if before_digit and (
        is_digit(scanner.text[start_of(scanner, mark) - 1]) or previous == chars.DOLLAR
    ):  # 4.5 and 1,000
        return True
    return point == chars.DOT and is_word(previous) and _is_inner_dot(scanner, mark)


@helper
def _trails(scanner: Scanner, token: int) -> bool:
    """Whether a token stays with the stop before it: a closing quote or bracket, an emoji or an emoticon."""
    point, end = decode(scanner.text, start_of(scanner, token))
    if kind_of(point) == u.PICTURE or among(point, _CLOSERS):
        return True
    if among(point, _QUOTES):
        return (is_tight(scanner, token) or point == chars.RIGHT_GUILLEMET) and not is_word(
            decode(scanner.text, end)[0]
        )
    if not is_tight(scanner, token):
        return (point == chars.COLON or point == chars.SEMICOLON) and not is_word(decode(scanner.text, end)[0])
    eyes = first_point(scanner, token - 1)
    return (eyes == chars.COLON or eyes == chars.SEMICOLON) and not is_word(point)


@helper
def _last_mark(scanner: Scanner, token: int) -> int:
    """The token before this one, passing over what trails on the same line."""
    mark = token - 1
    while mark > 0 and _trails(scanner, mark) and not _line_end(scanner, mark):
        mark -= 1
    return mark


@helper
def stop_before(scanner: Scanner, token: int) -> int:
    """The stop that ends a sentence before a token, or NO_STOP."""
    following = first_point(scanner, token)
    if is_stop(scanner, token) or (among(following, _PAUSES) and is_tight(scanner, token)) or _trails(scanner, token):
        return NO_STOP
    stop = _last_mark(scanner, token)
    if not is_stop(scanner, stop) or is_inner_mark(scanner, stop):
        return NO_STOP
    first = stop
    while is_tight(scanner, first) and is_stop(scanner, first - 1):
        first -= 1
    if first == 0 or _line_end(scanner, first) > WRAP:  # ...and so a text may begin
        return NO_STOP
    last = first_point(scanner, token - 1)
    is_quoted = (among(last, _QUOTES) or among(last, _CLOSERS)) and is_tight(scanner, stop + 1)
    if is_quoted and is_lower(following) and first_point(scanner, stop) != chars.DOT:  # "Great!" she said
        return NO_STOP
    return stop


@helper
def _measure_line(text: Bytes, at: int, step: int) -> tuple[int, int, int]:
    """From a byte to its line's start (step -1) or end (step 1): columns, blanks, and the byte that it stopped at."""
    columns = blanks = 0
    while (
        at >= 0
        and text[at]
        and text[at] != chars.LINE_FEED
        and text[at] != chars.CARRIAGE_RETURN
        and columns <= WIDEST_WRAP
    ):
        if text[at] & 0xC0 != 0x80:
            columns += 2 if decode(text, at)[0] >= _WIDE_FROM else 1
        if text[at] == chars.BLANK:
            blanks += 1
        at += step
    return columns, blanks, at


@helper
def width_before(scanner: Scanner, token: int) -> int:
    """The columns of the line that ends before a token, counted no further than past WIDEST_WRAP."""
    return _measure_line(scanner.text, end_of(scanner, token - 1) - 1, -1)[0]


@helper
def is_full(columns: int) -> bool:
    return _NARROWEST_WRAP <= columns <= WIDEST_WRAP


@helper
def _stop_follows(text: Bytes, at: int) -> bool:
    """Whether a stop comes soon, and before any blank line."""
    limit, line_feeds = at + _LOOK_AHEAD, 0
    while at < limit and text[at] and line_feeds < 2:
        point, at = decode(text, at)
        if among(point, _STOPS) and not is_digit(text[at]):
            return True
        if point == chars.LINE_FEED:
            line_feeds += 1
        elif kind_of(point) != u.SPACE:
            line_feeds = 0
    return False


@helper
def _begins_item(scanner: Scanner, token: int) -> bool:
    point, mark = first_point(scanner, token), _byte_after(scanner, token)
    if _is_small_number(scanner, token):
        return (mark == chars.DOT or mark == chars.CLOSING_BRACKET) and not is_digit(
            scanner.text[end_of(scanner, token) + 1]
        )
    return (
        among(point, _BULLETS)
        or kind_of(point) == u.PICTURE
        or (mark == chars.CLOSING_BRACKET and _is_letter(scanner, token))
    )


@helper
def _is_wrapped(scanner: Scanner, token: int) -> bool:
    """Whether the line that a token begins goes on with the sentence of the line above."""
    text, last = scanner.text, first_point(scanner, token - 1)
    if _begins_item(scanner, token) or last == chars.COLON or kind_of(last) == u.PICTURE:
        return False
    mark = _last_mark(scanner, token)
    if is_stop(scanner, mark):
        return is_inner_mark(scanner, mark)
    if among(last, _PAUSES):
        return not _is_opener(scanner, token) or is_full(width_before(scanner, token))
    if last != chars.UPPER_A and among(_key(scanner, token - 1), listed.NEVER_LAST):
        return True
    columns, blanks, before = _measure_line(text, end_of(scanner, token - 1) - 1, -1)
    is_prose = _stop_follows(text, start_of(scanner, token))
    if is_lower(first_point(scanner, token)):
        is_sentence = blanks >= _LONGEST_ITEM and is_upper(decode(text, before + 1)[0])
        return is_prose or is_sentence or is_full(columns) or among(_key(scanner, token - 1), listed.SELDOM_LAST)
    # A capital, a digit or a script without case says nothing, so the lines around must look wrapped.
    is_continued = is_lower(decode(text, before + 1)[0])
    if before > 0 and text[before - 1] == chars.CARRIAGE_RETURN:
        before -= 1
    above = _measure_line(text, before - 1, -1)[0]
    below, _, after = _measure_line(text, start_of(scanner, token), 1)
    is_continued |= is_lower(decode(text, after + 2 if text[after] == chars.CARRIAGE_RETURN else after + 1)[0])
    is_even = min(abs(above - columns), abs(below - columns)) <= _RAGGED_EDGE
    if not (is_prose and is_even):
        return False
    if is_continued:
        return _NARROWEST_COLUMN <= columns <= WIDEST_WRAP
    return is_full(columns) and not _is_opener(scanner, token)


@helper
def line_break_before(scanner: Scanner, token: int) -> int:
    line_end = _line_end(scanner, token)
    return NEW_LINE if line_end == WRAP and not _is_wrapped(scanner, token) else line_end


@helper
def is_plain_gap(scanner: Scanner, token: int) -> bool:
    """A quick test that holds at most places: a word or a comma, then at most a blank. No sentence ends there."""
    text, start, end = scanner.text, start_of(scanner, token - 1), end_of(scanner, token - 1)
    gap = start_of(scanner, token) - end
    # Written without branches, which would be mispredicted.
    is_word_or_comma = (scanner.roles[start] & WORD != 0) | leads_han(text[start]) | (text[start] == chars.COMMA)
    return bool(is_word_or_comma & ((gap == 0) | ((gap == 1) & (text[end] == chars.BLANK))))
