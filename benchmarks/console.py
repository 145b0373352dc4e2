"""Time every page of the console on simulated studies of 50,000 and 500,000 tasks.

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
from pathlib import Path

import django

from benchmarks.seeding import seed_study

REPEATS = 3
SLUG = "simulated"


def pages() -> dict[str, str]:
    from django.urls import reverse

    from collection.models import Study

    study = Study.objects.get(slug=SLUG)
    first, second = study.songs.order_by("pk")[:2]
    task = study.tasks.filter(tap_count__gt=0).latest("pk")

    def of_study(name: str, *arguments: object, **query: str | int) -> str:
        return reverse(f"console:{name}", args=[SLUG, *arguments], query=query)

    whole = ["study", "study-songs", "pick", "survey", "participants", "payments", "takes"]
    whole += ["analysis", "exports", "settings", "sharing"]
    return {
        "home": reverse("console:home"),
        "library": reverse("console:songs"),
        "song": reverse("console:song", args=[first.pk]),
        **{name: of_study(name) for name in whole},
        "participants, searched": of_study("participants", q=task.user_id[:8]),
        "participant": of_study("participant", task.user.pk),
        "takes, last page": of_study("takes", page=10**6),
        "takes, missed": of_study("takes", show="missed", q="song 1"),
        "take": of_study("take", task.pk),
        "analysis of a song": of_study("analysis", song=first.pk),
        "two-song test, a batch": of_study("pair", first=first.pk, second=second.pk),
        "figure 3": of_study("figure", first.pk, "contours", "png", screen=1),
        "figure 4": of_study("figure", first.pk, "timing", "png", screen=1),
        "figure 3, for print": of_study("figure", first.pk, "contours", "pdf"),
    }


def seed_with_sessions(tasks: int) -> None:
    """The simulated study, with an enrolment for each person, so that the payment table is full."""
    from collection.models import Enrolment

    study = seed_study(tasks, SLUG)
    Enrolment.objects.bulk_create(
        Enrolment(study=study, participant=person, token_hash=person.user_id)
        for person in study.participants.filter(enrolment=None)
    )


def measure(tasks: int) -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "qbtserver.settings"
    django.setup()
    from django.db import connection
    from django.test import Client
    from django.test.utils import CaptureQueriesContext

    from collection.database import prepare_database
    from collection.models import Study, Task
    from qbtserver.console.accounts import invite
    from retrieval.engine import warm_up

    prepare_database()
    if not Study.objects.exists():
        seed_with_sessions(tasks)
    warm_up()  # As `qbt serve` does before it listens.
    client = Client()
    client.force_login(invite("benchmark", administrator=True))
    print(f"\n{Task.objects.count():,} simulated tasks")
    print(f"{'page':24}{'first ms':>10}{'median ms':>11}{'CPU ms':>8}{'queries':>9}")
    for name, url in pages().items():
        wall, cpu = [], []
        for _ in range(REPEATS):
            with CaptureQueriesContext(connection) as queries:
                started, worked = time.perf_counter(), time.process_time()
                response = client.get(url)
                wall.append(1000 * (time.perf_counter() - started))
                cpu.append(1000 * (time.process_time() - worked))
            if response.status_code != 200:
                sys.exit(f"{url} answered {response.status_code}.")
        medians = f"{statistics.median(wall):11.0f}{statistics.median(cpu):8.0f}"
        print(f"{name:24}{wall[0]:10.0f}{medians}{len(queries):9}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description="Time the console's pages.")
    parser.add_argument("--tasks", type=int, nargs="+", default=[50_000, 500_000])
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
