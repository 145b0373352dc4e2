"""Songs and takes, made fit to see and hear. A roll is what console/parts/roll.html draws."""

from typing import Any

import numpy as np

from collection.formats.notes import Notes
from collection.models import Song, Task
from retrieval.engine import Catalogue, Hit, Taps
from retrieval.engine.voice.hum import Hum, hum_of
from retrieval.matchers import melody_of, taps_of
from retrieval.scoring import Candidates
from retrieval.search.service import matcher_for, passage_of

Roll = dict[str, Any]

# A take is played on the octave above middle C, and for no longer than anyone would listen.
LOWEST_PITCH, PITCH_RANGE = 60, 12
TAP_SECONDS = 0.2
MAX_PLAYED_SECONDS = 300


def notes_roll(notes: Notes, label: str) -> Roll:
    return {"melody": notes.as_roll(), "label": label}


def taps_roll(task: Task) -> Roll:
    """The taps over the passage of their song that they match best, or alone if there is none."""
    catalogue = _catalogue_of(task)
    hit = _best_hit(catalogue, taps_of(task))
    if hit is None:
        return notes_roll(taps_as_notes(task), "The taps")
    take = {"tap_data": task.tap_data, "tap_y_data": task.tap_y_data or [None] * task.tap_count}
    return _passage_roll(catalogue, hit, "The taps over the ground truth") | {"take": take}


def transcription_roll(task: Task, notes: Notes) -> Roll:
    """The same for the notes of a sung take."""
    from retrieval.engine.voice.matcher import overlay  # Numba would slow every command's start.

    catalogue = _catalogue_of(task)
    sung = hum_of(melody_of(notes))
    hit = _best_hit(catalogue, sung)
    if hit is None:
        return notes_roll(notes, "The transcription")
    moved = overlay(catalogue.melody(catalogue.keys.tolist().index(hit.key)), sung)
    track = {"pitch": moved.pitch.round(2).tolist(), "hop": moved.hop}
    return _passage_roll(catalogue, hit, "The transcription over the ground truth") | {
        "track": track
    }


def _catalogue_of(task: Task) -> Catalogue:
    return Candidates(Song.objects.filter(song_title=task.song_title)).catalogue


def _best_hit(catalogue: Catalogue, query: Taps | Hum) -> Hit | None:
    hits = matcher_for(query).match(catalogue, query).top(1) if len(catalogue) else []
    return hits[0] if hits else None


def _passage_roll(catalogue: Catalogue, hit: Hit, label: str) -> Roll:
    passage = passage_of(catalogue, hit)
    return {"melody": passage, "label": label, "seconds": [hit.start_s, hit.end_s]}


def taps_as_notes(task: Task) -> Notes:
    """Higher taps become higher notes. Taps that lack a height, or are all level, become clicks."""
    onsets = Notes.of(np.array(task.tap_data)).onsets
    onsets = onsets[onsets <= MAX_PLAYED_SECONDS]
    heights = np.array(task.tap_y_data[: len(onsets)], dtype=float)
    if len(heights) < len(onsets) or not np.ptp(heights) > 0:
        return Notes(onsets)
    pitches = LOWEST_PITCH + PITCH_RANGE * (heights - heights.min()) / np.ptp(heights)
    return Notes.of(onsets, np.full(len(onsets), TAP_SECONDS), pitches.round())
