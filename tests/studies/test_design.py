"""A study's settings, as a form would check them, and the links and exits that they give."""

import pytest
from django.core.exceptions import ValidationError

from collection.models import Study
from collection.models.design import Question, parse_questions
from collection.studies.exits import exit_for
from collection.studies.links import participant_link

pytestmark = pytest.mark.django_db

SONA = "https://uni.sona-systems.com/webstudy_credit.aspx?experiment_id=1&survey_code="
PROLIFIC = "https://app.prolific.com/submissions/complete?cc=C1"


def checked(**fields):
    study = Study(slug="pilot", title="Pilot", **fields)
    study.full_clean()
    return study


@pytest.mark.parametrize(
    ("recruiter", "pasted", "expected"),
    [
        ("prolific", "C1", {"code": "C1", "url": PROLIFIC}),
        ("prolific", PROLIFIC, {"code": "C1", "url": PROLIFIC}),
        ("sona", SONA + "XXXX", {"code": "", "url": SONA + "a%26b"}),
        ("mturk", "X-{code}", {"code": "X-OWN", "url": ""}),
    ],
)
def test_an_exit_is_pasted_as_the_recruiter_gives_it(recruiter, pasted, expected):
    study = checked(recruiter=recruiter, exit_completed=pasted)
    assert exit_for(study, study.exit_completed, recruiter_id="a&b", code="OWN") == expected


@pytest.mark.parametrize(
    ("fields", "field"),
    [
        ({"recruiter": "prolific"}, "exit_completed"),
        ({"recruiter": "sona", "exit_completed": SONA}, "exit_completed"),
        ({"recruiter": "other"}, "id_parameter"),
        ({"exit_completed": "javascript:alert(1)"}, "exit_completed"),
        ({"exit_completed": "{name}"}, "exit_completed"),
        ({"exit_completed": "C1", "exit_no_consent": "C1"}, "exit_no_consent"),
        ({"exit_completed": PROLIFIC, "exit_no_sound": "C1"}, "exit_no_sound"),
        ({"recruiter": "mturk", "exit_no_sound": "{code}"}, "exit_no_sound"),
        ({"extra_questions": "Sing? | Yes"}, "extra_questions"),
        ({"practice_trials": 4}, "practice_trials"),
    ],
)
def test_a_setting_that_cannot_work_is_named(fields, field):
    with pytest.raises(ValidationError) as refusal:
        checked(**fields)
    assert list(refusal.value.message_dict) == [field]


def test_the_link_carries_the_recruiters_placeholder_under_the_chosen_name():
    study = Study(slug="pilot", recruiter="sona", id_parameter="who")
    assert participant_link(study) == "/s/pilot/?who=%SURVEY_CODE%"


def test_questions_may_be_typed_loosely():
    assert parse_questions("\r\n Sing?|Yes | No |\r\n\r\nWhy? ") == [
        Question("Sing?", ["Yes", "No"]),
        Question("Why?", []),
    ]
