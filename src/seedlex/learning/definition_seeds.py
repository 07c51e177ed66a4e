"""Seeds for a codebook: the corpus's terms that are nearest to each definition, and those that a model drafted."""

from collections.abc import Iterable, Mapping

import numpy as np
import polars as pl

from seedlex.errors import InputError, first_few
from seedlex.evidence.phrases import term_counts
from seedlex.language.definitions import included
from seedlex.language.groups import holds_group_name
from seedlex.learning.codes import CodedTexts
from seedlex.learning.grounding.eligibility import may_insult
from seedlex.learning.grounding.passage_embedding import PassageEmbedding, embed_passages
from seedlex.learning.grounding.passage_scores import standardised
from seedlex.learning.method import Materials
from seedlex.learning.passages import count_terms
from seedlex.learning.seeds import FROM_DEFINITION, Category, Seeds
from seedlex.runtime.arrays import Flags, Floats
from seedlex.runtime.progress import log
from seedlex.tables.codes import read_codes
from seedlex.text.words import term_keys

SEEDS_WANTED = 6  # in a category, with its example terms
# What counts beside a standard deviation of a term's own likeness to the definition:
PASSAGE_WEIGHT = 1.5  # a standard deviation of its passages' likeness
MENTION_WEIGHT = 1.0  # that the definition uses it
FREQUENCY_WEIGHT = 0.3  # a factor of e in its number of passages
CODE_WEIGHT = 0.5  # a standard error by which its coded texts belong more often than others
RELATED = 1.0  # standard deviations of likeness; codes speak for no term below it, which merely stands nearby
MOST_REACH = 2  # times the passages of the better seeds together
SURE_SEEDS = 2  # the best, which may be of any reach
PASSAGES_TO_TRUST = 3  # with so many, their likeness counts half


def _mentions(embedding: PassageEmbedding, texts: list[str]) -> Flags:
    """Terms × texts."""
    uses = count_terms(embedding.space.terms, pl.Series(texts, dtype=pl.String), embedding.passages.language)[0]
    return np.asarray(uses.present.toarray().T > 0)


def _keyness(embedding: PassageEmbedding, coded: CodedTexts, names: list[str]) -> Floats:
    """Terms × categories: z-scores of how often a term's coded texts belong, damped for rare terms."""
    texts, cells = coded
    codes = read_codes(cells, names)
    is_coded = codes.is_coded & texts.is_not_null()
    members = codes.members_of(names).filter(is_coded).fill_null(False).to_numpy().astype(np.float32)
    if not len(members):
        return np.zeros((len(embedding.space.terms), len(names)), np.float32)
    present = count_terms(embedding.space.terms, texts.filter(is_coded), embedding.passages.language)[0].present
    share = members.mean(axis=0)
    expected = present.sum(axis=0)[:, None] * share
    return np.asarray((present.T @ members - expected) / np.sqrt(expected * (1 - share) + 1))


def _state_exclusions(words: list[str], is_excluded: Flags, names: list[str]) -> None:
    said = [
        f"{name} without {', '.join(first_few([words[row] for row in np.flatnonzero(own)]))}"
        for name, own in zip(names, is_excluded.T, strict=True)
        if own.any()
    ]
    if said:
        log.info(f"The definitions are read as: {'; '.join(said)}.")


def _scores(embedding: PassageEmbedding, definitions: dict[str, str], coded: CodedTexts | None) -> Floats:
    """Terms × categories, and -inf for a term that cannot be a seed."""
    space, uses = embedding.space, embedding.passages.uses
    assert space.usage
    texts = [f"{name.replace('_', ' ')}: {included(text)}" for name, text in definitions.items()]
    is_mentioned = _mentions(embedding, texts)
    is_excluded = _mentions(embedding, list(definitions.values())) & ~is_mentioned
    rows = np.arange(len(space.terms))
    is_content = (rows < space.voters) | (rows >= len(space.usage.words))
    _state_exclusions(space.terms, is_excluded[: space.voters], list(definitions))
    probes = []
    for name, text, mentioned in zip(definitions, texts, is_mentioned.T, strict=True):
        # A table of vectors cannot read a sentence, so there the definition's own words stand for it.
        terms = [text] if space.vectors.is_encoder else [space.terms[row] for row in rows[mentioned & is_content]]
        if not terms:
            raise InputError(f"The corpus has no word of the definition of {name!r}. Give it example terms.")
        probes.append(Category(name, None, 1, None, terms, []))
    view = space.columns["encoder"]
    likeness = space.joint[:, view] @ np.stack([space.locate(each.terms)[:, view].mean(axis=0) for each in probes], 1)
    of_passages = standardised(embedding.vectors @ np.stack([embedding.direction(each) for each in probes], 1))
    passages = uses.passages[:, None]
    scores = standardised(likeness) + PASSAGE_WEIGHT * (uses.present.T @ of_passages) / (passages + PASSAGES_TO_TRUST)
    scores += MENTION_WEIGHT * is_mentioned / np.maximum(is_mentioned.sum(axis=1, keepdims=True), 1)
    scores += FREQUENCY_WEIGHT * np.log1p(passages)
    if coded:
        is_related = is_mentioned | ((standardised(likeness) >= RELATED) & ~space.proper_names[:, None])
        scores += CODE_WEIGHT * is_related * _keyness(embedding, coded, list(definitions))
    scores = np.where(is_content[:, None] & ~is_excluded, scores, -np.inf)
    # A term is the seed of the one category that it suits best.
    return np.asarray(np.where(scores.argmax(axis=1)[:, None] == np.arange(len(probes)), scores, -np.inf), np.float32)


def _leading(rows: Iterable[int], embedding: PassageEmbedding) -> list[str]:
    """The first terms, but for one that would swamp those before it, as "flight" would "cancelled" and "cancel"."""
    passages = embedding.passages.uses.passages
    chosen: list[int] = []
    for row in rows:
        if len(chosen) < SURE_SEEDS or passages[row] <= MOST_REACH * passages[chosen].sum():
            chosen.append(row)
        if len(chosen) == SEEDS_WANTED:
            break
    return [embedding.space.terms[row] for row in chosen]


def _usable(drafted: list[str], materials: Materials) -> dict[str, str]:
    """By key, the drafted terms that the corpus uses, without function words."""
    language = materials.language
    terms = dict(zip(term_keys(drafted, language=language.code), drafted, strict=True))
    counts = term_counts(materials.corpus, list(terms))
    used = [key for key, count in zip(terms, counts, strict=True) if count]
    return {key: terms[key] for key in used if not set(key.split()) <= set(language.words("function"))}


def seeded(
    codebook: Seeds,
    materials: Materials,
    max_words: int,
    coded: CodedTexts | None = None,
    drafts: Mapping[str, list[str]] | None = None,
    origin: str = "",
) -> Seeds:
    """The codebook with seeds in each category. `origin` says who wrote the `drafts`, which are terms by category."""
    embedding = materials.keep(embed_passages, max_words)
    space, language = embedding.space, materials.language.code
    scores, examples = _scores(embedding, codebook.source.definitions, coded), codebook.lexicon
    drafted = {name: _usable(terms, materials) for name, terms in (drafts or {}).items()}
    taken, new = set(term_keys(examples.table["term"], language=language)), []
    is_group = holds_group_name(space.terms, language)
    for column, category in enumerate(codebook.defined()):
        is_open = np.isfinite(scores[:, column])
        is_open[space.rows(list(taken))] = False
        ranked = [row for row in np.argsort(-scores[:, column], kind="stable") if is_open[row]]
        neutral = _leading((row for row in ranked if not is_group[row]), embedding)
        # Nobody chose these seeds, so they spare the names of groups wherever learned terms do.
        spares_groups = category.sign < 0 or not neutral or may_insult(space, [space.locate(neutral)])[0]
        best = neutral if spares_groups else _leading(ranked, embedding)
        best = best[: max(SEEDS_WANTED - len(category.terms), 0)]
        found = {key: (term, FROM_DEFINITION) for key, term in zip(best, space.spelled(best), strict=True)}
        own = drafted.get(category.name, {})
        for key, names_a_group in zip(own, holds_group_name(list(own), language), strict=True):
            is_contested = key in drafted.get(category.opposite or "", ())
            if key not in taken and not is_contested and not (spares_groups and names_a_group):
                found.setdefault(key, (own[key], origin))
        if not found and not category.terms:
            raise InputError(f"No term of the corpus suits {category.name!r} best. Give it example terms.")
        taken |= set(found)
        new += [(term, category.name, evidence) for term, evidence in found.values()]
    return codebook.with_seeds(
        pl.DataFrame(new, dict.fromkeys(("term", "category", "evidence"), pl.String), orient="row")
    )
