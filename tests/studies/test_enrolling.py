from datetime import timedelta

import pytest

from collection.models import Enrolment, Participant, Recruit, Study, Task
from collection.studies import links
from tests.factories import make_study, task_body
from tests.studies.device import Device, enrol, faulty_fields

pytestmark = pytest.mark.django_db


def ticket_of(link):
    return link.partition("ticket=")[2]


def test_a_plain_client_enrols_and_posts_tasks_without_any_trial():
    study = make_study()
    device = Device(study)
    body = task_body(study.songs.first(), session_id="mine", experimenter_id="me", cue="lyrics")
    assert device.post("tasks", body).status_code == 201
    task = Task.objects.get()
    assert (task.session_id, task.experimenter_id, task.cue) == (device.session_id, "", "title")
    assert (task.user.may_reuse, task.user.may_publish) == (False, False)


@pytest.mark.parametrize(
    ("fields", "field"),
    [
        ({"consent": False}, "consent"),
        ({"study": "other"}, "study"),
        ({"consent_version": 9}, "consent_version"),
        ({"ticket": "forged"}, "ticket"),
        ({"request_key": "short"}, "request_key"),
        ({"recruiter_id": ""}, "recruiter_id"),
        ({"recruiter_id": "{{%PROLIFIC_PID%}}"}, "recruiter_id"),
        ({"recruiter_id": "%SURVEY_CODE%"}, "recruiter_id"),
    ],
)
def test_a_bad_form_names_its_field_and_stores_nobody(fields, field):
    study = make_study(recruiter="mturk")
    assert faulty_fields(enrol(study, **{"recruiter_id": "A1"} | fields)) == (400, [field])
    assert not Participant.objects.exists()


@pytest.mark.parametrize("status", ["draft", "paused", "closed"])
def test_only_a_preview_enters_a_study_that_is_not_open(status):
    study = make_study(status=status)
    assert enrol(study).status_code == 403
    assert enrol(study, ticket=ticket_of(links.lab_link(study, "AB"))).status_code == 403
    assert Device(study, ticket=ticket_of(links.preview_link(study))).state()["preview"]


def test_a_ticket_fits_one_study_and_a_preview_expires(monkeypatch):
    study, other = make_study(), make_study("other")
    ticket = ticket_of(links.preview_link(study))
    assert faulty_fields(enrol(other, ticket=ticket)) == (400, ["ticket"])
    monkeypatch.setattr(links, "PREVIEW_LIFETIME", timedelta(seconds=-1))
    assert faulty_fields(enrol(study, ticket=ticket)) == (400, ["ticket"])


def test_a_recruiter_id_enrols_once_in_any_spelling_and_opens_nothing():
    study = make_study(recruiter="mturk")
    Device(study, recruiter_id="A1b2")
    again = enrol(study, recruiter_id=" a1B2 ")
    assert faulty_fields(again) == (409, ["recruiter_id"])
    assert (Participant.objects.count(), Recruit.objects.count()) == (1, 1)
    assert enrol(make_study("other", recruiter="mturk"), recruiter_id="A1b2").status_code == 201


def test_a_repeated_request_gets_the_same_token_and_its_latest_ticks():
    study = make_study(recruiter="mturk")
    form = {"recruiter_id": "A1", "request_key": "k" * 40}
    first = enrol(study, may_publish=True, **form).json()
    Study.objects.update(status="paused")
    assert enrol(study, may_publish=False, **form).json() == first
    assert not Participant.objects.get().may_publish
    assert first["token"] not in str(list(Enrolment.objects.values()))


def test_consent_is_recorded_against_the_wording_that_was_shown(client):
    study = make_study(consent_text="Old <words>")
    page = client.get("/s/pilot/")
    assert "Old &lt;words&gt;" in page.text
    Study.objects.update(consent_text="New words")

    slow_reader = Device(study, consent_version=page.context["door"]["consent_version"])
    consents = [device.enrolment().consent for device in (slow_reader, Device(study))]
    assert [(c.number, c.consent_text) for c in consents] == [(1, "Old <words>"), (2, "New words")]


def test_a_draft_page_gives_away_neither_its_title_nor_its_consent(client):
    make_study(status="draft", title="Secret plan", consent_text="Secret words", contact="Secret")
    assert "Secret" not in client.get("/s/pilot/").text
