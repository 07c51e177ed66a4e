"""Quotes for each complaint and for each aspect's praise.

The surest remarks are kept while a corpus streams by. From those, whole sentences are chosen: sure, and then typical.
"""

from collections.abc import Iterable

import numpy as np
import polars as pl

from seedlex.opinions.aspects.grammar import AspectGrammar
from seedlex.opinions.aspects.reader import AspectReader, AttributedBatch, Remarks
from seedlex.opinions.aspects.words import GRADED
from seedlex.runtime.arrays import Bytes, Doubles, Int64s, Records
from seedlex.text import sentences
from seedlex.text.arrow import buffers, to_arrow
from seedlex.text.batches import Batch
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

QUOTES = 3
MOST_DOUBT = 0.9  # in a sure quote
SHORTEST = 25  # characters; a shorter sentence says little more than its two words
LONGEST = 170  # characters; a longer one says other things too
BLEMISH = 0.5  # the doubt that each adds in the choice among sure quotes

_before, _after, _rating = pl.col("before"), pl.col("after"), pl.col("rating")
_sentence = pl.concat_str("before", "text", "after")
_COPULA_REACH = 3  # words, as in "was really very slow"
_PREPOSITION_REACH = 3  # words, as in "at the main pool"
_WORD = r"[\w']+"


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


def _sentences(kept: pl.DataFrame) -> pl.DataFrame:
    """`before, text, after` around the mention. The opinion's offsets then count from the start of `before`."""
    ends = kept.select(pl.min_horizontal("end", pl.col("window").str.len_chars())).to_series().to_numpy()
    quoted = sentences.quotes(to_arrow(kept["window"]), np.arange(kept.height), kept["start"].to_numpy(), ends)
    shift = _before.str.len_chars() - pl.col("start")
    return kept.hstack(quoted).with_columns(pl.col("opinion_start", "opinion_end") + shift)


def _words(text: pl.Expr) -> pl.Expr:
    return text.str.to_lowercase().str.replace_all("’", "'", literal=True).str.extract_all(_WORD)


def _has(words: pl.Expr, wanted: list[str]) -> pl.Expr:
    return words.list.eval(pl.element().is_in(wanted)).list.any()


def _is_plainly_said(grammar: AspectGrammar) -> pl.Expr:
    """Whether the words stand as in "the bed was hard", "the bed broke", "Hard bed!" or "there was no bed".

    Inside a sentence, a word before its noun may only say which is meant: "the dirty water tank".
    """
    copulas = grammar.words("copulas")
    if not copulas:
        return pl.lit(True)
    distance = pl.col("opinion_start") - _before.str.len_chars() - pl.col("text").str.len_chars()
    between = _words(_after.str.head(distance.clip(0)))
    is_event = (between.list.len() <= 1) & pl.col("specific") & (pl.col("sureness") == 0)
    # In "no shipping company", the mention is not the end of its phrase.
    following = _words(_after.str.extract(rf"^[\s/-]*({_WORD})")).list.first()
    ends_phrase = following.is_null() | following.is_in(grammar.words("function"))
    # Neither "the range on the box is wrong" nor "the box I was sent" speaks of the box.
    is_object = _has(_words(_before).list.tail(_PREPOSITION_REACH), grammar.words("prepositions"))
    is_subject = ~is_object & ~_has(between, grammar.words("pronouns"))
    opens = pl.col("opinion_start") == 0
    is_stated = _has(_words(_before).list.tail(_COPULA_REACH), copulas) | (_words(_before).list.len() <= 1)
    return (
        pl.when(distance >= 0)
        .then(is_subject & (_has(between, copulas) | is_event))
        .when("is_alone")
        .then(True)
        .when(pl.col("opinion_start") == _before.str.len_chars())  # an absence
        .then(ends_phrase & is_stated)
        .otherwise(ends_phrase & opens)
    )


def choose(kept: pl.DataFrame, wanted: pl.DataFrame, extremes: list[float], grammar: AspectGrammar) -> pl.DataFrame:
    """Up to QUOTES for each row of `wanted`: KEYS, the aspect's `name`, `specific`, and the reviews' `mean_rating`.

    Each gets at least one, which is not `sure` if there was no better. `extremes` are the lowest and highest rating.
    """
    quoted = _sentences(kept.join(wanted, KEYS, maintain_order="left"))
    is_unfit = _before.str.starts_with("…") | _after.str.ends_with("…") | _sentence.str.contains("?", literal=True)
    said = _sentence.str.slice(pl.col("opinion_start").clip(0), pl.col("opinion_end") - pl.col("opinion_start"))
    is_unfit |= said.str.to_lowercase().is_in(grammar.words("feelings"))
    is_praise, is_against = pl.col("complaint") == PRAISE, pl.lit(False)
    if extremes:  # Someone who gives the best rating may only be answering others' complaints.
        opposite = pl.when(is_praise).then(extremes[0]).otherwise(extremes[1])
        is_unfit |= (_rating == opposite).fill_null(False)
        is_against = ((_rating > sum(extremes) / 2) != is_praise).fill_null(False)
    quoted = quoted.with_columns(sure=~is_unfit & (pl.col("sureness") > -MOST_DOUBT) & _is_plainly_said(grammar))
    hedges = [*grammar.cue_words("negators"), *grammar.cue_words("suppositions"), *grammar.cue_words("wishes")]
    blemishes = [
        ~_sentence.str.len_chars().is_between(SHORTEST, LONGEST),
        ~pl.col("text").str.to_lowercase().str.starts_with(pl.col("name").str.to_lowercase()).fill_null(True),
        _has(_words(_before), hedges),
        pl.col("is_alone") & ~_has(_words(_before).list.tail(_COPULA_REACH), grammar.words("copulas")),
        is_against,
    ]
    doubt = BLEMISH * pl.sum_horizontal(blemishes) - pl.col("sureness")
    unusual = (_rating - pl.col("mean_rating")).abs()
    ranked = quoted.sort(~pl.col("sure"), doubt, unusual, nulls_last=True, maintain_order=True)
    ranked = ranked.filter(_sentence.str.to_lowercase().is_first_distinct().over(KEYS))
    place = pl.int_range(pl.len()).over(KEYS)
    return ranked.filter(place < QUOTES, pl.col("sure") | (place == 0))
