"""Small makers of rows and requests."""

import uuid

import numpy as np
from django.contrib.auth.models import User
from rest_framework.authtoken.models import Token
from rest_framework.test import APIClient

from collection.formats.notes import Notes
from collection.formats.onset import format_taps
from collection.models import Enrolment, Melody, Participant, Song, Study
from collection.tasks.storing import build_task, store_task


def random_notes(seed, count=24):
    random = np.random.default_rng(seed)
    lengths = random.choice([0.25, 0.25, 0.5, 0.5, 0.75, 1.0], count)
    pitches = 65 + np.cumsum(random.integers(-3, 4, count))
    return Notes(np.cumsum(lengths) - lengths[0], np.roll(lengths, -1) * 0.9, pitches)


def write_taps(path, *lists, **more):
    """An .onset file and its side files."""
    for suffix, text in format_taps(*lists, **more).items():
        path.with_suffix(suffix).write_text(text)


def make_song(title=None, notes=None, **fields):
    """A published song with a random tune of its own."""
    song = Song.objects.create(
        song_title=title or f"Song {Song.objects.count() + 1}", **{"published": True} | fields
    )
    notes = random_notes(list(song.song_title.encode())) if notes is None else notes
    Melody.objects.create(song=song, packed_notes=notes.to_bytes())
    return song


def make_account(name="owner", **fields):
    return User.objects.create_user(name, password="a long test password", **fields)


def make_study(slug="pilot", songs=None, owner=None, **fields):
    study = Study.objects.create(slug=slug, **{"title": slug.title(), "status": "open"} | fields)
    study.songs.set([make_song() for _ in range(3)] if songs is None else songs)
    if owner:
        study.owners.add(owner)
    return study


def make_participant(study, **fields):
    return Participant.objects.create(study=study, **fields)


def task_body(song, **fields):
    """A faithful take of the song, a little slow, with heights that follow its pitches."""
    notes = song.ground_truth().notes
    body = {"upload_id": str(uuid.uuid4()), "song_title": song.song_title, "with_music": 0}
    if "tap_data" not in fields:
        body["tap_data"] = (notes.onsets * 1.1).round(4).tolist()
        body["tap_y_data"] = (200 + 8.0 * (notes.pitches - notes.pitches.mean())).tolist()
    return body | fields


def make_task(participant, song, **fields):
    return store_task(build_task(participant, task_body(song, **fields)))[0]


def participant_token(participant):
    enrolment = Enrolment(study=participant.study, participant=participant)
    token = enrolment.issue_token()
    enrolment.save()
    return token


def participant_client(participant):
    return APIClient(headers={"Authorization": f"Bearer {participant_token(participant)}"})


def account_client(account):
    token, _ = Token.objects.get_or_create(user=account)
    return APIClient(headers={"Authorization": f"Token {token.key}"})
