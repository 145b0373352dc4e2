"""The `qbt` command: Django's management commands, on a database that is ready for them."""

import os
import sys
from importlib.metadata import version

import django
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line, get_commands, load_command_class
from django.db import DatabaseError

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
    except DatabaseError as error:
        sys.exit(f"qbt: The database cannot be used: {error}")
    except (PermissionError, NotADirectoryError, FileExistsError) as error:
        sys.exit(f"qbt: {error.filename}: {error.strerror}.")
    except KeyboardInterrupt:
        print("qbt: Interrupted.", file=sys.stderr)
        sys.exit(130)


def _run(command: str) -> None:
    if not os.access(settings.PACKAGE_DIR, os.W_OK):
        # Numba keeps its compiled code beside the source if it can, and this user may have no home.
        os.environ.setdefault("NUMBA_CACHE_DIR", str(settings.DATA_DIR / "cache" / "numba"))
        os.environ.setdefault("MPLCONFIGDIR", str(settings.DATA_DIR / "cache" / "matplotlib"))
    if command in ("version", "--version"):  # Django would give its own.
        print(f"qbtserver {version('qbtserver')}")
        return
    django.setup()
    if sys.argv[1:] in ([], ["help"], ["-h"], ["--help"]):
        print(_overview())
        return
    asks_for_help = not {"-h", "--help"}.isdisjoint(sys.argv)
    if command in get_commands().keys() - UNPREPARED_COMMANDS and not asks_for_help:
        prepare_database()
    execute_from_command_line()


def _overview() -> str:
    """Django's own help would bury these among fifty others."""
    rows = [
        f"  {name:16}{load_command_class(app, name).help.splitlines()[0]}"
        for name, app in sorted(get_commands().items())
        if app.startswith(("qbtserver", "retrieval", "collection"))
    ]
    more = "qbt COMMAND --help gives the options, and qbt help --commands lists Django's too."
    return "\n".join(["Usage: qbt COMMAND [OPTIONS]", "", *rows, "", more])
