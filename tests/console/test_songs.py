import io
import wave

from collection.models import Melody, Revision, Song
from tests.console.pages import url
from tests.factories import make_participant, make_song, make_task, random_notes


def test_renaming_a_song_carries_its_tasks_along(console, study, owner):
    song = make_song("Old", owner=owner)
    task = make_task(make_participant(study), song)
    console.post(url("song", song), {"song_title": "新しい", "lyrics": "la\r\nla"})
    task.refresh_from_db()
    assert (task.song_title, task.song.pk, task.song.lyrics) == ("新しい", song.pk, "la\nla")


def test_a_taken_title_is_refused_by_name(console, owner):
    make_song("Taken")
    response = console.post(url("song", make_song("Mine", owner=owner)), {"song_title": "Taken"})
    assert "already exists" in response.text
    assert Song.objects.filter(song_title="Mine").exists()


def test_publishing_reaches_only_ones_own_songs_and_tells_the_index(console, owner):
    mine, theirs = make_song(owner=owner, published=False), make_song(published=False)
    before = Revision.of(Revision.SONGS)
    console.post(url("songs"), {"every": "on", "publish": ""})
    assert list(Song.objects.filter(published=True)) == [mine]
    assert Revision.of(Revision.SONGS) != before
    assert theirs not in console.get(url("songs")).context["page"]


def test_someone_elses_published_song_can_be_heard_but_not_changed(console):
    song = make_song("Theirs")
    sound = b"".join(console.get(url("song-sound", song)).streaming_content)
    with wave.open(io.BytesIO(sound)) as wav:
        assert wav.getnframes() / wav.getframerate() >= song.ground_truth().notes.seconds
    assert console.post(url("song", song), {"song_title": "Mine"}).status_code == 404
    assert console.post(url("delete-song", song)).status_code == 404
    assert console.post(url("choose-melody", song.ground_truth())).status_code == 404


def test_another_track_can_become_the_melody(console, owner):
    song = make_song(owner=owner)
    notes = random_notes(2).to_bytes()
    other = Melody.objects.create(song=song, position=1, in_use=False, packed_notes=notes)
    assert url("choose-melody", other) in console.get(url("song", song)).text
    console.post(url("choose-melody", other))
    assert song.ground_truth() == other


def test_a_song_is_deleted_only_if_nothing_uses_it(console, study, owner):
    unused, in_study, tapped = (make_song(owner=owner) for _ in range(3))
    study.songs.add(in_study)
    make_task(make_participant(study), tapped)
    for song in (unused, in_study, tapped):
        assert console.post(url("delete-song", song)).status_code == 302
    assert set(Song.objects.filter(owner=owner)) == {in_study, tapped}


def test_an_impossible_key_finds_nothing(console, study):
    assert console.post(url("remove-songs", study), {"songs": [10**30, "x"]}).status_code == 302
    assert console.get(f"/console/studies/pilot/takes/{10**30}/recording").status_code == 404


def test_the_library_is_searched_and_paged(console):
    Song.objects.bulk_create(Song(song_title=f"Tune {n:03}", published=True) for n in range(120))
    page = console.get(url("songs", q="tune 0", page=2)).context["page"]
    assert (page.paginator.count, str(page[0])) == (100, "Tune 050")
    assert not console.get(url("songs", q="\0")).context["page"]
