"""The plain spellings that a stretched, leet, styled, padded or masked word may stand for."""

import unicodedata
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import groupby, islice, product

import regex

MOST_READINGS = 256  # of one word
LONGEST_DISGUISE = 200  # characters
_STANDS_FOR = {
    **{"0": "o", "1": "il", "3": "e", "4": "a", "5": "s", "7": "t", "8": "b", "9": "g"},
    **{"@": "a", "$": "s", "!": "il", "|": "li", "+": "t", "€": "e"},
}
_MASK = "*"
# What people mask most (a model-written list). Stars that fit one of these stand for nothing else: f**k is no fork.
_OFTEN_MASKED = """
    arse arsehole ass asses asshole assholes bastard bastards bitch bitches bitching bullshit cock crap cunt cunts damn
    dick dickhead fag faggot faggots fuck fucked fucker fuckers fuckin fucking fucks motherfucker nigga niggas nigger
    niggers piss pissed prick pussy shit shits shitty slut sluts twat wanker whore whores
"""
_LOOK_ALIKES = str.maketrans("авекмнорстухіјѕԁαβεικνορτυχ", "abekmhopctyxijsdabeikvoptux")
_NO_SEPARATORS = str.maketrans("", "", "._-")
_STYLED_NAME = regex.compile(r"(?:LATIN|INDICATOR SYMBOL) (?:CAPITAL |SMALL )?LETTER (?:SMALL CAPITAL )?([A-Z])$")
_READS_OTHERWISE = regex.compile(rf"[{regex.escape(''.join(_STANDS_FOR))}]|(.)\1\1")
_MEASURE = regex.compile(r"[$€]?\d{2,}\p{L}{1,2}|\d(?:st|nd|rd|th|am|pm|s|x)")  # 45s, 1st, 5pm
_MODEL_NUMBER = regex.compile(r"\p{Lu}\d{2,}")  # A55


@cache
def _unstyled(character: str) -> str:
    plain = unicodedata.normalize("NFKC", character)
    styled = _STYLED_NAME.search(unicodedata.name(character, ""))
    return (styled[1] if styled else plain).casefold()


def _undressed(word: str) -> str:
    """Without styling, invisible characters, separators and piled-up accents."""
    if word.isascii():
        return word.lower().translate(_NO_SEPARATORS)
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
    if len(word) > LONGEST_DISGUISE or _MODEL_NUMBER.fullmatch(word):
        return
    word = _undressed(word)
    if not any(map(str.isalpha, word)) or _MEASURE.fullmatch(word):
        return
    yield word
    if not _READS_OTHERWISE.search(word):
        return
    choices = []
    for character, run in groupby(word):
        size = len(list(run))
        sizes = (2, 1) if size > 2 and character != _MASK else (size,)
        choices.append([letter * n for n in sizes for letter in _STANDS_FOR.get(character, character)])
    yield from map("".join, islice(product(*choices), MOST_READINGS))


def _filled(masked: str, words: Iterable[str]) -> list[str]:
    """The masked word with its beginning replaced by each word that fits there."""
    return [
        word + masked[len(word) :]
        for word in words
        if all(own in (_MASK, letter) for own, letter in zip(masked, word, strict=False))
    ]


class Unmasker:
    """Fills the stars of f**k, a letter for each, from a lexicon's words and the stems of its wildcard words."""

    def __init__(self, words: Iterable[str], stems: Iterable[str]) -> None:
        self._words, self._stems, self._often = map(self._by_shape, (words, stems, _OFTEN_MASKED.split()))

    @staticmethod
    def _by_shape(words: Iterable[str]) -> dict[tuple[str, int], list[str]]:
        shapes: dict[tuple[str, int], list[str]] = {}
        for word in sorted(filter(str.isalpha, words)):
            shapes.setdefault((word[0], len(word)), []).append(word)
        return shapes

    def spellings(self, word: str) -> list[str]:
        if _MASK not in word:
            return [word]
        shape = word[0], len(word)
        # Stars at the end may be emphasis or a rating, and leave too little to go by.
        if (often := _filled(word, self._often.get(shape, ()))) or word.endswith(_MASK):
            return often
        sizes = range(word.rindex(_MASK) + 1, len(word) + 1)
        stems = [stem for size in sizes for stem in self._stems.get((word[0], size), ())]
        return _filled(word, [*self._words.get(shape, ()), *stems])
