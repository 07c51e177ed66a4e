"""Learn a corpus's opinion words. Those that name a complaint must be surer than those that only tilt a score."""

import numpy as np
import polars as pl

from seedlex.errors import InputError, argument
from seedlex.evidence.wordnet import PARTS_OF_SPEECH, WordNet
from seedlex.language import ENGLISH, Language
from seedlex.learning.fusion import rank_terms
from seedlex.learning.fusion.space import TermSpace, corpus_space
from seedlex.learning.grounding.misspellings import SLIP_EVIDENCE
from seedlex.learning.learner import DEFAULT_MAX_WORDS, Learner
from seedlex.learning.seed_terms import corpus_categories
from seedlex.learning.seeds import PRESETS, Seeds
from seedlex.lexicon import Lexicon
from seedlex.lexicon.poles import SENTIMENT
from seedlex.opinions.aspects.clustering import fault_groups
from seedlex.opinions.aspects.grammar import AspectGrammar
from seedlex.opinions.aspects.words import GROUP
from seedlex.reports.inputs import quietly

PRESET = "opinions"
FEWEST_SEEDS = 3  # of each pole in the corpus
CLEAR = 2.4  # standard deviations by which a word must be more like one pole's seeds than like other words
CLEAR_IF_LEARNED = 2.0  # the same, for a word that the learner matches on the evidence of its texts
CLEAR_IF_LEANING = 1.4  # for one whose texts' ratings lean far its way
STRONG_LEANING = 1.5  # the learner's weight for such a word
CLEAR_IF_NOUN = 2.8  # for a noun, such as "carpet", which may only be what reviews complain about
MOSTLY = 0.5  # of a word's uses
FAINT = 0.8  # the same, from which a likeness adds to a hint
LEARNED_WEIGHT = 0.8  # a seed has 1
DOUBTED_WEIGHT = 0.4  # of a seed whose texts do not lean its way
USES_TO_DOUBT = 40
NO_LEANING = 0.25  # the learner's weight for such a seed
USES_TO_LEAN = 100
CLEAR_LEANING = 0.5
LIGHTEST_HINT = 0.2
MOST_HINTS = 1500

_weight, _status = pl.col("weight"), pl.col("status")


def pole(weight: pl.Expr) -> pl.Expr:
    return pl.when(weight < 0).then(pl.lit("negative")).otherwise(pl.lit("positive"))


def _likeness(learner: Learner, seeds: Seeds, space: TermSpace) -> pl.DataFrame:
    """For each content word, how much more it is like the positive seeds than like the negative: `likeness`."""
    categories = corpus_categories(seeds, learner.corpus, learner.materials.language.code)
    up, down = rank_terms(space, categories).scores[: space.voters].clip(0).T
    keys = space.terms[: space.voters]
    is_noun = np.zeros(len(keys), bool)
    if space.wordnet:
        is_noun = WordNet(keys).parts_of_speech()[:, PARTS_OF_SPEECH.index("noun")] > MOSTLY
    counts = space.usage.counts[: space.voters] if space.usage else np.ones(len(keys), int)
    return pl.DataFrame(
        {"key": keys, "term": space.spelled(keys), "count": counts, "likeness": up - down, "is_noun": is_noun}
    )


def _new_words(words: pl.DataFrame, learned: pl.DataFrame, lookalikes: list[str], *, is_guided: bool) -> pl.DataFrame:
    """Clear words and hints, from their likeness to the seeds and from the leaning of their texts."""
    likeness, leaning = pl.col("likeness").cast(pl.Float64), _weight.fill_null(0)
    words = words.join(learned.select("key", "status", "weight", "evidence"), "key", "left", maintain_order="left")
    if_leaning = (
        pl.when("is_noun").then(CLEAR_IF_NOUN).when(is_guided, leaning.abs() >= STRONG_LEANING).then(CLEAR_IF_LEANING)
    )
    least = if_leaning.when(_status == "learned").then(CLEAR_IF_LEARNED).otherwise(CLEAR)
    is_clear = (likeness.abs() >= least) & (likeness * leaning >= 0)
    is_clear &= ~pl.col("key").is_in(lookalikes)
    # A common word has other uses unless its texts lean its way.
    is_clear &= (pl.col("count") < USES_TO_LEAN) | (leaning.abs() >= CLEAR_LEANING)
    hint = leaning + likeness.sign() * (likeness.abs() - FAINT).clip(0)
    words = words.filter(_status.ne_missing("seed")).with_columns(
        weight=pl.when(is_clear).then(LEARNED_WEIGHT * likeness.sign()).otherwise(hint).round(2),
        status=pl.when(is_clear).then(pl.lit("learned")).otherwise(pl.lit("hint")),
    )
    clear = words.filter(status="learned").sort(likeness.abs(), "key", descending=[True, False])
    hints = words.filter(_status == "hint", _weight.abs() >= LIGHTEST_HINT)
    hints = hints.sort(_weight.abs() * pl.col("count").sqrt(), "key", descending=[True, False]).head(MOST_HINTS)
    return pl.concat([clear, hints]).drop("likeness", "is_noun")


def opinion_seeds(grammar: AspectGrammar) -> Seeds:
    """The preset for English, and for another language the lists in its data file."""
    if grammar.language == ENGLISH:
        return Seeds(Lexicon.load(PRESETS[PRESET]), is_preset=True)
    poles = {"positive": grammar.words("praise"), "negative": grammar.words("blame")}
    if not all(poles.values()):
        raise InputError(
            f"seedlex has no opinion seeds for {Language(grammar.language).name}. Learn a lexicon from a few positive "
            f"and negative words of your own, and give it as {argument('opinions')}."
        )
    return Seeds(Lexicon.from_terms(poles), is_preset=True)


def _is_learnable(learner: Learner, seeds: Seeds) -> bool:
    """Whether the corpus uses enough of each pole's seeds. If not, they serve as they are."""
    is_used = seeds.lexicon.keys.is_in(learner.corpus.vocabulary.tokens)
    poles = seeds.lexicon.table.select("category", is_used=is_used).group_by("category").sum()
    return bool((poles["is_used"] >= FEWEST_SEEDS).all())


def learn_opinions(learner: Learner, seeds: Seeds, grammar: AspectGrammar) -> Lexicon:
    """Opinion words that hold for any aspect."""
    if not _is_learnable(learner, seeds):
        return seeds.lexicon
    with quietly():  # Its notes are about seeds that the user did not choose.
        lexicon = learner.learn(seeds)
    space = learner.materials.keep(corpus_space, DEFAULT_MAX_WORDS)
    learned = lexicon.table.with_columns(key=lexicon.keys).filter(_status.is_in(["seed", "learned", "hint"]))
    learned = learned.unique("key", maintain_order=True)
    is_doubted = (pl.col("count") >= USES_TO_DOUBT) & (_weight.abs() <= NO_LEANING)
    given = learned.filter(status="seed").select(
        "key", "term", "count", "status", weight=_weight.sign() * pl.when(is_doubted).then(DOUBTED_WEIGHT).otherwise(1)
    )
    grammatical = [*grammar.directions(), *grammar.usual_weights(), *grammar.cues.intensities()]
    words = _likeness(learner, seeds, space).filter(~pl.col("key").is_in(grammatical))
    slips = learned.filter(_status == "learned", pl.col("evidence").str.starts_with(SLIP_EVIDENCE))
    slips = slips.select("key", "term", "count", "status", "evidence", weight=LEARNED_WEIGHT * _weight.sign())
    words = words.join(slips, "key", "anti", maintain_order="left")
    rows = pl.concat(
        [given, slips, _new_words(words, learned, grammar.words("lookalikes"), is_guided=learner.labels is not None)],
        how="diagonal_relaxed",
    )
    faults = rows.filter(_weight < 0, _status != "hint", pl.col("count") > 0)
    groups = fault_groups(space, dict(faults.select("key", "count").rows()), grammar)
    rows = rows.with_columns(
        pl.col("key").replace_strict(groups, default=None, return_dtype=pl.String).alias(GROUP),
        category=pole(_weight),
        dimension=pl.lit(SENTIMENT),
    )
    return Lexicon(rows.drop("key").sort("category", descending=True, maintain_order=True), run=lexicon.run)
