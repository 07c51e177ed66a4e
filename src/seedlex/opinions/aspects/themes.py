"""Find what reviews talk about: the nouns that they judge most often, gathered into named themes."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from seedlex.errors import InputError, worded
from seedlex.evidence.cooccurrence import window_counts
from seedlex.evidence.wordnet import CLASSES, PARTS_OF_SPEECH, WordNet
from seedlex.learning.fusion.space import TermSpace, corpus_space
from seedlex.learning.learner import DEFAULT_MAX_WORDS, Learner
from seedlex.lexicon import Lexicon
from seedlex.opinions.aspects.clustering import leader_clustering, similarities
from seedlex.opinions.aspects.grammar import AspectGrammar
from seedlex.opinions.aspects.reader import AspectReader
from seedlex.opinions.aspects.spotting import SUBJECT
from seedlex.runtime.arrays import Doubles, Int64s
from seedlex.text.batches import Batch
from seedlex.text.corpus import Corpus

COMMONEST_WORDS = 2500  # that may be themes
NOUN_LIKE = 0.2  # the share of a noun's uses that follow a determiner or precede a copula
MASS_NOUN_LIKE = 0.06  # the same for a word such as "service", which WordNet knows as a noun
OFTEN_NOUN = 0.4  # the share of its uses there
POINTED_AT = 0.2  # the share of those after a determiner or pointer that follow a pointer, for the subject's name
LEAST_POINTINGS = 3
SUBJECT_SHARE = 0.06  # of the pointings at the commonest name, for another name to count
COMPOUND_SHARE = 0.12  # of the uses of one of its words that a compound must account for
BOUND_SHARE = 0.4  # the same for its last word, if that is no theme on its own: "air conditioning"
CLOSE = 4  # the cost of the way from an opinion to a noun that it surely judges
BLAME_WORTH = 3  # times a praise, as complaints are rarer
LEAST_JUDGED = 2
MOST_TERMS = 400
MOST_THEMES = 60
MAJOR_TERMS = 60  # so many are judged often enough for themes of their own
SAME_MAJOR_THEME = 0.7  # the similarity at which one of those joins another
SAME_THEME = 0.55  # at which any other term does
CORE_TERMS = 3  # of a theme; a verb that is like one of them joins it
_NO_THEMES = ("noun.time", "noun.quantity")  # WordNet's classes

_key, _count = pl.col("key"), pl.col("count")


def _beside(corpus: Corpus, ids: Int64s, words: Sequence[str], offset: int) -> Doubles:
    """For each token id, how often one of `words` stands at an offset from it."""
    index = corpus.vocabulary.index
    contexts = np.array(sorted({index[word] for word in words if word in index}), np.int64)
    if not len(contexts):
        return np.zeros(len(ids))
    return np.asarray(window_counts(corpus, ids, contexts, offsets=[offset]).sum(axis=1), float)


def _words(corpus: Corpus, space: TermSpace, grammar: AspectGrammar) -> pl.DataFrame:
    """The commonest content words: `key, lemma, count, is_noun, is_verb, is_subject`."""
    keys = space.terms[: min(space.voters, COMMONEST_WORDS)]
    ids = np.array([corpus.vocabulary.index[key] for key in keys])
    counts, determiners = corpus.vocabulary.counts[ids], grammar.words("determiners")
    determined, pointed = _beside(corpus, ids, determiners, -1), _beside(corpus, ids, grammar.words("pointers"), -1)
    nominal = determined + _beside(corpus, ids, grammar.words("copulas"), 1)
    is_noun = nominal >= NOUN_LIKE * counts if determiners else np.ones(len(keys), bool)
    is_verb = np.zeros(len(keys), bool)
    if space.wordnet:
        wordnet = WordNet(keys)
        parts = dict(zip(PARTS_OF_SPEECH, wordnet.parts_of_speech().T, strict=True))
        is_noun |= (parts["noun"] > OFTEN_NOUN) & (nominal >= MASS_NOUN_LIKE * counts)
        is_verb = ~is_noun & (parts["verb"] > 0.5)
        is_noun &= ~wordnet.known | ((parts["noun"] > 0) & (parts["adj"] + parts["adv"] < 0.5))
        is_noun &= wordnet.classes()[:, [CLASSES.index(name) for name in _NO_THEMES]].sum(axis=1) < 0.5
    is_noun &= np.array([len(key) > 1 or not key.isascii() for key in keys])
    words = {"key": keys, "lemma": grammar.lemmas(keys), "count": counts, "is_noun": is_noun, "is_verb": is_verb}
    pointings, others = (pl.col(name).sum().over("lemma") for name in ("pointed", "determined"))
    least = max(LEAST_POINTINGS, SUBJECT_SHARE * pointed[is_noun].max(initial=0))
    is_subject = (pointings >= POINTED_AT * (pointings + others)) & (pointings >= least) & pl.col("is_noun")
    table = pl.DataFrame({**words, "pointed": pointed, "determined": determined})
    return table.select(*words, is_subject=is_subject)


def _compounds(space: TermSpace, words: pl.DataFrame, nouns: set[str], unfit: set[str]) -> pl.DataFrame:
    """Phrases such as "front desk" and "battery life", as `key, count`."""
    counts, rows = dict(words.select("key", "count").rows()), []
    for key, count in zip(space.terms, space.usage.counts if space.usage else (), strict=False):
        parts = key.split(" ")
        if len(parts) != 2 or any(part in unfit or part not in counts for part in parts):
            continue
        first, last = parts
        is_common = last in nouns and count >= COMPOUND_SHARE * min(counts[first], counts[last])
        if is_common or (first in nouns and count >= BOUND_SHARE * counts[last]):
            rows.append((key, count))
    return pl.DataFrame(rows, {"key": pl.String, "count": pl.Int64}, orient="row")


def _judged(
    terms: pl.DataFrame, opinions: Lexicon, sample: Sequence[Batch], grammar: AspectGrammar, dimension: str | None
) -> pl.DataFrame:
    """`terms` with how often each is praised and blamed."""
    entries = Lexicon(terms.select(term="key", category="key"))
    reader = AspectReader(entries, opinions, grammar, per="category", dimension=dimension)
    praise, blame = np.zeros((2, len(reader.names)), np.int64)
    for batch in sample:
        spots, _, found = reader.read(batch.texts)
        is_sure = (found.owner >= 0) & (found.cost <= CLOSE)
        aspect = np.append(spots.aspect[found.owner[is_sure]], spots.aspect)
        value = np.where(aspect == SUBJECT, 0, np.append(found.value[is_sure], found.lack))
        praise += np.bincount(aspect[value > 0], minlength=len(praise))
        blame += np.bincount(aspect[value < 0], minlength=len(blame))
    judged = pl.DataFrame({"key": reader.names, "praise": praise, "blame": blame})
    return terms.join(judged, "key", maintain_order="left")


def _joiners(space: TermSpace, terms: pl.DataFrame, others: pl.DataFrame, grammar: AspectGrammar) -> pl.DataFrame:
    """Other words that belong to a theme, as `key, count, theme`: its terms' other forms, and verbs such as "paid"."""
    theme_of = dict(zip(grammar.lemmas(terms["key"].to_list()), terms["theme"], strict=True))
    core, verbs = terms.group_by("theme", maintain_order=True).head(CORE_TERMS), others.filter("is_verb")
    alike = similarities(space, [*verbs["key"], *core["key"]])[: verbs.height, verbs.height :]
    verbs = verbs.with_columns(theme=core["theme"].gather(alike.argmax(axis=1))).filter(alike.max(axis=1) >= SAME_THEME)
    theme = pl.col("lemma").replace_strict(theme_of, default=None, return_dtype=pl.String)
    forms = others.filter("is_noun").with_columns(theme=theme).drop_nulls("theme")
    return pl.concat([forms, verbs]).select("key", "count", "theme")


def find_themes(
    learner: Learner, opinions: Lexicon, sample: Sequence[Batch], grammar: AspectGrammar, dimension: str | None
) -> Lexicon:
    """A category for each theme. The names of the thing under review are there too, with the status `excluded`."""
    space = learner.materials.keep(corpus_space, DEFAULT_MAX_WORDS)
    words, lemma = _words(learner.corpus, space, grammar), pl.col("lemma")
    opinion_words = {*opinions.keys.filter(opinions.matching()), *grammar.directions(), *grammar.usual_weights()}
    opinion_words -= set(grammar.words("burdens"))
    nouns = words.filter("is_noun", ~_key.is_in(opinion_words))
    subjects = nouns.filter("is_subject")["key"]
    specific = nouns.filter(~pl.col("is_subject"), ~lemma.is_in(grammar.words("vague_nouns")))
    compounds = _compounds(space, words, set(specific["key"]), opinion_words | set(subjects))
    terms = pl.concat([specific.select("key", "count"), compounds], how="vertical_relaxed")
    worth = pl.col("praise") + BLAME_WORTH * pl.col("blame")
    if terms.height:
        terms = _judged(terms, opinions, sample, grammar, dimension).filter(
            pl.col("praise") + pl.col("blame") >= LEAST_JUDGED
        )
    if terms.is_empty():
        remedy = worded(command="Name the aspects in a file, before the corpus", python="Give a lexicon of aspects")
        raise InputError(f"No word is praised or faulted often enough in these texts to be a theme. {remedy}.")
    terms = terms.sort(worth, "key", descending=[True, False]).head(MOST_TERMS)
    keys = terms["key"].to_list()
    least = [SAME_MAJOR_THEME if rank < MAJOR_TERMS else SAME_THEME for rank in range(len(keys))]
    terms = terms.with_columns(theme=_key.replace_strict(leader_clustering(space, keys, grammar.lemmas(keys), least)))
    terms = terms.sort(worth.sum().over("theme"), "theme", descending=[True, False], maintain_order=True)
    terms = terms.filter(pl.col("theme").rle_id() < MOST_THEMES)
    others = words.filter(~_key.is_in([*keys, *opinion_words, *subjects]), ~lemma.is_in(grammar.words("vague_nouns")))
    terms = pl.concat([terms, _joiners(space, terms, others, grammar)], how="diagonal_relaxed")
    terms = terms.with_row_index("rank").sort(pl.col("rank").min().over("theme"), "rank")
    rows = terms.select(
        term=pl.Series(space.spelled(terms["key"].to_list())),
        category=pl.Series(space.spelled(terms["theme"].to_list())),
        status=pl.lit("learned"),
        count=_count,
        evidence=pl.format("praised {} times, faulted {} times", "praise", "blame"),
    )
    named = pl.DataFrame({"term": space.spelled(subjects.to_list())}, {"term": pl.String}).with_columns(
        category=pl.lit("subject"), status=pl.lit("excluded"), evidence=pl.lit("names the thing under review")
    )
    return Lexicon(pl.concat([rows, named], how="diagonal"), run={"themes": True})
