"""The facts about each appraising word that the rules ask for."""

from typing import NamedTuple

import numpy as np

from seedlex.opinions.emotions import weighing
from seedlex.opinions.emotions.epithets import OpinionTargets
from seedlex.opinions.emotions.hit_table import NONE, HitTable
from seedlex.opinions.emotions.people import People, Syntax
from seedlex.opinions.emotions.prospects import Expectations, prospect_cue
from seedlex.opinions.emotions.terms import Role
from seedlex.runtime.arrays import Doubles, Flags, Int64s, Integers


class Facts(NamedTuple):
    """Arrays with a value for each word of a reading."""

    valence: Integers  # 1 or -1 after negation, and 0 if the word does not count
    strength: Doubles
    holds: dict[str, Flags]
    shown_by: dict[str, Int64s]  # for some facts, the other hit that shows them


def _kinds(table: HitTable, syntax: Syntax, targets: OpinionTargets) -> dict[str, Flags]:
    can_be_caused = table.names("distress", "anger", "shame", "disappointment")
    return {
        "name": table.is_name,
        "feeling": table.names("joy", "distress") | targets.is_felt,
        "reaction": table.names("joy", "distress", "anger", "love", "hate"),
        "causing": can_be_caused & table.is_deed & ~syntax.is_predicate,  # "upset", but not "was upset"
        "quality": table.is_quality,
        "conduct": table.is_conduct,
        "event": table.is_event,
        "outcome": table.is_outcome,
        "appeal": table.role == Role.APPEAL,
        "safety": (table.role == Role.SAFETY) | table.is_spared,
        "death": table.role == Role.DEATH,
        "achievement": table.role == Role.ACHIEVEMENT,
        "insult": table.role == Role.INSULT,
        "deed": table.is_deed,
        "negated": table.is_negated,
        "wished": table.is_wished,
        "experienced": targets.is_experienced,
        "of_person_or_work": targets.is_of_person_or_work,
    }


def _parties(table: HitTable, syntax: Syntax, people: People) -> dict[str, Flags]:
    is_done = ~table.term("is_suffered")
    is_own = people.involves_writer & ~people.befalls_other
    return {
        "by_writer": people.by_writer,
        "by_another": people.by_another & is_done,
        "to_writer": people.to_writer,
        "to_another": people.to_another & is_done,
        "direct_object": people.has_direct_object,
        "for_another": people.sake != NONE,
        "involves_writer": people.involves_writer,
        "own": is_own,
        "of_own_child": people.befalls_own_child,
        "of_liked": people.liking > 0,
        "of_disliked": people.liking < 0,
        "of_stranger": (people.befalls_other | people.describes_other) & (people.liking <= 0),
        "own_or_liked": is_own | (people.liking > 0),
        "impersonal": (syntax.subject == NONE) & table.is_past,  # "the flight was cancelled"
    }


def _compounds(table: HitTable, people: People, valence: Integers, is_real: Flags) -> dict[str, Flags]:
    """Conduct and an event of one valence in a clause are a deed and its outcome."""

    def clause_has(chosen: Flags) -> Flags:
        return table.valences_in(table.clauses, valence, chosen & table.is_firm).alike

    happens = table.is_event | table.is_quality & table.is_deed  # a lexicon may hold "ruined" as undesirable
    is_compound = clause_has(table.is_conduct) & clause_has(happens & is_real)
    return {
        "conduct_with_outcome": is_compound & (table.is_conduct | happens),
        "own_conduct": clause_has(table.is_conduct & people.by_writer),
    }


def _rivals_fortune(table: HitTable, people: People, valence: Integers) -> Int64s:
    """An event in each word's statement that befalls someone who is not liked and has the other valence, or NONE."""
    events = table.among_hits(
        table.is_event & (valence != 0) & people.befalls_other & (people.liking <= 0) & (table.role != Role.SAFETY)
    )
    event = table.around(events, table.statements)
    return np.where(table.signs[event] * valence < 0, event, NONE)


def establish(table: HitTable) -> Facts:
    syntax = Syntax(table)
    people = People(table, syntax)
    targets = OpinionTargets(table, syntax, people)
    prospect = prospect_cue(table)
    is_real = prospect == NONE

    valence = weighing.valences(table, syntax, people)
    expectations = Expectations(table, syntax, valence)
    is_answered = expectations.is_answered
    valence = np.where(is_answered | weighing.is_asserted(table) & ~expectations.is_expected, valence, 0)
    rivals_fortune = _rivals_fortune(table, people, valence)
    # A sentence that tells how a hope or fear ended is about that.
    is_absorbed = ~table.is_name & table.shares(is_answered, table.sentences)
    valence = np.where(is_answered | ~(weighing.is_outweighed(table, valence) | is_absorbed), valence, 0)

    shown_by = {
        "prospect": prospect,
        "confirmed": expectations.answer,
        "disconfirmed": expectations.answer,
        "of_liked": syntax.subject,
        "of_disliked": syntax.subject,
        "of_own_child": syntax.subject,
        "for_another": people.sake,
        "rivals_fortune": rivals_fortune,
    }
    holds = {
        **_kinds(table, syntax, targets),
        **_parties(table, syntax, people),
        **_compounds(table, people, valence, is_real),
        "prospect": ~is_real,
        "earlier_prospect": expectations.is_earlier,
        "confirmed": expectations.came_true > 0,
        "disconfirmed": expectations.came_true < 0,
        "rivals_fortune": rivals_fortune != NONE,
    }
    settles_prospect = ~is_real | table.is_wished | (expectations.came_true != 0)
    return Facts(valence, weighing.strengths(table, targets, settles_prospect), holds, shown_by)
