"""What the server knows about songs, participants and tasks beyond the paper's columns."""

from collections.abc import Iterator

from collection.formats.notes import Notes
from collection.models import Melody, Study
from collection.models.fields import join_numbers
from collection.tasks.flags import FLAGS
from qbtserver.console.exports.schema.paper import TASK_ID, USER_ID
from qbtserver.console.exports.selection import Selection
from qbtserver.console.exports.tables import BATCH, Column, InRelease, Kind, Row, Table

FLAG_MEANINGS = " ".join(f"`{name}`: {flag.explanation}" for name, flag in FLAGS.items())
STUDY = Column("study", Kind.TEXT, "Joins `studies`.", "study__slug")

SONG_DETAILS = Table(
    "song_details",
    "More about each song.",
    Selection.songs,
    (
        Column("song_title", Kind.TEXT, "Joins `songs`."),
        Column("lyrics", Kind.TEXT, "As they stand now.", release=InRelease.EMPTIED),
        Column("published", Kind.FLAG, "Whether the public search finds it."),
    ),
)

USER_DETAILS = Table(
    "user_details",
    "More about each participant.",
    Selection.users,
    (
        USER_ID,
        STUDY,
        Column("preview", Kind.FLAG, "An experimenter trying the study."),
        Column("may_reuse", Kind.FLAG, "Agreed that their takes may improve search."),
        Column("may_publish", Kind.FLAG, "Agreed to publication."),
    ),
)

TASK_DETAILS = Table(
    "task_details",
    "More about each task.",
    Selection.tasks,
    (
        TASK_ID,
        Column("upload_id", Kind.TEXT, "The task's id in the API.", release=InRelease.EMPTIED),
        Column("received_at", Kind.TIME, "When it arrived.", release=InRelease.EMPTIED),
        Column("tap_count", Kind.INTEGER, "The number of presses."),
        Column("sung", Kind.FLAG, "It has a row in `voice_takes` in place of taps."),
        Column("preview", Kind.FLAG, "By an experimenter trying the study."),
        Column("excluded", Kind.FLAG, "Left out of the results by an experimenter."),
        Column("cue", Kind.TEXT, "What stood for the song: its `lyrics` or its `title`."),
        Column("pad_width", Kind.REAL, "In the pixels of `tap_x_data`."),
        Column("pad_height", Kind.REAL, "In the pixels of `tap_y_data`."),
        Column("pointer_type", Kind.TEXT, "Such as `touch`, `mouse` or `keyboard`."),
        Column("clock_step_ms", Kind.REAL, "The finest step of the browser's clock."),
        Column("input_lag_ms", Kind.REAL, "How late the page handled presses."),
        Column("interruptions", Kind.JSON, "What disturbed the take, such as `rotated`."),
        Column("plays", Kind.INTEGER, "Times that the clip had started before the take."),
        Column("flags", Kind.TEXT, f"Quality flags, separated by spaces. {FLAG_MEANINGS}"),
    ),
)


def melodies(selection: Selection) -> Iterator[Row]:
    rows = Melody.objects.filter(song__in=selection.songs()).order_by("song", "position", "pk")
    columns = ("song__song_title", "position", "label", "in_use", "packed_notes")
    for *about, packed in rows.values_list(*columns).iterator(BATCH):
        yield *about, *note_lists(Notes.from_bytes(packed))


def note_lists(notes: Notes | None) -> list[str | None]:
    lists = (notes.onsets, notes.durations, notes.pitches) if notes else (None, None, None)
    return [None if each is None else join_numbers(each.tolist()) for each in lists]


MELODIES = Table(
    "melodies",
    "The ground truth: a row for each line of notes found in a song's file.",
    melodies,
    (
        Column("song_title", Kind.TEXT, "Joins `songs`."),
        Column("position", Kind.INTEGER, "The likeliest melody has the lowest."),
        Column("label", Kind.TEXT, "The track that it came from."),
        Column("in_use", Kind.FLAG, "Whether tasks are scored against it."),
        Column("onsets", Kind.NUMBERS, "Seconds from the first note."),
        Column("durations", Kind.NUMBERS, "In seconds. Empty if only the rhythm is known."),
        Column("pitches", Kind.NUMBERS, "MIDI note numbers. Empty if only the rhythm is known."),
    ),
)

STUDIES = Table(
    "studies",
    "The studies in which the data was collected.",
    Selection.studies,
    (
        Column("study", Kind.TEXT, "Unique: the last part of the study's link.", "slug"),
        Column("title", Kind.TEXT, "As participants saw it."),
        Column("created_at", Kind.TIME, "When it was set up.", release=InRelease.EMPTIED),
    ),
)

STUDY_SONGS = Table(
    "study_songs",
    "Each study's songs, which are the candidates that its tasks are ranked among.",
    lambda selection: Study.songs.through.objects.filter(study__in=selection.studies()),
    (STUDY, Column("song_title", Kind.TEXT, "Joins `songs`.", "song__song_title")),
)
