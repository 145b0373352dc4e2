import pytest
import segno

from collection.demo import load_demo
from collection.formats.notes import Notes
from collection.models import Participant, Song, Study
from tests.console.pages import settings_as_a_browser_sends, url
from tests.factories import make_participant, make_song, make_study, make_task, random_notes


@pytest.mark.parametrize(
    ("title", "slug"), [("My Study!", "my-study"), ("Pilot", "pilot-2"), ("旋律", "study")]
)
def test_a_title_is_enough_to_make_a_draft(console, study, owner, title, slug):
    response = console.post(url("home"), {"title": title, "mode": "taps"}, follow=True)
    made = Study.objects.get(slug=slug)
    assert (made.status, list(made.owners.all())) == ("draft", [owner])
    assert "Add songs" in response.text


def test_a_study_opens_only_with_a_song_then_pauses_and_closes(console, owner):
    study = make_study(songs=[], owner=owner, status="draft")

    def status_after(wanted):
        console.post(url("status", study), {"status": wanted})
        return Study.objects.get().status

    assert status_after("open") == "draft"
    study.songs.add(make_song())
    wanted = ["open", "paused", "closed", "draft"]
    assert [status_after(each) for each in wanted] == ["open", "paused", "closed", "closed"]


def test_saving_untouched_settings_leaves_the_wording_as_it_was(console, study):
    assert (
        console.post(url("settings", study), settings_as_a_browser_sends(study)).status_code == 302
    )
    assert Study.objects.get().consent_text == study.consent_text


def test_a_mistake_in_a_folded_section_unfolds_it_and_saves_nothing(console, study):
    sent = settings_as_a_browser_sends(study, recruiter="prolific", slug="not a slug")
    form = console.post(url("settings", study), sent).context["form"]
    wrong = [section.heading for section in form.sections() if section.has_errors]
    assert wrong == ["Recruiting", "More"]
    assert Study.objects.get().recruiter == "link"


def test_the_link_holds_the_recruiters_placeholders_unescaped(console, study):
    sent = settings_as_a_browser_sends(study, recruiter="prolific", exit_completed="C0DE")
    response = console.post(url("settings", study), sent, follow=True)
    assert "http://testserver/s/pilot/?PROLIFIC_PID={{%PROLIFIC_PID%}}" in response.text


def test_only_owners_see_the_2013_apps_address(console, analyst_console, study):
    console.post(url("settings", study), settings_as_a_browser_sends(study, legacy_client=True))
    key = Study.objects.get().legacy_key
    assert f"http://testserver/legacy/{key}" in console.get(url("study", study)).text
    assert key not in analyst_console.get(url("study", study)).text


@pytest.mark.parametrize(
    ("listening_on", "origin"), [("0.0.0.0", "192.0.2.7:8000"), ("127.0.0.1", "localhost:8000")]
)
def test_the_link_and_its_code_use_an_address_that_a_phone_can_reach(
    console, study, monkeypatch, tmp_path, listening_on, origin
):
    monkeypatch.setattr("qbtserver.console.addresses.local_addresses", lambda: ["192.0.2.7"])
    local = {"HTTP_HOST": "localhost:8000", "SERVER_NAME": listening_on, "SERVER_PORT": "8000"}
    link = f"http://{origin}/s/pilot/"
    segno.make_qr(link).save(tmp_path / "qr.png", scale=24)
    assert console.get(url("study", study), **local).context["link"] == link
    assert console.get(url("qr", study), **local).content == (tmp_path / "qr.png").read_bytes()


def test_songs_that_share_a_rhythm_are_warned_of(console, study):
    assert "easily confused" not in console.get(url("study", study)).text
    notes = random_notes(1)
    other_tune = Notes(notes.onsets * 1.2, notes.durations, notes.pitches[::-1])
    twins = [make_song("Birthday", notes), make_song("Banner", other_tune)]
    study.songs.add(*twins)
    response = console.get(url("study", study))
    assert [set(pair) for pair in response.context["warnings"].confusable] == [set(twins)]
    assert "easily confused" in response.text


def test_of_the_demo_songs_the_papers_pair_is_warned_of(console, study):
    load_demo()
    study.songs.set(Song.objects.exclude(lyrics=""))
    pairs = console.get(url("study-songs", study)).context["warnings"].confusable
    assert {"Happy Birthday", "The Star-Spangled Banner"} in [set(map(str, pair)) for pair in pairs]


def test_songs_are_added_by_tick_or_by_search_and_removed(console, study):
    ticked, *_ = (make_song(title) for title in ("Waltz", "Polka 1", "Polka 2", "March"))
    console.post(url("pick", study), {"songs": [ticked.pk]})
    console.post(url("pick", study, q="polka"), {"every": "true"})
    console.post(
        url("remove-songs", study),
        {"songs": [song.pk for song in study.songs.filter(song_title__startswith="Song")]},
    )
    assert sorted(map(str, study.songs.all())) == ["Polka 1", "Polka 2", "Waltz"]


def test_an_open_study_keeps_at_least_one_song(console, study):
    console.post(url("remove-songs", study), {"songs": [song.pk for song in study.songs.all()]})
    assert study.songs.count() == 3


def test_a_study_can_be_deleted_until_someone_real_takes_part(console, study, owner):
    make_task(make_participant(study, preview=True), study.songs.first())
    used = make_study("used", owner=owner)
    make_participant(used)
    for each in (study, used):
        console.post(url("delete-study", each))
    assert list(Study.objects.all()) == [used]
    assert Participant.objects.get().study == used
