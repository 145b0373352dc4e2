from datetime import timedelta

import pytest
from django.utils import timezone

from collection.models import Enrolment, RefusedUpload, Study, Trial
from collection.studies import keeping
from collection.studies.watching import enrolments_of, with_payment_facts
from tests.factories import make_song, make_study
from tests.studies.device import Device, faulty_fields

pytestmark = pytest.mark.django_db

REFUSAL = "/api/v1/session/refusals?path=/api/v1/tasks&status=400&step="


def start(songs=2, **fields):
    study = make_study(songs=[make_song() for _ in range(songs)], **fields)
    device = Device(study)
    return device, device.reach_songs()


@pytest.mark.parametrize(
    ("conditions", "steps", "tasks"),
    [
        ("both", ["cue", "recall", "familiarity", "listen", "repeat", "helpfulness"], 4),
        ("long_term", ["cue", "recall", "familiarity"], 2),
        ("short_term", ["cue", "listen", "repeat", "helpfulness"], 2),
    ],
)
def test_the_conditions_decide_the_steps_and_the_tasks_owed(conditions, steps, tasks):
    device, trials = start(conditions=conditions)
    assert [trial["steps"] for trial in trials] == [steps] * 2
    device.do_trials()
    row = with_payment_facts(enrolments_of(Study.objects.get())).get()
    assert (row.outcome, row.expected_tasks, row.received_tasks) == ("completed", tasks, tasks)


def test_progress_only_advances_and_cannot_outrun_the_deal():
    device, trials = start()
    listening = trials[0]["first_step"] + 3
    device.report(listening, plays=2)
    device.report(listening, plays=1)
    device.report(1)
    state = device.state()
    assert (state["steps_done"], state["parts"][0]["plays"]) == (listening, 2)
    assert (device.enrolment().stage, device.enrolment().step) == ("songs", "listen")
    assert faulty_fields(device.report(999)) == (400, ["steps_done"])


def test_a_stored_take_closes_its_step_even_if_no_report_follows():
    device, trials = start()
    device.take(trials[0])
    assert device.state()["steps_done"] == trials[0]["first_step"] + 2


def test_the_code_is_withheld_until_every_take_is_stored_or_kept_aside(client):
    device, [trial] = start(songs=1, exit_completed="PAID")
    device.take(trial, 0)
    device.finish(trial)
    assert "PAID" not in str(device.state()) + client.get("/s/pilot/").text

    for _ in range(2):
        kept = device.client.post(
            f"{REFUSAL}{trial['first_step'] + 4}", b"\x00RIFF", content_type="audio/wav"
        )
        assert kept.status_code == 204
    device.finish(trial)
    assert device.state()["exit"] == {"code": "PAID", "url": ""}
    assert bytes(RefusedUpload.objects.get().body) == b"\x00RIFF"


def test_past_its_allowance_a_refused_upload_is_noted_without_its_body(monkeypatch):
    monkeypatch.setattr(keeping, "MAX_REFUSED_BYTES", 6)
    device, _ = start()
    for step in (1, 2):
        device.client.post(f"{REFUSAL}{step}", b"1234", content_type="application/json")
    assert [bytes(kept.body) for kept in RefusedUpload.objects.order_by("step")] == [b"1234", b""]


def test_the_time_limit_ends_a_session_between_songs_and_cannot_be_claimed_early():
    device, _ = start(songs=4, time_limit_minutes=10)
    device.do_trials(1, seconds=600)
    assert device.state()["outcome"] == "in_progress"

    Enrolment.objects.update(created_at=timezone.now() - timedelta(hours=1))
    device.report(device.state()["steps_done"] + 1, seconds=600)
    assert len(device.do_trials(seconds=600)) == 1
    assert (device.state()["outcome"], device.enrolment().expected_tasks) == ("completed", 4)
    assert Trial.objects.count() == 2


@pytest.mark.parametrize(("status", "songs_done"), [("paused", 10), ("closed", 8)])
def test_those_who_have_started_can_finish_and_be_paid(status, songs_done):
    device, _ = start(songs=10, conditions="long_term")
    Study.objects.update(status=status)
    assert len(device.do_trials()) == songs_done
    assert device.state()["outcome"] == "completed"


def test_a_later_change_of_design_leaves_a_session_as_it_began():
    device = Device(make_study(instructions="Old", extra_questions="Sing? | Yes | No"))
    before = device.state()
    Study.objects.update(instructions="New", extra_questions="", practice_trials=0)
    assert device.state() == before
    assert faulty_fields(device.post("session/answers", {"answers": ["Eh"]})) == (400, ["answers"])
    for answer in ("Yes", "No"):
        assert device.post("session/answers", {"answers": [answer]}).status_code == 204
    stored = device.enrolment().participant.answers.get()
    assert (stored.question, stored.answer) == ("Sing?", "Yes")


def test_the_exit_for_no_sound_is_only_at_the_sound_check():
    device, _ = start(exit_no_sound="QUIET")
    assert device.post("session/no-sound").status_code == 409
    assert device.state()["exit"] is None
