"""A song's files in the store, which last as long as it does.

Each song's score images have a folder of their own. One that is replaced stays there, as the record
of what earlier participants saw.
"""

from contextlib import suppress
from pathlib import PurePosixPath

from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction

from collection.models import Recording, Song


def set_score_image(song: Song, image: File) -> None:
    """Store the file. The caller saves the song."""
    song.score_image = default_storage.save(str(_score_folder(song) / str(image.name)), image)


@transaction.atomic
def delete_song(song: Song) -> None:
    """Raises ProtectedError if a participant has been given it."""
    folder = _score_folder(song)
    played = {song.recording_id, *song.stimuli.values_list("recording", flat=True)}
    song.delete()
    # Songs with the same audio share one recording.
    unused = Recording.objects.filter(pk__in=played, song=None, stimulus=None)
    audio = list(unused.values_list("file", flat=True))
    unused.delete()
    transaction.on_commit(lambda: _delete_files(audio, folder), robust=True)


def _score_folder(song: Song) -> PurePosixPath:
    return PurePosixPath("scores", str(song.pk))


def _delete_files(names: list[str], folder: PurePosixPath) -> None:
    with suppress(FileNotFoundError):
        names += [str(folder / name) for name in default_storage.listdir(str(folder))[1]]
    for name in names:
        default_storage.delete(name)
