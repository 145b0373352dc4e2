"""Turning a study's exit for an outcome into one person's code and way back to their recruiter."""

from typing import TypedDict
from urllib.parse import quote

from collection.models import Enrolment, Recruit, Study
from collection.models.recruiting import code_in, is_url


class Exit(TypedDict):
    code: str
    url: str


def exit_for(study: Study, template: str, *, recruiter_id: str = "", code: str = "") -> Exit:
    if is_url(template):
        url = template.replace("{code}", code).replace("{id}", quote(recruiter_id, safe=""))
        return {"url": url, "code": code_in(url)}
    code = template.replace("{code}", code).replace("{id}", recruiter_id)
    code_url = study.preset.code_url
    return {"code": code, "url": code_url + quote(code, safe="") if code and code_url else ""}


def earned_exit(enrolment: Enrolment) -> Exit | None:
    """None until the session has ended, and for a lab's participants, who have no recruiter."""
    study = enrolment.study
    templates: dict[str, str] = {
        Enrolment.Outcome.COMPLETED: study.completion_exit,
        Enrolment.Outcome.NO_SOUND: study.exit_no_sound,
    }
    if enrolment.experimenter_id or enrolment.outcome not in templates:
        return None
    recruit = Recruit.objects.filter(enrolment=enrolment).first()
    return exit_for(
        study,
        templates[enrolment.outcome],
        recruiter_id=recruit.recruiter_id if recruit else "",
        code=enrolment.completion_code,
    )
