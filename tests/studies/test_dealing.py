import random
from collections import Counter
from datetime import timedelta

import pytest
from django.db.models import F

from collection.models import Melody, Song, Trial
from collection.studies import coverage
from collection.studies.links import preview_link
from tests.factories import make_song, make_study, random_notes
from tests.studies.device import Device

pytestmark = pytest.mark.django_db

BRIEF = {"conditions": "long_term", "practice_trials": 0}


def titles(trials):
    return [trial["song"]["title"] for trial in trials]


def test_coverage_stays_equal_as_people_drop_out():
    study = make_study(songs=[make_song() for _ in range(9)], songs_per_participant=4, **BRIEF)
    chance = random.Random(1)
    done = Counter()
    for _ in range(16):
        device = Device(study)
        device.reach_songs()
        done.update(device.do_trials(chance.choice([0, 1, 2, 4])))
        Trial.objects.update(counts_until=F("counts_until") - timedelta(hours=1))
    assert len(done) == 9
    assert max(done.values()) - min(done.values()) <= 1


def test_a_kept_count_still_deals_evenly(monkeypatch):
    monkeypatch.setattr(coverage, "UNCOUNTED_SHARE", 1)
    monkeypatch.setattr(coverage, "_kept", {})
    study = make_study(songs=[make_song() for _ in range(6)], songs_per_participant=2, **BRIEF)
    dealt = Counter(title for _ in range(12) for title in titles(Device(study).reach_songs()))
    assert list(dealt.values()) == [4] * 6


def test_people_who_are_in_the_study_at_once_get_different_songs_and_previews_take_none():
    study = make_study(songs=[make_song() for _ in range(6)], songs_per_participant=2, **BRIEF)
    dealt = []
    for _ in range(3):
        preview = Device(study, ticket=preview_link(study).partition("=")[2])
        preview.reach_songs()
        preview.do_trials()
        dealt += titles(Device(study).reach_songs())
    assert len(set(dealt)) == 6


def test_each_person_has_an_order_of_their_own_that_never_changes():
    study = make_study(songs=[make_song() for _ in range(12)], **BRIEF)
    orders = []
    for device in (Device(study), Device(study)):
        promised = titles(device.reach_songs())
        orders.append(device.do_trials())
        assert orders[-1][: len(promised)] == promised
    assert (
        sorted(orders[0])
        == sorted(orders[1])
        == sorted(song.song_title for song in study.songs.all())
    )
    assert orders[0] != orders[1]


def test_editing_a_song_alters_neither_what_was_shown_nor_what_is_heard():
    song = make_song("Old", lyrics="old words")
    study = make_study(songs=[song])
    device = Device(study)
    [trial] = device.reach_songs()
    heard = device.client.get(trial["sound"]).getvalue()

    Song.objects.update(song_title="New", lyrics="new words")
    Melody.objects.all().delete()
    Melody.objects.create(song=song, packed_notes=random_notes(1).to_bytes())

    assert device.state()["parts"] == [trial]
    assert device.client.get(trial["sound"]).getvalue() == heard
    assert Device(study).reach_songs()[0]["song"]["lyrics"] == "new words"


def test_a_song_with_no_sound_is_asked_from_memory_only():
    silent = Song.objects.create(song_title="Silent")
    [trial] = Device(make_study(songs=[silent])).reach_songs()
    assert (trial["steps"], trial["sound"]) == (["cue", "recall", "familiarity"], None)

    study = make_study("heard", songs=[silent, make_song("Loud")], conditions="short_term")
    assert titles(Device(study).reach_songs()) == ["Loud"]


def test_practice_leaves_out_a_tune_that_is_among_the_songs():
    device = Device(make_study(songs=[make_song("01_mary_had_a_little_lamb")]))
    practice = [part for part in device.state()["parts"] if part["stage"] == "practice"]
    assert titles(practice) == ["Row, Row, Row Your Boat", "Hot Cross Buns"]
    assert device.client.get("/api/v1/session/practice/3").status_code == 404
