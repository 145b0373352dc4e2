"""Putting a backup into a database of either kind, whole or not at all."""

import json
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from django.apps.registry import Apps
from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage
from django.core.management.color import no_style
from django.db import DataError, IntegrityError, connection, transaction
from django.db.migrations.executor import MigrationExecutor

from collection.database import prepare_database, schema_lock
from collection.formats.sources import ZIP_ERRORS
from qbtserver.backup.tables import all_tables, file_names, lasting_tables, load_rows, name_of
from qbtserver.backup.writing import FORMAT, Contents, file_member, table_member
from qbtserver.secret import replace_secret_key

Manifest = dict[str, Any]


class RestoreError(Exception):
    """The message is for the person who ran the command."""


def restore_backup(path: Path, *, replace: bool) -> Contents:
    try:
        archive = ZipFile(path)
    except ZIP_ERRORS:
        raise RestoreError(f"{path} is not a backup, or is cut short.") from None
    with archive, schema_lock():
        manifest = _checked_manifest(archive)
        if not replace and _holds_data():
            raise RestoreError("This server already has data. Add --replace to erase it.")
        _replace_data(archive, manifest, _migrate_to(manifest["migrations"]))
        if "secret_key" in archive.namelist():
            replace_secret_key(settings.DATA_DIR, archive.read("secret_key").decode())
    # A backup from an older version is now brought up to date like any other database.
    prepare_database()
    return Contents(manifest["rows"], manifest["files"])


def _checked_manifest(archive: ZipFile) -> Manifest:
    try:
        damaged = archive.testzip()
    except ZIP_ERRORS as error:
        raise RestoreError(f"The backup is damaged: {error}. Nothing was changed.") from None
    if damaged:
        raise RestoreError(f"The backup is damaged, in {damaged}. Nothing was changed.")
    try:
        manifest = json.loads(archive.read("manifest.json"))
    except (KeyError, ValueError):
        manifest = None
    if not isinstance(manifest, dict) or manifest.get("format") != FORMAT:
        raise RestoreError(
            "This zip was not made by qbt backup. For an export, use import_dataset."
        )
    listed = [*map(table_member, manifest["rows"]), *map(file_member, manifest["files"])]
    if missing := set(listed) - set(archive.namelist()):
        raise RestoreError(f"The backup lacks {min(missing)}. Nothing was changed.")
    return manifest


def _holds_data() -> bool:
    """A server that was started and never used has accounts and bookkeeping, but no songs."""
    present = {"songs", "studies"}.intersection(connection.introspection.table_names())
    with connection.cursor() as cursor:
        for table in present:
            cursor.execute(f"SELECT 1 FROM {table} LIMIT 1")
            if cursor.fetchone():
                return True
    return False


def _migrate_to(migrations: list[list[str]]) -> Apps:
    """Give the tables the shape that they had when the backup was made."""
    executor = MigrationExecutor(connection)
    targets = [(app, name) for app, name in migrations]
    if unknown := set(targets) - executor.loader.graph.nodes.keys():
        raise RestoreError(
            f"The backup was made by a newer qbtserver (it has {'.'.join(min(unknown))}). "
            "Upgrade this one first."
        )
    for target in targets:
        if (executor := MigrationExecutor(connection)).migration_plan([target]):
            executor.migrate([target])
    return executor.loader.project_state(targets).apps


def _replace_data(archive: ZipFile, manifest: Manifest, apps: Apps) -> None:
    tables = lasting_tables(apps)
    old_files = file_names(tables)
    try:
        with transaction.atomic():
            _replace_rows(archive, manifest, apps)
            for name in manifest["files"]:
                _replace_file(archive, name)
    except IntegrityError as error:  # References are checked at the commit.
        raise RestoreError(f"The backup's tables do not agree: {error}") from None
    # With no row pointing to it, a voice would outlast even its singer's withdrawal.
    for name in old_files - file_names(tables):
        default_storage.delete(name)


def _replace_rows(archive: ZipFile, manifest: Manifest, apps: Apps) -> None:
    tables = all_tables(apps)
    connection.ops.execute_sql_flush(
        connection.ops.sql_flush(no_style(), list(map(name_of, tables)), allow_cascade=True)
    )
    for table in lasting_tables(apps):
        name = name_of(table)
        try:
            with archive.open(table_member(name)) as lines:
                load_rows(table, manifest["columns"][name], lines)
        except (DataError, IntegrityError) as error:
            raise RestoreError(f"This database refuses a row of {name}: {error}") from None
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), tables):
            cursor.execute(statement)


def _replace_file(archive: ZipFile, name: str) -> None:
    member = archive.getinfo(file_member(name))
    # Stored files never change, so one of the right size is the same file.
    if default_storage.exists(name) and default_storage.size(name) == member.file_size:
        return
    default_storage.delete(name)
    with archive.open(member) as content:
        default_storage.save(name, File(content))
