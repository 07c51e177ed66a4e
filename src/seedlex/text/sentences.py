"""The sentences and paragraphs of a batch of texts, and the sentence around a span. `breaks` holds the rule."""

import numpy as np
import polars as pl
import pyarrow as pa

from seedlex.runtime.arrays import Int32s, Integers
from seedlex.runtime.kernels import helper, kernel
from seedlex.text import breaks
from seedlex.text.arrow import Buffers, buffers, to_arrow
from seedlex.text.excerpts import DOC_SHIFT, excerpts
from seedlex.text.tokeniser import Scanner, end_of, new_scanner, scan, start_of
from seedlex.text.unicode import count_characters

QUOTE_REACH = 250  # characters either side of a span; few sentences go on for longer
_COLUMNS = ("doc", "paragraph", "sentence", "start", "end")


@helper
def _layout(scanner: Scanner, tokens: int) -> tuple[bool, bool]:
    """Whether a text has blank lines, and whether it has wrapped ones."""
    has_blanks = has_wraps = False
    for token in range(1, tokens):
        if not breaks.is_plain_gap(scanner, token):
            line_break = breaks.line_break_before(scanner, token)
            has_blanks |= line_break == breaks.BLANK_LINE
            has_wraps |= line_break == breaks.WRAP
    return has_blanks, has_wraps


@helper
def _ends_paragraph(columns: int, has_blanks: bool, has_wraps: bool) -> bool:
    """Whether a line that ends with its sentence ends a paragraph as well."""
    if columns > breaks.WIDEST_WRAP:
        return True
    return not has_blanks and not (has_wraps and breaks.is_full(columns))


@kernel
def _split(texts: Buffers, scanner: Scanner, rows: Int32s) -> int:
    """Write a row of _COLUMNS for each sentence, and return their number."""
    count = 0
    for doc in range(len(texts.offsets) - 1):
        tokens = scan(scanner, texts.data, texts.offsets[doc], texts.offsets[doc + 1])[0]
        has_blanks, has_wraps = _layout(scanner, tokens)
        paragraph = sentence = first = byte = character = 0
        for token in range(1, tokens + 1):
            line_break = breaks.BLANK_LINE
            if token < tokens:
                if breaks.is_plain_gap(scanner, token):
                    continue
                line_break = breaks.line_break_before(scanner, token)
                if line_break < breaks.NEW_LINE and breaks.stop_before(scanner, token) == breaks.NO_STOP:
                    continue
            start, end = start_of(scanner, first), end_of(scanner, token - 1)
            character += count_characters(scanner.text, byte, start)
            rows[count, 0], rows[count, 1], rows[count, 2], rows[count, 3] = doc, paragraph, sentence, character
            character += count_characters(scanner.text, start, end)
            rows[count, 4] = character
            count, sentence, first, byte = count + 1, sentence + 1, token, end
            if line_break == breaks.BLANK_LINE or (
                line_break == breaks.NEW_LINE
                and _ends_paragraph(breaks.width_before(scanner, token), has_blanks, has_wraps)
            ):
                paragraph += 1
    return count


def sentence_spans(texts: pa.LargeStringArray) -> pl.DataFrame:
    """A row per sentence: `doc, paragraph, sentence, start, end`. A text without tokens has none.

    Paragraphs and sentences are numbered from 0 within their text. Offsets count characters.
    """
    source, longest = buffers(texts)
    # A sentence has at least a byte. Pages that are never touched cost nothing.
    rows = np.empty((source.offsets[-1] - source.offsets[0], len(_COLUMNS)), np.int32)
    count = _split(source, new_scanner(longest), rows)
    return pl.DataFrame({name: rows[:count, place].astype(np.int64) for place, name in enumerate(_COLUMNS)})


def paragraph_spans(texts: pa.LargeStringArray) -> pl.DataFrame:
    """A row per paragraph: `doc, paragraph, start, end`."""
    paragraphs = sentence_spans(texts).group_by("doc", "paragraph", maintain_order=True)
    return paragraphs.agg(pl.first("start"), pl.last("end"))


def paragraphs_of(text: str) -> pl.Series:
    texts = to_arrow([text])
    spans = paragraph_spans(texts)
    return excerpts(texts, *(spans[name].to_numpy() for name in ("doc", "start", "end")))


def quotes(
    texts: pa.LargeStringArray,
    docs: Integers,
    starts: Integers,
    ends: Integers,
    *,
    reach: int = QUOTE_REACH,
    least: int = 0,
) -> pl.DataFrame:
    """Each span `texts[doc][start:end]` within its whole sentence, as `before, text, after`.

    Args:
        reach: a side with more characters is cut at a word and marked with "…".
        least: with fewer characters than this around the span, the sentence before is quoted too.
    """
    quoted, docs = np.unique(docs, return_inverse=True)
    texts = texts.take(pa.array(quoted, pa.int64()))
    sentences = sentence_spans(texts)
    base, sentence_base = docs.astype(np.int64) << DOC_SHIFT, sentences["doc"].to_numpy() << DOC_SHIFT
    openings = np.append(-1, sentence_base + sentences["start"].to_numpy())
    closings = np.append(sentence_base + sentences["end"].to_numpy(), len(texts) << DOC_SHIFT)
    # A span that no sentence of its own text holds finds one of another text, and is not widened on that side.
    right = closings[np.searchsorted(closings, base + ends)] - base
    right = np.where(right >> DOC_SHIFT == 0, right, ends)
    first = np.searchsorted(openings, base + starts, "right") - 1
    is_short = (base + starts - openings[first]) + (right - ends) < least
    first = np.where(is_short & (openings[np.maximum(first - 1, 0)] >= base), first - 1, first)
    left = np.where(openings[first] >= base, openings[first] - base, starts)
    before = excerpts(texts, docs, np.maximum(left, starts - reach), starts)
    after = excerpts(texts, docs, ends, np.minimum(right, ends + reach))
    return pl.DataFrame(
        {
            "before": before.str.replace(r"^(\S{0,30}\s+)?", "…").zip_with(pl.Series(left < starts - reach), before),
            "text": excerpts(texts, docs, starts, ends),
            "after": after.str.replace(r"(\s+\S{0,30})?$", "…").zip_with(pl.Series(right > ends + reach), after),
        }
    )
