"""While a corpus streams by, keep the surest remarks of each complaint and of each aspect's praise, to quote later."""

from collections.abc import Iterable

import numpy as np
import polars as pl

from seedlex.opinions.aspects.reader import AspectReader, AttributedBatch
from seedlex.opinions.aspects.remarks import Remarks
from seedlex.opinions.aspects.words import GRADED
from seedlex.runtime.arrays import Bytes, Doubles, Int64s, Records
from seedlex.text.batches import Batch, buffers, to_arrow
from seedlex.text.excerpts import cut_bytes

PRAISE = -1
"""In place of a complaint."""
CANDIDATES = 20  # kept for each complaint while the corpus streams by
NEAR = 2.5  # the cost up to which an opinion is as good as next to its mention
FARTHEST = 4.5  # the cost beyond which a remark is never quoted
BEFORE_NOUN = 0.5  # the doubt in "a hard bed", beside "the bed was hard"
AGREEING_SHARE = 0.3  # of a review's opinions on the remark's side; more makes it no surer
WINDOW = 500  # bytes either side of a remark, in which its sentence is sought
KEYS = ["aspect", "complaint"]
_SCATTER = 2_654_435_761  # an odd number; it orders equals so that no part of the corpus comes first


def _sureness(
    reader: AspectReader, attributed: AttributedBatch, remarks: Remarks, mention: Records, opinion: Records
) -> Doubles:
    """A remark is surer if its words are close and plain, and its sentence and review agree with it."""
    _, hits, found = attributed
    is_praise, owned = remarks.value > 0, np.where(found.owner >= 0, found.value, 0)
    is_new = np.append(True, (np.diff(hits["doc"]) != 0) | (np.diff(hits["sentence"]) != 0))[: len(hits)]
    sentence = is_new.cumsum() - 1
    sides = np.maximum(owned, 0), np.maximum(-owned, 0)
    in_sentence = [np.append(np.bincount(sentence, side)[sentence], 0)[remarks.opinion] for side in sides]
    praise, blame = (np.bincount(hits["doc"], side, remarks.doc.max() + 1)[remarks.doc] for side in sides)
    agreeing = (np.where(is_praise, praise, blame) + 1) / (praise + blame + 1)
    is_graded = (reader.words.weights.kind[opinion["row"]] == GRADED) & (remarks.opinion >= 0)
    is_ahead = (opinion["end_token"] < mention["token"]) & (remarks.opinion >= 0)
    doubts = [
        np.maximum(remarks.cost - NEAR, 0) / 2,
        np.where(is_praise, in_sentence[1], in_sentence[0]).clip(max=1),
        1 - np.minimum(agreeing / AGREEING_SHARE, 1),
        1 - np.minimum(np.abs(remarks.value), 1),
        is_graded & (remarks.cost == 0) & ~is_praise,  # "a small room" may only say which
        opinion["negated"] & is_praise,
        mention["wished"] & (remarks.opinion < 0),  # much is wished for that is no fault of the product
        BEFORE_NOUN * (opinion["end_token"] == mention["token"]),
        is_ahead,  # "avoid the crowds" faults nothing
    ]
    return np.asarray(-np.sum(doubts, axis=0).round(1))


def _at_character(data: Bytes, places: Int64s) -> Int64s:
    """Byte offsets, moved back to the start of their character."""
    for _ in range(3):  # UTF-8 has at most three continuation bytes
        places = places - ((places < len(data)) & (data.take(places, mode="clip") & 0xC0 == 0x80))
    return places


def best(candidates: pl.DataFrame) -> pl.DataFrame:
    """The surest candidates for each complaint, one from a review."""
    scattered = (pl.col("doc") * (2 * pl.col("aspect") + 3)).cast(pl.UInt64) * _SCATTER % 2**32
    ranked = candidates.sort("sureness", scattered, descending=True, maintain_order=True)
    return ranked.unique([*KEYS, "doc"], maintain_order=True).filter(pl.int_range(pl.len()).over(KEYS) < CANDIDATES)


def merged(parts: Iterable[pl.DataFrame]) -> pl.DataFrame:
    # The copy lets go of the batches that the windows were cut from.
    kept = best(pl.concat(parts, how="vertical_relaxed"))
    return kept.with_columns(window=pl.Series(to_arrow(kept["window"])))


def candidates(
    reader: AspectReader, attributed: AttributedBatch, remarks: Remarks, batch: Batch, ratings: pl.Series
) -> pl.DataFrame:
    """A batch's best remarks, each with a `window` of text and the places of its words in that."""
    spots, hits, _ = attributed
    is_close = remarks.cost <= FARTHEST
    remarks = Remarks._make(column[is_close] for column in remarks)
    spans = np.concatenate([hits, spots.mentions])
    mention = np.where(remarks.mention >= 0, len(hits) + remarks.mention, remarks.opinion)
    opinion = np.where(remarks.opinion >= 0, remarks.opinion, mention)
    sureness = (
        _sureness(reader, attributed, remarks, spans.take(mention), spans.take(opinion))
        if len(opinion)
        else np.empty(0)
    )
    complaint = np.where(remarks.value > 0, PRAISE, reader.complaint_of[remarks.label])
    table = {"aspect": remarks.aspect, "complaint": complaint, "label": remarks.label, "sureness": sureness}
    kept = best(pl.DataFrame({**table, "doc": remarks.doc + batch.first, "mention": mention, "opinion": opinion}))
    named, said = (spans.take(kept.drop_in_place(name).to_numpy()) for name in ("mention", "opinion"))
    (data, offsets), _ = buffers(batch.texts)
    at = offsets[named["doc"]] + named["first_byte"]
    low = _at_character(data, np.maximum(at - WINDOW, offsets[named["doc"]]))
    high = _at_character(data, np.minimum(at + WINDOW, offsets[named["doc"] + 1]))
    shift = cut_bytes(data, low, at).str.len_chars().to_numpy().astype(np.int64) - named["start"]
    ids = batch.columns["id"].gather(named["doc"]).cast(pl.String, strict=False) if "id" in batch.columns else None
    return kept.with_columns(
        id=pl.lit(ids, pl.String),
        rating=ratings.gather(named["doc"]),
        is_alone=(named["start"] == said["start"]) & (kept["label"] != reader.words.weights.absence).to_numpy(),
        window=cut_bytes(data, low, high),
        start=named["start"] + shift,
        end=named["end"] + shift,
        opinion_start=said["start"] + shift,
        opinion_end=said["end"] + shift,
    )
