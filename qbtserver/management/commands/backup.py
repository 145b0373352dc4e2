from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError
from django.utils import timezone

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
            help="A new file, or a folder to put it in.",
        )

    def handle(self, *, out: Path, **_: Any) -> None:
        path = out / f"qbt-backup-{timezone.now():%Y%m%d-%H%M%S}.zip" if out.is_dir() else out
        if path.exists():
            raise CommandError(f"{path} exists already. Choose another name.")
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            contents = write_backup(path)
        except OSError as error:
            raise CommandError(f"Cannot write {path}: {error.strerror}.") from None
        for name in contents.missing_files:
            self.stderr.write(f"Left out, because the file store does not have it: {name}")
        self.stdout.write(f"Saved {contents} in {path}")
