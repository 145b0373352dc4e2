"""Making a study, changing it, and letting people in."""

import io
from urllib.parse import urlsplit

import segno
from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from collection.models import Participant, Study
from collection.studies.erasing import erase_participant
from collection.studies.links import lab_link, participant_link, preview_link
from collection.studies.watching import count_of
from qbtserver.console.access import Request, for_analysts, for_owners, signed_in
from qbtserver.console.addresses import shareable_link
from qbtserver.console.forms.studies import LabForm, NewStudyForm, StatusForm, StudyForm
from qbtserver.console.library import song_warnings
from qbtserver.console.models import AuditEntry
from qbtserver.console.progress import Progress
from qbtserver.console.views.common import page_of, posted

STATUS_NEWS = {
    Study.Status.OPEN: "The study is open. Anyone with its link can take part.",
    Study.Status.PAUSED: "The study is paused. Those who have started can finish.",
    Study.Status.CLOSED: "The study is closed. Those still in it finish their next few songs.",
}


@signed_in
def home(request: Request) -> HttpResponse:
    form = NewStudyForm(posted(request))
    if form.is_valid():
        with transaction.atomic():
            study = Study.objects.create(slug=form.free_slug(), **form.cleaned_data)
            study.owners.add(request.user)
        return redirect("console:study", study.slug)
    studies = Study.objects.visible_to(request.user).annotate(
        song_count=count_of(Study.songs.through.objects.all(), "study"),
        participant_count=count_of(Participant.objects.filter(preview=False), "study"),
    )
    context = {"form": form, "page": page_of(request, studies.order_by("-pk"))}
    return render(request, "console/studies/home.html", context)


@for_analysts
def overview(request: Request, study: Study) -> HttpResponse:
    context = {
        "study": study,
        "song_count": study.songs.count(),
        "warnings": song_warnings(study),
        "progress": Progress(study),
        "link": shareable_link(request, participant_link(study)),
        "previewed": study.enrolments.filter(preview=True).exists(),
    }
    if study.legacy_key and request.owns_study:
        link = shareable_link(request, reverse("legacy", args=[study.legacy_key]))
        context["legacy_link"] = urlsplit(link)._replace(scheme="http").geturl()
    return render(request, "console/studies/overview.html", context)


@for_owners
def settings(request: Request, study: Study) -> HttpResponse:
    # A form writes even what is invalid to its instance, so the page's heading keeps its own.
    form = StudyForm(posted(request), instance=Study.objects.get(pk=study.pk))
    if form.is_valid():
        messages.success(request, "Saved. Earlier participants keep the version that they saw.")
        return redirect("console:study", form.save().slug)
    context = {"study": study, "form": form, "deletable": not _has_data(study)}
    return render(request, "console/studies/settings.html", context)


@for_owners
@require_POST
def set_status(request: Request, study: Study) -> HttpResponse:
    form = StatusForm(request.POST)
    if not form.is_valid():
        messages.error(request, "A study can be opened, paused or closed.")
    elif form.cleaned_data["status"] == Study.Status.OPEN and not study.songs.exists():
        messages.error(request, "Add at least one song before opening the study.")
    else:
        study.status = form.cleaned_data["status"]
        study.save(update_fields=["status"])
        messages.success(request, STATUS_NEWS[Study.Status(study.status)])
    return redirect("console:study", study.slug)


@for_owners
@require_POST
@transaction.atomic
def delete(request: Request, study: Study) -> HttpResponse:
    if _has_data(study):
        messages.error(request, "People have taken part in this study. Close it instead.")
        return redirect("console:study", study.slug)
    for participant in study.participants.all():
        erase_participant(participant)
    study.enrolments.all().delete()
    AuditEntry.record(AuditEntry.Action.ERASE, request.user, None, f"the study {study.slug}")
    study.delete()
    messages.success(request, f"Deleted “{study}”. Its songs are still in the library.")
    return redirect("console:home")


def _has_data(study: Study) -> bool:
    return any(
        rows.filter(preview=False).exists() for rows in (study.participants, study.enrolments)
    )


@for_owners
def preview(request: Request, study: Study) -> HttpResponse:
    return redirect(preview_link(study))


@for_owners
def lab(request: Request, study: Study) -> HttpResponse:
    form = LabForm(request.GET or {"experimenter_id": request.user.username})
    context: dict[str, object] = {"study": study, "form": form}
    if form.is_valid():
        link = shareable_link(request, lab_link(study, form.cleaned_data["experimenter_id"]))
        context |= {"link": link, "qr": segno.make_qr(link).png_data_uri(scale=6)}
    return render(request, "console/studies/lab.html", context)


@for_analysts
def qr_code(request: Request, study: Study) -> HttpResponse:
    image = io.BytesIO()
    segno.make_qr(shareable_link(request, study.get_absolute_url())).save(image, "png", scale=24)
    return HttpResponse(image.getvalue(), "image/png")
