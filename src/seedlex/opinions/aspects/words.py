"""An opinion lexicon as the reader uses it: each entry's kind and weight, and the weights that depend on the aspect."""

from typing import NamedTuple

import numpy as np
import polars as pl
import pyarrow as pa

from seedlex.errors import InputError, argument
from seedlex.lexicon import Lexicon, verdicts
from seedlex.matching.searcher import Searcher
from seedlex.opinions.aspects.grammar import USUAL_WEIGHT, AspectGrammar
from seedlex.opinions.aspects.spotting import Spotter
from seedlex.runtime.arrays import Doubles, Int64s, Records
from seedlex.runtime.progress import log

ASPECT = "aspect"
"""The column that ties a row, such as "high price", to one aspect."""
GROUP = "group"
"""The column that reports a word, such as "tiny", under another."""
MISSING = "missing"
"""What a report calls an absence."""
VAGUE = "poor"
"""The complaint of all words that do not say what is wrong."""
_FORMS = ("{}", "not {}", "wished {}")

# The kinds of entry.
PLAIN = 0
HINT = 1  # only speaks for a mention that has no opinion of its own
GRADED = 2  # its weight depends on the aspect
EXCESS = 3  # "too small"

SETBACK = -1.5  # the weight of a hint such as "wouldn't"
SURE_ALONE = 0.9  # the weight from which a fault needs no aspect
SUFFICIENT = 0.5  # the weight of "big enough"
_SCHEMA = {"term": pl.String, "key": pl.String, "kind": pl.Int64, "weight": pl.Float64, "word": pl.String}


class Weights(NamedTuple):
    kind: Int64s  # by entry
    weight: Doubles  # by entry; of an excess, that of its word alone
    graded: Int64s  # by entry: its row in `by_aspect`, or -1
    by_aspect: Doubles  # graded words × aspects, then the subject
    absence: int  # the entry that stands for all absences


def dimension_rows(opinions: Lexicon, dimension: str | None) -> pl.DataFrame:
    """The resolved rows of one dimension and all shields, with `key`, ASPECT and GROUP."""
    dimensions = list(opinions.dimensions)
    if not dimensions:
        raise InputError("The opinion lexicon has no dimension, so its words are neither positive nor negative.")
    if dimension is None:
        dimension = dimensions[0]
        if len(dimensions) > 1:
            log.info(f"Opinions come from the dimension {dimension}. Choose another with {argument('dimension')}.")
    if dimension not in dimensions:
        raise InputError(f"The opinion lexicon has no dimension {dimension!r}. It has: {', '.join(dimensions)}.")
    rows = opinions.resolved().with_columns(key=opinions.keys)
    own = [pl.col(name) if name in rows.columns else pl.lit(None, pl.String).alias(name) for name in (ASPECT, GROUP)]
    rows = rows.with_columns(column.str.strip_chars().replace("", None) for column in own)
    return rows.filter((pl.col("dimension") == dimension) | (verdicts.shields() & pl.col("dimension").is_null()))


def _counting(rows: pl.DataFrame) -> pl.DataFrame:
    """The rows that weigh, on a scale where a firm match has 1. A rejection holds for its own category."""
    is_overruled = verdicts.shields().any().over("key", "category")
    rows = rows.filter((verdicts.matches() | verdicts.weighs_without_matching()) & ~is_overruled)
    size = pl.col("weight").abs()
    usual = size.filter(verdicts.matches(), size > 0, pl.col(ASPECT).is_null()).quantile(0.75).fill_null(1)
    return rows.with_columns(pl.col("weight") / usual)


def _entries(general: pl.DataFrame, tied_words: list[str], grammar: AspectGrammar) -> pl.DataFrame:
    """A row of _SCHEMA for each key. `word` is the key that it is reported as."""
    decided = set(general.filter(pl.col("status").is_in(verdicts.PULLING))["key"])
    graded = dict.fromkeys(grammar.directions(), 0.0) | grammar.usual_weights()
    listed = general.group_by("key", maintain_order=True).agg(
        pl.first("term"), pl.sum("weight"), is_hint=(pl.col("status") == "hint").all()
    )
    entries = {
        key: (term, key, HINT if is_hint else PLAIN, weight, key)
        for key, term, weight, is_hint in listed.rows()
        if key in decided or key not in graded
    }
    entries |= {key: (key, key, GRADED, weight, key) for key, weight in graded.items() if key not in decided}
    entries |= {key: (key, key, HINT, SETBACK, key) for key in grammar.words("setbacks") if key not in decided}
    for key in tied_words:
        _, _, kind, weight, _ = entries.get(key, (key, key, HINT, 0.0, key))
        entries[key] = (key, key, GRADED if kind == HINT else kind, 0.0 if kind == HINT else weight, key)
    excess, sufficiency = grammar.words("excess"), grammar.words("sufficiency")
    for _, key, kind, weight, _ in list(entries.values()):
        if kind != HINT and " " not in key:
            for too in excess:
                phrase = f"{too} {key}"
                entries.setdefault(phrase, (phrase, phrase, EXCESS, weight, key if weight <= 0 else phrase))
        if kind == GRADED:
            for enough in sufficiency:
                phrase = f"{key} {enough}"
                entries.setdefault(phrase, (phrase, phrase, PLAIN, SUFFICIENT, phrase))
    return pl.DataFrame(list(entries.values()), _SCHEMA, orient="row")


def _tied(rows: pl.DataFrame, spotter: Spotter, grammar: AspectGrammar) -> pl.DataFrame:
    """The rows that name an aspect, as `word, aspect, weight`. The word is the term without the aspect's name."""
    place_of = dict(zip(grammar.lemmas(spotter.terms["key"].to_list()), spotter.terms["role"], strict=True))
    place_of |= {key: place for place, key in enumerate(grammar.keys(spotter.names.to_list()))}
    names = grammar.keys(rows[ASPECT].to_list())
    tied = [
        (key.removesuffix(f" {name}").removeprefix(f"{name} "), place_of.get(name, place_of.get(lemma)), weight)
        for key, name, lemma, weight in zip(rows["key"], names, grammar.lemmas(names), rows["weight"], strict=True)
    ]
    return pl.DataFrame(tied, {"word": pl.String, "aspect": pl.Int64, "weight": pl.Float64}, orient="row").drop_nulls()


class OpinionWords:
    def __init__(self, rows: pl.DataFrame, spotter: Spotter, grammar: AspectGrammar) -> None:
        """`rows` come from `dimension_rows`."""
        counting, is_tied = _counting(rows), pl.col(ASPECT).is_not_null()
        silenced = rows.filter(is_tied, pl.col("status").is_in(["rejected", "dropped"])).with_columns(weight=0.0)
        tied = _tied(pl.concat([counting.filter(is_tied), silenced]), spotter, grammar)
        absence = next(iter(grammar.words("absences")), MISSING)
        entries = _entries(counting.filter(~is_tied), [word for word in tied["word"] if word != absence], grammar)
        is_elsewhere = pl.col("category").is_not_null() & pl.col("key").is_in(counting["key"].implode())
        shields = [*rows.filter(verdicts.shields(), ~is_tied, ~is_elsewhere)["term"]]
        shields += set(grammar.words("empty_phrases")).difference(counting.filter(verdicts.matches())["key"])
        self._opinions = self._searcher(entries, shields, grammar)
        last = pl.DataFrame([(MISSING, absence, GRADED, 0.0, MISSING)], _SCHEMA, orient="row")
        self.entries = pl.concat([entries, last])
        """By entry: `term, key, kind, weight, word`. The last stands for all absences."""
        self.directions = grammar.directions() | {absence: -1}
        self.appetite = _appetites(spotter, counting, grammar)
        is_sure = (pl.col("weight") <= -SURE_ALONE) & ~pl.col("word").is_in(grammar.words("unclear_alone"))
        is_sure &= pl.col("word").is_in(counting.filter(pl.col("status").is_in(verdicts.PULLING))["key"].implode())
        self.stands_alone = self.entries.select(is_sure & (pl.col("kind") != HINT)).to_series().to_numpy()
        """By entry: whether it is a complaint even where it names no aspect. Only a seed or a person's word can be."""
        self._is_remedy = (
            self.entries["key"].is_in(grammar.words("remedies")) & (self.entries["weight"] < 0)
        ).to_numpy()
        self.groups = dict(counting.filter(~is_tied).select("key", GROUP).drop_nulls().rows())
        self.graded, self.weights = self._weights(tied, grammar)

    @staticmethod
    def _searcher(entries: pl.DataFrame, shields: list[str], grammar: AspectGrammar) -> Searcher:
        """Its weights only tell the cues which entries are faults."""
        is_fault = (pl.col("kind") == EXCESS) | (pl.col("weight") < 0)
        listed = entries.select(
            "term",
            category=pl.when(is_fault).then(pl.lit("negative")).otherwise(pl.lit("positive")),
            weight=pl.when(is_fault).then(-1.0).otherwise(1.0),
            dimension=pl.when(pl.col("kind") != HINT).then(pl.lit("opinion")).otherwise(pl.lit("hint")),
        )
        shielding = pl.DataFrame({"term": sorted(shields)}, {"term": pl.String}).with_columns(status=pl.lit("rejected"))
        lexicon = Lexicon(pl.concat([listed, shielding], how="diagonal"))
        return grammar.searcher(lexicon)

    def hits(self, texts: pa.LargeStringArray) -> Records:
        """A remedy that was denied stays a fault."""
        hits = self._opinions.hits(texts)
        is_denied = hits["negated"] & self._is_remedy[hits["row"]]
        hits["negated"][is_denied], hits["factor"][is_denied] = False, 1
        return hits

    def labels(self, hits: Records) -> Int64s:
        """For each hit, its place in `label_table`."""
        form = np.select([hits["wished"], hits["negated"]], [2, 1], 0)
        return np.asarray(hits["row"] + self.entries.height * form, np.int64)

    def label_table(self, grammar: AspectGrammar) -> pl.DataFrame:
        """How each entry is written as it is, negated and wished for: `label`, and the `complaint` that it makes."""
        same, vague_faults, vague_praise = (
            grammar.same_faults(),
            *(set(grammar.words(name)) for name in ("vague_faults", "vague_praise")),
        )
        leaders = [self.groups.get(word, word) for word in self.entries["word"]]
        reported = sorted({leader for leader, kind in zip(leaders, self.entries["kind"], strict=True) if kind != HINT})
        stem_of = dict(zip(reported, grammar.lemmas(grammar.keys(reported)), strict=True))
        stems = [stem_of.get(leader, leader) for leader in leaders]
        rows = []
        for form, vague in zip(_FORMS, (vague_faults, vague_praise, vague_praise), strict=True):
            for term, word, leader, stem in zip(
                self.entries["term"], self.entries["word"], leaders, stems, strict=True
            ):
                is_vague = leader in vague or (word in vague and word not in self.groups)
                rows.append(
                    (form.format(term), VAGUE if is_vague else form.format(same.get(leader) or same.get(word, stem)))
                )
        return pl.DataFrame(rows, ["label", "complaint"], orient="row")

    def _weights(self, tied: pl.DataFrame, grammar: AspectGrammar) -> tuple[pl.Series, Weights]:
        """The graded words' keys, and the table of weights. Forms of one word share a row."""
        entries = self.entries.with_columns(lemma=pl.Series(grammar.lemmas(self.entries["key"].to_list())))
        tied_lemmas = grammar.lemmas(tied["word"].to_list())
        is_graded = (pl.col("kind") == GRADED) | ((pl.col("kind") == PLAIN) & pl.col("lemma").is_in(tied_lemmas))
        graded = entries.filter(is_graded).unique("lemma", maintain_order=True)
        row_of = {lemma: row for row, lemma in enumerate(graded["lemma"])}
        is_free = (graded["kind"] == GRADED).to_numpy()
        direction = np.array([self.directions.get(key, 0) for key in graded["key"]]) * is_free
        by_aspect = graded["weight"].to_numpy()[:, None] + USUAL_WEIGHT * np.outer(direction, self.appetite)
        for lemma, (_, aspect, weight) in zip(tied_lemmas, tied.rows(), strict=True):
            by_aspect[row_of[lemma], aspect] = weight
        rows = entries.select(pl.when(is_graded).then(pl.col("lemma").replace_strict(row_of, default=-1)).fill_null(-1))
        weights = Weights(
            entries["kind"].to_numpy().copy(),
            entries["weight"].to_numpy().copy(),
            rows.to_series().cast(pl.Int64).to_numpy().copy(),
            by_aspect,
            entries.height - 1,
        )
        return graded["key"], weights


def _appetites(spotter: Spotter, counting: pl.DataFrame, grammar: AspectGrammar) -> Int64s:
    """By aspect: 1 if more of it is better and -1 if it is a burden. Then 0 for the subject, which may be any size."""
    faults = counting.filter(pl.col("weight") < 0, pl.col("status").is_in(verdicts.PULLING))["key"]
    burdens = {*grammar.words("burdens"), *faults}
    heads = grammar.lemmas([key.rpartition(" ")[2] for key in spotter.terms["key"]])
    terms = spotter.terms.with_columns(is_burden=pl.Series([head in burdens for head in heads], dtype=pl.Boolean))
    is_burden = pl.first("is_burden") | (pl.mean("is_burden") >= 0.5)
    aspects = terms.group_by("role").agg(is_burden).sort("role")
    return np.append(np.where(aspects["is_burden"], -1, 1), 0)
