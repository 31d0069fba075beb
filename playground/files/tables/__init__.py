"""The one table reader, for the window, the command line and Python."""

from playground.files.tables.numbers import number
from playground.files.tables.options import CHOICES, Ambiguous, ReadOptions, Unreadable
from playground.files.tables.reader import read_table, read_text
from playground.files.tables.selection import Roles, Selection, select, suggest
from playground.files.tables.table import Column, Table

__all__ = [
    "CHOICES",
    "Ambiguous",
    "Column",
    "ReadOptions",
    "Roles",
    "Selection",
    "Table",
    "Unreadable",
    "number",
    "read_table",
    "read_text",
    "select",
    "suggest",
]
