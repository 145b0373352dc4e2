"""Songs and takes, made fit to see and hear. A roll is what console/parts/roll.html draws."""

from typing import Any

import numpy as np

from collection.formats.notes import Notes
from collection.models import Song, Task
from retrieval.matchers import taps_of
from retrieval.scoring import Candidates
from retrieval.search.service import matcher_for, passage_of

Roll = dict[str, Any]

CLICK_SECONDS = 0.05
# A take is played on the octave above middle C, and for no longer than anyone would listen.
LOWEST_PITCH, PITCH_RANGE = 60, 12
TAP_SECONDS = 0.2
MAX_PLAYED_SECONDS = 300


def notes_roll(notes: Notes, label: str) -> Roll:
    durations = np.full(len(notes), CLICK_SECONDS) if notes.durations is None else notes.durations
    melody = {
        "onsets": notes.onsets.tolist(),
        "durations": durations.tolist(),
        "pitches": None if notes.pitches is None else notes.pitches.tolist(),
    }
    return {"melody": melody, "label": label}


def take_roll(task: Task) -> Roll:
    """The taps over the passage of their song that they match best, or alone if there is none."""
    catalogue = Candidates(Song.objects.filter(song_title=task.song_title)).catalogue
    taps = taps_of(task)
    hits = matcher_for(taps).match(catalogue, taps).top(1) if len(catalogue) else []
    if not hits:
        return notes_roll(taps_as_notes(task), "The taps")
    heights = task.tap_y_data or [None] * task.tap_count
    return {
        "melody": passage_of(catalogue, hits[0]),
        "take": {"tap_data": task.tap_data, "tap_y_data": heights},
        "label": "The taps over the ground truth",
        "seconds": [hits[0].start_s, hits[0].end_s],
    }


def taps_as_notes(task: Task) -> Notes:
    """Higher taps become higher notes. Taps that lack a height, or are all level, become clicks."""
    onsets = Notes.of(np.array(task.tap_data)).onsets
    onsets = onsets[onsets <= MAX_PLAYED_SECONDS]
    heights = np.array(task.tap_y_data[: len(onsets)], dtype=float)
    if len(heights) < len(onsets) or not np.ptp(heights) > 0:
        return Notes(onsets)
    pitches = LOWEST_PITCH + PITCH_RANGE * (heights - heights.min()) / np.ptp(heights)
    return Notes.of(onsets, np.full(len(onsets), TAP_SECONDS), pitches.round())
