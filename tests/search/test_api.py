import json
from contextlib import ExitStack

import numpy as np
import pytest
from rest_framework.test import APIClient

from collection.formats.notes import Notes
from retrieval import index
from retrieval.search import api
from retrieval.search.slots import MAX_SEARCHES
from tests.factories import make_song, random_notes

pytestmark = pytest.mark.django_db

TUNE = random_notes(1, 40)
TAPS = {"onsets": (1000 + TUNE.onsets[:24] * 1.1).tolist()}
FRAMES = np.arange(0, TUNE.onsets[20], 0.032)
SUNG = TUNE.pitches[TUNE.onsets.searchsorted(FRAMES, side="right") - 1] - 7.3


@pytest.fixture
def song():
    for _ in range(8):
        make_song()
    return make_song("Wanted", TUNE, artist="Anon", lyrics="Secret words")


def post(body):
    return APIClient().post("/api/v1/search", json.dumps(body), content_type="application/json")


def titles(response):
    return [result["song_title"] for result in response.json()["results"]]


@pytest.mark.parametrize(
    "body",
    [
        TAPS,
        TAPS | {"y": TUNE.pitches[:24].tolist(), "releases": [None] * 24},
        TAPS | {"y": [None] * 24, "matcher": "contour-rhythm-opening"},
        {"pitch": SUNG.tolist(), "hop": 0.032},
        {"notes": (TUNE.pitches[:16] + 3).tolist()},
    ],
)
def test_each_kind_of_query_finds_the_song(song, body):
    best = post(body).json()["results"][0]

    assert (best["song_title"], best["artist"], best["start_s"]) == ("Wanted", "Anon", 0)


def test_an_answer_is_ordered_limited_and_free_of_lyrics(song):
    response = post(TAPS | {"limit": 3})

    chances = [result["probability"] for result in response.json()["results"]]
    assert response.json()["confident"]
    assert len(chances) == 3
    assert chances == sorted(chances, reverse=True)
    assert b"Secret" not in response.content


def test_a_result_carries_the_passage_that_matched(song):
    best = post({"notes": TUNE.pitches[12:28].tolist()}).json()["results"][0]

    assert best["start_s"] == TUNE.onsets[12]
    assert best["passage"] == {
        "onsets": (TUNE.onsets[12:28] - TUNE.onsets[12]).tolist(),
        "durations": pytest.approx(TUNE.durations[12:28]),
        "pitches": TUNE.pitches[12:28].tolist(),
    }


def test_a_bare_rhythms_passage_has_no_pitches():
    make_song("Rhythm", Notes(TUNE.onsets[:24]))

    passage = post(TAPS).json()["results"][0]["passage"]

    assert passage["onsets"] == TUNE.onsets[:24].tolist()
    assert passage["pitches"] is None


def test_a_private_song_is_never_found():
    make_song("Private", TUNE, published=False)
    make_song("Public")

    assert titles(post(TAPS)) == ["Public"]


def test_an_unpublished_song_is_hidden_while_the_index_still_holds_it(song, monkeypatch):
    assert titles(post(TAPS))[0] == "Wanted"
    monkeypatch.setattr(index, "QUICK_BUILD_MELODIES", 0)
    song.published = False
    song.save()

    response = post(TAPS)

    assert "Wanted" not in titles(response)
    assert not response.json()["confident"]


@pytest.mark.parametrize(
    "body", [{"onsets": []}, {"onsets": [3, 3]}, {"notes": [60]}, {"pitch": [0, 0], "hop": 0.01}]
)
def test_a_query_with_nothing_to_match_has_no_results(song, body):
    answer = post(body).json()

    assert (answer["confident"], answer["results"]) == (False, [])


def test_an_empty_catalogue_has_no_results():
    assert titles(post(TAPS)) == []


@pytest.mark.parametrize(
    ("body", "field", "cause"),
    [
        ({}, "onsets", "pitch or notes"),
        ({"onsets": "0 1 2"}, "onsets", "list"),
        ({"onsets": [0, float("nan")]}, "onsets", "finite"),
        ({"onsets": [0, None]}, "onsets", "null"),
        ({"onsets": [0, 2, 1]}, "onsets", "backwards"),
        ({"onsets": [0, 410, 550, 1100]}, "onsets", "milliseconds"),
        ({"onsets": list(range(2001))}, "onsets", "limit"),
        (TAPS | {"y": [1, 2]}, "y", "onsets has 24"),
        (TAPS | {"notes": [60, 62]}, "notes", "not both"),
        (TAPS | {"limit": 101}, "limit", "100"),
        (TAPS | {"matcher": "psychic"}, "matcher", "not a valid choice"),
        (TAPS | {"matcher": "notes"}, "matcher", "takes a notes query"),
        ({"pitch": [60, 61]}, "hop", "seconds"),
        ({"pitch": [60, 61], "hop": float("nan")}, "hop", ""),
        ({"pitch": [220, 440], "hop": 0.032}, "pitch", "hertz"),
        ({"pitch": [{}], "hop": 0.032}, "pitch", "numbers"),
        ({"pitch": [60] * 2000, "hop": 0.032}, "pitch", "60 seconds"),
        ({"notes": [60, 440]}, "notes", "MIDI"),
    ],
)
def test_bad_input_names_the_field_and_the_cause(body, field, cause):
    response = post(body)

    [error] = response.json()["errors"]
    assert (response.status_code, error["field"]) == (400, field)
    assert cause in error["message"]


def test_a_huge_request_is_refused():
    assert post({"pitch": [60.25] * 200_000, "hop": 0.001}).status_code == 413


def test_searches_past_the_cap_are_told_to_retry(song):
    with ExitStack() as running:
        for _ in range(MAX_SEARCHES):
            running.enter_context(api.slots.take())
        refused = post(TAPS)

    assert (refused.status_code, refused["Retry-After"]) == (503, "1")
    assert post(TAPS).status_code == 200
