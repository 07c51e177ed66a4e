"""How often terms occur, in which forms, and in which sentences."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from seedlex.lexicon import Lexicon
from seedlex.matcher import Matcher
from seedlex.text.arrow import to_arrow
from seedlex.text.sentences import quotes
from seedlex.text.words import term_keys

EXAMPLES = 30  # matches kept for each group
_LEAST_CONTEXT = 12  # characters around a match; fewer do not show how it is meant


class Sentence(NamedTuple):
    before: str
    match: str
    after: str


class Uses(NamedTuple):
    forms: pl.DataFrame
    """The grouping columns, `form` and `count`, commonest first."""
    places: pl.DataFrame
    """The grouping columns, `doc`, `start` and `end` of a random few matches in each group."""


def gather_uses(batches: Iterable[pl.DataFrame], by: Sequence[str], *, examples: int = EXAMPLES) -> Uses:
    """Boil a stream of matches down to counts and examples, so that memory does not grow with their number."""

    def lucky(places: pl.DataFrame) -> pl.DataFrame:
        return places.sort(pl.struct("doc", "start").hash()).group_by(by, maintain_order=True).head(examples)

    counts: list[pl.DataFrame] = []
    places: list[pl.DataFrame] = []
    for matches in batches:
        counts.append(matches.group_by(*by, "text").agg(count=pl.len().cast(pl.Int64)))
        places = [lucky(pl.concat([*places, matches.select(*by, "doc", "start", "end")]))]
    spellings = pl.concat(counts).group_by(*by, "text").sum()
    forms = spellings.group_by(*by, form=pl.Series(term_keys(spellings["text"]), dtype=pl.String)).agg(pl.sum("count"))
    return Uses(forms.sort(-pl.col("count"), "form", *by), places[0])


def find_uses(texts: pl.Series, keys: Sequence[str]) -> Uses:
    """What each term would match if it stood alone, grouped by `term`."""
    matcher = Matcher(Lexicon.from_terms(keys), overlap="all", cues="none")
    return gather_uses(matcher.match_batches(texts), ["term"])


def sentences(texts: pl.Series, places: pl.DataFrame) -> list[Sentence]:
    """The sentence around each place. A long one is cut short, and a very short one gets the one before it."""
    quoted, docs = np.unique(places["doc"].to_numpy(), return_inverse=True)
    starts, ends = places["start"].to_numpy(), places["end"].to_numpy()
    found = quotes(to_arrow(texts.gather(quoted)), docs, starts, ends, least=_LEAST_CONTEXT)
    return [Sentence(*row) for row in found.iter_rows()]
