"""Reading the engine's references from the database."""

from collections.abc import Iterator

from django.db.models import QuerySet

from collection.formats.notes import Notes
from collection.models import Melody
from retrieval.engine import Reference
from retrieval.matchers import melody_of


def melodies_in_use() -> QuerySet[Melody]:
    return Melody.objects.filter(in_use=True)


def references_of(melodies: QuerySet[Melody]) -> Iterator[Reference]:
    """Keyed by the song's and the melody's primary keys."""
    rows = melodies.order_by("song", "position").values_list("song", "pk", "packed_notes")
    for song, key, packed in rows.iterator():
        yield Reference(song, melody_of(Notes.from_bytes(bytes(packed))), key)
