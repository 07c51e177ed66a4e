"""An engine whose entries also match their inflected forms. Each distinct word is lemmatised once."""

import threading
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa

from seedlex.language import all_lemmas
from seedlex.matching.automaton import Automaton
from seedlex.matching.cue_table import IN_ENTRY
from seedlex.matching.engine import Engine, Found, as_found
from seedlex.matching.forms import index_forms
from seedlex.runtime.arrays import Int64s, Records
from seedlex.runtime.forks import check_not_forked
from seedlex.text.arrow import to_arrow
from seedlex.text.encoding import encode
from seedlex.text.wordtable import spellings

_MOST_REMEMBERED = 1_000_000  # words, about 100 MB; a forgotten one is only looked up again


class LemmaEngine(Engine):
    """Before a search, the words that are new to it are lemmatised, and those that fit an entry join its forms."""

    def __init__(self, automaton: Automaton, language: str) -> None:
        super().__init__(replace(automaton, forms=index_forms({})))
        self._language = language
        words = spellings(automaton.words)
        in_entries = np.flatnonzero(automaton.symbols["roles"] & IN_ENTRY)
        self._symbol_of = {words[symbol]: symbol for symbol in in_entries.tolist()}
        self._forms: dict[str, list[int]] = {}
        self._seen_words: set[str] = set()
        self._seen_pieces: set[str] = set()  # what stands between spaces in single texts
        self._lock = threading.Lock()

    def __reduce__(self) -> tuple[Any, ...]:
        return LemmaEngine, (self._automaton, self._language)

    def _meet(self, texts: pa.LargeStringArray) -> None:
        words = spellings(encode(texts, language=self._language)[1])
        with self._lock:
            if len(self._seen_words) > _MOST_REMEMBERED:
                self._seen_words.clear()
            new = [word for word in words if word not in self._seen_words]
            known = len(self._forms)
            for form, lemmas in all_lemmas(new, self._language).items():
                if symbols := [self._symbol_of[lemma] for lemma in lemmas if lemma in self._symbol_of]:
                    self._forms[form] = symbols
            if len(self._forms) > known:
                self._automaton = replace(self._automaton, forms=index_forms(self._forms))
            self._seen_words.update(new)

    def search_batch(
        self, texts: pa.LargeStringArray, *, clauses: bool = False, factors: bool = True
    ) -> tuple[Records, Int64s]:
        self._meet(texts)
        return super().search_batch(texts, clauses=clauses, factors=factors)

    def search_text(self, text: str, take: Callable[[Records], list[Found]] = as_found) -> list[Found]:
        pieces = text.split()
        if not self._seen_pieces.issuperset(pieces):
            check_not_forked()
            self._meet(to_arrow(pieces))
            if len(self._seen_pieces) > _MOST_REMEMBERED:
                self._seen_pieces.clear()
            self._seen_pieces.update(pieces)
        return super().search_text(text, take)
