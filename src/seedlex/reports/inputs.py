"""What the reports start from: named lexicons, a corpus in memory, and two of its groups."""

import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple, TypeAlias

import polars as pl

from seedlex.errors import InputError, SeedlexWarning, argument, counted, first_few
from seedlex.language import ENGLISH, UNDETERMINED, identify_language, state_language
from seedlex.lexicon import Lexicon
from seedlex.runtime.progress import Progress, without_notes
from seedlex.scoring.groups import natural_order
from seedlex.tables.groups import GroupSpellings, group_keys
from seedlex.text.batches import Texts, text_batches

LexiconSource: TypeAlias = Lexicon | str | Path
Lexicons: TypeAlias = LexiconSource | Sequence[LexiconSource] | Mapping[str, LexiconSource]
_VALUES_NAMED = 12


def as_sources(lexicons: Lexicons) -> list[LexiconSource]:
    if isinstance(lexicons, Lexicon | str | Path):
        return [lexicons]
    return list(lexicons.values() if isinstance(lexicons, Mapping) else lexicons)


def named(lexicons: Lexicons, *, encoding: str | None = None) -> dict[str, Lexicon]:
    """Name each lexicon: by its key, by its file, or else by its place."""
    if isinstance(lexicons, Mapping):
        return {
            name: source if isinstance(source, Lexicon) else Lexicon.load(source, encoding=encoding)
            for name, source in lexicons.items()
        }
    sources = as_sources(lexicons)
    if not sources:
        raise InputError("Give at least one lexicon to evaluate.")
    names = [f"lexicon {n}" if isinstance(source, Lexicon) else str(source) for n, source in enumerate(sources, 1)]
    if len(set(names)) < len(names):
        raise InputError(f"A lexicon is given twice: {', '.join(names)}.")
    stems = [Path(name).stem for name in names]
    return named(dict(zip(stems if len(set(stems)) == len(stems) else names, sources, strict=True)), encoding=encoding)


def corpus_language(texts: pl.Series) -> str:
    """Identify and state the language of some texts. Where it cannot be told, it is English."""
    identified = identify_language(texts)
    state_language(identified)
    return ENGLISH if identified == UNDETERMINED else identified


def in_language(lexicons: Sequence[Lexicon], texts: pl.Series, language: str | None) -> list[Lexicon]:
    """Lexicons that all know which language to expect, so that it is identified and stated once."""
    if language is not None or all(lexicon.language for lexicon in lexicons):
        return list(lexicons)
    code = corpus_language(texts)
    return [lexicon if lexicon.language else lexicon.with_language(code) for lexicon in lexicons]


def read_whole(texts: Texts, columns: Sequence[str], progress: Progress) -> tuple[pl.Series, dict[str, pl.Series]]:
    """All the texts, and these columns of theirs."""
    batches = list(text_batches(texts, keep=columns, progress=progress))
    carried = {
        name: pl.concat([batch.columns[name].to_frame() for batch in batches], how="vertical_relaxed").to_series()
        for name in columns
    }
    return pl.concat(pl.Series("text", batch.texts) for batch in batches), carried


def group_names(column: pl.Series) -> pl.Series:
    """Each text's group as text, null where blank. `tables.groups` says which spellings are one group."""
    if column.dtype.is_nested():
        raise InputError(f"The column {column.name!r} holds lists. To be compared, a text must be in one group.")
    present = column.fill_nan(None) if column.dtype.is_float() else column
    names = GroupSpellings().unified(present.cast(pl.String))
    return group_keys(names) if are_numbers(names) else names


def are_numbers(names: pl.Series) -> bool:
    return names.cast(pl.Float64, strict=False).fill_nan(None).count() == names.count()


class Group(NamedTuple):
    name: str  # as in "party D"
    value: str  # as in "D"
    members: pl.Series  # yes or no for each text


def two_groups(column: pl.Series, wanted: Sequence[object] | None) -> tuple[Group, Group]:
    """The groups that are wanted, or the lowest and highest of numbers, or the only two."""
    names = group_names(column)
    values = names.drop_nulls().unique().to_frame("name").sort(natural_order(["name"])).to_series().to_list()
    listing = ", ".join(first_few(values, limit=_VALUES_NAMED))
    if len(values) < 2:
        raise InputError(f"The column {column.name!r} has {counted(len(values), 'value')}, and a gap needs two groups.")
    if wanted is None and len(values) > 2 and not are_numbers(names):
        raise InputError(
            f"The column {column.name!r} has {len(values):,} values ({listing}). "
            f"Name two, as in {argument('groups', values[:2])}."
        )
    chosen = [values[0], values[-1]] if wanted is None else [str(name).strip() for name in wanted]
    spelled = dict(zip(group_keys(pl.Series(values)), values, strict=True))
    keys = group_keys(pl.Series(chosen, dtype=pl.String))
    chosen = [spelled.get(key, name) for key, name in zip(keys, chosen, strict=True)]
    if len(chosen) != 2 or len(set(chosen) & set(values)) != 2:
        raise InputError(f"The groups must be two values of {column.name!r} ({listing}), not {', '.join(chosen)}.")
    first, second = (Group(f"{column.name} {name}", name, names.eq_missing(name)) for name in chosen)
    return first, second


@contextmanager
def quietly() -> Iterator[None]:
    """Hold back warnings too: what a learner says of its seeds is of no use to a user who did not give them."""
    with without_notes(), warnings.catch_warnings():
        warnings.simplefilter("ignore", SeedlexWarning)
        yield
