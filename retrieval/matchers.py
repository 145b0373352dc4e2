"""The engine's matchers as this server uses them, and stored rows as the engine's types."""

from collection.formats.notes import Notes
from collection.models import Task
from retrieval.engine import Matcher, Melody, Taps, get_matcher


def configured_matcher(name: str) -> Matcher:
    return get_matcher(name)


def melody_of(notes: Notes) -> Melody:
    return Melody(notes.onsets, notes.pitches, notes.durations)


def taps_of(task: Task) -> Taps:
    has_heights = any(height is not None for height in task.tap_y_data)
    return Taps(task.tap_data, task.tap_y_data if has_heights else None, task.tap_off_data)
