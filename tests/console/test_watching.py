import io
import wave

import pytest

from collection.models import Enrolment, Participant, Recruit, RefusedUpload, Task
from retrieval.scorer import Scorer
from tests.console.pages import url
from tests.factories import make_participant, make_task, participant_token


def enrol(study, recruiter_id, **progress):
    person = make_participant(study)
    participant_token(person)
    Enrolment.objects.filter(participant=person).update(**progress)
    digest = Recruit.digest_of(study, recruiter_id)
    Recruit.objects.create(
        enrolment=Enrolment.objects.get(participant=person),
        recruiter_id=recruiter_id,
        digest=digest,
    )
    return person


def test_participants_are_counted_by_outcome_and_step(console, study):
    enrol(study, "a", outcome="completed")
    enrol(study, "b", stage="songs", step="listen")
    enrol(study, "c", stage="songs", step="listen")
    enrol(study, "d", stage="welcome", step="questionnaire")
    make_participant(study, preview=True)
    response = console.get(url("participants", study))
    progress = response.context["progress"]
    assert [each.number for each in progress.outcomes] == [3, 1, 0, 0]
    assert [(each.label, each.number) for each in progress.steps] == [
        ("Welcome: Questionnaire", 1),
        ("Songs: Listening", 2),
    ]
    assert len(response.context["rows"]) == 4
    assert len(console.get(url("participants", study, show="completed")).context["rows"]) == 1


def test_only_owners_see_or_search_recruiter_ids(console, analyst_console, study):
    person = enrol(study, "5f3a9prolific")
    enrol(study, "someone else")
    search = url("participants", study, q=" 5F3A9Prolific ")
    assert list(console.get(search).context["rows"]) == [person]
    assert not analyst_console.get(search).context["rows"]
    for page in (url("participant", study, person), url("payments", study)):
        assert "5f3a9prolific" in console.get(page).text
        assert "5f3a9prolific" not in analyst_console.get(page).text


def test_erasing_removes_the_person_and_logs_nothing_about_them(console, study):
    person = enrol(study, "5f3a9prolific")
    make_task(person, study.songs.first())
    console.post(url("erase", study, person))
    assert not Participant.objects.exists()
    assert not Task.objects.exists()
    entry = study.audit_entries.get()
    assert (entry.account_name, entry.detail) == ("owner", "a participant, with 1 task")
    assert "Withdrawn</span>" in console.get(url("payments", study, q="5f3a9prolific")).text


def test_excluding_is_reversible_for_a_take_and_for_a_person(console, study):
    person = make_participant(study)
    task, _ = (make_task(person, song) for song in study.songs.all()[:2])

    def takes_after(action, **fields):
        console.post(action, fields)
        return console.get(url("study", study)).context["progress"].takes["made"]

    assert takes_after(url("exclude", study, task)) == 1
    assert takes_after(url("exclude", study, task), restore="") == 2
    assert takes_after(url("exclude-participant", study, person)) == 0
    assert takes_after(url("exclude-participant", study, person), restore="") == 2


def test_coverage_counts_each_condition(console, study):
    song = study.songs.order_by("song_title").first()
    for fields in ({}, {}, {"with_music": 1}, {"tap_data": []}):
        make_task(make_participant(study), song, **fields)
    make_task(make_participant(study, preview=True), song)
    assert console.get(url("study-songs", study)).context["rows"][0] == (song, (2, 1, 1, 0))


def test_takes_are_filtered_by_song_cue_and_flag(console, study):
    first, second, _ = study.songs.all()
    person = make_participant(study)
    plain, short_term = make_task(person, first), make_task(person, second, with_music=1)
    flagged = make_task(person, second, tap_data=[0, 1])
    Task.objects.filter(pk=flagged.pk).update(flags="few_taps")

    def found(**query):
        return list(console.get(url("takes", study, **query)).context["rows"])

    assert found() == [flagged, short_term, plain]
    assert found(q=str(first)) == [plain]
    assert found(memory=1) == [short_term]
    assert found(flag="few_taps") == [flagged]
    assert found(flag="no such flag") == []


def test_a_take_shows_its_rank_over_the_passage_that_was_tapped(console, study):
    song = study.songs.first()
    notes = song.ground_truth().notes
    task = make_task(make_participant(study), song, tap_data=notes.onsets[8:].tolist())
    Scorer().catch_up()
    response = console.get(url("take", study, task))
    assert "Rank 1 of 3" in response.text
    assert response.context["roll"]["take"]["tap_data"] == task.tap_data
    assert response.context["roll"]["melody"]["pitches"] == notes.pitches[8:].tolist()


def test_a_take_of_a_song_without_ground_truth_is_drawn_alone(console, study):
    song = study.songs.first()
    task = make_task(make_participant(study), song)
    song.melodies.all().delete()
    assert "the taps alone" in console.get(url("take", study, task)).text


@pytest.mark.parametrize(
    "taps",
    [
        {"tap_data": [5]},
        {"tap_data": [5, 5, 6], "tap_y_data": [1, None, 3]},
        {"tap_data": [5, 5.5, 6], "tap_y_data": [9, 9, 9]},
        {"tap_data": [5, 6, 1e9], "tap_y_data": [1, 2, 3]},
    ],
)
def test_an_odd_take_is_still_shown_and_played(console, study, taps):
    task = make_task(make_participant(study), study.songs.first(), **taps)
    assert "data-roll" in console.get(url("take", study, task)).text
    sound = b"".join(console.get(url("take-sound", study, task)).streaming_content)
    with wave.open(io.BytesIO(sound)) as wav:
        assert 0 < wav.getnframes() / wav.getframerate() < 5


def test_an_upload_kept_aside_is_pointed_out_and_downloads_as_plain_bytes(console, study):
    person = make_participant(study)
    kept = RefusedUpload.objects.create(
        participant=person, step=1, status=400, content_type="text/html", body=b"<p>taps</p>"
    )
    assert "kept aside" in console.get(url("study", study)).text
    assert url("refused-upload", study, kept) in console.get(url("participant", study, person)).text
    response = console.get(url("refused-upload", study, kept))
    assert (response.content, response["Content-Type"]) == (kept.body, "application/octet-stream")
