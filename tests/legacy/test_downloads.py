import csv
import io

import pytest
from django.core.files.base import ContentFile
from django.urls import reverse

from collection.models import Recording, Song
from tests.factories import make_song, make_study
from tests.legacy.bodies import TASK, body

pytestmark = pytest.mark.django_db

BASE = "/legacy/KEY"


def song_list(client):
    text = client.get(f"{BASE}/lyrics.csv").content.decode("ascii")
    return list(csv.DictReader(io.StringIO(text, newline="")))


def test_the_song_list_is_ascii_with_the_clients_header(client):
    song = make_song("Plain", artist="Dvořák", year=1893, lyrics='It’s “one”,\nand "two"')
    make_study(songs=[song], legacy_key="KEY")
    assert song_list(client) == [
        {
            "Song Title": "Plain",
            "Artist": "Dvorak",
            "Year": "1893",
            "Filename": f"{song.pk}.wav",
            "Lyrics": 'It\'s "one",\nand "two"',
        }
    ]


def test_titles_that_ascii_cannot_hold_still_lead_back_to_their_songs(client):
    titles = ["茉莉花", "小星星", "Für Elise", "Fur Elise"]
    study = make_study(songs=[make_song(title) for title in titles], legacy_key="KEY")
    for row in song_list(client):
        client.generic("POST", f"{BASE}/record/taskInfo", body(TASK, song_title=row["Song Title"]))
    assert [task.song_title for task in study.tasks.order_by("pk")] == titles


def test_each_listed_file_is_served_under_its_own_name(client):
    recording = Recording(sha256="0" * 64, content_type="audio/mpeg")
    recording.file.save("clip.mp3", ContentFile(b"ID3 sound"))
    make_study(songs=[make_song(recording=recording), make_song()], legacy_key="KEY")
    responses = [client.get(f"{BASE}/files/{row['Filename']}") for row in song_list(client)]
    assert [b"".join(each.streaming_content)[:4] for each in responses] == [b"ID3 ", b"RIFF"]
    assert not any(each.has_header("Content-Disposition") for each in responses)


def test_songs_of_other_studies_are_not_served(client):
    make_study(legacy_key="KEY")
    assert client.get(f"{BASE}/files/{make_song().pk}.wav").status_code == 404
    assert client.get("/legacy/wrong/lyrics.csv").status_code == 404


def test_the_base_url_names_the_songs_that_the_app_could_not_play(client):
    make_study(songs=[Song.objects.create(song_title="Silent")], legacy_key="KEY")
    assert reverse("legacy", args=["KEY"]) == BASE
    assert song_list(client) == []
    assert "Silent" in client.get(BASE).text


def test_a_file_is_served_only_under_its_listed_suffix(client):
    song = make_study(legacy_key="KEY").songs.first()
    assert client.get(f"{BASE}/files/{song.pk}.mp3").status_code == 404
