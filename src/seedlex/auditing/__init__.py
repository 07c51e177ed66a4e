"""What a lexicon really does on a corpus. Each check is a function with a stable code that returns data."""

from seedlex.auditing.applied_lexicon import Finding
from seedlex.auditing.report import Audit, audit

__all__ = ["Audit", "Finding", "audit"]
