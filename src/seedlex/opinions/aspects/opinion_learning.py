"""Learn a corpus's opinion words, and what words such as "high" and "cold" say of each aspect.

Those that name a complaint must be surer than those that only tilt a score.
"""

from collections.abc import Sequence

import numpy as np
import polars as pl

from seedlex.errors import InputError, argument
from seedlex.evidence.wordnet import PARTS_OF_SPEECH, WordNet
from seedlex.language import ENGLISH, Language
from seedlex.learning.fusion import rank_terms
from seedlex.learning.fusion.space import TermSpace, corpus_space
from seedlex.learning.learner import DEFAULT_MAX_WORDS, Learner
from seedlex.learning.seed_terms import corpus_categories
from seedlex.learning.seeds import PRESETS, Seeds
from seedlex.lexicon import Lexicon, verdicts
from seedlex.lexicon.poles import SENTIMENT
from seedlex.opinions.aspects.clustering import fault_groups
from seedlex.opinions.aspects.grammar import AspectGrammar
from seedlex.opinions.aspects.reader import AspectReader, AttributedBatch
from seedlex.opinions.aspects.words import ASPECT, EXCESS, GRADED, GROUP, HINT, PLAIN
from seedlex.opinions.review_columns import RATING
from seedlex.reports.inputs import quietly
from seedlex.text.batches import Batch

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
LEANING_WORDS = 400  # of each pole, whose weights the learner gives beside its terms

_weight, _status = pl.col("weight"), pl.col("status")

CLOSE = 3  # the cost of the way from a word to a mention that it surely describes
LEAST_USES = 3
PRIOR_ODDS = 3.5  # log odds that a word has its usual sign, for each unit of its usual weight
PRAISE_ODDS = 0.5  # that each "small and cosy" adds
FAULT_ODDS = 0.8  # that each "small and dirty", "small but clean" or "too small" takes away
# Reviews' tone alone may clear a word, and never makes it a fault: angry guests often speak of "hot water".
TONE_ODDS = (-1.0, 3.0)
MILDNESS = 0.5  # such words make milder complaints, whose reviews lean half as far
HEAVIEST = 0.8  # a plain opinion has 1

_value, _tone = pl.col("value"), pl.col("tone")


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


def opinion_seeds(grammar: AspectGrammar, tone: Lexicon | None) -> Seeds:
    """The preset for English, and for another language the lists in its data file, or else the seeds of a tone."""
    if grammar.language == ENGLISH:
        return Seeds(Lexicon.load(PRESETS[PRESET]), is_preset=True)
    poles = {"positive": grammar.words("praise"), "negative": grammar.words("blame")}
    if tone is not None and not all(poles.values()):
        chosen = tone.resolved().filter(_status.is_in(verdicts.PULLING))
        poles = {name: chosen.filter(pole(_weight) == name)["term"].to_list() for name in poles}
    if not all(poles.values()):
        raise InputError(
            f"seedlex has no opinion seeds for {Language(grammar.language).name}. Learn a lexicon from a few positive "
            f"and negative words of your own, and give it as {argument('opinions')}."
        )
    rows = Lexicon.from_terms(poles).table.with_columns(status=pl.lit("seed"))
    return Seeds(Lexicon(rows), is_preset=True)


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
        lexicon = learner.learn(seeds, hints=LEANING_WORDS)
    space = learner.materials.keep(corpus_space, DEFAULT_MAX_WORDS)
    learned = lexicon.table.with_columns(key=lexicon.keys).filter(_status.is_in(["seed", "learned", "hint"]))
    learned = learned.unique("key", maintain_order=True)
    is_doubted = (pl.col("count") >= USES_TO_DOUBT) & (_weight.abs() <= NO_LEANING)
    given = learned.filter(status="seed").select(
        "key", "term", "count", "status", weight=_weight.sign() * pl.when(is_doubted).then(DOUBTED_WEIGHT).otherwise(1)
    )
    grammatical = [*grammar.directions(), *grammar.usual_weights(), *grammar.cues.intensities()]
    words = _likeness(learner, seeds, space).filter(~pl.col("key").is_in(grammatical))
    rows = pl.concat(
        [given, _new_words(words, learned, grammar.words("lookalikes"), is_guided=learner.labels is not None)],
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


def _uses(reader: AspectReader, attributed: AttributedBatch) -> pl.DataFrame:
    """The opinions and absences of a batch, with their mentions. One that surely describes its own has an `aspect`."""
    (spots, hits, found), weights = attributed, reader.words.weights
    is_sure = (found.owner >= 0) & (found.cost <= CLOSE) & ~hits["negated"] & ~hits["unreal"]
    said = {"doc": hits["doc"], "row": hits["row"], "mention": found.owner, "side": found.side, "value": found.value}
    said["aspect"] = np.where(is_sure, np.append(spots.aspect, -1)[found.owner], -1)
    absent = np.flatnonzero((found.lack != 0) & ~spots.mentions["wished"])
    absences = pl.DataFrame({"doc": spots.mentions["doc"][absent], "mention": absent, "aspect": spots.aspect[absent]})
    uses = pl.concat([pl.DataFrame(said), absences.with_columns(row=weights.absence)], how="diagonal_relaxed")
    return uses.with_columns(kind=weights.kind[uses["row"]]).filter(pl.col("kind") != HINT)


def _with_context(uses: pl.DataFrame, ratings: pl.Series) -> pl.DataFrame:
    """The sign of the plain opinions `beside` each use, which a "but" turns round, and the `tone` of its review."""
    plain = pl.when(pl.col("kind") == PLAIN).then(_value).otherwise(0)
    both, side = plain.sum().over("mention"), plain.sum().over("mention", "side")
    beside = (side - plain - (both - side)).round(6).sign()
    tone = (plain.sum().over("doc") - plain) / (plain.abs().sum().over("doc") - plain.abs() + 1)
    return uses.with_columns(beside=beside, tone=tone, rating=ratings.gather(uses["doc"])).filter(pl.col("aspect") >= 0)


def _tone_odds(uses: pl.DataFrame) -> pl.Expr:
    """The log odds of praise that a review's tone gives a use, judging by the tones around plain opinions."""
    plain = uses.filter(kind=PLAIN).select(
        praise=_tone.filter(_value > 0).mean(), blame=_tone.filter(_value < 0).mean(), variance=_tone.var()
    )
    praise, blame, variance = plain.row(0)
    if praise is None or blame is None or not variance or praise <= blame:
        return pl.lit(0.0)
    gap = MILDNESS * (praise - blame)
    odds: pl.Expr = (_tone - praise + gap / 2) * gap / variance
    return odds


def learn_pairs(reader: AspectReader, sample: Sequence[Batch]) -> pl.DataFrame:
    """Lexicon rows such as "high price", for the graded words that describe an aspect often enough."""
    uses = pl.concat(_with_context(_uses(reader, reader.read(each.texts)), each.columns[RATING]) for each in sample)
    stars = (pl.col("rating") - pl.col("rating").mean()) / pl.col("rating").std()
    uses = uses.with_columns(tone=_tone + stars.fill_nan(None).fill_null(0) / 2)
    words, weights = reader.words, reader.words.weights
    row_of = {key: row for key, row in zip(words.entries["key"], weights.graded, strict=True) if row >= 0}
    graded = words.entries["key"].str.split(" ").list.last().replace_strict(row_of, default=None)
    is_excess = pl.col("kind") == EXCESS
    pairs = (
        uses.with_columns(graded=graded.gather(uses["row"]), odds=_tone_odds(uses))
        .filter(pl.col("kind").is_in([GRADED, EXCESS]), pl.col("graded").is_not_null())
        .group_by("aspect", "graded")
        .agg(
            count=pl.len(),
            tone=pl.sum("odds").clip(*TONE_ODDS),
            praised=(pl.col("beside") > 0).sum().cast(pl.Int64),
            faulted=((pl.col("beside") < 0) | is_excess).sum().cast(pl.Int64),
        )
        .filter(pl.col("count") >= LEAST_USES)
        .sort("aspect", "count", "graded", descending=[False, True, False])
    )
    usual = weights.by_aspect[pairs["graded"].to_numpy(), pairs["aspect"].to_numpy()]
    company = PRAISE_ODDS * pl.col("praised") - FAULT_ODDS * pl.col("faulted")
    odds = PRIOR_ODDS * pl.Series(usual) + _tone + company
    weight = (HEAVIEST * (odds / 2).tanh()).round(2)
    name = reader.names.gather(pairs["aspect"])
    return pairs.select(
        term=words.graded.gather(pairs["graded"]) + " " + name,
        category=pole(weight),
        dimension=pl.lit(SENTIMENT),
        weight=weight,
        status=pl.lit("learned"),
        count="count",
        evidence=pl.format("used as praise {} times and as a fault {} times", "praised", "faulted"),
        **{ASPECT: name},
    )
