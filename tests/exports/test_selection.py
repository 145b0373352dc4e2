import pytest
from django.core.management import CommandError
from django.utils import timezone

from collection.models import Answer, DesignVersion, Enrolment, Recruit, RefusedUpload, Task
from qbtserver.console.exports import FORMATS
from tests.exports.reading import all_bytes, export, manifest, qbt, rows
from tests.factories import make_participant, make_song, make_study, make_task

pytestmark = pytest.mark.django_db

RECRUITER_ID = "5f1e0c0ffee0c0ffee0c0ffe"
SEARCHABLE = [name for name in FORMATS if name not in ("payments", "excel", "voice")]


@pytest.fixture
def study():
    return make_study(songs=[make_song("Tune", lyrics="SECRET lyrics")])


def take_part(study, user_id, **fields):
    """Someone who wrote SECRET wherever they could."""
    words = dict.fromkeys(("gender", "native_language", "specific_training"), "SECRET words")
    participant = make_participant(study, user_id=user_id, **words | fields)
    design, _ = DesignVersion.objects.get_or_create(
        study=study, number=1, practice_trials=0, extra_questions="Sing? | Often | Never\nWhy?"
    )
    session = f"{user_id}-session"
    enrolment = Enrolment.objects.create(
        study=study,
        participant=participant,
        token_hash=user_id,
        session_id=session,
        design=design,
        expected_tasks=3,
    )
    Recruit.objects.create(enrolment=enrolment, recruiter_id=RECRUITER_ID, digest=user_id)
    Answer.objects.create(participant=participant, position=1, question="Sing?", answer="Often")
    Answer.objects.create(participant=participant, position=2, question="Why?", answer="SECRET")
    RefusedUpload.objects.create(participant=participant, step=0, status=400, body=b"SECRET\xff")
    for number in range(2):
        ids = {"upload_id": f"{user_id}-{number}", "session_id": session}
        make_task(participant, study.songs.first(), experimenter_id="SECRET lab", **ids)
    return participant


def test_a_studys_export_holds_nothing_of_another(study):
    take_part(study, "ours")
    take_part(make_study("OTHER", songs=[make_song("OTHER song")]), "OTHER-person")
    for name in (*SEARCHABLE, "payments"):
        assert b"OTHER" not in all_bytes(export("--study", "pilot", "--format", name))
    assert b"OTHER-person" in all_bytes(export())


def test_a_song_that_left_the_study_stays_with_its_tasks(study):
    take_part(study, "ours")
    study.songs.clear()
    assert [row["song_title"] for row in rows(export("--study", "pilot"), "songs")] == ["Tune"]


def test_previews_and_excluded_takes_are_left_out_counted_and_on_offer(study, tmp_path):
    take_part(study, "real")
    take_part(study, "trying", preview=True)
    Task.objects.filter(upload_id="real-1").update(excluded=True)

    assert "1 users and 3 tasks" in qbt("export", tmp_path)
    assert [row["upload_id"] for row in rows(tmp_path, "task_details")] == ["real-0"]
    assert manifest(tmp_path)["left_out"] == {"users": 1, "tasks": 3}
    marks = [
        row["preview"] + row["excluded"] for row in rows(export("--everything"), "task_details")
    ]
    assert marks == ["00", "01", "10", "10"]


def test_only_the_payment_table_holds_recruiter_ids(study):
    take_part(study, "paid")
    for name in SEARCHABLE:
        assert RECRUITER_ID.encode() not in all_bytes(export("--format", name, "--everything"))
    [row] = rows(export("--format", "payments"), "payments")
    wanted = ("recruiter_id", "outcome", "expected_tasks", "received_tasks", "refused_uploads")
    assert [row[name] for name in wanted] == [RECRUITER_ID, "in_progress", "3", "2", "1"]
    assert "paid" not in row.values()


def test_uploads_kept_aside_are_exported_as_they_came(study):
    take_part(study, "ours")
    folder = export()
    [row] = rows(folder, "kept_aside")
    assert (folder / "kept_aside" / f"{row['id']}.txt").read_bytes() == b"SECRET\xff"


@pytest.mark.parametrize("name", SEARCHABLE)
def test_a_release_holds_no_id_free_text_lyrics_or_date(study, name):
    take_part(study, "SECRET-id", may_publish=True)
    content = all_bytes(export("--format", name, "--release", "--everything"))
    assert b"Tune" in content
    assert b"SECRET" not in content
    assert timezone.now().date().isoformat().encode() not in content


def test_a_release_holds_only_those_who_agreed_and_still_joins(study):
    take_part(study, "agreed", may_publish=True, gender="Female", native_language="English")
    take_part(study, "refused")
    take_part(study, "trying", may_publish=True, preview=True)
    folder = export("--release", "--everything")

    [user], tasks, [session] = (rows(folder, table) for table in ("users", "tasks", "sessions"))
    assert (user["gender"], user["native_language"]) == ("Female", "English")
    assert [(task["user_id"], task["session_id"]) for task in tasks] == [
        (user["user_id"], session["session_id"])
    ] * 2
    assert [row["answer"] for row in rows(folder, "answers")] == ["Often"]
    assert rows(export("--release"), "users")[0]["user_id"] != user["user_id"]


def test_the_payment_table_cannot_be_released():
    with pytest.raises(CommandError, match="cannot be released"):
        export("--format", "payments", "--release")
