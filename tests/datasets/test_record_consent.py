import pytest
from django.core.management import CommandError

from collection.models import Participant
from tests.exports.reading import export, qbt, rows
from tests.factories import make_participant, make_study, make_task, participant_token

pytestmark = pytest.mark.django_db


def test_those_who_agreed_on_paper_are_in_a_release_until_that_is_undone():
    study = make_study()
    for user_id, age in (("agreed", 20), ("declined", 30)):
        make_task(make_participant(study, user_id=user_id, age=age), study.songs.first())
    qbt("record_consent", "agreed", "--publish")
    release = export("--release")
    assert [user["age"] for user in rows(release, "users")] == ["20"]
    assert len(rows(release, "tasks")) == 1
    assert not Participant.objects.filter(may_reuse=True).exists()
    qbt("record_consent", "agreed", "--no-publish")
    assert rows(export("--release"), "users") == []


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["mistyped", "--publish"], "No participant has the id mistyped"),
        (["in-browser", "--publish"], "in-browser answered the consent form here"),
        ([], "Give --publish"),
    ],
)
def test_a_refusal_names_its_cause_and_changes_nobody(arguments, cause):
    study = make_study()
    make_participant(study, user_id="imported")
    participant_token(make_participant(study, user_id="in-browser"))
    with pytest.raises(CommandError, match=cause):
        qbt("record_consent", "imported", *arguments)
    assert not Participant.objects.filter(may_publish=True).exists()


def test_someone_who_agreed_in_the_browser_can_take_it_back():
    participant_token(make_participant(make_study(), user_id="in-browser", may_publish=True))
    qbt("record_consent", "in-browser", "--no-publish")
    assert not Participant.objects.get().may_publish
