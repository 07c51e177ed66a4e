"""Seeds as a corpus spells them: folded, with wildcards spelled out, and checked against its words."""

from collections.abc import Container
from dataclasses import replace

import polars as pl

from seedlex.errors import MOST_NAMED, InputError, argument, first_few, warn
from seedlex.evidence.phrases import term_counts
from seedlex.evidence.spelling import near_spellings
from seedlex.language import ENGLISH, UNDETERMINED, Language, identify_language
from seedlex.learning.passages import count_terms
from seedlex.learning.seeds import Category, Seeds
from seedlex.runtime.progress import log
from seedlex.text.corpus import Corpus
from seedlex.text.sample import TEXT
from seedlex.text.terms import without_wildcards
from seedlex.text.wildcards import EntryIndex
from seedlex.text.words import term_keys

WORDS_PER_WILDCARD = 3  # a wildcard pulls through so many of the commonest words that it catches
TEXTS_CHECKED, FEWEST_CHECKED = 2000, 10  # for the language of those with a seed


def _spelled_out(terms: list[str], words: pl.Series, limit: int | None, language: str) -> list[str]:
    """Keys, with the commonest words that fit in place of each wildcard. One that fits none leaves its stem."""
    keys = pl.Series(term_keys(terms, language=language), dtype=pl.String)
    stems = without_wildcards(keys)
    spelled = [[stem or key] for key, stem in zip(keys, stems, strict=True)]
    wild = ((stems != keys) & (stems != "")).arg_true()
    if len(wild):
        fits = EntryIndex(keys.gather(wild)).fitting(words)
        for entry, places in fits.group_by("entry").agg("text").iter_rows():
            spelled[wild[entry]] = words.gather(places[:limit]).to_list()
    return list(dict.fromkeys(key for found in spelled for key in found))


def as_written(keys: list[str], terms: list[str]) -> dict[str, str]:
    """The lower-case spelling of each term whose key has other letters, as `gross` has for `groß`."""
    pairs = zip(keys, (term.lower().strip() for term in terms), strict=True)
    return {key: term for key, term in pairs if term != key and not term.isascii() and "*" not in term}


def folded_categories(given: list[Category], words: list[str], language: str) -> list[Category]:
    """`words`, commonest first, are what wildcards may stand for."""
    series = pl.Series(words, dtype=pl.String)
    categories = []
    for category in given:
        refused = term_keys(category.rejected, language=language)
        terms = _spelled_out(category.terms, series.filter(~series.is_in(refused)), WORDS_PER_WILDCARD, language)
        covered = _spelled_out([term for term in category.terms if "*" in term], series, None, language)
        rejected = [term for term in _spelled_out(category.rejected, series, None, language) if term not in terms]
        entries = term_keys(category.terms, language=language)
        written = as_written(entries + refused, category.terms + category.rejected)
        categories.append(
            replace(category, terms=terms, rejected=rejected, covered=covered, entries=entries, written=written)
        )
    return categories


def check_language_of_seeds(categories: list[Category], corpus: Corpus, language: Language) -> None:
    """In a corpus that is mostly English, the English encoder would misread the seeds of another language."""
    terms = list(dict.fromkeys(term for category in categories for term in category.terms))
    if language.code != ENGLISH or not terms:
        return
    texts = corpus.sample[TEXT].head(TEXTS_CHECKED)
    with_seed = texts.filter(count_terms(terms, texts, ENGLISH)[0].present.sum(axis=1) > 0)
    code = identify_language(with_seed, ENGLISH) if len(with_seed) >= FEWEST_CHECKED else ENGLISH
    if code not in (ENGLISH, UNDETERMINED):
        raise InputError(
            f"Most texts are in English, but those that hold the seeds are in {Language(code).name}. "
            f"Give the texts of one language, or add {argument('language', code)}."
        )


def corpus_categories(
    seeds: Seeds, corpus: Corpus, language: str, given: list[Category] | None = None, coded: Container[str] = ()
) -> list[Category]:
    """Name the seeds that the corpus lacks, and refuse to go on if it has none. A `coded` category needs none.

    `given` takes the place of the seeds' own categories.
    """
    words = corpus.vocabulary.tokens[1:]
    categories = folded_categories(given or seeds.categories, words, language)
    terms = list(dict.fromkeys(term for category in categories for term in category.terms))
    missing = {term: None for term, count in zip(terms, term_counts(corpus, terms), strict=True) if not count}

    entries = pl.Series([entry for category in categories for entry in category.entries], dtype=pl.String)
    by_stem = dict(zip(without_wildcards(entries), entries, strict=True))

    def described(absent: list[str]) -> list[str]:
        named = [by_stem.get(term, term) for term in absent]
        if len(named) > MOST_NAMED:  # A whole dictionary has many words that a corpus lacks, and they are no slips.
            return [", ".join(first_few(named))]
        near = {term: [] if "*" in term else near_spellings(term, words) for term in named}
        return [f"{term} (the corpus has: {', '.join(found)})" if found else term for term, found in near.items()]

    bare = [category for category in categories if all(term in missing for term in category.terms)]
    lost = [category for category in bare if category.name not in coded]
    names = ", ".join(first_few([repr(category.name) for category in lost]))
    if lost and len(lost) == len(categories):
        lines = described(list(missing))
        raise InputError(
            "\n  ".join([f"The corpus has no seed of {names}. Add seeds that it uses. Not found:", *lines])
        )
    if lost:
        tell = log.info if seeds.is_preset else warn
        tell(f"The corpus has no seed of {names}, so nothing is learned there.")
    if missing and not seeds.is_preset:
        warn("These seeds are not in the corpus:", described(list(missing)))
    return [
        replace(category, terms=[])
        if category in bare and category not in lost
        else replace(category, is_absent=category in lost)
        for category in categories
    ]
