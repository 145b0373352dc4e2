"""Tables that are worked out from the tasks, and so are never imported."""

from collections.abc import Iterator
from itertools import count, repeat

from collection.models import Task
from qbtserver.console.exports.schema.paper import SONG_TITLE, TASK_ID, USER_ID, WITH_MUSIC
from qbtserver.console.exports.selection import Selection
from qbtserver.console.exports.tables import BATCH, Column, Kind, Row, Table, as_stored
from qbtserver.console.progress import PERFORMED


def score(name: str, about: str, kind: Kind = Kind.INTEGER) -> Column:
    return Column(name, kind, about, f"score__{name}")


SCORES = Table(
    "scores",
    "Where the right song came when each take was ranked against its study's songs. "
    "A take that the server has not scored yet has no `candidates`.",
    lambda selection: selection.tasks().filter(PERFORMED),
    (
        TASK_ID,
        USER_ID,
        SONG_TITLE,
        WITH_MUSIC,
        score("rank", "By the default matcher, from 1. Empty if the song has no ground truth."),
        score("ties", "Other songs that matched exactly as well. The rank is behind them all."),
        score("rhythm_rank", "By the paper's rhythmic contour. Contours' ties are drawn by lot."),
        score("melody_rank", "By the paper's melodic contour. Empty without heights."),
        score("both_rank", "By both contours. Empty without heights."),
        score("candidates", "The number of songs ranked."),
        score("matcher_version", "Changes with the matchers.", Kind.TEXT),
        score("truth_version", "Changes with the candidates' ground truth.", Kind.TEXT),
    ),
)


def taps(selection: Selection) -> Iterator[Row]:
    tasks = selection.tasks().filter(tap_count__gt=0).order_by("pk")
    lists = map(as_stored, Task.TAP_LISTS)
    for row in tasks.values_list("pk", "user_id", "song_id", "with_music", *lists).iterator(BATCH):
        presses, releases, *places = (text.replace("NaN", "").split(", ") for text in row[4:])
        first = float(presses[0])
        onsets, offsets = (
            [f"{float(time) - first:.6f}" if time else "" for time in times]
            for times in (presses, releases)
        )
        yield from zip(*map(repeat, row[:4]), count(1), onsets, offsets, *places)


TAPS = Table(
    "taps",
    "A row for each tap. A skipped task has none.",
    taps,
    (
        TASK_ID,
        USER_ID,
        SONG_TITLE,
        WITH_MUSIC,
        Column("tap", Kind.INTEGER, "Its place in the take, from 1."),
        Column("onset", Kind.REAL, "The press, in seconds from the take's first press."),
        Column("release", Kind.REAL, "The release, in seconds from the take's first press."),
        Column("x", Kind.REAL, "The press, in pixels from the pad's left edge."),
        Column("y", Kind.REAL, "The press, in pixels up from the pad's bottom edge."),
        Column("release_x", Kind.REAL, "The release, from the left."),
        Column("release_y", Kind.REAL, "The release, from the bottom."),
    ),
)
