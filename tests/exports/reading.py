"""Running an export, and reading it back with other people's readers."""

import csv
import io
import json
import tempfile
from pathlib import Path

from django.conf import settings
from django.core.management import call_command


def qbt(*arguments):
    output = io.StringIO()
    call_command(*map(str, arguments), stdout=output)
    return output.getvalue()


def export(*options):
    """The new folder that `qbt export` has filled."""
    folder = Path(tempfile.mkdtemp(dir=settings.DATA_DIR)) / "export"
    qbt("export", folder, *options)
    return folder


def rows(folder, table):
    with (folder / f"{table}.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def manifest(folder):
    return json.loads((folder / "manifest.json").read_text())


def all_bytes(folder):
    return b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file())
