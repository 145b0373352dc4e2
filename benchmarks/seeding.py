"""Simulated studies of any size, for benchmarks.

    QBT_DATA_DIR=/tmp/large python -m benchmarks.seeding 50000

The tapped study has the shape of the paper's data: 51 songs, about 66 tasks a person, one in seven
skipped and 33 taps in a typical take. Takes repeat from a small pool, and ranks are drawn, not
computed. Beside it is a voice study of a fiftieth the size, whose recordings are random bytes.
"""

from __future__ import annotations

import argparse
import os
from collections.abc import Iterator
from itertools import count, islice
from typing import TYPE_CHECKING, Any

import django
import numpy as np

if TYPE_CHECKING:
    from collection.models import Participant, Song, Study

TAPPED, SUNG = "simulated", "sung"
SONGS = 51
SONGS_PER_PERSON = 33
TAKES_PER_SONG = 14
SKIPS_PER_SONG = 2
TASKS_PER_RECORDING = 50
RECORDING_BYTES = 80_000  # Ten seconds at 64 kbit/s.
BATCH = 5000
DEVICE = {
    "upload_id": "pooled",
    "version_number": "simulated",
    "experimenter_id": "Simulation",
    "device_type": "phone",
    "cue": "lyrics",
    "pad_width": 360,
    "pad_height": 400,
    "pointer_type": "touch",
    "clock_step_ms": 0.1,
}

Row = dict[str, Any]


def seed_studies(tasks: int) -> Study:
    """Add both studies, and return the tapped one. Every take has a current score."""
    from django.db import transaction

    random = np.random.default_rng(0)
    with transaction.atomic():
        tapped = _study(TAPPED, tasks, random)
        sung = _study(SUNG, 1 + tasks // TASKS_PER_RECORDING, random)
        _make_sung(sung, random)
        for study in (tapped, sung):
            _add_sessions(study)
            _score(study, random)
    return tapped


def _study(slug: str, tasks: int, random: np.random.Generator) -> Study:
    from collection.models import Study

    study = Study.objects.create(slug=slug, title=f"{slug.title()} study", status="open")
    songs = [_song(f"{slug.title()} song {n + 1}", random) for n in range(SONGS)]
    study.songs.set(songs)
    _insert("tasks", islice(_tasks(study, songs, random), tasks))
    return study


def _song(title: str, random: np.random.Generator) -> Song:
    from collection.formats.notes import Notes
    from collection.models import Melody, Song

    size = random.integers(20, 47)
    lengths = random.choice([0.25, 0.25, 0.5, 0.5, 0.75, 1.0], size)
    pitches = 65 + np.cumsum(random.integers(-3, 4, size))
    notes = Notes.of(np.cumsum(lengths) - lengths, lengths * 0.9, pitches)
    song = Song.objects.create(
        song_title=title, artist="Simulated", year=2000, song_section="C", lyrics="La " * size
    )
    Melody.objects.create(song=song, packed_notes=notes.to_bytes())
    return song


def _participant(study: Study, random: np.random.Generator) -> Participant:
    return study.participants.create(
        age=int(random.integers(18, 70)),
        gender=random.choice(["Female", "Male"]),
        listening_habits=round(random.uniform(0, 5), 1),
        instrument_training=round(random.uniform(0, 5), 1),
        theory_training=round(random.uniform(0, 5), 1),
        handedness=random.choice([-1, 0, 1], p=[0.08, 0.03, 0.89]),
        tone_deaf=0,
        arrhythmic=0,
        native_language=random.choice(["English", "Korean", "Spanish"]),
        specific_training="3 years of piano",
        may_publish=random.random() < 0.8,
    )


def _take(study: Study, song: Song, random: np.random.Generator, *, skipped: bool) -> Row:
    """A take, checked and made ready for the database once, as many rows will share it."""
    from django.db import connection

    from collection.models import Participant, Task
    from collection.tasks.storing import build_task

    notes = song.melodies.get().notes
    assert notes.pitches is not None
    size = 0 if skipped else len(notes)
    presses = np.sort(notes.onsets[:size] * random.uniform(0.8, 1.2) + random.normal(1, 0.03, size))
    x = random.normal(180, 12, size)
    y = 200 + 8 * (notes.pitches - notes.pitches.mean())[:size] + random.normal(0, 12, size)
    times = [presses.round(4), (presses + random.uniform(0.05, 0.15, size)).round(4)]
    places = [values.round(1) for values in (x, y, x + 1, y - 1)]
    lists = dict(zip(Task.TAP_LISTS, (each.tolist() for each in times + places), strict=True))
    task = build_task(Participant(study=study), DEVICE | lists | {"song_title": song.song_title})
    return {
        str(field.column): field.get_db_prep_save(field.pre_save(task, True), connection)
        for field in Task._meta.fields
        if not field.primary_key
    }


def _tasks(study: Study, songs: list[Song], random: np.random.Generator) -> Iterator[Row]:
    pool = [
        [_take(study, song, random, skipped=n < SKIPS_PER_SONG) for n in range(TAKES_PER_SONG)]
        for song in songs
    ]
    for person in count(1):
        participant = _participant(study, random)
        for order, song in enumerate(random.permutation(SONGS)[:SONGS_PER_PERSON].tolist(), 1):
            for with_music in (0, 1):
                yield pool[song][random.integers(TAKES_PER_SONG)] | {
                    "upload_id": f"{study.slug}-{person}-{order}-{with_music}",
                    "user_id": participant.user_id,
                    "session_id": f"{study.slug}-session-{person}",
                    "task_order": order,
                    "with_music": with_music,
                    "song_familiarity": None if with_music else round(random.uniform(0, 5), 1),
                    "audio_helpful": int(random.integers(1, 7)) if with_music else 0,
                }


def _make_sung(study: Study, random: np.random.Generator) -> None:
    """Put a recording in place of each task's taps. They all share one file."""
    from django.core.files.base import ContentFile
    from django.core.files.storage import default_storage

    from collection.models import Task, VoiceTake

    study.mode = study.Mode.VOICE
    study.save()
    study.tasks.update(sung=True, tap_count=0, with_music=None, **dict.fromkeys(Task.TAP_LISTS, ""))
    name = default_storage.save("voices/take.webm", ContentFile(random.bytes(RECORDING_BYTES)))
    alike = {"content_type": "audio/webm", "sample_rate": 48_000, "seconds": 10, "method": "hummed"}
    VoiceTake.objects.bulk_create(
        VoiceTake(task_id=task, file=name, packed_transcription=notes, **alike)
        for task, notes in study.tasks.values_list("pk", "song__melodies__packed_notes")
    )


def _add_sessions(study: Study) -> None:
    """An enrolment for each person, and a trial for each of their songs."""
    from collection.models import Enrolment, Stimulus

    Enrolment.objects.bulk_create(
        Enrolment(study=study, participant=person, token_hash=person.user_id)
        for person in study.participants.all()
    )
    stimuli = {
        song.pk: Stimulus.objects.create(
            song=song, digest=str(song), title=str(song), lyrics=song.lyrics
        ).pk
        for song in study.songs.all()
    }
    given = study.tasks.values_list("user__pk", "task_order", "song__pk").distinct()
    alike = {"study_id": study.pk, "steps": "[]", "first_step": 0, "plays": 1}
    trials = (
        {"participant_id": person, "position": order, "song_id": song, "stimulus_id": stimuli[song]}
        for person, order, song in given
    )
    _insert("trials", (trial | alike for trial in trials))


def _score(study: Study, random: np.random.Generator) -> None:
    from qbtserver.console.progress import PERFORMED
    from retrieval.scoring import Candidates, matcher_version

    shared = {
        "matcher_version": matcher_version(),
        "truth_version": Candidates(study.songs.all()).truth_version,
        "candidates": SONGS,
        "ties": 0,
    }
    columns = ("task_id", "rank", "rhythm_rank", "melody_rank", "both_rank")
    ids = list(study.tasks.filter(PERFORMED).values_list("pk", flat=True))
    ranks = random.geometric([0.8, 0.4, 0.25, 0.42], (len(ids), 4)).clip(max=SONGS)
    rows = np.column_stack([ids, ranks]).tolist()
    _insert("scores", (shared | dict(zip(columns, row, strict=True)) for row in rows))


def _insert(table: str, rows: Iterator[Row]) -> None:
    from collection.bulk import batches, insert_rows

    # Making rows takes queries of its own, which cannot run in the middle of an insert.
    for batch in batches(rows, BATCH):
        insert_rows(table, batch[0], [list(row.values()) for row in batch])


def main() -> None:
    parser = argparse.ArgumentParser(description="Fill an empty QBT_DATA_DIR.")
    parser.add_argument("tasks", type=int)
    options = parser.parse_args()
    os.environ["DJANGO_SETTINGS_MODULE"] = "qbtserver.settings"
    django.setup()
    from collection.database import prepare_database

    prepare_database()
    seed_studies(options.tasks)


if __name__ == "__main__":
    main()
