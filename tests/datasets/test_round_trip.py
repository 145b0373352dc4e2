"""Export, import into an empty server, and export again."""

import shutil
import sqlite3
from contextlib import closing

import pytest
from django.core.management import CommandError
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from collection.datasets.escape import escape, unescape
from collection.models import Answer, Enrolment, Participant, Song, Study, Task
from collection.studies.erasing import erase_participant
from qbtserver.console.exports import FORMATS, Export, Selection
from tests.exports.reading import export, qbt, rows
from tests.factories import make_participant, make_song, make_study, make_task

pytestmark = pytest.mark.django_db

TABLES = (
    *("songs", "users", "tasks", "song_details", "user_details", "task_details"),
    *("melodies", "answers"),
)
AWKWARD = [*"=+-@'\",; \t\r\n\\%\ufeff\u2028\uffff", "茉莉花", "🎵", "007", "1e5", "NA", "(null)"]
piece = st.sampled_from(AWKWARD) | st.characters(codec="utf-8", exclude_characters="\0")
text = st.lists(piece, max_size=6).map("".join)
real = st.floats(-1e10, 1e10)
slider = st.none() | st.floats(0, 5)
code = st.sampled_from([None, -1, 0, 1])

songs = st.fixed_dictionaries(
    {
        "title": text.filter(bool),
        **dict.fromkeys(("artist", "filename", "lyrics"), text),
        **dict.fromkeys(("start_time", "end_time"), st.none() | st.floats(0, 1e4)),
        "year": st.none() | st.integers(0, 2100),
        "song_section": st.sampled_from(["", *Song.Section.values]),
        "published": st.booleans(),
    }
)
users = st.fixed_dictionaries(
    {
        **dict.fromkeys(("gender", "native_language", "specific_training"), st.none() | text),
        **dict.fromkeys(("listening_habits", "instrument_training", "theory_training"), slider),
        **dict.fromkeys(("handedness", "tone_deaf", "arrhythmic"), code),
        **dict.fromkeys(("preview", "may_reuse", "may_publish"), st.booleans()),
        "age": st.none() | st.integers(1, 120),
    }
)


@st.composite
def tasks(draw):
    presses = sorted(draw(st.lists(real, max_size=4)))
    beside = st.lists(st.none() | real, min_size=len(presses), max_size=len(presses))
    names = ("version_number", "session_id", "experimenter_id", "device_type")
    return {
        **{name: draw(text) for name in names},
        **{name: draw(beside) for name in Task.TAP_LISTS[1:]},
        "tap_data": presses,
        "task_order": draw(st.none() | st.integers(0, 99)),
        "with_music": draw(st.sampled_from([0, 1])),
        "song_familiarity": draw(slider),
        "audio_helpful": draw(st.none() | st.integers(0, 6)),
        "pad_height": draw(st.none() | st.floats(1, 2000)),
        "interruptions": draw(st.sampled_from([[], ["hidden", "clock"]])),
    }


def empty_the_server():
    for model in (Participant, Enrolment, Study, Song):
        model.objects.all().delete()


def tables(folder):
    if not (folder / "qbt.db").exists():
        return {name: (folder / f"{name}.csv").read_bytes() for name in TABLES}
    with closing(sqlite3.connect(folder / "qbt.db")) as database:
        return {name: database.execute(f"SELECT * FROM {name}").fetchall() for name in TABLES}


@pytest.mark.parametrize("form", ["csv", "sqlite"])
@settings(max_examples=25, phases=[Phase.generate])  # Shrinking would take minutes.
@given(
    songs=st.lists(songs, min_size=1, max_size=3, unique_by=lambda song: song["title"]),
    users=st.lists(users, min_size=1, max_size=3),
    tasks=st.lists(st.tuples(tasks(), st.booleans()), max_size=4),
    everything=st.booleans(),
)
def test_the_tables_come_back_the_same_ids_included(form, songs, users, tasks, everything):
    empty_the_server()
    songs = [make_song(**song) for song in songs]
    studies = [make_study("one", songs), make_study("two", songs[:1])]
    users = [make_participant(studies[n % 2], **user) for n, user in enumerate(users)]
    Answer.objects.create(participant=users[0], position=1, question="-?", answer=songs[0].artist)
    for n, (fields, excluded) in enumerate(tasks):
        task = make_task(users[n % len(users)], songs[n % len(songs)], **fields)
        Task.objects.filter(pk=task.pk).update(
            excluded=excluded, experimenter_id=fields["experimenter_id"]
        )
    options = ["--format", form, *["--everything"] * everything]

    first = export(*options)
    empty_the_server()
    qbt("import_dataset", first)
    assert tables(export(*options)) == tables(first)
    qbt("import_dataset", first)
    assert tables(export(*options)) == tables(first)


@given(text)
def test_the_escape_is_reversible_and_leaves_no_formula(original):
    assert unescape(escape(original)) == original
    assert not escape(original).lstrip().startswith(("=", "+", "-", "@"))


@pytest.fixture
def task():
    study = make_study(songs=[make_song("Private", published=False, lyrics="La la")])
    return make_task(make_participant(study, may_publish=True), study.songs.get())


def test_a_downloaded_zip_imports_and_new_rows_follow_its_ids(task, tmp_path):
    before = tables(export())
    (tmp_path / "a.zip").write_bytes(b"".join(Export(FORMATS["csv"], Selection()).zip()))
    empty_the_server()
    qbt("import_dataset", tmp_path / "a.zip")
    assert tables(export()) == before
    study = Study.objects.get(slug="pilot", status="closed")
    assert make_task(make_participant(study), study.songs.get()).pk > task.pk


def test_a_release_imports(task):
    release = export("--release")
    empty_the_server()
    qbt("import_dataset", release)
    assert rows(export(), "tasks") == rows(release, "tasks")


def test_the_same_names_on_another_server_are_not_mistaken_for_ours(task):
    folder, user_id = export(), task.user_id
    empty_the_server()
    song = make_song("Private", published=False, lyrics="Theirs")
    make_study("pilot", songs=[song])
    theirs = make_participant(make_study("other", songs=[song]), user_id=user_id)
    make_task(theirs, song, upload_id=task.upload_id)

    for _ in range(2):
        qbt("import_dataset", folder)
        imported = Task.objects.exclude(user=theirs).get()
        assert (imported.study.slug, imported.user_id) == ("pilot-2", f"{user_id}-2")
        assert (imported.song_title, imported.song.lyrics) == ("Private (2)", "La la")
        assert (theirs.tasks.count(), Study.objects.count(), Song.objects.count()) == (1, 3, 2)


def test_an_import_does_not_bring_back_someone_who_was_erased(task):
    folder = export()
    empty_the_server()
    qbt("import_dataset", folder)
    erase_participant(Participant.objects.get())
    assert "tasks: 0 new, 1 erased earlier" in qbt("import_dataset", folder)
    assert not Participant.objects.exists()


def test_a_changed_export_is_refused_until_its_manifest_is_removed(task):
    folder = export()
    empty_the_server()
    path = folder / "songs.csv"
    path.write_bytes(path.read_bytes().replace(b"Private,", b"Private,Someone"))
    with pytest.raises(CommandError, match=r"songs\.csv is missing, or has changed"):
        qbt("import_dataset", folder)
    (folder / "manifest.json").unlink()
    qbt("import_dataset", folder)
    assert Task.objects.get().song.artist == "Someone"


def test_other_formats_and_cut_off_downloads_are_named(task, tmp_path):
    with pytest.raises(CommandError, match="This is the scores export"):
        qbt("import_dataset", export("--format", "scores"))
    whole = tmp_path / shutil.make_archive(tmp_path / "a", "zip", export())
    whole.write_bytes(whole.read_bytes()[:-40])
    with pytest.raises(CommandError, match="damaged or incomplete"):
        qbt("import_dataset", whole)
