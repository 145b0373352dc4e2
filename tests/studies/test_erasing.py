from pathlib import Path

import pytest
from django.db import connection

from collection.models import Answer, Enrolment, Participant, Recruit, RefusedUpload, Task, Trial
from collection.studies.erasing import erase_participant, was_erased
from collection.studies.watching import find_enrolments
from retrieval.models import Score
from tests.factories import make_participant, make_study
from tests.studies.device import Device, enrol

pytestmark = pytest.mark.django_db

PERSONAL = (Participant, Task, Trial, Answer, RefusedUpload, Score)


def take_part(study, recruiter_id):
    device = Device(study, recruiter_id=recruiter_id, parameters={"hitId": "H"})
    device.post("session/answers", {"answers": ["Because"]})
    device.post("session/refusals?step=1&path=/x&status=400", {})
    [trial, *_] = device.reach_songs()
    Score.objects.create(task_id=device.take(trial).json()["id"], candidates=3)
    return device, trial


def test_withdrawal_erases_one_person_for_good():
    study = make_study(recruiter="mturk", extra_questions="Why?")
    take_part(study, "STAYS")
    before = [model.objects.count() for model in PERSONAL]
    device, trial = take_part(study, "LEAVES")

    assert device.client.delete("/api/v1/session").status_code == 204
    assert device.take(trial).status_code == device.report(5).status_code == 410
    assert enrol(study, recruiter_id="LEAVES").status_code == 409

    assert [model.objects.count() for model in PERSONAL] == before
    remains = str([*Enrolment.objects.values(), *Recruit.objects.values()])
    assert "LEAVES" not in remains
    assert device.session_id not in remains
    assert find_enrolments(study, "leaves").get().outcome == "withdrawn"


def test_someone_who_never_had_a_token_is_remembered_as_erased():
    study = make_study()
    erase_participant(make_participant(study, user_id="imported"))
    assert (was_erased(study, "imported"), was_erased(study, "another")) == (True, False)


@pytest.mark.django_db(transaction=True)
def test_erased_words_leave_the_files_of_a_sqlite_database():
    device, _ = take_part(make_study(recruiter="mturk", extra_questions="Why?"), "LEAVES")
    files = []
    if connection.vendor == "sqlite":
        files = [Path(connection.settings_dict["NAME"] + suffix) for suffix in ("", "-wal")]
        assert any(b"LEAVES" in file.read_bytes() for file in files)
    assert device.client.delete("/api/v1/session").status_code == 204
    assert not any(b"LEAVES" in file.read_bytes() for file in files)
