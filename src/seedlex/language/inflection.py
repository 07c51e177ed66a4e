"""The one source of inflection: simplemma's dictionaries and rules, corrected by a language's `[forms]` table."""

from collections.abc import Iterable
from functools import cache
from typing import TYPE_CHECKING

from seedlex.language.cues import shipped_cues
from seedlex.text.terms import term_keys

if TYPE_CHECKING:
    from simplemma.strategies import DefaultStrategy

_LONGEST_WORD = 50  # characters; longer tokens are no words, and would be slow to take apart
_NOUN_ENDINGS = ("e", "n", "en", "es")  # in German; a name takes only an s
_SHORTEST_STEM = 3  # letters; "bring" is no form of what "bred" is a form of
_SIMPLEMMA_CODES = {"no": "nb", "hr": "hbs", "sr": "hbs", "bs": "hbs"}
CAPITALISE_NOUNS = ("de", "lb")


@cache
def _lemmatiser() -> "DefaultStrategy":
    from simplemma.strategies import DefaultStrategy

    return DefaultStrategy()


@cache
def has_lemmas(language: str) -> bool:
    """Whether the lemmatiser covers a language."""
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    return _SIMPLEMMA_CODES.get(language, language) in SUPPORTED_LANGUAGES


def is_known(word: str, language: str) -> bool:
    """Whether a covered language's dictionary has a word, in lower case or capitalised."""
    lemmatiser, code = _lemmatiser(), _SIMPLEMMA_CODES.get(language, language)
    return any(lemmatiser.is_dictionary_member(spelling, code) for spelling in (word, word.capitalize()))


def is_declined(noun: str, language: str) -> bool:
    """In a language that capitalises nouns: whether the dictionary has forms of one, as it seldom has of a name."""
    lemmatiser, noun = _lemmatiser(), noun.capitalize()
    lemma = lemmatiser.get_lemma(noun, language) or noun
    forms = [noun + ending for ending in _NOUN_ENDINGS if lemmatiser.is_dictionary_member(noun + ending, language)]
    return noun not in (lemma, lemma + "s") or any(lemmatiser.get_lemma(form, language) == lemma for form in forms)


def _spellings(word: str, language: str) -> list[str]:
    """How the dictionary may spell a folded word. Folding took its capital, its ß and its final sigma."""
    if word.endswith("σ"):
        return [word[:-1] + "ς"]
    if language not in CAPITALISE_NOUNS:
        return [word]
    lower = dict.fromkeys([word, word.replace("ss", "ß")])
    spellings = [spelling for each in lower for spelling in (each, each.capitalize())]
    return [spelling for spelling in spellings if _lemmatiser().is_dictionary_member(spelling, language)] or [word]


@cache
def _corrections(language: str) -> dict[str, list[str]]:
    cues = shipped_cues(language)
    corrected = {word: [word] for word in cues.word_list("uninflected")}
    for lemma, forms in cues.forms.items():
        for form in forms.split():
            corrected.setdefault(form.casefold(), []).append(lemma)
    return corrected


def _look_up(word: str, language: str) -> list[str]:
    """The lemmas of a folded word as the dictionary spells them, the likeliest first."""
    if corrected := _corrections(language).get(word):
        return corrected
    # A contraction is no form of its first half: "wasn't" must not count as "be".
    is_contraction = "'" in word and language == "en"
    if not word[:1].isalpha() or len(word) > _LONGEST_WORD or is_contraction or not has_lemmas(language):
        return [word]
    code = _SIMPLEMMA_CODES.get(language, language)
    return [_lemmatiser().get_lemma(spelling, code) or word for spelling in _spellings(word, language)]


def lemmas(terms: Iterable[str], language: str) -> list[str]:
    """Each folded word or phrase with its words reduced to their likeliest lemmas. An unknown word stays."""
    phrases = [term.split(" ") for term in terms]
    words = list({word: None for phrase in phrases for word in phrase})
    found = {word: lemma for word in words if (lemma := _look_up(word, language)[0]) != word}
    lemma_of = dict(zip(found, term_keys(list(found.values()), language=language), strict=True)) if found else {}
    return [" ".join(lemma_of.get(word, word) for word in phrase) for phrase in phrases]


@cache
def _sibling_endings(language: str) -> list[list[str]]:
    return [swap.split(">") for swap in shipped_cues(language).word_list("sibling_endings")]


def _lemmas_of_siblings(word: str, language: str) -> list[str]:
    """The lemmas of the forms that differ from a word only in their ending."""
    found = []
    for ending, other in _sibling_endings(language):
        stem = word.removesuffix(ending)
        if stem != word and len(stem) >= _SHORTEST_STEM and is_known(sibling := stem + other, language):
            found += [
                lemma for lemma in _look_up(sibling, language) if lemma != sibling and stem.startswith(lemma[:-1])
            ]
    return found


def _other_lemmas(word: str, language: str) -> list[str]:
    first = [lemma for lemma in _look_up(word, language) if lemma != word]
    if not first and word not in _corrections(language):
        return _lemmas_of_siblings(word, language)
    # A lemma may be a form in turn, as a participle is: ausgezeichneten, ausgezeichnet, auszeichnen.
    second = [lemma for form in first for lemma in _look_up(form.casefold(), language)]
    # Where the lemmatiser gives a verb's bare stem, dictionaries list its infinitive.
    endings = shipped_cues(language).word_list("infinitive_endings")
    return [*first, *second, *(stem + ending for stem in first for ending in endings)]


def all_lemmas(words: Iterable[str], language: str) -> dict[str, list[str]]:
    """For those of some folded words that are inflected: every other word that each may be a form of."""
    pairs = [(word, lemma) for word in words for lemma in _other_lemmas(word, language)]
    keys = term_keys([lemma for _, lemma in pairs], language=language) if pairs else []
    found: dict[str, list[str]] = {}
    for word, lemma in dict.fromkeys(zip((word for word, _ in pairs), keys, strict=True)):
        if lemma != word:
            found.setdefault(word, []).append(lemma)
    return found
