"""From the candidates for a quote, choose whole sentences that are sure, and then typical."""

import numpy as np
import polars as pl

from seedlex.opinions.aspects.grammar import AspectGrammar
from seedlex.opinions.aspects.quotes import KEYS, PRAISE
from seedlex.text import sentences
from seedlex.text.batches import to_arrow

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
