"""Importing songs, for the command and the console alike.

plan = read_songs(path)             # files only
preview(plan, owner=account)        # what storing it would do
store(plan, owner=account, published=False)
"""

from .plan import Entry, Outcome, Plan, Remark, Report, Result
from .reading import read_songs
from .storing import choose_melodies, preview, store

__all__ = [
    "Entry",
    "Outcome",
    "Plan",
    "Remark",
    "Report",
    "Result",
    "choose_melodies",
    "preview",
    "read_songs",
    "store",
]
