"""Public-domain tunes: three to practise on, and a catalogue to try the server with."""

from .tunes import Tune, demo_tunes, practice_tunes

__all__ = ["Tune", "demo_tunes", "load_demo", "practice_tunes"]


def load_demo() -> None:
    """Add, as published songs, the demo tunes whose titles the database lacks."""
    from django.db import transaction

    from collection.models import Melody, Song

    for tune in demo_tunes():
        with transaction.atomic():
            song, created = Song.objects.get_or_create(
                song_title=tune.title,
                defaults={
                    "artist": tune.artist,
                    "year": tune.year,
                    "lyrics": tune.lyrics,
                    "published": True,
                },
            )
            if created:
                Melody.objects.create(song=song, packed_notes=tune.notes.to_bytes())
