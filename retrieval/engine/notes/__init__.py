"""Search by notes: a melody given as pitches alone, in any key and with no timing.

`align` is the default. `ngrams` and `local` are the rankings of Uitdenbogerd and Zobel, "Music
Ranking Techniques Evaluated", each over three ways to spell a melody's intervals.
"""

from .query import MAX_NOTES, Notes

__all__ = ["MAX_NOTES", "Notes"]
