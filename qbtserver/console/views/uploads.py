"""Bringing songs in: upload, see what would happen, and only then store."""

import uuid

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from collection.formats import FormatError
from collection.models import Study
from collection.song_import import Report, preview, read_songs, store
from qbtserver.console.access import Request, signed_in
from qbtserver.console.forms.uploads import ImportOptions, UploadForm
from qbtserver.console.library import add_songs
from qbtserver.console.uploads import discard_upload, keep_upload, upload_folder
from qbtserver.console.views.common import posted

SONGS_PREVIEWED = 300


@signed_in
def upload(request: Request) -> HttpResponse:
    options = _options(request)
    form = UploadForm(posted(request), request.FILES or None)
    if form.is_valid():
        key = keep_upload(request.user, form.cleaned_data["song_files"])
        return redirect(reverse("console:review", args=[key], query=request.GET))
    context = {"form": form, "study": options.cleaned_data["study"]}
    return render(request, "console/songs/upload.html", context)


@signed_in
def review(request: Request, key: uuid.UUID) -> HttpResponse:
    options = _options(request)
    study = options.cleaned_data["study"]
    folder = upload_folder(request.user, key)
    start_again = redirect(reverse("console:upload", query={"study": study.slug} if study else {}))
    if "cancel" in request.POST:
        discard_upload(folder)
        return start_again
    if not folder.is_dir():
        messages.warning(request, "That upload is already imported, or was discarded.")
        return start_again
    try:
        plan = read_songs(folder, method=options.cleaned_data["method"])
        if request.method == "POST":
            report = store(plan, owner=request.user, published="published" in request.POST)
            discard_upload(folder)
            return _finish(request, report, study)
    except FormatError as error:
        discard_upload(folder)
        messages.error(request, str(error))
        return start_again
    report = preview(plan, owner=request.user)
    context = {
        "study": study,
        "options": options,
        "report": report,
        "results": report.results[:SONGS_PREVIEWED],
    }
    return render(request, "console/songs/review.html", context)


def _options(request: Request) -> ImportOptions:
    options = ImportOptions(request.user, request.GET)
    if not options.is_valid():
        raise Http404
    return options


def _finish(request: Request, report: Report, study: Study | None) -> HttpResponse:
    messages.success(request, report.summary())
    if study is None:
        return redirect(reverse("console:songs", query={"mine": "true"}))
    add_songs(study, report.song_ids)
    return redirect("console:study", study.slug)
