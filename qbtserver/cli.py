"""The `qbt` command: Django's management commands, on a database that is ready for them."""

import os
import sys

import django
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line, get_commands
from django.db import OperationalError

from collection.database import prepare_database

# These either need no database or decide for themselves when to prepare it.
UNPREPARED_COMMANDS = {
    "check",
    "evaluate",
    "fit",
    "makemigrations",
    "restore",
    "search",
    "showmigrations",
}


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "qbtserver.settings"
    try:
        _run(sys.argv[1] if len(sys.argv) > 1 else "help")
    except ImproperlyConfigured as error:
        sys.exit(f"qbt: {error}")
    except OperationalError as error:
        sys.exit(f"qbt: The database cannot be used: {error}")
    except (PermissionError, NotADirectoryError, FileExistsError) as error:
        sys.exit(f"qbt: {error.filename}: {error.strerror}.")


def _run(command: str) -> None:
    if not os.access(settings.PACKAGE_DIR, os.W_OK):
        # Numba keeps its compiled code beside the source if it can, and this user may have no home.
        os.environ.setdefault("NUMBA_CACHE_DIR", str(settings.DATA_DIR / "cache" / "numba"))
        os.environ.setdefault("MPLCONFIGDIR", str(settings.DATA_DIR / "cache" / "matplotlib"))
    django.setup()
    asks_for_help = not {"-h", "--help"}.isdisjoint(sys.argv)
    if command in get_commands().keys() - UNPREPARED_COMMANDS and not asks_for_help:
        prepare_database()
    execute_from_command_line()
