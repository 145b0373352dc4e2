import errno
import os
from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand, CommandError
from django.db import transaction
from django.urls import reverse

from collection.demo import demo_tunes, load_demo
from collection.models import Song, Study
from qbtserver.console.accounts import first_sign_in_path
from qbtserver.serving.greeting import greeting
from qbtserver.serving.network import claim_port
from qbtserver.serving.server import Server


class Command(BaseCommand):
    help = "Serve the pages and the API with gunicorn, and score tasks as they arrive."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 lets phones connect.")
        parser.add_argument("--port", type=int, default=8000, help="0 picks a free one.")
        parser.add_argument("--workers", type=int, default=min(os.cpu_count() or 1, 4))
        parser.add_argument("--demo", action="store_true", help="Load the demo songs and study.")

    def handle(self, *, host: str, port: int, workers: int, demo: bool, **_: Any) -> None:
        if workers < 1 or not 0 <= port <= 65535:
            raise CommandError("--workers must be at least 1, and --port from 0 to 65535.")
        try:
            claimed = claim_port(host, port)
        except OSError as error:
            if error.errno == errno.EADDRINUSE:
                raise CommandError(
                    f"Port {port} is in use. Stop the program that has it, or choose another: "
                    f"qbt serve --port {port + 1}, or make run PORT={port + 1}."
                ) from None
            raise CommandError(f"Cannot listen on {host}, port {port}: {error.strerror}.") from None

        paths = {"Tap a song": "/"}
        if demo:
            paths["Take the demo study"] = _demo_study().get_absolute_url()
        if sign_in := first_sign_in_path():
            paths["Choose the experimenter's password"] = sign_in
        else:
            paths["Experimenter's console"] = reverse("console:home")
        text = greeting(host, claimed.getsockname()[1], paths, qr_code=self.stdout.isatty())

        def greet() -> None:
            self.stdout.write(text)
            self.stdout.flush()

        Server(claimed, workers, greet).run()


@transaction.atomic
def _demo_study() -> Study:
    """Made once. Whatever the experimenter then does to it stands."""
    load_demo()
    design = {"title": "Demo study", "status": Study.Status.OPEN, "songs_per_participant": 5}
    study, created = Study.objects.get_or_create(slug="demo", defaults=design)
    if created:
        titles = [tune.title for tune in demo_tunes()]
        study.songs.set(Song.objects.filter(song_title__in=titles, published=True))
    return study
