"""Evaluation, audit, aspect and emotion reports, and their charts."""
