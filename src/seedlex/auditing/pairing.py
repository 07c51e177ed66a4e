"""Which category or dimension of one lexicon stands for which of another."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping

import polars as pl

from seedlex.auditing.applied_lexicon import AppliedLexicon
from seedlex.errors import InputError, argument, first_few
from seedlex.text.terms import without_wildcards
from seedlex.text.wildcards import EntryIndex

LEAST_SHARED = 0.2  # of the smaller category's entries; chance overlaps between topics stay well below
_SCHEMA = dict.fromkeys(["kind", "measure", "measure_other", "paired_by"], pl.String)


def _bare(name: str) -> str:
    return re.sub(r"[\s._/-]", "", name.lower())


def _by_name(ours: Iterable[str], theirs: Iterable[str]) -> dict[str, str]:
    """Equal names, and those that differ only in case and separators where that leaves no doubt."""
    ours, theirs = list(ours), list(theirs)
    ours_alike, theirs_alike = Counter(map(_bare, ours)), Counter(map(_bare, theirs))
    spelled = {_bare(name): name for name in theirs}
    near = {name: spelled[_bare(name)] for name in ours if ours_alike[_bare(name)] == theirs_alike[_bare(name)] == 1}
    return near | {name: name for name in set(ours) & set(theirs)}


def _shared_shares(applied: AppliedLexicon, other: AppliedLexicon) -> pl.DataFrame:
    """For two categories, the share of one's entries that the other covers, whichever is larger. The largest first."""

    def covered(these: AppliedLexicon, those: AppliedLexicon) -> pl.DataFrame:
        entries = these.rows.unique(["key", "category"]).with_columns(size=pl.len().over("category"))
        fits = EntryIndex(those.rows["key"]).fitting(without_wildcards(entries["key"]))
        pairs = entries[fits["text"]].select("key", "category", "size")
        pairs = pairs.with_columns(covered_by=those.rows["category"].gather(fits["entry"])).unique()
        return pairs.group_by("category", "covered_by").agg(share=pl.len() / pl.first("size"))

    backwards = covered(other, applied).rename({"category": "covered_by", "covered_by": "category"})
    shares = pl.concat([covered(applied, other), backwards], how="diagonal")
    best = shares.group_by("category", "covered_by").max()
    ranked = best.sort("share", "category", "covered_by", descending=[True, False, False])
    return ranked.select(measure="category", measure_other="covered_by", shared_share="share")


def _check_chosen(chosen: Mapping[str, str], applied: AppliedLexicon, other: AppliedLexicon) -> None:
    for own, names in (applied, chosen.keys()), (other, chosen.values()):
        known = [*own.searcher.lexicon.categories, *own.searcher.lexicon.dimensions]
        if unknown := [name for name in names if name not in known]:
            raise InputError(
                f"{own.commands.name} has no category or dimension {unknown[0]!r} for {argument('pair')}. "
                f"It has: {', '.join(first_few(known))}."
            )
    ours, theirs = applied.searcher.lexicon, other.searcher.lexicon
    for name, partner in chosen.items():
        are_categories = name in ours.categories and partner in theirs.categories
        if not are_categories and not (name in ours.dimensions and partner in theirs.dimensions):
            raise InputError(f"{name!r} and {partner!r} cannot be paired: one is a category and one a dimension.")
    if twice := [name for name, uses in Counter(chosen.values()).items() if uses > 1]:
        raise InputError(f"{twice[0]!r} is paired twice, and can have one partner.")


def _rows(
    kind: str, ours: list[str], theirs: list[str], offers: Iterable[tuple[str, str, str]]
) -> list[tuple[str, str | None, str | None, str | None]]:
    """Each name gets the first partner on offer that is still free."""
    pairs: dict[str, tuple[str | None, str | None]] = dict.fromkeys(ours, (None, None))
    free = dict.fromkeys(theirs)
    for name, partner, reason in offers:
        if pairs.get(name) == (None, None) and partner in free:
            pairs[name] = partner, reason
            del free[partner]
    return [*((kind, name, *pair) for name, pair in pairs.items()), *((kind, None, name, None) for name in free)]


def pair_measures(applied: AppliedLexicon, other: AppliedLexicon, chosen: Mapping[str, str]) -> pl.DataFrame:
    """`kind, measure, measure_other, paired_by, shared_share`. A measure without a partner has a row too."""
    _check_chosen(chosen, applied, other)
    ours, theirs = applied.searcher.lexicon, other.searcher.lexicon
    by_choice = [(name, partner, "choice") for name, partner in chosen.items()]
    offers = [*by_choice, *((*pair, "name") for pair in _by_name(ours.categories, theirs.categories).items())]
    shares = _shared_shares(applied, other)
    offers += [(name, partner, "entries") for name, partner, share in shares.rows() if share >= LEAST_SHARED]
    categories = _rows("category", ours.categories, theirs.categories, offers)
    partner_of = {name: partner for _, name, partner, _ in categories}
    offers = [*by_choice, *((*pair, "name") for pair in _by_name(ours.dimensions, theirs.dimensions).items())]
    offers += [
        (name, partner, "poles")
        for name, poles in ours.dimensions.items()
        for partner, other_poles in theirs.dimensions.items()
        if [partner_of.get(pole) for pole in poles] == other_poles
    ]
    dimensions = _rows("dimension", list(ours.dimensions), list(theirs.dimensions), offers)
    pairs = pl.DataFrame([*dimensions, *categories], _SCHEMA, orient="row")
    keys = ["kind", "measure", "measure_other"]
    return pairs.join(shares.with_columns(kind=pl.lit("category")), on=keys, how="left", maintain_order="left")
