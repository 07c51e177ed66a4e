"""Which language texts are in.

Counts of common words settle most texts. The rest go to py3langid's naive Bayes classifier, which takes 0.5 s to load.
"""

import re
import threading
import tomllib
import unicodedata
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa

from seedlex.errors import argument
from seedlex.language.cues import shipped_cues
from seedlex.language.facts import ENGLISH, UNDETERMINED, Language
from seedlex.language.inflection import is_known
from seedlex.runtime.progress import log

if TYPE_CHECKING:
    from py3langid.langid import LanguageIdentifier

    from seedlex.text.corpus import Vocabulary

TEXTS_SAMPLED = 100
_TEXTS_GLANCED_AT = 12  # enough to confirm English, which is the default anyway
_TEXTS_SEARCHED = 10_000  # for those that are not blank
_BYTES_SAMPLED = 160  # of each text, so that one long text cannot outvote the others
_CHARACTERS_READ = TEXTS_SAMPLED * _BYTES_SAMPLED  # of a single text
WORDS_SAMPLED = 200

_SHARE_IF_PRESUMED = 1 / 5  # of a text's words, that are common words of English or of the expected language
_SHARE_OTHERWISE = 1 / 3  # a close relative, as Catalan is of Spanish, reaches a quarter
_FEW_FOREIGN_WORDS = 2  # so few may be a name or slang, as in "y u mad", so the classifier must agree
_SHORT_TEXT = 40  # characters; on fewer, the classifier takes "Mozzarella sticks" for Italian
_PRIOR_ODDS = 3  # of a presumed language against any other
_SURE = 0.6  # the probability that the classifier's guess needs on its own
_PLAUSIBLE = 0.1  # and if a marker word or an expectation confirms it
_SHARE_OF_FOREIGN_TERMS = 1 / 20  # an English lexicon has fewer, such as "naïve"

_IN_NO_LANGUAGE = re.compile(r"(?:https?://|www\.|@)\S+|&#?\w+;|<[^<>]*>")  # addresses, mentions and markup
_WORD = re.compile(r"\w+(?:'\w+)?")
_UNSPACED = re.compile("[\u3040-\u9fff]")  # kana and Han
_LOADING = threading.Lock()  # so that threads do not each load the classifier


@cache
def marker_words() -> dict[str, frozenset[str]]:
    """By language, the words that give it away."""
    listed = tomllib.loads(Path(__file__).with_name("marker_words.toml").read_text("utf-8"))
    return {code: frozenset(words.split()) for code, words in listed.items()}


@cache
def _common_words(code: str) -> frozenset[str]:
    return marker_words()[code].union(shipped_cues(code).word_list("function"))


def _plain(text: str) -> str:
    """Only what tells a language, with styled letters and Arabic presentation forms as ordinary letters."""
    return " ".join(_IN_NO_LANGUAGE.sub(" ", unicodedata.normalize("NFKC", text)).split())


def _words(text: str) -> list[str]:
    """The words of a text, and the characters of Chinese and Japanese."""
    return _WORD.findall(text.lower().replace("’", "'")) + _UNSPACED.findall(text)


def _marked_languages(words: Iterable[str]) -> list[str]:
    """The languages that have a marker word among some words."""
    distinct = set(words)
    return [code for code, own in marker_words().items() if not own.isdisjoint(distinct)]


def _count_common_words(words: list[str], code: str) -> int:
    return sum(map(_common_words(code).__contains__, words))


def _count_foreign_words(words: list[str], code: str) -> int:
    """How many of a language's common words occur, without those that English shares, as Polish "i" and "to"."""
    if code == UNDETERMINED:
        return 0
    return len(_common_words(code).intersection(words) - _common_words(ENGLISH))


def _leading_language(words: list[str], expected: str | None) -> str:
    """Of the expected language and those with a marker word, the one with most common words, or `UNDETERMINED`."""
    signs = _marked_languages(words)
    candidates = [expected, *signs] if expected in marker_words() else signs
    return max(
        candidates,
        key=lambda code: (_count_common_words(words, code), code == expected, code == ENGLISH),
        default=UNDETERMINED,
    )


def _is_plainly_in(words: list[str], code: str, *, presumed: bool) -> bool:
    """Whether enough of some words are a language's common words."""
    if code == UNDETERMINED or not words:
        return False
    share = _count_common_words(words, code) / len(words)
    if presumed:
        return share >= _SHARE_IF_PRESUMED
    return share == 1 or (share >= _SHARE_OTHERWISE and _count_foreign_words(words, code) > _FEW_FOREIGN_WORDS)


@cache
def _classifier() -> "LanguageIdentifier":
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    classifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    # Those without an ISO 639-1 code, such as Nigerian Pidgin and Wu, would claim English slang and Chinese.
    classifier.set_languages([code for code in classifier.labels if len(code) == 2])
    return classifier


def _classify(text: str, presumed: str | None = None) -> tuple[str, float]:
    """The likeliest language of a text, or the `presumed` one if that comes close, and its probability."""
    if not any(map(str.isalpha, text)):
        return UNDETERMINED, 0.0
    with _LOADING:
        classifier = _classifier()
    ranking: list[tuple[str, float]] = classifier.rank(text.lower())
    best, highest = ranking[0]
    if presumed and (probability := dict(ranking).get(presumed, 0.0)) * _PRIOR_ODDS >= highest:
        return presumed, probability
    return best, highest


def _is_foreign_term(term: str) -> bool:
    words = _words(term)
    return not "".join(words).isascii() or any(code != ENGLISH for code in _marked_languages(words))


def guess_language(terms: Sequence[str]) -> str:
    """A quick guess at the language of a lexicon's terms, if they do not look English. It may well be wrong."""
    if sum(map(_is_foreign_term, terms)) < _SHARE_OF_FOREIGN_TERMS * len(terms):
        return UNDETERMINED
    return _classify(_plain(" ".join(terms)))[0]


def identify_text(text: str, expected: str | None = None, *, likely: str | None = None) -> str:
    """The code of a text's language, or `UNDETERMINED`.

    Among close relatives, the `expected` one is preferred. A guess needs no marker word if it is `likely` anyway.
    """
    text = _plain(text[:_CHARACTERS_READ])
    words = _words(text)
    leader = _leading_language(words, expected)
    if _is_plainly_in(words, leader, presumed=leader in (ENGLISH, expected, likely)):
        return leader
    # Among English texts, one without foreign letters or words is nearly always slang or a list of names.
    looks_foreign = not "".join(words).isascii() or _count_foreign_words(words, leader) >= _FEW_FOREIGN_WORDS
    if not (looks_foreign or likely) and (expected == ENGLISH or len(text) < _SHORT_TEXT):
        return UNDETERMINED
    code, probability = _classify(text, expected or likely)
    is_confirmed = code in (expected, likely) or code in _marked_languages(words)
    return code if probability >= (_PLAUSIBLE if is_confirmed else _SURE) else UNDETERMINED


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
    leader = _leading_language(words, None)
    if _is_plainly_in(words, leader, presumed=leader == ENGLISH):
        return leader
    look_english = 2 * sum(is_known(word, ENGLISH) for word in words) >= len(words)
    if look_english and leader in (ENGLISH, UNDETERMINED):
        return ENGLISH
    code, _ = _classify(_plain(" ".join(words)))
    if code in _marked_languages(words):
        return code
    if look_english:
        return ENGLISH
    return UNDETERMINED if code == ENGLISH else code


def identify_vocabulary(vocabulary: "Vocabulary") -> str:
    """The language of a tokenised corpus, told from its commonest words."""
    commonest = np.flatnonzero(vocabulary.is_word)[:WORDS_SAMPLED]
    return identify_words([vocabulary.tokens[number] for number in commonest])
