"""A term on each line, with comments after `#` or `;`, as in Hu and Liu's opinion lexicon."""

import re

import polars as pl

from seedlex.errors import InputError
from seedlex.lexicon.formats.source import Source
from seedlex.lexicon.formats.spelling import censored_as_literal, has_censored
from seedlex.lexicon.poles import named_sign, with_sentiment
from seedlex.tables import LINE
from seedlex.tables.sheets import SEPARATOR, commas_part_terms, parted

_NAMED_LIST = r"^\w[\w .&/-]{0,60}:\s+\S"  # food: soup, bread
_READINGS = {
    "commas": "all are terms",
    "rows": "each line is a category and then its terms",
    "list": "each line is one term",
    "table": "the commas part columns",
}
_HEADING_LINES = 20
_NAME_FILLERS = {
    "word",
    "words",
    "wordlist",
    "term",
    "terms",
    "list",
    "lexicon",
    "opinion",
    "sentiment",
    "en",
    "txt",
    "gz",
}


def read(source: Source) -> pl.DataFrame:
    line = pl.col("line")
    lines = source.line_table()
    # `#metoo` and `;)` are terms. `#Verbs` is a heading only in a file that has others, such as `#Modal verbs`.
    has_headings = lines["line"].str.contains(r"^#\w+\s+[^\s#;]").any()
    is_comment = line.str.contains(r"^(#+|;+)(\s|$)|^[#;]\w+\s+[^\s#;]|^(##|;;|[#;][-=*]{3})")
    is_comment |= line.str.contains(r"^#\w") & has_headings
    pole = named_pole(source, lines.filter(is_comment)["line"].head(_HEADING_LINES).to_list())
    rows = lines.filter(~is_comment).select(LINE, term=line.str.replace(r"\s+#\s.*", ""))
    rows = _split_at_commas(source, rows)
    if pole or has_censored(rows["term"]):
        rows = rows.with_columns(censored_as_literal(pl.col("term")))
    if not pole or "category" in rows.columns:
        return rows
    return with_sentiment(rows.with_columns(category=pl.lit(pole)), polar=True)


def _split_at_commas(source: Source, rows: pl.DataFrame) -> pl.DataFrame:
    form = source.options.form
    if form == "list":
        return rows
    if rows.height and rows["term"].str.contains(_NAMED_LIST).all() and rows["term"].str.contains(SEPARATOR).any():
        parts = pl.col("term").str.splitn(":", 2).struct
        rows = rows.with_columns(category=parts[0], term=parts[1])
    elif form != "commas":
        are_separators = commas_part_terms(rows["term"])
        # Each of several lines may begin with its category, unless a comma at a line's end runs on to the next.
        may_be_rows = are_separators and rows.height > 1 and not rows["term"].str.contains("[,;]$").any()
        if are_separators is None or may_be_rows:
            raise InputError(
                f"The commas in {source.path} may part terms, stand within phrases or part columns, as in "
                f"{rows['term'].filter(rows['term'].str.contains(SEPARATOR))[0]!r:.80}. Say which:\n"
                + source.format_choice(_READINGS)
            )
        if not are_separators:
            for line, term in rows.filter(pl.col("term").str.count_matches(SEPARATOR) > 1).iter_rows():
                source.report(line, f"{term!r} is read as one phrase; put each term on a line of its own")
            return rows
    return rows.with_columns(parted(pl.col("term"))).explode("term").drop_nulls("term")


def named_pole(source: Source, comments: list[str]) -> str | None:
    """`positive` or `negative`, if the file's name or its heading says just that."""
    for title in [source.path.name, *comments]:
        words = set(re.findall(r"[^\W\d_]+", title.lower())) - _NAME_FILLERS
        is_title = title == source.path.name or "lexicon" in title.lower()
        if is_title and len(words) == 1 and (sign := named_sign(words.pop())):
            return "positive" if sign > 0 else "negative"
    return None
