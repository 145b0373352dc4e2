import uuid

import pytest

from qbtserver.console.models import Survey
from tests.console.pages import url
from tests.factories import make_song


@pytest.fixture
def songs(owner):
    titles = ("Known", "Divisive", "Vague", "Unknown")
    return [make_song(title, lyrics=f"Line <{n}>", owner=owner) for n, title in enumerate(titles)]


@pytest.fixture
def survey(console, study, songs):
    console.post(url("survey-pick", study), {"every": "true"})
    return Survey.objects.get()


def reply(client, survey, songs, answers, key=None):
    fields = {str(song.pk): answer for song, answer in zip(songs, answers, strict=False)}
    return client.post(survey.get_absolute_url(), {"reply": key or uuid.uuid4(), **fields})


def test_the_public_page_shows_lyrics_without_titles(client, survey, songs):
    page = client.get(survey.get_absolute_url()).text
    assert set(survey.songs.all()) == set(songs)
    assert "Line &lt;0&gt;" in page
    assert "Divisive" not in page


def test_songs_rank_by_yes_minus_no_and_the_top_go_into_the_study(
    client, console, study, survey, songs
):
    for answers in ([1, 1, 0, -1], [1, -1, 0, -1], [0, "", 0, 1]):
        reply(client, survey, songs, answers)
    standings = console.get(url("survey", study)).context["standings"]
    assert [(str(each.song), *each[1:], each.score) for each in standings] == [
        ("Known", 2, 1, 0, 2),
        ("Divisive", 1, 0, 1, 0),
        ("Vague", 0, 3, 0, 0),
        ("Unknown", 1, 0, 2, -1),
    ]
    console.post(url("survey-top", study), {"count": 2})
    assert set(study.songs.exclude(lyrics="")) == set(songs[:2])


def test_a_reply_sent_twice_counts_once(client, survey, songs):
    key = uuid.uuid4()
    reply(client, survey, songs, [1], key)
    reply(client, survey, songs, [-1], key)
    assert list(survey.answers.values_list("knows", flat=True)) == [-1]
    assert survey.respondents() == 1


@pytest.mark.parametrize("answers", [[], [1, 7]])
def test_an_empty_or_impossible_reply_stores_nothing(client, survey, songs, answers):
    assert 'role="alert"' in reply(client, survey, songs, answers).text
    assert not survey.answers.exists()


def test_a_closed_survey_shows_no_lyrics_and_takes_no_answers(
    client, console, study, survey, songs
):
    console.post(url("change-survey", study))
    assert "Line" not in reply(client, survey, songs, [1]).text
    assert not survey.answers.exists()


def test_a_survey_refuses_more_songs_than_its_limit(console, study, songs, monkeypatch):
    monkeypatch.setattr(Survey, "MAX_SONGS", 3)
    assert "at most 3" in console.post(url("survey-pick", study), {"every": "true"}).text
    assert not Survey.objects.get().songs.exists()
