"""The three tables of the paper's Table 4, with the published data set's codes."""

from collection.studies.questionnaire import GENDERS, LANGUAGES
from qbtserver.console.exports.selection import Selection
from qbtserver.console.exports.tables import Column, InRelease, Kind, Table

SONGS = Table(
    "songs",
    "The songs, without lyrics or audio.",
    Selection.songs,
    (
        Column("id", Kind.INTEGER, "The row's number."),
        Column("filename", Kind.TEXT, "The name of the excerpt's file."),
        Column("song_title", Kind.TEXT, "Unique: the key that other tables hold."),
        Column("artist", Kind.TEXT, "The performer or writer."),
        Column("year", Kind.INTEGER, "The year of the song."),
        Column("start_time", Kind.REAL, "Where the excerpt starts in the song, in seconds."),
        Column("end_time", Kind.REAL, "Where it ends, in seconds."),
        Column("song_section", Kind.TEXT, "`MT` main theme, `C` chorus, `O` other."),
    ),
)

USERS = Table(
    "users",
    "The participants, and their answers to the questionnaire.",
    Selection.users,
    (
        Column("id", Kind.INTEGER, "The row's number."),
        Column("age", Kind.INTEGER, "In years."),
        Column("gender", Kind.TEXT, "As answered.", release=InRelease.LISTED_ONLY, listed=GENDERS),
        Column("listening_habits", Kind.REAL, "Listens to music: 0 never, to 5 all the time."),
        Column("instrument_training", Kind.REAL, "0 none, to 5 professional."),
        Column("theory_training", Kind.REAL, "0 none, to 5 professional."),
        Column("handedness", Kind.INTEGER, "-1 left, 0 both, 1 right."),
        Column("tone_deaf", Kind.INTEGER, "0 no, 1 yes, -1 unsure."),
        Column("arrhythmic", Kind.INTEGER, "0 no, 1 yes, -1 unsure."),
        Column("user_id", Kind.TEXT, "Unique: the key.", release=InRelease.FRESH_ID),
        Column(
            "native_language",
            Kind.TEXT,
            "Its English name.",
            release=InRelease.LISTED_ONLY,
            listed=LANGUAGES,
        ),
        Column("specific_training", Kind.TEXT, "Free text.", release=InRelease.EMPTIED),
    ),
)

TASK_ID = Column("task_id", Kind.INTEGER, "Joins `tasks.id`.", "pk")
SONG_TITLE = Column("song_title", Kind.TEXT, "Joins `songs`.", "song_id")
USER_ID = Column("user_id", Kind.TEXT, "Joins `users`.", release=InRelease.FRESH_ID)
WITH_MUSIC = Column(
    "with_music", Kind.INTEGER, "0 from long-term memory, 1 after hearing the excerpt once."
)

TASKS = Table(
    "tasks",
    "A row for each time that someone was asked for a song. A skipped or sung task has no taps.",
    Selection.tasks,
    (
        Column("id", Kind.INTEGER, "The row's number, which side tables call `task_id`."),
        Column("version_number", Kind.TEXT, "The version of the client."),
        SONG_TITLE,
        USER_ID,
        Column("session_id", Kind.TEXT, "One sitting.", release=InRelease.FRESH_ID),
        Column("experimenter_id", Kind.TEXT, "Who ran the session.", release=InRelease.FRESH_ID),
        Column("task_order", Kind.INTEGER, "The song's place in the session, from 1."),
        Column("device_type", Kind.TEXT, "The kind of device."),
        Column(
            "song_familiarity",
            Kind.REAL,
            "0 not at all, to 5 very familiar. Asked only where `with_music` is 0.",
        ),
        WITH_MUSIC,
        Column(
            "audio_helpful",
            Kind.INTEGER,
            "Did hearing the music help? 0 not asked; 1 yes, it brought back more detail; "
            "2 yes, had taken the lyrics for another song; 3 yes, recognised it only by ear; "
            "4 no, knew it well; 5 no, unknown, and once was not enough; "
            "6 yes, unknown, but could then tap it.",
        ),
        Column("tap_data", Kind.NUMBERS, "Press times in seconds, as captured, from any origin."),
        Column("tap_off_data", Kind.NUMBERS, "Release times, on the same clock."),
        Column("tap_x_data", Kind.NUMBERS, "Presses, in pixels from the pad's left edge."),
        Column("tap_y_data", Kind.NUMBERS, "Presses, in pixels up from the pad's bottom edge."),
        Column("tap_off_x_data", Kind.NUMBERS, "Releases, from the left. May be off the pad."),
        Column("tap_off_y_data", Kind.NUMBERS, "Releases, from the bottom. May be off the pad."),
    ),
)
