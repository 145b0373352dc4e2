"""A study's songs: how well each is covered, and adding or removing them."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize
from django.views.decorators.http import require_POST

from collection.models import Study
from collection.studies.watching import coverage
from qbtserver.console.access import Request, for_analysts, for_owners
from qbtserver.console.forms.songs import SongSearch, selected_songs
from qbtserver.console.library import add_songs, has_ground_truth, song_warnings, usable_songs
from qbtserver.console.views.common import page_of

SONGS_PER_PAGE = 100


@for_analysts
def study_songs(request: Request, study: Study) -> HttpResponse:
    songs = SongSearch.narrow(request, study.songs.annotate(has_truth=has_ground_truth()))
    page = page_of(request, songs, SONGS_PER_PAGE)
    covered = coverage(study)
    context = {
        "study": study,
        "page": page,
        "most": max(
            (max(each.long_term, each.short_term, each.sung, 1) for each in covered.values()),
            default=1,
        ),
        "rows": [(song, covered[song.song_title]) for song in page],
        "warnings": song_warnings(study),
    }
    return render(request, "console/studies/songs.html", context)


@for_owners
def pick(request: Request, study: Study) -> HttpResponse:
    songs = SongSearch.narrow(request, usable_songs(request.user).exclude(studies=study))
    if request.method == "POST":
        chosen = list(selected_songs(request, songs).values_list("pk", flat=True))
        if chosen:
            add_songs(study, chosen)
            messages.success(request, f"Added {len(chosen):,} song{pluralize(len(chosen))}.")
            return redirect("console:study", study.slug)
        messages.error(request, "Tick the songs to add.")
    page = page_of(request, songs.annotate(has_truth=has_ground_truth()))
    return render(request, "console/studies/pick.html", {"study": study, "page": page})


@for_owners
@require_POST
def remove(request: Request, study: Study) -> HttpResponse:
    chosen = selected_songs(request, study.songs.all())
    count = chosen.count()
    if study.status == Study.Status.OPEN and count == study.songs.count():
        messages.error(request, "An open study needs a song. Pause it first.")
    else:
        study.songs.remove(*chosen)
        messages.success(request, f"Removed {count} song{pluralize(count)}. Takes are kept.")
    return redirect("console:study-songs", study.slug)
