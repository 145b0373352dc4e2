"""The lyrics survey: its public page, and the experimenter's ranking."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from collection.models import Study
from qbtserver.console.access import Request, for_analysts, for_owners
from qbtserver.console.addresses import shareable_link
from qbtserver.console.forms.songs import SongSearch, selected_songs
from qbtserver.console.forms.surveys import ReplyForm, TopSongsForm
from qbtserver.console.library import add_songs, has_ground_truth, usable_songs
from qbtserver.console.models import Survey
from qbtserver.console.views.common import page_of, posted


@never_cache
def answer(request: HttpRequest, key: str) -> HttpResponse:
    """For anyone who has the link. Nothing about them is stored."""
    survey = get_object_or_404(Survey, key=key)
    if not survey.is_open or "thanks" in request.GET:
        return render(request, "console/surveys/answer.html", {"survey": survey})
    form = ReplyForm(survey, posted(request))
    if form.is_valid():
        form.save()
        return redirect(f"{survey.get_absolute_url()}?thanks")
    return render(request, "console/surveys/answer.html", {"survey": survey, "form": form})


@for_analysts
def ranking(request: Request, study: Study) -> HttpResponse:
    context: dict[str, object] = {"study": study}
    if survey := Survey.objects.filter(study=study).first():
        context |= {
            "survey": survey,
            "standings": survey.ranking(),
            "link": shareable_link(request, survey.get_absolute_url()),
            "in_study": set(survey.songs.filter(studies=study).values_list("pk", flat=True)),
            "form": TopSongsForm(),
        }
    return render(request, "console/surveys/ranking.html", context)


@for_owners
def pick(request: Request, study: Study) -> HttpResponse:
    with_lyrics = usable_songs(request.user).exclude(lyrics="")
    songs = SongSearch.narrow(request, with_lyrics.exclude(surveys__study=study))
    if request.method == "POST":
        survey, _ = Survey.objects.get_or_create(study=study)
        chosen = selected_songs(request, songs)
        if survey.songs.count() + chosen.count() <= Survey.MAX_SONGS:
            survey.songs.add(*chosen)
            return redirect("console:survey", study.slug)
        messages.error(request, f"A survey holds at most {Survey.MAX_SONGS} songs.")
    page = page_of(request, songs.annotate(has_truth=has_ground_truth()))
    return render(request, "console/surveys/pick.html", {"study": study, "page": page})


@for_owners
@require_POST
def change(request: Request, study: Study) -> HttpResponse:
    survey = get_object_or_404(Survey, study=study)
    if "remove" in request.POST:
        survey.songs.remove(*selected_songs(request, survey.songs.all()))
    else:
        survey.is_open = "open" in request.POST
        survey.save()
    return redirect("console:survey", study.slug)


@for_owners
@require_POST
def use_top_songs(request: Request, study: Study) -> HttpResponse:
    survey = get_object_or_404(Survey, study=study)
    form = TopSongsForm(request.POST)
    if not form.is_valid():
        messages.error(request, f"Give a number of songs from 1 to {Survey.MAX_SONGS}.")
        return redirect("console:survey", study.slug)
    top = survey.ranking()[: form.cleaned_data["count"]]
    add_songs(study, (standing.song.pk for standing in top))
    messages.success(request, f"The survey’s top {len(top)} are in the study.")
    return redirect("console:study-songs", study.slug)
