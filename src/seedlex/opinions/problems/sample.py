"""The sentences that problems are learned from: their vectors, their terms, and which of them complain."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from seedlex.evidence.corpus_vectors import unit_rows
from seedlex.evidence.vectors import sentence_vectors
from seedlex.language import ENGLISH
from seedlex.learning.fusion.space import corpus_space
from seedlex.learning.grounding.passage_embedding import embed_passages
from seedlex.learning.learner import DEFAULT_MAX_WORDS, Learner
from seedlex.opinions.review_columns import is_low
from seedlex.runtime.arrays import Flags, Floats, Int64s
from seedlex.runtime.progress import Progress
from seedlex.scoring.units import cut_into
from seedlex.text.arrow import to_arrow, to_polars
from seedlex.text.sample import text_hashes

SAMPLE_BYTES = 1_500_000  # which the encoder reads in about 20 s on two cores
LOW_SHARE = 2 / 3  # of the sample goes to the texts with low ratings, if there are enough
HARMLESS = 0.88  # of the other texts' sentences; one that is more like a complaint than these is taken for one
RIDGE = 0.5
# Model-written. The encoder for other languages reads English too.
COMPLAINTS = ("This is bad.", "It does not work.", "I am unhappy with it.", "It was awful.", "There is a problem.")
PRAISE = ("This is good.", "It works well.", "I am happy with it.", "It was wonderful.", "Thank you.")
# Words that judge, and do not say what is wrong.
JUDGEMENTS = [
    "bad",
    "terrible",
    "awful",
    "poor",
    "worst",
    "hate",
    "annoying",
    "disappointed",
    "angry",
    "wrong",
    "mistake",
    "problem",
    "fail",
    "useless",
    "impossible",
    "weird",
    "stupid",
    "ridiculous",
    "better",
    "okay",
    "average",
    "recommend",
    "avoid",
    "sorry",
]
LIKE_JUDGEMENT = 0.7  # a cosine
_ADDRESS = r"@\w+|https?://\S+"  # the encoder would group sentences by whom they address


def sampled_sentences(texts: pl.Series, ratings: pl.Series) -> pl.DataFrame:
    """`doc, text, low` of the distinct sentences of a random sample of the texts."""
    rows = pl.DataFrame({"text": texts, "low": is_low(ratings)}).drop_nulls("text")
    rows = rows.sort(pl.lit(text_hashes(rows["text"]))).with_columns(size=pl.col("text").str.len_bytes().cast(pl.Int64))
    before = pl.col("size").cum_sum() - pl.col("size")
    is_first = pl.col("low").fill_null(False) & (before.over("low") < LOW_SHARE * SAMPLE_BYTES)
    rows = rows.sort(~is_first, pl.col("low") & ~is_first, nulls_last=True, maintain_order=True).filter(
        before < SAMPLE_BYTES
    )
    docs, sentences, _ = cut_into(to_arrow(rows["text"].str.head(SAMPLE_BYTES)), "sentence")
    bare = to_polars(sentences).str.replace_all(_ADDRESS, "").str.strip_chars()
    found = pl.DataFrame({"doc": docs, "text": bare, "low": rows["low"].gather(docs)})
    return found.filter(pl.col("text").str.contains(r"\p{L}")).unique("text", keep="first", maintain_order=True)


class SentenceSample:
    """From the rows of `sampled_sentences`."""

    def __init__(self, rows: pl.DataFrame, language: str, progress: Progress) -> None:
        vectors = sentence_vectors(english=language == ENGLISH, progress=progress)
        self.learner = Learner(rows["text"], vectors=vectors, language=language, progress=progress)
        self.space = self.learner.materials.keep(corpus_space, DEFAULT_MAX_WORDS)
        self.embedding = self.learner.materials.keep(embed_passages, DEFAULT_MAX_WORDS)
        passages = self.embedding.passages
        known = rows.with_columns(source=text_hashes(rows["text"]))
        rows = pl.DataFrame({"source": passages.sources}).join(known, "source", "left", maintain_order="left")
        self.language, self.texts, self.vectors = language, rows["text"], self.embedding.vectors
        self.words = passages.uses.present[:, : self.space.voters]
        """Sentences × content words."""
        self.word_vectors = unit_rows(self.space.joint[: self.space.voters, self.space.columns["encoder"]])
        self.is_name = self.space.proper_names[: self.space.voters]
        judgements = unit_rows(self.space.locate(JUDGEMENTS)[:, self.space.columns["encoder"]])
        self.is_vague: Flags = (self.word_vectors @ judgements.T).max(axis=1) >= LIKE_JUDGEMENT
        self.tone = self.placed(COMPLAINTS).mean(axis=0) - self.placed(PRAISE).mean(axis=0)
        """The direction from praise to complaint."""
        # Where no rating says so, a text is low if its sentences lean that way.
        leaning = rows.with_columns(leaning=self.vectors @ self.tone - self._even()).select(
            pl.col("low").fill_null(pl.mean("leaning").over("doc") > 0)
        )
        self.is_low: Flags = leaning["low"].to_numpy()
        self.blame: Floats = self.embedding.leave_one_out_ridge(self.is_low[:, None].astype(np.float32), RIDGE)[:, 0]
        """How much each sentence is like those of the low texts."""
        least = np.quantile(self.blame[~self.is_low] if not self.is_low.all() else self.blame.min(), HARMLESS)
        self.complains: Flags = self.is_low & (self.blame >= least)

    def terms(self, chosen: Flags | Int64s) -> list[str]:
        """Some of the content words."""
        return [self.space.terms[place] for place in np.arange(self.space.voters)[chosen]]

    def _even(self) -> float:
        return float(self.placed(COMPLAINTS + PRAISE).mean(axis=0) @ self.tone)

    def placed(self, texts: Sequence[str]) -> Floats:
        """Unit vectors of other texts, among those of the sentences."""
        return unit_rows(self.embedding.placed(texts))
