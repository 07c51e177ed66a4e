"""Match disguised spellings: write them out plainly, search as usual, and lead the hits back to the original text."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import polars as pl
import pyarrow as pa
import regex

from seedlex.language import ENGLISH
from seedlex.matching.disguise_prefilter import suspect_stretches
from seedlex.matching.disguises import Unmasker, readings
from seedlex.matching.engine import Engine, Found, as_found
from seedlex.matching.hashtags import HashtagReader
from seedlex.runtime.arrays import Int64s, Records
from seedlex.tables.values import without_surrogates
from seedlex.text.arrow import buffers, to_polars
from seedlex.text.excerpts import cut_bytes
from seedlex.text.markup import PARTING_TAGS
from seedlex.text.terms import HAS_WILDCARD, term_keys, without_wildcards
from seedlex.text.tokeniser import has_dotless_i

_LETTER = r"[\p{L}\p{N}\p{M}\u24b6-\u24e9\U0001f130-\U0001f189\U0001f1e6-\U0001f1ff]"
_SIGN = r"[@$€!|+*]"
_SPELLED_OUT = rf"(?<!{_LETTER})(?:{_LETTER}[._-]){{2,}}{_LETTER}(?!{_LETTER})"
_WORD = regex.compile(rf"(?!\p{{M}}){_LETTER}++(?:\p{{Cf}}++{_LETTER}++)*+")
_SIGNED = rf"[@$€]?(?!\p{{M}}){_LETTER}++(?:(?:\p{{Cf}}|{_SIGN})++{_LETTER}++)*+(?:[$@]++|\*{{2,}}+)?"
_HANDLE = r"(?<!\w)@[a-zA-Z0-9]*+_\w*+"  # a mention such as @rt_fan, which is not "art"
_IN_PATH = r'/[^\s,"()]{0,200}'  # a URL's fragment is no hashtag
_HASHTAG = rf"#(?<!{_IN_PATH})\p{{L}}++(?!{_LETTER}|{_SIGN}+{_LETTER})"
_CHUNK = regex.compile(f"{_HANDLE}|{_SPELLED_OUT}|{_HASHTAG}|{_SIGNED}")
_COMMENT = "<!--"
_MAY_HAVE_TAG = r"<[!/a-zA-Z]"
_TAG = r"</?[a-zA-Z][^<>]{0,1000}>"
_UNSEEN = regex.compile(rf"(?:<!--[^<>]{{0,200}}-->|(?!</?(?i:{'|'.join(PARTING_TAGS)})\b){_TAG})++")
_PARTED_WORD = rf"(?<!{_LETTER}){_LETTER}++(?:{_UNSEEN.pattern}{_LETTER}++)++"
_TAG_OR_CHUNK = regex.compile(f"{_COMMENT}|{_TAG}|{_CHUNK.pattern}")
_IN_HTML = regex.compile(f"{_PARTED_WORD}|{_TAG_OR_CHUNK.pattern}")
_HIDES_CONTENT = regex.compile(rf"(?i){_COMMENT}|<(script|style)\b")

_MOST_REMEMBERED = 300_000  # words


class Edit(NamedTuple):
    """Within some text, the bytes `start:end` read as `plain`."""

    start: int
    end: int
    plain: bytes
    shortening: int  # in characters


def _edit(text: str, start: int, end: int, plain: str) -> Edit:
    return Edit(len(text[:start].encode()), len(text[:end].encode()), plain.encode(), end - start - len(plain))


def _moved(edits: Iterable[Edit], by: int) -> Iterator[Edit]:
    return (Edit(start + by, end + by, plain, shortening) for start, end, plain, shortening in edits)


def _finds_whole(engine: Engine, word: str) -> bool:
    return any(hit[:2] == (0, len(word)) for hit in engine.search_text(word))


class Respeller:
    def __init__(self, terms: pl.Series, language: str = ENGLISH) -> None:
        keys = pl.Series(term_keys(terms, language=language), dtype=pl.String)
        words = keys.str.strip_prefix("#").str.split(" ").explode().drop_nulls().unique()
        words = words.filter(~words.is_in(["*", ""]))
        is_wild = words.str.contains(HAS_WILDCARD)
        whole, stems = set(words.filter(~is_wild)), set(without_wildcards(words.filter(is_wild)))
        self._known, self._entries = Engine.for_terms(words.to_list()), Engine.for_terms(terms.to_list())
        self._unmasker, self._hashtags = Unmasker(whole, stems), HashtagReader(whole, stems, language)
        self._whole, self._has_wildcards = whole, is_wild.any()
        self._dotless_i = has_dotless_i(language)
        self._edits_in: dict[str, tuple[Edit, ...]] = {}

    def _is_known(self, word: str) -> bool:
        if word.isascii() and not self._has_wildcards:  # as nearly always, and far quicker
            return word.lower() in self._whole
        return _finds_whole(self._known, word)

    def _plain(self, word: str) -> str | None:
        spellings = (spelling for reading in readings(word) for spelling in self._unmasker.spellings(reading))
        return next(filter(self._is_known, spellings), None)

    def _hashtag_edits(self, hashtag: str) -> tuple[Edit, ...]:
        tag = hashtag[1:]
        if edits := self._chunk_edits(tag):
            return tuple(_moved(edits, len("#")))
        lower = (tag.replace("I", "ı") if self._dotless_i else tag).replace("İ", "i").lower()
        if not (tag[1:] == lower[1:] or tag.isupper()) or self._is_known(tag):  # camel case shows its own words
            return ()
        edits_made: list[Edit] = []
        for start, end in pairwise(cut + len("#") for cut in self._hashtags.cuts(lower)):
            if edits_made:
                edits_made.append(_edit(hashtag, start, start, " "))
            edits_made.append(_edit(hashtag, start, end, hashtag[start:end]))  # so that its match is a variant
        return tuple(edits_made)

    def _markup_edits(self, chunk: str) -> tuple[Edit, ...]:
        """Open a comment, a script or a tag that holds an entry, so that it is text. Join a word that tags part."""
        if chunk.startswith("<"):
            hides = _HIDES_CONTENT.match(chunk) or self._entries.search_text(chunk[1:])
            return (_edit(chunk, 0, 1, " "),) if hides else ()
        joined = _UNSEEN.sub("", chunk)
        if plain := joined if self._is_known(joined) else self._plain(joined):
            return (_edit(chunk, 0, len(chunk), plain),)
        return tuple(self._edits(chunk, _TAG_OR_CHUNK))

    def _shows_entry(self, chunk: str) -> bool:
        """An entry beside a sign is itself: $BAC is no disguise of SBAC, nor idiot!just one of a word like idiotic."""
        word = _WORD.search(chunk)
        return word is not None and word[0] != chunk and _finds_whole(self._entries, word[0])

    def _chunk_edits(self, chunk: str) -> tuple[Edit, ...]:
        if "<" in chunk:
            return self._markup_edits(chunk)
        if chunk.startswith("#"):
            return self._hashtag_edits(chunk)
        if (chunk.startswith("@") and "_" in chunk) or self._is_known(chunk):
            return ()
        if (plain := self._plain(chunk)) and not self._shows_entry(chunk):
            return (_edit(chunk, 0, len(chunk), plain),)
        if _WORD.fullmatch(chunk):
            return ()
        return tuple(self._edits(chunk, _WORD))  # its signs were real ones, as in "wow!idiooot"

    def _edits(self, text: str, pieces: "regex.Pattern[str]" = _CHUNK) -> Iterator[Edit]:
        character = byte = 0
        for piece in pieces.finditer(text):
            if (edits := self._edits_in.get(piece[0])) is None:
                edits = self._remember(piece[0], self._chunk_edits(piece[0]))
            if edits:
                character, byte = piece.start(), byte + len(text[character : piece.start()].encode())
                yield from _moved(edits, byte)

    def _remember(self, text: str, edits: tuple[Edit, ...]) -> tuple[Edit, ...]:
        if len(self._edits_in) > _MOST_REMEMBERED:
            self._edits_in.clear()
        self._edits_in[text] = edits
        return edits

    def search_text(self, engine: Engine, text: str) -> list[Found]:
        text = without_surrogates(text)
        edits = list(self._edits(text, _IN_HTML if "<" in text else _CHUNK))
        if not edits:
            return engine.search_text(text)
        data = text.encode()
        respelling = _Respelling(memoryview(data), np.array([0, len(data)]), [0] * len(edits), edits)
        return engine.search_text(respelling.data.decode(), lambda hits: as_found(respelling.restored(hits)))

    def _batch_edits(self, texts: pa.LargeStringArray) -> "_Respelling | None":
        (data, offsets), _ = buffers(texts)
        docs, starts, ends = suspect_stretches(data, offsets)
        stretches = cut_bytes(data, starts, ends)
        edits_in = {}
        for stretch in stretches.unique().to_list():
            if (found := self._edits_in.get(stretch)) is None:
                found = self._remember(stretch, tuple(self._edits(stretch)))
            if found:
                edits_in[stretch] = found
        has_tags = to_polars(texts).str.contains(_MAY_HAVE_TAG).fill_null(False).to_numpy()
        chosen = np.flatnonzero(
            stretches.is_in(pl.Series(list(edits_in), dtype=pl.String).implode()).to_numpy() & ~has_tags[docs]
        )
        placed = [
            (doc, edit)
            for doc, start, stretch in zip(
                docs[chosen].tolist(), starts[chosen].tolist(), stretches[chosen], strict=True
            )
            for edit in _moved(edits_in[stretch], start)
        ]
        for doc in np.flatnonzero(has_tags).tolist():  # a tag may hold blanks, so these texts are read whole
            placed += [(doc, edit) for edit in _moved(self._edits(texts[doc].as_py(), _IN_HTML), int(offsets[doc]))]
        if not placed:
            return None
        edit_docs, edits = map(list, zip(*sorted(placed, key=lambda pair: pair[0]), strict=True))
        return _Respelling(data.data, offsets, edit_docs, edits)

    def search_batch(
        self, engine: Engine, texts: pa.LargeStringArray, *, clauses: bool, factors: bool
    ) -> tuple[Records, Int64s]:
        respelling = self._batch_edits(texts)
        if respelling is None:
            return engine.search_batch(texts, clauses=clauses, factors=factors)
        hits, tallies = engine.search_batch(respelling.texts(), clauses=clauses, factors=factors)
        # The word count stays that of the original, so that it does not depend on the lexicon.
        changed = np.unique(respelling.docs)
        tallies[changed, 0] = self._known.search_batch(texts.take(changed))[1][:, 0]
        tallies[:, 1] = np.minimum(tallies[:, 1], tallies[:, 0])
        return respelling.restored(hits), tallies


class _Respelling:
    """Some texts with their edits made, and the way back. Edits are in order, and count the bytes of all of `data`."""

    def __init__(self, data: memoryview, offsets: Int64s, docs: list[int], edits: list[Edit]) -> None:
        parts: list[bytes | memoryview] = []
        done = offsets[0]
        for edit in edits:
            parts += [data[done : edit.start], edit.plain]
            done = edit.end
        self.data, self.docs = b"".join([*parts, data[done : offsets[-1]]]), np.array(docs, np.int64)
        start, end, size, shortening = np.array([(e.start, e.end, len(e.plain), e.shortening) for e in edits]).T
        # What the edits before each edit, and before each text, took away.
        self._bytes_cut = np.append(0, (end - start - size).cumsum())
        self._characters_cut = np.append(0, shortening.cumsum())
        self._first_edit = np.searchsorted(self.docs, np.arange(len(offsets)))
        self._offsets = offsets - offsets[0] - self._bytes_cut[self._first_edit]
        self._starts = start - offsets[0] - self._bytes_cut[:-1]
        self._ends = self._starts + size

    def texts(self) -> pa.LargeStringArray:
        count = len(self._offsets) - 1
        return pa.LargeStringArray.from_buffers(count, pa.py_buffer(self._offsets), pa.py_buffer(self.data))

    def restored(self, hits: Records) -> Records:
        """Move hits to the original texts, and flag those that hold an edit."""
        base, first = self._offsets[hits["doc"]], self._first_edit[hits["doc"]]
        passed = np.searchsorted(self._ends, base + hits["first_byte"], "right")
        begun = np.searchsorted(self._starts, base + hits["last_byte"])
        hits["start"] += self._characters_cut[passed] - self._characters_cut[first]
        hits["first_byte"] += self._bytes_cut[passed] - self._bytes_cut[first]
        hits["end"] += self._characters_cut[begun] - self._characters_cut[first]
        hits["last_byte"] += self._bytes_cut[begun] - self._bytes_cut[first]
        hits["variant"] = begun > passed
        return hits
