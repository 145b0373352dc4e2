import random

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from collection.formats.audio import AudioUnavailable, audio_available
from retrieval.engine.notes import MAX_NOTES

from .service import published_library

SUGGESTIONS = 12
RECORDING_SECONDS = 20


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    catalogue, names = published_library()
    picked = random.sample(range(len(catalogue)), min(SUGGESTIONS, len(catalogue)))
    context = {
        "song_count": len(catalogue),
        "suggestions": sorted(
            name.title for name in names(catalogue.songs[picked].tolist()).values()
        ),
        "max_notes": MAX_NOTES,
        "max_seconds": RECORDING_SECONDS,
        "audio_hint": "" if audio_available() else str(AudioUnavailable()),
    }
    return render(request, "search/home.html", context)
