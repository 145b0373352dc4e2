"""The client sends no credentials, so the key in the URL is the only one."""

from collections.abc import Callable

from django.http import Http404, HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST, require_safe

from collection.legacy.song_list import file_names, lyrics_csv
from collection.models import Study
from collection.studies.sound import sound_response

TEXT = "text/plain; charset=utf-8"


@require_safe
@never_cache
def base(request: HttpRequest, key: str) -> HttpResponse:
    """The client never asks for this. It is for the experimenter who tries the URL."""
    study = get_object_or_404(Study, legacy_key=key)
    lines = [
        f"{study.title}: in the 2013 app's settings, enter this as both base URLs.",
        request.get_host() + request.path.rstrip("/"),
    ]
    names = file_names(study.songs.all())
    if silent := [song.song_title for song, name in names.items() if not name]:
        lines += ["", "These songs have no sound that the app can play, so are left out:", *silent]
    return HttpResponse("\n".join(lines) + "\n", content_type=TEXT)


@csrf_exempt
@require_POST
def record(request: HttpRequest, key: str, receive: Callable[[Study, bytes], None]) -> HttpResponse:
    """Whatever the study's status: an offline session may be sent long after it closes."""
    receive(get_object_or_404(Study, legacy_key=key), request.body)
    return HttpResponse("success!", content_type=TEXT)


@require_safe
@never_cache
def song_list(request: HttpRequest, key: str) -> HttpResponse:
    study = get_object_or_404(Study, legacy_key=key)
    return HttpResponse(lyrics_csv(study), content_type="text/csv; charset=us-ascii")


@require_safe
def sound(request: HttpRequest, key: str, song_id: str, suffix: str) -> HttpResponseBase:
    """With no redirect or Content-Disposition, which would change the name it is saved under."""
    study = get_object_or_404(Study, legacy_key=key)
    for song, listed in file_names(study.songs.filter(pk=int(song_id))).items():
        if listed == f"{song_id}.{suffix}":
            melody = song.ground_truth()
            return sound_response(request, song.recording, melody.notes if melody else None)
    raise Http404("The study has no such file.")
