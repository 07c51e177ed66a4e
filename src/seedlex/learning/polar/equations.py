"""The equations of Huangfu and Surdeanu (2018), each applied to whole arrays of terms or patterns."""

from typing import NamedTuple

import numpy as np

from seedlex.runtime.arrays import Doubles, Flags, Integers

FEW_MATCHES = 3


class Association(NamedTuple):
    """How strongly each resource ties terms to one pole: the paper's EDP, EMP and WNP, or its EDN, EMN and WNN."""

    spelling: Doubles
    embeddings: Doubles
    wordnet: Doubles


class Overlaps(NamedTuple):
    """Figure 1: how a term's synonyms and antonyms overlap with the expanded terms of k and of -k."""

    n1: Doubles  # |Syn ∩ E(k)|
    n2: Doubles  # |Ant ∩ E(k)|
    n3: Doubles  # |Syn ∩ E(-k)|
    n4: Doubles  # |Ant ∩ E(-k)|


def _log(count: Doubles) -> Doubles:
    """The logarithm of a count, and 0 for none."""
    return np.log(np.maximum(count, 1))


def _share(part: Doubles, whole: Doubles) -> Doubles:
    return part / np.maximum(whole, 1)


def candidate_score(positive: Association, negative: Association) -> Doubles:
    """Eq. 1: cscore = EDP - EDN + EMP - EMN + WNP - WNN."""
    (edp, emp, wnp), (edn, emn, wnn) = positive, negative
    return edp - edn + emp - emn + wnp - wnn


def wordnet_positive(n: Overlaps, synonyms: Doubles, antonyms: Doubles) -> Doubles:
    """Eq. 2: WNP = (n1 / |Syn| + n4 / |Ant|) × log(n1 + n2 + n3 + n4)."""
    return (_share(n.n1, synonyms) + _share(n.n4, antonyms)) * _log(n.n1 + n.n2 + n.n3 + n.n4)


def wordnet_negative(n: Overlaps, synonyms: Doubles, antonyms: Doubles) -> Doubles:
    """Eq. 3: WNN = (n3 / |Syn| + n2 / |Ant|) × log(n1 + n2 + n3 + n4)."""
    return (_share(n.n3, synonyms) + _share(n.n2, antonyms)) * _log(n.n1 + n.n2 + n.n3 + n.n4)


def no_resource_objects(positive: Association, negative: Association) -> Flags:
    """Cautiousness (a), Section 3.1: EDP ≥ EDN, EMP ≥ EMN and WNP ≥ WNN."""
    (edp, emp, wnp), (edn, emn, wnn) = positive, negative
    return (edp >= edn) & (emp >= emn) & (wnp >= wnn)


def some_resource_is_sure(
    positive: Association, negative: Association, *, wordnet_margin: float, embedding_margin: float
) -> Flags:
    """Cautiousness (b), Section 3.1: EDP - EDN = 1, or WNP - WNN ≥ λ2, or EMP - EMN ≥ λ3."""
    (edp, emp, wnp), (edn, emn, wnn) = positive, negative
    return (edp - edn >= 1) | (wnp - wnn >= wordnet_margin) | (emp - emn >= embedding_margin)


def pattern_weight(own: Doubles, opposite: Doubles, frequency: Doubles) -> Doubles:
    """Eq. 4: (Σ score(t, c) over E(k) - Σ score(t, c) over E(-k)) × log(Σ frequency(t, c))."""
    return (own - opposite) * _log(frequency)


def squared_mutual_information(joint: Integers, pattern: Doubles, term: Integers) -> Doubles:
    """MI² = p(t, c)² / (p(t) p(c)), from counts of matches. The number of all matches cancels."""
    return np.asarray(joint / pattern * joint / term)


def pattern_score(cscore: Doubles, mi2: Doubles) -> Doubles:
    """Eq. 5: score(t, c) = log(cscore(c) × MI² + 1)."""
    return np.log1p(cscore * mi2)


def term_weight(own: Doubles, opposite: Doubles, frequency: Doubles) -> Doubles:
    """Eq. 6: (Σ score(c, t) over Z(k) - Σ score(c, t) over Z(-k)) × log(Σ frequency(c, t)).

    By footnote 5, it is 0 for a term matched 3 times or fewer.
    """
    return np.where(frequency > FEW_MATCHES, (own - opposite) * _log(frequency), 0.0)


def term_score(mi2: Doubles, tscore: float = 1.0) -> Doubles:
    """Eq. 7: score(c, t) = log(tscore(t) × MI² + 1). Patterns are never expanded, so tscore is 1."""
    return np.log1p(tscore * mi2)
