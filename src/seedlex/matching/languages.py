"""Search each text with the cues of its own language.

Texts are searched in the language that is expected. The kernel flags those that have matches and lack its marker
words. Only these are identified, and searched again if they are in another language.
"""

from collections import defaultdict
from typing import TYPE_CHECKING

import numpy as np
import polars as pl
import pyarrow as pa

from seedlex.errors import argument, warn
from seedlex.language import UNDETERMINED, Cues, Language, has_lemmas, identify_language
from seedlex.matching.automaton import compile_automaton
from seedlex.matching.condition_table import ConditionTable
from seedlex.matching.engine import Engine, Found
from seedlex.matching.workspace import HIT
from seedlex.runtime.arrays import Int64s, Records
from seedlex.runtime.forks import in_new_process, is_forked
from seedlex.runtime.progress import log

if TYPE_CHECKING:
    from seedlex.matching.variants import Respeller

_AS_BYTES = np.dtype((np.void, HIT.itemsize))  # numpy moves records field by field, which is slow


class LanguageEngines:
    """A lexicon's engine for each language, compiled when that is first needed. Given `cues` serve every language.

    Where texts may be `mixed`, one that is plainly in another language than expected is searched in that. Only
    for `polar` entries is anything said about cues.
    """

    def __init__(
        self,
        rows: pl.DataFrame,
        categories: int,
        overlap: str,
        cues: Cues | None,
        *,
        lemmas: bool,
        variants: bool,
        mixed: bool,
        polar: bool,
    ) -> None:
        self._rows, self._categories, self._overlap, self._cues, self._lemmas = rows, categories, overlap, cues, lemmas
        self._engines: dict[str, Engine] = {}
        self._said: set[str] = set()
        self._variants, self._mixed, self._polar = variants, mixed, polar
        self._respellers: dict[str, Respeller] = {}

    def cues(self, language: str) -> Cues:
        return Language(language).cues if self._cues is None else self._cues

    def engine(self, language: str) -> Engine:
        if language not in self._engines:
            engine, respeller = in_new_process(self._compile, language) if is_forked() else self._compile(language)
            if respeller:
                self._respellers[language] = respeller
            self._engines[language] = engine
        return self._engines[language]

    def _compile(self, language: str) -> tuple[Engine, "Respeller | None"]:
        automaton = compile_automaton(
            self._rows,
            self._categories,
            self._overlap,
            self.cues(language),
            language,
            flags_foreign=self._mixed,
            looks_in_addresses=self._variants,
        )
        engine, respeller = Engine(automaton), None
        if self._variants:
            from seedlex.matching import variants

            near = pl.Series(ConditionTable(self._rows).terms, dtype=pl.String)
            respeller = variants.Respeller(pl.concat([self._rows["term"], near]), language)
        if self._lemmas and has_lemmas(language):
            from seedlex.matching.lemmas import LemmaEngine

            engine = LemmaEngine(automaton, language)
        return engine, respeller

    def share_warnings(self, other: "LanguageEngines") -> None:
        """Say nothing again that `other` has said."""
        self._said = other._said

    def _is_news(self, topic: str) -> bool:
        is_new = topic not in self._said
        self._said.add(topic)
        return is_new

    def warn_of_gaps(self, code: str) -> None:
        """Say once what cannot be done in a language."""
        language = Language(code)
        if self._polar and self._cues is None and not language.has_cues and self._is_news("cues"):
            warn(
                f"There are no cues for {language.name}, so negation is not applied. "
                f"To apply your own, add {argument('cues', 'FILE')}."
            )
        if self._lemmas and not has_lemmas(code) and self._is_news("lemmas"):
            warn(f"There are no lemmas for {language.name}, so entries match only as they are written.")

    def _note_mixture(self, expected: str, found: str) -> None:
        other = Language(found)
        if other.has_cues and self._is_news("mixed"):
            log.info(
                f"Some texts are in other languages, such as {other.name}, and are read with their own cues. "
                f"To read all as {Language(expected).name}, add {argument('language', expected)}."
            )
        elif not other.has_cues and self._is_news("mixed, without cues"):
            log.info(f"Some texts are in languages without cues, such as {other.name}. Negation is not applied there.")

    def search_text(self, text: str, language: str) -> list[Found]:
        engine = self._engines.get(language) or self.engine(language)
        return self._respellers[language].search_text(engine, text) if self._variants else engine.search_text(text)

    def search_in_own_language(self, text: str, expected: str, hits: list[Found]) -> list[Found]:
        """The hits of a text in its own language, given those in the expected one."""
        language = identify_language([text], expected)
        if language in (expected, UNDETERMINED):
            return hits
        self.warn_of_gaps(language)
        return self.search_text(text, language)

    def _search_in(
        self, texts: pa.LargeStringArray, language: str, *, clauses: bool, factors: bool
    ) -> tuple[Records, Int64s]:
        engine = self.engine(language)
        if self._variants:
            return self._respellers[language].search_batch(engine, texts, clauses=clauses, factors=factors)
        return engine.search_batch(texts, clauses=clauses, factors=factors)

    def search_batch(
        self, texts: pa.LargeStringArray, expected: str, *, clauses: bool, factors: bool
    ) -> tuple[Records, Int64s]:
        hits, tallies = self._search_in(texts, expected, clauses=clauses, factors=factors)
        foreign = _foreign_texts(texts, hits, expected) if self._mixed else None
        if not foreign:
            return hits, tallies
        is_foreign, parts = np.zeros(len(texts), bool), []
        for language, docs in foreign.items():
            if self._polar:
                self._note_mixture(expected, language)
            own_hits, tallies[docs] = self._search_in(texts.take(docs), language, clauses=clauses, factors=factors)
            own_hits["doc"] = np.array(docs)[own_hits["doc"]]
            is_foreign[docs] = True
            parts.append(own_hits.view(_AS_BYTES))
        joined = np.concatenate([hits.view(_AS_BYTES)[~is_foreign[hits["doc"]]], *parts])
        return joined[np.argsort(joined.view(HIT)["doc"], kind="stable")].view(HIT), tallies


def _foreign_texts(texts: pa.LargeStringArray, hits: Records, expected: str) -> dict[str, list[int]]:
    """By language, the places of the flagged texts that are not in the expected one."""
    foreign, as_bytes = defaultdict(list), texts.view(pa.large_binary())
    for doc in np.unique(hits["doc"][hits["maybe_foreign"]]).tolist():
        language = identify_language([as_bytes[doc].as_py().decode(errors="replace")], expected)
        if language not in (expected, UNDETERMINED):
            foreign[language].append(doc)
    return foreign
