import pytest

from collection.models import Enrolment, Study
from retrieval.scorer import Scorer
from tests.factories import (
    account_client,
    make_participant,
    make_task,
    participant_client,
    task_body,
)

RESULTS = "/api/v1/results"


def test_a_finished_participant_learns_which_of_their_songs_were_recognised(study):
    right, wrong, skipped = study.songs.order_by("pk")
    person = make_participant(study)
    client = participant_client(person)
    Enrolment.objects.update(outcome="completed")
    taps_of_another = task_body(skipped)["tap_data"]
    make_task(person, right)
    make_task(person, right, with_music=1, tap_data=taps_of_another)
    make_task(person, wrong, tap_data=taps_of_another)
    make_task(person, skipped, tap_data=[])
    make_task(make_participant(study), skipped)
    assert client.get(RESULTS).json() == {"pending": 3, "songs": []}

    Scorer().catch_up()
    assert client.get(RESULTS).json() == {
        "pending": 0,
        "songs": [
            {"song_title": str(right), "recognised": True},
            {"song_title": str(wrong), "recognised": False},
        ],
    }


@pytest.mark.parametrize(("outcome", "shown"), [("in_progress", True), ("completed", False)])
def test_results_are_withheld_during_a_session_or_if_the_study_says_so(study, outcome, shown):
    client = participant_client(make_participant(study))
    Enrolment.objects.update(outcome=outcome)
    Study.objects.update(show_results=shown)
    assert client.get(RESULTS).status_code == 403


def test_results_need_a_participants_token(client, owner):
    assert client.get(RESULTS).status_code == 401
    assert account_client(owner).get(RESULTS).status_code == 403
