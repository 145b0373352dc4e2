"""Making a backup, while the server runs."""

import json
import shutil
import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from django.apps import apps
from django.conf import settings
from django.core.files.storage import default_storage
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone

from collection.database import snapshot
from qbtserver.backup.tables import (
    Table,
    columns_of,
    dump_rows,
    file_names,
    lasting_tables,
    name_of,
)
from qbtserver.secret import secret_key_path
from qbtserver.storage import sync_to_disk

FORMAT = "qbtserver backup 1"


@dataclass
class Contents:
    rows: dict[str, int] = field(default_factory=dict)
    files: list[str] = field(default_factory=list)
    missing_files: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        tables = ", ".join(f"{self.rows[name]:,} {name}" for name in ("songs", "users", "tasks"))
        return f"{tables} and {len(self.files):,} files"


def table_member(table: str) -> str:
    return f"tables/{table}.jsonl"


def file_member(name: str) -> str:
    return f"files/{name}"


def write_backup(path: Path) -> Contents:
    """The file appears only when it is whole, and only its owner can read it."""
    with tempfile.NamedTemporaryFile(dir=path.parent, prefix=".backup-", delete=False) as file:
        draft = Path(file.name)
    try:
        with ZipFile(draft, "w", ZIP_DEFLATED, compresslevel=1) as archive:
            contents = _fill(archive)
        sync_to_disk(draft)
        sync_to_disk(draft.replace(path))
    finally:
        draft.unlink(missing_ok=True)
    return contents


def _fill(archive: ZipFile) -> Contents:
    contents = Contents()
    tables = lasting_tables(apps)
    with snapshot():
        for table in tables:
            contents.rows[name_of(table)] = _add_table(archive, table)
        names = file_names(tables)
    for name in sorted(names):
        try:
            _add_file(archive, name)
        except FileNotFoundError:
            contents.missing_files.append(name)
        else:
            contents.files.append(name)
    if (key := secret_key_path(settings.DATA_DIR)).exists():
        archive.writestr("secret_key", key.read_text())
    manifest = {
        "format": FORMAT,
        "made_at": timezone.now().isoformat(),
        "migrations": MigrationLoader(None).graph.leaf_nodes(),
        "columns": {name_of(table): columns_of(table) for table in tables},
        "rows": contents.rows,
        "files": contents.files,
    }
    archive.writestr("manifest.json", json.dumps(manifest, indent=1))
    return contents


def _add_table(archive: ZipFile, table: Table) -> int:
    count = 0
    with archive.open(table_member(name_of(table)), "w", force_zip64=True) as member:
        for lines in dump_rows(table):
            member.write(lines)
            count += lines.count(b"\n")
    return count


def _add_file(archive: ZipFile, name: str) -> None:
    # A bare ZipInfo is stored as it is: audio gains little from being deflated.
    with (
        default_storage.open(name) as source,
        archive.open(ZipInfo(file_member(name)), "w", force_zip64=True) as member,
    ):
        shutil.copyfileobj(source, member)
