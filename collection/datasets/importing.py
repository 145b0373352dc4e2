"""Importing a data set: read and check all of it, and only then write."""

from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

from django.db import transaction
from tqdm import tqdm

from collection.datasets.dataset import Record
from collection.datasets.report import Report
from collection.datasets.songs import Songs
from collection.datasets.sources import open_dataset
from collection.datasets.studies import Studies
from collection.datasets.tasks import Tasks
from collection.datasets.users import Users


def import_dataset(
    path: Path, *, study: str | None = None, app_codes: bool | None = None, lenient: bool = False
) -> Report:
    """Raises FormatError before it writes anything. If it is interrupted, run it again.

    `app_codes` says whether handedness has the 2013 client's codes, as in a Rails database.
    A database cannot easily be corrected, so it is always read leniently.
    """
    with open_dataset(path) as dataset, TemporaryFile() as spool:
        report = Report(strict=dataset.from_csv and not lenient, codes_in_doubt=not dataset.is_ours)
        if missing := dataset.missing_columns():
            report.note(f"These columns are missing, so are left empty: {', '.join(missing)}.")
        studies = Studies(dataset, path.resolve().stem, study)
        songs = Songs(dataset, studies, report)
        users = Users(
            dataset, studies, report, dataset.is_rails if app_codes is None else app_codes
        )
        tasks = Tasks(dataset, songs, users, report, spool)
        with _progress("Checking", dataset.records("tasks")) as records:
            tasks.check(records)

        with transaction.atomic():
            studies.save()
            songs.save()
            users.save()
        with _progress("Storing") as progress:
            for stored in tasks.save():
                progress.update(stored)
    report.studies = [each.slug for each in studies.all]
    return report


def _progress(doing: str, records: Iterable[Record] | None = None) -> "tqdm[Any]":
    """Shown only on a terminal."""
    return tqdm(records, doing, unit=" tasks", leave=False, disable=None)
