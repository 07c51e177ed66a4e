"""Seeds in TOML: a list is a category, and a table of two lists is a dimension, its positive pole first."""

import tomllib
from collections.abc import Iterable, Mapping

import polars as pl

from seedlex.errors import InputError, LimitError
from seedlex.lexicon.formats.source import Source
from seedlex.lexicon.poles import named_sign
from seedlex.lexicon.python_objects import as_frame

MAX_TOML_CHARACTERS = 1_000_000


def read(source: Source) -> pl.DataFrame:
    # The parser's memory grows with the square of a dotted key's length.
    keys = (line.partition("=")[0].strip() for _, line in source.lines())
    if len(source.text) > MAX_TOML_CHARACTERS or any(key.count(".") > 100 and "," not in key for key in keys):
        raise LimitError(f"{source.path} is too large or too deep for a seed file. Use a lexicon CSV.")
    try:
        return seed_rows(tomllib.loads(source.text))
    except RecursionError:
        raise LimitError(f"{source.path} nests its lists too deeply. Seeds are flat lists.") from None
    except InputError as error:
        raise InputError(f"{source.path}: {error}") from None
    except ValueError as error:
        hint = " Use straight quotation marks." if any(mark in source.text for mark in "“”‘") else ""
        raise InputError(
            f'{source.path} is not valid TOML: {error}. A line looks like food = ["soup"].{hint}'
        ) from None


def seed_rows(seeds: Mapping[str, object]) -> pl.DataFrame:
    rows = []
    for name, value in seeds.items():
        if not isinstance(value, Mapping):
            rows += _category(name, value, None, 1)
            continue
        if len(value) != 2:
            raise InputError(
                f"The dimension {name!r} has {len(value)} lists ({', '.join(map(str, value))}) but needs two, its "
                f"positive pole first. In TOML, plain categories stand above the first [table]."
            )
        is_reversed = [named_sign(str(pole)) for pole in value] == [-1, 1]
        for pole, sign in zip(reversed(list(value)) if is_reversed else value, (1, -1), strict=True):
            rows += _category(pole, value[pole], name, sign)
    return as_frame(rows)


def _category(name: str, terms: object, dimension: str | None, sign: int) -> list[dict[str, object]]:
    listed = list(terms) if isinstance(terms, Iterable) and not isinstance(terms, str | Mapping) else []
    if not listed or not all(type(term) is int or (isinstance(term, str) and term.strip()) for term in listed):
        raise InputError(f'The seeds of {name!r} must be a list of terms such as ["good", "great"], not {terms!r:.80}.')
    shared = {"category": name, "dimension": dimension, "weight": sign, "confidence": 1, "status": "seed"}
    return [{"term": term, **shared} for term in dict.fromkeys(map(str, listed))]
