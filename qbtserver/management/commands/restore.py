from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from qbtserver.backup.restoring import RestoreError, restore_backup


class Command(BaseCommand):
    help = "Load a backup into this server's database, SQLite or PostgreSQL. Stop the server first."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("backup", type=Path, help="A file that qbt backup made.")
        parser.add_argument("--replace", action="store_true", help="Erase what is here now.")

    def handle(self, *, backup: Path, replace: bool, **_: Any) -> None:
        if not backup.is_file():
            raise CommandError(f"{backup} is not a file.")
        try:
            contents = restore_backup(backup, replace=replace)
        except (RestoreError, OSError) as error:
            raise CommandError(error) from None
        self.stdout.write(f"Restored {contents}.")
