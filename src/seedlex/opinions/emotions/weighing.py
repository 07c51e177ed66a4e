"""Which words count, for which side and how much. A word that does not count has the valence 0."""

import numpy as np

from seedlex.opinions.emotions.epithets import Epithets
from seedlex.opinions.emotions.grammar import Mark
from seedlex.opinions.emotions.people import PREDICATE_GAP, People, Syntax
from seedlex.opinions.emotions.prospects import MODAL_GAP
from seedlex.opinions.emotions.reading import NONE, Reading
from seedlex.opinions.emotions.terms import Role
from seedlex.runtime.arrays import Doubles, Flags, Integers

MILD_SHARE = 0.4  # of a plain word's strength, so that "it was good" gives no row and "it was very good" does


def _is_proper_name(reading: Reading, syntax: Syntax, people: People) -> Flags:
    """As in "we met Joy", "the Great Wall" and "Hope is our guide", but not in "I felt Joy" or "Hope you're well"."""
    words = reading.words
    is_stressed = syntax.is_predicate | people.by_writer | (reading.factor != 1)
    verb = reading.after(reading.marked(Mark.LINK) & ~reading.marked(Mark.WRITER | Mark.OTHER), reading.clauses)
    is_subject = reading.is_name & reading.near(words, verb, 0) & reading.are_capitalised(words)
    return np.asarray(is_subject | reading.look_like_names(words) & ~is_stressed)


def _only_intensifies(reading: Reading) -> Flags:
    """As the first word does in "stupid good", and one that the cues have silenced."""
    praise = reading.after(reading.among_hits(reading.sign > 0), reading.segments)
    is_before_praise = (reading.sign < 0) & ~reading.is_event & reading.near(reading.words, praise, 0)
    return np.asarray(is_before_praise | (reading.factor == 0) & ~reading.is_name)


def valences(reading: Reading, syntax: Syntax, people: People) -> Integers:
    """Negated praise is blame, and a harm that did not happen is good. A negated emotion or fault is nothing."""
    if_negated = np.select([reading.is_spared, reading.is_name | (reading.sign < 0)], [1, 0], -1)
    valence = np.where(reading.is_negated, if_negated, reading.sign)
    is_anothers = reading.is_name & people.felt_by_other & ~reading.is_fixed
    return np.where(is_anothers | _is_proper_name(reading, syntax, people) | _only_intensifies(reading), 0, valence)


def is_asserted(reading: Reading) -> Flags:
    """Not supposed, asked about or merely heard of. What is hoped or wished for is left to the rules."""
    words, clauses = reading.words, reading.clauses
    is_hoped = reading.before(reading.marked(Mark.HOPING), clauses) != NONE
    is_asked = reading.after(reading.marked(Mark.QUESTION), clauses) != NONE
    is_hearsay = reading.near(reading.before(reading.marked(Mark.HEARSAY), clauses), words, MODAL_GAP)
    would = reading.before(reading.marked(Mark.WOULD), clauses)
    is_doubtful = (reading.is_unreal | is_asked) & ~is_hoped | is_hearsay | reading.near(would, words, MODAL_GAP)
    is_felt = ~reading.is_unreal & ~reading.near(would, words, PREDICATE_GAP) | reading.names("hope")
    return np.asarray(np.where(reading.is_name, is_felt, reading.is_wished | ~is_doubtful) | reading.is_fixed)


def is_outweighed(reading: Reading, valence: Integers) -> Flags:
    """A named emotion outranks the causes that its statement gives, and an event or deed an epithet in its clause."""
    clauses, statements = reading.clauses, reading.statements
    counts = (valence != 0) & reading.is_firm
    happens = reading.is_event | reading.is_deed & ~reading.is_name
    is_contradicted = ~happens & reading.valences_in(clauses, valence, happens & counts).opposite
    escape = reading.after(
        reading.among_hits(counts & (reading.role == Role.SAFETY) & (valence > 0)), reading.sentences
    )
    is_past_harm = reading.is_outcome & (valence < 0) & (escape != NONE)  # "I was ill, and have recovered"
    names = reading.is_name & counts
    is_told = np.where(reading.is_quality, reading.shares(names, clauses), reading.shares(names, statements))
    earlier_name = reading.before(reading.among_hits(names), statements)
    because = reading.before(reading.marked(Mark.BECAUSE), statements)
    is_cause = (earlier_name != NONE) & (because > earlier_name)
    return np.asarray(is_cause | ~reading.is_name & (is_told | is_contradicted | is_past_harm))


def strengths(reading: Reading, epithets: Epithets, settles_prospect: Flags) -> Doubles:
    """A term's confidence, times its intensity. Faint praise counts fully only where something hangs on it."""
    is_faint = reading.term("is_faint") & ~settles_prospect & ~epithets.is_felt
    is_mild = reading.term("is_mild") & ~settles_prospect & ~epithets.is_stressed
    is_vague = reading.term("is_vague") & ~epithets.is_predicated
    share = np.select([is_faint, is_mild | is_vague], [0, MILD_SHARE], 1)
    intensity = np.where(reading.factor <= 0, 1, reading.factor)
    return np.asarray(reading.term("strength") * share * intensity, np.float64)
