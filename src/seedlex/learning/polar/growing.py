"""Run the loop on a corpus, and put what it learned into words."""

import sys
from dataclasses import asdict, fields, replace
from typing import Any

import polars as pl

from seedlex.errors import InputError, LimitError, argument
from seedlex.evidence.patterns import Patterns, find_patterns
from seedlex.evidence.phrases import number_terms
from seedlex.language import ENGLISH
from seedlex.learning.method import Growth, Materials, word_pool
from seedlex.learning.polar.loop import Bootstrap, LearnedTerm
from seedlex.learning.polar.settings import ENCODER_MARGIN, EPOCHS, Settings
from seedlex.learning.seeds import Category
from seedlex.runtime.progress import Progress, log

MOST_TOKENS = 50_000_000
"""The corpus's distinct 5-grams are held in memory, which takes about 1 GB for every 10 million tokens."""
PATIENCE = 10
"""Without a set number of epochs, a run for a size ends after this many in a row without a new term."""
CONFIDENCE_DECAY = 0.98
"""The paper gives no confidence. Errors build up, so each epoch's terms are trusted a little less."""


def _settings(materials: Materials, options: dict[str, Any]) -> Settings:
    known = [field.name for field in fields(Settings)]
    if unknown := [name for name in options if name not in known]:
        raise InputError(f"polar and wmeb have no setting {unknown[0]!r}. Theirs are: {', '.join(known)}.")
    settings = Settings(**options)
    if "embeddings" in settings.resources and "embedding_margin" not in options and materials.vectors.is_encoder:
        settings = replace(settings, embedding_margin=ENCODER_MARGIN)
    if "wordnet" in settings.resources and materials.language.code != ENGLISH:
        log.info("The texts are not in English, so WordNet is left out.")
        return replace(settings, without=(*settings.without, "wordnet"))
    return settings


def _run(loop: Bootstrap, size: int | None, progress: Progress) -> None:
    epochs = loop.settings.epochs or (None if size else EPOCHS)
    while loop.epoch != epochs:
        room = [(size or sys.maxsize) - len(terms) for terms in loop.terms]
        latest = max((terms[-1].epoch for terms in loop.terms if terms), default=0)
        if not any(room) or (epochs is None and loop.epoch - latest >= PATIENCE):
            break
        progress("Epochs", loop.epoch, epochs)
        loop.run_epoch(room)
    progress("Epochs", loop.epoch, loop.epoch)


def _evidence(term: LearnedTerm, patterns: Patterns) -> str:
    weight = f"weight {term.weight:.3g}" if term.weight else "matched too seldom for a weight"
    quoted = ", ".join(f"“{patterns.text(pattern)}”" for pattern in term.patterns)
    said = ", ".join(f"{name} {score:+.2f}" for name, score in term.resources.items())
    return "; ".join(filter(None, [f"epoch {term.epoch}", weight, f"patterns {quoted}", said]))


def grow(
    materials: Materials, categories: list[Category], *, size: int | None, max_words: int, **options: Any
) -> Growth:
    """Learn single words, whatever `max_words`. `options` are the fields of `Settings`."""
    if (tokens := int(materials.corpus.vocabulary.counts.sum())) > MOST_TOKENS:
        raise LimitError(
            f"The corpus has {tokens:,} tokens, and the limit of polar and wmeb is {MOST_TOKENS:,}. "
            f"Learn from a sample, or leave out {argument('method')}."
        )
    settings = _settings(materials, options)
    pool = word_pool(materials, categories, settings.min_count)
    vectors = materials.vectors if "embeddings" in settings.resources else None
    ids, phrases = number_terms(materials.corpus.vocabulary, pool.words)
    patterns = find_patterns(materials.corpus, ids, phrases=phrases)
    loop = Bootstrap(pool, patterns, vectors.embed(pool.words) if vectors else None, settings)
    _run(loop, size, materials.progress)

    rows, learned_patterns = [], []
    for category, terms, found in zip(categories, loop.terms, loop.patterns, strict=True):
        rows += [
            (pool.words[term.word], category.name, CONFIDENCE_DECAY**term.epoch, _evidence(term, patterns))
            for term in terms
        ]
        learned_patterns += [
            {
                "category": category.name,
                "epoch": epoch,
                "pattern": patterns.text(pattern),
                "weight": round(float(weight), 4),
            }
            for epoch, pattern, weight in found
        ]
    wanted = size or settings.terms_per_epoch
    if short := [
        f"{c.name} ({len(terms)})" for c, terms in zip(categories, loop.terms, strict=True) if len(terms) < wanted
    ]:
        log.info(
            f"The patterns gave few terms for {', '.join(short)}. "
            f"They need much text: try {argument('min_count', 1)}, or the default method."
        )
    schema = {"term": pl.String, "category": pl.String, "confidence": pl.Float64, "evidence": pl.String}
    record = {
        "settings": {**asdict(settings), "epochs": loop.epoch, "without": list(settings.without)},
        "vectors": vectors.name if vectors else None,
        "patterns": learned_patterns,
    }
    return Growth(pl.DataFrame(rows, schema, orient="row"), record)
