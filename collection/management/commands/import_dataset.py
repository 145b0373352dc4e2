from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management.base import BaseCommand, CommandError

from collection.datasets.importing import import_dataset
from collection.formats import FormatError
from collection.models import Study


class Command(BaseCommand):
    help = "Import a Rails database, the published QBT-Extended data set, or a qbtserver export."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("path", type=Path, help="An SQLite file, a folder or a zip.")
        parser.add_argument(
            "--study", metavar="SLUG", help="Put everything in this study, new or existing."
        )
        parser.add_argument(
            "--handedness",
            choices=["app", "published"],
            help="The file's codes: the 2013 app's (0 left, -1 both), or the published data "
            "set's (-1 left, 0 both). By default, the app's only for a Rails database.",
        )
        parser.add_argument(
            "--lenient",
            action="store_true",
            help="Import what can be read of a bad CSV row and keep it aside, rather than stop.",
        )

    def handle(self, *, path: Path, study: str | None, **options: Any) -> None:
        app_codes = options["handedness"] == "app" if options["handedness"] else None
        try:
            if study is not None:
                Study._meta.get_field("slug").clean(study, None)
        except ValidationError as error:
            raise CommandError(f"--study: {error.messages[0]}") from error
        try:
            report = import_dataset(
                path, study=study, app_codes=app_codes, lenient=options["lenient"]
            )
        except FormatError as error:
            raise CommandError(f"{path}: {error} Nothing was imported.") from error
        except OSError as error:
            raise CommandError(f"{path}: {error}") from error
        for line in report.lines():
            self.stdout.write(line)
