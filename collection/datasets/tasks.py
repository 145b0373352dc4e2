"""A data set's tasks: all checked first, then stored in batches between which uploads carry on."""

import hashlib
import json
import pickle
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import UTC
from itertools import islice
from typing import IO

from django.db import transaction
from django.utils.dateparse import parse_datetime
from rest_framework import serializers

from collection.datasets.dataset import Dataset, Record
from collection.datasets.inserting import Inserter, id_of
from collection.datasets.report import Report
from collection.datasets.songs import Songs
from collection.datasets.users import Users
from collection.legacy.placeholders import read_user_id
from collection.legacy.records import kept_aside, read_task
from collection.legacy.values import Remarks, read_columns
from collection.models import RefusedUpload, Task
from collection.tasks.flags import FLAGS, add_flag
from collection.tasks.validation import TaskInput

BATCH = 500

# A user's id, their task if it could be read, and its record if that is to be kept aside.
Checked = tuple[str, Task | None, tuple[Record, Remarks] | None]


class Tasks:
    """Checked tasks wait in the `spool` file, so that their number costs no memory."""

    def __init__(
        self, dataset: Dataset, songs: Songs, users: Users, report: Report, spool: IO[bytes]
    ) -> None:
        self._dataset, self._songs, self._users, self._report = dataset, songs, users, report
        self._spool, self._batches = spool, 0
        self._rhythms: set[int] = set()
        self._alike: Counter[str] = Counter()
        self._rules = TaskInput().fields

    def check(self, records: Iterable[Record]) -> None:
        checked = filter(None, map(self._check, records))
        while batch := list(islice(checked, BATCH)):
            pickle.dump(batch, self._spool)
            self._batches += 1

    def save(self) -> Iterator[int]:
        """Yields the size of each batch once it is stored."""
        inserter = Inserter(Task)
        self._spool.seek(0)
        for _ in range(self._batches):
            batch: list[Checked] = pickle.load(self._spool)
            tasks, aside = [], []
            for user_id, task, remarked in batch:
                participant = self._users.by_id[user_id]
                if task:
                    task.user, task.study_id = participant, participant.study_id
                    tasks.append(task)
                if remarked:
                    record, remarks = remarked
                    aside.append(
                        kept_aside(participant, record.table, record.as_it_came(), remarks)
                    )
            with transaction.atomic():
                new = _not_yet_stored(tasks)
                inserter.insert(new)
                RefusedUpload.objects.bulk_create(aside, ignore_conflicts=True)
            self._report.new["tasks"] += len(new)
            self._report.already_here["tasks"] += len(tasks) - len(new)
            self._report.kept_aside += len(aside)
            yield len(batch)

    def _check(self, record: Record) -> Checked | None:
        remarks, fields, is_rails = Remarks(), record.fields, self._dataset.is_rails
        participant = self._users.named(read_user_id(fields, remarks))
        if participant is None:
            self._report.erased["tasks"] += 1
            return None
        if not is_rails:
            fields = fields | {"tap_data": fields["tap_data"] or ""}  # NULL is a skip here.
        task = read_task(participant, fields, remarks, from_app=is_rails)
        if task:
            # The Rails server stored each replay again. Elsewhere, every row counts.
            if not is_rails and not fields.get("upload_id"):
                self._alike[task.digest] += 1
                task.upload_id += f":{self._alike[task.digest]}"
            task.pk, task.song_id = id_of(record), self._songs.title_here(task.song_title)
            self._flag_copy(task, participant.study.slug)
            self._restore_details(task, record, remarks)
        self._report.review(record, remarks)
        return participant.user_id, task, (record, remarks) if remarks else None

    def _flag_copy(self, task: Task, study: str) -> None:
        if task.rhythm_digest is not None:
            rhythm = hash((study, task.preview, task.rhythm_digest))
            if rhythm in self._rhythms:
                add_flag(task, "copy")
            self._rhythms.add(rhythm)

    def _restore_details(self, task: Task, record: Record, remarks: Remarks) -> None:
        """What the server, rather than the client, had recorded."""
        fields = record.fields
        for name, value in read_columns(Task, ("excluded", "plays"), fields, remarks).items():
            setattr(task, name, value)
        if "flags" in fields:
            given = dict.fromkeys((fields["flags"] or "").split())
            task.flags = " ".join(name for name in given if name in FLAGS)
        for name, read in (("upload_id", str), ("interruptions", json.loads)):
            try:
                if text := fields.get(name):
                    setattr(task, name, self._rules[name].run_validation(read(text)))
            except (ValueError, serializers.ValidationError):
                remarks.losses.append(f"{name}: It is not in the form that an export has.")
        with suppress(ValueError):
            if moment := parse_datetime(
                fields.get("received_at") or fields.get("created_at") or ""
            ):
                task.received_at = moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def _not_yet_stored(tasks: list[Task]) -> list[Task]:
    """An upload id that belongs to another participant is swapped for one derived from it."""
    ids = [upload_id for task in tasks for upload_id in (task.upload_id, _spare_id(task))]
    holders = dict(Task.objects.filter(upload_id__in=ids).values_list("upload_id", "user_id"))
    new = []
    for task in tasks:
        if holders.get(task.upload_id, task.user_id) != task.user_id:
            task.upload_id = _spare_id(task)
        if task.upload_id not in holders:
            holders[task.upload_id] = task.user_id
            new.append(task)
    return new


def _spare_id(task: Task) -> str:
    digest = hashlib.blake2b(f"{task.user_id} {task.upload_id}".encode(), digest_size=16)
    return f"import:{digest.hexdigest()}"
