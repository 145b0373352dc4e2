"""Uploaded song files, kept between their preview and the experimenter's yes."""

import shutil
import time
import uuid
from collections.abc import Iterable
from pathlib import Path

from django.conf import settings
from django.contrib.auth.models import User
from django.core.files.uploadedfile import UploadedFile

KEPT_SECONDS = 24 * 3600


def upload_folder(account: User, key: uuid.UUID) -> Path:
    return _incoming() / f"{account.pk}-{key}"


def keep_upload(account: User, files: Iterable[UploadedFile]) -> uuid.UUID:
    """Django has already cut any folders from the files' names."""
    _discard_abandoned()
    key = uuid.uuid4()
    folder = upload_folder(account, key)
    folder.mkdir(parents=True)
    for file in files:
        with (folder / str(file.name)).open("wb") as kept:
            kept.writelines(file.chunks())
    return key


def discard_upload(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)


def _incoming() -> Path:
    return settings.DATA_DIR / "incoming"


def _discard_abandoned() -> None:
    for folder in _incoming().glob("*"):
        if folder.stat().st_mtime < time.time() - KEPT_SECONDS:
            discard_upload(folder)
