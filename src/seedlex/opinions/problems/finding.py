"""Apply a lexicon of problems: which sentences of a batch complain about which."""

import numpy as np
import polars as pl
import pyarrow as pa

from seedlex.errors import InputError
from seedlex.lexicon import Lexicon
from seedlex.matcher import Matcher
from seedlex.scoring.units import cut_into
from seedlex.text.arrow import to_polars

TONE = "tone"  # the lexicon's dimension, whose poles are no problems
PRAISE = "praise"
COMPLAINT = "complaint"
# The chance that a sentence needs, by the sentences of its text: the more there are, the likelier one passes by luck.
LEAST_CHANCE = {3: 0.25, 6: 0.5}

FOUND = {
    "doc": pl.Int64,
    "problem": pl.String,
    "start": pl.Int64,
    "end": pl.Int64,
    "sentence": pl.String,
    "words": pl.String,
    "chance": pl.Float64,
    "tone": pl.Float64,
}


def tone_of(lexicon: Lexicon) -> Lexicon | None:
    """The rows that tell praise from complaint."""
    is_tone = lexicon.resolved()["dimension"].eq_missing(TONE)
    if len(lexicon.dimensions.get(TONE, [])) == 1:
        raise InputError(f"The dimension {TONE} has lost a pole. It needs both {PRAISE} and {COMPLAINT}, or neither.")
    return Lexicon(lexicon.table.filter(is_tone)) if is_tone.any() else None


class ProblemFinder:
    def __init__(self, lexicon: Lexicon, language: str) -> None:
        rows = lexicon.resolved()
        is_tone = rows["dimension"].eq_missing(TONE)
        self.names = rows["category"].filter(~is_tone).drop_nulls().unique(maintain_order=True).to_list()
        self._problems = Matcher(Lexicon(lexicon.table.filter(~is_tone)), overlap="per-category", language=language)
        tone = tone_of(lexicon)
        self._tone = None if tone is None else Matcher(tone, language=language)

    def _tones(self, texts: pa.LargeStringArray) -> pl.Series:
        return self._tone.score(texts)[TONE].fill_null(0) if self._tone else pl.zeros(len(texts), eager=True)

    def find(self, texts: pa.LargeStringArray) -> pl.DataFrame:
        """FOUND, for the likeliest sentence of each text and problem. With its text, it must not add up to praise."""
        docs, sentences, spans = cut_into(texts, "sentence")
        if not self.names or not len(sentences):
            return pl.DataFrame(schema=FOUND)
        tones = self._tones(sentences)
        places = np.flatnonzero(tones + self._tones(texts).gather(docs) <= 0)
        open_sentences = sentences.take(places)
        chances = self._problems.classify(open_sentences).drop("doc").to_numpy()
        terms = self._problems.score(open_sentences).drop("doc", "words")[:, : len(self.names)].to_numpy()
        least = np.interp(np.bincount(docs)[docs[places]], list(LEAST_CHANCE), list(LEAST_CHANCE.values()))
        rows, columns = np.nonzero((chances >= least[:, None]) & (terms > 0))  # hints alone are mostly wrong
        found = pl.DataFrame(
            {
                "row": rows,
                "doc": docs[places[rows]],
                "problem": pl.Series(self.names).gather(columns),
                **spans.select("start", "end")[places[rows]].to_dict(),
                "sentence": to_polars(open_sentences).gather(rows),
                "chance": chances[rows, columns],
                "tone": tones.gather(places[rows]),
            }
        )
        found = found.sort("chance", descending=True, maintain_order=True).unique(["doc", "problem"], keep="first")
        found = found.sort("doc", "problem").with_row_index("place")
        evidence = self._problems.evidence(found["sentence"]).sort("log_odds", descending=True, maintain_order=True)
        words = evidence.group_by(place=pl.col("doc").cast(pl.UInt32), problem="category").agg(
            words=pl.col("term").unique(maintain_order=True).str.join(", ")
        )
        return found.join(words, ["place", "problem"], maintain_order="left").select(*FOUND).cast(pl.Schema(FOUND))
