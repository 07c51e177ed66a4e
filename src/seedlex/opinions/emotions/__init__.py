"""The 22 emotion types of Ortony, Clore and Collins, from the words that name them and the appraisals that imply them.

`terms` gives each term a role, `hit_table` finds the terms in texts, `facts` says what is true of each, `rules` turns
that into a type, and `report` makes the tables.
"""

from seedlex.opinions.emotions.report import emotion_batches, emotions, family_chart
from seedlex.opinions.emotions.rules import TYPES

__all__ = ["TYPES", "emotion_batches", "emotions", "family_chart"]
