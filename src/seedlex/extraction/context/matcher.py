"""Apply a lexicon together with a context model."""

import math
import os
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl
import pyarrow as pa

from seedlex.errors import InputError
from seedlex.extraction.context.crf import without_overlaps
from seedlex.extraction.context.model import ContextModel, numbered
from seedlex.extraction.context.windows import TokenTable
from seedlex.extraction.fitting import as_term
from seedlex.language import Cues
from seedlex.lexicon import Lexicon, as_lexicon, conditions, verdicts
from seedlex.lexicon.columns import DEFAULT_CATEGORY, MAX_TERM_CHARACTERS
from seedlex.matcher import Matcher
from seedlex.matching.results import Match, Matches
from seedlex.matching.searcher import DETAILS, Searcher, check_threshold
from seedlex.runtime.arrays import Int64s, Records
from seedlex.runtime.progress import Progress
from seedlex.runtime.threads import cores
from seedlex.text.arrow import buffers, to_arrow
from seedlex.text.batches import Batch, Texts
from seedlex.text.excerpts import excerpts
from seedlex.text.words import term_keys

UNLISTED = "(unlisted span)"
_BATCH_BYTES = 40_000  # a few seconds of the encoder's work
_FEWEST_BYTES = 4_000  # a smaller part is not worth a thread
_LONGEST_SPAN = MAX_TERM_CHARACTERS // 3  # characters; a span becomes a term, and folding may triple its length
_ANY_CATEGORY = "*"
_PLACE = ["doc", "start", "end"]
_OF_THE_PLACE = [name for name in DETAILS if name != "row"]  # details that a span has without being in the lexicon


class _Chosen(NamedTuple):
    hits: Records
    probabilities: pl.Series
    tallies: Int64s


class ContextMatcher(Matcher):
    """A matcher whose spans a context model picks. Their `confidence` is the model's probability.

    The lexicon's confidences are evidence to the model, and its rejected terms are never reported. A span that is not
    in the lexicon has its own normal spelling as its `term`. In `score` it counts as the row
    `(unlisted span)`, which this matcher's `lexicon` has for each of the model's categories.

    Args:
        lexicon: the lexicon that was fitted with the model, which may have been edited since.
        model: a `ContextModel`, or the path of one.
        threshold: the least probability that is reported. The default is the one that the model tuned.
        language, cues: as for `Matcher`.
    """

    def __init__(
        self,
        lexicon: Lexicon | str | Path,
        model: ContextModel | str | os.PathLike[str],
        *,
        threshold: float | None = None,
        language: str | None = None,
        cues: Cues | str | os.PathLike[str] | None = None,
    ) -> None:
        check_threshold(threshold)
        self.model = model if isinstance(model, ContextModel) else ContextModel.load(model)
        self._use(ContextSearcher(as_lexicon(lexicon), self.model, threshold=threshold, language=language, cues=cues))


class ContextSearcher(Searcher):
    """Its hits are the spans that the model picks."""

    def __init__(
        self,
        lexicon: Lexicon,
        model: ContextModel,
        *,
        threshold: float | None,
        language: str | None,
        cues: Cues | str | os.PathLike[str] | None,
    ) -> None:
        self.model = model
        self.least_probability = self.model.threshold if threshold is None else threshold
        # A model that learned from unlabelled spans also serves a lexicon whose terms were grouped afterwards.
        self._by_label = self.model.categories != [DEFAULT_CATEGORY]
        if self._by_label and set(lexicon.categories).isdisjoint(self.model.categories):
            raise InputError(
                f"The context model finds {', '.join(self.model.categories)}, and the lexicon has no such category. "
                "Use the lexicon that was fitted with it."
            )
        super().__init__(
            _with_stand_ins(lexicon, self.model.categories), threshold=0, overlap="all", language=language, cues=cues
        )
        self._vetoes = Searcher(_vetoed(lexicon), overlap="all", language=language, cues="none")
        self.model.token_encoder  # noqa: B018 (a missing encoder shows now, not in the middle of a stream)

    def find(self, text: str) -> Matches:
        matches = super().find(text)
        matches.clear()
        for *fields, row in self.match_batch(to_arrow([text]), ["row"]).drop("doc").iter_rows():
            matches.append(Match(*fields))
            if row is not None:
                matches[-1]._entry = self.lexicon.resolved().row(row, named=True)
        return matches

    @property
    def hints_interfere(self) -> bool:
        return True  # every hit is evidence to the model

    def batches(self, texts: Texts, keep: Sequence[str], progress: Progress) -> Iterator[Batch]:
        for first, whole, columns in super().batches(texts, keep, progress):
            offsets = buffers(whole)[0].offsets
            shares = (offsets[:-1] - offsets[0]) // _share_of(int(offsets[-1] - offsets[0]))
            for start, end in pairwise([0, *(np.flatnonzero(np.diff(shares)) + 1).tolist(), len(whole)]):
                progress("Matching texts", first + start, None)
                yield Batch(first + start, whole[start:end], columns[start:end])

    def search(
        self, texts: pa.LargeStringArray, *, clauses: bool = False, factors: bool = True, every_id: bool = False
    ) -> tuple[Records, Int64s]:
        chosen = self._choose(texts, clauses=clauses)
        return chosen.hits, chosen.tallies

    def match_batch(self, texts: pa.LargeStringArray, show: Sequence[str] = ()) -> pl.DataFrame:
        chosen = self._choose(texts, clauses=True)
        matches = self.describe(texts, chosen.hits, show)
        is_listed = matches["term"] != UNLISTED
        of_a_row = [name for name in matches.columns if name not in (*Match._fields, "doc", *_OF_THE_PLACE)]
        return matches.with_columns(
            pl.when(is_listed).then(pl.col(of_a_row)).name.keep(),
            term=matches["term"].zip_with(is_listed, _spellings(matches["text"])),
            confidence=chosen.probabilities,
        )

    def _choose(self, texts: pa.LargeStringArray, *, clauses: bool) -> _Chosen:
        listed_hits, tallies = super().search(texts, clauses=clauses)
        listed = self.describe(texts, listed_hits, ["count"])
        tokens = TokenTable(texts)
        spans = self._spans(texts, tokens, listed)
        keys = [*_PLACE, "category"] if self._by_label else _PLACE
        unlisted_hits, unlisted = self._unlisted(texts, spans.join(listed, on=keys, how="anti"), clauses=clauses)
        chosen = (
            pl.concat([listed.select(unlisted.columns), unlisted])
            .with_row_index("hit")
            .unique([*_PLACE, "category"], keep="first")  # the most specific entry
            .join(spans.select(*keys, "confidence"), on=keys)
            .sort(*_PLACE, "hit")
        )
        hits = np.concatenate([listed_hits, unlisted_hits], dtype=listed_hits.dtype)[chosen["hit"].to_numpy()]
        tallies[:, 1] = tokens.words_within(spans, len(texts))
        return _Chosen(hits, chosen["confidence"], tallies)

    def _spans(self, texts: pa.LargeStringArray, tokens: TokenTable, listed: pl.DataFrame) -> pl.DataFrame:
        categories = self.model.categories
        if not self._by_label:
            listed = listed.with_columns(category=pl.lit(DEFAULT_CATEGORY))
        spans = self.model.candidates(tokens, tokens.locate(numbered(listed, categories)))
        spans = tokens.places(spans.filter(pl.col("confidence") >= self.least_probability))
        spans = spans.filter(pl.col("end") - pl.col("start") <= _LONGEST_SPAN)
        spans = spans.with_columns(category=pl.Series(categories).gather(spans["category_id"]))
        vetoes = tokens.locate(self._vetoes.match_batch(texts))
        return without_overlaps(self._allowed(spans, vetoes), pl.col("confidence"))

    def _allowed(self, spans: pl.DataFrame, vetoes: pl.DataFrame) -> pl.DataFrame:
        """Leave out dropped terms, and whatever lies within a rejected one."""
        first, last, veto_first, veto_last = (pl.col(name) for name in ("first", "last", "since", "to"))
        covered = vetoes.select("weight", scope="category", to=last, first=pl.int_ranges(first, last + 1), since=first)
        vetoed = spans.join(covered.explode("first"), on="first").filter(
            pl.when(pl.col("weight") > 0)
            .then(last <= veto_last)
            .otherwise((first == veto_first) & (last == veto_last)),
            (pl.col("scope") == _ANY_CATEGORY) | (pl.col("scope") == pl.col("category")) | pl.lit(not self._by_label),
        )
        return spans.join(vetoed, on=["first", "last", "category"], how="anti")

    def _unlisted(
        self, texts: pa.LargeStringArray, spans: pl.DataFrame, *, clauses: bool
    ) -> tuple[Records, pl.DataFrame]:
        """Hits for spans that no entry fits, and their places and categories.

        They are matched as terms, which gives them negation and the other details of a match.
        """
        terms = _spellings(excerpts(texts, *(spans[name].to_numpy() for name in _PLACE)))
        stand_ins = self.lexicon.resolved().filter(term=UNLISTED).select("category", "dimension", "weight")
        rows = spans.select("category", term=terms).unique().join(stand_ins, on="category")
        searcher = Searcher(Lexicon(rows), overlap="all", language=self.language, cues=self.given_cues)
        hits, _ = searcher.search(texts, clauses=clauses)
        found = searcher.describe(texts, hits).select(*_PLACE, "category")
        entries = dict(self.entries.with_row_index("entry").filter(term=UNLISTED).select("category", "entry").rows())
        hits["row"] = [entries[category] for category in found["category"]]
        wanted = found.with_row_index("hit").join(spans, on=found.columns, how="semi")
        return hits[wanted["hit"].to_numpy()], wanted.drop("hit")


def _share_of(size: int) -> int:
    """The bytes in each part of a batch, such that all cores get as many parts."""
    rounds = math.ceil(size / (_BATCH_BYTES * cores()))
    return max(math.ceil(size / max(rounds * cores(), 1)), min(_FEWEST_BYTES, _BATCH_BYTES))


def _spellings(spans: pl.Series) -> pl.Series:
    """The text of each span as a term in its normal spelling."""
    return pl.Series(term_keys(pl.select(as_term(pl.lit(spans))).to_series()), dtype=pl.String)


def _with_stand_ins(lexicon: Lexicon, categories: Sequence[str]) -> Lexicon:
    """Add a row to each category that stands for its unlisted spans, on the pole of the category's other rows."""
    rows = lexicon.resolved().filter(verdicts.matches(0))
    poles = rows.group_by("category").agg(pl.col("dimension").first(), pl.col("weight").mean().sign())
    stand_ins = pl.DataFrame({"term": UNLISTED, "category": categories})
    stand_ins = stand_ins.join(poles, on="category", how="left", maintain_order="left")
    return Lexicon(pl.concat([lexicon.table.filter(pl.col("term") != UNLISTED), stand_ins], how="diagonal_relaxed"))


def _vetoed(lexicon: Lexicon) -> Lexicon:
    """The terms that a person turned down, as plain terms: weight 1 if rejected, and 0 if dropped in review."""
    rejected = verdicts.shields()
    rows = lexicon.resolved().filter(rejected | (pl.col("status") == "dropped"))
    category = pl.col("category").fill_null(_ANY_CATEGORY)
    return Lexicon(rows.select("term", category, *conditions.stated(rows), weight=rejected.cast(pl.Float64)))
