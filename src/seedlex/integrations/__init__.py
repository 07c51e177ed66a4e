"""Thin adapters to spaCy and scikit-learn."""
