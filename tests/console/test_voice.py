import numpy as np
import pytest
from django.core.files.base import ContentFile
from django.core.files.uploadedfile import SimpleUploadedFile

from collection.formats.midi_writer import to_midi
from collection.formats.notes import Notes
from collection.models import Study, Task, VoiceTake
from collection.models.design import default_consent, default_voice_consent
from retrieval.models import Score
from tests.console.pages import settings_as_a_browser_sends, url
from tests.factories import make_participant, make_study, make_task, random_notes

SOUND = b"RIFF and so on"


def sung(study, notes=None, rank=1, **fields):
    task = make_task(make_participant(study), study.songs.first(), tap_data=[])
    Task.objects.filter(pk=task.pk).update(sung=True, with_music=None)
    Score.objects.create(task=task, candidates=3, rank=rank)
    return VoiceTake.objects.create(
        task=task,
        file=ContentFile(SOUND, "take.wav"),
        content_type="audio/wav",
        sample_rate=44100,
        seconds=5,
        packed_transcription=None if notes is None else notes.to_bytes(),
        **{"method": "hummed", "articulation": "legato"} | fields,
    )


def test_a_transcription_is_drawn_in_the_ground_truths_key(console, study):
    truth = study.songs.first().ground_truth().notes
    take = sung(study, Notes(truth.onsets, truth.durations, truth.pitches - 7))
    response = console.get(url("take", study, take))
    roll = response.context["roll"]
    line = [pitch for pitch in roll["track"]["pitch"] if pitch]
    assert (min(line), max(line)) == pytest.approx((min(truth.pitches), max(truth.pitches)), abs=1)
    assert "Hummed" in response.text
    assert "skipped" not in response.text


@pytest.mark.parametrize(
    ("notes", "text"),
    [
        (None, "not made yet"),
        (Notes.of([], [], []), "No notes were found"),
        (Notes.of([0], [0.1], [60]), "transcription alone"),
    ],
)
def test_a_take_with_little_or_no_transcription_says_so(console, study, notes, text):
    assert text in console.get(url("take", study, sung(study, notes))).text


def test_the_original_plays_only_within_its_study(console, analyst_console, study, owner):
    take = sung(study)
    response = analyst_console.get(url("recording", study, take))
    assert b"".join(response.streaming_content) == SOUND
    assert console.get(url("recording", make_study("other", owner=owner), take)).status_code == 404


def test_an_owner_replaces_a_transcription(console, study):
    take, notes = sung(study), random_notes(5)
    console.post(
        url("transcription", study, take), {"notes": SimpleUploadedFile("a.MID", to_midi(notes))}
    )
    take.refresh_from_db()
    assert take.transcription_replaced
    np.testing.assert_array_equal(take.transcription.pitches, notes.pitches)


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.mid", b"not midi", "a.mid: "),
        ("a.onset", b"0 500 1000", "no pitches"),
        ("a.mid", to_midi(Notes.of([0, 900], [1, 1], [60, 62])), "120 seconds"),
    ],
)
def test_an_unfit_transcription_changes_nothing(console, study, name, data, cause):
    take = sung(study)
    sent = {"notes": SimpleUploadedFile(name, data)}
    assert cause in console.post(url("transcription", study, take), sent, follow=True).text
    assert not VoiceTake.objects.get().transcription_replaced


def test_sung_takes_count_as_takes_but_stay_out_of_the_tap_tables(console, study):
    sung(study)
    sung(study, rank=2, method="whistled")
    context = console.get(url("analysis", study)).context
    assert [(row[0], row[1], row[-1]) for row in context["tables"]["voice"].rows[:3]] == [
        ("Hummed", "100.0", "1"),
        ("Whistled", "0.0", "1"),
        ("Legato", "50.0", "2"),
    ]
    assert {row[-1] for row in context["tables"]["matchers"].rows} == {"0"}
    assert context["results"].skipped == 0
    assert console.get(url("study", study)).context["progress"].takes["made"] == 2
    assert len(console.get(url("takes", study)).context["rows"]) == 2


def test_a_voice_study_shows_its_own_consent_and_gives_it_up_if_unedited(console):
    console.post(url("home"), {"title": "Hum", "mode": "voice"})
    study = Study.objects.get()
    form = console.get(url("settings", study)).context["form"]
    assert form["consent_text"].value() == default_voice_consent()
    console.post(url("settings", study), settings_as_a_browser_sends(study, mode="taps"))
    assert Study.objects.get().as_presented("consent_text") == default_consent()
