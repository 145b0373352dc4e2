"""Time the console's pages and the REST lists on simulated studies of three sizes.

    python -m benchmarks.console [--tasks N ...] [--keep DIR]

Pages go through Django's whole stack, without a socket. Each is asked for three times: the first
time shows the cost of imports and empty caches, and the median is the figure to quote.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from importlib import import_module
from pathlib import Path

import django

from benchmarks.seeding import SUNG, TAPPED, seed_studies

REPEATS = 3
RESPONDENTS = 500


def pages() -> dict[str, str]:
    """All that the console answers to a GET, but for an upload's preview and stored images."""
    from django.urls import reverse

    from collection.models import Study, Task

    study = Study.objects.get(slug=TAPPED)
    first, second = study.songs.order_by("pk")[:2]
    task = study.tasks.filter(tap_count__gt=0).latest("pk")
    sung = Task.objects.filter(sung=True).latest("pk")

    def page(name: str, *arguments: object, **query: str | int) -> str:
        return reverse(f"console:{name}", args=arguments, query=query)

    of_server = ["home", "songs", "upload", "account", "people", "log", "login"]
    of_study = ["study", "settings", "sharing", "lab", "qr", "study-songs", "pick", "survey"]
    of_study += ["survey-pick", "participants", "payments", "takes", "analysis", "pair", "exports"]
    return {
        **{name: page(name) for name in of_server},
        **{name: page(name, TAPPED) for name in of_study},
        "survey's questions": study.survey.get_absolute_url(),
        "song": page("song", first.pk),
        "song's sound": page("song-sound", first.pk),
        "participants, searched": page("participants", TAPPED, q=task.user_id[:8]),
        "payments, last page": page("payments", TAPPED, page=10**6),
        "participant": page("participant", TAPPED, task.user.pk),
        "takes, last page": page("takes", TAPPED, page=10**6),
        "takes, missed": page("takes", TAPPED, show="missed"),
        "takes, searched": page("takes", TAPPED, q="song 1"),
        "takes, flagged": page("takes", TAPPED, show="all", flag="coarse_clock"),
        "take": page("take", TAPPED, task.pk),
        "take's sound": page("take-sound", TAPPED, task.pk),
        "analysis of a song": page("analysis", TAPPED, song=first.pk),
        "two-song test, a batch": page("pair", TAPPED, first=first.pk, second=second.pk),
        "figure 3": page("figure", TAPPED, first.pk, "contours", "png", screen=1),
        "figure 4": page("figure", TAPPED, first.pk, "timing", "png", screen=1),
        "figure 3, as PDF": page("figure", TAPPED, first.pk, "contours", "pdf"),
        "figure 4, as SVG": page("figure", TAPPED, first.pk, "timing", "svg"),
        "sung take": page("take", SUNG, sung.pk),
        "sung take's recording": page("recording", SUNG, sung.pk),
        "analysis of sung takes": page("analysis", SUNG),
    }


def rest_lists() -> dict[str, str]:
    from django.urls import reverse
    from rest_framework.pagination import Cursor

    from collection.api.pagination import Pages
    from collection.models import Task

    task = Task.objects.filter(study__slug=TAPPED).latest("pk")
    pagination = Pages()
    pagination.base_url = reverse("task-list", query={"study": TAPPED})
    filters = {
        "study": TAPPED,
        "song_title": task.song_title,
        "user_id": task.user_id,
        "session_id": task.session_id,
        "received_after": task.received_at.isoformat(),
        "excluded": "true",
        "page_size": "1000",
    }
    return {
        **{f"/{table}s": reverse(f"{table}-list") for table in ("song", "user", "task")},
        "/users?study": reverse("user-list", query={"study": TAPPED}),
        **{f"/tasks?{name}": reverse("task-list", query={name: filters[name]}) for name in filters},
        "/tasks, last page": pagination.encode_cursor(Cursor(0, False, task.pk - 100)),
    }


def add_survey() -> None:
    """Of the tapped study's songs, answered by some of its participants."""
    from collection.models import Study
    from qbtserver.console.models import Survey, SurveyAnswer

    study = Study.objects.get(slug=TAPPED)
    songs = study.songs.all()
    survey = Survey.objects.create(study=study)
    survey.songs.set(songs)
    for reply in study.participants.values_list("user_id", flat=True)[:RESPONDENTS]:
        SurveyAnswer.objects.bulk_create(
            SurveyAnswer(survey=survey, reply=reply, song=song, knows=1) for song in songs
        )


def measure(tasks: int) -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "qbtserver.settings"
    django.setup()
    from django.db import connection
    from django.test import Client
    from django.test.utils import CaptureQueriesContext

    from collection.database import prepare_database
    from collection.models import Study
    from qbtserver.console.accounts import invite
    from qbtserver.console.models import PairScore, Survey
    from retrieval.engine import warm_up

    prepare_database()
    if not Study.objects.exists():
        seed_studies(tasks)
    if not Survey.objects.exists():
        add_survey()
    PairScore.objects.all().delete()
    # As `qbt serve` does before it listens.
    warm_up()
    import_module("qbtserver.console.analysis.figures")
    client = Client()
    client.force_login(invite("benchmark", administrator=True))
    print(f"\n{tasks:,} simulated tasks")
    print(f"{'page':24}{'first ms':>10}{'median ms':>11}{'CPU ms':>8}{'queries':>9}")
    for name, url in (pages() | rest_lists()).items():
        wall, cpu = [], []
        for _ in range(REPEATS):
            with CaptureQueriesContext(connection) as queries:
                started, worked = time.perf_counter(), time.process_time()
                response = client.get(url)
                response.getvalue()
                wall.append(1000 * (time.perf_counter() - started))
                cpu.append(1000 * (time.process_time() - worked))
            if response.status_code != 200:
                sys.exit(f"{url} answered {response.status_code}.")
        medians = f"{statistics.median(wall):11.0f}{statistics.median(cpu):8.0f}"
        print(f"{name:24}{wall[0]:10.0f}{medians}{len(queries):9}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description="Time the console's pages.")
    parser.add_argument("--tasks", type=int, nargs="+", default=[3_000, 50_000, 500_000])
    parser.add_argument("--keep", type=Path, help="keep the seeded databases here, for another run")
    options = parser.parse_args()
    if len(options.tasks) > 1:
        # Django's settings are fixed once read, so each database gets a process.
        keep = ["--keep", str(options.keep)] if options.keep else []
        for tasks in options.tasks:
            command = [sys.executable, "-m", "benchmarks.console", "--tasks", str(tasks), *keep]
            subprocess.run(command, check=True)
        return
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["QBT_DATA_DIR"] = str(Path(options.keep or scratch) / str(options.tasks[0]))
        os.environ.pop("DATABASE_URL", None)
        measure(options.tasks[0])


if __name__ == "__main__":
    main()
