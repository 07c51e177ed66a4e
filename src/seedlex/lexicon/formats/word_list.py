"""A term on each line, with comments after `#` or `;`, as in Hu and Liu's opinion lexicon."""

import re

import polars as pl

from seedlex.lexicon.formats.source import Source, literal
from seedlex.lexicon.poles import named_sign, with_sentiment
from seedlex.tables import LINE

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
    pole = _pole(source, lines.filter(is_comment)["line"].head(20).to_list())
    rows = lines.filter(~is_comment).select(LINE, term=line.str.replace(r"\s+#\s.*", ""))
    term = pl.col("term")
    if pole or rows["term"].str.contains(r"\w\*\*").any():
        censored = term.str.contains(r"\w\*+\w|\*\*") & ~term.str.contains(r"\*", literal=True)
        rows = rows.with_columns(pl.when(censored).then(literal(term)).otherwise(term))
    return with_sentiment(rows.with_columns(category=pl.lit(pole)), polar=True) if pole else rows


def _pole(source: Source, comments: list[str]) -> str | None:
    """`positive` or `negative`, if the file's name or its heading says just that."""
    for title in [source.path.name, *comments]:
        words = set(re.findall(r"[^\W\d_]+", title.lower())) - _NAME_FILLERS
        is_title = title == source.path.name or "lexicon" in title.lower()
        if is_title and len(words) == 1 and (sign := named_sign(words.pop())):
            return "positive" if sign > 0 else "negative"
    return None
