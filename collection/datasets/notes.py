"""A melody or a transcription, from the three lists that an export writes it as."""

from collection.formats.notes import Notes
from collection.records.values import Fields, number_list

MAX_SECONDS = 24 * 3600
MAX_PITCH = 127


def read_notes(fields: Fields) -> Notes | None:
    """None if there are no onsets. Raises ValueError with a message."""
    onsets, durations, pitches = (
        [-1.0 if value is None else value for value in number_list(fields.get(name))]
        for name in ("onsets", "durations", "pitches")
    )
    if not onsets:
        return None
    if onsets != sorted(onsets):
        raise ValueError("The onsets are out of order.")
    if {len(durations), len(pitches)} not in ({0}, {len(onsets)}):
        raise ValueError("There must be one duration and one pitch for each onset, or none.")
    if min(onsets + durations) < 0 or max(onsets + durations) > MAX_SECONDS:
        raise ValueError("A time is missing or out of range.")
    if not all(0 <= pitch <= MAX_PITCH for pitch in pitches):
        raise ValueError("A pitch is not a MIDI note number.")
    return Notes.of(onsets, durations or None, pitches or None)
