"""The one page that a participant loads. Its script shows the steps."""

from typing import Any

from django.core.signing import BadSignature
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from collection.models import ConsentVersion, Study
from collection.studies.exits import exit_for
from collection.studies.links import read_ticket
from collection.studies.questionnaire import GENDERS, LANGUAGES
from collection.studies.versions import current_version


@require_safe
@never_cache
def study_page(request: HttpRequest, slug: str) -> HttpResponse:
    """Served whatever the study's status, since people return to finish or to withdraw."""
    study = get_object_or_404(Study, slug=slug)
    ticket = request.GET.get("ticket", "")
    try:
        entrance = read_ticket(study, ticket)
    except BadSignature:
        return render(request, "study/bad_link.html", status=403)

    admitting = entrance.preview or study.status == Study.Status.OPEN
    consent = current_version(ConsentVersion, study) if admitting else None
    id_parameter = "" if ticket else study.recruiter_parameter
    recruiter_id = request.GET.get(id_parameter, "") if id_parameter else ""
    door: dict[str, Any] = {
        "study": study.slug,
        "voice": study.mode == Study.Mode.VOICE,
        "ticket": ticket,
        "preview": entrance.preview,
        "lab": bool(entrance.experimenter_id),
        "consent_version": consent and consent.number,
        "id_parameter": id_parameter,
        "kept_parameters": study.preset.kept_parameters,
        "recruiter_id": recruiter_id,
        "no_consent_exit": exit_for(study, study.exit_no_consent, recruiter_id=recruiter_id),
    }
    hidden = study.status == Study.Status.DRAFT and not admitting
    context = {
        "study": study,
        "title": "" if hidden else study.title,
        "consent": consent,
        "door": door,
        "genders": GENDERS,
        "languages": LANGUAGES,
    }
    return render(request, "study/session.html", context)
