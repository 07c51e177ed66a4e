"""A batch's remarks: each an opinion or an absence, with the mention that it speaks of."""

from typing import NamedTuple

import numpy as np

from seedlex.opinions.aspects.reader import AspectReader, AttributedBatch
from seedlex.opinions.aspects.rules import NOBODY
from seedlex.opinions.aspects.spotting import SUBJECT
from seedlex.runtime.arrays import Doubles, Int64s

SURE = 0.35  # the least strength of a remark; hearsay and suppositions stay below it


class Remarks(NamedTuple):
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
