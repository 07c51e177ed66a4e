"""Which language texts are in.

Counts of common words settle most texts. The rest go to py3langid's naive Bayes classifier, which takes 0.5 s to load.
"""

import re
import threading
import tomllib
import unicodedata
from collections import Counter
from collections.abc import Container, Iterable, Sequence
from functools import cache
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING

import polars as pl

from seedlex.errors import argument
from seedlex.language.cues import shipped_cues
from seedlex.language.facts import ENGLISH, UNDETERMINED, Language
from seedlex.language.inflection import is_known
from seedlex.runtime.progress import log

if TYPE_CHECKING:
    from py3langid.langid import LanguageIdentifier

_TEXTS_SAMPLED = 100
_BYTES_READ = 16_000  # of all those texts together

_SHARE_IF_PRESUMED = 1 / 5  # of a text's words, that are common words of English or of the expected language
_SHARE_OTHERWISE = 1 / 3  # a close relative, as Catalan is of Spanish, reaches a quarter
_FEW_FOREIGN_WORDS = 2  # so few may be a name or slang, as in "y u mad", so the classifier must agree
_SHORT_TEXT = 40  # characters; on fewer, the classifier takes "Mozzarella sticks" for Italian
_TERM_WORDS = 3  # at most
_PRIOR_ODDS = 3  # of a presumed language against any other
_SURE = 0.6  # the probability that the classifier's guess needs on its own
_PLAUSIBLE = 0.1  # and if a marker word or an expectation confirms it
_FEW_FOREIGN_TEXTS = 1 / 20  # an English lexicon has fewer foreign terms, such as "naïve"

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


def _probabilities(text: str) -> dict[str, float]:
    """By language, the likeliest first."""
    with _LOADING:
        classifier = _classifier()
    return dict(classifier.rank(text.lower()))


def _classify(text: str, presumed: str | None) -> tuple[str, float]:
    """The likeliest language of a text, or the `presumed` one if that comes close, and its probability."""
    probabilities = _probabilities(text)
    best = next(iter(probabilities))
    if presumed and probabilities.get(presumed, 0.0) * _PRIOR_ODDS >= probabilities[best]:
        return presumed, probabilities[presumed]
    return best, probabilities[best]


def _sample(texts: Sequence[str] | pl.Series) -> list[str]:
    """The beginnings of some texts, drawn from all over."""
    if isinstance(texts, pl.Series):
        filled = texts.cast(pl.Binary).filter(texts.str.len_bytes() > 0)  # as bytes, which may be broken UTF-8
        drawn = filled.gather(_places(len(filled))).to_list()
    else:
        drawn = [texts[place][:_BYTES_READ].encode(errors="ignore") for place in _places(len(texts))]
    beginnings = (_plain(text[: _BYTES_READ // len(drawn)].decode(errors="ignore")) for text in drawn)
    return [text for text in beginnings if any(map(str.isalpha, text))]


def _places(count: int) -> list[int]:
    return list(range(count)) if count <= _TEXTS_SAMPLED else Random(0).sample(range(count), _TEXTS_SAMPLED)


def _by_common_words(text: str, expected: str | None, likely: str | None) -> str:
    words = _words(text)
    leader = _leading_language(words, expected)
    return leader if _is_plainly_in(words, leader, presumed=leader in (ENGLISH, expected, likely)) else UNDETERMINED


def _looks_foreign(text: str, expected: str | None) -> bool:
    words = _words(text)
    if not "".join(words).isascii():
        return True
    return _count_foreign_words(words, _leading_language(words, expected)) >= min(_FEW_FOREIGN_WORDS, len(words))


def _are_english(words: list[str]) -> bool:
    return 2 * sum(is_known(word, ENGLISH) for word in words) > len(words)


def _pooled_votes(texts: list[str], expected: str | None, likely: str | None, voted: Container[str]) -> list[str]:
    """The votes of texts that say too little one by one. `voted` are the languages of the others."""
    pooled = " ".join(dict.fromkeys(texts))
    if (code := _by_common_words(pooled, expected, likely)) != UNDETERMINED:
        return [code] * len(texts)
    # Among English texts, one without foreign letters or words is nearly always slang or a list of names.
    are_foreign = [_looks_foreign(text, expected) for text in texts]
    looks_foreign = sum(are_foreign) >= _FEW_FOREIGN_TEXTS * len(texts)
    if not (looks_foreign or likely) and (expected == ENGLISH or len(pooled) < _SHORT_TEXT):
        return [UNDETERMINED] * len(texts)
    # The classifier knows running text, and is unsure of a list of terms. There, the English dictionary decides first.
    words = _words(pooled)
    is_list = len(texts) > 1 and all(len(_words(text)) <= _TERM_WORDS for text in texts)
    if is_list and _are_english(words):
        return [ENGLISH] * len(texts)
    code, probability = _classify(pooled, expected or likely)
    is_confirmed = is_list or code in (expected, likely) or code in voted or code in _marked_languages(words)
    if probability < (_PLAUSIBLE if is_confirmed else _SURE):
        return [UNDETERMINED] * len(texts)
    if code == ENGLISH or len(texts) == 1:
        return [code] * len(texts)
    # A few foreign texts can carry the pool, so each of the others chooses between its language and English.
    others = [_probabilities(text) for text, is_foreign in zip(texts, are_foreign, strict=True) if not is_foreign]
    return [code] * sum(are_foreign) + [code if own[code] > own[ENGLISH] else ENGLISH for own in others]


def identify_language(
    texts: Sequence[str] | pl.Series, expected: str | None = None, *, likely: str | None = None
) -> str:
    """The code of the language that most of some texts or terms are in, or `UNDETERMINED`. Each has one vote.

    Among close relatives, the `expected` one is preferred. A guess needs no marker word if it is `likely` anyway.
    """
    sample = _sample(texts)
    codes = [_by_common_words(text, expected, likely) for text in sample]
    votes = Counter(code for code in codes if code != UNDETERMINED)
    unclear = [text for text, code in zip(sample, codes, strict=True) if code == UNDETERMINED]
    if unclear and 2 * max(votes.values(), default=0) <= len(sample):
        votes.update(_pooled_votes(unclear, expected, likely, votes))
    code = max(votes, key=lambda code: (votes[code], code == ENGLISH, code != UNDETERMINED), default=UNDETERMINED)
    if code == UNDETERMINED and expected is None and len(sample) > 1 and _are_english(_words(" ".join(sample))):
        return ENGLISH
    return code


def state_language(code: str) -> None:
    """Tell the user which language was identified."""
    if code == UNDETERMINED:
        log.info(
            f"The texts' language is unclear, so they are read as English. To name it, add {argument('language')}."
        )
    else:
        log.info(f"The texts are in {Language(code).name}.")
