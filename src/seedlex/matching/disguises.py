"""The plain spellings that a stretched, leet, styled or padded word may stand for."""

import unicodedata
from collections.abc import Iterator
from functools import cache
from itertools import groupby, islice, product

import regex

MOST_READINGS = 256
LONGEST_DISGUISE = 200
_STANDS_FOR = {
    **{"0": "o", "1": "il", "3": "e", "4": "a", "5": "s", "7": "t", "8": "b", "9": "g"},
    **{"@": "a", "$": "s", "!": "il", "|": "li", "+": "t", "€": "e", "*": "aeiou"},
}
_LOOK_ALIKES = str.maketrans("авекмнорстухіјѕԁαβεικνορτυχ", "abekmhopctyxijsdabeikvoptux")
_STYLED_NAME = regex.compile(r"(?:LATIN|INDICATOR SYMBOL) (?:CAPITAL |SMALL )?LETTER (?:SMALL CAPITAL )?([A-Z])$")
_MEASURE = regex.compile(r"[$€]?\d{2,}\p{L}{1,2}|\d(?:st|nd|rd|th|am|pm|s|x)")  # 45s, 1st, 5pm


@cache
def _unstyled(character: str) -> str:
    plain = unicodedata.normalize("NFKC", character)
    styled = _STYLED_NAME.search(unicodedata.name(character, ""))
    return (styled[1] if styled else plain).casefold()


def _undressed(word: str) -> str:
    """Without styling, invisible characters, separators and piled-up accents."""
    word = unicodedata.normalize(
        "NFD", "".join(map(_unstyled, regex.sub(r"[\p{Cf}\p{Variation_Selector}._-]", "", word)))
    )
    if regex.search("[a-z]", word):
        word = word.translate(_LOOK_ALIKES)
        if len(regex.findall(r"\p{M}", word)) > 1:  # one accent makes another word: año is not ano
            word = regex.sub(r"\p{M}", "", word)
    return unicodedata.normalize("NFC", word)


def readings(word: str) -> Iterator[str]:
    """Likelier ones first. A number has none, and only three of a letter count as stretching: good is not god."""
    if len(word) > LONGEST_DISGUISE:
        return
    word = _undressed(word)
    if not regex.search(r"\p{L}", word) or _MEASURE.fullmatch(word):
        return
    choices = []
    for character, run in groupby(word):
        size = len(list(run))
        choices.append(
            [letter * n for n in ((2, 1) if size > 2 else (size,)) for letter in _STANDS_FOR.get(character, character)]
        )
    yield word
    yield from map("".join, islice(product(*choices), MOST_READINGS))
