"""Apply the rules to a batch of texts, and gather the words of a clause that show one type."""

from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl
import pyarrow as pa

from seedlex.language import Cues, Language
from seedlex.lexicon import Lexicon
from seedlex.matching.searcher import Searcher
from seedlex.opinions.emotions.facts import Facts, establish
from seedlex.opinions.emotions.hit_table import NONE, HitTable
from seedlex.opinions.emotions.rules import AS_NAMED, FAMILIES, LEAST_STRENGTH, NOTHING, RULES, TYPES
from seedlex.opinions.emotions.terms import EmotionGrammar, term_table
from seedlex.runtime.arrays import Flags, Int64s, Records
from seedlex.text.arrow import missing_texts
from seedlex.text.excerpts import cut_bytes

_DECIMALS = 3
_ENTRY_COLUMNS = ["term", "category", "dimension", "weight", "status"]
_PLACES = {name: place for place, name in enumerate(TYPES)} | {NOTHING: NONE}
_TYPE_NAMES = pl.Series(TYPES)
_FAMILY_OF = {name: family for family, names in FAMILIES.items() for name in names}
_REASONS = pl.Series([rule.reason for rule in RULES])


class RuleOutcomes(NamedTuple):
    """For each word: its places in TYPES and RULES, and a further hit that the rule relied on. Each may be NONE."""

    emotion: Int64s
    rule: Int64s
    witness: Int64s


def _apply_rules(facts: Facts, named: Int64s) -> RuleOutcomes:
    emotion, decided_by, witness = (np.full(len(named), NONE) for _ in RuleOutcomes._fields)
    is_good, is_bad = facts.valence > 0, facts.valence < 0
    is_open = is_good | is_bad
    for number, rule in enumerate(RULES):
        fits = np.logical_and.reduce([is_open, *(facts.holds[fact] for fact in rule.facts.split())])
        for name, side in (rule.if_good, is_good), (rule.if_bad, is_bad):
            if name is None:
                continue
            words = np.flatnonzero(fits & side)
            emotion[words] = named[words] if name == AS_NAMED else _PLACES[name]
            decided_by[words], is_open[words] = number, False
            for fact in facts.shown_by.keys() & rule.facts.split():
                witness[words] = facts.shown_by[fact][words]
    return RuleOutcomes(emotion, decided_by, witness)


def _most_specific(table: HitTable, facts: Facts, outcomes: RuleOutcomes) -> Int64s:
    """The words that show a type. Of those that imply one and agree in valence, the earliest rule's speak for all."""
    words = np.flatnonzero(outcomes.emotion != NONE)
    rule, side = outcomes.rule[words], (facts.valence[words] > 0).astype(np.intp)
    is_strong = (facts.strength[words] >= LEAST_STRENGTH) & ~table.is_name[words]

    def is_earliest(units: Int64s) -> Flags:
        unit = units[table.words[words]]
        earliest = np.full((unit.max(initial=0) + 1, 2), len(RULES))
        np.minimum.at(earliest, (unit[is_strong], side[is_strong]), rule[is_strong])
        return np.asarray(rule <= earliest[unit, side])

    # An evaluation beyond an "and" judges something else: "the staff was rude and the food was awful".
    is_evaluation = ~(table.is_event | table.is_conduct)[words]
    speaks = np.where(is_evaluation, is_earliest(table.segments), is_earliest(table.statements))
    return np.asarray(words[speaks | table.is_name[words]])


class Appraiser:
    """A lexicon and a language's grammar, compiled. It is safe across threads."""

    def __init__(
        self,
        lexicon: Lexicon,
        *,
        threshold: float | None,
        lemmas: bool,
        language: str,
        is_language_given: bool,
        cues: Cues | str | Path | None,
    ) -> None:
        given_cues = None if cues is None else Cues.load(cues)
        self.grammar = EmotionGrammar(Language(language), given_cues)
        self.has_grammar = bool(self.grammar.phrases("writer"))
        terms = term_table(lexicon, threshold, self.grammar)
        self._terms = {column.name: column.to_numpy() for column in terms.drop(_ENTRY_COLUMNS)}
        entries = Lexicon(terms.select(_ENTRY_COLUMNS))
        compiled = partial(
            Searcher,
            entries.with_language(language),
            overlap="per-category",
            language=language if is_language_given else None,
            cues=given_cues,
        )
        self._searcher = compiled()
        self._inflecting = compiled(lemmas=True) if lemmas else None
        self._is_grammar = (terms["category"] == "grammar").to_numpy()

    def _hits(self, texts: pa.LargeStringArray) -> Records:
        """Grammar is always matched as written, since "was" must not pass for "be", nor "me" for "I"."""
        hits = self._searcher.hits(texts)
        if self._inflecting is None:
            return hits
        forms = self._inflecting.hits(texts)
        both = np.concatenate([forms[~self._is_grammar[forms["row"]]], hits[self._is_grammar[hits["row"]]]])
        return both[np.lexsort([both["row"], -both["end_token"], both["token"], both["doc"]])]

    def _findings(self, texts: pa.LargeStringArray) -> tuple[HitTable, pl.DataFrame]:
        """A row for each word that shows an emotion strongly enough with the others of its clause."""
        table = HitTable(texts, self._hits(texts), self._terms, has_grammar=self.has_grammar)
        facts = establish(table)
        outcomes = _apply_rules(facts, table.term("named"))
        shown = _most_specific(table, facts, outcomes)
        hits = table.words[shown]
        _, finding = np.unique(table.clauses[hits] * len(TYPES) + outcomes.emotion[shown], return_inverse=True)
        strength = np.bincount(finding, facts.strength[shown]).astype(float).round(_DECIMALS)[finding]
        words = {"finding": finding, "hit": hits, "doc": table.hits["doc"][hits], "strength": strength}
        words |= {name: values[shown] for name, values in outcomes._asdict().items()}
        return table, pl.DataFrame(words).filter(pl.col("strength") >= LEAST_STRENGTH)

    def presence(self, texts: pa.LargeStringArray, *, families: bool) -> pl.DataFrame:
        """A row per text and a column per type or family: 1 if it shows it, 0 if not, and blank for a missing text."""
        _, words = self._findings(texts)
        present = np.zeros((len(TYPES), len(texts)), np.int64)
        present[words["emotion"].to_numpy(), words["doc"].to_numpy()] = 1
        is_there = pl.Series(~missing_texts(texts))
        table = pl.DataFrame(dict(zip(TYPES, present, strict=True)))
        if families:
            table = table.select(pl.max_horizontal(names).alias(family) for family, names in FAMILIES.items())
        return table.select(pl.when(is_there).then(pl.all()))

    def rows(self, texts: pa.LargeStringArray) -> pl.DataFrame:
        """`doc, start, end, text, emotion, strength, words, reason, family`; `doc` counts from the batch's start."""
        table, words = self._findings(texts)
        witnesses = words.filter(pl.col("witness") != NONE).with_columns(hit="witness")
        cited = pl.concat([words, witnesses]).unique(["finding", "hit"], keep="first").sort("hit", "finding")
        places = cited["hit"].to_numpy()
        first_byte, last_byte = table.byte_span(places)
        hits = table.hits
        is_negated = pl.Series(
            hits["negated"][places] & (table.signs[places] != 0) & ~table.among_hits(table.is_fixed)[places]
        )
        said = cut_bytes(table.data, first_byte, last_byte)
        found = (
            cited.with_columns(
                start=hits["start"][places].astype(np.int64),
                end=hits["end"][places].astype(np.int64),
                first_byte=first_byte,
                last_byte=last_byte,
                words=("not " + said).zip_with(is_negated, said),
            )
            .group_by("finding", maintain_order=True)
            .agg(
                pl.first("doc", "start", "first_byte", "emotion", "strength"),
                pl.max("end", "last_byte"),
                pl.min("rule"),
                "words",
            )
        )
        return found.select(
            "doc",
            "start",
            "end",
            text=cut_bytes(table.data, found["first_byte"].to_numpy(), found["last_byte"].to_numpy()),
            emotion=_TYPE_NAMES.gather(found["emotion"]),
            strength="strength",
            words=pl.col("words").list.join(", "),
            reason=_REASONS.gather(found["rule"]),
            family=_TYPE_NAMES.replace_strict(_FAMILY_OF).gather(found["emotion"]),
        )
