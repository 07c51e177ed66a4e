"""Settle the aspects and opinion words of a run. What is not given is learned from the beginning of the corpus."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import NamedTuple, cast

import polars as pl

from seedlex.errors import InputError, argument
from seedlex.language import Cues
from seedlex.lexicon import Lexicon, as_lexicon
from seedlex.lexicon.regrowing import as_proposed
from seedlex.opinions.aspects.grammar import AspectGrammar
from seedlex.opinions.aspects.reader import AspectReader
from seedlex.opinions.aspects.words import ASPECT, GROUP
from seedlex.opinions.review_columns import RATING, SAMPLE_BYTES, settled_language
from seedlex.reports.inputs import LexiconSource
from seedlex.runtime.progress import Progress, log
from seedlex.text.batches import Batch, Texts, leading_batches


class AspectOptions(NamedTuple):
    """The options that a report and a list of mentions share."""

    lexicon: LexiconSource | None
    opinions: LexiconSource | None
    rating: str | None
    per: str | None
    dimension: str | None
    lemmas: bool
    language: str | None
    cues: Cues | str | Path | None
    progress: Progress


class AspectLexicons(NamedTuple):
    """The lexicons that a run read its texts with. Save them to edit them, and to skip learning the next time."""

    aspects: Lexicon
    opinions: Lexicon


def corpus_and_lexicon(
    first: "LexiconSource | Texts | None", second: Texts | None
) -> tuple[Texts, LexiconSource | None]:
    """The lexicon comes before the texts, and may be left out."""
    if second is not None:
        return second, cast("LexiconSource | None", first)
    if first is None or isinstance(first, Lexicon):
        raise InputError("There are no texts to read. Call aspects(texts) or aspects(lexicon, texts).")
    return first, None


def rating_column(rating: str | None, labels: str | None) -> str | None:
    if rating and labels and rating != labels:
        raise InputError(f"Give one column, as {argument('rating')} or as {argument('labels')}.")
    return rating or labels


def _as_learned(lexicon: Lexicon, language: str) -> Lexicon:
    return as_proposed(lexicon.with_language(language), [ASPECT, GROUP])


def _learn(
    aspects: Lexicon | None,
    opinions: Lexicon | None,
    sample: list[Batch],
    options: AspectOptions,
    grammar: AspectGrammar,
    tone: Lexicon | None,
) -> AspectLexicons:
    from seedlex.learning.learner import Learner
    from seedlex.opinions.aspects.opinion_learning import learn_opinions, learn_pairs, opinion_seeds
    from seedlex.opinions.aspects.themes import find_themes

    seeds = opinion_seeds(grammar, tone) if opinions is None else None
    wanted = [name for name, given in {"aspects": aspects, "opinion words": opinions}.items() if given is None]
    log.info(f"Learning {' and '.join(wanted)} from the corpus.")
    table = pl.concat(pl.DataFrame({"text": batch.texts, "rating": batch.columns[RATING]}) for batch in sample)
    is_guided = opinions is None and table["rating"].drop_nulls().n_unique() > 1
    learner = Learner(
        table, labels="rating" if is_guided else None, language=grammar.language, progress=options.progress
    )
    general = learn_opinions(learner, seeds, grammar) if seeds else cast(Lexicon, opinions)
    if aspects is None:
        themes = find_themes(learner, general, sample, grammar, options.dimension)
        aspects = _as_learned(themes, grammar.language)
    if opinions is None:
        pairs = learn_pairs(AspectReader(aspects, general, grammar, per=options.per), sample)
        # "no response" may be a seed already.
        listed = general.keys.filter(general.resolved()["status"] != "hint")
        pairs = pairs.filter(~pl.Series(grammar.keys(pairs["term"].to_list()), dtype=pl.String).is_in(listed.implode()))
        both = Lexicon(pl.concat([general.table, pairs], how="diagonal_relaxed"), run=general.run or {})
        opinions = _as_learned(both, grammar.language)
    return AspectLexicons(aspects, opinions)


def prepare(
    options: AspectOptions, batches: Iterator[Batch], tone: Lexicon | None = None
) -> tuple[AspectLexicons, AspectReader, Iterator[Batch]]:
    """The lexicons, a reader with them, and all the rated batches again. `tone` is that of a lexicon of problems."""
    aspects, opinions = (None if each is None else as_lexicon(each) for each in (options.lexicon, options.opinions))
    language, batches = settled_language(options.language, [opinions, aspects], batches)
    grammar = AspectGrammar.load(language, options.cues, lemmas=options.lemmas)
    if aspects is not None and opinions is not None:
        lexicons = AspectLexicons(aspects, opinions)
    else:
        sample = leading_batches(batches, SAMPLE_BYTES)
        lexicons, batches = _learn(aspects, opinions, sample, options, grammar, tone), chain(sample, batches)
    reader = AspectReader(*lexicons, grammar, per=options.per, dimension=options.dimension)
    return lexicons, reader, batches
