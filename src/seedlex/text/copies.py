"""Which texts are the same text, though a spreadsheet or a cleaning step has changed its spelling."""

import polars as pl

from seedlex.text.sample import short_hashes


def text_keys(texts: pl.Series) -> pl.Series:
    """What the copies of a text share. Case, white space, Unicode forms and the kind of quotation marks may differ."""
    plain = texts.cast(pl.String).str.normalize("NFKC").str.to_lowercase()
    return plain.str.replace_all(r"""[\s'"\p{Pi}\p{Pf}„‚]+""", "")


def wordings(texts: pl.Series) -> pl.Series:
    """As `text_keys`, without punctuation. To have learned from a text is to have learned from all of its wording."""
    return text_keys(texts).str.replace_all(r"\p{P}+", "")


def fingerprints(texts: pl.Series) -> list[str]:
    """By which a run record names the coded texts that were learned from."""
    return short_hashes(wordings(texts))


def are_among(texts: pl.Series, recorded: list[str]) -> pl.Series:
    """Whether `recorded` names each text. Records before version 0.4 hold the hashes of the exact spellings."""
    if not recorded:
        return pl.repeat(False, len(texts), eager=True)
    by_wording, by_spelling = (pl.Series(own, dtype=pl.String) for own in (fingerprints(texts), short_hashes(texts)))
    return by_wording.is_in(recorded) | by_spelling.is_in(recorded)
