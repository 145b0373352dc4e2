"""Freezing a song as it is shown and heard, so that later edits never alter a trial."""

import hashlib
import json
from typing import Any

from django.db.models import QuerySet

from collection.models import Melody, Song, Stimulus
from collection.models.songs import best_melodies
from collection.prepared import Prepared


def freeze(songs: list[Song], *, notated: bool) -> list[Stimulus]:
    melodies = best_melodies([song.pk for song in songs])
    contents = dict(_content(song, melodies.get(song.pk), notated) for song in songs)
    stimuli = {stimulus.digest: stimulus for stimulus in _stimuli_with(list(contents))}
    # In one order for everyone, or two first deals could each wait for the other's new row.
    for digest in sorted(contents.keys() - stimuli.keys()):
        stimuli[digest], _ = Stimulus.objects.get_or_create(contents[digest], digest=digest)
    return [stimuli[digest] for digest in contents]


def _content(song: Song, melody: Melody | None, notated: bool) -> tuple[str, dict[str, Any]]:
    """A stimulus's digest, and its other fields."""
    needs_notes = notated or not song.recording_id
    notes = bytes(melody.packed_notes) if melody and needs_notes else None
    shown = {
        "song_id": song.pk,
        "title": song.song_title,
        "artist": song.artist,
        "year": song.year,
        "lyrics": song.lyrics.strip(),
        "recording_id": song.recording_id,
        "score_image": song.score_image.name if notated else "",
    }
    digest = hashlib.sha256(json.dumps(shown).encode() + (notes or b"")).hexdigest()
    return digest, shown | {"packed_notes": notes}


@Prepared
def _stimuli_with(digests: list[str]) -> QuerySet[Stimulus]:
    return Stimulus.objects.filter(digest__in=digests)
