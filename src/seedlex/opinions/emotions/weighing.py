"""Which words count, for which side and how much. A word that does not count has the valence 0."""

import numpy as np

from seedlex.opinions.emotions.epithets import OpinionTargets
from seedlex.opinions.emotions.grammar import Mark
from seedlex.opinions.emotions.hit_table import NONE, HitTable
from seedlex.opinions.emotions.people import PREDICATE_GAP, People, Syntax
from seedlex.opinions.emotions.prospects import MODAL_GAP
from seedlex.opinions.emotions.terms import Role
from seedlex.runtime.arrays import Doubles, Flags, Integers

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
    """A named emotion outranks the causes that its statement gives, and an event or deed an epithet in its clause."""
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
