"""The engine's matchers as this server uses them, and stored rows as the engine's types."""

from pathlib import Path

from django.conf import settings

from collection.formats.notes import Notes
from collection.models import Task
from retrieval.engine import Matcher, Melody, Taps, get_matcher
from retrieval.fitted import fitted_matcher


def configured_matcher(name: str) -> Matcher:
    """The matcher of this name, with the lab's own model if the settings name one."""
    matcher = get_matcher(name)
    path = {"align": settings.TAP_MODEL, "hum": settings.HUM_MODEL}.get(name)
    return fitted_matcher(matcher.query_type, Path(path)) if path else matcher


def melody_of(notes: Notes) -> Melody:
    return Melody(notes.onsets, notes.pitches, notes.durations)


def taps_of(task: Task) -> Taps:
    has_heights = any(height is not None for height in task.tap_y_data)
    return Taps(task.tap_data, task.tap_y_data if has_heights else None, task.tap_off_data)
