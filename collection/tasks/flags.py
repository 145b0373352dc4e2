"""Quality flags: reasons to look at a take before trusting it. A flag never removes anything."""

import hashlib
from array import array
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from django.db.models import QuerySet

from collection.models import Task
from collection.prepared import Prepared

FEW_TAPS = 5
# Shorter takes could be regular, flat or alike by chance.
ENOUGH_TO_JUDGE = 8
# People cannot hold intervals this steady, but a coarse clock can make it seem so.
MACHINE_SPREAD_MS = 3
FLAT_SHARE_OF_PAD = 0.08
FLAT_PIXELS = 24
COARSE_CLOCK_MS = 2


class Flag(NamedTuple):
    label: str
    explanation: str


FLAGS = {
    "few_taps": Flag("Very few taps", f"Fewer than {FEW_TAPS} taps, but not a skip."),
    "regular": Flag(
        "Machine-regular",
        f"All intervals are within {MACHINE_SPREAD_MS} ms of each other, which suggests a script.",
    ),
    "copy": Flag("Copy", "An earlier take in the study has the same intervals, to 1 ms."),
    "flat": Flag(
        "Flat height",
        f"The taps span under {FLAT_SHARE_OF_PAD:.0%} of the pad's height, so carry no melody.",
    ),
    "interrupted": Flag(
        "Interrupted",
        "The page was hidden, turned or resized, a touch was cancelled, or the clock misbehaved.",
    ),
    "coarse_clock": Flag(
        "Coarse clock", f"The browser's clock moved in steps of over {COARSE_CLOCK_MS} ms."
    ),
    "replayed": Flag("Clip replayed", "The clip was interrupted, so it started more than once."),
    "heard_first": Flag(
        "Clip heard first", "A lyrics-only take that arrived after its clip had started."
    ),
    "second_take": Flag(
        "Second take",
        "Another tab or device sent a different take, which is kept aside.",
    ),
}


def flags_of(task: Task) -> Iterator[str]:
    """The flags that a take earns by its own content."""
    if 0 < task.tap_count < FEW_TAPS:
        yield "few_taps"
    if task.tap_count >= ENOUGH_TO_JUDGE:
        intervals = _intervals(task.tap_data)
        if (max(intervals) - min(intervals)) * 1000 <= MACHINE_SPREAD_MS:
            yield "regular"
    heights = [height for height in task.tap_y_data if height is not None]
    least_span = FLAT_SHARE_OF_PAD * task.pad_height if task.pad_height else FLAT_PIXELS
    if len(heights) >= ENOUGH_TO_JUDGE and max(heights) - min(heights) < least_span:
        yield "flat"
    if task.interruptions:
        yield "interrupted"
    if task.tap_count and (task.clock_step_ms or 0) > COARSE_CLOCK_MS:
        yield "coarse_clock"


def rhythm_digest(times: Sequence[float]) -> int | None:
    """The same for two takes whose intervals agree to the millisecond, wherever they start."""
    if len(times) < ENOUGH_TO_JUDGE:
        return None
    # Intervals are often a whole number and a half, where float noise would decide the rounding.
    milliseconds = array("q", [int(interval * 1000 + 0.51) for interval in _intervals(times)])
    return int.from_bytes(hashlib.blake2b(milliseconds, digest_size=8).digest(), signed=True)


def flag_copies(tasks: Sequence[Task]) -> None:
    """Of a stored task, or of an earlier one among these."""
    rhythmic = [task for task in tasks if task.rhythm_digest is not None]
    seen = set(_studies_with_rhythms([task.rhythm_digest for task in rhythmic]))
    for task in rhythmic:
        if (rhythm := (task.rhythm_digest, task.study_id, task.preview)) in seen:
            add_flag(task, "copy")
        seen.add(rhythm)


@Prepared
def _studies_with_rhythms(digests: list[int]) -> QuerySet[Task, tuple[Any, ...]]:
    # Filtering by study as well could lure the database away from the digest's index.
    alike = Task.objects.filter(rhythm_digest__in=digests)
    return alike.values_list("rhythm_digest", "study_id", "preview").distinct()


def add_flag(task: Task, name: str) -> None:
    if name not in task.flags.split():
        task.flags = f"{task.flags} {name}".strip()


def explain(task: Task) -> list[Flag]:
    return [FLAGS[name] for name in task.flags.split()]


def _intervals(times: Sequence[float]) -> list[float]:
    return [later - earlier for earlier, later in pairwise(times)]
