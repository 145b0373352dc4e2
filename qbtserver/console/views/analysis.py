"""The paper's tables and figures, on a page and as files; and the page of exports."""

import csv

import numpy as np
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from collection.datasets.escape import escape
from collection.models import Song, Study
from qbtserver.console.access import Request, for_analysts
from qbtserver.console.analysis import accuracy, answers
from qbtserver.console.analysis.pairs import PairTest
from qbtserver.console.analysis.table import Table
from qbtserver.console.analysis.takes import Results
from qbtserver.console.exports import FORMATS
from qbtserver.console.forms.analysis import PairChoice, SongChoice, songs_with_takes
from qbtserver.console.library import song_warnings

FIGURE_TYPES = {"svg": "image/svg+xml", "png": "image/png", "pdf": "application/pdf"}


@for_analysts
def analysis(request: Request, study: Study) -> HttpResponse:
    form = SongChoice(study, request.GET)
    if not form.is_valid():
        raise Http404("The study has no takes of this song.")
    song = form.cleaned_data["song"]
    results = Results(study, song)
    tables = {
        "participants": answers.participants_table(study, results),
        "helpfulness": answers.helpfulness_table(results),
        "matchers": accuracy.matchers_table(results.takes),
        "memory": accuracy.memory_table(results.takes),
        "training": accuracy.training_table(results.takes),
        "familiarity": accuracy.familiarity_table(results.takes),
    }
    if len(results.sung):
        tables["voice"] = accuracy.voice_table(study, song)
    if (name := request.GET.get("csv")) in tables:
        return _csv_response(tables[name], f"{study.slug}-{name}.csv")
    context = {
        "study": study,
        "form": form,
        "results": results,
        "tables": tables,
        "drawn": _most_tapped(results),
        "file_formats": list(FIGURE_TYPES),
    }
    return render(request, "console/results/analysis.html", context)


def _most_tapped(results: Results) -> Song | None:
    songs, counts = np.unique(results.takes["song"], return_counts=True)
    return Song.objects.get(pk=int(songs[counts.argmax()])) if len(songs) else None


@for_analysts
def pair(request: Request, study: Study) -> HttpResponse:
    form = PairChoice(study, request.GET or None)
    context = {"study": study, "form": form, "warnings": song_warnings(study)}
    if form.is_valid():
        test = PairTest(study, **form.cleaned_data)
        ranked, takes = test.advance()
        if ranked < takes:
            context |= {"ranked": ranked, "takes": takes}
        elif "csv" in request.GET:
            return _csv_response(test.table(), f"{study.slug}-two-songs.csv")
        else:
            context["table"] = test.table()
    return render(request, "console/results/pair.html", context)


@for_analysts
def figure(request: Request, study: Study, pk: int, name: str, file_format: str) -> HttpResponse:
    # matplotlib takes longer to import than the rest of the server.
    from qbtserver.console.analysis.figures import FIGURES, render_figure

    if name not in FIGURES or file_format not in FIGURE_TYPES:
        raise Http404
    song = get_object_or_404(songs_with_takes(study), pk=pk)
    filename = f"{study.slug}-{slugify(song.song_title, allow_unicode=True)}-{name}.{file_format}"
    return HttpResponse(
        render_figure(name, study, song, file_format, for_screen="screen" in request.GET),
        FIGURE_TYPES[file_format],
        headers={"Content-Disposition": content_disposition_header(True, filename)},
    )


@for_analysts
def exports(request: Request, study: Study) -> HttpResponse:
    people = study.participants.filter(preview=False)
    context = {
        "study": study,
        "formats": [each for each in FORMATS.values() if not each.owners_only],
        "private_formats": [each for each in FORMATS.values() if each.owners_only],
        "participants": people.count(),
        "may_publish": people.filter(may_publish=True).count(),
    }
    return render(request, "console/results/exports.html", context)


def _csv_response(table: Table, filename: str) -> HttpResponse:
    headers = {"Content-Disposition": content_disposition_header(True, filename)}
    response = HttpResponse("\N{BOM}", "text/csv; charset=utf-8", headers=headers)
    csv.writer(response).writerows(map(escape, row) for row in (table.columns, *table.rows))
    return response
