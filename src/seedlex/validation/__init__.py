"""What a reviewer asks of a lexicon: agreement with coded texts, corrected shares, robustness and reliability."""

from seedlex.validation.report import Validation, evaluate_texts

__all__ = ["Validation", "evaluate_texts"]
