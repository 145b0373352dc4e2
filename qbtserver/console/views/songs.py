"""The song library: list, hear, edit, publish and delete."""

from django.contrib import messages
from django.db import transaction
from django.db.models import ProtectedError
from django.http import FileResponse, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import pluralize
from django.views.decorators.http import require_POST

from collection.models import Melody, Revision, Song, Study
from collection.song_import import choose_melodies
from collection.studies.sound import sound_response
from qbtserver.console.access import Request, signed_in
from qbtserver.console.forms.songs import SongForm, SongSearch, selected_songs
from qbtserver.console.library import has_ground_truth
from qbtserver.console.playback import notes_roll
from qbtserver.console.song_files import delete_song
from qbtserver.console.views.common import page_of


@signed_in
def library(request: Request) -> HttpResponse:
    if request.method == "POST":
        return _set_published(request)
    songs = SongSearch.narrow(request, Song.objects.visible_to(request.user))
    page = page_of(request, songs.annotate(has_truth=has_ground_truth()))
    return render(request, "console/songs/library.html", {"page": page})


def _set_published(request: Request) -> HttpResponse:
    own = SongSearch.narrow(request, Song.objects.owned_by(request.user))
    publish = "publish" in request.POST
    with transaction.atomic():
        chosen = selected_songs(request, own)
        # Without notes there is nothing to find, and the title may be a participant's own words.
        count = (chosen.filter(has_ground_truth()) if publish else chosen).update(published=publish)
        Revision.advance(Revision.SONGS)
    done = "Published" if publish else "Made private:"
    messages.success(request, f"{done} {count} song{pluralize(count)}.")
    return redirect(request.get_full_path())


@signed_in
def song(request: Request, pk: int) -> HttpResponse:
    shown = get_object_or_404(Song.objects.visible_to(request.user), pk=pk)
    own = Song.objects.owned_by(request.user).filter(pk=pk)
    form = None
    if request.method == "POST":
        form = SongForm(request.POST, request.FILES, instance=get_object_or_404(own))
        if form.is_valid():
            form.save()
            messages.success(request, "Saved.")
            return redirect("console:song", pk)
    elif own.exists():
        form = SongForm(instance=shown)
    melodies = [
        (melody, notes_roll(melody.notes, f"Piano roll of {melody.label or shown}"))
        for melody in shown.melodies.order_by("-in_use", "position")
    ]
    studies = Study.objects.visible_to(request.user).filter(songs=shown)
    context = {"song": shown, "form": form, "melodies": melodies, "studies": studies}
    return render(request, "console/songs/song.html", context)


@signed_in
def song_sound(request: Request, pk: int) -> HttpResponseBase:
    """What a participant would hear."""
    heard = get_object_or_404(Song.objects.visible_to(request.user), pk=pk)
    melody = heard.ground_truth()
    return sound_response(request, heard.recording, melody.notes if melody else None)


@signed_in
def score_image(request: Request, pk: int) -> FileResponse:
    shown = get_object_or_404(Song.objects.visible_to(request.user).exclude(score_image=""), pk=pk)
    return FileResponse(shown.score_image.open(), filename=shown.score_image.name)


@signed_in
def melody_sound(request: Request, pk: int) -> HttpResponseBase:
    melody = get_object_or_404(Melody, pk=pk, song__in=Song.objects.visible_to(request.user))
    return sound_response(request, None, melody.notes)


@signed_in
@require_POST
def choose_melody(request: Request, pk: int) -> HttpResponse:
    melody = get_object_or_404(Melody, pk=pk, song__in=Song.objects.owned_by(request.user))
    choose_melodies(melody.song, [melody.pk])
    messages.success(request, "This track is now the melody. Takes will be scored again.")
    return redirect("console:song", melody.song_id)


@signed_in
@require_POST
def delete(request: Request, pk: int) -> HttpResponse:
    doomed = get_object_or_404(Song.objects.owned_by(request.user), pk=pk)
    if doomed.studies.exists() or doomed.surveys.exists():
        messages.error(request, "A study or its survey uses this song. Take it out there first.")
        return redirect("console:song", pk)
    try:
        delete_song(doomed)
    except ProtectedError:
        messages.error(request, "Participants have been given this song, so it must be kept.")
        return redirect("console:song", pk)
    messages.success(request, f"Deleted “{doomed}”.")
    return redirect("console:songs")
