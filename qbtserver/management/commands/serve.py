import os
from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand

from qbtserver.serving.server import Server


class Command(BaseCommand):
    help = "Serve the pages and the API with gunicorn, and score tasks as they arrive."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 lets phones connect.")
        parser.add_argument("--port", type=int, default=8000, help="0 picks a free one.")
        parser.add_argument("--workers", type=int, default=min(os.cpu_count() or 1, 4))
        parser.add_argument("--demo", action="store_true", help="Load the demo songs and study.")

    def handle(self, *, host: str, port: int, workers: int, demo: bool, **_: Any) -> None:
        if demo:
            from collection.demo import load_demo

            load_demo()

        def greet(bound_port: int) -> None:
            self.stdout.write(f"Tap a song: http://localhost:{bound_port}/")
            self.stdout.flush()

        Server(f"{host}:{port}", workers, greet).run()
