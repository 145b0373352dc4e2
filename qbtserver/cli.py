"""The `qbt` command: Django's management commands, on a database that is ready for them."""

import os
import sys

import django
from django.core.management import execute_from_command_line, get_commands

from collection.database import prepare_database

# These either need no database or decide for themselves when to prepare it.
UNPREPARED_COMMANDS = {"check", "evaluate", "fit", "makemigrations", "restore", "search"}


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "qbtserver.settings"
    django.setup()
    command = sys.argv[1] if len(sys.argv) > 1 else "help"
    asks_for_help = not {"-h", "--help"}.isdisjoint(sys.argv)
    if command in get_commands().keys() - UNPREPARED_COMMANDS and not asks_for_help:
        prepare_database()
    execute_from_command_line()
