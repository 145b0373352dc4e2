"""Who has taken part, what they are owed, and erasing them."""

from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import pluralize
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_POST

from collection.models import Enrolment, Participant, RefusedUpload, Study, Task
from collection.studies.erasing import erase_participant
from collection.studies.watching import count_of, with_payment_facts
from qbtserver.console.access import Request, for_analysts, for_owners
from qbtserver.console.analysis.answers import QUESTIONS
from qbtserver.console.forms.filters import ParticipantFilter, PaymentFilter
from qbtserver.console.models import AuditEntry
from qbtserver.console.progress import PERFORMED, Progress
from qbtserver.console.views.common import page_of
from qbtserver.console.views.takes import listed

TASKS_PER_PAGE = 110  # The paper's whole session.


@for_analysts
def participants(request: Request, study: Study) -> HttpResponse:
    form = ParticipantFilter(request.GET)
    people = form.participants(study, by_recruiter_id=request.owns_study)
    page = page_of(request, people.order_by("-pk").values_list("pk", flat=True))
    # Tasks are counted for this page's people alone.
    rows = (
        Participant.objects.filter(pk__in=list(page))
        .select_related("enrolment")
        .annotate(
            takes=count_of(Task.objects.filter(PERFORMED), "user", "user_id"),
            flagged=count_of(Task.objects.exclude(flags=""), "user", "user_id"),
        )
        .order_by("-pk")
    )
    context = {
        "study": study,
        "form": form,
        "page": page,
        "rows": rows,
        "progress": Progress(study),
    }
    return render(request, "console/results/participants.html", context)


@for_analysts
def participant(request: Request, study: Study, pk: int) -> HttpResponse:
    person = get_object_or_404(study.participants, pk=pk)
    answers = [(label, _as_answered(person, field)) for field, label in QUESTIONS.items()]
    answers += person.answers.order_by("position").values_list("question", "answer")
    enrolments = Enrolment.objects.select_related("consent", "recruit")
    context = {
        "study": study,
        "person": person,
        "enrolment": enrolments.filter(participant=person).first(),
        "answers": answers,
        "page": page_of(request, listed(person.tasks.order_by("pk")), TASKS_PER_PAGE),
        "declines": person.declines.count(),
        "refused": person.refused_uploads.defer("body"),
    }
    return render(request, "console/results/participant.html", context)


def _as_answered(person: Participant, field: str) -> object:
    display = getattr(person, f"get_{field}_display", None)
    return display() if display else getattr(person, field)


@for_owners
@require_POST
def exclude_all(request: Request, study: Study, pk: int) -> HttpResponse:
    person = get_object_or_404(study.participants, pk=pk)
    excluded = "restore" not in request.POST
    person.tasks.update(excluded=excluded)
    messages.success(request, f"Their takes are {'out of' if excluded else 'back in'} the results.")
    return redirect("console:participant", study.slug, pk)


@for_owners
@require_POST
@transaction.atomic
def erase(request: Request, study: Study, pk: int) -> HttpResponse:
    person = get_object_or_404(study.participants, pk=pk)
    tasks = person.tasks.count()
    detail = f"a participant, with {tasks} task{pluralize(tasks)}"
    erase_participant(person)
    AuditEntry.record(AuditEntry.Action.ERASE, request.user, study, detail)
    messages.success(request, f"Erased {detail}.")
    return redirect("console:participants", study.slug)


@for_owners
def refused_upload(request: Request, study: Study, pk: int) -> HttpResponse:
    """Always a download of plain bytes, whatever the device said that they were."""
    upload = get_object_or_404(RefusedUpload, pk=pk, participant__study=study)
    AuditEntry.record(AuditEntry.Action.EXPORT, request.user, study, "an upload kept aside")
    headers = {"Content-Disposition": content_disposition_header(True, f"kept-aside-{pk}.txt")}
    return HttpResponse(bytes(upload.body), "application/octet-stream", headers=headers)


@for_owners
def payments(request: Request, study: Study) -> HttpResponse:
    form = PaymentFilter(request.GET)
    page = page_of(request, with_payment_facts(form.enrolments(study)).order_by("-pk"))
    context = {"study": study, "form": form, "page": page}
    return render(request, "console/results/payments.html", context)
