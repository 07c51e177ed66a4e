"""Seeds: the categories to grow, and the terms that pull and push each."""

from __future__ import annotations

import copy
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import Path
from typing import Any, TypeAlias

import polars as pl

from seedlex.errors import InputError, first_few
from seedlex.lexicon import Lexicon, conditions, verdicts
from seedlex.lexicon.columns import DEFAULT_CATEGORY, by_category
from seedlex.lexicon.formats import codebook
from seedlex.lexicon.formats.toml_seeds import seed_rows
from seedlex.lexicon.poles import SENTIMENT, named_sign, pole_signs, with_sentiment
from seedlex.lexicon.python_objects import foreign_table
from seedlex.runtime.forks import check_not_forked

PRESETS = {path.stem: path for path in sorted(Path(__file__).with_name("presets").glob("*.toml"))}
SeedSource: TypeAlias = "str | Path | Mapping[str, Any] | Iterable[str] | Lexicon | Seeds"
# The evidence of a seed that no person chose opens with one of these.
FROM_DEFINITION = "from the definition"
DRAFTED_BY = "drafted by "
_INLINE_EXAMPLE = '"food: soup, bread; tone.warm: kind; tone.cold: rude"'


@dataclass(frozen=True)
class Category:
    name: str
    dimension: str | None
    sign: int
    """-1 for the negative pole of a dimension, otherwise +1."""
    opposite: str | None
    terms: list[str]
    """Seed and accepted terms, which pull."""
    rejected: list[str]
    """Rejected terms, which push."""
    covered: list[str] = field(default_factory=list)
    """Once a corpus is known: its words that a wildcard seed catches, and that so need no learning."""
    entries: list[str] = field(default_factory=list)
    """Once a corpus is known: the keys of the pulling terms as they were given, wildcards and all."""
    written: Mapping[str, str] = field(default_factory=dict)
    """By key, how a given term is spelled, where that differs."""
    conditional: list[dict[str, Any]] = field(default_factory=list)
    """The pulling rows of the terms that count only under conditions: `key, term` and those columns."""
    is_absent: bool = False
    """The corpus has none of its seeds. It competes for terms, and learns none."""


class Seeds:
    """Categories with the terms to grow them from."""

    categories: list[Category]
    lexicon: Lexicon
    """The rows to carry into a result: the seeds and verdicts, with the user's columns."""
    source: Lexicon
    """All the rows that were given."""
    path: Path | None
    """The user's file that they came from."""
    is_codebook: bool
    """They have definitions, from which no seeds have been drawn yet."""

    def __init__(
        self, source: Lexicon, *, path: Path | None = None, is_preset: bool = False, may_be_empty: bool = False
    ) -> None:
        self.source, self.path, self.is_preset = source, path, is_preset
        self._take(source)
        if not may_be_empty:
            self.check_not_empty()

    def _take(self, source: Lexicon) -> None:
        # A row without a status is accepted when it is matched, and a seed when it is grown from.
        rows = source.resolved().with_columns(source.table["status"].fill_null("seed"))
        self.lexicon = Lexicon(rows.filter(pl.col("status").is_in([*verdicts.PULLING, "rejected"])))
        self.categories = list(_categories(self.lexicon, pole_signs(rows)))
        self.is_codebook = bool(source.definitions) and not rows.filter(verdicts.is_term())["evidence"].count()

    def with_seeds(self, rows: pl.DataFrame) -> Seeds:
        """With further seeds, which are given as `term, category, evidence`."""
        table = pl.concat([self.source.table, rows.with_columns(status=pl.lit("seed"))], how="diagonal")
        seeds = copy.copy(self)
        seeds._take(Lexicon(by_category(table)))
        return seeds

    def defined(self) -> list[Category]:
        """The categories that have a definition, with or without seeds."""
        rows = self.source.resolved()
        bases = rows.filter(~verdicts.is_term()).select("category", "dimension").unique(maintain_order=True)
        by_name = {each.name: each for each in _categories(self.lexicon, pole_signs(rows), bases)}
        return [by_name[name] for name in self.source.definitions]

    def check_not_empty(self) -> None:
        if not self.categories and not self.is_codebook:
            raise InputError(
                f"{self.path or 'The input'} holds no seeds. In a lexicon, they are the rows whose status is seed, "
                "accepted or blank."
            )

    def with_unseeded(self) -> list[Category]:
        """`categories`, and those that a learner filled without any seed, as it does from codes."""
        rows = self.source.resolved()
        filled = (
            rows.filter(verdicts.is_proposal())
            .select("category", "dimension")
            .unique("category", keep="first", maintain_order=True)
        )
        return list(_categories(self.lexicon, pole_signs(rows), filled))

    @classmethod
    def load(cls, source: SeedSource, *, encoding: str | None = None, may_be_empty: bool = False) -> Seeds:
        """Take a preset's name, a file, a lexicon, a list, a table, a dict shaped like the TOML, or a string.

        A file or table with the columns `category` and `definition` is a codebook.
        A string looks like `"food: soup, bread; tone.warm: kind; tone.cold: rude"`.
        """
        check_not_forked()
        if isinstance(source, Seeds):
            return source
        if isinstance(source, Lexicon):
            return cls(source, may_be_empty=may_be_empty)
        if isinstance(source, Mapping):
            return cls(Lexicon(seed_rows(source)))
        if (table := foreign_table(source)) is not None and codebook.is_codebook(table.columns):
            return cls(Lexicon(with_sentiment(codebook.rows(table))))
        if not isinstance(source, str | Path):
            rows = Lexicon.from_terms(source).table.with_columns(pl.col("status").fill_null("seed"))
            return cls(Lexicon(rows), may_be_empty=may_be_empty)
        name = str(source)
        if name in PRESETS and not Path(name).is_file():
            return cls(Lexicon.load(PRESETS[name]), is_preset=True)
        if os.path.lexists(name) or re.fullmatch(r"[^,;]*\.(toml|csv|tsv|txt|xlsx|dic|ya?ml)", name, re.I):
            return cls(Lexicon.load(name, encoding=encoding, form="seeds"), path=Path(name), may_be_empty=may_be_empty)
        if re.search("[:=,]", name):
            return cls.load(_parse_inline(name))
        near = "".join(f" Did you mean {preset}?" for preset in get_close_matches(name.lower(), PRESETS, n=1))
        raise InputError(
            f"The seeds {name!r} are not a file, a preset ({', '.join(PRESETS)}) "
            f"or a list such as {_INLINE_EXAMPLE}.{near}"
        )

    def rejected_in(self, category: str) -> list[str]:
        """The terms that were rejected for a category, or for all."""
        rows = self.lexicon.table.filter(pl.col("category").fill_null(category) == category, status="rejected")
        return rows["term"].to_list()

    def record(self) -> dict[str, dict[str, Any]]:
        """The seeds by category, for a run record."""
        return {
            item.name: {"dimension": item.dimension, "sign": item.sign, "terms": item.terms, "rejected": item.rejected}
            for item in self.categories
        }


def _parse_inline(text: str) -> dict[str, Any]:
    lists: dict[str, list[str]] = {}
    for part in filter(str.strip, text.split(";")):
        named = re.fullmatch(r"\s*(\w[^:=,]*)[:=](.*)", part, re.S)
        name, terms = (named[1].strip(), named[2]) if named else (DEFAULT_CATEGORY, part)
        if re.search(r"\w[:=] ?\w", terms) and not re.search(r"\d:\d", terms):
            raise InputError(f"In the seeds {text!r}, a semicolon must part the categories, as in {_INLINE_EXAMPLE}.")
        lists.setdefault(name, []).extend(term.strip() for term in terms.split(",") if term.strip())
    polar = [name for name in lists if "." not in name and named_sign(name)]
    is_pair = len(polar) == 2 and named_sign(polar[0]) != named_sign(polar[1])
    seeds: dict[str, Any] = {}
    for name, group in lists.items():
        dimension, _, pole = (f"{SENTIMENT}.{name}" if is_pair and name in polar else name).rpartition(".")
        if dimension in lists:
            raise InputError(f"In the seeds, {dimension!r} names both a category and a dimension. Rename one.")
        (seeds.setdefault(dimension, {}) if dimension else seeds)[pole] = group
    return seeds


def _conditional(lexicon: Lexicon) -> pl.DataFrame:
    table = lexicon.table
    stated = [name for name in conditions.CONDITIONS if name in table.columns]
    rows = table.select("term", "category", "status", *stated, key=lexicon.keys, has=conditions.signatures(table) != "")
    return rows.filter(pl.col("status") != "rejected").filter(pl.col("has").all().over("key")).drop("status", "has")


def _categories(
    lexicon: Lexicon, signs: dict[tuple[str, str], int], further: pl.DataFrame | None = None
) -> Iterator[Category]:
    rows = lexicon.table.select("term", "category", "dimension", "status", key=lexicon.keys)
    pushing = rows.filter(status="rejected")
    pulling = (
        rows.filter(pl.col("status") != "rejected")
        .join(pushing, on=["key", "category"], how="anti", maintain_order="left")
        .join(pushing.filter(pl.col("category").is_null()), on="key", how="anti", maintain_order="left")
        .unique(["key", "category", "dimension"], keep="first", maintain_order=True)
    )
    groups = pulling.group_by("category", "dimension", maintain_order=True).agg("term")
    _check(pulling, groups, signs)
    if further is not None:
        unseeded = further.join(groups, on="category", how="anti", maintain_order="left")
        groups = pl.concat([groups, unseeded.with_columns(term=pl.lit([], pl.List(pl.String)))])
    conditional = _conditional(lexicon)
    poles = {name: (dimension, signs.get((dimension, name), 0)) for name, dimension, _ in groups.iter_rows()}
    for name, dimension, terms in groups.iter_rows():
        sign = poles[name][1]
        opposite = next((other for other in poles if sign and poles[other] == (dimension, -sign)), None)
        rejected = pushing.filter(pl.col("category").fill_null(name) == name)["term"].to_list()
        yield Category(
            name,
            dimension if sign else None,
            sign or 1,
            opposite,
            terms,
            rejected,
            conditional=conditional.filter(category=name).drop("category").to_dicts(),
        )


def _check(pulling: pl.DataFrame, groups: pl.DataFrame, signs: dict[tuple[str, str], int]) -> None:
    if twice := groups["category"].filter(groups["category"].is_duplicated()).to_list():
        raise InputError(f"The category {twice[0]!r} stands in more than one dimension. Give each pole its own name.")
    shared = pulling.drop_nulls("dimension").group_by("key", "dimension", maintain_order=True)
    clashes = [
        f"{term!r} is in {' and '.join(names)}"
        for _, dimension, term, names in shared.agg(pl.first("term"), "category").iter_rows()
        if {1, -1} <= {signs[dimension, name] for name in names}
    ]
    if clashes:
        raise InputError(
            f"A seed cannot be in both poles of a dimension: {'; '.join(first_few(clashes))}. Keep it in one."
        )
