"""What reviews complain about, found by meaning and kept as a lexicon."""

from seedlex.opinions.problems.analysis import problems
from seedlex.opinions.problems.report import ProblemReport

__all__ = ["ProblemReport", "problems"]
