"""The rows of the tables that the kernels share.

Numba freezes these values into its cache, and notices edits to a kernel's own file only. After
changing one, delete this package's `__pycache__`.
"""

MERGE_SECONDS = 0.03

# A step of an alignment covers so many tap intervals and so many note intervals.
STEP_NAMES = ("match", "omit_one", "omit_two", "add_one", "add_two", "displace")
STEP_TAPS = (1, 1, 1, 2, 3, 2)
STEP_NOTES = (1, 2, 3, 1, 1, 2)
STEPS = len(STEP_NAMES)
LONGEST_STEP = 3

# `events`, in units of 1 / UNIT. Row b - 1 is the log of the seconds since b events before.
UNIT = 1024
RISE = 3  # The change of pitch, against the size of the changes nearby; 0 if unknown.
REPEATS = 4  # How often the passage that starts here occurs in its melody; a plain count.
ON_BEAT = 5
EVENT_ROWS = 6

# What the model says of each step, from its notes and from its taps. `kernel.py` has the formula.
NOTE_TERMS = ("price", "stretch", "short", "long", "gain")
TAP_TERMS = ("price", "tail", "sharpness", "gain", "reach", "ceiling", "slope")
PRICE, STRETCH, SHORT, LONG, GAIN = range(len(NOTE_TERMS))
_, TAIL, SHARPNESS, TAP_GAIN, REACH, CEILING, SLOPE = range(len(TAP_TERMS))
TAP_SPAN = len(TAP_TERMS)  # Not learned: the log seconds that the step takes, beside its terms.

# The prices of starting at an event, stopping at it with the last tap, and leaving it early.
EDGE_TERMS = ("start", "stop", "leave")
START, STOP, LEAVE = range(len(EDGE_TERMS))

PAD = LONGEST_STEP  # Empty columns before a block, so that kernels look back without checking.
IMPOSSIBLE = 1e9
UNMATCHED = -1
