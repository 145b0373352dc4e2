"""Readers and writers of files. Nothing here needs Django or a database.

Times in memory are always seconds. A reader takes a file whole or raises `FormatError`.
"""

from .errors import FormatError
from .ground_truth import MELODY_SUFFIXES, parse_parts, read_melodies

__all__ = ["MELODY_SUFFIXES", "FormatError", "parse_parts", "read_melodies"]
