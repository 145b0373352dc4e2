"""What only a sung take has: its recording and its transcription."""

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from collection.models import Study, VoiceTake
from collection.studies.sound import ranged_response, sound_response
from qbtserver.console.access import Request, for_analysts, for_owners
from qbtserver.console.forms.voice import TranscriptionForm


@for_analysts
def recording(request: Request, study: Study, pk: int) -> HttpResponseBase:
    take = get_object_or_404(VoiceTake, pk=pk, task__study=study)
    return ranged_response(request, take.file.storage.open(take.file.name), take.content_type)


@for_analysts
def transcription_sound(request: Request, study: Study, pk: int) -> HttpResponseBase:
    notes = get_object_or_404(VoiceTake, pk=pk, task__study=study).transcription
    if not notes:
        raise Http404("This take has no transcribed notes.")
    return sound_response(request, None, notes)


@for_owners
@require_POST
def replace_transcription(request: Request, study: Study, pk: int) -> HttpResponse:
    take = get_object_or_404(VoiceTake, pk=pk, task__study=study)
    form = TranscriptionForm(request.POST, request.FILES)
    if form.is_valid():
        take.packed_transcription = form.cleaned_data["notes"].to_bytes()
        take.transcription_replaced = True
        take.save(update_fields=["packed_transcription", "transcription_replaced"])
        messages.success(request, "The transcription is replaced.")
    else:
        messages.error(request, str(form.errors["notes"][0]))
    return redirect("console:take", study.slug, pk)
