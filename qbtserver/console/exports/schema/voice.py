"""What a voice study collects."""

from collections.abc import Iterator
from pathlib import PurePosixPath

from django.core.files.storage import default_storage
from django.db.models import QuerySet

from collection.datasets.voices import RECORDINGS_FOLDER
from collection.models import Decline, VoiceTake
from collection.models.design import Articulation, Method
from qbtserver.console.exports.files import File
from qbtserver.console.exports.schema.details import note_lists
from qbtserver.console.exports.schema.paper import TASK_ID
from qbtserver.console.exports.schema.sessions import PARTICIPANT
from qbtserver.console.exports.selection import Selection
from qbtserver.console.exports.tables import BATCH, Column, InRelease, Kind, Row, Table


def voice_takes(selection: Selection) -> QuerySet[VoiceTake]:
    return VoiceTake.objects.filter(task__in=selection.tasks().filter(sung=True)).order_by("pk")


def recording_path(take: VoiceTake) -> str:
    return f"{RECORDINGS_FOLDER}/{take.pk}{PurePosixPath(take.file.name).suffix}"


def recordings(selection: Selection) -> Iterator[File]:
    if selection.release:
        return
    for take in voice_takes(selection).iterator(BATCH):
        try:
            file = default_storage.open(take.file.name)
        except FileNotFoundError:
            # A withdrawal since the snapshot has erased it, and should not break the export.
            selection.missing_files.append(recording_path(take))
            continue
        with file:
            # Whole, so that the zip does not try to compress it again.
            yield File(recording_path(take), file.read())


FIELDS = (
    Column("content_type", Kind.TEXT, "The recording's format."),
    Column("sample_rate", Kind.INTEGER, "In hertz."),
    Column("seconds", Kind.REAL, "The recording's length."),
    Column("voice_processing", Kind.FLAG, "Whether the browser left any on. Empty if unknown."),
    Column("part", Kind.TEXT, "`prescribed` for a given theme, or `own_choice`."),
    Column("method", Kind.TEXT, f"One of {', '.join(Method.values)}."),
    Column("articulation", Kind.TEXT, f"{' or '.join(Articulation.values)}, if it was set."),
    Column("passage", Kind.TEXT, "In the singer's words.", release=InRelease.EMPTIED),
    Column("transcription_replaced", Kind.FLAG, "The experimenter's own, not the automatic one."),
)


def rows(selection: Selection) -> Iterator[Row]:
    for take in voice_takes(selection).iterator(BATCH):
        fields = (getattr(take, column.name) for column in FIELDS)
        yield take.pk, recording_path(take), *fields, *note_lists(take.transcription)


VOICE_TAKES = Table(
    "voice_takes",
    "The tasks that were sung, each with its transcription. They have no taps, but are not skips.",
    rows,
    (
        TASK_ID,
        Column("recording", Kind.TEXT, "The original's path.", release=InRelease.EMPTIED),
        *FIELDS,
        Column("onsets", Kind.NUMBERS, "The notes heard, in seconds. Empty until transcribed."),
        Column("durations", Kind.NUMBERS, "In seconds."),
        Column("pitches", Kind.NUMBERS, "MIDI note numbers."),
    ),
    attachments=recordings,
)

DECLINES = Table(
    "declines",
    "In a voice study, the songs that people turned down and the recordings that they left out.",
    lambda selection: Decline.objects.filter(participant__in=selection.users()),
    (
        PARTICIPANT,
        Column("task_order", Kind.INTEGER, "Joins `trials`.", "trial__position"),
        Column("step", Kind.TEXT, "`theme` if it was the whole song.", "step_name"),
    ),
)
