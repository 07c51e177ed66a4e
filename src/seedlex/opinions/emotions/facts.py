"""The facts about each appraising word that the rules ask for."""

from typing import NamedTuple

import numpy as np

from seedlex.opinions.emotions import weighing
from seedlex.opinions.emotions.epithets import Epithets
from seedlex.opinions.emotions.people import People, Syntax
from seedlex.opinions.emotions.prospects import Expectations, prospect_cue
from seedlex.opinions.emotions.reading import NONE, Reading
from seedlex.opinions.emotions.terms import Role
from seedlex.runtime.arrays import Doubles, Flags, Int64s, Integers


class Facts(NamedTuple):
    """Arrays with a value for each word of a reading."""

    valence: Integers  # 1 or -1 after negation, and 0 if the word does not count
    strength: Doubles
    holds: dict[str, Flags]
    shown_by: dict[str, Int64s]  # for some facts, the other hit that shows them


def _kinds(reading: Reading, syntax: Syntax, epithets: Epithets) -> dict[str, Flags]:
    can_be_caused = reading.names("distress", "anger", "shame", "disappointment")
    return {
        "name": reading.is_name,
        "feeling": reading.names("joy", "distress") | epithets.is_felt,
        "reaction": reading.names("joy", "distress", "anger", "love", "hate"),
        "causing": can_be_caused & reading.is_deed & ~syntax.is_predicate,  # "upset", but not "was upset"
        "quality": reading.is_quality,
        "conduct": reading.is_conduct,
        "event": reading.is_event,
        "outcome": reading.is_outcome,
        "appeal": reading.role == Role.APPEAL,
        "safety": (reading.role == Role.SAFETY) | reading.is_spared,
        "death": reading.role == Role.DEATH,
        "achievement": reading.role == Role.ACHIEVEMENT,
        "insult": reading.role == Role.INSULT,
        "deed": reading.is_deed,
        "negated": reading.is_negated,
        "wished": reading.is_wished,
        "experienced": epithets.is_experienced,
        "of_person_or_work": epithets.is_of_person_or_work,
    }


def _parties(reading: Reading, syntax: Syntax, people: People) -> dict[str, Flags]:
    is_done = ~reading.term("is_suffered")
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
        "impersonal": (syntax.subject == NONE) & reading.is_past,  # "the flight was cancelled"
    }


def _compounds(reading: Reading, people: People, valence: Integers, is_real: Flags) -> dict[str, Flags]:
    """Conduct and an event of one valence in a clause are a deed and its outcome."""

    def clause_has(chosen: Flags) -> Flags:
        return reading.valences_in(reading.clauses, valence, chosen & reading.is_firm).alike

    happens = reading.is_event | reading.is_quality & reading.is_deed  # a lexicon may hold "ruined" as undesirable
    is_compound = clause_has(reading.is_conduct) & clause_has(happens & is_real)
    return {
        "conduct_with_outcome": is_compound & (reading.is_conduct | happens),
        "own_conduct": clause_has(reading.is_conduct & people.by_writer),
    }


def _rivals_fortune(reading: Reading, people: People, valence: Integers) -> Int64s:
    """An event in each word's statement that befalls someone who is not liked and has the other valence, or NONE."""
    events = reading.among_hits(
        reading.is_event & (valence != 0) & people.befalls_other & (people.liking <= 0) & (reading.role != Role.SAFETY)
    )
    event = reading.around(events, reading.statements)
    return np.where(reading.signs[event] * valence < 0, event, NONE)


def establish(reading: Reading) -> Facts:
    syntax = Syntax(reading)
    people = People(reading, syntax)
    epithets = Epithets(reading, syntax, people)
    prospect = prospect_cue(reading)
    is_real = prospect == NONE

    valence = weighing.valences(reading, syntax, people)
    expectations = Expectations(reading, syntax, valence)
    is_answered = expectations.is_answered
    valence = np.where(is_answered | weighing.is_asserted(reading) & ~expectations.is_expected, valence, 0)
    rivals_fortune = _rivals_fortune(reading, people, valence)
    # A sentence that tells how a hope or fear ended is about that.
    is_absorbed = ~reading.is_name & reading.shares(is_answered, reading.sentences)
    valence = np.where(is_answered | ~(weighing.is_outweighed(reading, valence) | is_absorbed), valence, 0)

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
        **_kinds(reading, syntax, epithets),
        **_parties(reading, syntax, people),
        **_compounds(reading, people, valence, is_real),
        "prospect": ~is_real,
        "earlier_prospect": expectations.is_earlier,
        "confirmed": expectations.came_true > 0,
        "disconfirmed": expectations.came_true < 0,
        "rivals_fortune": rivals_fortune != NONE,
    }
    settles_prospect = ~is_real | reading.is_wished | (expectations.came_true != 0)
    return Facts(valence, weighing.strengths(reading, epithets, settles_prospect), holds, shown_by)
