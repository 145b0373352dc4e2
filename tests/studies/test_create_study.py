import pytest
from django.core.management import CommandError, call_command

from collection.models import Study
from tests.factories import make_song, make_study

pytestmark = pytest.mark.django_db


def test_it_opens_the_papers_protocol_on_every_song_and_prints_the_link(capsys):
    songs = {make_song(), make_song()}
    call_command("create_study", "pilot", "--lab", "AB")
    study = Study.objects.get()
    assert capsys.readouterr().out.splitlines()[-1] == "http://localhost:8000/s/pilot/"
    assert set(study.songs.all()) == songs
    assert (study.status, study.practice_trials, study.legacy_key) == ("open", 3, None)


def test_the_2013_clients_base_url_comes_last_and_is_plain_http(capsys):
    make_song()
    call_command("create_study", "pilot", "--legacy-client", "--address", "https://example.org/")
    last = capsys.readouterr().out.splitlines()[-1]
    assert last == f"http://example.org/legacy/{Study.objects.get().legacy_key}"


@pytest.mark.parametrize(
    ("slug", "cause"), [("pilot", "already exists"), ("a b", "valid"), ("empty", "no songs")]
)
def test_it_names_what_is_wrong(slug, cause):
    make_study(songs=[])
    with pytest.raises(CommandError, match=cause):
        call_command("create_study", slug)
    assert Study.objects.count() == 1
