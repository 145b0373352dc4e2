from itertools import count

import pytest
from django.core.management import CommandError, call_command

from collection.models import Melody, Recording, Revision, Song
from collection.song_import import choose_melodies, preview, read_songs, store, storing
from tests.factories import make_account, make_song
from tests.midi_files import midi_file, track, tune
from tests.song_import.files import DOWN, LEVEL, SOUND, UP, write_folder

pytestmark = pytest.mark.django_db


@pytest.fixture
def plan_of(tmp_path):
    folders = count()
    return lambda files: read_songs(write_folder(tmp_path / str(next(folders)), files))


def outcomes(report):
    return [(result.title, result.outcome) for result in report.results]


def test_a_listed_song_is_stored_whole_and_private(plan_of):
    rows = "Title,Artist,Year,Start,End,Section,Lyrics\nUp,Us,1999,1:23,90,chorus,la"
    owner, before = make_account(), Revision.of(Revision.SONGS)
    report = store(plan_of({"songs.csv": rows, "Up.mid": UP, "Up.wav": SOUND}), owner=owner)
    song = Song.objects.get()
    assert [getattr(song, name) for name in Song.PAPER_COLUMNS] == [
        "Up.wav",
        "Up",
        "Us",
        1999,
        83,
        90,
        "C",
    ]
    assert (song.lyrics, song.owner, song.published) == ("la", owner, False)
    assert song.ground_truth().notes.pitches.tolist() == [60, 62, 64]
    with song.recording.file.open() as file:
        assert (file.read(), song.recording.content_type) == (SOUND, "audio/wav")
    assert report.song_ids == [song.pk]
    assert Revision.of(Revision.SONGS) != before


def test_a_preview_stores_nothing_and_foretells_the_import(plan_of):
    plan = plan_of({"a/Up.mid": UP, "a/Up.wav": SOUND, "b/Up.mid": DOWN, "c/Up.mid": DOWN})
    foretold = outcomes(preview(plan))
    assert foretold == [("Up", "new"), ("Up (2)", "retitled"), ("Up (2)", "unchanged")]
    assert Song.objects.count() == Recording.objects.count() == 0
    report = store(plan)
    assert outcomes(report) == foretold
    assert report.results[1].song_id == report.results[2].song_id


def test_importing_twice_changes_nothing(plan_of):
    plan = plan_of({"a/Up.mid": UP, "a/Up.wav": SOUND, "b/Up.mid": DOWN, "Up (2).mid": LEVEL})
    first, revision = store(plan), Revision.of(Revision.SONGS)
    second = store(plan)
    assert second.summary() == "0 new songs, 3 already here."
    assert second.song_ids == first.song_ids
    assert (Melody.objects.count(), Revision.of(Revision.SONGS)) == (3, revision)


@pytest.mark.parametrize(("lyrics", "notes"), [("la", DOWN), ("lo", UP)], ids=["notes", "lyrics"])
def test_other_content_under_a_taken_title_gets_a_suffix_and_a_word_in_the_report(
    plan_of, lyrics, notes
):
    store(plan_of({"songs.csv": "Title,Lyrics\nUp,la", "Up.mid": UP}))
    report = store(plan_of({"songs.csv": f"Title,Lyrics\nUp,{lyrics}", "Up.mid": notes}))
    assert report.warnings[0].message == "“Up” is taken, so this song is “Up (2)”."
    assert Song.objects.get(song_title="Up").lyrics == "la"
    assert Song.objects.get(song_title="Up (2)").lyrics == lyrics


@pytest.mark.parametrize(
    "files", [{"Up.mid": UP}, {"songs.csv": "Title,Lyrics\nUp,la"}], ids=["whole", "incomplete"]
)
@pytest.mark.parametrize("by_command", [False, True])
def test_anothers_private_song_is_neither_reused_nor_completed(plan_of, files, by_command):
    [theirs] = store(plan_of(files), owner=make_account("them")).song_ids
    report = store(plan_of({"Up.mid": UP}), owner=None if by_command else make_account("us"))
    assert outcomes(report) == [("Up (2)", "retitled")]
    assert theirs not in report.song_ids


def test_a_published_song_is_reused_by_anyone(plan_of):
    plan = plan_of({"Up.mid": UP})
    assert store(plan, published=True).song_ids == store(plan, owner=make_account()).song_ids


def test_ground_truth_that_comes_later_completes_the_song(plan_of):
    owner = make_account()
    store(plan_of({"songs.csv": "Title,Lyrics\nUp,la"}), owner=owner)
    plan = plan_of({"Up.mid": UP, "Up.wav": SOUND})
    assert outcomes(store(plan, owner=owner)) == [("Up", "completed")]
    song = Song.objects.get()
    assert (song.lyrics, song.filename, len(song.ground_truth().notes)) == ("la", "Up.wav", 3)
    assert song.recording is not None
    assert outcomes(store(plan, owner=owner)) == [("Up", "unchanged")]


def test_an_interrupted_import_is_finished_by_running_it_again(plan_of, monkeypatch):
    def interrupted(entries):
        yield from entries[:3]
        raise KeyboardInterrupt

    monkeypatch.setattr(storing, "BATCH_SONGS", 2)
    plan = plan_of({f"{number}.mid": tune(60, 60 + number) for number in range(5)})
    with pytest.raises(KeyboardInterrupt):
        store(plan, progress=interrupted)
    assert store(plan).summary() == "3 new songs, 2 already here."
    assert Song.objects.count() == Melody.objects.count() == 5


def test_a_title_taken_by_another_import_meanwhile_gets_a_suffix(plan_of, monkeypatch):
    place = storing.Titles.place

    def place_and_lose_the_race(titles, entries):
        results = place(titles, entries)
        if not Song.objects.exists():
            make_song("Up")
        return results

    monkeypatch.setattr(storing.Titles, "place", place_and_lose_the_race)
    assert outcomes(store(plan_of({"Up.mid": UP}))) == [("Up (2)", "retitled")]


def test_many_songs_take_few_queries(plan_of, django_assert_max_num_queries):
    plan = plan_of({f"{number}.mid": UP for number in range(300)})
    with django_assert_max_num_queries(15):
        store(plan)


def test_another_track_can_be_chosen_and_the_choice_survives_a_second_import(plan_of):
    plan = plan_of({"Duet.mid": midi_file(track([72, 74, 76]), track([36, 43], channel=1))})
    song = Song.objects.get(pk=store(plan).song_ids[0])
    bass, revision = song.melodies.get(label="Track 2, channel 2"), Revision.of(Revision.SONGS)
    assert song.ground_truth() != bass
    choose_melodies(song, [bass.pk])
    assert Revision.of(Revision.SONGS) != revision
    assert outcomes(store(plan)) == [("Duet", "unchanged")]
    for wrong in ([], [make_song().ground_truth().pk]):
        with pytest.raises(ValueError, match="own tracks"):
            choose_melodies(song, wrong)
    assert list(song.melodies.filter(in_use=True)) == [bass]


def test_the_command_publishes_the_good_files_and_names_the_bad_one(tmp_path, capsys):
    write_folder(tmp_path, {"Up.mid": UP, "Bad.mid": "?"})
    call_command("import_songs", tmp_path, "--dry-run")
    assert not Song.objects.exists()
    call_command("import_songs", tmp_path)
    *_, problem, summary = capsys.readouterr().out.splitlines()
    assert problem.startswith("Left out Bad.mid: This is not a MIDI file")
    assert summary == "1 new song, 1 left out."
    assert list(Song.objects.values_list("song_title", "published")) == [("Up", True)]


def test_the_command_fails_when_no_song_can_be_read(tmp_path):
    with pytest.raises(CommandError, match="No song could be read"):
        call_command("import_songs", write_folder(tmp_path, {"Bad.mid": "?"}))
