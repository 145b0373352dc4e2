"""Single takes: finding them, seeing and hearing them, and leaving them out."""

import numpy as np
from django.contrib import messages
from django.db.models import F, QuerySet
from django.http import Http404, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from collection.models import Song, Study, Task
from collection.studies.sound import sound_response
from qbtserver.console.access import Request, for_analysts, for_owners
from qbtserver.console.analysis.answers import HELPFULNESS
from qbtserver.console.forms.filters import TakeFilter
from qbtserver.console.forms.voice import TranscriptionForm
from qbtserver.console.playback import taps_as_notes, taps_roll, transcription_roll
from qbtserver.console.views.common import page_of


def listed(tasks: QuerySet[Task]) -> QuerySet[Task]:
    """What console/parts/takes.html shows."""
    return tasks.defer(*Task.TAP_LISTS).annotate(
        rank=F("score__rank"), person=F("user__pk"), method=F("voice__method")
    )


@for_analysts
def takes(request: Request, study: Study) -> HttpResponse:
    form = TakeFilter(request.GET)
    page = page_of(request, form.tasks(study).order_by("-pk").values_list("pk", flat=True))
    rows = listed(Task.objects.filter(pk__in=list(page)).order_by("-pk"))
    context = {"study": study, "form": form, "page": page, "rows": rows}
    return render(request, "console/results/takes.html", context)


@for_analysts
def take(request: Request, study: Study, pk: int) -> HttpResponse:
    task = get_object_or_404(study.tasks.select_related("song", "user", "score", "voice"), pk=pk)
    theirs = task.user.tasks.values_list("pk", flat=True)
    context = {
        "study": study,
        "task": task,
        "has_truth": task.song.ground_truth() is not None,
        "song_visible": Song.objects.visible_to(request.user).contains(task.song),
        "helpfulness": HELPFULNESS.get(task.audio_helpful or 0),
        "previous": theirs.filter(pk__lt=pk).order_by("pk").last(),
        "next": theirs.filter(pk__gt=pk).order_by("pk").first(),
    }
    if task.tap_count:
        context |= {"roll": taps_roll(task), "seconds": np.ptp(np.array(task.tap_data))}
    elif voice := getattr(task, "voice", None):
        notes = voice.transcription
        roll = transcription_roll(task, notes) if notes and notes.seconds else None
        context |= {"voice": voice, "roll": roll, "form": TranscriptionForm()}
    return render(request, "console/results/take.html", context)


@for_analysts
def take_sound(request: Request, study: Study, pk: int) -> HttpResponseBase:
    task = get_object_or_404(study.tasks, pk=pk)
    if not task.tap_count:
        raise Http404("This task has no taps.")
    return sound_response(request, None, taps_as_notes(task))


@for_owners
@require_POST
def exclude(request: Request, study: Study, pk: int) -> HttpResponse:
    task = get_object_or_404(study.tasks, pk=pk)
    task.excluded = "restore" not in request.POST
    task.save(update_fields=["excluded"])
    where = "out of" if task.excluded else "back in"
    messages.success(request, f"This take is {where} the results.")
    return redirect("console:take", study.slug, pk)
