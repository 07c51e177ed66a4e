"""The words and phrases that may be learned. They do not depend on the seeds."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import polars as pl

from seedlex.errors import InputError
from seedlex.evidence.frequencies import closed_up, phrase_counts
from seedlex.evidence.phrases import PhraseIndex
from seedlex.language import Language, is_content
from seedlex.learning.method import MOST_WORDS
from seedlex.runtime.arrays import Doubles, Flags, Int64s
from seedlex.runtime.progress import Progress
from seedlex.text.corpus import UNKNOWN, Corpus, Vocabulary
from seedlex.text.terms import term_keys

ENOUGH_WORDS = 4000  # with fewer that are used often enough, rarer ones are offered too
USUAL_LEAST_USES = 3
LONGEST_WORD = 40  # characters
MOST_PHRASES = 3000
TOKENS_PER_PHRASE_USE = 300_000  # in a larger corpus, a phrase needs more uses
LEAST_COHESION = 0.3  # normalised PMI
TELLING_MARKS = ("!", "?")
EMOTICONS = (
    ":)",
    ":-)",
    ":))",
    ":(",
    ":-(",
    ":((",
    ";)",
    ";-)",
    ":D",
    ":-D",
    ":P",
    ":-P",
    ":/",
    ":-/",
    ":'(",
    "<3",
    "^^",
)


@dataclass(frozen=True)
class Phrases:
    terms: list[str]
    spellings: list[str]
    ids: list[list[int]]
    counts: Int64s
    index: PhraseIndex | None


class Candidates(NamedTuple):
    terms: list[str]
    """The content words, the function words and marks, the emoji, and then the phrases and emoticons."""
    spellings: list[str]
    content_words: int
    first_picture: int
    words: Int64s
    phrases: Phrases
    language: Language


def among(vocabulary: Vocabulary, words: Iterable[str]) -> Flags:
    """For each token id, whether it is one of `words`."""
    found = np.zeros(len(vocabulary), bool)
    found[[vocabulary.index[word] for word in words if word in vocabulary.index]] = True
    return found


def _words(vocabulary: Vocabulary, language: Language) -> list[Int64s]:
    """The ids of the content words, of the function words and marks, and of the emoji."""
    token = pl.Series(vocabulary.tokens, dtype=pl.String)
    usable = vocabulary.is_word & (token.str.contains(r"^\p{L}") & (token.str.len_chars() <= LONGEST_WORD)).to_numpy()
    content = is_content(vocabulary, language.code)
    ids = np.flatnonzero(usable & content)[:MOST_WORDS]
    least = min(USUAL_LEAST_USES, vocabulary.counts[ids[:ENOUGH_WORDS]].min(initial=USUAL_LEAST_USES))
    is_minor = (usable & ~content) | among(vocabulary, TELLING_MARKS)
    is_picture = token.str.contains(r"^\p{Extended_Pictographic}").to_numpy() & ~vocabulary.is_word
    is_common = vocabulary.counts >= least
    return [ids[is_common[ids]], np.flatnonzero(is_minor & is_common), np.flatnonzero(is_picture & is_common)]


def _cohesion(level: pl.DataFrame, shorter: list[pl.DataFrame], tokens: int) -> Doubles:
    """The normalised PMI of each phrase's two halves, at its loosest joint."""
    length, share = level.width - 1, level["count"].to_numpy() / tokens

    def part_share(start: int, end: int) -> Doubles:
        part = level.select(**{f"w{step - start}": f"w{step}" for step in range(start, end)})
        counts = part.join(shorter[end - start - 1], on=part.columns, how="left", maintain_order="left")["count"]
        return np.asarray(counts.to_numpy() / tokens)

    chance = np.max([part_share(0, joint) * part_share(joint, length) for joint in range(1, length)], axis=0)
    return np.asarray(np.log(share / chance) / -np.log(share))


def _phrases(corpus: Corpus, max_words: int, language: Language, progress: Progress) -> Phrases:
    """Runs of words that stay together. Negators and intensifiers open none, since the matcher applies those itself."""
    vocabulary = corpus.vocabulary
    tokens = int(vocabulary.counts.sum())
    least = max(USUAL_LEAST_USES, tokens // TOKENS_PER_PHRASE_USE)
    content = is_content(vocabulary, language.code)
    # A run of words with one of these is a piece of a clause, not a term.
    inner = ~among(
        vocabulary, [*language.cue_words("negators", "trailing_negators", "contrasts"), *language.words("clause")]
    )
    opens = content & ~among(vocabulary, language.cue_words("intensifiers"))
    closes = content | among(vocabulary, language.words("particles"))
    levels = phrase_counts(corpus, max_words=max_words, min_count=least, may_open=opens, progress=progress)
    found: list[tuple[float, list[int], int]] = []
    for level in levels[1:]:
        ids = level.drop("count").to_numpy()
        level = level.filter(opens[ids[:, 0]] & closes[ids[:, -1]] & inner[ids].all(axis=1))
        cohesion, counts = _cohesion(level, levels, tokens), level["count"].to_numpy()
        kept = cohesion >= LEAST_COHESION
        priority = (cohesion - LEAST_COHESION / 2) * np.log(counts)
        found += zip(-priority[kept], level.drop("count").to_numpy()[kept].tolist(), counts[kept], strict=True)
    best = sorted(found)[:MOST_PHRASES]
    runs, counts = [run for _, run, _ in best], np.array([count for *_, count in best], np.int64)
    terms, spellings = _joined(runs, vocabulary.tokens), _joined(runs, vocabulary.spellings)
    faces, face_runs, face_counts = _emoticons(corpus)
    runs += face_runs
    index = PhraseIndex(runs, len(vocabulary)) if runs else None
    return Phrases(terms + term_keys(faces), spellings + faces, runs, np.append(counts, face_counts), index)


def _joined(runs: list[list[int]], words: list[str]) -> list[str]:
    spaced = pl.Series([" ".join(words[token] for token in run) for run in runs], dtype=pl.String)
    return closed_up(spaced).to_list()


def _emoticons(corpus: Corpus) -> tuple[list[str], list[list[int]], Int64s]:
    """Those that the corpus uses often enough, with their token ids and counts."""
    ids = corpus.vocabulary.ids(EMOTICONS)
    runs = {face: list(run) for face, run in zip(EMOTICONS, ids, strict=True) if UNKNOWN not in run}
    counts = corpus.total(PhraseIndex(list(runs.values()), len(corpus.vocabulary)).count) if runs else np.zeros(0, int)
    faces = [face for face, count in zip(runs, counts, strict=True) if count >= USUAL_LEAST_USES]
    return faces, [runs[face] for face in faces], counts[counts >= USUAL_LEAST_USES]


def find_candidates(corpus: Corpus, max_words: int, language: Language, progress: Progress) -> Candidates:
    vocabulary = corpus.vocabulary
    content, minor, pictures = _words(vocabulary, language)
    if not len(content):
        raise InputError("The corpus has no content words to learn, only function words, numbers or marks.")
    words, phrases = np.concatenate([content, minor, pictures]), _phrases(corpus, max_words, language, progress)
    terms = [vocabulary.tokens[word] for word in words] + phrases.terms
    spellings = [vocabulary.spellings[word] for word in words] + phrases.spellings
    return Candidates(terms, spellings, len(content), len(content) + len(minor), words, phrases, language)
