import io
import os
import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from collection.formats.midi_writer import to_midi
from collection.models import Song
from tests.console.pages import url
from tests.factories import make_study, random_notes

SONG_LIST = "Title;Lyrics;Ground truth\nCafé;Une chanson;a.mid\nLost;No file;gone.mid\n"


@pytest.fixture(autouse=True)
def incoming(settings, tmp_path):
    settings.DATA_DIR = tmp_path
    return tmp_path / "incoming"


def loose_files():
    return {"list.csv": SONG_LIST.encode("cp1252"), "a.mid": to_midi(random_notes(1))}


def zipped_files():
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, data in loose_files().items():
            archive.writestr(f"songs/{name}", data)
    return {"songs.zip": file.getvalue()}


def upload(console, files, **query):
    sent = [SimpleUploadedFile(name, data) for name, data in files.items()]
    return console.post(url("upload", **query), {"song_files": sent}, follow=True)


def confirm(console, preview, **fields):
    return console.post(preview.redirect_chain[-1][0], fields, follow=True)


@pytest.mark.parametrize("files", [loose_files, zipped_files])
def test_a_preview_names_the_bad_row_and_stores_nothing(console, files):
    preview = upload(console, files())
    assert "list.csv, row 3" in preview.text
    assert "Café" in preview.text
    assert not Song.objects.exists()


def test_confirming_stores_private_songs_in_the_study_once(console, owner, incoming):
    study = make_study(songs=[], owner=owner)
    for _ in range(2):
        done = confirm(console, upload(console, zipped_files(), study=study.slug))
    song = Song.objects.get()
    assert (str(song), song.owner, song.published) == ("Café", owner, False)
    assert list(study.songs.all()) == [song]
    assert "1 already here" in done.text
    assert not list(incoming.iterdir())


def test_a_discarded_upload_cannot_be_confirmed(console):
    preview = upload(console, loose_files())
    confirm(console, preview, cancel="")
    assert "discarded" in confirm(console, preview).text
    assert not Song.objects.exists()


def test_nobody_else_can_confirm_an_upload(console, admin_console):
    confirm(admin_console, upload(console, loose_files()))
    assert not Song.objects.exists()


def test_an_abandoned_upload_is_cleared_by_a_later_one(console, incoming):
    upload(console, loose_files())
    [abandoned] = incoming.iterdir()
    os.utime(abandoned, (0, 0))
    upload(console, loose_files())
    assert not abandoned.exists()


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({}, "This field is required"),
        ({"notes.pdf": b"%PDF"}, "There are no songs here"),
        ({"songs.zip": b"not a zip"}, "zip"),
        ({"empty.mid": b""}, "empty.mid"),
        ({"歌" * 90 + ".mid": b"x"}, "too long"),
    ],
)
def test_unusable_files_get_a_message(console, files, cause):
    response = upload(console, files)
    assert response.status_code == 200
    assert cause in response.text.partition("<main")[2].partition("What to bring")[0]


def test_an_analyst_cannot_upload_into_the_study(analyst_console, study):
    assert upload(analyst_console, loose_files(), study=study.slug).status_code == 404
