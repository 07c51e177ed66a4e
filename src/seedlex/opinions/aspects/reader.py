"""Read a batch of reviews with two lexicons: where aspects are mentioned, and what is said of each mention."""

from typing import NamedTuple

import numpy as np
import polars as pl
import pyarrow as pa

from seedlex.lexicon import Lexicon
from seedlex.opinions.aspects.attribution import NOBODY, Attribution, AttributionRules, attribute
from seedlex.opinions.aspects.grammar import AspectGrammar
from seedlex.opinions.aspects.spotting import SUBJECT, SpottedMentions, Spotter
from seedlex.opinions.aspects.words import OpinionWords, dimension_rows
from seedlex.runtime.arrays import Doubles, Int64s, Records

VIEWS = pl.Series(["neutral", "positive", "negative", "mixed"])
NEUTRAL = 0  # no opinion was found
POSITIVE = 1
NEGATIVE = 2
MIXED = 3

SURE = 0.35  # the least strength of a remark; hearsay and suppositions stay below it


class AttributedBatch(NamedTuple):
    spots: SpottedMentions
    opinions: Records  # hits
    found: Attribution


class AspectReader:
    def __init__(
        self,
        aspects: Lexicon,
        opinions: Lexicon,
        grammar: AspectGrammar,
        *,
        per: str | None = None,
        dimension: str | None = None,
    ) -> None:
        self.grammar = grammar
        self.spotter = Spotter(aspects, per, grammar)
        self.names = self.spotter.names
        self.words = OpinionWords(dimension_rows(opinions, dimension), self.spotter, grammar)
        self.labels = self.words.label_table(grammar)
        """`label, complaint`"""
        self.complaint_of = self.labels["complaint"].rank("dense").to_numpy().astype(np.int64)
        """By label, a number for its complaint."""
        same, keys = grammar.same_faults(), grammar.keys(self.names.to_list())
        homes = {same[key]: aspect for aspect, key in enumerate(keys) if key in same}
        self.home_of = self.labels["complaint"].replace_strict(homes, default=SUBJECT, return_dtype=pl.Int64).to_numpy()
        """By label, the aspect that it faults where it names none: noise for "noisy", and mostly SUBJECT."""
        self.rules = AttributionRules(*map(float, AttributionRules()))

    def read(self, texts: pa.LargeStringArray) -> AttributedBatch:
        spots, opinions = self.spotter.spots(texts), self.words.hits(texts)
        return AttributedBatch(spots, opinions, attribute(self.rules, self.words.weights, spots, opinions))

    def views(self, praise: Doubles, blame: Doubles) -> Int64s:
        """Places in VIEWS."""
        weaker, stronger = np.minimum(praise, blame), np.maximum(praise, blame)
        cases = [stronger == 0, weaker >= self.rules.mixed * stronger, praise > blame]
        return np.select(cases, [NEUTRAL, MIXED, POSITIVE], NEGATIVE)


class Remarks(NamedTuple):
    """Each is an opinion or an absence, with the mention that it speaks of."""

    doc: Int64s
    aspect: Int64s  # or SUBJECT
    mention: Int64s  # or -1, for a fault that names no aspect
    opinion: Int64s  # or -1, for an absence
    label: Int64s  # a place in `AspectReader.labels`
    value: Doubles
    cost: Doubles  # of the way from the opinion to the mention


def remarks(reader: AspectReader, attributed: AttributedBatch) -> Remarks:
    """Faults that belong to no aspect, as in "it stopped working", count as remarks on the subject."""
    (spots, hits, found), weights = attributed, reader.words.weights
    is_fault = reader.words.stands_alone[hits["row"]] & (found.value <= -SURE) & ~hits["negated"] & ~hits["unreal"]
    aspect = np.append(spots.aspect, SUBJECT)[found.owner]
    said = np.flatnonzero(np.where(aspect == SUBJECT, is_fault, np.abs(found.value) >= SURE))
    label = reader.words.labels(hits)[said]
    aspect = np.where(aspect[said] == SUBJECT, reader.home_of[label], aspect[said])
    absent = np.flatnonzero((np.abs(found.lack) >= SURE) & (spots.aspect != SUBJECT))
    return Remarks(
        doc=np.append(hits["doc"][said], spots.mentions["doc"][absent]).astype(np.int64),
        aspect=np.append(aspect, spots.aspect[absent]),
        mention=np.append(found.owner[said], absent),
        opinion=np.append(said, np.full(len(absent), -1)),
        label=np.append(label, np.full(len(absent), weights.absence)),
        value=np.append(found.value[said], found.lack[absent]),
        cost=np.append(np.where(found.owner[said] == NOBODY, 0, found.cost[said]), np.zeros(len(absent))),
    )
