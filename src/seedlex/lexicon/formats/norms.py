"""Words with mean ratings on a known scale: Warriner's and ANEW, NRC VAD, Brysbaert's concreteness, labMT, the eMFD."""

import re
from typing import NamedTuple

import polars as pl

from seedlex.errors import argument
from seedlex.lexicon.columns import is_numeric, numbers
from seedlex.lexicon.formats import ratings, wide
from seedlex.lexicon.formats.source import Source
from seedlex.runtime.progress import log
from seedlex.tables import LINE
from seedlex.text.terms import literal, term_keys


class Scale(NamedTuple):
    dimension: str
    low: float
    high: float


_PUBLISHED = {
    "vmeansum": Scale("valence", 1, 9),  # Warriner, Kuperman and Brysbaert
    "ameansum": Scale("arousal", 1, 9),
    "dmeansum": Scale("dominance", 1, 9),
    "concm": Scale("concreteness", 1, 5),  # Brysbaert, Warriner and Kuperman
    "happs": Scale("happiness", 1, 9),  # labMT
    "havg": Scale("happiness", 1, 9),
    "happinessaverage": Scale("happiness", 1, 9),
    "happinessscore": Scale("happiness", 1, 9),
}
# These names are on several scales, so the ratings must show which.
_AFFECT = {
    **dict.fromkeys(["valence", "valencemean", "valmn"], "valence"),
    **dict.fromkeys(["arousal", "arousalmean", "aromn"], "arousal"),
    **dict.fromkeys(["dominance", "dominancemean", "dommn"], "dominance"),
}
_TOP_OF_SHORTER_SCALES = 7
_FOUNDATIONS = ("care", "fairness", "loyalty", "authority", "sanctity")
_COUNTED_ZERO = 1e-9  # a weight of 0 would not count in a text's mean, and the eMFD's zeros do


def _bare(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())


def _affect_columns(table: pl.DataFrame) -> list[str]:
    names = [name for name in table.columns if _bare(name) in _AFFECT and is_numeric(table[name])]
    return names if len(names) > 1 and not all(wide.is_ticked(table[name]) for name in names) else []


def fits(table: pl.DataFrame) -> bool:
    if "category" in table.columns or "dicterm" in table.columns:
        return False
    return any(_bare(name) in _PUBLISHED for name in table.columns) or bool(_affect_columns(table))


def read(source: Source, table: pl.DataFrame, header: str) -> pl.DataFrame:
    scales = {name: _PUBLISHED[_bare(name)] for name in table.columns if _bare(name) in _PUBLISHED}
    scales = scales or _affect_scales(source, table, header)
    rows = table.rename({header: "term"}).drop_nulls("term").with_columns(literal(pl.col("term")))
    rows = rows.with_columns(pl.Series("#key", term_keys(rows["term"]), pl.String))
    parts = []
    for name, (dimension, low, high) in scales.items():
        rated = ratings.rated(source, rows.select(LINE, "term", "#key", name), name)
        if not rated["weight"].is_between(low, high).all():
            settings: dict[str, object] = {"term_column": header, "weight_column": name}
            raise ratings.scale_question(source, rated["weight"], settings, settings)
        # Matching ignores case, so `AIDS` and `aids` are one entry.
        rated = rated.group_by("#key", maintain_order=True).agg(pl.first(LINE, "term"), pl.mean("weight"))
        parts.append(ratings.two_poles(rated.drop("#key"), pl.lit(dimension), (low + high) / 2, (high - low) / 2))
    _, low, high = next(iter(scales.values()))
    dimensions = ", ".join(scale.dimension for scale in scales.values())
    log.info(
        f"{source.path}: {dimensions} ratings from {low:g} to {high:g} become weights from -1 to 1. {_cues_note()}"
    )
    return pl.concat(parts)


def _affect_scales(source: Source, table: pl.DataFrame, header: str) -> dict[str, Scale]:
    names = _affect_columns(table)
    values = pl.concat([numbers(table[name]).alias("rating") for name in names]).drop_nulls()
    if values.is_between(0, 1).all():
        low, high = 0, 1
    elif values.is_between(-1, 1).all():
        low, high = -1, 1
    elif values.is_between(1, 9).all() and (values > _TOP_OF_SHORTER_SCALES).any():
        low, high = 1, 9
    else:
        settings: dict[str, object] = {"term_column": header, "weight_column": names}
        raise ratings.scale_question(source, values, settings, settings)
    return {name: Scale(_AFFECT[_bare(name)], low, high) for name in names}


def fits_emfd(table: pl.DataFrame) -> bool:
    return {f"{name}p" for name in _FOUNDATIONS} <= set(map(_bare, table.columns))


def read_emfd(source: Source, table: pl.DataFrame, header: str) -> pl.DataFrame:
    """For each foundation, the probability that a word was marked with it, and the sentiment of those marks."""
    rows = table.rename({header: "term"}).drop_nulls("term").with_columns(literal(pl.col("term")))
    columns = {_bare(name): name for name in table.columns}
    parts = []
    for suffix in ("p", "sent"):
        for foundation in _FOUNDATIONS:
            if not (name := columns.get(foundation + suffix)):
                continue
            rated = ratings.rated(source, rows.select(LINE, "term", name), name)
            rated = rated.with_columns(pl.col("weight").replace(0, _COUNTED_ZERO))
            dimension = pl.lit(f"{foundation}_{suffix}")
            side = pl.when(pl.col("weight") < 0).then(pl.lit("vice")).otherwise(pl.lit("virtue"))
            category = pl.lit(foundation) if suffix == "p" else pl.lit(f"{foundation} ") + side
            parts.append(rated.with_columns(category=category, dimension=dimension))
    log.info(f"{source.path}: scores such as care_p are means over a text's moral words. {_cues_note()}")
    return pl.concat(parts)


def _cues_note() -> str:
    return f"For plain means, without negation and intensifiers, score with {argument('cues', 'none')}."
