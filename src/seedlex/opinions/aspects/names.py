"""Which aspect each row of a lexicon stands for."""

import polars as pl

from seedlex.errors import InputError
from seedlex.lexicon import Lexicon
from seedlex.lexicon.columns import DEFAULT_CATEGORY, PROPOSED_AS
from seedlex.lexicon.proposals import proposed_categories
from seedlex.opinions.aspects.grammar import AspectGrammar

_CATCH_ALLS = (DEFAULT_CATEGORY, "aspect", "aspects")


def check_per(per: str | None) -> None:
    if per not in (None, "term", "category"):
        raise InputError(f"Aspects are reported per term or per category, not per {per!r}.")


def _catch_alls(lexicon: Lexicon) -> list[str]:
    """The categories that name no aspect: the only one, and the one that all terms had before some were moved."""
    if len(lexicon.categories) == 1 and not (lexicon.run or {}).get("themes"):
        return lexicon.categories
    names = [name for name in lexicon.categories if name.lower() in _CATCH_ALLS]
    if PROPOSED_AS in lexicon.table.columns and not (lexicon.run or {}).get("themes"):
        proposed = proposed_categories(lexicon.table).drop_nulls().unique()
        if len(proposed) == 1:
            names.append(proposed.item())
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
