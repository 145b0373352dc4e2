"""The default file store: a folder, as durable as the rows that point into it."""

import os
from pathlib import Path
from typing import Any

from django.core.files.storage import FileSystemStorage


def sync_to_disk(path: Path) -> None:
    """Both the file's content and its entry in the folder."""
    for each in (path, path.parent):
        descriptor = os.open(each, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


class DurableStorage(FileSystemStorage):
    def save(self, *args: Any, **kwargs: Any) -> str:
        name = super().save(*args, **kwargs)
        sync_to_disk(Path(self.path(name)))
        return name
