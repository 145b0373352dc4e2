"""A data set's tasks: all checked first, then stored in batches between which uploads carry on."""

import hashlib
import json
import pickle
from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from typing import IO, NamedTuple

from django.db import transaction
from rest_framework import serializers

from collection.bulk import batches, insert_instances
from collection.datasets.dataset import Dataset, Record
from collection.datasets.inserting import Inserter, id_of
from collection.datasets.report import Report
from collection.datasets.songs import Songs
from collection.datasets.users import Users
from collection.datasets.voices import Voice, read_voice
from collection.models import RefusedUpload, Task, VoiceTake
from collection.records.names import read_user_id
from collection.records.rows import kept_aside, read_task
from collection.records.values import MISSING, Remarks, read_columns
from collection.tasks.flags import FLAGS, add_flag
from collection.tasks.validation import TaskInput

BATCH = 500


class Checked(NamedTuple):
    user_id: str
    task: Task | None  # None if it could not be read.
    voice: Voice | None
    remarked: tuple[Record, Remarks] | None  # To be kept aside.


class Tasks:
    """Checked tasks wait in the `spool` file, so that their number costs no memory."""

    def __init__(
        self, dataset: Dataset, songs: Songs, users: Users, report: Report, spool: IO[bytes]
    ) -> None:
        self._dataset, self._songs, self._users, self._report = dataset, songs, users, report
        self._spool, self._batches = spool, 0
        self._rhythms: set[int] = set()
        self._alike: Counter[str] = Counter()
        self._sung = {r.fields["task_id"]: r.fields for r in dataset.records("voice_takes")}
        self._rules = TaskInput().fields

    def check(self, records: Iterable[Record]) -> None:
        checked = filter(None, map(self._check, records))
        for batch in batches(checked, BATCH):
            pickle.dump(batch, self._spool)
            self._batches += 1

    def save(self) -> Iterator[int]:
        """Yields the size of each batch once it is stored."""
        inserter = Inserter(Task, insert_instances)
        self._spool.seek(0)
        for _ in range(self._batches):
            batch: list[Checked] = pickle.load(self._spool)
            self._save(batch, inserter)
            yield len(batch)

    def _save(self, batch: list[Checked], inserter: Inserter) -> None:
        tasks, aside = [], []
        for user_id, task, voice, remarked in batch:
            participant = self._users.by_id[user_id]
            if task:
                task.user, task.study_id = participant, participant.study_id
                tasks.append((task, voice))
            if remarked:
                record, remarks = remarked
                aside.append(kept_aside(participant, record.table, record.as_it_came(), remarks))
        new = _not_yet_stored(tasks)
        sung = [(task, voice) for task, voice in new if voice]
        for _, voice in sung:
            voice.store_recording()
        with transaction.atomic():
            inserter.insert([task for task, _ in new])
            for task, voice in sung:
                voice.take.task = Task.objects.get(upload_id=task.upload_id)
            VoiceTake.objects.bulk_create(voice.take for _, voice in sung)
            RefusedUpload.objects.bulk_create(aside, ignore_conflicts=True)
        self._report.new["tasks"] += len(new)
        self._report.already_here["tasks"] += len(tasks) - len(new)
        self._report.kept_aside += len(aside)

    def _check(self, record: Record) -> Checked | None:
        remarks, fields, is_rails = Remarks(), record.fields, self._dataset.is_rails
        participant = self._users.named(read_user_id(fields, remarks))
        if participant is None:
            self._report.erased["tasks"] += 1
            return None
        if not is_rails:
            fields = fields | {"tap_data": fields["tap_data"] or ""}  # NULL is a skip here.
        task = read_task(participant, fields, remarks, from_app=is_rails)
        voice = None
        if task and (sung := self._sung.get(fields.get("id"))):
            task.sung, voice = True, read_voice(sung, self._dataset.folder, remarks)
            task = task if voice else None
        if task:
            # The Rails server stored each replay again. Elsewhere, every row counts.
            if not is_rails and not fields.get("upload_id"):
                self._alike[task.digest] += 1
                task.upload_id += f":{self._alike[task.digest]}"
            task.pk, task.song_id = id_of(record), self._songs.title_here(task.song_title)
            self._flag_copy(task, participant.study.slug)
            self._restore_details(task, record, remarks)
        self._report.review(record, remarks)
        return Checked(participant.user_id, task, voice, (record, remarks) if remarks else None)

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
        if fields.get("upload_id"):  # A lab's link sets this, so validation never trimmed it.
            exact = read_columns(Task, ["experimenter_id"], fields, Remarks())
            task.experimenter_id = exact.get("experimenter_id", "")
        if "flags" in fields:
            given = dict.fromkeys((fields["flags"] or "").split())
            task.flags = " ".join(name for name in given if name in FLAGS)
        for name, read in (("upload_id", str), ("interruptions", json.loads)):
            try:
                if text := fields.get(name):
                    setattr(task, name, self._rules[name].run_validation(read(text)))
            except (ValueError, serializers.ValidationError):
                remarks.losses.append(f"{name}: It is not in the form that an export has.")
        for name in ("created_at", "received_at"):
            if (text := fields.get(name)) and (moment := _moment(name, text, remarks)):
                task.received_at = moment


def _moment(name: str, text: str, remarks: Remarks) -> datetime | None:
    """In UTC, unless it names its zone. Other spellings leave day and month in doubt."""
    try:
        moment = datetime.fromisoformat(text.removesuffix(" UTC"))
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        if text.lower() not in MISSING:
            remarks.losses.append(f"{name}: {text[:30]!r} is not written like 2013-05-22 16:30:11.")
        return None


def _not_yet_stored(tasks: list[tuple[Task, Voice | None]]) -> list[tuple[Task, Voice | None]]:
    """An upload id that belongs to another participant is swapped for one derived from it."""
    ids = [upload_id for task, _ in tasks for upload_id in (task.upload_id, _spare_id(task))]
    holders: dict[str, object] = dict(
        Task.objects.filter(upload_id__in=ids).values_list("upload_id", "user_id")
    )
    new = []
    for task, voice in tasks:
        if holders.get(task.upload_id, task.user_id) != task.user_id:
            task.upload_id = _spare_id(task)
        if task.upload_id not in holders:
            holders[task.upload_id] = task.user_id
            new.append((task, voice))
    return new


def _spare_id(task: Task) -> str:
    digest = hashlib.blake2b(f"{task.user_id} {task.upload_id}".encode(), digest_size=16)
    return f"import:{digest.hexdigest()}"
