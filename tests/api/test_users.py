import pytest
from rest_framework.test import APIClient

from collection.models import Participant
from tests.factories import (
    account_client,
    make_account,
    make_participant,
    make_study,
    participant_client,
)

URL = "/api/v1/users"


@pytest.fixture
def study(db):
    return make_study(owner=make_account())


def test_a_participant_answers_for_their_own_row_alone(study):
    me, other = make_participant(study), make_participant(study)
    client = participant_client(me)

    assert client.patch(f"{URL}/{me.user_id}", {"age": 31, "preview": True}).status_code == 200
    assert client.patch(f"{URL}/{other.user_id}", {"age": 31}).status_code == 404
    assert client.post(URL, {"study": study.slug}).status_code == 403
    assert [user["user_id"] for user in client.get(URL).json()["results"]] == [me.user_id]

    rows = Participant.objects.order_by("pk").values_list("age", "theory_training", "preview")
    assert list(rows) == [(31, None, False), (None, None, False)]


def test_a_user_id_is_no_credential(study):
    user_id = make_participant(study).user_id
    client = APIClient(headers={"Authorization": f"Bearer {user_id}"})
    assert client.get(f"{URL}/{user_id}").status_code == 401


def test_an_owner_adds_participants_to_their_own_study(study):
    body = {"study": study.slug, "user_id": "lab-7", "handedness": -1}
    owner, outsider = account_client(study.owners.get()), account_client(make_account("outsider"))

    assert outsider.post(URL, body).status_code == 400
    assert [owner.post(URL, body).status_code for _ in range(2)] == [201, 409]
    assert Participant.objects.get(user_id="lab-7").handedness == Participant.Handedness.LEFT
    assert outsider.get(URL).json()["results"] == []


def test_an_experimenter_may_use_their_login(study, client):
    make_participant(study)
    client.force_login(study.owners.get())
    assert len(client.get(URL, {"study": study.slug}).json()["results"]) == 1
