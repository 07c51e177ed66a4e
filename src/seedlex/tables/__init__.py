"""The one way to read and write tabular files."""

from seedlex.tables.corpus import read_corpus
from seedlex.tables.delimited import LINE
from seedlex.tables.jsonl import read_records
from seedlex.tables.output import atomic_write, protect_inputs
from seedlex.tables.sheets import read_table, read_terms
from seedlex.tables.streams import read_text
from seedlex.tables.writing import write_table

__all__ = [
    "LINE",
    "atomic_write",
    "protect_inputs",
    "read_corpus",
    "read_records",
    "read_table",
    "read_terms",
    "read_text",
    "write_table",
]
