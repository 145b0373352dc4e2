from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.contrib.auth.models import User
from django.core.management.base import BaseCommand, CommandError
from django.utils import timezone

from collection.models import Song, Study
from qbtserver.backup.writing import write_backup


class Command(BaseCommand):
    help = "Save the database and the audio in one zip. The server may keep running."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "out",
            type=Path,
            nargs="?",
            default=Path(),
            help="A new .zip file, or a folder to put one in.",
        )

    def handle(self, *, out: Path, **_: Any) -> None:
        # Run from another folder, as by cron, the command sees a new and empty server.
        if not any(model.objects.exists() for model in (User, Song, Study)):
            raise CommandError(
                "This server is empty, so nothing was saved. "
                f"Are QBT_DATA_DIR ({settings.DATA_DIR}) and DATABASE_URL those that it runs with?"
            )
        is_file = out.suffix and not out.is_dir()
        path = out if is_file else out / f"qbt-backup-{timezone.now():%Y%m%d-%H%M%S}.zip"
        if path.exists():
            raise CommandError(f"{path} exists already. Choose another name.")
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            contents = write_backup(path)
        except OSError as error:
            raise CommandError(f"Cannot write {path}: {error.strerror or error}.") from None
        for name in contents.missing_files:
            self.stderr.write(f"Left out, because the file store does not have it: {name}")
        self.stdout.write(f"Saved {contents} in {path}")
