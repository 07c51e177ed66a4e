"""Name a lexicon's aspects, and find their mentions in a batch with the grammar words around them."""

from typing import NamedTuple

import numpy as np
import polars as pl
import pyarrow as pa

from seedlex.errors import InputError
from seedlex.lexicon import Lexicon, verdicts
from seedlex.lexicon.columns import DEFAULT_CATEGORY
from seedlex.lexicon.proposals import proposed
from seedlex.opinions.aspects.grammar import AspectGrammar
from seedlex.runtime.arrays import Flags, Int64s, Records
from seedlex.runtime.kernels import kernel

_CATCH_ALLS = (DEFAULT_CATEGORY, "aspect", "aspects")

SUBJECT = -1
"""In place of an aspect: the thing under review itself. Its name draws opinions away from aspects, and is not one."""
_ABSENCE = -2
_CONTRAST = -3
_SETTING = -4
_NOTHING = -5
NOT_ABSENT = 1 << 20  # tokens


def check_per(per: str | None) -> None:
    if per not in (None, "term", "category"):
        raise InputError(f"Aspects are reported per term or per category, not per {per!r}.")


def _catch_alls(lexicon: Lexicon) -> list[str]:
    """The categories that name no aspect: the only one, and the one that all terms had before some were moved."""
    if len(lexicon.categories) == 1 and not (lexicon.run or {}).get("themes"):
        return lexicon.categories
    names = [name for name in lexicon.categories if name.lower() in _CATCH_ALLS]
    first_names = proposed(lexicon.run)["category"].drop_nulls().unique()
    if len(first_names) == 1 and not (lexicon.run or {}).get("themes"):
        names.append(first_names.item())
    return names


def aspect_names(lexicon: Lexicon, per: str | None, grammar: AspectGrammar) -> pl.Series:
    """By row: its category, or else its term. An inflected form goes where its lemma goes."""
    category, keys = lexicon.resolved()["category"].fill_null(""), lexicon.keys
    if per == "category":
        return category
    is_grouped = ~category.is_in(category.to_list() if per == "term" else _catch_alls(lexicon))
    base = pl.Series(grammar.lemmas(keys.to_list()), dtype=pl.String)
    term = base.zip_with(base.is_in(keys.implode()), keys)
    groups = dict(zip(keys.filter(is_grouped), category.filter(is_grouped), strict=True))
    # A term that a category is named after belongs to it.
    groups = dict(zip(grammar.keys(list(groups.values())), groups.values(), strict=True)) | groups
    return category.zip_with(is_grouped, term.replace(groups))


class SpottedMentions(NamedTuple):
    mentions: Records  # hits
    aspect: Int64s  # by mention: its place in `Spotter.names`, or SUBJECT
    absence: Int64s  # by mention: the tokens between a word such as "no" and it, or NOT_ABSENT
    is_setting: Flags  # by mention: it follows a word such as "in"
    contrasts: Records  # hits


@kernel
def _mentions(hits: Records, roles: Int64s) -> tuple[Records, Int64s, Int64s, Flags]:
    """Terms side by side, as in "hotel staff", are one mention of the last. One span may name several aspects."""
    mentions, aspect, absence = np.empty_like(hits), np.empty(len(hits), np.int64), np.empty(len(hits), np.int64)
    is_setting = np.zeros(len(hits), np.bool_)
    count, lead = 0, -1
    for place in range(len(hits)):
        hit, role = hits[place], roles[place]
        if role in (_ABSENCE, _SETTING):
            lead = place
        if role < SUBJECT:
            continue
        last = mentions[max(count - 1, 0)]
        is_near = count > 0 and last["doc"] == hit["doc"] and last["segment"] == hit["segment"]
        if is_near and last["end_token"] == hit["token"] and (role != SUBJECT or aspect[count - 1] == SUBJECT):
            last["end_token"], last["end"], last["last_byte"] = hit["end_token"], hit["end"], hit["last_byte"]
            aspect[count - 1] = role
            continue
        mentions[count], aspect[count], absence[count] = hit, role, NOT_ABSENT
        if lead >= 0 and hits[lead]["doc"] == hit["doc"] and hits[lead]["segment"] == hit["segment"]:
            gap = hit["token"] - hits[lead]["end_token"]
            if roles[lead] == _ABSENCE:
                absence[count] = gap
            else:
                is_setting[count] = gap == 0
        count += 1
    return mentions[:count], aspect[:count], absence[:count], is_setting[:count]


def _marks(grammar: AspectGrammar) -> pl.DataFrame:
    """The grammar words, as `term, role`."""
    absences = grammar.words("absences")
    marks = {
        SUBJECT: grammar.words("burdens"),  # so that in "the camera's price is high", the camera is not
        _ABSENCE: absences,
        _SETTING: grammar.words("settings"),
        _CONTRAST: [*grammar.cue_words("contrasts"), *grammar.words("comparisons")],
        _NOTHING: [
            phrase
            for phrase in grammar.words("empty_phrases")
            if any(f" {lack} " in f" {phrase} " for lack in absences)
        ],
    }
    rows = [(key, role) for role, keys in marks.items() for key in keys]
    return pl.DataFrame(rows, {"term": pl.String, "role": pl.Int64}, orient="row")


class Spotter:
    def __init__(self, aspects: Lexicon, per: str | None, grammar: AspectGrammar) -> None:
        rows = aspects.resolved().with_columns(key=aspects.keys, name=aspect_names(aspects, per, grammar))
        # A rejection holds for its own category, or for all if it has none.
        is_rejected = pl.col("status") == "rejected"
        is_overruled = is_rejected.any().over("key", "category")
        matching = rows.filter(verdicts.matches(), ~is_overruled).unique(["key", "name"], maintain_order=True)
        self.names = matching["name"].unique(maintain_order=True)
        self.terms = matching.select("term", "key", role=pl.col("name").cast(pl.Enum(self.names)).to_physical())
        """`term, key, role`, where the role is a place in `names`."""
        is_elsewhere = pl.col("category").is_not_null() & pl.col("key").is_in(matching["key"].implode())
        shields = rows.filter(verdicts.shields(), ~is_elsewhere)
        parts = [
            self.terms,
            shields.filter(~is_rejected).select("term", role=SUBJECT),
            shields.filter(is_rejected).select("term", "status"),
            _marks(grammar).filter(~pl.col("term").is_in(matching["key"].implode())),
        ]
        table = pl.concat(parts, how="diagonal_relaxed")
        entries = Lexicon(table.select("term", "status", category=pl.col("role").cast(pl.String)))
        self._searcher = grammar.searcher(entries)
        self._roles = table["role"].cast(pl.Int64).fill_null(_NOTHING).to_numpy()

    def spots(self, texts: pa.LargeStringArray) -> SpottedMentions:
        hits = self._searcher.hits(texts)
        roles = self._roles[hits["row"]]
        return SpottedMentions(*_mentions(hits, roles), hits.compress(roles == _CONTRAST))
