"""What a lexicon really does on a corpus. Each check is a function with a stable code that returns data."""

from seedlex.auditing.report import Audit, audit
from seedlex.auditing.study import Finding

__all__ = ["Audit", "Finding", "audit"]
