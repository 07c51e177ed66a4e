"""Grow each group of complaints into a category, and learn the tone that tells a complaint from praise."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from seedlex.lexicon import Lexicon
from seedlex.lexicon.regrowing import as_proposed
from seedlex.lexicon.saving import PROBLEMS_METHOD
from seedlex.opinions.problems.finding import COMPLAINT, PRAISE, TONE
from seedlex.opinions.problems.grouping import FEWEST_SENTENCES, SentenceGroup, group_complaints
from seedlex.opinions.problems.naming import model_names, phrase_names
from seedlex.opinions.problems.sample import SentenceSample, sampled_sentences
from seedlex.reports.inputs import quietly
from seedlex.runtime.progress import Progress, log
from seedlex.runtime.threads import one_blas_thread

if TYPE_CHECKING:
    from seedlex.learning.coder.coders import Function, ServedModel

FEWEST_SAMPLED = 20 * FEWEST_SENTENCES
COMMON_WORDS = 1500  # among which the seeds of the tone are sought
TONE_SEEDS = 8  # of each pole
PSEUDO_COUNT = 20  # sentences; a rarer word says less


def _tone(sample: SentenceSample) -> Lexicon | None:
    """Its seeds are common words that sound like praise or complaint, and whose sentences agree."""
    counts = np.asarray(sample.words.sum(axis=0))
    common = np.argsort(-counts, kind="stable")[:COMMON_WORDS]
    leaning = (sample.words.T @ sample.blame / (counts + PSEUDO_COUNT) * np.log1p(counts))[common]
    sound = sample.placed(sample.terms(common)) @ sample.tone
    sound -= np.median(sound)
    agreement = (leaning * sound).clip(0) * np.sign(sound)
    poles = {}
    for pole, values in ((PRAISE, -agreement), (COMPLAINT, agreement)):
        best = np.argsort(-values, kind="stable")[:TONE_SEEDS]
        poles[pole] = sample.terms(common[best[values[best] > 0]])
    if not all(poles.values()):
        return None
    codes = pl.DataFrame({"text": sample.texts, "labels": np.where(sample.is_low, COMPLAINT, PRAISE)})
    return sample.learner.learn({TONE: poles}, labels=codes)


def _categories(sample: SentenceSample, groups: Sequence[SentenceGroup], names: Sequence[str]) -> pl.DataFrame:
    """A group's sentences are its codes, and all others are coded as none."""
    keys = {f"problem {place:02}": name for place, name in enumerate(names)}
    codes = pl.repeat("none", len(sample.texts), eager=True).alias("labels")
    for key, group in zip(keys, groups, strict=True):
        codes.scatter(group.sentences, key)
    seeds = {key: sample.space.spelled(sample.terms(group.seeds)) for key, group in zip(keys, groups, strict=True)}
    learned = sample.learner.learn(seeds, labels=pl.DataFrame([sample.texts, codes]))
    says_nothing = pl.col("term").is_in(sample.terms(sample.is_vague))
    named = pl.col("category").replace(keys), pl.col("evidence").str.replace_many(keys)
    return learned.table.filter(~says_nothing).with_columns(named)


def learn_problems(
    texts: pl.Series, ratings: pl.Series, language: str, coder: "ServedModel | Function | None", progress: Progress
) -> Lexicon:
    """It is empty if the texts are too few to show a problem."""
    rows = sampled_sentences(texts, ratings)
    if len(rows) < FEWEST_SAMPLED:
        return Lexicon([])
    log.info("Finding problems in the corpus.")
    with quietly(), one_blas_thread:  # The learner's notes are about seeds that the user did not choose.
        sample = SentenceSample(rows, language, progress)
        groups = group_complaints(sample)
        if not groups:
            return Lexicon([])
        names, tone = phrase_names(sample, groups), _tone(sample)
    names = model_names(sample, groups, names, coder) if coder else names
    names = [f"{name} (problem)" if name.lower() in (TONE, PRAISE, COMPLAINT) else name for name in names]
    with quietly():
        tables = [_categories(sample, groups, names), *([tone.table] if tone else [])]
    run = {"method": PROBLEMS_METHOD, "sentences": len(sample.texts), "vectors": sample.space.vectors.name}
    run |= {"named_by": coder.name} if coder else {}
    return as_proposed(Lexicon(pl.concat(tables, how="diagonal_relaxed"), run=run).with_language(language))
