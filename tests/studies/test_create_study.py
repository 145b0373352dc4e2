import pytest
from django.core.management import CommandError, call_command

from collection.legacy.placeholders import song_for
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


def test_a_title_that_someone_typed_in_another_study_is_not_among_its_songs():
    song = make_song()
    song_for(make_study(songs=[]), "Our song, from the wedding")
    call_command("create_study", "second")
    assert Study.objects.get(slug="second").songs.get() == song


@pytest.mark.parametrize("address", ["example.org", "http://", "https://example.org/qbt"])
def test_an_address_that_would_give_a_broken_link_is_refused(address):
    make_song()
    with pytest.raises(CommandError, match="--address"):
        call_command("create_study", "pilot", "--address", address)
    assert not Study.objects.exists()
