"""Which language texts are in. CLD2 guesses, and a doubtful guess counts only if telltale words confirm it."""

import re
import tomllib
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa
import pycld2

from seedlex.errors import argument
from seedlex.language.cues import shipped_cues
from seedlex.language.facts import ENGLISH, UNDETERMINED, Language, standard_code
from seedlex.language.inflection import is_known
from seedlex.runtime.progress import log

if TYPE_CHECKING:
    from seedlex.text.corpus import Vocabulary

TEXTS_SAMPLED = 100
_TEXTS_GLANCED_AT = 12  # enough to confirm English, which is the default anyway
_TEXTS_SEARCHED = 10_000  # for those that are not blank
_BYTES_SAMPLED = 160  # of each text, so that one long text cannot outvote the others
_CHARACTERS_READ = TEXTS_SAMPLED * _BYTES_SAMPLED  # of a single text
WORDS_SAMPLED = 200
_LEAST_FUNCTION_WORDS = 3  # to settle what CLD2 cannot
_LEAST_BYTES = 40  # of letters; on fewer, CLD2 takes names and slang for rare languages

_IN_NO_LANGUAGE = re.compile(r"(?:https?://|www\.|@)\S+|&#?\w+;|<[^<>]*>")  # addresses, mentions and markup
_WORD = re.compile(r"\w+(?:'\w+)?")
_LAST_LATIN = "\u024f"
_FIRST_UNSPACED = "\u3040"  # kana, then Han


@cache
def telltales() -> dict[str, frozenset[str]]:
    """By language, the words that give it away."""
    listed = tomllib.loads(Path(__file__).with_name("telltales.toml").read_text("utf-8"))
    return {code: frozenset(words.split()) for code, words in listed.items()}


def _plain(text: str) -> str:
    """Only what tells a language. CLD2 refuses control characters and unassigned code points."""
    text = " ".join(_IN_NO_LANGUAGE.sub(" ", text).split())
    return text if text.isprintable() else "".join(filter(str.isprintable, text))


def _words(text: str) -> list[str]:
    """The words of a text, and the characters of Chinese and Japanese."""
    words = _WORD.findall(text.lower().replace("’", "'"))
    return words if text.isascii() else words + [character for character in text if character >= _FIRST_UNSPACED]


def _is_in_other_script(text: str) -> bool:
    return 2 * sum(character > _LAST_LATIN and character.isalpha() for character in text) > len(text)


def _has_telltale(words: list[str], code: str) -> bool:
    return code in telltales() and not telltales()[code].isdisjoint(words)


@cache
def _function_words(code: str) -> frozenset[str]:
    return frozenset(shipped_cues(code).word_list("function"))


def _by_function_words(words: list[str]) -> str:
    """The language that has a telltale among some words, and most function words, if those are enough."""
    # Words that English shares, as Polish "i", "to" and "my", are no sign of another language.
    distinct = set(words) - _function_words(ENGLISH)
    counts = {code: len(distinct & _function_words(code)) for code in telltales() if _has_telltale(words, code)}
    best = max(counts, key=counts.__getitem__, default=UNDETERMINED)
    return best if counts.get(best, 0) >= _LEAST_FUNCTION_WORDS else UNDETERMINED


def _guess(text: str, *, expected: str | None = None, eager: bool) -> tuple[str, int]:
    """CLD2's answer, and the number of bytes that it rests on. Unless `eager`, it gives only reliable ones."""
    # English has no close relatives, and a hint would only make it win short texts in any language.
    hint = {"hintLanguageHTTPHeaders": expected} if expected not in (None, ENGLISH) else {}
    reliable, size, [(_, tag, _, _), *_] = pycld2.detect(text, isPlainText=True, bestEffort=eager, **hint)
    # What CLD2 takes for Scots is nearly always English slang.
    known = tag not in ("un", "sco") and not tag.startswith("xx") and (reliable or eager)
    return standard_code(tag) if known else UNDETERMINED, size


def guess_language(terms: Sequence[str]) -> str:
    """A quick guess at the language of a lexicon's terms, which may well be wrong."""
    return _guess(_plain(" ".join(terms)), eager=True)[0]


def identify_text(text: str, expected: str | None = None, *, likely: str | None = None) -> str:
    """The code of a text's language, or `UNDETERMINED`.

    Among close relatives, the `expected` one is preferred. A guess needs no telltale if it is `likely` anyway.
    """
    text = _plain(text[:_CHARACTERS_READ])
    code, size = _guess(text, expected=expected, eager=True)
    if code == likely or code == expected != ENGLISH or _has_telltale(words := _words(text), code):
        return code
    if size >= _LEAST_BYTES or _is_in_other_script(text):
        code, _ = _guess(text, expected=expected, eager=False)
        if code != UNDETERMINED:
            return code
    return _by_function_words(words)


def identify_texts(texts: "Iterable[str | None] | pa.LargeStringArray", *, likely: str | None = None) -> str:
    """The code of the language that most of the first texts are in, or `UNDETERMINED`."""
    if isinstance(texts, pa.Array):  # as bytes, since a batch may hold broken UTF-8
        first = texts[:_TEXTS_SEARCHED].view(pa.large_binary())
        texts = (text.as_py()[:_BYTES_SAMPLED].decode(errors="ignore") for text in first if text.is_valid)
    beginnings = (text[:_BYTES_SAMPLED] for text in texts if text)
    sample = list(islice(beginnings, _TEXTS_GLANCED_AT))
    code = identify_text("\n".join(dict.fromkeys(sample)), likely=likely)
    if code != ENGLISH and (more := list(islice(beginnings, TEXTS_SAMPLED - len(sample)))):
        return identify_text("\n".join(dict.fromkeys(sample + more)), likely=likely)
    return code


def state_language(code: str) -> None:
    """Tell the user which language was identified."""
    if code == UNDETERMINED:
        log.info(
            f"The texts' language is unclear, so they are read as English. To name it, add {argument('language')}."
        )
    else:
        log.info(f"The texts are in {Language(code).name}.")


def identify_words(terms: Sequence[str]) -> str:
    """The language of bare terms, such as seeds or tags: English if its dictionary has half of their words."""
    words = [word for term in terms[:WORDS_SAMPLED] for word in term.split()]
    text = _plain(" ".join(words))
    code, _ = _guess(text, eager=True)
    if _has_telltale(words, code):
        return code
    if 2 * sum(is_known(word, ENGLISH) for word in words) >= len(words):
        return ENGLISH
    return UNDETERMINED if code == ENGLISH else code


def identify_vocabulary(vocabulary: "Vocabulary") -> str:
    """The language of a tokenised corpus, told from its commonest words."""
    commonest = np.flatnonzero(vocabulary.is_word)[:WORDS_SAMPLED]
    return identify_words([vocabulary.tokens[number] for number in commonest])
