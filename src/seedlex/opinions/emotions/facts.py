"""What the rules ask of each appraising word: its valence, its strength, and the facts that hold of it.

A word that does not count has the valence 0.
"""

from typing import NamedTuple

import numpy as np

from seedlex.opinions.emotions.hit_table import NONE, HitTable
from seedlex.opinions.emotions.people import PREDICATE_GAP, OpinionTargets, People, Syntax
from seedlex.opinions.emotions.prospects import MODAL_GAP, Expectations, prospect_cue
from seedlex.opinions.emotions.terms import Mark, Role
from seedlex.runtime.arrays import Doubles, Flags, Int64s, Integers

MILD_SHARE = 0.4  # of a plain word's strength, so that "it was good" gives no row and "it was very good" does


def _is_proper_name(table: HitTable, syntax: Syntax, people: People) -> Flags:
    """As in "we met Joy", "the Great Wall" and "Hope is our guide", but not in "I felt Joy" or "Hope you're well"."""
    words = table.words
    is_stressed = syntax.is_predicate | people.by_writer | (table.factor != 1)
    verb = table.after(table.marked(Mark.LINK) & ~table.marked(Mark.WRITER | Mark.OTHER), table.clauses)
    is_subject = table.is_name & table.near(words, verb, 0) & table.are_capitalised(words)
    return np.asarray(is_subject | table.look_like_names(words) & ~is_stressed)


def _only_intensifies(table: HitTable) -> Flags:
    """As the first word does in "stupid good", and one that the cues have silenced."""
    praise = table.after(table.among_hits(table.sign > 0), table.segments)
    is_before_praise = (table.sign < 0) & ~table.is_event & table.near(table.words, praise, 0)
    return np.asarray(is_before_praise | (table.factor == 0) & ~table.is_name)


def valences(table: HitTable, syntax: Syntax, people: People) -> Integers:
    """Negated praise is blame, and a harm that did not happen is good. A negated emotion or fault is nothing."""
    if_negated = np.select([table.is_spared, table.is_name | (table.sign < 0)], [1, 0], -1)
    valence = np.where(table.is_negated, if_negated, table.sign)
    is_anothers = table.is_name & people.felt_by_other & ~table.is_fixed
    return np.where(is_anothers | _is_proper_name(table, syntax, people) | _only_intensifies(table), 0, valence)


def is_asserted(table: HitTable) -> Flags:
    """Not supposed, asked about or merely heard of. What is hoped or wished for is left to the rules."""
    words, clauses = table.words, table.clauses
    is_hoped = table.before(table.marked(Mark.HOPING), clauses) != NONE
    is_asked = table.after(table.marked(Mark.QUESTION), clauses) != NONE
    is_hearsay = table.near(table.before(table.marked(Mark.HEARSAY), clauses), words, MODAL_GAP)
    would = table.before(table.marked(Mark.WOULD), clauses)
    is_doubtful = (table.is_unreal | is_asked) & ~is_hoped | is_hearsay | table.near(would, words, MODAL_GAP)
    is_felt = ~table.is_unreal & ~table.near(would, words, PREDICATE_GAP) | table.names("hope")
    return np.asarray(np.where(table.is_name, is_felt, table.is_wished | ~is_doubtful) | table.is_fixed)


def is_outweighed(table: HitTable, valence: Integers) -> Flags:
    """A named emotion outranks the causes that its statement gives, and an event or deed a quality in its clause."""
    clauses, statements = table.clauses, table.statements
    counts = (valence != 0) & table.is_firm
    happens = table.is_event | table.is_deed & ~table.is_name
    is_contradicted = ~happens & table.valences_in(clauses, valence, happens & counts).opposite
    escape = table.after(table.among_hits(counts & (table.role == Role.SAFETY) & (valence > 0)), table.sentences)
    is_past_harm = table.is_outcome & (valence < 0) & (escape != NONE)  # "I was ill, and have recovered"
    names = table.is_name & counts
    is_told = np.where(table.is_quality, table.shares(names, clauses), table.shares(names, statements))
    earlier_name = table.before(table.among_hits(names), statements)
    because = table.before(table.marked(Mark.BECAUSE), statements)
    is_cause = (earlier_name != NONE) & (because > earlier_name)
    return np.asarray(is_cause | ~table.is_name & (is_told | is_contradicted | is_past_harm))


def strengths(table: HitTable, targets: OpinionTargets, settles_prospect: Flags) -> Doubles:
    """A term's confidence, times its intensity. Faint praise counts fully only where something hangs on it."""
    is_faint = table.term("is_faint") & ~settles_prospect & ~targets.is_felt
    is_mild = table.term("is_mild") & ~settles_prospect & ~targets.is_stressed
    is_vague = table.term("is_vague") & ~targets.is_predicated
    share = np.select([is_faint, is_mild | is_vague], [0, MILD_SHARE], 1)
    intensity = np.where(table.factor <= 0, 1, table.factor)
    return np.asarray(table.term("strength") * share * intensity, np.float64)


class Facts(NamedTuple):
    """Arrays with a value for each word of a `HitTable`."""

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

    valence = valences(table, syntax, people)
    expectations = Expectations(table, syntax, valence)
    is_answered = expectations.is_answered
    valence = np.where(is_answered | is_asserted(table) & ~expectations.is_expected, valence, 0)
    rivals_fortune = _rivals_fortune(table, people, valence)
    # A sentence that tells how a hope or fear ended is about that.
    is_absorbed = ~table.is_name & table.shares(is_answered, table.sentences)
    valence = np.where(is_answered | ~(is_outweighed(table, valence) | is_absorbed), valence, 0)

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
    return Facts(valence, strengths(table, targets, settles_prospect), holds, shown_by)
