from functools import partial
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from tqdm import tqdm

from collection.formats import FormatError
from collection.formats.melody import DEFAULT_METHOD, METHODS
from collection.song_import import preview, read_songs, store


class Command(BaseCommand):
    help = "Import and publish songs from a folder, a zip, a song list or one MIDI or .onset file."
    requires_system_checks = ()

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("path", type=Path)
        parser.add_argument(
            "--melody",
            choices=METHODS,
            default=DEFAULT_METHOD,
            help="how to find the melody in an arrangement (default: %(default)s)",
        )
        parser.add_argument(
            "--private", action="store_true", help="keep the songs out of public search"
        )
        parser.add_argument("--dry-run", action="store_true", help="report, but store nothing")

    def handle(self, *, path: Path, melody: str, private: bool, dry_run: bool, **_: Any) -> None:
        # On a terminal, a bar appears once a step has taken two seconds.
        bar = partial(tqdm, unit=" songs", delay=2, mininterval=0.5, disable=None)
        try:
            plan = read_songs(path, method=melody, progress=partial(bar, desc="Reading"))
            if dry_run:
                report = preview(plan)
            else:
                report = store(plan, published=not private, progress=partial(bar, desc="Storing"))
        except FormatError as error:
            raise CommandError(f"{path}: {error}") from error
        except KeyboardInterrupt:
            raise CommandError(
                "Interrupted. Run the same command again to finish.", returncode=130
            ) from None

        for warning in report.warnings:
            self.stdout.write(str(warning))
        for problem in report.problems:
            self.stdout.write(self.style.WARNING(f"Left out {problem}"))
        if not report.results:
            raise CommandError("No song could be read.")
        self.stdout.write(report.summary() + (" Nothing was stored." if dry_run else ""))
